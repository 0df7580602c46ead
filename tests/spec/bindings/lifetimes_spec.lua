-- Object lifetimes when scripts close handles, or the collector runs, in the middle of a call.
local lepida = require "lepida"
local support = require "support"

local raises = support.raises

local function memory()
  support.collect()
  return lepida.info().memory
end

local function run_in_finalizer(action)
  local outcome
  support.finalized_by(function()
    outcome = table.pack(pcall(action))
  end)
  memory()
  return table.unpack(outcome, 1, outcome.n)
end

describe("a swarm", function()
  it("keeps its scene, and therefore its particles, from being collected", function()
    local function through_scene(get_swarm)
      local scene = lepida.scene()
      scene:add(lepida.particles { name = "a", bursts = { { count = 5 } } })
      memory()
      return get_swarm(scene)
    end
    local added = lepida.scene():add(lepida.particles { bursts = { { count = 5 } } })
    local found = through_scene(function(scene)
      return scene:find "a"
    end)
    memory()
    assert.same({ 5, 5 }, { added.count, found.count })
  end)

  it("releases a scene that it was removed from", function()
    local scenes, swarm = setmetatable({ lepida.scene() }, { __mode = "v" }), lepida.particles()
    scenes[1]:remove(scenes[1]:add(swarm))
    memory()
    assert.is_nil(scenes[1])
    assert.equal(0, swarm.count)
  end)
end)

describe("a callback", function()
  it("that assigns to its own scene, or to another, leaks neither", function()
    local function play()
      local scenes = { lepida.scene(), lepida.scene() }
      for i, scene in ipairs(scenes) do
        scene:add(lepida.particles { bursts = { { count = 20000 } } }) -- enough for checkpoints
        scene:at(0.1, function()
          scene.ambient, scenes[3 - i].ambient_color = 0.5, "#ff0000"
        end)
        scene:seek(3)
        scene:seek(2.5)
        assert.equal(0.5, scene.ambient)
        scene:seek(0)
        assert.equal(0.25, scene.ambient)
        scene:seek(2.5)
      end
    end
    local before = memory()
    play()
    assert.equal(before, memory())
  end)

  it("cannot reconfigure the thread pool during a seek", function()
    local scene = lepida.scene()
    scene:at(0.1, function()
      lepida.configure { threads = 1 }
    end)
    raises(function()
      scene:seek(1)
    end, "configure cannot be called inside a callback")
  end)
end)

describe("a __gc function", function()
  it("cannot change a scene, and its close calls do nothing", function()
    local scene = lepida.scene()
    local ok, message = run_in_finalizer(function()
      scene.ambient = 1
    end)
    assert.is_false(ok)
    assert.matches("a __gc function may not touch the scene", message, 1, true)
    assert.is_true(run_in_finalizer(function()
      scene:close()
    end))
    assert.equal(0.25, scene.ambient)
  end)

  it("that resurrects a handle finds it closed, even before the handle's own __gc runs", function()
    support.tune_collector(200, 100, 13)
    local saved
    do
      local mesh = lepida.mesh.box()
      for _ = 1, 1000 do -- these finalizers run between the other two
        support.finalized_by(function() return mesh end)
      end
      support.finalized_by(function()
        saved = mesh
      end)
    end
    support.tune_collector(200, 1, 1)
    repeat
      collectgarbage "step"
    until saved
    collectgarbage "stop"
    local ok, message = pcall(function()
      return saved.vertex_count
    end)
    collectgarbage "restart"
    support.tune_collector(200, 100, 13)
    assert.is_false(ok)
    assert.matches("the mesh is closed", message)
  end)
end)

it("an on_edit handler may close the edited object", function()
  local object = lepida.object()
  lepida.on_edit(function(owner)
    owner:close()
  end)
  finally(function()
    lepida.on_edit(nil)
  end)
  object.material = lepida.material()
  assert.matches("closed", tostring(object))
end)

it("a key's __tostring may close the list that is being indexed", function()
  local material = lepida.material { effects = { lepida.effect.wobble() } }
  local key = setmetatable({}, {
    __tostring = function()
      material:close()
      return "key"
    end,
  })
  raises(function()
    material.effects[key] = lepida.effect.wobble()
  end, "the material is closed")
end)
