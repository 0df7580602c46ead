-- Butterflies settle on the wobbling torus, and every ten seconds burst off it in a wave.
local lepida = require "lepida"
local presets = require "lepida.presets"

local scene = lepida.scene { seed = 3 }
scene.sky = lepida.sky { zenith = "#10202e", horizon = "#3f5a68", ground = "#0d171e", ambient = 5 }
scene.camera = lepida.camera { position = { 0.4, 2.7, 4.6 }, target = { 0, 0.25, 0 }, fov = 42 }
scene:add(lepida.light.sun { direction = { -0.6, -1, -0.2 }, color = "#fff0d8", shadows = true })

local torus = scene:add(lepida.object {
  mesh = lepida.mesh.torus { radius = 1.3, tube_radius = 0.48, segments = { 96, 48 } },
  material = lepida.material {
    shading = "phong",
    color = "#b4bdb8",
    specular_color = "#606060",
    shininess = 80,
    effects = { lepida.effect.wobble { amplitude = 0.16, frequency = 1.6, speed = 1.8 } },
  },
})

local swarm = scene:add(presets.butterflies {
  count = 110,
  species = { "monarch", "monarch", "blue_morpho", "swallowtail" },
  region = lepida.shape.box { size = { 8, 3.4, 5 }, position = { 0, 1.2, 0 } },
  shape = lepida.shape.box { size = { 6, 1, 4 }, position = { 0, 1.6, 0 } },
  behaviors = { lepida.behavior.perch { on = torus, flight_time = 2, rest_time = 30 } },
  colliders = { lepida.collider.mesh { object = torus } },
})

scene:on_step(function(t, dt)
  if (t + 2) % 10 < dt then
    swarm:startle { position = { -1.8, 0, 0 }, speed = 3 }
  end
end)

return scene
