local lepida = require "lepida"
local pictures = require "pictures"
local presets = require "lepida.presets"
local support = require "support"

local near, raises = support.near, support.raises
local FRAME = 1 / 60
local FLAPPING = lepida.material { effects = { lepida.effect.flap {} } }

local function live_at(time, options)
  options = options or {}
  options.live = true
  local scene = lepida.scene(options)
  scene:seek(time)
  return scene
end

local function play(scene, seconds)
  for _ = 1, math.floor(seconds / FRAME + 0.5) do
    scene:step(FRAME)
  end
end

local function memory()
  for _ = 1, 3 do
    collectgarbage()
  end
  return lepida.info().memory
end

describe("a live scene", function()
  it("refuses to go back, replay or loop, and stays as it was", function()
    local scene = live_at(0)
    scene:add(lepida.particles { rate = 60 })
    play(scene, 1)
    local hash = scene:hash()
    raises(function() scene:seek(0.5) end, "a live scene cannot go back from 1 s to 0.5 s")
    raises(function() scene:replay() end, "a live scene cannot replay")
    raises(function() scene.loop = 2 end, "a live scene cannot have a loop")
    raises(function() lepida.scene { live = true, loop = 2 } end, "cannot have a loop")
    raises(function() scene.live = false end, "only to the constructor")
    assert.equal(hash, scene:hash())
  end)

  it("refuses the edits that would need a re-simulation", function()
    local scene = lepida.scene { live = true }
    local swarm = scene:add(lepida.particles { rate = 60 })
    scene.seed, swarm.space = 3, "local"
    play(scene, 0.5)
    raises(function() scene.seed = 4 end, "cannot change its seed or step_rate")
    raises(function() scene.step_rate = 30 end, "cannot change its seed or step_rate")
    raises(function() swarm.space = "world" end, "space cannot change")
    assert.equal(30, swarm.born)
  end)

  it("simulates a script as an ordinary scene does", function()
    local function hash(live)
      local scene = lepida.scene { live = live, seed = 5 }
      local sparks = scene:add(lepida.particles { start = { lifetime = 0.3 } })
      local swarm = scene:add(lepida.particles {
        rate = 100,
        prewarm = 1,
        start = { lifetime = 0.5, speed = 2 },
        forces = { lepida.force.noise {} },
        sub_emitters = { { on = "death", particles = sparks, count = 2 } },
      })
      scene:on_step(function(t) swarm.position = { t, 0, 0 } end)
      play(scene, 1)
      return scene:hash()
    end
    assert.equal(hash(false), hash(true))
  end)

  it("begins bursts, delays and prewarming when a swarm is added", function()
    local scene = live_at(600)
    local burst = scene:add(lepida.particles {
      bursts = { { count = 50 } },
      start = { lifetime = 1 },
    })
    local delayed = scene:add(lepida.particles { rate = 60, delay = 0.5 })
    local warm = scene:add(lepida.particles { rate = 60, prewarm = 2 })
    assert.same({ 50, 0, 120 }, { burst.count, delayed.born, warm.born })
    play(scene, 1)
    assert.same({ 0, 30, 180 }, { burst.count, delayed.born, warm.born })
  end)

  it("begins a swarm again when it is added again, and restarts no other", function()
    local scene = live_at(0)
    local sparks = scene:add(lepida.particles { start = { lifetime = 100 } })
    local rocket = lepida.particles {
      bursts = { { count = 1 } },
      start = { lifetime = 0.25 },
      sub_emitters = { { on = "death", particles = sparks, count = 10 } },
    }
    for round = 1, 3 do
      scene:add(rocket)
      play(scene, 0.5)
      scene:remove(rocket)
      assert.equal(10 * round, sparks.count)
    end
  end)

  it("reads curves over time at the scene's time", function()
    local scene = live_at(10)
    local node = scene:add(lepida.object { scale = lepida.curve { { 0, 0 }, { 20, 4 } } })
    near({ 2, 2, 2 }, scene:value(node, "scale"))
  end)

  it("starts clocks and sweeps at 0, and moves as precisely after a month", function()
    local function run(time)
      local scene = live_at(time)
      local swarm = scene:add(lepida.particles {
        rate = 30,
        material = FLAPPING,
        custom = { speed_offset = 1.5 },
        shape = lepida.shape.circle { order = "loop", thickness = 0 },
        start = { lifetime = 1 },
        forces = { lepida.force.gravity {} },
      })
      play(scene, 0.4)
      return pictures.renderer():vertices(scene, swarm, 2)
    end
    local expected = run(0)
    for i, vertex in ipairs((run(30 * 86400 + 7 / 60))) do
      near(expected[i], vertex, 1e-4)
    end
  end)

  it("has noise that changes a little at every step after a month", function()
    local scene = live_at(30 * 86400)
    local swarm = scene:add(lepida.particles {
      bursts = { { count = 1 } },
      start = { speed = 0 },
      forces = { lepida.force.noise {} },
    })
    local function acceleration()
      swarm:set(1, { velocity = { 0, 0, 0 }, position = { 0.3, 0.4, 0.5 } })
      scene:step(FRAME)
      return swarm:get(1).velocity * 60
    end
    local last = acceleration()
    for _ = 1, 10 do
      local now = acceleration()
      local change = (now - last):length()
      assert.is_true(change > 1e-4 and change < 0.2, change)
      last = now
    end
  end)

  it("shares a preset's mesh and textures while the game keeps its own texture", function()
    local function make(texture)
      return presets.butterflies { count = 1, species = { texture = texture } }
    end
    local scene = live_at(0)
    make(pictures.disc(16))
    memory()
    scene:step(FRAME)
    local before, texture = memory(), pictures.disc(128)
    local a, b = make(texture), make(texture)
    assert.equal(a.material.texture, b.material.texture)
    assert.equal(a.mesh.values[1], b.mesh.values[1])
    for _, resource in ipairs { a, b, texture } do
      resource:close()
    end
    memory()
    scene:step(FRAME)
    assert.near(before, memory(), 128 * 128)
  end)

  it("does not restart a swarm that is edited at time 0", function()
    local scene = live_at(0)
    local swarm = scene:add(lepida.particles { bursts = { { count = 1 } }, start = { size = 1 } })
    assert.equal(1, swarm.count)
    swarm.start.size = 2
    assert.equal(1, swarm:get(1).size)
  end)

  it("drops the part of a step that is over max_delta_time, but not of a seek", function()
    local scene, steps = live_at(0), 0
    scene:on_step(function() steps = steps + 1 end)
    scene:step(3600)
    assert.same({ 0.25, 15 }, { scene.time, steps })
    scene.max_delta_time = 0.1
    scene:step(5)
    near(0.35, scene.time, 1e-9)
    scene:seek(2)
    assert.same({ 2, 120 }, { scene.time, steps })
    local film = lepida.scene {}
    film:step(5)
    assert.equal(5, film.time)
  end)

  it("finishes a step in which a callback fails, and then raises the first error", function()
    local scene, fired = live_at(0), {}
    local swarm = scene:add(lepida.particles { rate = 60 })
    scene:at(0.05, function() error "first" end)
    scene:at(0.05, function() fired.at = true end)
    local broken = scene:on_step(function(t) return t >= 0.1 and error "second" end)
    scene:on_step(function() fired.steps = (fired.steps or 0) + 1 end)
    raises(function() scene:step(0.25) end, "a callback failed at 0.05 s", "first")
    assert.same({ at = true, steps = 15 }, fired)
    assert.same({ 0.25, 15 }, { scene.time, swarm.born })
    raises(function() scene:step(0.25) end, "second")
    broken:cancel()
    scene:step(0.25)
    assert.same({ 0.75, 45, 45 }, { scene.time, swarm.born, fired.steps })
  end)

  it("loses only the spawns whose birth function fails", function()
    local scene, is_broken = live_at(0), false
    local swarm = scene:add(lepida.particles {
      rate = 60,
      material = FLAPPING,
      custom = { phase = function() return is_broken and error "no weight" or 1 end },
    })
    local other = scene:add(lepida.particles { rate = 60 })
    play(scene, 0.5)
    is_broken = true
    for _ = 1, 30 do
      raises(function() scene:step(FRAME) end, "no weight")
    end
    is_broken = false
    play(scene, 0.5)
    assert.same({ 1.5, 60, 90 }, { scene.time, swarm.count, other.count })
  end)

  it("uses no more memory as nodes, commands, edits and callbacks come and go", function()
    local scene = live_at(0)
    local sparks = scene:add(lepida.particles { start = { lifetime = 0.05 } })
    local function churn(frames)
      for frame = 1, frames do
        local puff
        puff = scene:add(lepida.particles {
          bursts = { { count = 4 } },
          material = FLAPPING,
          custom = { phase = function() return puff and 1 end },
          start = { lifetime = 0.02 },
        })
        puff:on_events("death", function() sparks:emit { count = puff.visible and 2 } end)
        local moving = scene:on_step(function(t)
          puff.forces = { lepida.force.noise { strength = t } }
        end)
        scene:at(scene.time + 0.05, function()
          moving:cancel()
          scene:remove(puff)
        end)
        sparks:emit { count = 3 }
        sparks:teleport { scene.time, 0, 0 }
        scene:step(FRAME)
        -- Weak tables grow with the garbage between collections, so those must be regular.
        if frame % 20 == 0 then
          collectgarbage()
        end
      end
      -- The functions of finished callbacks are dropped in batches, as others are added.
      for _ = 1, 30 do
        scene:at(1e6, print):cancel()
      end
      if package.loaded.jit then
        package.loaded.jit.flush() -- compiled traces count as Lua's memory
      end
      return memory(), collectgarbage "count"
    end
    local bytes, kilobytes = churn(200)
    local later_bytes, later_kilobytes = churn(1500)
    -- Keeping the smallest thing, a callback, of each frame would exceed this.
    assert.near(bytes, later_bytes, 24000)
    assert.near(kilobytes, later_kilobytes, 24)
  end)
end)
