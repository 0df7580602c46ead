local lepida = require "lepida"
local swarms = require "swarms"

local DT = 1 / 60

describe("a large flock", function()
  after_each(function() lepida.configure {} end)

  -- Pairs lie along Z, 0.8 apart, at every offset from the cells. Their forces are so weak, and
  -- their speed so low, that they stay in place.
  local PAIRS, GAP, SPEED = 5200, 0.8, 0.01
  local function pairs_of(options)
    local flock = lepida.behavior.flock(options)
    local scene, swarm = swarms.scene { behaviors = { flock }, over_life = { speed = SPEED } }
    for i = 0, PAIRS - 1 do
      local x, y, z = i % 4 * 5, math.floor(i / 4) % 4 * 5, math.floor(i / 16) * 5.13 - 800
      swarm:emit { position = { x, y, z }, velocity = { 0, 0, 0 }, lifetime = math.huge }
      swarm:emit { position = { x, y, z + GAP }, velocity = { 0, 0, 0 }, lifetime = math.huge }
    end
    return scene, swarm, flock
  end

  -- Steps once, and returns the fraction of particles that accelerate to their partners at a rate.
  local function fraction_at(expected, scene, swarm)
    local before = swarm:get_all "velocity"
    scene:step(DT)
    local after, count = swarm:get_all "velocity", 0
    for i = 1, 2 * PAIRS do
      local acceleration = (after[3 * i] - before[3 * i]) / SPEED / DT * (i % 2 == 1 and 1 or -1)
      count = count + (math.abs(acceleration / expected - 1) < 0.02 and 1 or 0)
    end
    return count / (2 * PAIRS)
  end

  for name, case in pairs {
    separation = { steps = 2, per_unit = -(1 / GAP - GAP) },
    cohesion = { steps = 4, per_unit = GAP },
  } do
    it(("applies %s at every step, and follows a change in %d"):format(name, case.steps), function()
      local options = { spacing = 1, radius = 1, separation = 0, alignment = 0, cohesion = 0 }
      options[name] = 0.1
      local scene, swarm, flock = pairs_of(options)
      -- A few rows of the hash are full, and are sampled.
      for _ = 1, 5 do
        assert.near(1, fraction_at(0.1 * case.per_unit, scene, swarm), 0.01)
      end
      flock[name] = 0.2
      for step = 1, case.steps do
        local tolerance = step < case.steps and 0.05 or 0.01
        assert.near(step / case.steps, fraction_at(0.2 * case.per_unit, scene, swarm), tolerance)
      end
    end)
  end

  it("gives a new particle no force from a dead one", function()
    local scene, swarm = pairs_of { spacing = 1 }
    for _ = 1, 2000 do
      swarm:emit { position = { 0, 0, 0.4 }, velocity = { 0, 0, 0 }, lifetime = 2.5 * DT }
    end
    scene:step(5 * DT)
    for i = 1, 40 do
      swarm:emit { position = { 100, 0, 7 * i }, velocity = { 0, 0, 0 }, lifetime = math.huge }
    end
    scene:step(5 * DT)
    local velocities = swarms.vectors(swarm, "velocity")
    assert.equal(2 * PAIRS + 40, #velocities)
    swarms.all({ table.unpack(velocities, 2 * PAIRS + 1) }, function(v) return v:length() == 0 end)
  end)

  for _, size in ipairs { 0.1, 20, 1e9 } do
    it(("that is %g wide is the same on any CPU, and after a seek"):format(size), function()
      local function run(options)
        lepida.configure(options)
        local scene = swarms.burst(20000, {
          shape = lepida.shape.box { size = size },
          start = { size = 0.4, speed = 1, lifetime = lepida.range(0, 2) },
          behaviors = { lepida.behavior.flock {} },
        })
        scene:seek(6 * DT)
        return scene
      end
      local scene = run { threads = 2 }
      local expected = scene:hash()
      scene:step(3 * DT)
      scene:seek(6 * DT)
      assert.equal(expected, scene:hash())
      for _, simd in ipairs(lepida.info().simd_levels) do
        assert.equal(expected, run { threads = 1, simd = simd }:hash())
      end
    end)
  end
end)
