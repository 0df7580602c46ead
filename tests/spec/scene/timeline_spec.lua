local lepida = require "lepida"
local support = require "support"

local near, raises = support.near, support.raises

local function scene_with_swarm(options)
  local scene = lepida.scene { seed = 3 }
  options = options or {}
  options.start = options.start or { lifetime = 100, speed = 1 }
  return scene, scene:add(lepida.particles(options))
end

describe("at", function()
  it("fires once, on reaching the first whole step at or after its time", function()
    local scene, calls = lepida.scene { step_rate = 10 }, {}
    scene:at(0.25, function(t, dt)
      table.insert(calls, { t, dt, scene.time })
    end)
    scene:seek(0.29)
    assert.equal(0, #calls)
    scene:seek(0.3)
    scene:seek(5)
    assert.same({ { 0.3, 0.1, 0.3 } }, calls)
  end)

  it("fires in order of time, and then in the order added", function()
    local scene, order = lepida.scene { step_rate = 1 }, ""
    for _, case in ipairs { { 0.7, "c" }, { 0.2, "a" }, { 0.2, "b" } } do
      scene:at(case[1], function()
        order = order .. case[2]
      end)
    end
    scene:seek(1)
    assert.equal("abc", order)
  end)

  it("is undone by seeking back, and runs again going forward", function()
    local scene, swarm = scene_with_swarm()
    local calls = 0
    scene:at(1, function()
      calls = calls + 1
      swarm.rate, swarm.start.size, swarm.forces[1] = 100, 2, lepida.force.drag {}
    end)
    scene:seek(2)
    assert.equal(100, swarm.born)
    scene:seek(0.5)
    assert.same({ 0, 1, 0, 0 }, { swarm.rate, swarm.start.size, #swarm.forces, swarm.born })
    scene:seek(2)
    assert.same({ 2, 100, 2 }, { calls, swarm.born, swarm:get(1).size })
  end)

  it("with time 0 fires at once, and a replay does not repeat its births", function()
    local scene, swarm = scene_with_swarm()
    scene:at(0, function()
      swarm:emit { count = 5 }
    end)
    assert.equal(5, swarm.count)
    swarm:emit { count = 2 }
    scene:seek(1)
    local hash = scene:hash()
    scene:replay()
    assert.same({ 7, hash }, { swarm.count, scene:hash() })
  end)

  it("reaches a distant time without stepping an empty scene there", function()
    local scene, fired_at = lepida.scene {}, nil
    scene:at(5e8, function(t)
      fired_at = t
    end)
    scene:seek(1e9)
    assert.equal(5e8, fired_at)
  end)

  it("moves an emitter in one step, whatever the frame rate", function()
    for _, frames in ipairs { 1, 60, 120, 288 } do
      local scene, swarm = scene_with_swarm { rate = 120, start = { lifetime = 100, speed = 0 } }
      scene:at(1, function()
        swarm.position = { 6, 0, 0 }
      end)
      for _ = 1, frames do
        scene:step(2 / frames)
      end
      for id, x in pairs { [120] = 0, [121] = 3, [122] = 6 } do
        near(x, swarm:get(id).position.x)
      end
    end
  end)

  it("fails if it keeps adding itself for the same time", function()
    local scene = lepida.scene {}
    local function again()
      scene:at(1, again)
    end
    again()
    raises(function() scene:seek(2) end, "keep asking for more callbacks at 1 s")
  end)
end)

describe("on_step", function()
  it("runs before each step, whatever the frame rate", function()
    for _, rate in ipairs { 1, 30, 144 } do
      local scene, times = lepida.scene {}, {}
      scene:on_step(function(t, dt)
        near(1 / 60, dt, 1e-12)
        table.insert(times, t)
      end)
      for _ = 1, rate do
        scene:step(1 / rate)
      end
      assert.equal(60, #times)
      near({ 0, 59 / 60 }, { times[1], times[60] }, 1e-12)
    end
  end)

  it("drives a swarm to the same hash at any frame rate, and after seeking back", function()
    local function run(rate)
      local scene, swarm = scene_with_swarm { rate = 50 }
      scene:on_step(function(t)
        swarm.position = swarm.position + { 0.1, math.sin(t), 0 }
        swarm:kill(swarm:emit { size = t } - 3 > 0 and swarm.born - 3 or 0)
      end)
      for _ = 1, 2 * rate do
        scene:step(1 / rate)
      end
      return scene
    end
    local scene = run(60)
    local hash = scene:hash()
    assert.same({ hash, hash }, { run(30):hash(), run(144):hash() })
    scene:seek(0.7)
    scene:seek(2)
    assert.equal(hash, scene:hash())
  end)

  it("stays cancelled when cancelled outside a callback", function()
    local scene, calls = lepida.scene {}, 0
    local callback = scene:on_step(function()
      calls = calls + 1
    end)
    scene:seek(0.5)
    callback:cancel()
    callback:cancel()
    scene:seek(1)
    scene:replay()
    assert.equal(30, calls)
  end)

  it("is restored by seeking back after a callback cancels or adds it", function()
    local scene = lepida.scene {}
    local counter = scene:add(lepida.object {})
    local function count_by(amount)
      return scene:on_step(function()
        counter.position = counter.position + amount
      end)
    end
    local first = count_by { 1, 0, 0 }
    scene:at(1, function()
      first:cancel()
      count_by { 0, 1, 0 }
    end)
    for _, case in ipairs { { 1.5, 60, 30 }, { 0.5, 30, 0 }, { 2, 60, 60 } } do
      scene:seek(case[1])
      near({ case[2], case[3], 0 }, counter.position)
    end
  end)
end)

describe("a callback", function()
  it("adds a swarm that begins then, and removes one; seeking back undoes both", function()
    local scene, first = scene_with_swarm { name = "first" }
    first:emit { count = 4 }
    local last = scene:add(lepida.object {})
    scene:at(2, function()
      scene:remove(first)
      scene:add(lepida.particles { name = "blast", bursts = { { time = 0, count = 9 } } })
    end)
    scene:seek(3)
    local hash = scene:hash()
    assert.same({ 0, 9 }, { first.count, scene:find("blast").count })
    near(1, scene:find("blast"):get(1).age)
    scene:seek(1)
    local nodes = scene:nodes()
    assert.is_true(#nodes == 2 and nodes[1] == first and nodes[2] == last)
    assert.equal(4, first.count)
    scene:seek(3)
    assert.equal(hash, scene:hash())
  end)

  it("changes a clock's rate without a jump, identically on every replay", function()
    local scene = lepida.scene {}
    local wobble = lepida.effect.wobble { amplitude = 1, frequency = 0, speed = 1 }
    local object = scene:add(lepida.object {
      mesh = lepida.mesh.plane { segments = 1 },
      material = lepida.material { effects = { wobble } },
    })
    scene:at(1, function()
      wobble.speed = 3
    end)
    local renderer = support.closing(lepida.renderer { width = 1, height = 1 })
    for _, case in ipairs { { 2, 4 }, { 0.5, 0.5 }, { 1.5, 2.5 } } do
      scene:seek(case[1])
      near(math.sin(case[2]), renderer:vertices(scene, object)[1].y, 1e-4)
    end
  end)

  it("keeps what it emitted at time 0 when it then replaces a table", function()
    local scene, swarm = scene_with_swarm()
    swarm.start.size = 2
    scene:at(0, function()
      swarm:emit { count = 3 }
      swarm.start = { size = 1 }
    end)
    scene:seek(1)
    assert.equal(3, swarm.count)
  end)

  it("may not step, seek, replay or close the scene", function()
    for _, method in ipairs { "step", "seek", "replay", "close" } do
      local scene = lepida.scene {}
      scene:at(1, function()
        scene[method](scene, 1)
      end)
      raises(function() scene:seek(2) end, "inside a callback")
    end
  end)

  it("that fails names its line and time, and leaves the scene as it was", function()
    local scene, swarm = scene_with_swarm { rate = 10 }
    scene:at(2, function()
      swarm.rate = 99
      error "broken"
    end)
    scene:seek(1)
    local hash = scene:hash()
    raises(function() scene:seek(3) end, "failed at 2 s", "timeline_spec.lua:", "broken")
    assert.same({ 1, hash, 10 }, { scene.time, scene:hash(), swarm.rate })
  end)

  it("that fails has its assignments and added nodes undone at once", function()
    local scene, swarm = scene_with_swarm { rate = 10 }
    scene:at(2, function()
      swarm.rate = 99
      scene:add(lepida.object { name = "late" })
      error "broken"
    end)
    raises(function() scene:seek(3) end, "broken")
    assert.same({ 10, 1 }, { swarm.rate, #scene:nodes() })
  end)

  it("whose own error says \"interrupted\" is undone like any other failure", function()
    local scene, swarm = scene_with_swarm { rate = 10 }
    scene:at(2, function()
      swarm.rate = 99
      scene:add(lepida.object {})
      error("interrupted", 0)
    end)
    raises(function() scene:seek(3) end, "failed at 2 s: interrupted")
    assert.same({ 0, 10, 1 }, { scene.time, swarm.rate, #scene:nodes() })
  end)

  it("does not keep its own scene alive", function()
    local scenes = setmetatable({}, { __mode = "k" })
    do
      local scene = lepida.scene {}
      scenes[scene] = scene:on_step(function()
        return scene.time
      end) and true
    end
    collectgarbage()
    collectgarbage()
    assert.is_nil(next(scenes))
  end)
end)

describe("an edit", function()
  it("stays, and replay gives what a fresh scene with it would", function()
    local scene, swarm = scene_with_swarm { rate = 20 }
    scene:seek(2)
    swarm.start.speed = 5
    near(1, swarm:get(1).velocity:length())
    scene:replay()
    local fresh = scene_with_swarm { rate = 20, start = { lifetime = 100, speed = 5 } }
    fresh:seek(2)
    assert.same({ 2, fresh:hash() }, { scene.time, scene:hash() })
  end)

  it("of a field that a callback also sets is the value that seeking back restores", function()
    local scene = lepida.scene { ambient = 0.1 }
    scene:at(1, function()
      scene.ambient = 0.5
    end)
    scene:seek(2)
    scene.ambient = 0.9
    scene:seek(0)
    assert.equal(0.9, scene.ambient)
  end)

  it("stays even if a callback had set the same value", function()
    local scene, swarm = scene_with_swarm()
    scene:at(1, function()
      swarm.visible = false
    end)
    scene:seek(2)
    swarm.visible = false
    scene:seek(0)
    assert.is_false(swarm.visible)
  end)
end)

describe("checkpoints", function()
  -- A birth function counts how much of the scene is computed.
  local function heavy_scene()
    local scene, swarm = scene_with_swarm {
      bursts = { { time = 0, count = 20000 } },
      rate = 600,
      start = { lifetime = lepida.range(3, 40), speed = 1 },
      forces = { lepida.force.noise {}, lepida.force.drag {} },
    }
    local births = { count = 0 }
    scene:add(lepida.particles {
      rate = 100,
      material = lepida.material { effects = { lepida.effect.wobble {} } },
      custom = {
        phase = function(_, random)
          births.count = births.count + 1
          return random()
        end,
      },
    })
    return scene, swarm, births
  end

  local function hash_at(time, prepare)
    local scene, swarm = heavy_scene()
    scene.checkpoint_megabytes = 0
    if prepare then
      prepare(scene, swarm)
    end
    scene:seek(time)
    return scene:hash()
  end

  it("shorten every seek without changing the hash #slow", function()
    local scene, _, births = heavy_scene()
    scene:seek(12)
    for _, time in ipairs { 7.31, 11.99, 3, 10.5 } do
      births.count = 0
      scene:seek(time)
      assert.is_true(births.count <= 150, births.count)
      assert.equal(hash_at(time), scene:hash())
    end
  end)

  it("avoid repeating a long prewarm", function()
    local scene, swarm, births = heavy_scene()
    swarm.prewarm, scene:nodes()[2].prewarm = 4, 4
    scene:seek(2)
    births.count = 0
    scene:seek(0.5)
    assert.equal(50, births.count)
  end)

  it("restore what callbacks did, and going forward runs them again", function()
    local calls = 0
    local function add_callbacks(scene, swarm)
      scene:on_step(function(t)
        swarm.forces[1].strength = t
      end)
      scene:at(2, function()
        scene:add(lepida.particles { name = "late", rate = 30 })
      end)
      scene:at(6.5, function()
        calls = calls + 1
        scene:remove(scene:find "late")
      end)
    end
    local scene, swarm, births = heavy_scene()
    add_callbacks(scene, swarm)
    scene:seek(8)
    births.count = 0
    scene:seek(5.5)
    assert.is_true(births.count <= 150, births.count)
    near(5.5 - 1 / 60, swarm.forces[1].strength)
    assert.equal(105, scene:find("late").born)
    scene:seek(7)
    assert.equal(2, calls)
    assert.equal(hash_at(7, add_callbacks), scene:hash())
  end)

  it("are forgotten after an edit, but not after one of a material", function()
    local scene, swarm, births = heavy_scene()
    scene:seek(6)
    swarm.material.color = "#ff0000"
    births.count = 0
    scene:seek(5)
    assert.is_true(births.count <= 150, births.count)
    swarm.forces[2].amount = 0.1
    scene:seek(8)
    scene:seek(7.5)
    local function edit(_, other)
      other.forces[2].amount = 0.1
    end
    assert.equal(hash_at(7.5, edit), scene:hash())
  end)

  it("are forgotten after an edit of a record that a callback has removed", function()
    local function remove_forces_later(scene, swarm)
      scene:at(1, function()
        swarm.forces = {}
      end)
    end
    local scene, swarm = heavy_scene()
    local noise = swarm.forces[1]
    remove_forces_later(scene, swarm)
    scene:seek(4)
    noise.strength = 5
    scene:seek(3.5)
    local function edit(fresh, other)
      other.forces[1].strength = 5
      remove_forces_later(fresh, other)
    end
    assert.equal(hash_at(3.5, edit), scene:hash())
  end)

  it("stay within their budget by dropping every other one", function()
    local scene, _, births = heavy_scene()
    scene.checkpoint_megabytes = 0
    scene:seek(20)
    collectgarbage()
    local before = lepida.info().memory
    scene.checkpoint_megabytes = 6
    scene:replay()
    local taken = lepida.info().memory - before
    assert.is_true(taken > 3e6 and taken < 6.1e6, taken)
    births.count = 0
    scene:seek(19)
    assert.is_true(births.count < 1000, births.count)
    assert.equal(hash_at(19), scene:hash())
  end)
end)
