local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"
local swarms = require "swarms"

local near, raises, all, mean = support.near, support.raises, swarms.all, swarms.mean
local behavior = lepida.behavior
local SIZE, AMPLITUDE, SPEED = 0.2, 0.2, 2

-- A sheet whose height is known, and flying particles above it.
local function over_sheet(count, options, sheet_options)
  local sheet = lepida.object(pictures.with({
    mesh = lepida.mesh.plane { size = 4, segments = 64 },
    material = lepida.material {
      effects = { lepida.effect.wobble { amplitude = AMPLITUDE, speed = SPEED } },
    },
  }, sheet_options))
  local region = lepida.shape.box { size = { 5, 2.5, 5 }, position = { 0, 1.2, 0 } }
  local scene, swarm = swarms.burst(count, {
    shape = lepida.shape.box { size = { 4, 1, 4 }, position = { 0, 1.5, 0 } },
    start = { size = SIZE },
    behaviors = {
      behavior.flight { region = region },
      behavior.perch(pictures.with({ on = sheet, flight_time = 1, rest_time = math.huge },
        options)),
    },
  })
  return scene, swarm, scene:add(sheet)
end

local function resting(swarm)
  local list = {}
  for _, id in ipairs(swarm:ids()) do
    local particle = swarm:get(id)
    particle.id = id
    list[#list + 1] = particle.state == "resting" and particle or nil
  end
  return list
end

describe("perching", function()
  it("follows a deforming mesh upright and at its height, even between steps", function()
    local scene, swarm = over_sheet(40, { height = 0.1 })
    scene:seek(15)
    for _ = 1, 30 do
      scene:step(1 / 47)
      assert.equal(40, #resting(swarm))
      for _, p in ipairs(resting(swarm)) do
        local foot = p.position - p.up * 0.1 * SIZE
        local phase = foot.x + SPEED * scene.time
        near(AMPLITUDE * math.sin(phase), foot.y, 5e-4)
        near(lepida.vec3(-AMPLITUDE * math.cos(phase), 1, 0):normalized(), p.up, 2e-3)
      end
    end
  end)

  it("follows an object that moves and rotates", function()
    local scene, swarm = over_sheet(10, {}, {
      material = lepida.material {},
      position = lepida.curve { { 15, { 0, 0, 0 } }, { 17, { 3, 1, 0 } } },
      rotation = lepida.curve { { 15, { 0, 0, 0 } }, { 17, { 0, 90, 0 } } },
    })
    scene:seek(15)
    local before = resting(swarm)
    scene:seek(17)
    all(before, function(p)
      near({ 3 + p.position.z, 1 + p.position.y, -p.position.x }, swarm:get(p.id).position, 1e-4)
      return true
    end)
  end)

  it("keeps slots apart, so some particles find none", function()
    local scene, swarm = over_sheet(80, { spacing = 0.7 }, { material = lepida.material {} })
    scene:seek(20)
    local list = resting(swarm)
    assert.is_true(#list > 15 and #list < 45)
    for i = 1, #list do
      for j = 1, i - 1 do
        assert.is_true((list[i].position - list[j].position):length() > 0.699)
      end
    end
  end)

  it("respects max_slope, on a mesh that is also a collider", function()
    local ball = lepida.object { mesh = lepida.mesh.sphere { radius = 1 } }
    local scene, swarm = swarms.burst(30, {
      shape = lepida.shape.sphere { radius = 2, emit_from = "surface" },
      start = { size = 0.1 },
      behaviors = {
        behavior.flight { region = lepida.shape.sphere { radius = 3 } },
        behavior.perch { on = ball, max_slope = 50, rest_time = math.huge, flight_time = 1 },
      },
      colliders = { lepida.collider.mesh { object = ball } },
    })
    scene:seek(30)
    assert.is_true(#resting(swarm) >= 27)
    all(resting(swarm), function(p) return p.up.y > math.cos(math.rad(50.5)) end)
    all(resting(swarm), function(p) return math.abs(p.position:length() - 1) < 0.02 end)
  end)

  it("slows, lands, rests and leaves without a jump in its pose", function()
    local scene, swarm = over_sheet(12, { rest_time = 1 })
    local dt, changes = 1 / 240, {}
    for _, p in ipairs(swarms.follow(scene, swarm, 9, dt)) do
      local a, b = p.before, p.after
      changes[a.state .. " to " .. b.state] = true
      assert.is_true((b.position - a.position):length() < 4 * dt)
      assert.is_true(math.max(swarms.angle(a.up, b.up), swarms.angle(a.forward, b.forward)) < 6)
      assert.is_true(math.abs(b.hold - a.hold) < 0.06 and math.abs(b.hold_angle - a.hold_angle) < 4)
      if a.state == "landing" and b.state == "resting" then
        assert.is_true((a.velocity - b.velocity):length() < 0.2)
        assert.equal(1, b.hold)
      end
    end
    assert.is_true(changes["landing to resting"] and changes["resting to flying"])
    assert.is_nil(changes["flying to resting"] or changes["gliding to resting"])
  end)

  it("rests for rest_time on average", function()
    local scene, swarm = over_sheet(30, { rest_time = 2 })
    local began, rests = {}, {}
    for _, p in ipairs(swarms.follow(scene, swarm, 30, 0.1)) do
      if p.before.state ~= "resting" then
        began[p.id] = p.after.age
      elseif p.after.state ~= "resting" then
        rests[#rests + 1] = p.after.age - began[p.id]
      end
    end
    near(2, mean(rests, function(seconds) return seconds end), 0.2)
  end)

  it("fans its wings between open and closed", function()
    local scene, swarm = over_sheet(1, { fan_rate = 0.5 })
    scene:seek(10)
    local low, high, openings = 90, 0, 0
    for _, p in ipairs(swarms.follow(scene, swarm, 20, 0.05)) do
      low, high = math.min(low, p.after.hold_angle), math.max(high, p.after.hold_angle)
      openings = openings + (p.before.hold_angle > 45 and p.after.hold_angle <= 45 and 1 or 0)
    end
    assert.is_true(low < 10 and high > 80)
    near(10, openings, 2.5)
  end)

  it("takes off in a startle wave of the requested speed and radius", function()
    local scene, swarm = over_sheet(60, {}, { material = lepida.material {} })
    scene:seek(15)
    local origin, distances, left = lepida.vec3(-2, 0, 0), {}, {}
    for _, p in ipairs(resting(swarm)) do
      distances[p.id] = (p.position - origin):length()
    end
    swarm:startle { position = origin, radius = 3, speed = 2 }
    for _, p in ipairs(swarms.follow(scene, swarm, 2.5, 1 / 60)) do
      left[p.id] = left[p.id] or p.after.state ~= "resting" and p.after.age - 15
    end
    for id = 1, 60 do
      near(distances[id] <= 3 and distances[id] / 2 or -1, left[id] or -1, 0.02)
    end
    swarm:startle()
    scene:step(0.05)
    assert.equal(0, #resting(swarm))
  end)

  it("is startled by a node that comes near, and not before", function()
    local cat = lepida.object { position = swarms.line(20, { -20, 0, 0 }, { 0, 0, 0 }) }
    local scene, swarm = over_sheet(40, { startled_by = { cat }, wave_radius = 9, flight_time = 2 })
    scene:seek(16.9)
    assert.equal(40, #resting(swarm))
    local function is_near(p)
      return (p.position - scene:value(cat, "position")):length() < 1
    end
    repeat
      scene:step(1 / 60)
      assert.equal(40, #resting(swarm))
    until mean(resting(swarm), is_near) > 0
    scene:step(0.5)
    assert.is_true(#resting(swarm) > 0 and #resting(swarm) < 40)
    scene:step(1)
    assert.equal(0, #resting(swarm))
  end)

  it("takes off when the mesh is replaced or teleported, or the perch is removed", function()
    for _, change in ipairs {
      function(_, sheet) sheet.mesh = lepida.mesh.plane { segments = 1, size = 0.01 } end,
      function(_, sheet) sheet.position = { 0, -5, 0 } end,
      function(swarm) swarm.behaviors = { swarm.behaviors[1] } end,
    } do
      local scene, swarm, sheet = over_sheet(10, {})
      scene:seek(15)
      local before = swarms.vectors(swarm, "position")
      assert.equal(10, #resting(swarm))
      change(swarm, sheet)
      scene:step(0.05)
      assert.equal(0, #resting(swarm))
      near(before[1], swarm:get(1).position, 0.1)
    end
  end)

  it("does not land through a collider", function()
    local scene, swarm = over_sheet(60, { rest_time = 1 }, { material = lepida.material {} })
    swarm.colliders = { lepida.collider.box { size = { 2, 0.6, 2 }, position = { 0, 0.2, 0 } } }
    scene:seek(20)
    assert.is_true(#resting(swarm) > 5)
    all(swarms.vectors(swarm, "position"), function(p)
      return math.max(math.abs(p.x), math.abs(p.z), math.abs(p.y - 0.2) + 0.7) > 0.85
    end)
  end)

  it("does not chase a perch that teleports during a landing", function()
    local scene, swarm, sheet = over_sheet(60, {})
    scene:seek(2)
    assert.is_true(mean(swarm:ids(), function(id) return swarm:get(id).state == "landing" end) > 0)
    sheet.position = { 100, 0, 0 }
    all(swarms.follow(scene, swarm, 0.5, 1 / 60), function(p)
      return p.after.velocity:length() < 4
    end)
  end)

  it("keeps resting when the list is edited, and leaves when rest_time is cut", function()
    local scene, swarm = over_sheet(10, {})
    scene:seek(15)
    local perch = swarm.behaviors[2]
    swarm.behaviors = { behavior.flock {}, swarm.behaviors[1], perch }
    scene:step(0.5)
    assert.equal(10, #resting(swarm))
    perch.rest_time, perch.flight_time = 0, math.huge
    scene:step(0.1)
    all(swarms.follow(scene, swarm, 5, 0.5), function(p) return p.after.state ~= "resting" end)
  end)

  it("rejects a perch with no object or no flight", function()
    raises(function() behavior.perch({}) end, "on must be given")
    local perch = behavior.perch { on = lepida.object { mesh = lepida.mesh.box() } }
    raises(function() lepida.particles({ behaviors = { perch } }) end, "needs a behavior.flight")
  end)
end)

describe("a formation", function()
  -- A red ring, 4 wide, in which each pixel is an eighth of a unit.
  local function is_ring(x, y)
    local radius = math.sqrt((x - 15.5) ^ 2 + (y - 15.5) ^ 2)
    return radius > 9 and radius < 15
  end
  local ring = pictures.texture(32, 32, function(x, y)
    return 255, 0, 0, is_ring(x, y) and 255 or 0
  end)

  local function gathered(count, options)
    local scene, swarm = swarms.burst(count, {
      shape = lepida.shape.sphere { radius = 4 },
      start = { size = 0.1 },
      behaviors = { behavior.flight { bob = 0, nod = 0 }, behavior.gather(options) },
    })
    scene:seek(9)
    return scene, swarm
  end

  it("covers its image more evenly than random points, and only its opaque pixels", function()
    local opaque = pictures.sum(ring, function(_, _, _, a) return a > 0 end)
    local _, swarm = gathered(2 * opaque, {
      shape = lepida.shape.image { texture = ring, size = 4 },
    })
    local seen, covered = {}, 0
    for _, p in ipairs(swarms.vectors(swarm, "position")) do
      local x, y = math.floor(16 + 8 * p.x), math.floor(16 - 8 * p.y)
      assert.is_true(is_ring(x, y) and math.abs(p.z) < 1e-3)
      covered = covered + (seen[x + 32 * y] and 0 or 1)
      seen[x + 32 * y] = true
    end
    assert.is_true(covered / opaque > 0.95) -- chance would give 1 - e^-2, which is 0.86
  end)

  it("hovers, flaps, faces outwards and takes the colours; and scatters on release", function()
    local scene, swarm = gathered(50, {
      shape = lepida.shape.image { texture = ring, size = 4, use_colors = true },
      strength = lepida.curve { { 10, 1 }, { 10.1, 0 } },
    })
    for _, p in ipairs(swarms.follow(scene, swarm, 1, 0.1)) do
      near(p.before.position, p.after.position, 1e-3)
      near(0.4 * 2 * math.pi, (p.after.beat - p.before.beat) % (2 * math.pi), 1e-3)
      near({ 0, 0, 1 }, p.after.up, 1e-3)
      near({ 1, 0, 0, 0 }, {
        p.after.color.r, p.after.color.g, p.after.color.b, p.after.hold,
      }, 1e-3)
    end
    scene:seek(11)
    assert.is_true(mean(swarms.vectors(swarm, "velocity"), function(v) return v:length() end) > 1.8)
    assert.is_true(mean(swarms.vectors(swarm, "position"),
      function(p) return math.abs(p.z) end) > 0.4)
    scene:seek(17)
    near(1, swarm:get(1).color.g, 0.02)
  end)

  it("pulls particles out of their flight region", function()
    local scene, swarm = gathered(30, { shape = lepida.shape.point { position = { 9, 0, 0 } } })
    swarm.behaviors[1].region = lepida.shape.sphere { radius = 4 }
    scene:replay()
    all(swarms.vectors(swarm, "position"), function(p) return math.abs(p.x - 9) < 0.01 end)
  end)

  it("spreads over a mesh, with or without flight", function()
    local gather = behavior.gather { shape = lepida.shape.mesh { mesh = lepida.mesh.box() } }
    for _, behaviors in ipairs { { gather }, { gather, behavior.flight { bob = 0 } } } do
      local scene, swarm = swarms.burst(600, { behaviors = behaviors })
      scene:seek(8)
      local positions = swarms.vectors(swarm, "position")
      all(positions, function(p)
        return math.abs(math.max(math.abs(p.x), math.abs(p.y), math.abs(p.z)) - 0.5) < 1e-3
      end)
      near(1 / 6, mean(positions, function(p) return p.y > 0.4999 end), 0.005)
    end
  end)
end)

describe("all behaviours together", function()
  local function build()
    local scene, swarm = over_sheet(9000, { rest_time = 0.3, flight_time = 0.5, spacing = 0.05 })
    local strength = lepida.curve { { 1.5, 0 }, { 1.6, 1 }, { 1.9, 0 } }
    swarm.rate, swarm.start.lifetime = 2000, lepida.range(0.5, 6)
    swarm.behaviors[3] = behavior.flock {}
    swarm.behaviors[4] = behavior.gather { shape = lepida.shape.torus {}, strength = strength }
    swarm.colliders = { lepida.collider.sphere { position = { 0, 1, 0 }, radius = 0.5 } }
    scene:at(1.3, function() swarm:startle { position = { 0, 0, 0 }, radius = 1 } end)
    return scene
  end

  teardown(function() lepida.configure {} end)

  it("give one hash at any frame rate, on any threads and SIMD, and after a seek #slow", function()
    local scene = build()
    scene:seek(2)
    local hash = scene:hash()
    scene:seek(1.1)
    scene:seek(2)
    assert.equal(hash, scene:hash())
    for rate, options in pairs {
      [24] = { threads = 1, simd = "scalar" }, [144] = { threads = 5 },
    } do
      lepida.configure(options)
      scene = build()
      for _ = 1, 2 * rate do
        scene:step(1 / rate)
      end
      assert.equal(hash, scene:hash())
    end
  end)
end)
