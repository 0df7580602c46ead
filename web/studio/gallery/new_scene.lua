-- Change a number, or drop in a model.
local lepida = require "lepida"

local scene = lepida.scene { background = "#23262e" }
scene.camera = lepida.camera {
  position = { 3.6, 2.7, 4.6 },
  target = { 0, 0.7, 0 },
  fov = 36,
}
scene:add(lepida.light.sun {
  direction = { -0.6, -1, -0.5 },
  shadows = true,
})

scene:add(lepida.object {
  name = "floor",
  mesh = lepida.mesh.box { size = { 3, 0.1, 3 } },
  material = lepida.material { color = "#565b68" },
  position = { 0, -0.05, 0 },
})

scene:add(lepida.particles {
  name = "beads",
  mesh = lepida.mesh.sphere {},
  material = lepida.material { color = "#ff8f2e" },
  rate = 120,
  prewarm = 2,
  shape = lepida.shape.cone { angle = 11, radius = 0.05 },
  start = {
    lifetime = 1.1,
    speed = lepida.range(5.4, 6.2),
    size = lepida.range(0.03, 0.09),
  },
  forces = { lepida.force.gravity {} },
})

return scene
