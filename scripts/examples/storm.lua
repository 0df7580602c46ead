-- A whirling column of 50,000 monarchs.
local lepida = require "lepida"

local scene = lepida.scene { seed = 7, background = "#6fa8e0", ambient = 0.5 }
scene.camera = lepida.camera { position = { 0, 5, 30 }, target = { 0, 9.5, 0 }, fov = 46 }
scene:add(lepida.light.sun { direction = { -0.7, -0.7, -0.55 }, color = "#fff3dd", shadows = true })

scene:add(lepida.object {
  mesh = lepida.mesh.plane { size = 2000 },
  material = lepida.material { color = "#6c8f3c" },
})

local LIFETIME = 12

scene:add(lepida.particles {
  name = "storm",
  material = lepida.material {
    texture = lepida.texture.butterfly(),
    cutoff = 0.5,
    two_sided = true,
    effects = { lepida.effect.flap { speed = 16, y_amplitude = 0.2, y_frequency = 3 } },
  },
  rate = 50000 / LIFETIME,
  prewarm = LIFETIME,
  shape = lepida.shape.box { size = { 5, 0.2, 5 } },
  start = {
    lifetime = LIFETIME,
    size = lepida.range(0.16, 0.3),
    rotation = lepida.range({ -30, 0, -70 }, { 0, 0, 10 }),
  },
  over_life = {
    size = lepida.curve { { 0, 0 }, { 0.03, 1 }, { 0.92, 1 }, { 1, 0 } },
    -- The faster they fly, the wider they circle, which opens the column into a funnel.
    speed = lepida.curve { { 0, 0.6 }, { 0.4, 1 }, { 1, 4 } },
  },
  custom = { phase = lepida.range(0, 2 * math.pi), speed_offset = lepida.range(0, 6) },
  forces = {
    lepida.force.vortex { strength = 6, pull = 7, lift = 1.7 },
    lepida.force.noise { strength = 1.5, frequency = 0.6 },
    lepida.force.drag { amount = 1.5 },
  },
})

return scene
