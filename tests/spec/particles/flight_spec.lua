local lepida = require "lepida"
local support = require "support"
local swarms = require "swarms"

local near, raises, all, mean = support.near, support.raises, swarms.all, swarms.mean
local flight, DT = lepida.behavior.flight, 1 / 60

local function flying(count, options, extra)
  extra = extra or {}
  extra.behaviors = { flight(options) }
  return swarms.burst(count, extra)
end

local function beats(steps)
  return mean(steps, function(p) return (p.after.beat - p.before.beat) % (2 * math.pi) end)
    / (2 * math.pi * DT)
end

local function filter(list, predicate)
  local kept = {}
  for _, item in ipairs(list) do
    kept[#kept + 1] = predicate(item) and item or nil
  end
  return kept
end

describe("flight", function()
  it("beats the wings at its rate, with a random phase for each particle", function()
    local scene, swarm = flying(200, { beat = 7, effort = 0 })
    near(7, beats(swarms.follow(scene, swarm, 0.2, DT)), 1e-3)
    near(0, mean(swarm:ids(), function(id) return math.sin(swarm:get(id).beat) end), 0.2)
  end)

  it("beats faster when climbing or flying fast, according to effort", function()
    local scene, swarm = flying(30, { beat = 5, effort = 0.6, speed = 2 })
    local samples = swarms.follow(scene, swarm, 2, DT)
    for _, p in ipairs(samples) do
      local speed = p.before.velocity:length()
      local work = math.max(-0.4, math.min(p.before.velocity.y / speed + speed / 2 - 1, 1.5))
      near(5 * (1 + 0.6 * work), beats { p }, 1e-3)
    end
  end)

  it("cruises at its speed", function()
    local scene, swarm = flying(500, { speed = 3 })
    scene:seek(3)
    near(3, mean(swarms.vectors(swarm, "velocity"), function(v) return v:length() end), 0.15)
  end)

  it("respects its speed and turn rate limits under very strong forces", function()
    local scene, swarm = flying(40, { min_speed = 0.8, max_speed = 2, turn_rate = 150 },
      { forces = { lepida.force.noise { strength = 60, frequency = 3 } } })
    local slowest, fastest, sharpest = math.huge, 0, 0
    for _, p in ipairs(swarms.follow(scene, swarm, 3, DT)) do
      slowest = math.min(slowest, p.after.velocity:length())
      fastest = math.max(fastest, p.after.velocity:length())
      sharpest = math.max(sharpest, swarms.angle(p.before.velocity, p.after.velocity) / DT)
    end
    near({ 0.8, 2 }, { slowest, fastest }, 1e-4)
    near(150, sharpest, 0.1)
  end)

  it("wanders, unless wander is 0", function()
    local function yaw(wander)
      local scene, swarm = flying(50, { wander = wander })
      local level = lepida.vec3(1, 0, 1)
      return mean(swarms.follow(scene, swarm, 2, DT), function(p)
        return swarms.angle(p.before.velocity * level, p.after.velocity * level) / DT
      end)
    end
    assert.is_true(yaw(0) < 0.1)
    assert.is_true(yaw(1) > 60)
  end)

  it("glides for its share of the time, with its wings held, and sinks", function()
    local scene, swarm = flying(60, { wander = 0, flap_time = 1, glide_time = 1, glide_angle = 25 })
    scene:seek(5)
    local samples = swarms.follow(scene, swarm, 6, 0.1)
    local gliding = filter(samples, function(p) return p.after.state == "gliding" end)
    near(0.5, #gliding / #samples, 0.07)
    assert.is_true(mean(gliding, function(p) return p.after.hold end) > 0.85)
    near(25, gliding[1].after.hold_angle, 0.01)
    assert.is_true(mean(gliding, function(p) return p.after.velocity.y end) < 0)
    swarm.behaviors[1].glide_time = 0
    scene:step(1)
    all(swarm:ids(), function(id) return swarm:get(id).hold == 0 end)
  end)

  it("banks into a turn, up to its bank angle", function()
    local scene, swarm = flying(20, { wander = 0, glide_time = 0, bank = 30, pitch = 0, nod = 0 },
      { forces = { lepida.force.vortex { strength = 5, pull = 12, radius = 0.05 } },
        shape = lepida.shape.circle { radius = 0.3 } })
    scene:seek(6)
    for _, id in ipairs(swarm:ids()) do
      local p = swarm:get(id)
      local inward = (p.position * lepida.vec3(-1, 0, -1)):normalized()
      near(30, math.deg(math.asin(p.up:dot(inward))), 8)
    end
  end)

  it("bobs and nods to its lowest at the top of the wing stroke", function()
    local function state(options)
      options.wander, options.glide_time = 0, 0
      local scene, swarm = flying(20, options, { start = { size = 2 } })
      scene:seek(1.234)
      return swarm
    end
    local bobbing, rigid = state { bob = 0.1, nod = 12 }, state { bob = 0, nod = 0 }
    for id = 1, 20 do
      local a, b = bobbing:get(id), rigid:get(id)
      near({ 0, -0.2 * math.sin(a.beat), 0 }, a.position - b.position, 1e-3)
      near(-12 * math.sin(a.beat), math.deg(math.asin(a.forward.y) - math.asin(b.forward.y)), 0.05)
    end
  end)

  it("does not jump when a script sets its velocity", function()
    local scene, swarm = flying(1, { bob = 1 })
    scene:seek(0.51)
    local before = swarm:get(1).position
    swarm:set(1, { velocity = { 1, 0, 0 } })
    near(before, swarm:get(1).position)
  end)

  for name, case in pairs {
    box = { lepida.shape.box { size = { 6, 2, 4 }, position = { 0, 5, 0 } }, function(p)
      return math.max(math.abs(p.x) - 3, math.abs(p.y - 5) - 1, math.abs(p.z) - 2)
    end },
    sphere = { lepida.shape.sphere { radius = 2 }, function(p) return p:length() - 2 end },
  } do
    it("enters its region and stays inside: a " .. name, function()
      local scene, swarm = flying(300, { region = case[1], bob = 0 })
      scene:seek(8)
      for _ = 1, 100 do
        scene:step(0.1)
        all(swarms.vectors(swarm, "position"), function(p) return case[2](p) < 0 end)
      end
    end)
  end

  it("turns back even if it flies straight at the boundary with no wander", function()
    local region = lepida.shape.box { size = 4 }
    local scene, swarm = swarms.one({ behaviors = { flight { region = region, wander = 0 } } },
      { 0, 0, 0 }, { 0, 0, 1.3 })
    all(swarms.follow(scene, swarm, 6, 0.1), function(p) return p.after.position.z < 2 end)
  end)

  for name, collider in pairs {
    sphere = lepida.collider.sphere { radius = 1.5 },
    mesh = lepida.collider.mesh { mesh = lepida.mesh.sphere { radius = 1.5 } },
  } do
    it("avoids a collider: a " .. name, function()
      local function impacts(clearance)
        local scene, swarm = flying(200,
          { region = lepida.shape.sphere { radius = 4 }, clearance = clearance }, {
            colliders = { collider },
            shape = lepida.shape.sphere { radius = 3, emit_from = "surface" },
          })
        local count = 0
        swarm:on_events("collision", function(events) count = count + #events end)
        scene:seek(10)
        return count
      end
      assert.is_true(impacts(0) > 100)
      assert.is_true(impacts(nil) <= 2)
    end)
  end

  it("can be added to particles that are alive, and removed", function()
    local scene, swarm = swarms.burst(5, {})
    scene:seek(1)
    swarm.behaviors = { flight {} }
    scene:seek(2)
    assert.is_true(swarm:get(1).velocity:length() > 0.39)
    swarm.behaviors = {}
    assert.is_nil(swarm:get(1).state)
  end)

  it("rejects invalid options", function()
    raises(function() flight({ min_speed = 3, max_speed = 2 }) end,
      "min_speed, 3, is above max_speed, 2")
    raises(function() flight({ region = lepida.shape.cone {} }) end, "not a shape.cone")
    raises(function() lepida.particles({ behaviors = { flight {}, flight {} } }) end,
      "has behavior.flight twice")
    local _, swarm = swarms.burst(1, {})
    raises(function() swarm.startle(swarm) end, "has no behavior.flight")
  end)
end)

describe("flocking", function()
  local flock = lepida.behavior.flock

  local function pair(options, offset, velocity)
    local scene, swarm = swarms.one({ behaviors = { flock(options) } }, { 7, -3, 2 }, { 0, 0, 0 })
    swarm:emit { position = lepida.vec3(7, -3, 2) + offset, velocity = velocity or { 0, 0, 0 } }
    scene:step(DT)
    return swarm:get(1).velocity / DT
  end

  it("matches the formulas for a pair of particles, in any neighbouring cell", function()
    for i = 0, 26 do
      local dir =
        i == 13 and lepida.vec3(1, 2, 3) or lepida.vec3(i % 3 - 1, math.floor(i / 3) % 3 - 1,
        math.floor(i / 9) - 1)
      dir = dir:normalized()
      near(dir * -10 * (1 / 0.8 - 0.8),
        pair({ spacing = 1, separation = 10, alignment = 0, cohesion = 0 }, dir * 0.8), 0.2)
      near(dir * 3 * 1.8, pair({ radius = 2, cohesion = 3 }, dir * 1.8), 0.02)
      near({ 0, 0, 0 }, pair({ radius = 2 }, dir * 2.1, { 1, 0, 0 }))
    end
    near({ 0, (1 - math.exp(-2 * DT)) / DT, 0 },
      pair({ alignment = 2, cohesion = 0 }, lepida.vec3(2, 0, 0), { 0, 1, 0 }), 1e-3)
  end)

  local function flock_of(options, shape)
    local behaviors = {
      flight { wander = 0.3, bob = 0, region = lepida.shape.sphere { radius = 4 } },
    }
    behaviors[2] = options and flock(options)
    local scene, swarm = swarms.burst(300, {
      behaviors = behaviors, shape = shape, start = { size = 0.4 },
    })
    scene:seek(12)
    return swarm
  end

  local function fraction_closer(swarm, distance)
    local positions = swarms.vectors(swarm, "position")
    return mean(positions, function(p)
      return mean(positions, function(q) return (p - q):length() < distance end) > 1.5 / #positions
    end)
  end

  it("keeps neighbours apart, even if all spawn at one point", function()
    assert.is_true(fraction_closer(flock_of { spacing = 0.5, separation = 0 }, 0.25) > 0.5)
    assert.is_true(fraction_closer(flock_of { spacing = 0.5 }, 0.25) < 0.02)
  end)

  it("aligns neighbours' velocities", function()
    local function order(swarm)
      local positions, velocities = swarms.vectors(swarm, "position"),
      swarms.vectors(swarm, "velocity")
      local cosines = {}
      for i = 1, #positions do
        for j = 1, i - 1 do
          if (positions[i] - positions[j]):length() < 1 then
            cosines[#cosines + 1] = velocities[i]:normalized():dot(velocities[j]:normalized())
          end
        end
      end
      return mean(cosines, function(cosine) return cosine end)
    end
    local ball = lepida.shape.sphere { radius = 3 }
    near(0, order(flock_of(nil, ball)), 0.15)
    assert.is_true(order(flock_of({}, ball)) > 0.7)
  end)

  it("separates particles at exactly the same position", function()
    local scene, swarm = swarms.burst(200, { behaviors = { flock { cohesion = 0 } } })
    scene:seek(3)
    assert.is_true(fraction_closer(swarm, 0.1) < 0.02)
  end)
end)
