local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"
local swarms = require "swarms"

local range, raises = lepida.range, support.raises
local LOOP = 2

local function looping_scene(...)
  local scene = lepida.scene { loop = LOOP, seed = 3, background = "#203040" }
  scene.camera = lepida.camera { position = { 0, 3, 4 }, target = { 0, 0, 0 } }
  for _, node in ipairs { ... } do
    scene:add(node)
  end
  return scene
end

local function swarm(options)
  return lepida.particles(pictures.with({
    rate = 23.3,
    shape = lepida.shape.sphere {},
    start = { lifetime = range(1, 3.5), speed = range(0.2, 1), size = range(0.3, 0.6) },
    material = lepida.material { two_sided = true },
  }, options))
end

local function deformed(...)
  return lepida.material { two_sided = true, effects = { ... } }
end

local function ping_pong(to)
  return lepida.curve { { 0, to * 0 }, { 0.5, to }, wrap = "ping_pong" }
end

local function frame_at(scene, time)
  scene:seek(time)
  return (pictures.draw(scene, 96))
end

-- Each case returns the nodes of a scene.
local SCENES = {
  ["noise and gusts"] = function()
    return swarm {
      forces = { lepida.force.noise { strength = 3 }, lepida.force.wind { gusts = 1 } },
    }
  end,
  ["an effect's clock"] = function()
    return lepida.object {
      mesh = lepida.mesh.torus(),
      material = deformed(lepida.effect.wobble { speed = 4.1 },
        lepida.effect.noise { speed = 0.3 }),
    }
  end,
  ["a clock whose rate is a curve"] = function()
    local wobble = lepida.effect.wobble { speed = ping_pong(9) }
    return lepida.object { mesh = lepida.mesh.torus(), material = deformed(wobble) }
  end,
  ["each particle's own clock"] = function()
    return swarm {
      material = deformed(lepida.effect.flap { speed = 11 }),
      custom = { speed_offset = range(0, 4), phase = function(id, random)
        return id + random()
      end },
    }, swarm {
      material = deformed(lepida.effect.flap {}),
      custom = { speed_offset = swarms.line(1, 3, 9) },
    }
  end,
  ["bursts by chance, after a delay"] = function()
    local burst = { count = range(3, 9), repeats = math.huge, interval = 0.3, probability = 0.7 }
    return swarm { rate = 0, delay = 2.7, bursts = { burst } }
  end,
  ["a cycle that does not divide the loop"] = function()
    return swarm {
      duration = 0.7, looping = true, bursts = { { count = 4 } },
      start = { lifetime = 2, speed = swarms.line(1, 0.2, 1), size = 0.2 },
    }
  end,
  ["a moving emitter that sweeps"] = function()
    return swarm {
      position = ping_pong(lepida.vec3(2, 0, 0)), rate = ping_pong(37),
      rate_over_distance = 1.7, inherit_velocity = 0.1,
      shape = lepida.shape.circle { order = "loop", sweep_speed = 0.83 },
    }
  end,
  ["sub-emitters and collisions"] = function()
    local dust = swarm { rate = 0 }
    local sparks = swarm { rate = 0, sub_emitters = { { particles = dust, probability = 0.3 } } }
    return dust, sparks, swarm {
      rate = 4,
      forces = { lepida.force.gravity {} },
      colliders = { lepida.collider.plane { position = { 0, -1, 0 } } },
      sub_emitters = { { particles = sparks, on = "life", rate = 3, count = range(0, 2) } },
    }
  end,
  ["a curve that jumps"] = function()
    local saw = {
      { 0, { 0, 0, 0 } }, { 0.2, { 1, 0, 0 } }, wrap = "loop", interpolation = "linear",
    }
    return swarm { position = lepida.curve(saw), rate_over_distance = 3, inherit_velocity = 0.1 }
  end,
  ["trails that are longer than it"] = function()
    return swarm { trail = { length = 5, segments = 2 }, forces = { lepida.force.noise {} } }
  end,
  ["trails"] = function()
    local noise = lepida.force.noise { strength = 9 }
    return swarm { trail = { length = 0.9, segments = 8 }, forces = { noise } }
  end,
  ["flight into a formation"] = function()
    local ring = lepida.shape.circle { order = "even", radius = 2 }
    return swarm {
      material = deformed(lepida.effect.wings {}),
      behaviors = { lepida.behavior.flight {}, lepida.behavior.gather { shape = ring } },
    }
  end,
  ["births on a surface that moves"] = function()
    local wobble = lepida.effect.wobble { speed = 4.1 }
    local torus = lepida.object { mesh = lepida.mesh.torus(), material = deformed(wobble) }
    return swarm { shape = lepida.shape.mesh { object = torus } }
  end,
}

describe("a loop draws the same frames in every period, with", function()
  for name, nodes in pairs(SCENES) do
    it(name, function()
      local scene = support.closing(looping_scene(nodes()))
      local first, between = frame_at(scene, 0), frame_at(scene, 0.71)
      assert.is_true(first:compare(between) > 100)
      assert.equal(0, (first:compare(frame_at(scene, LOOP))))
      assert.equal(0, (between:compare(frame_at(scene, 3 * LOOP + 0.71))))
    end)
  end
end)

describe("at a loop's seam", function()
  it("particles keep moving, and their count is steady", function()
    local noise = lepida.force.noise { strength = 3 }
    local stream = swarm { rate = 100, forces = { noise }, start = { lifetime = 3.005 } }
    local scene = support.closing(looping_scene(stream))
    assert.near(300.5, stream.count, 0.5)
    scene:seek(LOOP - 0.1)
    swarms.all(swarms.follow(scene, stream, 0.2, 1 / 60), function(sample)
      local moved = sample.after.position - sample.before.position
      local pushed = sample.after.velocity - sample.before.velocity
      return (moved - sample.before.velocity / 60):length() < 1e-4 and pushed:length() < 15 / 60
    end)
  end)

  it("births stay evenly spaced, at the nearest rate that fits", function()
    local stream = swarm { rate = 1.6, start = { lifetime = 5 } }
    support.closing(looping_scene(stream))
    local ages = stream:get_all "age"
    assert.is_true(#ages >= 7)
    for i = 2, #ages do
      assert.near(LOOP / 3, ages[i - 1] - ages[i], 1e-6)
    end
  end)

  it("bursts stay regular, at the nearest interval that fits", function()
    for _, options in ipairs {
      { duration = 0.65, looping = true, bursts = { {} } },
      { bursts = { { interval = 0.65, repeats = math.huge } } },
    } do
      local stream = swarm(pictures.with({ rate = 0, start = { lifetime = 5 } }, options))
      support.closing(looping_scene(stream))
      local ages = stream:get_all "age"
      assert.equal(8, #ages)
      for i = 2, #ages do
        assert.near(LOOP / 3, ages[i - 1] - ages[i], 1e-6)
      end
    end
  end)

  it("a clock keeps the nearest speed that fits, and at least one cycle", function()
    for speed, turns in pairs { [7] = 2, [-0.2] = -1, [0] = 0 } do
      local wobble = lepida.effect.wobble { speed = speed, amplitude = 1, frequency = 0 }
      local object = lepida.object { mesh = lepida.mesh.plane(), material = deformed(wobble) }
      local scene = support.closing(looping_scene(object))
      for _, time in ipairs { 0.3, 1.99, 2.01 } do
        scene:seek(time)
        local height = pictures.renderer():vertices(scene, object)[1].y
        assert.near(math.sin(2 * math.pi * turns * time / LOOP), height, 1e-4)
      end
    end
  end)
end)

describe("a loop", function()
  it("adds 2^32 to a particle's id in each period", function()
    local stream = swarm {}
    local scene = support.closing(looping_scene(stream))
    local id = stream:ids()[5]
    local position = stream:get(id).position
    scene:seek(LOOP)
    support.near(position, stream:get(id + 2 ^ 32).position)
  end)

  it("has the same state however a time is reached", function()
    local scene = support.closing(looping_scene(SCENES["sub-emitters and collisions"]()))
    for _ = 1, 21 do
      scene:step(0.25)
    end
    local stepped = scene:hash()
    scene:seek(1)
    scene:seek(5.25)
    assert.equal(stepped, scene:hash())
  end)

  it("is the default duration of a film", function()
    local folder = support.folder()
    local output = folder.path .. "/%d.png"
    local scene = looping_scene(swarm {})
    lepida.render { scene = scene, output = output, fps = 2, width = 8, height = 8 }
    assert.equal("0.png\n1.png\n2.png\n3.png\n", (select(2, support.shell("ls " .. folder.path))))
  end)
end)

describe("a loop rejects, with the reason,", function()
  local flight = lepida.behavior.flight {}
  local rock = lepida.object { mesh = lepida.mesh.box() }
  local drift = lepida.effect.define {
    name = "drift", vertex = "void deform(inout Vertex v) { v.position.x += time; }",
  }
  local thirds = lepida.curve { { 0, 0 }, { 0.7, 1 }, wrap = "loop" }
  for reason, options in pairs {
    ["endless lifetime"] = { start = { lifetime = lepida.choice { 1, math.huge } } },
    ["flock"] = { behaviors = { flight, lepida.behavior.flock {} } },
    ["perch"] = { behaviors = { flight, lepida.behavior.perch { on = rock } } },
    ["capacity"] = { capacity = 10 },
    ["bursts[1] would never come"] = { bursts = { { time = LOOP } } },
    ["'drift' reads `time`"] = { material = deformed(drift {}) },
    ["particles.rate follows a curve"] = { rate = swarms.line(LOOP, 0, 1) },
    ["force.noise.strength follows"] = { forces = { lepida.force.noise { strength = thirds } } },
    ["over 3600 s"] = { start = { lifetime = 1e6 } },
  } do
    it(reason, function()
      options.name = "moths"
      local scene = support.closing(looping_scene())
      raises(function() scene:add(swarm(options)) end, "'moths' cannot loop", reason)
      assert.same({}, scene:nodes())
      scene.loop = nil
      scene:add(swarm(options))
      scene.loop = LOOP
      raises(function() scene:step(0.1) end, "'moths' cannot loop", reason)
    end)
  end

  it("callbacks, and commands that run only once", function()
    local stream = swarm {}
    local scene = support.closing(looping_scene(stream))
    raises(function() scene:on_step(print) end, "scene:on_step", "not known to repeat")
    raises(function() stream:emit {} end, "particles:emit", "only once")
    scene.loop = nil
    local callback = scene:at(1, print)
    stream:emit {}
    scene.loop = LOOP
    raises(function() scene:step(1) end, "cannot loop", "callback")
    callback:cancel()
    raises(function() scene:step(1) end, "cannot loop", "only once")
  end)

  it("a length that is not a whole number of steps", function()
    raises(function() lepida.scene { loop = 1.01 } end, "whole number of steps", "1.016666667")
    raises(function() lepida.scene { loop = 2, step_rate = 47 } end, "step_rate that divides")
  end)
end)
