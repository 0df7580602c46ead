local lepida = require "lepida"
local support = require "support"

local effect, sin, cos, rad = lepida.effect, math.sin, math.cos, math.rad
local TIME = 1.3

local renderer = lepida.renderer { width = 16, height = 16 }
local box = lepida.mesh.box { size = { 0.6, 3, 0.4 }, segments = { 2, 12 } }

local function clamp(x, low, high)
  return math.min(math.max(x, low), high)
end

-- Rotates the point (a, b) anticlockwise.
local function rotate(a, b, angle)
  return a * cos(angle) - b * sin(angle), a * sin(angle) + b * cos(angle)
end

local function new_scene(effects, custom, mesh)
  local scene = lepida.scene {}
  local material = lepida.material { effects = effects }
  local node = scene:add(lepida.object { mesh = mesh or box, material = material, custom = custom })
  scene:seek(TIME)
  return scene, node
end

local function positions(effects, custom, mesh)
  return (renderer:vertices(new_scene(effects, custom, mesh)))
end

local function check(formula, actual)
  local rest = box:data().positions
  assert.equal(#rest, #actual)
  for i, p in ipairs(rest) do
    support.near({ formula(p[1], p[2], p[3]) }, actual[i], 1e-4, "vertex " .. i)
  end
end

local function twist(degrees, length)
  return function(x, y, z)
    z, x = rotate(z, x, rad(degrees) * clamp(y, 0, length) / length)
    return x, y, z
  end
end

-- About the centre of the circle, which lies at x = radius.
local function bend(degrees, length)
  local radius = length / rad(degrees)
  return function(x, y, z)
    local along = clamp(y, 0, length)
    x, y = rotate(x - radius, y - along, -along / radius)
    return x + radius, y, z
  end
end

local function sway(degrees, length, frequency, phase)
  return function(x, y, z)
    local along = clamp(y, 0, length)
    x, y = rotate(x, y, -rad(degrees) * along / length * sin(phase - frequency * along))
    return x, y, z
  end
end

local function noise(amplitude, frequency, octaves, seed, phase)
  return function(...)
    local p, q, sum, weights = { ... }, { ... }, { 0, 0, 0 }, 0
    local state = (seed * 0x9e37 % 0x10000 * 0x10000 + seed * 0x79b9) % 2 ^ 32 -- by 2654435769
    for i = 0, 4 * octaves - 1 do
      local x, y, z = table.unpack(q)
      q = { 30 * z + 6 * y - 5 * x, 30 * x + 6 * z - 5 * y, 30 * y + 6 * x - 5 * z }
      local weight, rate = 2 ^ (-i / 4), (-1) ^ i * (1 + math.floor(i / 4))
      for axis = 1, 3 do
        q[axis] = q[axis] / 31
        state = (state * 1664525 + 1013904223) % 2 ^ 32
        local offset = 2 * math.pi * state / 2 ^ 32
        sum[axis] = sum[axis] + weight * sin(frequency * q[axis] / weight + offset + rate * phase)
      end
      weights = weights + weight
    end
    for axis = 1, 3 do
      p[axis] = p[axis] + amplitude[axis] * sum[axis] / weights
    end
    return table.unpack(p)
  end
end

-- The same motion along +Z and towards +Y, from the point (0.1, 0.2, -0.3).
local function reoriented(formula)
  return function(x, y, z)
    y, z, x = formula(y - 0.2, z + 0.3, x - 0.1)
    return x + 0.1, y + 0.2, z - 0.3
  end
end

local function placed(options)
  options.origin, options.axis = { 0.1, 0.2, -0.3 }, { 0, 0, 5 }
  return options
end

describe("twist", function()
  it("rotates by 90 degrees over the first unit of +Y by default", function()
    check(twist(90, 1), positions { effect.twist {} })
  end)

  it("takes any origin and axis, and an instance's angle_scale", function()
    local twisted = effect.twist(placed { angle = 400, length = 0.4 })
    check(reoriented(twist(-200, 0.4)), positions({ twisted }, { angle_scale = -0.5 }))
  end)

  it("follows a curve", function()
    local angle = lepida.curve { { 0, 0 }, { 2 * TIME, 100 }, interpolation = "linear" }
    check(twist(50, 1), positions { effect.twist { angle = angle } })
  end)

  it("falls back to +Y while an animated axis is zero", function()
    local keys = { { 0, { 1, 0, 0 } }, { 2 * TIME, { -1, 0, 0 } }, interpolation = "linear" }
    check(twist(90, 1), positions { effect.twist { axis = lepida.curve(keys) } })
  end)
end)

describe("bend", function()
  for _, degrees in ipairs { 0.01, 20, 45, -170, 360 } do
    it(("bends the axis into an arc of %g degrees"):format(degrees), function()
      check(bend(degrees, 1.25), positions { effect.bend { angle = degrees, length = 1.25 } })
    end)
  end

  it("moves nothing at an angle of 0", function()
    check(twist(0, 1), positions { effect.bend { angle = 0 } })
  end)

  it("takes any origin and axis, and the direction's component perpendicular to it", function()
    local curl = effect.bend(placed { direction = { 0, 2, 7 }, length = 0.4 })
    check(reoriented(bend(90, 0.4)), positions({ curl }, { angle_scale = 2 }))
  end)

  it("leans to +Y, or from upright to +X, when the direction lies along the axis", function()
    local level = effect.bend(placed { direction = { 0, 0, 1 } })
    check(reoriented(bend(45, 1)), positions { level })
    check(bend(45, 1), positions { effect.bend { direction = { 0, -1, 0 } } })
  end)

  it("rejects an axis or a length of zero", function()
    support.raises(function() effect.bend { axis = { 0, 0, 0 } } end, "axis")
    support.raises(function() effect.bend { length = 0 } end, "length")
  end)
end)

describe("sway", function()
  it("swings about the base, with a lag towards the tip", function()
    check(sway(15, 1, 1, 2 * TIME), positions { effect.sway {} })
  end)

  it("gives each particle its own phase and angle", function()
    local swing = effect.sway(placed {
      angle = 40, length = 0.45, frequency = 3, speed = -7, direction = { 0, 1, 0 },
    })
    local scene = lepida.scene {}
    local material = lepida.material { effects = { swing } }
    local swarm = scene:add(lepida.particles { mesh = box, material = material, align = "none" })
    for id = 1, 2 do
      swarm:emit { custom = { phase = id, angle_scale = id / 2 } }
    end
    scene:seek(TIME)
    for id = 1, 2 do
      check(reoriented(sway(20 * id, 0.45, 3, id - 7 * TIME)), renderer:vertices(scene, swarm, id))
    end
  end)
end)

describe("noise", function()
  it("is the documented sum of waves", function()
    check(noise({ 0.1, 0.1, 0.1 }, 4, 2, 0, TIME), positions { effect.noise {} })
  end)

  it("takes an amplitude for each axis, octaves, the largest seeds and a phase", function()
    local amplitude, seed = { 0.5, 0, -1 }, 2 ^ 24 - 1
    local noisy =
      effect.noise { amplitude = amplitude, frequency = 2, octaves = 4, seed = seed, speed = 9 }
    check(noise(amplitude, 2, 4, seed, 9 * TIME + 0.7), positions({ noisy }, { phase = 0.7 }))
  end)

  it("takes one number for all axes", function()
    local noisy = effect.noise { amplitude = 0.3, octaves = 1 }
    check(noise({ 0.3, 0.3, 0.3 }, 4, 1, 0, TIME), positions { noisy })
  end)
end)

describe("in a stack", function()
  local inflate = effect.define {
    name = "inflate",
    vertex = "void deform(inout Vertex v) { v.position += 0.5 * v.normal; }",
  }
  local swaying = sway(15, 1, 1, 2 * TIME)

  -- Beyond its length each effect is one rigid motion, so inflating before or after is the same.
  for name, formula in pairs { twist = twist(90, 1), bend = bend(45, 1), sway = swaying } do
    it(name .. " rotates the normal that later effects see", function()
      local tip = box:transformed { position = { 0, 3.5, 0 } }
      local data, actual = tip:data(), positions({ effect[name] {}, inflate {} }, nil, tip)
      for i, p in ipairs(data.positions) do
        local n = data.normals[i]
        local expected = { formula(p[1] + n[1] / 2, p[2] + n[2] / 2, p[3] + n[3] / 2) }
        support.near(expected, actual[i], 1e-4)
      end
    end)
  end

  it("each effect deforms the output of the one before it", function()
    local stack = { effect.twist {}, effect.bend {}, effect.sway {}, effect.twist { angle = 10 } }
    check(function(...)
      return twist(10, 1)(swaying(bend(45, 1)(twist(90, 1)(...))))
    end, positions(stack))
  end)

  it("the scene's bounds contain every vertex, however far earlier effects moved it", function()
    math.randomseed(3)
    local function any(size)
      return size * (2 * math.random() - 1)
    end
    local function vector(size)
      return { any(size), any(size), any(size) }
    end
    local tiny = lepida.mesh.sphere { radius = 0.05, segments = { 6, 4 } }
    for _, name in ipairs { "twist", "bend", "sway" } do
      local first, second = effect.noise { octaves = 1 }, effect[name] {}
      for round = 1, 300 do
        first.amplitude, first.seed = vector(round % 3 == 0 and 0 or 3), round
        second.angle, second.length = any(round % 2 == 0 and 30 or 500), 0.01 + 3 * math.random()
        second.origin, second.axis = vector(any(2)), vector(1)
        local scene, node = new_scene({ first, second }, { angle_scale = any(3) }, tiny)
        local min, max = scene:bounds()
        for _, p in ipairs((renderer:vertices(scene, node))) do
          for axis = 1, 3 do
            assert(p[axis] > min[axis] - 1e-4 and p[axis] < max[axis] + 1e-4, name .. round)
          end
        end
      end
    end
  end)

  it("a small angle gives tight bounds", function()
    for _, name in ipairs { "twist", "bend", "sway" } do
      local _, max = new_scene({ effect[name] { angle = 1 } }):bounds()
      assert.is_true(max.x > 0.3 and max.x < 0.36, name)
    end
  end)
end)
