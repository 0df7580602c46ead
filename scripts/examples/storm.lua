-- A whirling column of 50,000 monarchs.
local lepida = require "lepida"

local scene = lepida.scene { seed = 7, ambient = 0.5, ambient_color = "#e8ecff" }
scene.camera = lepida.camera { position = { 0, 2.4, 21 }, target = { 0, 8.2, 0 }, fov = 56 }
scene:add(lepida.light.sun {
  direction = { -0.7, -0.5, -0.65 },
  color = "#fff0d2",
  intensity = 1.35,
  shadows = true,
})

-- Sky and meadow fade to another colour, by height and by distance.
local fade = lepida.effect.define {
  name = "fade",
  uniforms = { to = lepida.color "#ffffff", per_unit = { 0, 0, 0 } },
  fragment = [[
    void shade(inout Surface s) {
      s.color = mix(to, s.color, exp(-length(s.position * per_unit)));
    }
  ]],
}
scene:add(lepida.object {
  mesh = lepida.mesh.sphere { radius = 500 },
  material = lepida.material {
    shading = "unlit",
    two_sided = true,
    color = "#c4dcea",
    effects = { fade { to = "#0c519e", per_unit = { 0, 0.011, 0 } } },
  },
  cast_shadows = false,
  receive_shadows = false,
})
scene:add(lepida.object {
  mesh = lepida.mesh.plane { size = 1000 },
  material = lepida.material {
    color = "#37591f",
    effects = { fade { to = "#b7d0dc", per_unit = { 0.002, 0, 0.005 } } },
  },
})

local LIFETIME = 12
local monarch = lepida.material {
  texture = lepida.texture.butterfly(),
  cutoff = 0.5,
  two_sided = true,
  effects = { lepida.effect.flap { speed = 16, y_amplitude = 0.2, y_frequency = 3 } },
}

---@param count number alive at any time
---@param position number[]
---@param spread number
---@param vortex lepida.Force
local function add_stream(count, position, spread, vortex)
  scene:add(lepida.particles {
    material = monarch,
    position = position,
    shape = lepida.shape.cone { radius = spread },
    rate = count / LIFETIME,
    prewarm = LIFETIME,
    start = {
      lifetime = LIFETIME,
      size = lepida.range(0.13, 0.27),
      color = lepida.range("#ffffff", "#ffd9c0"),
      rotation = lepida.range({ -45, -20, -75 }, { 10, 20, 25 }),
    },
    over_life = {
      size = lepida.curve { { 0, 0 }, { 0.03, 1 }, { 0.92, 1 }, { 1, 0 } },
      -- The faster they fly, the wider they circle, which opens the column into a funnel.
      speed = lepida.range(
        lepida.curve { { 0, 0.6 }, { 0.4, 1.1 }, { 1, 3.6 } },
        lepida.curve { { 0, 0.8 }, { 0.4, 1.7 }, { 1, 5.4 } }
      ),
    },
    custom = { phase = lepida.range(0, 2 * math.pi), speed_offset = lepida.range(0, 6) },
    forces = {
      vortex,
      lepida.force.noise { strength = 1.3, frequency = 0.5, octaves = 3 },
      lepida.force.drag { amount = 1.5 },
    },
  })
end

-- Three streams wind around each other, and stragglers circle far out.
local core = lepida.force.vortex { strength = 7, pull = 6, lift = 1.5 }
for i = 1, 3 do
  local angle = i * 2 * math.pi / 3
  add_stream(15000, { 3.2 * math.cos(angle), 0.2, 3.2 * math.sin(angle) }, 1.3, core)
end
add_stream(5000, { 0, 0.6, 0 }, 21, lepida.force.vortex { strength = 3, pull = 0.6, lift = 0.7 })

return scene
