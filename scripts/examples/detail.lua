-- One coarse plane and one material under the three detail modes: full, auto and tessellate.
local lepida = require "lepida"

local scene = lepida.scene { background = "#20242e", ambient = 0.2 }
scene.camera = lepida.camera { position = { 0, 7, 10 }, target = { 0, -0.1, 0 }, fov = 21 }
scene:add(lepida.light.sun { direction = { 0.7, -0.8, -0.2 } })

local mesh = lepida.mesh.plane { size = 2, segments = 8 }
local material = lepida.material {
  shading = "phong",
  color = "#e9a23b",
  two_sided = true,
  effects = { lepida.effect.ripple { amplitude = 0.11, frequency = 10, softness = 0.15 } },
}

for i, detail in ipairs { "full", "auto", "tessellate" } do
  scene:add(lepida.object {
    name = detail,
    position = { (i - 2) * 2.35, 0, 0 },
    mesh = mesh,
    material = material,
    detail = detail,
  })
end

return scene
