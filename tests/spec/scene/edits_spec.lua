local lepida = require "lepida"
local swarms = require "swarms"

local force = lepida.force

local function items(collection)
  local copy = {}
  for key, value in lepida.pairs(collection) do
    copy[key] = value
  end
  return copy
end

describe("checkpoints after an edit", function()
  local function edited_scene()
    local scene, swarm = swarms.burst(20000, { forces = { force.gravity {} } })
    local steps = { count = 0 }
    scene:on_step(function() steps.count = steps.count + 1 end)
    scene:seek(1)
    swarm.forces[1] = force.drag {}
    return scene, steps
  end

  it("make a seek back short, and return to what was played", function()
    local scene, steps = edited_scene()
    scene:seek(9)
    local hash = scene:hash()
    scene:seek(10)
    steps.count = 0
    scene:seek(9)
    assert.equal(hash, scene:hash())
    assert.is_true(steps.count <= 60, steps.count)
  end)

  it("are not used once the scene has been re-simulated from time 0", function()
    local scene, swarm = swarms.burst(20000, { forces = { force.gravity {} } })
    scene:seek(1)
    swarm.forces = {}
    scene:seek(6)
    scene:seek(0.5)
    scene:seek(5.5)
    local fresh = swarms.burst(20000, {})
    fresh:seek(5.5)
    assert.equal(fresh:hash(), scene:hash())
  end)
end)

describe("an edit of what callbacks added and removed reaches a seek back", function()
  local function check(edit, add_callbacks)
    local scene, swarm = swarms.burst(20000, { start = { speed = 1 } })
    add_callbacks(scene, swarm)
    scene:seek(4)
    scene:seek(3.5)
    local before = scene:hash()
    scene:seek(4)
    edit()
    scene:seek(3.5)
    local hash = scene:hash()
    scene:replay()
    assert.equal(scene:hash(), hash)
    assert.are_not.equal(before, hash)
  end

  it("for a force", function()
    local noise = force.noise {}
    check(function() noise.strength = 9 end, function(scene, swarm)
      scene:at(0.5, function() swarm.forces[1] = noise end)
      scene:at(1, function() swarm.forces[1] = nil end)
    end)
  end)

  it("for a node", function()
    local other = lepida.particles { rate = 10 }
    check(function() other.start.lifetime = 0.1 end, function(scene, swarm)
      scene:at(0.5, function() scene:add(other) end)
      scene:at(1, function()
        swarm:kill(other.count)
        scene:remove(other)
      end)
    end)
  end)
end)

describe("an edit of one item leaves out what callbacks did to the others", function()
  setup(function() lepida.on_warning(function() end) end)
  teardown(function() lepida.on_warning(nil) end)

  local a, b, c, x, y = force.drag {}, force.drag {}, force.drag {}, force.drag {}, force.drag {}
  local names = { [a] = "a", [b] = "b", [c] = "c", [x] = "x", [y] = "y" }
  local cases = {
    { "both replace", { 1, x }, { 2, y }, "ayc" },
    { "both replace the same item", { 1, x }, { 1, x }, "xbc" },
    { "both append", { 4, x }, { 5, y }, "abcy" },
    { "the callback removes", { 1 }, { 1, y }, "ayc" },
    { "the edit removes", { 1, x }, { 2 }, "ac" },
  }
  for _, case in ipairs(cases) do
    it("in a list, when " .. case[1], function()
      local scene, swarm = swarms.scene { forces = { a, b, c } }
      scene:at(1, function() swarm.forces[case[2][1]] = case[2][2] end)
      scene:seek(2)
      swarm.forces[case[3][1]] = case[3][2]
      scene:seek(0)
      local result = ""
      for i = 1, #swarm.forces do
        result = result .. names[swarm.forces[i]]
      end
      assert.equal(case[4], result)
    end)
  end

  it("in a map, over several edits", function()
    local scene, swarm = swarms.scene { custom = { a = 1, b = 2, c = 3 } }
    scene:at(1, function() swarm.custom.a, swarm.custom.d = 10, 40 end)
    scene:seek(2)
    swarm.custom.b, swarm.custom.e = 20, 50
    scene:step(1)
    swarm.custom.c = nil
    scene:seek(0)
    assert.same({ a = 1, b = 20, e = 50 }, items(swarm.custom))
  end)

  it("in a group that a callback replaced", function()
    local scene, swarm = swarms.scene { start = { size = 2, speed = 3 } }
    scene:at(1, function() swarm.start = { size = 20, speed = 30 } end)
    scene:seek(2)
    swarm.start.speed = 4
    scene:seek(0)
    assert.same({ 2, 4 }, { swarm.start.size, swarm.start.speed })
  end)

  it("but an edit of the whole list replaces all of it", function()
    local scene, swarm = swarms.scene { custom = { a = 1, b = 2 } }
    scene:at(1, function() swarm.custom.a = 10 end)
    scene:seek(2)
    swarm.custom = { a = 10 }
    swarm.custom.c = 3
    scene:seek(0)
    assert.same({ a = 10, c = 3 }, items(swarm.custom))
  end)
end)

it("prewarm uses the emitter's own duration once a loop is turned off", function()
  local options = { rate = 10, duration = 3, looping = true, prewarm = true }
  options.start = { lifetime = 4 }
  local scene = swarms.scene(options, { loop = 2 })
  scene:seek(0.5)
  scene.loop = nil
  local fresh = swarms.scene(options)
  fresh:seek(0.5)
  assert.equal(fresh:hash(), scene:hash())
end)
