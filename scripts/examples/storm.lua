-- A whirling column of 50,000 monarchs.
local lepida = require "lepida"

local force, range = lepida.force, lepida.range
local scene = lepida.scene { seed = 7, fog = lepida.fog { distance = 130, start = 25 } }
scene.sky = lepida.sky { zenith = "#0f4c9c", horizon = "#cfe0e8", ambient = 0.9, halo = 0.2 }
scene.camera = lepida.camera { position = { 0, 2.4, 21 }, target = { 0, 8.2, 0 }, fov = 56 }
scene:add(lepida.light.sun {
  direction = { -0.7, -0.5, -0.5 },
  color = "#fff0d2",
  intensity = 1.6,
  shadows = true,
})
scene:add(lepida.object {
  mesh = lepida.mesh.plane { size = 2000 },
  material = lepida.material { color = "#3f6222" },
})

local LIFETIME = 12
local monarch = lepida.material {
  texture = lepida.texture.butterfly(),
  cutoff = 0.5,
  two_sided = true,
  translucency = 0.8,
  effects = { lepida.effect.wings {} },
}

---@param count number alive at any time
---@param position number[]
---@param spread number
---@param speed number
---@param vortex lepida.Force
local function add_stream(count, position, spread, speed, vortex)
  scene:add(lepida.particles {
    material = monarch,
    position = position,
    shape = lepida.shape.cone { radius = spread },
    rate = count / LIFETIME,
    prewarm = LIFETIME,
    start = {
      lifetime = LIFETIME,
      size = range(0.16, 0.3),
      color = range("#ffffff", "#ffd9c0"),
    },
    over_life = {
      size = lepida.curve { { 0, 0 }, { 0.03, 1 }, { 0.92, 1 }, { 1, 0 } },
      -- The faster they fly, the wider they circle, which opens the column into a funnel.
      speed = range(
        lepida.curve { { 0, 0.6 }, { 0.4, 1.1 }, { 1, 3.6 } },
        lepida.curve { { 0, 0.8 }, { 0.4, 1.7 }, { 1, 5.4 } }
      ),
    },
    forces = { vortex, force.noise { strength = 1.6, frequency = 0.5, octaves = 2 } },
    behaviors = {
      lepida.behavior.flight { speed = speed, beat = range(3, 4.5), wander = 0.7 / speed },
    },
  })
end

-- Three streams wind around each other, and stragglers circle far out.
local core = force.vortex { strength = 7, pull = 8, lift = 1.9 }
for i = 1, 3 do
  local angle = i * 2 * math.pi / 3
  add_stream(15000, { 3.2 * math.cos(angle), 0.2, 3.2 * math.sin(angle) }, 1.3, 3, core)
end
add_stream(5000, { 0, 0.6, 0 }, 22, 1, force.vortex { strength = 2, pull = 0.3, lift = 0.7 })

return scene
