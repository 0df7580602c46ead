local lepida = require "lepida"
local support = require "support"

local near, raises, vec3 = support.near, support.raises, lepida.vec3
local force, shape = lepida.force, lepida.shape

local DT = 1 / 60
local scene

setup(function() lepida.on_warning(function() end) end)
teardown(function() lepida.on_warning(nil) end)

-- Replaces the scene with a new one that has this swarm, and optionally emits into it.
local function build(options, emitted)
  scene = lepida.scene {}
  local swarm = scene:add(lepida.particles(options))
  if emitted then
    swarm:emit(emitted)
  end
  return swarm
end

local function at(time, swarm, id)
  scene:seek(time)
  return swarm:get(id or 1)
end

local function line(from, to)
  return lepida.curve { { 0, from }, { 1, to }, interpolation = "linear" }
end

-- Measures the acceleration at each point, from the velocity that a particle gains in one step.
local function accelerations(forces, points)
  local swarm, result = build { forces = forces }, {}
  for _, point in ipairs(points) do
    swarm:emit { position = point }
  end
  for id in ipairs(points) do
    result[id] = at(DT, swarm, id).velocity / DT
  end
  return table.unpack(result)
end

describe("a particle", function()
  it("is extrapolated by its velocity between steps", function()
    local swarm = build({}, { position = { 1, 0, 0 }, velocity = { 0, 2, 4 } })
    near({ 1, 2.01, 4.02 }, at(1.005, swarm).position)
    near(1.005, swarm:get(1).age)
  end)
end)

describe("gravity", function()
  it("gives a parabola, as a step moves first and accelerates after", function()
    local swarm = build({ forces = { force.gravity {} } }, { velocity = { 3, 4, 0 } })
    near({ 3, 4 - 9.81 * 2, 0 }, at(2, swarm).velocity, 1e-4)
    near({ 6, 8 - 9.81 * 2 * (2 - DT) / 2, 0 }, swarm:get(1).position, 1e-4)
  end)

  it("acts from the spawn time, also within a step", function()
    local swarm = build { rate = 250, forces = { force.gravity { acceleration = { 2, 0, 0 } } } }
    for id = 1, 25 do
      near({ 2 * (0.1 - id / 250), 0, 0 }, at(0.1, swarm, id).velocity)
    end
  end)

  it("follows a curve over scene time", function()
    local rising = force.gravity { acceleration = line({ 0, 0, 0 }, { 6, 0, 0 }) }
    near({ 3, 0, 0 }, at(1, build({ forces = { rising } }, {})).velocity, 6 * DT)
  end)
end)

describe("drag", function()
  it("slows exponentially, however strong", function()
    for _, amount in ipairs { 0, 0.5, 3, 1000 } do
      local forces = { force.drag { amount = amount } }
      local swarm = build({ forces = forces }, { velocity = { 4, 0, 0 } })
      near({ 4 * math.exp(-amount), 0, 0 }, at(1, swarm).velocity)
    end
  end)

  it("adds up, and balances gravity at the terminal velocity", function()
    local forces = { force.drag { amount = 0.5 }, force.gravity {}, force.drag { amount = 1.5 } }
    local swarm = build({ forces = forces }, {})
    near({ 0, -9.81 / 2 * (1 - math.exp(-2 * 1.5)), 0 }, at(1.5, swarm).velocity, 1e-4)
  end)
end)

describe("an attractor", function()
  it("pulls equally at any distance, and fades within its core", function()
    local far, inside, centre = accelerations(
      { force.attractor { position = { 1, 0, 0 }, strength = 10, radius = 2 } },
      { { 1, 30, 40 }, { 0, 0, 0 }, { 1, 0, 0 } }
    )
    near({ 0, -6, -8 }, far)
    near({ 5, 0, 0 }, inside)
    near({ 0, 0, 0 }, centre)
  end)

  it("holds a circular orbit at the speed sqrt(strength * distance)", function()
    local forces = { force.attractor { strength = 2 } }
    local swarm = build({ forces = forces }, { position = { 2, 0, 0 }, velocity = { 0, 2, 0 } })
    near({ 2 * math.cos(4), 2 * math.sin(4), 0 }, at(4, swarm).position, 0.1)
  end)
end)

describe("a vortex", function()
  it("swirls anticlockwise about its axis, pulls towards it and lifts along it", function()
    local vortex = force.vortex {
      position = { 0, 1, 0 }, axis = { 0, 0, 5 }, strength = 4, pull = 2, lift = 3, radius = 2,
    }
    local far, inside, on_axis =
      accelerations({ vortex }, { { 7, 1, 9 }, { 0, 2, 0 }, { 0, 1, -4 } })
    near({ -2, 4, 3 }, far)
    near({ -2, -1, 3 }, inside)
    near({ 0, 0, 3 }, on_axis)
  end)
end)

describe("noise", function()
  local function scatter(count)
    local points = {}
    for i = 1, count do
      points[i] = vec3(i * 0.8191725 % 1, i * 0.6710436 % 1, i * 0.5497005 % 1) * 200
    end
    return points
  end

  it("has its strength as root mean square, and no drift", function()
    for _, octaves in ipairs { 1, 3 } do
      local sum, squares = vec3(0), 0
      local noise = force.noise { strength = 2, octaves = octaves }
      for _, push in ipairs { accelerations({ noise }, scatter(4000)) } do
        sum, squares = sum + push, squares + push:dot(push)
      end
      near(2, math.sqrt(squares / 4000), 0.06)
      near({ 0, 0, 0 }, sum / 4000, 0.1)
    end
  end)

  it("has curl, but no divergence to bunch a swarm", function()
    local divergence, shear, h = 0, 0, 0.05
    for _, p in ipairs(scatter(50)) do
      local x1, x0, y1, y0, z1, z0 = accelerations({ force.noise {} }, {
        p + { h, 0, 0 }, p - { h, 0, 0 }, p + { 0, h, 0 }, p - { 0, h, 0 },
        p + { 0, 0, h }, p - { 0, 0, h },
      })
      divergence = divergence + math.abs((x1 - x0).x + (y1 - y0).y + (z1 - z0).z)
      shear = shear + math.abs((x1 - x0).y - (y1 - y0).x)
    end
    assert.is_true(divergence < shear / 50, divergence .. " against " .. shear)
  end)

  it("shrinks with frequency, and changes with its seed", function()
    local base = accelerations({ force.noise {} }, { { 3, 6, 9 } })
    near(base, accelerations({ force.noise { frequency = 3 } }, { { 1, 2, 3 } }), 1e-4)
    assert.not_equal(base, accelerations({ force.noise { seed = 1 } }, { { 3, 6, 9 } }))
  end)

  it("changes with time unless its speed is 0", function()
    local function push_at(time, speed)
      local swarm = build { forces = { force.noise { speed = speed } } }
      scene:seek(time)
      return at(time + DT, swarm, swarm:emit {}).velocity / DT
    end
    assert.equal(push_at(0, 0), push_at(3, 0))
    assert.is_true((push_at(0, 1) - push_at(3, 1)):length() > 0.1)
  end)
end)

describe("a shape", function()
  local COUNT = 4000

  -- Each test takes a position and a direction, and must hold for the fraction listed before it.
  local function assert_fractions(emitter, tests)
    local swarm = build({ shape = emitter, start = { speed = 1 } }, { count = COUNT })
    for i = 1, #tests, 2 do
      local fraction, count = tests[i], 0
      for id = 1, COUNT do
        local particle = swarm:get(id)
        count = count + (tests[i + 1](particle.position, particle.velocity) and 1 or 0)
      end
      local deviation = math.sqrt(COUNT * fraction * (1 - fraction))
      near(COUNT * fraction, count, 5 * deviation, "test " .. math.floor((i + 1) / 2))
    end
  end

  it("point emits uniformly in all directions", function()
    assert_fractions(shape.point {}, {
      1, function(p, v) return p == vec3(0) and math.abs(v:length() - 1) < 1e-5 end,
      1 / 4, function(_, v) return v.x > 0.5 end,
      1 / 4, function(_, v) return v.y < -0.5 end,
      1 / 4, function(_, v) return v.z < -0.5 end,
    })
  end)

  it("sphere fills its volume uniformly, and emits outward", function()
    assert_fractions(shape.sphere { radius = 2 }, {
      1, function(p, v) return p:length() <= 2 and p:normalized():dot(v) > 0.9999 end,
      1 / 8, function(p) return p:length() < 1 end,
      5 / 32, function(p) return p.z > 1 end,
    })
  end)

  it("box fills its volume uniformly, and emits up", function()
    assert_fractions(shape.box { size = { 2, 4, 8 } }, {
      1, function(p) return math.abs(p.x) <= 1 and math.abs(p.y) <= 2 and math.abs(p.z) <= 4 end,
      1, function(_, v) return v == vec3(0, 1, 0) end,
      1 / 16, function(p) return p.x > 0.5 and p.y < 0 and math.abs(p.z) > 2 end,
    })
  end)

  it("cone fills its disc and its solid angle uniformly, about +Y", function()
    assert_fractions(shape.cone { radius = 2, angle = 60 }, {
      1, function(p, v) return p.y == 0 and p:length() <= 2 and v.y >= 0.5 end,
      1 / 4, function(p) return p:length() < 1 end,
      1 / 4, function(_, v) return v.y > 0.75 and v.x > 0 end,
    })
  end)

  it("emits horizontally when the direction is 'level'", function()
    assert_fractions(shape.sphere { direction = "level" }, {
      1, function(_, v) return v.y == 0 end,
      1 / 3, function(_, v) return v.x > 0.5 end,
    })
  end)
end)

describe("alignment", function()
  local function assert_frame(forward, up, particle)
    near(forward, particle.forward)
    near(up, particle.up)
  end

  it("points +Z along the velocity, with +Y as near up as it can be", function()
    for _, velocity in ipairs { vec3(3, 4, 0), vec3(0, 0, -2), vec3(-1, -5, -2), vec3(1, 9, 2) } do
      local forward = velocity:normalized()
      local up = (vec3(0, 1, 0) - forward * forward.y):normalized()
      assert_frame(forward, up, build({}, { velocity = velocity }):get(1))
    end
  end)

  it("keeps the heading of a particle that is dragged, or set, to rest", function()
    local swarm = build({ forces = { force.drag { amount = 20 } } }, { velocity = { 1, 0, 0 } })
    swarm:set(swarm:emit { velocity = { -1, 0, 0 } }, { velocity = { 0, 0, 0 } })
    assert.equal(vec3(0), at(3, swarm).velocity)
    assert_frame({ 1, 0, 0 }, { 0, 1, 0 }, swarm:get(1))
    assert_frame({ -1, 0, 0 }, { 0, 1, 0 }, swarm:get(2))
  end)

  it("orients a particle that spawns at rest, or that flies straight up or down", function()
    assert_frame({ 0, 0, 1 }, { 0, 1, 0 }, at(1, build({}, {})))
    assert_frame({ 0, 1, 0 }, { 0, 0, -1 }, at(1, build({}, { velocity = { 0, 3, 0 } })))
    assert_frame({ 0, -1, 0 }, { 0, 0, 1 }, at(1, build({}, { velocity = { 0, -3, 0 } })))
  end)

  it("does not spin a particle whose dive becomes vertical", function()
    local forces = { force.drag { amount = 20 }, force.gravity {} }
    local swarm = build({ forces = forces }, { velocity = { 1, 0, 0 } })
    assert_frame({ 0, -1, 0 }, { 1, 0, 0 }, at(3, swarm))
  end)

  it("points +Y at the camera and +Z up", function()
    local swarm = build({ align = "camera" }, { position = { 0, 0, 1 } })
    scene.camera = lepida.camera { position = { 3, 0, 5 }, target = { 0, 0, -9 } }
    assert_frame({ 0, 1, 0 }, { 0.6, 0, 0.8 }, swarm:get(1))
  end)

  it("faces a camera that looks straight down with up = +Y", function()
    local swarm = build({ align = "camera" }, {})
    scene.camera = lepida.camera { position = { 0, 5, 0 }, target = { 0, 0, 0 }, up = { 0, 1, 0 } }
    near({ 0, 1, 0 }, swarm:get(1).up)
    near({ 0, 1 }, { swarm:get(1).forward.y, swarm:get(1).forward:length() })
  end)

  it("applies after the start rotation, which alone rotates an unaligned mesh", function()
    local swarm = build({ start = { rotation = { 0, 0, 90 } } }, { velocity = { 1, 0, 0 } })
    assert_frame({ 1, 0, 0 }, { 0, 0, 1 }, swarm:get(1))
    swarm.align = "none"
    assert_frame({ 0, 0, 1 }, { -1, 0, 0 }, swarm:get(1))
  end)
end)

describe("a factor over life", function()
  it("multiplies the size as its curve does, under any interpolation", function()
    for _, interpolation in ipairs { "smooth", "linear", "step", "out_quad" } do
      local curve = lepida.curve {
        { 0.1, 0.5 }, { 0.3, 1 }, { 0.6, 3 }, { 0.9, 0 }, interpolation = interpolation,
      }
      local swarm = build({ over_life = { size = curve } }, { size = 2, lifetime = 4 })
      for life = 0.013, 1, 0.04 do
        near(2 * curve(life), at(4 * life, swarm).size)
      end
    end
  end)

  it("multiplies the colour", function()
    local fade = lepida.gradient { { 0, "#ffffff" }, { 1, "#ff000000" } }
    local swarm = build({ over_life = { color = fade } }, { color = { 0.5, 1, 0.4 }, lifetime = 4 })
    near({ 0.5, 0.75, 0.3, 0.75 }, at(1, swarm).color)
  end)

  it("multiplies the speed, and so the distance by its integral", function()
    local options = { over_life = { speed = line(1, 0) } }
    local swarm = build(options, { velocity = { 2, 0, 0 }, lifetime = 4 })
    near({ 1, 0, 0 }, at(2, swarm).velocity)
    near({ 3, 0, 0 }, swarm:get(1).position, DT)
  end)
end)

describe("custom data", function()
  it("holds 16 floats as numbers, or as vectors and colours", function()
    local numbers = {}
    for i = 1, 16 do
      numbers["n" .. i] = i
    end
    assert.same(numbers, build({ custom = numbers }, {}):get(1).custom)
    local wide = { a = lepida.vec2(1, 2), b = vec3(3, 4, 5), c = lepida.color(1, 0, 0.5, 0.25) }
    assert.same(wide, build({ custom = wide }, {}):get(1).custom)
  end)

  it("follows a curve over life, between steps too", function()
    local custom = { a = line(0, 8), b = line({ 0, 4, 0 }, { 4, 0, 0 }) }
    local swarm = build({ custom = custom }, { lifetime = 4 })
    near(2, at(1, swarm).custom.a)
    near({ 1.005, 2.995, 0 }, at(1.005, swarm).custom.b)
  end)

  it("samples each name independently of the others", function()
    local range = lepida.range(0, 1)
    local alone = build({ custom = { b = range } }, {}):get(1).custom
    local together = at(1, build({ custom = { a = range, b = range } }, {})).custom
    assert.equal(alone.b, together.b)
    assert.not_equal(together.a, together.b)
  end)

  it("calls a function once for each new particle, in order of id", function()
    local calls = {}
    local function remember(id)
      table.insert(calls, id)
      return { id, -id }
    end
    local swarm = build { rate = 4, custom = { pair = remember } }
    near({ 3, -3 }, at(1, swarm, 3).custom.pair)
    assert.same({ 1, 2, 3, 4 }, calls)
  end)

  it("gives a function a seeded random() that works as math.random does", function()
    local function roll(_, random)
      return { random(), random(), random(6) }
    end
    local swarm, faces = build({ custom = { roll = roll } }, { count = 200 }), {}
    for id = 1, 200 do
      local r = swarm:get(id).custom.roll
      assert.is_true(r.x >= 0 and r.x <= 1 and r.x ~= r.y)
      faces[r.z] = r.z
    end
    assert.same({ 1, 2, 3, 4, 5, 6 }, faces)
    assert.same(swarm:get(1).custom, build({ custom = { roll = roll } }, {}):get(1).custom)
  end)

  it("calls a function from within a coroutine", function()
    local swarm = build { rate = 4, custom = { id = function(id) return id end } }
    coroutine.wrap(scene.step)(scene, 0.5)
    collectgarbage()
    assert.same({ 2, 4 }, { swarm:get(2).custom.id, at(1, swarm, 4).custom.id })
  end)

  it("leaves the scene at its time when a function fails", function()
    local swarm = build { rate = 4, custom = { a = function(id) return assert(id < 6) and 1 end } }
    scene:step(1)
    local hash = scene:hash()
    raises(function() scene:step(1) end, "custom.a")
    assert.same({ 1, 4, hash }, { scene.time, swarm.born, scene:hash() })
  end)
end)

describe("a command", function()
  it("emit returns the first id, and takes its defaults from the swarm", function()
    local swarm = build({ start = { size = 3 }, custom = { a = 1, b = 2 } }, { count = 2 })
    scene:seek(1.005)
    assert.equal(3, swarm:emit { count = 2, position = { 1, 2, 3 }, speed = 9, custom = { b = 5 } })
    local particle = swarm:get(4)
    near({ 1, 2, 3 }, particle.position)
    near({ 0, 3, 9 }, { particle.age, particle.size, particle.velocity:length() })
    assert.same({ { a = 1, b = 5 }, { a = 1, b = 2 } }, { particle.custom, swarm:get(2).custom })
  end)

  it("emit stops at the capacity, and returns nil when nothing spawns", function()
    local swarm = build({ capacity = 3 }, { count = 5 })
    assert.is_nil(swarm:emit {})
    assert.equal(3, swarm.count)
  end)

  it("set changes one particle, and get returns the new values", function()
    local swarm = build({}, { count = 2, velocity = { 1, 0, 0 } })
    local other = at(1.005, swarm, 2)
    swarm:set(1, { position = { 1, 2, 3 }, velocity = { 0, 0, 4 }, size = 2, color = "#ff0000" })
    swarm:set(1, { age = 0.5, lifetime = 1.5, custom = { a = 7 } })
    local particle = swarm:get(1)
    near({ 1, 2, 3 }, particle.position)
    near({ 1, 0, 0, 1 }, particle.color)
    near({ 2, 0.5, 7 }, { particle.size, particle.age, particle.custom.a })
    assert.same(other, swarm:get(2))
    near({ 1, 2, 6.98 }, at(2, swarm).position, 1e-4)
    assert.is_nil(at(2 + DT, swarm))
  end)

  it("kill removes one particle, once, and its id is not used again", function()
    local swarm = build({}, { count = 3 })
    swarm:kill(2)
    swarm:kill(2)
    assert.is_nil(swarm:get(2))
    assert.same({ 4, { 1, 3, 4 }, 3 }, { swarm:emit {}, swarm:ids(), swarm.count })
  end)

  it("that fails changes nothing", function()
    local swarm = build({ custom = { b = 1, c = line(0, 1) } }, {})
    local hash = scene:hash()
    raises(function() swarm:emit { custom = { a = 1, b = { 1, 2 } } } end, "custom.b")
    raises(function() swarm:set(1, { size = 2, custom = { a = 1, c = 1 } }) end, "custom.c")
    assert.equal(hash, scene:hash())
    near({ 1, 2 }, swarm:get(swarm:emit { custom = { a = { 1, 2 } } }).custom.a)
  end)

  it("is undone by a seek back to before its time", function()
    local swarm = build({}, { count = 3 })
    swarm:set(1, { size = 2 })
    swarm:kill(2)
    scene:seek(1)
    swarm:set(1, { size = 9 })
    swarm:kill(3)
    swarm:emit {}
    assert.same({ 2, { 1, 3 } }, { at(0.5, swarm).size, swarm:ids() })
  end)

  it("at time 0 keeps the options that it ran with, despite later edits", function()
    local swarm = build {}
    for x = 1, 3 do
      swarm.position, swarm.start.size = { x, 0, 0 }, x
      swarm:emit {}
    end
    scene:seek(1)
    for id = 1, 3 do
      near({ id, id }, { at(0, swarm, id).position.x, swarm:get(id).size })
    end
  end)

  it("emit at time 0 returns the right id after an edit", function()
    local swarm = build({}, {})
    swarm.bursts = { { count = 5 } }
    assert.equal(7, swarm:get(swarm:emit { size = 7 }).size)
    swarm.bursts[1].count = 9
    assert.equal(8, swarm:get(swarm:emit { size = 8 }).size)
  end)
end)

describe("space", function()
  local function carried(space)
    local parent = lepida.object { position = line({ 0, 0, 0 }, { 0, 0, 10 }) }
    return build {
      space = space,
      parent = parent,
      position = { 1, 0, 0 },
      rotation = { 0, 0, -90 },
      bursts = { { count = 1 } },
      shape = shape.cone { angle = 0 },
      start = { speed = 2 },
    }
  end

  it("world leaves particles behind when the emitter moves", function()
    near({ 3, 0, 0 }, at(1, carried "world").position, 1e-4)
  end)

  it("local carries them along, while get and set still use world space", function()
    local swarm = carried "local"
    near({ 3, 0, 10 }, at(1, swarm).position, 1e-4)
    near({ 2, 0, 0 }, swarm:get(1).velocity)
    swarm:set(1, { position = { 5, 6, 7 }, velocity = { 0, 1, 0 } })
    near({ 5, 7, 7 }, at(2, swarm).position, 1e-4)
  end)

  it("local rotates the forces with the node, and world does not", function()
    for space, velocity in pairs { world = { 2, -1, 0 }, ["local"] = { 1, 0, 0 } } do
      local swarm = carried(space)
      swarm.forces = { force.gravity { acceleration = { 0, -1, 0 } } }
      near(velocity, at(1, swarm).velocity, 1e-4)
    end
  end)
end)
