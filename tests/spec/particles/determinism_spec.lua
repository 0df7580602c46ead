local lepida = require "lepida"
local support = require "support"

local force, range = lepida.force, lepida.range

-- A thread takes 8192 rows at a time, so a burst of this size keeps two threads busy.
local BURST = 20011

-- A scene that uses every kind of simulated feature.
local function storm(seed)
  local scene = lepida.scene { seed = seed or 7 }
  local swell = lepida.curve { { 0, 0.5 }, { 0.3, 2 }, { 1, 0.2 }, wrap = "ping_pong" }
  scene:add(lepida.particles {
    name = "storm",
    material = lepida.material { effects = { lepida.effect.flap { speed = swell } } },
    position = lepida.curve { { 0, { 0, 0, 0 } }, { 2, { 3, 1, 0 } } },
    rate = lepida.curve { { 0, 9000 }, { 1, 20000 } },
    bursts = { { time = 0, count = BURST }, { time = 0.51, count = BURST } },
    duration = 1,
    looping = true,
    shape = lepida.shape.sphere { radius = swell },
    start = {
      lifetime = range(0.2, 1.5),
      speed = range(swell, 3),
      color = lepida.choice { "#ff8000", "#0080ff" },
      rotation = range({ 0, 0, 0 }, { 90, 360, 90 }),
    },
    over_life = { speed = lepida.curve { { 0, 1 }, { 0.5, 2 }, { 1, 0 } } },
    custom = { phase = range(0, 6), speed_offset = swell },
    forces = {
      force.gravity {}, force.drag { amount = swell }, force.noise { strength = 5, octaves = 3 },
      force.vortex { pull = 1, lift = 2 }, force.attractor { position = { 1, 2, 3 } },
    },
  })
  scene:add(lepida.particles {
    material = lepida.material { effects = { lepida.effect.wobble {} } },
    space = "local",
    rate = 33,
    duration = 0.4,
    prewarm = 0.25,
    start = { lifetime = 0.5, speed = 1 },
    custom = { phase = function(id, random) return id + random() end },
  }):emit { count = 3, lifetime = 1 }

  local sheet = scene:add(lepida.object {
    mesh = lepida.mesh.torus { segments = { 12, 6 } },
    material = lepida.material { effects = { lepida.effect.wobble { amplitude = 0.2 } } },
  })
  local sparks = scene:add(lepida.particles {
    shape = lepida.shape.hemisphere { radius = 0.1, spread = 20 },
    start = { lifetime = 0.3, speed = 2, scale = range({ 1, 1, 1 }, { 2, 3, 4 }) },
    forces = {
      force.orbit { speed = range(10, 200), radial = 0.1 },
      force.path {
        points = { { 0, 0, 0 }, { 1, 2, 0 }, { 3, 0, 1 } }, offset = range(0, 1), grip = 1,
      },
    },
    colliders = { lepida.collider.sphere { radius = 4, inside = true } },
    trail = { length = 0.2 },
  })
  scene:add(lepida.particles {
    position = lepida.curve { { 0, { 0, 1, 0 } }, { 2, { 3, 2, 0 } } },
    rate_over_distance = 500,
    inherit_velocity = 0.5,
    delay = 0.03,
    prewarm = 0.1,
    bursts = {
      { count = BURST }, { count = range(1, 9), repeats = 9, interval = 0.11, probability = 0.5 },
    },
    shape = lepida.shape.mesh { object = sheet, jitter = 0.3 },
    start = { lifetime = range(0.8, 2), speed = 1, spin = range({ 0, 0, 0 }, { 90, 90, 90 }) },
    forces = {
      force.gravity { influence = range(0.5, 1) },
      force.wind { gusts = 0.5, region = lepida.shape.box { size = 2 }, falloff = 1 },
      force.speed_limit { speed = 3 },
    },
    colliders = {
      lepida.collider.plane { position = { 0, -0.8, 0 }, lay_flat = true, friction = range(0, 1) },
      lepida.collider.box { position = lepida.curve { { 0, { 2, -1, 0 } }, { 2, { 0, -1, 2 } } } },
      lepida.collider.mesh { object = sheet },
    },
    sub_emitters = {
      { particles = sparks, on = "collision", probability = 0.2, inherit_velocity = 1 },
      { particles = sparks, on = "life", rate = 0.3 },
    },
  })
  return scene
end

local function hash_at(time, scene)
  scene:seek(time)
  return scene:hash()
end

describe("the state", function()
  local TIME = 1.5
  local expected

  setup(function()
    lepida.configure { threads = 1, simd = lepida.info().simd_levels[1] }
    local scene = storm()
    expected = hash_at(TIME, scene)
    assert.is_true(scene:find "storm".count > 2 * 8192)
  end)
  before_each(function() lepida.configure {} end)

  for _, hertz in ipairs { 30, 60, 144 } do
    it(("is the same at %d frames a second, read at every frame #slow"):format(hertz), function()
      local scene = storm()
      for _ = 1, TIME * hertz do
        scene:step(1 / hertz)
        scene:bounds()
      end
      assert.equal(expected, scene:hash())
    end)
  end

  it("is the same after a seek back #slow", function()
    local scene = storm()
    local first = scene:hash()
    assert.not_equal(expected, hash_at(TIME + 0.26, scene))
    assert.equal(expected, hash_at(TIME, scene))
    assert.equal(first, hash_at(0, scene))
  end)

  local levels = lepida.info().simd_levels
  for _, simd in ipairs(levels) do
    for threads = 1, 2 do
      local tag = simd == levels[#levels] and threads == 2 and "" or " #slow"
      it(("is the same with %s kernels on %d threads%s"):format(simd, threads, tag), function()
        lepida.configure { threads = threads, simd = simd }
        assert.equal(expected, hash_at(TIME, storm()))
        assert.same({ threads, simd }, { lepida.info().threads, lepida.info().simd })
      end)
    end
  end

  it("differs for another seed #slow", function()
    assert.not_equal(expected, hash_at(TIME, storm(8)))
  end)

  it("differs if one attribute of one particle changes", function()
    local scene = storm()
    local hash = scene:hash()
    for name, value in pairs {
      position = { 1, 2, 3 }, velocity = { 1, 2, 3 }, size = 2, color = "#123456", age = 0.1,
      lifetime = 9, rotation = { 1, 2, 3 }, custom = { phase = 7 },
    } do
      local before = hash
      scene:find "storm":set(BURST, { [name] = value })
      hash = scene:hash()
      assert.not_equal(before, hash, name)
    end
  end)

  it("does not jump at an edit, which a seek back applies from time 0 #slow", function()
    local edited, fresh = storm(), storm()
    local before = hash_at(0.5, edited)
    for _, scene in ipairs { edited, fresh } do
      scene:find "storm".forces[3].strength = 1
    end
    assert.equal(before, edited:hash())
    assert.not_equal(hash_at(0.75, fresh), hash_at(0.75, edited))
    assert.equal(hash_at(0.6, fresh), hash_at(0.6, edited))
  end)
end)

describe("a step", function()
  local function run(scene, frames)
    for _ = 1, frames do
      scene:step(1 / 60)
    end
  end

  it("allocates nothing in Lua", function()
    support.stop_compiler()
    local scene = storm()
    collectgarbage "stop"
    finally(function() collectgarbage "restart" end)
    run(scene, 1) -- Lua's own stack may grow
    local before = collectgarbage "count"
    run(scene, 60)
    local after = collectgarbage "count"
    assert.equal(before, after)
  end)

  it("allocates nothing in C once the scene is steady #slow", function()
    local scene = storm()
    local initial = lepida.info().allocations
    run(scene, 240)
    local steady, born = lepida.info().allocations, scene:find "storm".born
    run(scene, 120)
    assert.is_true(steady > initial and scene:find "storm".born > born)
    assert.equal(steady, lepida.info().allocations)
  end)
end)
