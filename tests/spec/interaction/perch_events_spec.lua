local lepida = require "lepida"
local support = require "support"

local near, raises = support.near, support.raises

local function build(perch_options, options)
  local scene = lepida.scene {}
  perch_options.on = lepida.object { mesh = lepida.mesh.plane { size = 3 }, position = { 0, 1, 0 } }
  perch_options.flight_time, perch_options.height = 0, 0
  options = options or {}
  options.bursts = { { count = 6 } }
  options.shape = lepida.shape.sphere { radius = 0.5, position = { 0, 2, 0 } }
  options.start = { lifetime = math.huge, size = 0.1 }
  options.behaviors = { lepida.behavior.flight {}, lepida.behavior.perch(perch_options) }
  return scene, scene:add(lepida.particles(options)), perch_options.on
end

describe("landings and take-offs", function()
  it("are reported as the state changes to and from resting", function()
    local scene, swarm, ground = build { rest_time = 0.5 }
    local rests, counts = {}, { landing = 0, takeoff = 0, birth = 0 }
    local function listen(events, t)
      for _, event in ipairs(events) do
        counts[event.kind] = counts[event.kind] + 1
        if event.kind ~= "birth" then
          assert.equal(event.kind == "takeoff", rests[event.id] or false)
          rests[event.id] = event.kind == "landing"
          assert.equal(ground, event.perch)
          near(t, event.time, 1e-9)
          near(1, event.position.y, 1e-4)
          near({ 0, 1, 0 }, event.normal, 1e-3)
        end
      end
    end
    swarm:on_events("landing", listen)
    swarm:on_events("takeoff", listen)
    for _ = 1, 60 do
      scene:step(0.1)
      for id, state in ipairs(swarm:get_all "state") do
        assert.equal(swarm:get(id).state, state)
        assert.equal(state == "resting", rests[id] or false)
      end
    end
    assert.is_true(counts.landing >= 6 and counts.takeoff >= 6)
  end)

  it("do not reach a listener that names no kind", function()
    local scene, swarm = build { rest_time = math.huge }
    local counts = {}
    swarm:on_events(function(events)
      for _, event in ipairs(events) do
        counts[event.kind] = (counts[event.kind] or 0) + 1
      end
    end)
    scene:seek(10)
    assert.equal("resting", swarm:get(1).state)
    swarm:startle {}
    scene:step(0.1)
    assert.same({ birth = 6 }, counts)
  end)

  it("trigger sub-emitters", function()
    local dust = lepida.particles { start = { speed = 0, lifetime = math.huge } }
    local scene, swarm = build({ rest_time = math.huge }, {
      sub_emitters = { { on = "landing", particles = dust, count = 2 } },
    })
    scene:add(dust)
    scene:seek(10)
    assert.equal(12, dust.count)
    near(0, select(2, dust:nearest(swarm:get(1).position)), 1e-4)
  end)

  it("include those of a perch that is taken away", function()
    local scene, swarm = build { rest_time = math.huge }
    local count = 0
    swarm:on_events("takeoff", function(events) count = count + #events end)
    scene:seek(10)
    swarm.behaviors = { swarm.behaviors[1] }
    scene:step(0.1)
    assert.equal(6, count)
  end)
end)

describe("startling by id", function()
  it("sends up only that butterfly, and again in a replay", function()
    local scene, swarm = build { rest_time = math.huge }
    scene:seek(10)
    swarm:startle { id = 4 }
    swarm:startle { id = 99 }
    for _ = 1, 2 do
      scene:seek(10.1)
      assert.same({ "resting", "resting", "resting", "flying", "resting", "resting" },
        swarm:get_all "state")
      scene:seek(0)
    end
  end)
end)

describe("get_all", function()
  it("reads a state only with flight, which need not have taken a step", function()
    local scene = lepida.scene {}
    local swarm = scene:add(lepida.particles { bursts = { { count = 2 } } })
    scene:seek(0.1)
    raises(function() swarm:get_all "state" end, "no behavior.flight")
    swarm.behaviors = { lepida.behavior.flight {} }
    assert.same({ "flying", "flying" }, swarm:get_all "state")
    raises(function() swarm:set_all("state", 1) end, "state can only be read")
    scene:seek(0.2)
    assert.equal(swarm:get(2).beat, swarm:get_all("beat")[2])
  end)
end)
