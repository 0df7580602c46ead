-- Prints the hashes of a small scene with forces, collision and behaviours. .ci/aarch64 compares
-- them between two kinds of CPU.
local lepida = require "lepida"

local behavior, collider = lepida.behavior, lepida.collider
local force, range = lepida.force, lepida.range

local scene = lepida.scene { seed = 7 }
local turning = lepida.curve { { 0, { 10, 20, 30 } }, { 2, { 50, 170, -40 } } }
local ring = scene:add(lepida.object {
  mesh = lepida.mesh.torus { segments = { 12, 6 } },
  material = lepida.material { effects = { lepida.effect.wobble { amplitude = 0.2 } } },
  position = { 0.3, 0.1, -0.2 },
  rotation = turning,
})
local sparks = scene:add(lepida.particles {
  shape = lepida.shape.hemisphere { radius = 0.1, spread = 20 },
  start = { lifetime = 0.3, speed = 2 },
  forces = { force.orbit { speed = range(10, 200), radial = 0.1 } },
  trail = { length = 0.2 },
})
scene:add(lepida.particles {
  rotation = turning,
  rate = 300,
  shape = lepida.shape.mesh { object = ring, jitter = 0.3 },
  start = {
    lifetime = range(0.8, 2), speed = 1, color = range("#ff8000", "#0080ff"),
    rotation = range({ 0, 0, 0 }, { 90, 360, 90 }), spin = range({ 0, 0, 0 }, { 90, 90, 90 }),
  },
  forces = {
    force.gravity { influence = range(0.5, 1) }, force.drag { amount = 0.5 },
    force.noise { strength = 5, octaves = 3 }, force.vortex { pull = 1, lift = 2 },
    force.attractor { position = { 1, 2, 3 } }, force.wind { gusts = 0.5 },
  },
  colliders = {
    collider.plane { position = { 0, -0.8, 0 }, lay_flat = true, friction = range(0, 1) },
    collider.box { position = { 1, 0, 0 }, rotation = turning },
    collider.sphere { radius = 4, inside = true },
    collider.mesh { object = ring },
  },
  sub_emitters = { { particles = sparks, on = "collision", probability = 0.2 } },
})
scene:add(lepida.particles {
  space = "local",
  rotation = { 5, 25, 0 },
  material = lepida.material { effects = { lepida.effect.wings {} } },
  bursts = { { count = 100 } },
  shape = lepida.shape.sphere { radius = 2 },
  start = { lifetime = math.huge, size = 0.25 },
  behaviors = {
    behavior.flight { beat = range(3.5, 4.5), region = lepida.shape.sphere { radius = 3 } },
    behavior.flock {},
    behavior.perch { on = ring },
  },
})

local prey = scene:add(lepida.particles {
  bursts = { { count = 220 } },
  shape = lepida.shape.box { size = 4, parent = ring },
  start = { lifetime = math.huge, size = 0.2 },
  forces = { force.noise { parent = ring, region = lepida.shape.box { size = 3 }, falloff = 1 } },
})
local hunters = scene:add(lepida.particles {
  space = "local",
  scale = 1.5,
  bursts = { { count = 210 } },
  shape = lepida.shape.sphere { radius = 3 },
  start = { lifetime = math.huge, size = 0.2 },
  behaviors = {
    behavior.flight {}, behavior.follow { target = prey },
    behavior.avoid { target = ring, radius = 0.4 },
    behavior.perch { on = ring, flight_time = 0.5, rest_time = 0.3 },
  },
  sub_emitters = { { particles = sparks, on = "landing" }, { particles = sparks, on = "takeoff" } },
})
prey.behaviors = { behavior.avoid { target = hunters, radius = 0.5, strength = range(0.5, 2) } }

for _, time in ipairs { 0, 0.5, 4 } do
  scene:seek(time)
  print(time, sparks.born, scene:hash(), (prey:nearest { 0, 0, 0 }))
end

-- A save's header ends with the size and the checksum of all its bytes.
print("save", scene:save():byte(1, 20))
