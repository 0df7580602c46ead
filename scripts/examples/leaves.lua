-- Autumn leaves tumble on the wind, and settle flat on the lawn and on a bench.
local lepida = require "lepida"

local range, force, collider = lepida.range, lepida.force, lepida.collider

---Paints a pale leaf with its stalk at the bottom, for the particles' colours to tint.
---@param lobes [number, number, number][] the angle, length and width of each on the right
---@return lepida.Texture
local function paint_leaf(lobes)
  local SIZE, pixels = 128, {}
  for i = 0, SIZE * SIZE - 1 do
    local x, y = math.abs((i % SIZE + 0.5) / SIZE - 0.5), 0.74 - (i // SIZE + 0.5) / SIZE
    local inside, vein = y < 0 and y > -0.24 and 0.009 - x or -1, y < 0 and x or 1
    for _, lobe in ipairs(lobes) do
      local sine, cosine = math.sin(lobe[1]), math.cos(lobe[1])
      local along, across = (x * sine + y * cosine) / lobe[2], math.abs(x * cosine - y * sine)
      if along > 0 and along < 1 then
        local teeth = 0.86 + 0.28 * (along * 6 % 1)
        inside = math.max(inside, lobe[3] * math.sin(math.pi * along) * teeth - across)
        vein = math.min(vein, across, math.abs((along * lobe[2] - across) % 0.11 - 0.055) + 0.005)
      end
    end
    local shade = math.floor(255 * (1 - 0.3 * math.exp(-(vein / 0.008) ^ 2)))
    local alpha = math.floor(255 * math.min(math.max(0.5 + inside * SIZE, 0), 1))
    pixels[i + 1] = string.char(shade, shade, shade, alpha)
  end
  return lepida.texture.new { width = SIZE, height = SIZE, pixels = table.concat(pixels) }
end

local maple = paint_leaf { { 0, 0.72, 0.14 }, { 0.8, 0.6, 0.12 }, { 1.65, 0.42, 0.09 } }
local birch = paint_leaf { { 0, 0.72, 0.22 } }

local scene = lepida.scene { seed = 3, ambient = 0.5, ambient_color = "#d8e4ff" }
scene.camera = lepida.camera { position = { 1.9, 2.6, 3.7 }, target = { 0, 0.4, 0 }, fov = 32 }
scene:add(lepida.light.sun {
  direction = { 0.7, -0.75, -0.25 },
  color = "#ffe8c4",
  intensity = 1.15,
  shadows = true,
})
scene:add(lepida.object {
  mesh = lepida.mesh.plane { size = 60 },
  material = lepida.material { color = "#4c6430" },
})

local colliders = { collider.plane { bounce = 0, friction = 3, lay_flat = true } }
local wood = lepida.material { color = "#c4b8a4" }
for _, plank in ipairs {
  { position = { 0, 0.5, 0 }, scale = { 2.3, 0.09, 0.62 } },
  { position = { -0.85, 0.23, 0 }, scale = { 0.14, 0.46, 0.5 } },
  { position = { 0.85, 0.23, 0 }, scale = { 0.14, 0.46, 0.5 } },
} do
  plank.mesh, plank.material = lepida.mesh.box(), wood
  local parent = scene:add(lepida.object(plank))
  table.insert(colliders, collider.box { parent = parent, bounce = 0, friction = 3, lay_flat = true })
end

scene:add(lepida.particles {
  name = "leaves",
  material = lepida.material {
    texture = lepida.choice { maple, birch, weights = { 2, 1 }, link = "tree" },
    cutoff = 0.5,
    two_sided = true,
  },
  rate = 170,
  prewarm = 36,
  shape = lepida.shape.box { size = { 17, 1, 15 }, position = { -5.2, 4.5, -4.4 } },
  start = {
    lifetime = 40,
    size = lepida.choice { range(0.2, 0.34), range(0.14, 0.22), weights = { 2, 1 }, link = "tree" },
    color = lepida.choice {
      range("#c02c14", "#f08020"), range("#e8a820", "#f8d048"), weights = { 2, 1 }, link = "tree",
    },
    rotation = range({ 0, 0, 0 }, { 360, 360, 360 }),
    spin = range({ -220, -120, -220 }, { 220, 120, 220 }),
  },
  over_life = { size = lepida.curve { { 0, 0 }, { 0.01, 1 }, { 0.97, 1 }, { 1, 0 } } },
  align = "none",
  forces = {
    force.gravity { acceleration = { 0, -2.4, 0 }, influence = range(0.7, 1.2) },
    force.wind { velocity = { 0.45, 0, 0.1 }, amount = 3, gusts = 0.6 },
    force.noise { strength = 1.2, frequency = 1.5, speed = 2 },
  },
  colliders = colliders,
  -- Leaves of different sizes so lie at different heights, and do not flicker through each other.
  collision_radius = 0.08,
})

return scene
