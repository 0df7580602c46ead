local lepida = require "lepida"
local pictures = require "pictures"
local saved_scene = require "saved_scene"
local support = require "support"

local build, hashes, play = saved_scene.build, saved_scene.hashes, saved_scene.play
local raises = support.raises

local function hash_after(scene, seconds)
  scene:seek(scene.time + seconds)
  return scene:hash()
end

local function names(scene)
  local list = {}
  for i, node in ipairs(scene:nodes()) do
    list[i] = node.name
  end
  return list
end

for _, live in ipairs { true, false } do
  describe(live and "a live scene's save" or "an ordinary scene's save", function()
    it("gives the same hash at every later frame in a new process, and the same bytes", function()
      local scene, game = build(live)
      play(game, 1, 101)
      assert.is_true(game.landings > 0)
      local folder = support.folder()
      support.write(folder.path .. "/save", scene:save())
      support.write(folder.path .. "/load.lua", ([[
        package.path = "tests/?.lua;" .. package.path
        local saved_scene, path = require "saved_scene", %q
        local scene, game = saved_scene.build(%s)
        scene:restore(io.open(path, "rb"):read "*a")
        io.write(saved_scene.hashes(game, 102, 160))
        io.open(path, "wb"):write(scene:save())
      ]]):format(folder.path .. "/save", tostring(live)))
      -- Memory that was never written differs between the two processes.
      local status, output, errors = support.shell(
        "MALLOC_PERTURB_=165 " .. support.lua_command() .. " " .. folder.path .. "/load.lua")
      assert.same({ 0, "" }, { status, errors })
      assert.equal(hashes(game, 102, 160), output)
      assert.is_true(scene:save() == support.read(folder.path .. "/save"))
    end)

    it("takes the scene itself back, to the latest save or an earlier one", function()
      local scene, game = build(live)
      play(game, 1, 20)
      local early = scene:save()
      local expected = hashes(game, 21, 70)
      local late = scene:save()
      local expected_later = hashes(game, 71, 135)
      scene:restore(late)
      assert.equal(expected_later, hashes(game, 71, 135))
      scene:restore(early)
      assert.equal(game.hand, scene:find "hand")
      assert.is_true(early == scene:save())
      assert.equal(expected, hashes(game, 21, 70))
    end)

    it("gives the same picture", function()
      local scene, game = build(live)
      play(game, 1, 63)
      local copy = build(live)
      local before = pictures.draw(copy)
      copy:restore(scene:save())
      local expected = pictures.draw(scene)
      assert.is_true(pictures.differing(expected, before, 0) > 50)
      assert.equal(0, pictures.differing(expected, pictures.draw(copy), 0))
    end)

    it("can be made at time 0", function()
      local scene, game = build(live)
      local copy, copied_game = build(live)
      copy:restore(scene:save())
      assert.equal(hashes(game, 1, 30), hashes(copied_game, 1, 30))
    end)

    it("holds a node that the game added, and drops one that it removed", function()
      local function script()
        local scene = lepida.scene { live = live }
        scene:add(lepida.particles { name = "old", rate = 30 })
        return scene, scene:add(lepida.object { name = "stays" })
      end
      local scene, stays = script()
      scene:seek(1)
      scene:remove(scene:find "old")
      scene:add(lepida.particles {
        name = "new",
        parent = stays,
        rate = 30,
        mesh = lepida.mesh.sphere { segments = 3 },
        material = lepida.material {
          texture = lepida.texture.glow { size = 4 },
          blend = "additive",
          effects = { lepida.effect.twist {} },
        },
        start = { speed = lepida.choice { 1, 2, weights = { 1, 3 } } },
        behaviors = { lepida.behavior.follow { target = lepida.particles {} } },
      })
      scene:seek(2)
      support.collect()
      local bytes, expected = scene:save(), hash_after(scene, 1)
      local image = pictures.draw(scene)
      scene:close()
      support.collect()
      local copy, copied_stays = script()
      copy:restore(bytes)
      assert.same({ "stays", "new" }, names(copy))
      assert.equal(copied_stays, copy:find("new").parent)
      assert.equal(expected, hash_after(copy, 1))
      assert.equal(0, pictures.differing(image, pictures.draw(copy), 0))
    end)

    it("leaves a node that it drops as removed, so that a swarm does not follow it", function()
      local function script()
        local scene = lepida.scene { live = live }
        local swarm = scene:add(lepida.particles { rate = 10, start = { speed = 0 } })
        return scene, swarm, scene:add(lepida.object { position = { 5, 0, 0 } })
      end
      local scene, _, removed = script()
      scene:seek(1)
      scene:remove(removed)
      local copy, swarm, bait = script()
      copy:restore(scene:save())
      swarm.behaviors = { lepida.behavior.follow { target = bait } }
      copy:seek(2)
      assert.equal(0, swarm:get(1).position.x)
    end)

    it("uses what the script holds for what a callback has put in the scene", function()
      local function script()
        local scene = lepida.scene { live = live }
        local gust = lepida.force.wind { velocity = { 1, 0, 0 } }
        local late = lepida.particles { rate = 20 }
        scene:at(0.2, function() scene:add(late).forces = { gust } end)
        scene:at(0.4, function() gust.velocity = { 2, 0, 0 } end)
        scene:at(1, function() late.rate, gust.velocity = 50, { 0, 0, 3 } end)
        return scene
      end
      local scene, copy = script(), script()
      scene:seek(0.5)
      copy:restore(scene:save())
      assert.equal(hash_after(scene, 1), hash_after(copy, 1))
    end)

    it("holds parents that have changed places", function()
      local function script()
        local scene = lepida.scene { live = live }
        local a = scene:add(lepida.object {})
        return scene, a, scene:add(lepida.object { parent = a })
      end
      local scene, a, b = script()
      b.parent = nil
      a.parent = b
      local copy, copied_a, copied_b = script()
      copy:restore(scene:save())
      assert.equal(copied_b, copied_a.parent)
      assert.is_nil(copied_b.parent)
    end)
  end)
end

describe("a save", function()
  it("holds the steering that a large flock keeps between steps", function()
    local function script()
      local scene = lepida.scene {}
      scene:add(lepida.particles {
        bursts = { { count = 10100 } },
        shape = lepida.shape.sphere { radius = 25 },
        behaviors = { lepida.behavior.flock {} },
      })
      return scene
    end
    local scene, copy = script(), script()
    scene:seek(3 / 60)
    copy:restore(scene:save())
    assert.equal(hash_after(scene, 2 / 60), hash_after(copy, 2 / 60))
  end)

  it("holds particles that are still being laid flat", function()
    local function script()
      local scene = lepida.scene {}
      scene:add(lepida.particles {
        position = { 0, 0.1, 0 },
        rate = 60,
        start = { rotation = { 50, 0, 0 }, speed = 0 },
        forces = { lepida.force.gravity {} },
        colliders = { lepida.collider.plane { bounce = 0, lay_flat = true } },
      })
      return scene
    end
    local scene, loaded = script(), script()
    scene:seek(0.5)
    loaded:restore(scene:save())
    scene:seek(1)
    loaded:seek(1)
    assert.equal(scene:hash(), loaded:hash())
  end)

  it("of a looping scene goes on looping", function()
    local function script()
      local scene = lepida.scene { loop = 1 }
      scene:add(lepida.particles { rate = 20, start = { lifetime = 0.5, speed = 1 } })
      return scene
    end
    local scene, copy = script(), script()
    scene:seek(2.31)
    copy:restore(scene:save())
    assert.equal(hash_after(scene, 1.5), hash_after(copy, 1.5))
  end)

  it("of a live scene needs a later mesh, function or callback to be there again", function()
    local function script()
      return lepida.scene { live = true }
    end
    local function add_later(scene)
      local swarm = scene:add(lepida.particles {
        name = "moths",
        rate = 30,
        material = lepida.material { effects = { lepida.effect.flap {} } },
        custom = { phase = function(id) return id end },
      })
      return swarm
    end
    local function triangle()
      return lepida.mesh.new { positions = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 7, 0 } } }
    end
    local scene = script()
    scene:seek(1)
    local moths = add_later(scene)
    moths.mesh = triangle()
    scene:at(3, function() scene:remove(moths) end)
    scene:seek(2)
    local bytes, expected = scene:save(), hash_after(scene, 0.5)
    scene:close()
    moths:close()
    support.collect()
    local copy = script()
    local function restore() copy:restore(bytes) end
    raises(restore, "needs a mesh that does not exist here, for particles.mesh of 'moths'")
    local mesh = triangle()
    raises(restore, "needs a function", "particles.custom.phase of 'moths'")
    moths = add_later(copy)
    raises(restore, "needs a callback at 3 s that was added at 1 s")
    copy:at(3, function() copy:remove(moths) end)
    restore()
    assert.equal(mesh, moths.mesh)
    assert.equal(expected, hash_after(copy, 0.5))
    copy:seek(3)
    assert.same({}, copy:nodes())
  end)

  it("that is the latest brings back the very nodes and callbacks that are gone", function()
    local scene, deaths = lepida.scene { live = true }, 0
    scene:seek(1)
    local twins = {}
    for i = 1, 2 do
      twins[i] = scene:add(lepida.particles {
        bursts = { { count = 2 } },
        start = { lifetime = 1 },
      })
    end
    twins[2]:on_events("death", function(events) deaths = deaths + #events end)
    scene:at(2.5, function() scene:remove(twins[2]) end)
    local bytes = scene:save()
    for round = 1, 2 do
      scene:seek(3)
      scene:remove(twins[1])
      assert.same({ 2 * round, 0 }, { deaths, #scene:nodes() })
      support.collect()
      scene:restore(bytes)
      assert.same(twins, scene:nodes())
    end
  end)

  it("of an ordinary scene runs the callbacks that make what it needs, and no more", function()
    local steps = 0
    local function script()
      local scene, late = lepida.scene {}, nil
      scene:on_step(function() steps = steps + 1 end)
      scene:at(0.25, function()
        late = scene:add(lepida.particles { rate = 30 })
        scene:at(0.5, function()
          scene:at(3, function() late:emit { count = 5 } end)
        end)
      end)
      return scene
    end
    local scene, copy = script(), script()
    scene:seek(2)
    steps = 0
    copy:restore(scene:save())
    assert.same({ 2, 31 }, { copy.time, steps })
    assert.equal(hash_after(scene, 2), hash_after(copy, 2))
  end)

  it("is where an ordinary scene seeks back to, and seeking to before it undoes it", function()
    local function script()
      local scene = lepida.scene {}
      return scene, scene:add(lepida.particles { rate = 30 })
    end
    local scene, swarm = script()
    scene:seek(1)
    swarm.rate = 60
    scene:add(lepida.object {})
    scene:seek(2)
    local copy, copied = script()
    copy:restore(scene:save())
    copy:seek(4)
    copy:seek(3)
    assert.same({ 150, 60, 2 }, { copied.born, copied.rate, #copy:nodes() })
    copy:seek(1.5)
    assert.same({ 45, 30, 1 }, { copied.born, copied.rate, #copy:nodes() })
  end)

  it("cannot be made or restored inside a callback", function()
    local scene = lepida.scene { live = true }
    local bytes = scene:save()
    scene:at(0.1, function() scene:save() end)
    scene:at(0.3, function() scene:restore(bytes) end)
    raises(function() scene:step(0.2) end, "cannot be called inside a callback")
    raises(function() scene:step(0.2) end, "cannot be called inside a callback")
  end)
end)
