-- Fireflies over a meadow at dusk, with trails as in a long exposure.
local lepida = require "lepida"

local range, shape, force = lepida.range, lepida.shape, lepida.force

local scene = lepida.scene { seed = 2, background = "#0a1a28", ambient = 0.1 }
scene.ambient_color = "#6fa0d0"
scene.camera = lepida.camera { position = { 0, 1.15, 7 }, target = { 0, 1.25, 0 }, fov = 40 }
scene:add(lepida.light.sun { direction = { 0.5, -0.5, -0.6 }, color = "#7aa8e0", intensity = 0.12 })
for _, place in ipairs { { -1.6, 0.9, 2.4 }, { 1.9, 0.9, 1 }, { -0.5, 0.9, -2.5 } } do
  scene:add(lepida.light.point { position = place, color = "#d8ff70", intensity = 0.5, range = 2.6 })
end

scene:add(lepida.object {
  mesh = lepida.mesh.plane { size = 200 },
  material = lepida.material { color = "#16240f" },
})

-- Grass and trunks are swarms too, of particles that stand still.
local blade = lepida.mesh.new {
  positions = {
    { -0.02, 0, 0 }, { 0.02, 0, 0 }, { -0.015, 0.55, 0.06 }, { 0.015, 0.55, 0.06 }, { 0, 1, 0.3 },
  },
  colors = { "#203018", "#203018", "#90b070", "#90b070", "#d0e8a0" },
  indices = { 1, 2, 4, 1, 4, 3, 3, 4, 5 },
}
scene:add(lepida.particles {
  name = "grass",
  mesh = blade,
  material = lepida.material { color = "#88b060", two_sided = true },
  bursts = { { count = 14000 } },
  shape = shape.box { size = { 17, 0, 13 }, position = { 0, 0, -1.5 } },
  start = {
    lifetime = math.huge,
    size = range(0.25, 0.7),
    rotation = range({ -12, 0, -12 }, { 12, 360, 12 }),
  },
  align = "none",
})
scene:add(lepida.particles {
  name = "trunks",
  mesh = lepida.mesh.sphere { radius = 1 },
  material = lepida.material { color = "#2c3440" },
  bursts = { { count = 46 } },
  shape = shape.box { size = { 40, 0, 22 }, position = { 0, 0, -17 } },
  start = {
    lifetime = math.huge,
    size = range(0.12, 0.4),
    scale = { 1, 90, 1 },
    rotation = range({ -3, 0, -4 }, { 3, 0, 4 }),
  },
  align = "none",
})

local blink = lepida.curve(function(life)
  return math.sin(math.pi * life) ^ 0.5 * (0.7 + 0.3 * math.cos(life * 25))
end)
local halo = lepida.texture.glow { sharpness = 9 }

scene:add(lepida.particles {
  name = "fireflies",
  material = lepida.material { shading = "unlit", blend = "additive", texture = halo, brightness = 2.6 },
  align = "camera",
  rate = 44,
  prewarm = 8,
  shape = shape.box { size = { 13, 1.8, 12 }, position = { 0, 1.15, -1.5 }, direction = "random" },
  start = {
    lifetime = range(4, 8),
    speed = 0.4,
    size = range(0.1, 0.2),
    color = range("#b8f030", "#ffd040"),
  },
  over_life = { size = blink },
  forces = {
    force.noise { strength = 1.8, frequency = 2.2, speed = 1.5 },
    force.gravity {
      acceleration = { 0, 1.5, 0 },
      region = shape.box { size = { 40, 1, 40 } },
      falloff = 0.4,
    },
    force.drag { amount = 0.7 },
    force.speed_limit { speed = range(0.35, 0.8) },
  },
  trail = {
    length = 1.8,
    segments = 32,
    width = lepida.curve { { 0, 0.17 }, { 1, 0.04 } },
    color = lepida.gradient { { 0, "#ffffff80" }, { 0.4, "#e0ffc028" }, { 1, "#80ffc000" } },
  },
})

return scene
