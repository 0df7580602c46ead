-- A swarm in which each butterfly has its own beat, and its own colour by way of a user's effect.
local lepida = require "lepida"

local scene = lepida.scene { seed = 4, background = "#16202e", ambient = 0.5 }
scene.camera = lepida.camera { position = { 0, 5, 6 }, target = { 0, 0, 0 }, fov = 36 }
scene:add(lepida.light.sun { direction = { -0.3, -1, -0.5 }, intensity = 0.7, shadows = true })

-- Turns colours about the grey axis, so the black veins and white spots stay as they are.
local recolor = lepida.effect.define {
  name = "recolor",
  custom = { hue = 0 },
  fragment = [[
    void shade(inout Surface s) {
      const vec3 grey = vec3(0.57735);
      vec3 plain = grey * dot(grey, s.color.rgb);
      s.color.rgb = mix(plain, s.color.rgb, cos(hue)) + cross(grey, s.color.rgb) * sin(hue);
    }
  ]],
}

scene:add(lepida.particles {
  name = "swarm",
  material = lepida.material {
    texture = lepida.texture.butterfly(),
    cutoff = 0.5,
    two_sided = true,
    effects = {
      lepida.effect.flap { speed = 10, x_amplitude = 0.8, y_amplitude = 0.15, y_frequency = 3 },
      recolor {},
    },
  },
  rate = 30,
  prewarm = 8,
  shape = lepida.shape.box { size = { 7, 2, 5 }, direction = "level" },
  start = { lifetime = lepida.range(5, 8), speed = 0.8, size = lepida.range(0.3, 0.55) },
  over_life = { size = lepida.curve { { 0, 0 }, { 0.1, 1 }, { 0.9, 1 }, { 1, 0 } } },
  custom = {
    phase = lepida.range(0, 2 * math.pi),
    speed_offset = lepida.range(0, 6),
    amplitude_scale = lepida.range(0.7, 1.3),
    hue = lepida.choice { 0, 0, 0.45, 3.3, 5.4 },
  },
  forces = {
    lepida.force.vortex { strength = 0.7, pull = 0.5 },
    lepida.force.noise { strength = 0.5 },
    lepida.force.drag { amount = 0.7 },
  },
})

return scene
