-- The wings effect, as the GPU computes it, and the preset that uses it.
local compat = require "lepida.compat"
local lepida = require "lepida"
local pictures = require "pictures"
local presets = require "lepida.presets"
local support = require "support"
local swarms = require "swarms"

local near, raises = support.near, support.raises
local STRIP = lepida.mesh.plane { segments = { 32, 2 } }

-- The vertices across the middle of the strip, from the body to the tip on the side of +X.
local function wing_of(scene, node, id)
  local rest, wing = STRIP:data().positions, {}
  for i, position in ipairs((pictures.renderer():vertices(scene, node, id))) do
    if math.abs(rest[i].z) < 1e-6 and rest[i].x > -1e-6 then
      wing[math.floor(rest[i].x * 32 + 1.5)] = position
    end
  end
  return wing
end

local function slope(a, b)
  return math.deg(compat.atan2(b.y - a.y, b.x - a.x))
end

-- A beat takes one second, and begins at the top.
local function beating(options, custom)
  options.speed = 2 * math.pi
  local node = pictures.object({ effects = { lepida.effect.wings(options) } },
    { mesh = STRIP, custom = pictures.with({ phase = math.pi / 2 }, custom) })
  local scene = pictures.stage { node }
  return function(time)
    scene:seek(time)
    return wing_of(scene, node)
  end
end

describe("wings", function()
  it("keep their length throughout the stroke, and the body does not move", function()
    local at = beating { lag = 0.15 }
    for time = 0, 1, 0.04 do
      local wing, length = at(time), 0
      for i = 2, #wing do
        length = length + (wing[i] - wing[i - 1]):length()
      end
      near(0.5, length, 1e-3)
      near({ 0, 0, 0 }, wing[1])
    end
  end)

  it("swing through their stroke, and come up faster than they go down", function()
    local at = beating { lag = 0, stroke = 120, dihedral = 10, downstroke = 0.6 }
    for time, degrees in pairs { [0] = 70, [0.3] = 10, [0.6] = -50, [0.8] = 10, [1] = 70 } do
      near(degrees, slope(at(time)[1], at(time)[17]), 0.05)
    end
  end)

  it("lag at the tip behind the angle of the root", function()
    local at = beating { lag = 0.1 }
    local earlier, now = at(0.2), at(0.3)
    near(slope(earlier[1], earlier[2]), slope(now[16], now[17]), 2.5)
    assert.is_true(slope(now[16], now[17]) > slope(now[1], now[2]) + 25)
  end)

  it("close over the back, and lie open", function()
    near({ 0, 0.5, 0 }, beating({}, { hold = 1, hold_angle = 90 })(0.3)[17], 0.01)
    near({ 0.5, 0, 0 }, beating({}, { hold = 1 })(0.3)[17], 1e-4)
  end)

  it("are driven by flight", function()
    local wings = lepida.effect.wings { lag = 0, stroke = 100, dihedral = 0, downstroke = 0.5 }
    local scene, swarm = swarms.burst(12, {
      mesh = STRIP,
      material = lepida.material { effects = { wings } },
      behaviors = { lepida.behavior.flight { flap_time = 0.5 } },
    })
    scene:seek(2.345)
    local max_hold = 0
    for id = 1, 12 do
      local p, wing = swarm:get(id), wing_of(scene, swarm, id)
      local degrees = (1 - p.hold) * 50 * math.sin(p.beat) + p.hold * p.hold_angle
      near(0.5 * math.sin(math.rad(degrees)), (wing[17] - p.position):dot(p.up), 1e-3)
      max_hold = math.max(max_hold, p.hold)
    end
    assert.is_true(max_hold > 0.5)
  end)
end)

describe("the butterflies preset", function()
  it("gives each species its own texture, size and wingbeat rate", function()
    local scene = lepida.scene {}
    local swarm = scene:add(presets.butterflies {
      count = 200, size = 1, species = { "blue_morpho", "cabbage_white" }, true_beat = true,
    })
    swarm.behaviors[1].effort = 0
    scene:seek(1)
    local morpho = lepida.texture.butterfly { species = "blue_morpho", map = "color" }:bytes()
    local kinds = {}
    local samples = swarms.follow(scene, swarm, 0.02, 0.02)
    for _, p in ipairs(samples) do
      local texture = p.after.texture
      kinds[texture] = kinds[texture] or (texture:bytes() == morpho and { 1.3, 7 } or { 0.65, 13 })
      near(1, p.after.size / kinds[texture][1], 0.151)
      local hertz = (p.after.beat - p.before.beat) % (2 * math.pi) / (2 * math.pi * 0.02)
      near(1, hertz / kinds[texture][2], 0.121)
    end
    swarms.share(0.5, samples, function(p) return p.after.size > 1 end)
  end)

  it("renders a sky and many large wings with nothing else in the scene", function()
    local scene = lepida.scene {}
    local swarm = scene:add(presets.butterflies { count = 300 })
    local full = pictures.draw(scene, 200)
    swarm.start.size = 0
    local empty = pictures.draw(scene, 200)
    assert.is_true(select(3, empty:pixel(100, 0)) > 150)
    near(0.15, pictures.differing(full, empty, 8) / 200 ^ 2, 0.1)
  end)

  it("stays in its region at any size, with the user's own flock and start options", function()
    for _, size in ipairs { 0.02, 3 } do
      local scene = lepida.scene {}
      local swarm = scene:add(presets.butterflies {
        size = size, position = { 50, 0, 0 }, species = "monarch", start = { color = "#ff0000" },
        region = lepida.shape.sphere { radius = 15 * size },
        behaviors = { lepida.behavior.flock {} },
      })
      scene:seek(15)
      swarms.all(swarms.vectors(swarm, "position"), function(p)
        return (p - lepida.vec3(50, 0, 0)):length() < 15 * size
      end)
    end
  end)

  it("reports an unknown species or option", function()
    raises(function() presets.butterflies({ species = "monarc" }) end, "did you mean 'monarch'")
    raises(function() presets.butterflies { count = "x" } end,
      'count must be a number, not the string "x"')
    raises(function() presets.butterflies({ cuont = 3 }) end, "unknown option 'cuont'")
  end)
end)
