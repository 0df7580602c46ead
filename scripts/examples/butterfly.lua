-- One butterfly over its shadow: a plane, a cutout texture and the flap effect.
local lepida = require "lepida"

local scene = lepida.scene { background = "#efe6d2", ambient = 0.45, ambient_color = "#dfe8ff" }
scene.camera = lepida.camera { position = { 0, 2.2, -1.3 }, target = { -0.08, 0.3, -0.03 }, fov = 32 }
scene:add(lepida.light.sun { direction = { -0.8, -1, -0.1 }, intensity = 0.8, shadows = true })

scene:add(lepida.object {
  name = "butterfly",
  position = { 0.14, 0.5, -0.05 },
  rotation = { -10, 14, 0 },
  mesh = lepida.mesh.plane { segments = { 20, 20 } },
  material = lepida.material {
    texture = lepida.texture.butterfly { size = 1024 },
    cutoff = 0.5,
    two_sided = true,
    effects = {
      lepida.effect.flap { speed = 6, x_amplitude = 0.7, y_amplitude = 0.15, y_frequency = 3 },
    },
  },
})

scene:add(lepida.object {
  mesh = lepida.mesh.plane { size = 40 },
  material = lepida.material { color = "#efe6d2" },
})

return scene
