-- A monarch lands on a coneflower against the evening sun, through a 180 mm macro lens. In metres.
local lepida = require "lepida"
local plants = require "lepida.plants"
local presets = require "lepida.presets"

local vec3 = lepida.vec3
local scene = lepida.scene { seed = 1, sky = lepida.sky {} }
scene.post = lepida.post { exposure = 0.5, bloom = 0.06, vignette = 0.5, white_balance = 7200 }
scene:add(lepida.light.sun {
  direction = { 0.45, -0.36, 0.8 }, color = "#ffe6bf", intensity = 2.4,
  angle = 1.5, shadows = true, shadow_distance = 1.6,
})
scene:add(lepida.light.sun { direction = { 0.5, -0.1, -1 }, color = "#fff0dc", intensity = 0.3 })

local flower = plants.new { species = "coneflower", detail = "macro", height = 0.9, tilt = 10 }
scene:add(lepida.object { mesh = flower.mesh, material = plants.material { shading = "pbr" } })
local top = flower.top

-- The visit repeats every 8 seconds: it rests, leaves at 2, and lands again at 5.
local function visit(keys)
  keys.wrap = "loop"
  return lepida.curve(keys)
end
local seat = top + { 0, 0.002, 0 }
local monarch = presets.butterflies { species = "monarch", texture_size = 2048 }
local resting = visit { { 0, 1 }, { 1.9, 1 }, { 2.1, 0 }, { 4.8, 0 }, { 5.15, 1 }, { 8, 1 } }
scene:add(lepida.object {
  mesh = monarch.mesh.values[1], material = monarch.material, detail = "auto", scale = 0.1,
  receive_shadows = false,
  position = visit {
    { 0, seat }, { 2, seat }, { 2.7, seat + { -0.2, 0.15, -0.1 } },
    { 3.2, seat + { 0.1, 0.3, -0.6 } }, { 3.7, seat + { 0.25, 0.06, -0.25 } },
    { 4.5, seat + { 0.05, 0.03, -0.02 } }, { 5, seat }, { 8, seat },
  },
  rotation = { 0, -90, 0 },
  custom = {
    hold = resting, leg_reach = resting,
    hold_angle = visit { { 0, 84 }, { 1, 30 }, { 2, 84 }, { 5.4, 84 }, { 6.5, 25 }, { 8, 84 } },
  },
})

scene.camera = lepida.camera {
  position = top + { 0.02, 0.07, 1.25 }, target = top + { 0.02, 0.005, 0 },
  focal_length = 180, f_stop = 5.6,
}

scene:add(lepida.object {
  mesh = lepida.mesh.plane { size = 400 }, material = lepida.material { color = "#55702a" },
})
local function patch(species, count, size, z, height)
  plants.scatter(scene, {
    species = species, count = count, size = size, position = { 0, 0, z }, height = height,
    detail = "low", cast_shadows = false,
  })
end
patch("grass", 500, { 3, 9 }, -6.5, 0.5)
patch({ "coneflower", "buttercup", "daisy" }, 70, { 2, 5 }, -4)
patch("tree", 6, { 14, 10 }, -30, 4)
scene:add(presets.butterflies {
  count = 14, species = "monarch", size = 0.1, texture_size = 64, prewarm = 3, cast_shadows = false,
  region = lepida.shape.box { size = { 1.2, 0.5, 1.6 }, position = top + { 0, 0, -1.4 } },
})

return scene
