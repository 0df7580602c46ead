local lepida = require "lepida"

-- Returns 1 to `count` in a fixed, scrambled order. 7919 is a prime that does not divide `count`.
local function scrambled(count)
  local list = {}
  for i = 1, count do
    list[i] = i * 7919 % count + 1
  end
  return list
end

describe("many callbacks", function()
  it("fire by time and then in the order added, unless cancelled, also after a rewind", function()
    local scene, cues, expected, fired = lepida.scene {}, {}, {}, nil
    local order = scrambled(10000)
    for i, number in ipairs(order) do
      cues[i] = scene:at(0.5 + math.floor(number / 4) / 100, function() fired[#fired + 1] = i end)
    end
    for i in ipairs(order) do
      if i % 3 == 0 then
        expected[#expected + 1] = i
      else
        cues[i]:cancel()
      end
    end
    table.sort(expected, function(a, b)
      return math.floor(order[a] / 4) * 1e5 + a < math.floor(order[b] / 4) * 1e5 + b
    end)
    for _ = 1, 2 do
      fired = {}
      scene:seek(26)
      assert.same(expected, fired)
      scene:seek(0)
    end
  end)

  it("may each ask for a later one at the same moment", function()
    local scene, count = lepida.scene {}, 0
    local function later() count = count + 1 end
    for _ = 1, 20000 do
      scene:at(1, function() scene:at(2, later) end)
    end
    scene:seek(2)
    assert.equal(20000, count)
  end)

  it("hear only their own swarm, until they are cancelled", function()
    local scene, heard, cues = lepida.scene {}, {}, {}
    for i = 1, 50 do
      local swarm = scene:add(lepida.particles { rate = i })
      heard[i] = 0
      cues[i] = swarm:on_events("birth", function(events) heard[i] = heard[i] + #events end)
    end
    for i = 1, 50, 2 do
      cues[i]:cancel()
    end
    scene:seek(1)
    for i = 1, 50 do
      assert.equal(i % 2 == 0 and i or 0, heard[i])
    end
  end)
end)

describe("many nodes", function()
  local function fill(scene, count)
    local objects = {}
    for i = 1, count do
      objects[i] = scene:add(lepida.object { name = tostring(i) })
    end
    return objects
  end

  local function assert_holds(scene, expected)
    local nodes = scene:nodes()
    assert.equal(#expected, #nodes)
    for i, node in ipairs(nodes) do
      assert(node == expected[i], "the nodes are out of order")
    end
  end

  it("keep their order when others are removed in any order", function()
    local scene, kept = lepida.scene {}, {}
    local objects = fill(scene, 20000)
    for _, i in ipairs(scrambled(#objects)) do
      if i % 5 ~= 0 then
        scene:remove(objects[i])
      end
    end
    for i = 5, #objects, 5 do
      kept[#kept + 1] = objects[i]
    end
    assert_holds(scene, kept)
    assert.is_nil(scene:find "1")
    assert.equal(objects[5], scene:find "5")
  end)

  it("return in order when a seek undoes their removal by callbacks", function()
    local scene = lepida.scene {}
    local objects = fill(scene, 1000)
    scene:at(1, function()
      for _, i in ipairs(scrambled(#objects)) do
        scene:remove(objects[i])
      end
      scene:add(objects[7])
      scene:add(objects[3])
    end)
    scene:seek(1)
    assert_holds(scene, { objects[7], objects[3] })
    scene:seek(0)
    assert_holds(scene, objects)
  end)

  it("use no more memory for being added and removed again and again", function()
    local scene, object = lepida.scene {}, lepida.object {}
    fill(scene, 10)
    local function allocations()
      local before = lepida.info().allocations
      for _ = 1, 1000 do
        scene:remove(scene:add(object))
      end
      return lepida.info().allocations - before
    end
    allocations()
    assert.equal(0, allocations())
  end)
end)

describe("many parents of one swarm", function()
  it("each spawn in it, in the order of the scene", function()
    local scene = lepida.scene {}
    local child = scene:add(lepida.particles { rate = 0, start = { speed = 0 } })
    for i = 1, 1000 do
      scene:add(lepida.particles {
        position = { i, 0, 0 },
        bursts = { { count = 1 } },
        start = { lifetime = 0.05, speed = 0 },
        sub_emitters = { { particles = child }, { particles = child, count = 2 } },
      })
    end
    scene:seek(0.1)
    local positions = child:get_all "position"
    assert.equal(3000, child.count)
    for i = 1, 3000 do
      assert.equal(math.floor((i + 2) / 3), positions[3 * i - 2])
    end
  end)
end)
