local lepida = require "lepida"
local support = require "support"

local near, raises, vec3 = support.near, support.raises, lepida.vec3

describe("a vector", function()
  it("is indexed by name and by position", function()
    local v = vec3(1, 2, 3)
    assert.same({ 1, 2, 3, 1, 2, 3, 3 }, { v.x, v.y, v.z, v[1], v[2], v[3], #v })
    assert.is_nil(v[4])
    assert.equal("vec3(1, 2, 3)", tostring(v))
  end)

  it("is made from a list, a vector or one number", function()
    assert.equal(vec3(1, 2, 3), vec3 { 1, 2, 3 })
    assert.equal(vec3(1, 2, 3), vec3(vec3(1, 2, 3)))
    assert.equal(vec3(2, 2, 2), vec3(2))
    assert.not_equal(vec3(1, 2, 3), vec3(1, 2, 4))
    assert.not_equal(vec3(1, 2, 1), lepida.vec2(1, 2))
  end)

  it("does component-wise arithmetic with vectors, lists and numbers", function()
    local v = vec3(1, 2, 4)
    assert.equal(vec3(2, 4, 7), v + { 1, 2, 3 })
    assert.equal(vec3(9, 8, 6), 10 - v)
    assert.equal(vec3(1, 4, 16), v * v)
    assert.equal(vec3(0.5, 1, 2), v / 2)
    assert.equal(vec3(-1, -2, -4), -v)
    raises(function() return v + lepida.vec2(1, 2) end, "a vector of 3", "a vector of 2")
  end)

  it("has a dot product, a right-handed cross product and a length", function()
    assert.equal(32, vec3(1, 2, 3):dot { 4, 5, 6 })
    assert.equal(vec3(-3, 6, -3), vec3(1, 2, 3):cross { 4, 5, 6 })
    assert.equal(7, vec3(2, 3, 6):length())
    near({ 0.6, 0, 0.8 }, vec3(3, 0, 4):normalized())
    assert.equal(vec3(0), vec3(0):normalized())
  end)

  it("rejects a write, which could not update the field that it was read from", function()
    raises(function() lepida.object {}.position.x = 1 end, "immutable")
  end)
end)

describe("a colour", function()
  it("is the same in every notation", function()
    for _, notation in ipairs { "#ff3300", "#FF3300ff", { 1, 0.2, 0 }, { 1, 0.2, 0, 1 } } do
      assert.equal(lepida.color(1, 0.2, 0), lepida.material { color = notation }.color)
    end
  end)

  it("has its channels in the order r, g, b, a", function()
    local c = lepida.color "#10203040"
    near({ 16, 32, 48, 64 }, { c.r * 255, c.g * 255, c.b * 255, c.a * 255 })
  end)
end)

describe("a curve", function()
  local function extremes(curve, from, to)
    local low, high = math.huge, -math.huge
    for i = 0, 200 do
      local value = curve(from + (to - from) * i / 200)
      low, high = math.min(low, value), math.max(high, value)
    end
    return { low, high }
  end

  it("is the cubic Hermite of its keys and slopes", function()
    local curve = lepida.curve { { 1, 2, out_slope = 3 }, { 5, -1, in_slope = 0.5 } }
    for s = 0, 1, 0.125 do
      local values = (2 * s ^ 3 - 3 * s ^ 2 + 1) * 2 + (3 * s ^ 2 - 2 * s ^ 3) * -1
      local slopes = (s ^ 3 - 2 * s ^ 2 + s) * 4 * 3 + (s ^ 3 - s ^ 2) * 4 * 0.5
      near(values + slopes, curve(1 + 4 * s), 1e-12)
    end
  end)

  it("never overshoots its keys, however uneven", function()
    local keys = { { 0, 0 }, { 0.01, 1 }, { 3, 1.01 }, { 3.1, 9 }, { 4, 9 }, { 9, -2 }, { 10, 0 } }
    for _, wrap in ipairs { "clamp", "loop", "ping_pong" } do
      keys.wrap = wrap
      local curve = lepida.curve(keys)
      for i = 2, #keys do
        local a, b = keys[i - 1], keys[i]
        near({ math.min(a[2], b[2]), math.max(a[2], b[2]) }, extremes(curve, a[1], b[1]), 1e-9)
      end
    end
  end)

  it("passes through rising keys without pausing at them", function()
    near(1.25, lepida.curve { { 0, 0 }, { 1, 1 }, { 2, 2 }, { 3, 3 } }(1.25), 1e-12)
  end)

  it("keeps its slope across the seam of a loop", function()
    local curve = lepida.curve { { 0, 0 }, { 1, 1 }, { 2, -1 }, { 4, 0 }, wrap = "loop" }
    local before, after = (curve(4) - curve(4 - 1e-6)) / 1e-6, (curve(4 + 1e-6) - curve(4)) / 1e-6
    near(before, after, 1e-4)
    assert.is_true(after >= 0.5 and after <= 1, "between the secants on either side")
  end)

  for wrap, expected in pairs {
    clamp = { 0, 0, 5, 10, 10 },
    loop = { 7.5, 7.5, 5, 2.5, 2.5 },
    ping_pong = { 7.5, 2.5, 5, 7.5, 2.5 },
  } do
    it("extends beyond both ends with wrap mode " .. wrap, function()
      local curve = lepida.curve { { 1, 0 }, { 3, 10 }, interpolation = "linear", wrap = wrap }
      near(expected, { curve(-1.5), curve(0.5), curve(2), curve(3.5), curve(5.5) })
    end)
  end

  it("holds each key until the next with step interpolation", function()
    local curve = lepida.curve { { 0, 1 }, { 1, 2 }, { 2, 3 }, interpolation = "step" }
    near({ 1, 1, 2, 2, 3 }, { curve(0), curve(0.99), curve(1), curve(1.99), curve(2) })
  end)

  it("jumps where two keys share a time", function()
    local curve = lepida.curve { { 0, 0 }, { 1, 1 }, { 1, 5 }, { 2, 5 } }
    near({ 1, 5 }, { curve(1 - 1e-9), curve(1) })
  end)

  it("is constant with one key", function()
    near(4, lepida.curve { { 2, 4 }, wrap = "loop" }(-7))
  end)

  it("takes vectors, with a slope for each axis", function()
    local curve = lepida.curve {
      { 0, { 0, 0, 0 }, out_slope = { 0, 8, 0 } },
      { 1, { 2, 0, -4 }, in_slope = 0 },
    }
    assert.equal(vec3(1, 1, -2), curve(0.5))
  end)

  -- Robert Penner's equations. His expo and elastic start 1/1024 away from 0.
  local function out_bounce(s)
    local apex = s < 1 / 2.75 and { 0, 0 } or s < 2 / 2.75 and { 1.5, 0.75 }
      or s < 2.5 / 2.75 and { 2.25, 0.9375 } or { 2.625, 0.984375 }
    return 7.5625 * (s - apex[1] / 2.75) ^ 2 + apex[2]
  end
  for family, ease in pairs {
    quad = function(s) return s ^ 2 end,
    cubic = function(s) return s ^ 3 end,
    sine = function(s) return 1 - math.cos(s * math.pi / 2) end,
    expo = function(s) return 2 ^ (10 * s - 10) end,
    back = function(s) return 2.70158 * s ^ 3 - 1.70158 * s ^ 2 end,
    elastic = function(s) return -1024 ^ (s - 1) * math.sin((s - 1.075) * math.pi / 0.15) end,
    bounce = function(s) return 1 - out_bounce(1 - s) end,
  } do
    it("eases in, out and in-out with " .. family, function()
      local tolerance = (family == "expo" or family == "elastic") and 1 / 1023 or 1e-6
      local function eased(form, s)
        return lepida.curve { { 0, 0 }, { 1, 1 }, interpolation = form .. family }(s)
      end
      for s = 0, 1, 1 / 32 do
        near(ease(s), eased("in_", s), tolerance)
        near(1 - ease(s), eased("out_", 1 - s), tolerance)
        near(ease(s) / 2, eased("in_out_", s / 2), tolerance)
        near(1 - ease(s) / 2, eased("in_out_", 1 - s / 2), tolerance)
      end
    end)
  end

  it("samples a function once, and follows it between the samples", function()
    local calls = 0
    local curve = lepida.curve(function(t)
      calls = calls + 1
      return math.sin(t)
    end, { from = 1, to = 7 })
    calls = 0
    for t = 1, 7, 0.0137 do
      near(math.sin(t), curve(t), 1e-5)
    end
    near({ math.sin(1), math.sin(7) }, { curve(0), curve(9) })
    assert.equal(0, calls)
  end)

  it("samples a function of vectors from 0 to 1 by default", function()
    local curve = lepida.curve(function(t) return { t, t * t, 3 } end)
    near({ 0.3, 0.09, 3 }, curve(0.3), 1e-9)
    near({ 1, 1, 3 }, curve(2), 1e-9)
  end)
end)

describe("a gradient", function()
  it("interpolates its colours linearly, including alpha", function()
    local gradient = lepida.gradient { { 0, "#ff000000" }, { 2, { 0, 0, 1 } } }
    assert.equal(lepida.color(0.75, 0, 0.25, 0.25), gradient(0.5))
    assert.equal(lepida.color(0, 0, 1), gradient(3))
  end)
end)

describe("a random value", function()
  local COUNT = 2000

  local function spawn(start)
    local scene = support.closing(lepida.scene {})
    local swarm = scene:add(lepida.particles { bursts = { { count = COUNT } }, start = start })
    local particles = {}
    for id = 1, COUNT do
      particles[id] = swarm:get(id)
    end
    return particles
  end

  -- Five standard deviations of a binomial count.
  local function assert_fraction(fraction, count)
    assert.near(COUNT * fraction, count, 5 * math.sqrt(COUNT * fraction * (1 - fraction)))
  end

  it("is uniform over a range", function()
    local quarters = { 0, 0, 0, 0 }
    for _, particle in ipairs(spawn { size = lepida.range(1, 5) }) do
      quarters[math.floor(particle.size)] = quarters[math.floor(particle.size)] + 1
    end
    for _, count in ipairs(quarters) do
      assert_fraction(0.25, count)
    end
  end)

  it("is independent for each field", function()
    local both, range = 0, lepida.range(1, 3)
    for _, particle in ipairs(spawn { size = range, lifetime = range }) do
      both = both + (particle.size < 2 and particle.lifetime < 2 and 1 or 0)
    end
    assert_fraction(0.25, both)
  end)

  it("blends two colours by one factor, in any notation", function()
    for _, ends in ipairs { { "#ff0000", "#0000ff" }, { { 1, 0, 0 }, { 0, 0, 1 } } } do
      local reddish = 0
      for _, particle in ipairs(spawn { color = lepida.range(ends[1], ends[2]) }) do
        local c = particle.color
        assert(math.abs(c.r + c.b - 1) < 1e-6 and c.g == 0 and c.a == 1, tostring(c))
        reddish = reddish + (c.r > 0.5 and 1 or 0)
      end
      assert_fraction(0.5, reddish)
    end
  end)

  it("blends vectors axis by axis", function()
    local scene = support.closing(lepida.scene {})
    local swarm = scene:add(lepida.particles {})
    swarm:emit { count = COUNT, position = lepida.range({ -1, -1, -1 }, { 1, 1, 1 }) }
    local in_octant = 0
    for id = 1, COUNT do
      local p = swarm:get(id).position
      in_octant = in_octant + (p.x > 0 and p.y < 0 and p.z > 0 and 1 or 0)
    end
    assert_fraction(1 / 8, in_octant)
  end)

  it("keeps one blend of two curves for a particle's whole life", function()
    local function line(top)
      return lepida.curve { { 0, 0 }, { 1, top }, interpolation = "linear" }
    end
    local scene = support.closing(lepida.scene {})
    local swarm = scene:add(lepida.particles {
      bursts = { { count = 2 } },
      start = { lifetime = 4 },
      over_life = { size = lepida.range(line(4), line(8)) },
    })
    scene:seek(1)
    local first, second = swarm:get(1).size, swarm:get(2).size
    assert.is_true(first > 1 and first < 2 and first ~= second)
    scene:seek(3)
    near({ 3 * first, 3 * second }, { swarm:get(1).size, swarm:get(2).size })
  end)

  it("picks each item of a choice equally often, and nothing in between", function()
    local counts = { 0, 0, [7] = 0 }
    for _, particle in ipairs(spawn { size = lepida.choice { 1, 2, 7 } }) do
      counts[particle.size] = counts[particle.size] + 1
    end
    for _, count in pairs(counts) do
      assert_fraction(1 / 3, count)
    end
  end)
end)
