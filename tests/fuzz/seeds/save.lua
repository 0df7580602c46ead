-- Writes the seeds of save_fuzzer.c into save/: lua5.4 tests/fuzz/seeds/save.lua
local lepida = require "lepida"

local behavior, collider = lepida.behavior, lepida.collider
local force, range = lepida.force, lepida.range

local games = {}

function games.rain(scene)
  local ball = collider.sphere { radius = 0.4, position = { 0, -0.6, 0 } }
  local sparks = scene:add(lepida.particles {
    capacity = 3,
    start = { lifetime = 0.3, speed = 2, spin = { 0, 90, 0 } },
    forces = { force.orbit { speed = range(10, 200) } },
    trail = { length = 0.1, segments = 2 },
  })
  scene:add(lepida.particles {
    capacity = 4,
    rate = lepida.curve { { 0, 20 }, { 2, 40 } },
    shape = lepida.shape.circle { radius = 0.1, order = "loop" },
    material = lepida.material {
      texture = lepida.texture.glow { size = 2 },
      effects = { lepida.effect.flap {} },
    },
    custom = { speed_offset = lepida.choice { 0, 3, weights = { 1, 2 } } },
    start = { lifetime = 0.4 },
    forces = { force.gravity {}, force.noise {} },
    colliders = { ball },
    sub_emitters = { { particles = sparks, on = "collision" } },
  })
  return function(frame)
    ball.position, sparks.forces[1].speed = { frame / 500, -0.6, 0 }, range(0, frame)
  end
end

function games.flock(scene, hand)
  local ring = scene:add(lepida.object { mesh = lepida.mesh.torus { segments = 3 }, parent = hand })
  scene:add(lepida.particles {
    capacity = 4,
    bursts = { { count = 4 } },
    start = { lifetime = math.huge, size = 0.1 },
    shape = lepida.shape.sphere {},
    behaviors = {
      behavior.flight {},
      behavior.flock {},
      behavior.perch { on = ring, flight_time = 0.05 },
      behavior.follow { target = hand },
    },
  })
  return function(frame) hand.position = { frame / 500, 0, 0 } end
end

for name, game in pairs(games) do
  for _, live in ipairs { true, false } do
    local scene = lepida.scene { live = live }
    local hand = scene:add(lepida.object {})
    scene:at(5, function() end)
    scene:step(0.1)
    local update = game(scene, hand)
    for frame = 1, 101 do
      update(frame)
      scene:step(0.02)
    end
    local path = ("tests/fuzz/seeds/save/%s%s.save"):format(name, live and "_live" or "")
    local file = assert(io.open(path, "wb"))
    file:write(scene:save())
    file:close()
  end
end
