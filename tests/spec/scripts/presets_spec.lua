local lepida = require "lepida"
local pictures = require "pictures"
local presets = require "lepida.presets"
local support = require "support"
local swarms = require "swarms"

local function add(options)
  local scene = lepida.scene {}
  return scene, scene:add(presets.butterflies(options))
end

describe("the preset's own options", function()
  it("can be inherited through __index", function()
    local defaults = { count = 7, species = "monarch", texture_size = 16 }
    local scene, swarm = add(setmetatable({ size = 1 }, { __index = defaults }))
    scene:step(0.1)
    assert.equal(7, swarm.count)
    assert.equal(1, #swarm.mesh.values)
  end)
end)

describe("the preset's emitter", function()
  for name, case in pairs {
    ["a burst"] = { 5, { bursts = { { time = 5, count = 7 } } } },
    ["a delay"] = { 1, { count = 7, delay = 1 } },
  } do
    it("is on time with " .. name, function()
      local scene, swarm = add(case[2])
      scene:seek(case[1] - 0.02)
      assert.equal(0, swarm.count)
      scene:seek(case[1] + 0.02)
      assert.equal(7, swarm.count)
    end)
  end

  it("tells a listener of each birth", function()
    local scene, swarm = add { count = 7 }
    local times = {}
    swarm:on_events("birth", function(events)
      for _, event in ipairs(events) do
        times[#times + 1] = event.time
      end
    end)
    scene:seek(0.1)
    assert.same({ 0, 0, 0, 0, 0, 0, 0 }, times)
  end)

  it("has its butterflies flying from the start", function()
    local scene, swarm = add { count = 50, size = 1 }
    scene:seek(0.05)
    swarms.all(swarms.vectors(swarm, "velocity"), function(v) return v:length() > 1 end)
  end)
end)

describe("the preset's textures", function()
  it("are shared by all its swarms, in memory and in a renderer", function()
    local scene, first = add { count = 10 }
    pictures.draw(scene, 32)
    collectgarbage()
    local before = lepida.info().memory
    for _ = 2, 30 do
      local swarm = scene:add(presets.butterflies { count = 10 })
      assert.equal(first.material.texture, swarm.material.texture)
      collectgarbage()
    end
    pictures.draw(scene, 32)
    local one_texture = 512 * 512 * 4
    assert.is_true(lepida.info().memory - before < 29 * one_texture)
  end)

  it("survive a script that closes them", function()
    local scene, swarm = add { count = 10, species = "monarch" }
    local picture = pictures.draw(scene, 32):bytes()
    swarm.material.texture.values[1]:close()
    swarm.material.texture:close()
    assert.equal(picture, pictures.draw(add { count = 10, species = "monarch" }, 32):bytes())
  end)
end)

describe("a bad option of the preset", function()
  for call, words in pairs {
    ["{ cuont = 60 }"] = "unknown option 'cuont'; did you mean 'count'?",
    ["{ speceis = 'monarch' }"] = "did you mean 'species'?",
    ["{ prewram = 1 }"] = "did you mean 'prewarm'?",
    ["{ speed = 1 }"] = "start",
    ["{ size = 'big' }"] = "size must be a number",
    ["(60)"] = "must be a table",
  } do
    it("names the user's line and the cause: " .. call, function()
      local script = assert(load("local presets = ...\npresets.butterflies " .. call, "@my.lua"))
      assert.matches("^my%.lua:2: ", support.raises(function() script(presets) end, words))
    end)
  end
end)
