-- Monarchs spiral up round the temple. There is no camera or sky here: those are three.js's.
local lepida = require "lepida"
local page = require "lepida.page"
local presets = require "lepida.presets"

local parameters = ...
local force, range = lepida.force, lepida.range
local LIFETIME = 14

local scene = lepida.scene { live = true, seed = 3, ambient = 0.85 }
scene:add(lepida.light.sun {
  direction = -lepida.vec3(parameters.sun), color = "#ffc890", intensity = 3.2,
})

local colliders = { lepida.collider.plane { position = { 0, 0.5, 0 } } }
for _, position in ipairs(parameters.columns) do
  colliders[#colliders + 1] = lepida.collider.box { position = position, size = { 0.5, 4.2, 0.5 } }
end

local monarch = presets.butterflies { species = "monarch", texture_size = 256 }
local swarm = scene:add(lepida.particles {
  mesh = monarch.mesh,
  material = monarch.material,
  shape = lepida.shape.sphere { radius = 0.4, position = { 1.5, 0.8, -4 } },
  rate = 4000 / LIFETIME,
  prewarm = LIFETIME,
  start = { lifetime = LIFETIME, size = range(0.15, 0.34) },
  over_life = {
    size = lepida.curve { { 0, 0 }, { 0.05, 1 }, { 0.9, 1 }, { 1, 0 } },
    speed = lepida.curve { { 0, 1.1 }, { 0.5, 1.3 }, { 1, 2.2 } },
  },
  forces = {
    force.vortex { strength = 7, pull = 4, lift = 0.95 },
    force.noise { strength = 0.45, frequency = 0.5 },
  },
  behaviors = {
    lepida.behavior.flight { speed = 3, beat = range(3, 4.5), wander = 0.06, glide_time = 0 },
  },
  colliders = colliders,
})

page.on("startle", function() swarm:startle { position = { 0, 2, 0 }, speed = 12 } end)

return scene
