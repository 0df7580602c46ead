-- A scene that has every kind of state, and a game that plays it, for the specs of saves.
local lepida = require "lepida"

local behavior, collider = lepida.behavior, lepida.collider
local force, range = lepida.force, lepida.range

local saved_scene = {}

-- Returns the scene, and the things in it that the game changes. `count` is the size of the flock.
function saved_scene.build(live, count)
  local scene = lepida.scene { live = live, seed = 11 }
  local game = { scene = scene, orbit = force.orbit { speed = range(10, 200) } }
  game.wobble = lepida.effect.wobble { amplitude = 0.1 }
  game.ring = scene:add(lepida.object {
    name = "ring",
    mesh = lepida.mesh.torus { segments = { 8, 4 } },
    material = lepida.material { effects = { game.wobble } },
  })
  game.hand = scene:add(lepida.object { name = "hand" })
  game.ball = collider.sphere { radius = 0.4, position = { 0, 1, 0 } }
  game.sparks = scene:add(lepida.particles {
    name = "sparks",
    start = { lifetime = 0.3, speed = 2, size = 0.05, spin = { 0, 90, 0 }, scale = { 1, 1, 2 } },
    forces = { game.orbit },
    trail = { length = 0.1, segments = 3 },
  })
  game.rain = scene:add(lepida.particles {
    name = "rain",
    position = { 0, 2, 0 },
    rate = 47,
    shape = lepida.shape.circle { radius = 0.5, order = "loop" },
    material = lepida.material { effects = { lepida.effect.flap {} } },
    custom = { speed_offset = range(0, 3), phase = function(id) return id / 7 end },
    start = { lifetime = range(0.6, 1), size = 0.1,
      color = lepida.choice { "#f08000", { 0, 0, 1 } } },
    over_life = { size = lepida.curve { { 0, 1 }, { 1, 0.5 } } },
    forces = { force.gravity {}, force.noise { strength = 3 } },
    colliders = { collider.plane { position = { 0, -0.5, 0 } }, game.ball },
    sub_emitters = { { particles = game.sparks, on = "collision", probability = 0.5 } },
  })
  game.flock = scene:add(lepida.particles {
    name = "flock",
    bursts = { { count = count or 12 } },
    shape = lepida.shape.sphere { radius = 1.5 },
    material = lepida.material { effects = { lepida.effect.wings {} } },
    start = { lifetime = math.huge, size = 0.2 },
    behaviors = {
      behavior.flight { region = lepida.shape.sphere { radius = 2 } },
      behavior.flock {},
      behavior.perch { on = game.ring, flight_time = 0.1, rest_time = 1 },
      behavior.avoid { target = game.hand, radius = 0.5 },
      behavior.avoid { target = game.rain, radius = 0.2 },
    },
  })
  game.word = scene:add(lepida.particles {
    position = { 1000, 0, 0 },
    bursts = { { count = 5 } },
    start = { lifetime = math.huge, speed = 0.01 },
    visible = false,
    behaviors = { behavior.gather { shape = lepida.shape.box {} } },
  })
  scene:on_step(function(t) game.ball.position = { t % 1 - 0.5, 1, 0 } end)
  game.flock:on_events("landing", function(events)
    game.landings = (game.landings or 0) + #events
    game.sparks:emit { count = 1 }
  end)
  scene:at(0.5, function() game.sparks:emit { count = 3 } end)
  scene:at(1.2, function() scene:remove(game.hand) end)
  scene:at(2.5, function() game.orbit.speed = 30 end)
  return scene, game
end

-- Plays frames of 1/50 s, which end between steps, with the edits and commands of a game.
function saved_scene.play(game, first, last, after_frame)
  for frame = first, last do
    game.ring.position = { frame / 200, 0, 0 }
    game.rain.position = { frame % 10 / 20, 2, 0 }
    if frame % 30 == 0 then
      game.rain.rate, game.wobble.speed = frame, frame / 10
      game.orbit.speed, game.rain.forces[2].speed = range(5, frame), frame / 20
      game.rain.custom.speed_offset = range(1, frame / 10)
      game.flock:startle { position = { 2, 0, 0 }, radius = 1.5 }
    end
    game.scene:step(1 / 50)
    if after_frame then
      after_frame(frame)
    end
  end
end

-- Returns the hashes after each of those frames.
function saved_scene.hashes(game, first, last)
  local hashes = {}
  saved_scene.play(game, first, last, function() hashes[#hashes + 1] = game.scene:hash() end)
  return table.concat(hashes, "\n")
end

return saved_scene
