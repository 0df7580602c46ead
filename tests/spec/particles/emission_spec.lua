local lepida = require "lepida"
local support = require "support"
local swarms = require "swarms"

local near, new_scene, line = support.near, swarms.scene, swarms.line

local function born_by(time, options)
  local scene, swarm = new_scene(options)
  scene:seek(time)
  return swarm.born
end

describe("a rate", function()
  for rate, count in pairs { [0.5] = 5, [10] = 100, [66] = 660 } do
    it(("of %g spawns %d particles in 10 s, at any frame rate"):format(rate, count), function()
      for _, hertz in ipairs { 30, 60, 144, 1000 } do
        local scene, swarm = new_scene { rate = rate }
        for _ = 1, 10 * hertz do
          scene:step(1 / hertz)
        end
        assert.same({ 10, count }, { scene.time, swarm.born })
      end
    end)
  end

  it("spawns the same count at any step rate", function()
    for _, hertz in ipairs { 1, 30, 144, 1000 } do
      local scene, swarm = new_scene { rate = 66 }
      scene.step_rate = hertz
      scene:seek(10)
      assert.equal(660, swarm.born)
    end
  end)

  it("accumulates nothing while it is 0", function()
    local scene, swarm = new_scene {}
    scene:step(10)
    assert.equal(0, swarm.born)
    swarm.rate = 100
    scene:step(1 / 60)
    assert.near(1.5, swarm.born, 0.5)
  end)

  it("spawns the integral of its curve", function()
    assert.equal(100, born_by(2, { rate = line(4, 0, 200) }))
    assert.equal(600, born_by(5, { rate = line(4, 0, 200) }))
  end)

  it("spaces its particles evenly within a step, with ids in spawn order", function()
    local scene, swarm = new_scene { rate = 1000 }
    scene:seek(0.1)
    for index, id in ipairs(swarm:ids()) do
      near({ index, 0.1 - id / 1000 }, { id, swarm:get(id).age }, 1e-9)
    end
    assert.equal(100, swarm.count)
  end)

  it("stops after the duration, unless it loops", function()
    assert.equal(25, born_by(9, { rate = 10, duration = 2.5 }))
    assert.equal(90, born_by(9, { rate = 10, duration = 2.5, looping = true }))
  end)
end)

describe("a burst", function()
  it("at time 0 has spawned before the first step", function()
    assert.equal(10, born_by(0, { bursts = { { time = 0, count = 10 } } }))
  end)

  it("fires once at its time, whatever the order of the list", function()
    local bursts = { { time = 2, count = 1 }, { time = 1, count = 2 }, { time = 1, count = 4 } }
    for time, count in pairs { [0.99] = 0, [1] = 6, [2] = 7, [100] = 7 } do
      assert.equal(count, born_by(time, { bursts = bursts }))
    end
  end)

  it("fires in every cycle, even at its ends, at any frame rate", function()
    for _, frames in ipairs { 210, 14, 1 } do
      local scene, swarm = new_scene {
        duration = 1,
        looping = true,
        bursts = { { time = 0, count = 10 }, { time = 0.99, count = 10 } },
      }
      for _ = 1, frames do
        scene:step(3.5 / frames)
      end
      assert.equal(70, swarm.born)
    end
  end)

  it("fires in every cycle when a cycle is shorter than a step", function()
    assert.equal(201, born_by(1, { duration = 0.005, looping = true, bursts = { { count = 1 } } }))
  end)
end)

describe("an emitter", function()
  local function assert_trail(swarm)
    for i = 1, 1000 do
      near({ i / 10, 0, 0 }, swarm:get(swarm.born - 1000 + i).position, 1e-3)
    end
  end

  it("leaves an even trail along a curve", function()
    local scene, swarm = new_scene { rate = 2000, position = line(1, { 0, 0, 0 }, { 200, 0, 0 }) }
    scene:seek(0.5)
    assert_trail(swarm)
  end)

  for _, hertz in ipairs { 30, 60, 144 } do
    it(("leaves an even trail when a script moves it %d times a second"):format(hertz), function()
      local scene, swarm = new_scene { rate = 2000 }
      scene:step(0.5) -- a move at time 0 would only set the start position
      for frame = 1, math.floor(hertz / 2) do
        swarm.position = { 200 * frame / hertz, 0, 0 }
        scene:step(1 / hertz)
      end
      assert_trail(swarm)
    end)
  end

  it("arrives within two steps of being moved, when frames fall between steps", function()
    local scene, swarm = new_scene { rate = 600 }
    scene:step(0.51)
    swarm.position = { 100, 0, 0 }
    scene:step(1 / 60)
    scene:step(1 / 60)
    near({ 100, 0, 0 }, swarm:get(swarm.born).position, 1e-4)
  end)

  it("differs from another with the same options", function()
    local options = { bursts = { { count = 20 } }, shape = lepida.shape.box {} }
    local scene, first = new_scene(options)
    local second = scene:add(lepida.particles(options))
    for id = 1, 20 do
      assert.not_equal(first:get(id).position, second:get(id).position)
    end
  end)

  it("has already run at time 0 when prewarmed", function()
    local _, swarm = new_scene { rate = 10, prewarm = 2, start = { speed = 3 } }
    assert.equal(20, swarm.count)
    near({ 1.9, 5.7 }, { swarm:get(1).age, swarm:get(1).position:length() }, 1e-4)
    assert.equal(30, born_by(0, { rate = 10, duration = 3, looping = true, prewarm = true }))
  end)

  it("stops spawning at its capacity, and resumes as particles die", function()
    local scene, swarm = new_scene { rate = 600, capacity = 10, start = { lifetime = 1 } }
    scene:seek(0.9)
    assert.same({ 10, 10 }, { swarm.count, swarm.born })
    scene:seek(1.5)
    assert.same({ 10, 20 }, { swarm.count, swarm.born })
  end)

  it("samples a start curve over its cycle, at the spawn time", function()
    local options = { rate = 4, duration = 2, looping = true, start = { size = line(1, 0, 8) } }
    local scene, swarm = new_scene(options)
    scene:seek(3)
    for id = 1, 12 do
      near(id % 8, swarm:get(id).size)
    end
  end)
end)

describe("a particle", function()
  it("dies exactly at its lifetime", function()
    for steps = 1, 40 do
      local scene, swarm = swarms.burst(1, { start = { lifetime = steps / 60 } })
      scene:seek((steps - 1) / 60)
      assert.equal(1, swarm.count)
      scene:step(1 / 60)
      assert.same({ 0, 1, {} }, { swarm.count, swarm.born, swarm:ids() })
      assert.is_nil(swarm:get(1))
    end
  end)

  it("keeps its id and its values while others die around it", function()
    local scene, swarm = new_scene {
      bursts = { { count = 3000 } },
      start = { lifetime = lepida.range(0, 2), size = lepida.range(1, 2) },
    }
    local expected, actual = {}, {}
    for id = 1, 3000 do
      local particle = swarm:get(id)
      expected[id] = particle.lifetime > 1.5 and particle.size or nil
    end
    scene:seek(1.5)
    for _, id in ipairs(swarm:ids()) do
      actual[id] = swarm:get(id).size
    end
    assert.same(expected, actual)
    assert.near(750, swarm.count, 120)
  end)

  it("with an infinite lifetime never dies, and rules out curves over life", function()
    local scene, swarm = new_scene { bursts = { { count = 1 } }, start = { lifetime = math.huge } }
    scene:seek(1000)
    assert.same({ 1000, math.huge }, { swarm:get(1).age, swarm:get(1).lifetime })
    support.raises(function() swarm.over_life.size = line(1, 0, 1) end, "over_life.size", "endless")
  end)

  it("is gone at the maximum time, which an idle swarm reaches without stepping", function()
    local scene, swarm = new_scene { rate = 10, duration = 1 }
    scene:seek(1e9)
    assert.same({ 1e9, 0, 10 }, { scene.time, swarm.count, swarm.born })
  end)
end)
