-- The scene of builtins.png: twist, bend, sway and noise, from left to right.
local lepida = require "lepida"

local effect = lepida.effect
local scene = lepida.scene { background = "#1d2433", ambient = 0.35, ambient_color = "#b4c6f0" }
scene.camera = lepida.camera { position = { 0, 4, 11 }, target = { 0, 0.95, 0 }, fov = 15 }
scene:add(lepida.light.sun { direction = { 0.6, -1, -0.7 }, color = "#fff1dc", shadows = true })
scene:add(lepida.object {
  mesh = lepida.mesh.plane { size = 60 },
  material = lepida.material { color = "#39435c" },
})

local function add(x, color, mesh, motion, custom)
  scene:add(lepida.object {
    position = { x, 0, 0 },
    mesh = mesh:transformed { position = { 0, 1, 0 } },
    material = lepida.material { shading = "phong", color = color, effects = { motion } },
    custom = custom,
  })
end

local function bar(width, depth)
  return lepida.mesh.box { size = { width, 2, depth }, segments = { 8, 64 } }
end

add(-3.2, "#e8563f", bar(0.6, 0.6), effect.twist { angle = 270, length = 2 })
add(-1.9, "#e9b23c", bar(0.35, 0.6), effect.bend { angle = 100, length = 2 })
local sway = effect.sway { angle = 22, length = 2, frequency = 1.8 }
for i = -2, 2 do
  add(0.7 + 0.17 * i, "#56b870", bar(0.06, 0.25), sway, { phase = 3.6 + 0.7 * i })
end
local ball = lepida.mesh.sphere { radius = 0.8, segments = { 128, 64 } }
add(2.9, "#4a9be0", ball, effect.noise { amplitude = 0.22, frequency = 6 })

return scene
