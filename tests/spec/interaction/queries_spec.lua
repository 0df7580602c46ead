local lepida = require "lepida"
local support = require "support"

local near, raises, vec3 = support.near, support.raises, lepida.vec3

-- A moving swarm of several blocks, some of it dead, under a parent, at a time between steps.
local function build()
  local scene = lepida.scene {}
  local parent = lepida.object { position = { 1, 2, 3 }, rotation = { 20, 30, 0 }, scale = 2 }
  local swarm = scene:add(lepida.particles {
    parent = parent,
    scale = { 1, 0.5, 1 },
    space = "local",
    bursts = { { count = 2500 } },
    shape = lepida.shape.sphere { radius = 2 },
    start = { lifetime = lepida.range(0.1, 2), speed = 3, size = 0.2 },
    behaviors = { lepida.behavior.flight {} },
  })
  scene:seek(0.21)
  return scene, swarm
end

local function distances(swarm, point)
  local positions, result = swarm:get_all "position", {}
  for i = 1, #positions / 3 do
    local x, y, z = positions[3 * i - 2], positions[3 * i - 1], positions[3 * i]
    result[i] = math.sqrt((x - point[1]) ^ 2 + (y - point[2]) ^ 2 + (z - point[3]) ^ 2)
  end
  return result
end

describe("within and nearest", function()
  after_each(function() lepida.configure {} end)

  it("agree with a loop over the drawn positions, at every SIMD level", function()
    local _, swarm = build()
    local center, ids = { 2, 2.5, 2 }, swarm:ids()
    assert.is_true(#ids < 2500)
    local inside, closest, all = {}, 1, distances(swarm, center)
    for i, distance in ipairs(all) do
      inside[#inside + 1] = distance <= 1.5 and ids[i] or nil
      closest = distance < all[closest] and i or closest
    end
    assert.is_true(#inside > 50)
    for _, simd in ipairs(lepida.info().simd_levels) do
      lepida.configure { simd = simd }
      assert.same(inside, swarm:within(center, 1.5))
      local id, distance = swarm:nearest(center)
      assert.equal(ids[closest], id)
      near(all[closest], distance, 1e-5)
    end
    assert.same(ids, swarm:within(center, math.huge))
  end)

  it("allow for the bob of flight, in a scaled swarm", function()
    local scene = lepida.scene {}
    local swarm = scene:add(lepida.particles {
      bursts = { { count = 30 } }, shape = lepida.shape.sphere { radius = 1 }, space = "local",
      scale = 3, start = { size = 0.1 }, behaviors = { lepida.behavior.flight { bob = 4 } },
    })
    scene:seek(0.25)
    for id = 1, 30 do
      local position = swarm:get(id).position
      assert.same({ id }, swarm:within(position, 1e-3))
      assert.equal(id, (swarm:nearest(position)))
    end
  end)

  it("include the boundary, prefer the lower id, and skip the killed", function()
    local swarm = lepida.scene():add(lepida.particles { start = { speed = 0 } })
    swarm:emit { position = { 2, 0, 0 } }
    swarm:emit { position = { -2, 0, 0 } }
    assert.same({ 1, 2 }, swarm:within({ 0, 0, 0 }, 2))
    assert.same({}, swarm:within({ 0, 0, 0 }, 1.99))
    assert.same({ 1, 2 }, { swarm:nearest { 0, 0, 0 } })
    swarm:kill(1)
    assert.same({ 2, 4 }, { swarm:nearest { 2, 0, 0 } })
  end)
end)

describe("queries", function()
  it("find nothing in a swarm that is in no scene", function()
    local swarm = lepida.particles { bursts = { { count = 5 } } }
    assert.same({}, swarm:within({ 0, 0, 0 }, 9))
    assert.is_nil(swarm:nearest { 0, 0, 0 })
    assert.is_nil(swarm:pick({ 0, 1, 0 }, { 0, -1, 0 }))
  end)

  it("leave the simulation as it is, and allocate nothing when repeated", function()
    local untouched = build()
    local scene, swarm = build()
    local function query()
      swarm:within({ 1, 2, 3 }, 2)
      swarm:nearest { 1, 2, 3 }
      assert.is_number((swarm:pick({ 1, 12, 3 }, { 0, -1, 0 })))
    end
    query()
    local allocations = lepida.info().allocations
    query()
    assert.equal(allocations, lepida.info().allocations)
    scene:seek(0.3)
    untouched:seek(0.3)
    assert.equal(untouched:hash(), scene:hash())
  end)

  it("name a bad argument", function()
    local swarm = lepida.particles {}
    raises(function() swarm:within({ 0, 0, 0 }, -1) end, "the radius")
    raises(function() swarm:within { 0, 0, 0 } end, "the radius")
    raises(function() swarm:nearest() end, "the point")
    raises(function() swarm:nearest { 0, 0 / 0, 0 } end, "the point")
    raises(function() swarm:pick({ 0, 0, 0 }, { 0, 0, 0 }) end, "the direction must not be zero")
    raises(function() swarm:pick({ 0, 0, 0 }, { 0, 1, 0 }, swarm) end, "camera")
  end)
end)

describe("camera:ray", function()
  it("spans the field of view", function()
    local camera = lepida.camera { position = { 0, 0, 5 }, fov = 90 }
    local origin, direction = camera:ray(200, 0, 200, 100)
    near({ 0, 0, 5 }, origin, 1e-6)
    near(vec3(2, 1, -1) / math.sqrt(6), direction, 1e-6)
  end)

  it("needs the time if a curve moves the camera", function()
    local path = lepida.curve { { 0, { 0, 0, 0 } }, { 1, { 4, 0, 0 } } }
    local rig = lepida.object { position = path }
    local camera = lepida.camera { position = { 0, 0, 5 }, parent = rig }
    raises(function() camera:ray(1, 1, 2, 2) end, "give the time")
    near({ 4, 0, 5 }, (camera:ray(1, 1, 2, 2, 1)), 1e-6)
    raises(function() camera:ray(1, 1, 0, 2, 1) end, "above 0")
  end)
end)
