local lepida = require "lepida"
local support = require "support"

local near, raises, vec3 = support.near, support.raises, lepida.vec3
local avoid, follow, flight = lepida.behavior.avoid, lepida.behavior.follow, lepida.behavior.flight

local function cloud(count, options)
  options.bursts = { { count = count } }
  options.shape = options.shape or lepida.shape.sphere { radius = 2 }
  options.start = options.start or { lifetime = math.huge, speed = 0, size = 0.2 }
  return lepida.particles(options)
end

local function at(position, ...)
  return cloud(1, { shape = lepida.shape.point { position = position }, behaviors = { ... } })
end

local function length(v)
  return math.sqrt(v.x * v.x + v.y * v.y + v.z * v.z)
end

describe("behavior.avoid", function()
  it("drives out the particles in its radius, and leaves the others", function()
    local scene = lepida.scene {}
    local fear = avoid { target = lepida.object { position = { 1, 0, 0 } }, radius = 2, speed = 3 }
    local inside, outside = scene:add(at({ 1, 0, 0.5 }, fear)), scene:add(at({ 1, 2.1, 0 }, fear))
    scene:seek(2)
    local velocity = inside:get(1).velocity
    near({ 0, 0 }, { velocity.x, velocity.y }, 1e-6)
    assert.is_true(velocity.z > 2.8 and velocity.z <= 3)
    near({ 1, 2.1, 0 }, outside:get(1).position, 1e-6)
  end)

  it("measures its radius in the world, whatever the swarm's space", function()
    local scene = lepida.scene {}
    local swarm = at({ 0.1, 0, 0 }, avoid { target = lepida.object {}, radius = 0.9 })
    swarm.space, swarm.scale, swarm.rotation = "local", 10, { 0, 90, 0 }
    scene:add(swarm)
    scene:seek(0.5)
    near({ 0, 0, -1 }, swarm:get(1).position, 1e-5)
    swarm.behaviors[1].radius = 1.1
    scene:seek(1)
    near(0, swarm:get(1).position.x, 1e-4)
    assert.is_true(swarm:get(1).position.z < -1.1)
  end)

  it("keeps a space clear in a swarm that flies", function()
    local function count_near(strength)
      local scene, sum = lepida.scene {}, 0
      local swarm = scene:add(cloud(300, { behaviors = {
        flight { region = lepida.shape.sphere { radius = 4 } },
        avoid { target = lepida.object {}, strength = strength },
      } }))
      for second = 3, 8 do
        scene:seek(second)
        sum = sum + #swarm:within({ 0, 0, 0 }, 1.2)
      end
      return sum
    end
    assert.is_true(count_near(0) > 40)
    assert.is_true(count_near(1) <= 2)
  end)

  it("makes a resting butterfly take off", function()
    local scene, hand = lepida.scene {}, lepida.object { position = { 0, 9, 0 } }
    local perch = lepida.behavior.perch {
      on = lepida.object { mesh = lepida.mesh.plane { size = 2 } },
      flight_time = 0, rest_time = math.huge,
    }
    local swarm = scene:add(at({ 0, 1, 0 }, flight {}, perch, avoid { target = hand, radius = 1 }))
    scene:seek(8)
    local rest = swarm:get(1)
    assert.equal("resting", rest.state)
    hand.position = rest.position + { 1.05, 0, 0 }
    scene:step(0.5)
    assert.equal("resting", swarm:get(1).state)
    hand.position = rest.position + { 0.5, 0, 0 }
    scene:step(0.1)
    assert.equal("flying", swarm:get(1).state)
    scene:step(0.9)
    assert.is_true(length(swarm:get(1).position - hand.position) > 1)
  end)
end)

describe("behavior.follow", function()
  it("brings a particle to rest at its distance", function()
    local scene = lepida.scene {}
    local target = lepida.object { position = { 0, 3, 4 } }
    local swarm = scene:add(at({ 0, 0, 0 }, follow { target = target, distance = 1 }))
    local blind = scene:add(at({ 0, 0, 0 }, follow { target = target, radius = 4.9 }))
    scene:seek(9)
    near(vec3(0, 3, 4) * 0.8, swarm:get(1).position, 1e-3)
    near({ 0, 0, 0 }, blind:get(1).position, 0)
  end)

  it("keeps a flying swarm about a moving node", function()
    local scene = lepida.scene {}
    local path = lepida.curve { { 0, { 0, 0, 0 } }, { 10, { 10, 0, 0 } }, interpolation = "linear" }
    local swarm = scene:add(cloud(100, {
      behaviors = { flight {}, follow { target = lepida.object { position = path } } },
    }))
    scene:seek(10)
    assert.equal(100, #swarm:within({ 10, 0, 0 }, 3))
    assert.is_true(#swarm:within({ 10, 0, 0 }, 0.3) < 20)
  end)

  -- The first has few enough particles to test every pair, and the second needs the tree.
  for _, count in ipairs { 20, 700 } do
    it(("heads for the nearest of %d in another swarm"):format(count), function()
      local scene = lepida.scene {}
      local food = scene:add(cloud(count, { space = "local", position = { 1, 0, 0 }, scale = 1.5 }))
      local swarm = scene:add(cloud(250, { behaviors = { follow { target = food } } }))
      food:kill(3)
      scene:seek(1 / 60)
      for _, id in ipairs(swarm:ids()) do
        local particle = swarm:get(id)
        local offset = food:get((food:nearest(particle.position))).position - particle.position
        near(offset / length(offset), particle.velocity / length(particle.velocity), 1e-4)
      end
    end)
  end
end)

describe("a hawk that follows a flock that avoids it", function()
  local function hunt(scene)
    local flock = cloud(230, { behaviors = { flight {}, lepida.behavior.flock {} } })
    local hawks = cloud(210, { behaviors = { flight { speed = 2 }, follow { target = flock } } })
    flock.behaviors[3] = avoid { target = hawks, radius = 1 }
    return scene:add(flock), scene:add(hawks)
  end

  after_each(function() lepida.configure {} end)

  it("is the same at any frame rate and SIMD level, and after seeking back", function()
    local whole = lepida.scene {}
    hunt(whole)
    whole:seek(1)
    for _, simd in ipairs(lepida.info().simd_levels) do
      lepida.configure { simd = simd }
      local scene = lepida.scene {}
      hunt(scene)
      scene:seek(1.1)
      for frame = 1, 7 do
        scene:seek(frame / 7)
      end
      assert.equal(whole:hash(), scene:hash())
    end
  end)

  it("is the same from a checkpoint, and on any number of threads", function()
    local function hash_after(threads, times)
      lepida.configure { threads = threads }
      local scene = lepida.scene {}
      local flock = scene:add(cloud(12000, {}))
      local hawks = scene:add(cloud(3, { behaviors = { follow { target = flock } } }))
      flock.behaviors = { avoid { target = hawks } }
      for _, time in ipairs(times) do
        scene:seek(time)
      end
      return scene:hash()
    end
    assert.equal(hash_after(1, { 2.9 }), hash_after(3, { 3, 2.9 }))
  end)

  it("goes on the same from a save, in which a callback has removed a target", function()
    local function build()
      local scene = lepida.scene {}
      local flock, hand = hunt(scene), scene:add(lepida.object {})
      flock.behaviors[4] = avoid { target = hand }
      scene:at(0.1, function() scene:remove(hand) end)
      return scene
    end
    local saved, restored = build(), build()
    saved:seek(0.2)
    restored:restore(saved:save())
    saved:seek(0.4)
    restored:seek(0.4)
    assert.equal(saved:hash(), restored:hash())
  end)

  it("does not depend on which was added first", function()
    local function run(order)
      local scene, swarms = lepida.scene {}, { at { 0, 0, 0 }, at { 1, 0.5, 0 } }
      swarms[1].behaviors = { avoid { target = swarms[2] } }
      swarms[2].behaviors = { follow { target = swarms[1] } }
      scene:add(swarms[order[1]])
      scene:add(swarms[order[2]])
      scene:seek(1)
      return { swarms[1]:get_all "position", swarms[2]:get_all "position" }
    end
    local positions = run { 1, 2 }
    assert.is_true(positions[1][1] < -0.5 and positions[2][1] < 0.9)
    assert.same(positions, run { 2, 1 })
  end)

  it("is freed with its scene", function()
    local function memory_after_run()
      do
        local scene = lepida.scene {}
        local flock, hawks = hunt(scene)
        scene:seek(0.1)
        assert.equal(hawks, flock.behaviors[3].target)
      end
      for _ = 1, 4 do
        collectgarbage()
      end
      return lepida.info().memory
    end
    assert.equal(memory_after_run(), memory_after_run())
  end)

  it("does not restart the flock when it is added late", function()
    local scene, hand = lepida.scene {}, lepida.object {}
    local flock = scene:add(cloud(20, { behaviors = { avoid { target = hand } } }))
    scene:seek(1)
    hand.position = { 50, 0, 0 } -- a restart would simulate from 0 with this
    local before = flock:get_all "position"
    scene:add(at({ 0, 0, 0 }, follow { target = flock }))
    assert.same(before, flock:get_all "position")
  end)
end)

describe("a target", function()
  for name, make in pairs { node = lepida.object, swarm = function() return at { 0, 0, 0 } end } do
    it(("that is a %s counts until it is removed, in every replay"):format(name), function()
      local scene = lepida.scene {}
      local target = scene:add(make())
      local swarm = scene:add(at({ 9, 0, 0 }, follow { target = target }))
      scene:at(0.5, function() scene:remove(target) end)
      scene:seek(0.5)
      local velocity = swarm:get(1).velocity
      assert.is_true(velocity.x < -1)
      for _ = 1, 2 do
        scene:seek(2)
        assert.equal(velocity, swarm:get(1).velocity)
        scene:seek(0)
      end
      scene:remove(target)
      scene:seek(0.4)
      near({ 9, 0, 0 }, swarm:get(1).position, 0)
    end)
  end

  it("that a callback moves acts as if a curve moved it", function()
    local function run(by_callback)
      local scene = lepida.scene {}
      local keys = { { 0, { 0, 0, 0 } }, { 0.51, { 0, 0, 3 } }, interpolation = "step" }
      local target = lepida.object {
        position = by_callback and keys[1][2] or lepida.curve(keys),
      }
      scene:add(cloud(30, { behaviors = { flight {}, avoid { target = target } } }))
      scene:at(0.5, function() target.position = by_callback and keys[2][2] or target.position end)
      scene:seek(2)
      scene:seek(1)
      return scene:hash()
    end
    assert.equal(run(false), run(true))
  end)

  it("that is a swarm reads as nil once that is freed", function()
    local target = at { 0, 0, 0 }
    local behavior = follow { target = target }
    target:close()
    assert.is_nil(behavior.target)
    local scene = lepida.scene {}
    local swarm = scene:add(at({ 1, 0, 0 }, behavior))
    scene:seek(0.2)
    near({ 1, 0, 0 }, swarm:get(1).position, 0)
  end)

  it("is checked", function()
    raises(function() avoid {} end, "target must be given")
    raises(function() follow { target = lepida.mesh.box() } end, "target")
    local scene = lepida.scene {}
    local swarm = scene:add(at { 0, 0, 0 })
    raises(function() swarm.behaviors = { avoid { target = swarm } } end, "its own target")
    raises(function() swarm.behaviors[1] = follow { target = swarm } end, "its own target")
    swarm.behaviors = { avoid { target = lepida.object {} } }
    raises(function() swarm.behaviors[1].target = swarm end, "its own target")
    scene:step(0.1)
    raises(function() lepida.scene { loop = 2 }:add(lepida.particles {
      behaviors = { follow { target = swarm } },
    }) end, "its target is a swarm")
  end)
end)

describe("the butterfly preset", function()
  it("follows a target out of its default region, but not out of one that is given", function()
    local scene, target = lepida.scene {}, lepida.object { position = { 12, 0, 0 } }
    local function add(region)
      return scene:add(require("lepida.presets").butterflies {
        count = 5, texture_size = 16, region = region, behaviors = { follow { target = target } },
      })
    end
    local free, held = add(), add(lepida.shape.sphere { radius = 2 })
    scene:seek(12)
    assert.equal(5, #free:within(target.position, 3))
    assert.equal(5, #held:within({ 0, 0, 0 }, 2.2))
  end)
end)
