local lepida = require "lepida"
local support = require "support"

local collect = support.collect

-- Returns a new function that gives `value`, and that refers to whatever `captured` comes to hold.
local function giving(value, captured)
  return function() return captured and value or value end
end

local function swarm(custom)
  return lepida.particles { bursts = { { count = 1000 } }, custom = custom }
end

setup(function() lepida.on_warning(function() end) end) -- no effect reads the custom data
teardown(function() lepida.on_warning(nil) end)

describe("a birth function that refers to its own swarm and scene", function()
  local builds = {
    ["given to the constructor"] = function(scene, f) return scene:add(swarm { n = f }) end,
    ["in a swarm that is in no scene"] = function(_, f) return swarm { n = f } end,
    ["assigned later"] = function(scene, f)
      local own = scene:add(swarm())
      own.custom.n = f
      return own
    end,
    ["assigned by a callback"] = function(scene, f)
      local own = scene:add(swarm { n = f })
      scene:at(0.05, function() own.custom = { m = f } end)
      return own
    end,
    ["of a sub-emitter's child"] = function(scene, f)
      local child = swarm()
      local parent = scene:add(lepida.particles { sub_emitters = { { particles = child } } })
      child.custom.n = f
      return { scene:add(child), parent }
    end,
    ["of an object's parent"] = function(scene, f)
      local object = scene:add(lepida.object {})
      object.parent = scene:add(swarm { n = f })
      return object
    end,
  }
  for name, build in pairs(builds) do
    it(name .. " is freed with them", function()
      collect()
      local before = lepida.info().memory
      for _ = 1, 50 do
        local captured = { lepida.scene {} }
        captured[2] = build(captured[1], giving(1, captured))
        captured[1]:seek(0.1)
      end
      collect()
      assert.equal(before, lepida.info().memory)
    end)
  end

  it("is freed with a swarm that leaves a scene", function()
    local scene, alive = lepida.scene {}, setmetatable({}, { __mode = "k" })
    for _ = 1, 10 do
      local captured = {}
      captured[1] = scene:add(swarm { n = giving(1, captured) })
      alive[captured] = true
      scene:remove(captured[1])
    end
    collect()
    assert.is_nil(next(alive))
  end)
end)

describe("a birth function survives collection", function()
  local holders = {
    ["in a scene"] = function()
      local scene = lepida.scene {}
      scene:add(swarm { n = giving(7) })
      return function() return scene:nodes()[1] end
    end,
    ["in a scene, with its swarm closed"] = function()
      local scene = lepida.scene {}
      local own = scene:add(swarm())
      own.custom.n = giving(7)
      own:close()
      return function() return scene:nodes()[1] end
    end,
    ["in a swarm whose scene was closed"] = function()
      local scene = lepida.scene {}
      scene:add(swarm { n = giving(7) })
      collect()
      local own = scene:nodes()[1]
      scene:close()
      return function() return lepida.scene({}):add(own) end
    end,
    ["in a sub-emitter"] = function()
      local parent = lepida.particles { sub_emitters = { { particles = swarm { n = giving(7) } } } }
      return function() return lepida.scene({}):add(parent.sub_emitters[1].particles) end
    end,
    ["in a parent, when it is assigned late"] = function()
      local object = lepida.object { parent = swarm() }
      object.parent.custom.n = giving(7)
      return function() return lepida.scene({}):add(object.parent) end
    end,
    ["in what a seek back restores"] = function()
      local scene = lepida.scene {}
      scene:add(swarm { n = giving(7) })
      scene:at(1, function()
        scene:nodes()[1].custom.n = 1
        scene:remove(scene:nodes()[1])
      end)
      scene:seek(1)
      return function()
        scene:seek(0)
        return scene:nodes()[1]
      end
    end,
  }
  for name, hold in pairs(holders) do
    it(name, function()
      local fetch = hold()
      collect()
      local own = fetch()
      collect()
      assert.equal(7, own:get(1).custom.n)
    end)
  end
end)
