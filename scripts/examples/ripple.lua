-- Two ripples stacked on one plane. The second adds to the first, so they interfere.
local lepida = require "lepida"

local scene = lepida.scene { background = "#0b1622", ambient = 0.25 }
scene.camera = lepida.camera { position = { 0, 5.5, 7 }, target = { 0, -0.3, 0 }, fov = 38 }
scene:add(lepida.light.sun { direction = { 0.5, -0.62, 0.8 }, color = "#ffeccf" })

scene:add(lepida.object {
  name = "pond",
  mesh = lepida.mesh.plane { size = { 22, 16 } },
  detail = "auto",
  material = lepida.material {
    shading = "phong",
    color = "#1b86b8",
    shininess = 90,
    effects = {
      lepida.effect.ripple { center = { -1.6, 0, 0 }, amplitude = 0.1, speed = -3, softness = 0.3 },
      lepida.effect.ripple {
        mode = "add",
        center = { 2.4, 0, 1 },
        amplitude = 0.025,
        frequency = 10,
        speed = -4,
        softness = 0.2,
      },
    },
  },
})

return scene
