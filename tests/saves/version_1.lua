-- The script of version_1.save. Neither may ever change: every release must restore it.
-- With a path as its argument, it plays the game and writes the save there.
local lepida = require "lepida"

local behavior, force, range = lepida.behavior, lepida.force, lepida.range

local scene = lepida.scene { live = true, seed = 4 }
local ring = scene:add(lepida.object { name = "ring", mesh = lepida.mesh.torus { segments = 4 } })
local gone = scene:add(lepida.object { name = "gone" })
local ball = lepida.collider.sphere { radius = 0.4, position = { 0, -0.6, 0 } }
local rain = scene:add(lepida.particles {
  name = "rain",
  rate = 10,
  shape = lepida.shape.circle { radius = 0.1, order = "loop" },
  material = lepida.material { effects = { lepida.effect.flap {} } },
  custom = { speed_offset = range(0, 3), phase = function(id) return id end },
  start = { lifetime = 0.5, spin = { 0, 90, 0 } },
  forces = { force.gravity {}, force.orbit { speed = range(10, 20) } },
  colliders = { ball },
  trail = { length = 0.1, segments = 2 },
})
scene:add(lepida.particles {
  name = "flock",
  bursts = { { count = 4 } },
  shape = lepida.shape.sphere {},
  start = { lifetime = math.huge, size = 0.1 },
  behaviors = {
    behavior.flight {},
    behavior.perch { on = ring, flight_time = 0.05, rest_time = 100 },
    behavior.avoid { target = rain, radius = 0.1 },
  },
})
scene:at(1, function() scene:remove(gone) end)
scene:at(5, function() rain:stop() end)

local path = ...
if path then
  for frame = 1, 201 do
    ball.position, rain.forces[2].speed = { frame / 1000, -0.6, 0 }, range(0, frame)
    scene:step(0.02)
  end
  ring.position = { 0, 0.125, 0 }
  scene:add(lepida.particles {
    name = "late",
    bursts = { { count = 2 } },
    material = lepida.material { blend = "additive", texture = lepida.texture.glow { size = 2 } },
    start = { size = lepida.choice { 0.25, 4, weights = { 1, 0 } }, lifetime = 10 },
    over_life = { color = lepida.gradient { { 0, "#ffffff" }, { 1, "#ff0000" } } },
  })
  local file = assert(io.open(path, "wb"))
  file:write(scene:save())
  file:close()
end
return scene
