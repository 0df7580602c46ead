-- Monarchs wheel over a field at sunset.
-- Change a number: the picture follows.
-- Drag the picture to look around, and
-- click a butterfly to tune the swarm.
local lepida = require "lepida"
local plants = require "lepida.plants"
local presets = require "lepida.presets"

local scene = lepida.scene { seed = 3 }
scene.sky = lepida.sky { haze = 0.1, clouds = 0.36 }
scene.post = lepida.post { exposure = 0.15, vignette = 0.6 }
scene.camera = lepida.camera {
  position = { 0, 0.45, 2.1 },
  target = { 0, 1.1, 0 },
  fov = 46,
}

scene:add(presets.butterflies {
  name = "swarm",
  count = 260,
  size = 0.15,
  species = "monarch", -- or "blue_morpho", "swallowtail"
  region = lepida.shape.box {
    size = { 3.6, 1.5, 3.4 },
    position = { 0, 1.3, -0.3 },
  },
  forces = {
    lepida.force.vortex { strength = 1.2, pull = 0.4 },
  },
  prewarm = 3,
})

scene:add(lepida.light.sun {
  name = "sun",
  direction = { 0.36, -0.11, 0.8 },
  color = "#ffe6c4",
  intensity = 3.2,
})

scene:add(lepida.object {
  name = "ground",
  mesh = lepida.mesh.plane { size = 4000 },
  material = lepida.material { color = "#7c8848" },
})
plants.scatter(scene, {
  species = { "grass", "grass", "grass", "daisy", "cosmos" },
  count = 360,
  size = { 4.5, 3.6 },
  position = { 0, 0, -0.7 },
  height = 0.5,
  detail = "low",
})

return scene
