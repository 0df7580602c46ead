-- What a game's Lua state needs from the module, on either Lua.
local compat = require "lepida.compat"
local lepida = require "lepida"
local support = require "support"

local function run(code)
  local _, output, errors = support.shell(support.lua_command() .. " -e " .. support.quote(code))
  return output .. errors
end

describe("the module", function()
  it("needs no other Lua package, and changes no global or standard library", function()
    assert.equal("", run [[
      package.path = ""
      local function snapshot()
        local all = {}
        for name, value in pairs(_G) do
          all[name] = value
          for key, item in pairs(type(value) == "table" and value or {}) do
            all[name .. "." .. key] = item
          end
        end
        return all
      end
      local before = snapshot()
      local scene = require("lepida").scene {}
      scene:add(require("lepida.presets").butterflies { count = 2, texture_size = 16 })
      scene:step(0.1)
      for _, name in ipairs { "compat", "input", "plants", "testing" } do
        require("lepida." .. name)
      end
      local after = snapshot()
      for _, names in ipairs { before, after } do
        for name in pairs(names) do
          assert(before[name] == after[name], name)
        end
      end]])
  end)

  it("outlives the coroutine that loaded it", function()
    assert.equal("3\n", run [[
      local lepida, swarm = coroutine.wrap(function()
        local lepida = require "lepida"
        lepida.on_warning(function() end)
        return lepida, lepida.particles { custom = { n = function() return 3 end } }
      end)()
      collectgarbage() collectgarbage()
      lepida.scene {}:add(swarm)
      print(("%g"):format(swarm:get(swarm:emit {}).custom.n))
      swarm.custom = {}
      collectgarbage() collectgarbage()]])
  end)

  it("tells a stopped collector from a __gc function", function()
    local scene = lepida.scene {}
    finally(function() collectgarbage "restart" end)
    collectgarbage "stop"
    scene:step(0.5)
    local ok, message
    support.finalized_by(function() ok, message = pcall(scene.step, scene, 1) end)
    support.collect()
    assert.is_false(ok)
    assert.matches("a __gc function may not touch the scene", message, 1, true)
    assert.equal(0.5, scene.time)
  end)

  it("makes no garbage in a step with a callback", function()
    support.stop_compiler()
    local scene, steps = lepida.scene {}, 0
    scene:on_step(function() steps = steps + 1 end)
    local function play()
      local before = collectgarbage "count"
      for _ = 1, 20 do
        scene:step(1 / 60)
      end
      return collectgarbage "count" - before
    end
    finally(function() collectgarbage "restart" end)
    collectgarbage "stop"
    local garbage
    for _ = 1, 2 do -- the first time, Lua's own stack may grow
      garbage = play()
    end
    assert.equal(0, garbage)
    assert.equal(40, steps)
  end)
end)

describe("lepida.pairs", function()
  local function items_of(container)
    local items = {}
    for key, item in lepida.pairs(container) do
      items[#items + 1] = { key, item }
    end
    return items
  end

  it("iterates over a list in order, a map and a table", function()
    lepida.on_warning(function() end)
    finally(function() lepida.on_warning(nil) end)
    local drag, wind = lepida.force.drag {}, lepida.force.wind {}
    local swarm = lepida.particles { forces = { drag, wind }, custom = { phase = 2 } }
    assert.same({ { 1, drag }, { 2, wind } }, items_of(swarm.forces))
    assert.same({ { "phase", 2 } }, items_of(swarm.custom))
    assert.same({ { "a", 1 } }, items_of { a = 1 })
  end)

  it("rejects anything else", function()
    support.raises(function() lepida.pairs(3) end, "expected a list, a map or a table")
  end)
end)

describe("compat", function()
  it("using closes its resource after a return or an error", function()
    local kept, failed = lepida.mesh.box(), lepida.mesh.box()
    assert.same({ 12, nil, 3, n = 3 },
      compat.pack(compat.using(kept, function(mesh) return mesh.triangle_count, nil, 3 end)))
    local err = {}
    assert.equal(err, select(2, pcall(compat.using, failed, function() error(err) end)))
    assert.same({ "lepida.mesh (closed)", "lepida.mesh (closed)" },
      { tostring(kept), tostring(failed) })
  end)

  it("utf8_length counts characters, and rejects what Unicode does", function()
    assert.equal(5, compat.utf8_length "a\0é나🦋")
    for _, text in ipairs { "\x80", "\xC0\x80", "\xE2\x82", "\xED\xA0\x80", "\xF4\x90\x80\x80" } do
      assert.is_nil(compat.utf8_length(text))
    end
  end)

  it("tointeger takes only whole numbers", function()
    assert.equal("-3", tostring(compat.tointeger(-3.0)))
    for _, value in ipairs { 0.5, math.huge, 0 / 0, 2 ^ 63, "1" } do
      assert.is_nil(compat.tointeger(value))
    end
  end)
end)
