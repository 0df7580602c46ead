-- Four species over a meadow in the wind. They land on its flowers.
local lepida = require "lepida"
local presets = require "lepida.presets"

local range = lepida.range
local scene = lepida.scene { seed = 5, fog = lepida.fog { half_distance = 45, start = 5 } }
scene.sky = lepida.sky { zenith = "#2468c0", horizon = "#dce8ea", ambient = 0.8, halo = 0.25 }
scene.camera = lepida.camera { position = { 0, 1.05, 3.6 }, target = { 0, 1.55, 0 }, fov = 46 }
scene:add(lepida.light.sun {
  direction = { 0.65, -0.65, -0.15 },
  color = "#ffecc8",
  intensity = 1.5,
  shadows = true,
  shadow_cascades = 2,
  shadow_distance = 18,
})
scene:add(lepida.object {
  mesh = lepida.mesh.plane { size = 2000 },
  material = lepida.material { color = "#4a6d25" },
})

local ROOT, TIP = "#2a4d17", "#a5c24a"
local blade = lepida.mesh.new {
  positions = {
    { -0.02, 0, 0 }, { 0.02, 0, 0 }, { -0.016, 0.55, 0.06 }, { 0.016, 0.55, 0.06 }, { 0, 1, 0.3 },
  },
  colors = { ROOT, ROOT, "#6b9a2e", "#6b9a2e", TIP },
  indices = { 1, 2, 3, 2, 4, 3, 3, 4, 5 },
}
for _, patch in ipairs { { 16000, 9, -1, 0.5 }, { 14000, 36, -18, 0.75 } } do
  local count, width, z, height = table.unpack(patch)
  scene:add(lepida.particles {
    mesh = blade,
    material = lepida.material {
      two_sided = true,
      translucency = 0.7,
      effects = { lepida.effect.sway { angle = 9 } },
    },
    detail = "full",
    align = "none",
    bursts = { { count = count } },
    shape = lepida.shape.box { size = { width, 0, 0.75 * width }, position = { 0, 0, z } },
    start = {
      lifetime = math.huge,
      size = range(0.6 * height, 1.4 * height),
      color = range("#ffffff", "#e0d090"),
      rotation = range({ -12, 0, -12 }, { 12, 360, 12 }),
    },
    custom = { phase = range(0, 2) },
  })
end

-- All the flowers are one mesh, so that they are one perch.
local bed = { positions = {}, colors = {} }

---@param colors string[]
---@param ... lepida.Vector the corners
local function add_triangle(colors, ...)
  for corner, position in ipairs { ... } do
    table.insert(bed.positions, position)
    table.insert(bed.colors, colors[corner] or colors[1])
  end
end

---@param head lepida.Vector
---@param radius number
---@param color string
local function add_flower(head, radius, color)
  ---A point of the head, which leans towards the camera.
  local function at(turns, out, up)
    local x, z = out * math.sin(2 * math.pi * turns), out * math.cos(2 * math.pi * turns)
    return head + lepida.vec3(x, up - 0.45 * z, z) * radius
  end
  for i = 1, 13 do
    local left, middle, right = (i - 0.45) / 13, i / 13, (i + 0.45) / 13
    add_triangle({ "#e8c860", color, color }, head, at(left, 0.8, 0.1), at(right, 0.8, 0.1))
    add_triangle({ color }, at(left, 0.8, 0.1), at(middle, 1, 0.04), at(right, 0.8, 0.1))
    add_triangle({ "#f0b020", "#b06a10", "#b06a10" },
      at(0, 0, 0.25), at(middle, 0.28, 0.06), at(middle + 1 / 13, 0.28, 0.06))
  end
  local foot = lepida.vec3(head.x + 0.06, 0, head.z)
  add_triangle({ "#5a8a2a" }, foot, foot + lepida.vec3(0.022, 0, 0), head)
end

local COLORS = { "#fffaf0", "#fffaf0", "#ec7fb4", "#b58ae6", "#ffd23c" }
for i = 1, 420 do
  local far = (i / 420) ^ 1.6 * 16
  local across, height = i * 0.7549 % 1 - 0.5, i * 0.5698 % 1
  local head = lepida.vec3(across * (3.4 + 1.5 * far), 0.5 + 0.35 * height, 2.1 - far)
  add_flower(head, 0.06 + 0.03 * height, COLORS[i % #COLORS + 1])
end
local flowers = scene:add(lepida.object {
  mesh = lepida.mesh.new(bed),
  material = lepida.material {
    two_sided = true,
    translucency = 0.5,
    effects = { lepida.effect.sway { angle = 2 } },
  },
})

scene:add(presets.butterflies {
  count = 220,
  size = 0.19,
  species = { "monarch", "monarch", "blue_morpho", "swallowtail", "cabbage_white" },
  region = lepida.shape.box { size = { 6, 2.9, 6 }, position = { 0, 1.85, 0.3 } },
  prewarm = 6,
  behaviors = {
    lepida.behavior.flock { alignment = 0.5, cohesion = 1.5 },
    lepida.behavior.perch { on = flowers, max_slope = 50, flight_time = 16 },
  },
})

return scene
