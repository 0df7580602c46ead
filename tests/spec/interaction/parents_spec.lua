local lepida = require "lepida"
local support = require "support"

local near, force, shape = support.near, lepida.force, lepida.shape

local POSITION, ROTATION = { 1, 2, -1 }, { 20, 50, 70 }

local function positions_after(seconds, options)
  local scene = lepida.scene {}
  options.bursts = { { count = 12 } }
  options.shape = options.shape or shape.sphere { radius = 2 }
  options.start = { lifetime = math.huge, speed = 0 }
  local swarm = scene:add(lepida.particles(options))
  scene:seek(seconds)
  return swarm:get_all "position", swarm
end

describe("under a parent, it acts as in a swarm that is placed there:", function()
  local FORCES = {
    gravity = { region = shape.box { size = { 2, 1, 3 }, position = { 1, 0, 0 } }, falloff = 2 },
    noise = { strength = 3 },
    vortex = { position = { 1, 0, 0 }, axis = { 1, 1, 0 }, pull = 1, lift = 2 },
    attractor = { position = { 0, 1, 0 }, strength = 4 },
    wind = { gusts = 0.5 },
    orbit = { position = { 0, 0, 1 }, radial = 0.3 },
    path = { points = { { 0, 0, 0 }, { 1, 1, 0 }, { 2, 0, 1 } } },
  }
  for name, options in pairs(FORCES) do
    it("force." .. name, function()
      local placed = force[name](options)
      local expected = positions_after(0.5, {
        position = POSITION, rotation = ROTATION, space = "local", forces = { placed },
      })
      placed.parent = lepida.object { position = POSITION, rotation = ROTATION }
      local actual = positions_after(0.5, {
        position = POSITION, rotation = ROTATION, forces = { placed },
      })
      near(expected, actual, 2e-3)
    end)
  end

  it("an emitter's shape", function()
    local light = lepida.light.point { position = POSITION, rotation = ROTATION, scale = 2 }
    local expected = positions_after(0.1, {
      position = POSITION, rotation = ROTATION, scale = 2, shape = shape.box(),
    })
    local box = shape.box { parent = light }
    near(expected, (positions_after(0.1, { position = { 9, 9, 9 }, shape = box })), 1e-5)
  end)
end)

describe("a parent", function()
  it("scales a region but not an acceleration, in any space", function()
    local parent = lepida.object { position = { 10, 0, 0 }, scale = { 4, 4, 0.1 } }
    local fall = force.gravity {
      acceleration = { 0, -2, 0 }, parent = parent, region = shape.box(),
    }
    local function velocity_at(position)
      local _, swarm = positions_after(0.1, {
        space = "local", position = position, rotation = { 0, 0, 90 }, shape = shape.point(),
        forces = { fall },
      })
      return swarm:get(1).velocity
    end
    near({ 0, -0.2, 0 }, velocity_at { 11.9, 0, 0 }, 1e-5)
    near({ 0, 0, 0 }, velocity_at { 12.1, 0, 0 }, 0)
    near({ 0, 0, 0 }, velocity_at { 10, 0, 0.1 }, 0)
  end)

  local function mover()
    return lepida.object { position = lepida.curve { { 0, { 0, 0, 0 } }, { 8, { 6, 0, 0 } } } }
  end

  it("carries a flight region", function()
    local region = shape.sphere { radius = 2, parent = mover() }
    local flight = lepida.behavior.flight { region = region }
    local _, swarm = positions_after(12, { behaviors = { flight } })
    assert.equal(12, #swarm:within({ 6, 0, 0 }, 2.1))
  end)

  it("carries a formation", function()
    local ring = shape.circle { radius = 1, emit_from = "edge", parent = mover() }
    local gather = lepida.behavior.gather { shape = ring }
    local _, swarm = positions_after(12, { behaviors = { gather } })
    assert.equal(12, #swarm:within({ 6, 0, 0 }, 1.01))
    assert.equal(0, #swarm:within({ 6, 0, 0 }, 0.99))
  end)

  it("cannot be given with a mesh shape's object", function()
    local object = lepida.object { mesh = lepida.mesh.box() }
    support.raises(function() shape.mesh { object = object, parent = object } end, "not both")
  end)
end)
