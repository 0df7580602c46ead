-- A fountain at night: stretched drops that splash where they land, and mist with soft edges.
local lepida = require "lepida"

local range, shape, force = lepida.range, lepida.shape, lepida.force

local scene = lepida.scene { background = "#070d1c", ambient = 0.1, ambient_color = "#7f9cff" }
scene.camera = lepida.camera { position = { 0, 3.2, 9.6 }, target = { 0, 1.65, 0 }, fov = 38 }
scene:add(lepida.light.sun { direction = { 0.6, -0.7, 0.3 }, color = "#8fa8ff", intensity = 0.2 })
scene:add(lepida.light.point { position = { 0, 3, 1 }, color = "#a8dcff", intensity = 1.3, range = 7 })
for _, x in ipairs { -4.5, 4.5 } do
  scene:add(lepida.light.point { position = { x, 1, 3.6 }, color = "#ffb060", range = 5 })
end

local stone = lepida.material { color = "#b0a89c" }
local water = lepida.material { shading = "phong", color = "#0c3c58", shininess = 60 }
local ring = lepida.mesh.torus { radius = 3.2, tube_radius = 0.22, segments = { 96, 24 } }
local ball = lepida.mesh.sphere { radius = 1, segments = { 64, 32 } }
for _, part in ipairs {
  { mesh = lepida.mesh.plane { size = 60 }, material = lepida.material { color = "#3c3c44" } },
  { mesh = ring, material = stone, position = { 0, 0.15, 0 }, scale = { 1, 1.3, 1 } },
  { mesh = ball, material = water, position = { 0, 0.2, 0 }, scale = { 3.2, 0.001, 3.2 } },
  { mesh = ball, material = stone, position = { 0, 0.55, 0 }, scale = 0.62 },
} do
  scene:add(lepida.object(part))
end

local drop = lepida.material {
  shading = "unlit",
  blend = "additive",
  texture = lepida.texture.glow { sharpness = 2 },
}

local spray = scene:add(lepida.particles {
  name = "spray",
  material = drop,
  align = "stretch",
  stretch = 0.02,
  shape = shape.cone { angle = 45 },
  start = { lifetime = range(0.15, 0.4), speed = range(0.6, 2), size = 0.018, color = "#b8e4ff80" },
  forces = { force.gravity {} },
})

local mist = scene:add(lepida.particles {
  name = "mist",
  material = lepida.material {
    shading = "unlit",
    blend = "alpha",
    texture = lepida.texture.glow(),
    color = "#8cc4f0",
    soft_edge = 0.5,
  },
  align = "camera",
  shape = shape.cone { angle = 60 },
  start = { lifetime = 2.5, speed = 0.2, size = range(0.9, 1.6) },
  over_life = {
    size = lepida.curve { { 0, 0.4 }, { 1, 1.3 } },
    color = lepida.gradient { { 0, "#ffffff00" }, { 0.25, "#ffffff12" }, { 1, "#ffffff00" } },
  },
})

local pool = lepida.collider.plane { position = { 0, 0.2, 0 }, kill = true }
local boulder = lepida.collider.sphere { position = { 0, 0.55, 0 }, radius = 0.62, bounce = 0.25 }

---@param nozzle lepida.Shape
---@param speed number
---@param rate number
---@param color string
local function add_jet(nozzle, speed, rate, color)
  scene:add(lepida.particles {
    material = drop,
    align = "stretch",
    stretch = 0.025,
    rate = rate,
    prewarm = 4,
    shape = nozzle,
    start = { speed = range(0.96 * speed, speed), size = range(0.008, 0.024), color = color },
    forces = { force.gravity {}, force.noise { strength = 0.5, frequency = 3, speed = 6 } },
    colliders = { pool, boulder },
    sub_emitters = {
      { on = "collision", particles = spray },
      { on = "death", particles = mist, probability = 0.004 },
    },
  })
end

add_jet(shape.cone { position = { 0, 1.2, 0 }, angle = 8 }, 8, 7000, "#b4e0ff68")
for bearing = 15, 360, 30 do
  local x, z = math.sin(math.rad(bearing)), math.cos(math.rad(bearing))
  local place, aim = { 2.9 * x, 0.25, 2.9 * z }, { -13, bearing, 0 }
  add_jet(shape.cone { position = place, rotation = aim, angle = 0.9 }, 6.1, 420, "#ffdca878")
end

return scene
