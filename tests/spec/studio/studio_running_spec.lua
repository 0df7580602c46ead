local lepida = require "lepida"
local scenes = require "lepida.scenes"
local studio_support = require "studio_support"
local support = require "support"

local folder = studio_support.make_folder()

-- The lines start at the script's third.
local function script(lines, options)
  return ('local lepida = require "lepida"\nlocal scene = lepida.scene { %s }\n%s\nreturn scene\n')
    :format(options or "", lines)
end

local function swarm(rate)
  return script(("scene:add(lepida.particles { rate = %d, visible = false })"):format(rate))
end

local function hash_at(source, time)
  local scene = scenes.load(support.write(folder .. "plain.lua", source), "")
  scene:seek(time)
  return scene:hash()
end

describe("the studio", function()
  it("shows an edit at the same instant, from the user's view", function()
    local client = studio_support.open(swarm(10), { time = 2.5 })
    client.move_view { orbit = { 0.1, 0 }, zoom = 2 }
    local before = client.settle()
    client.run(swarm(20))
    local after = client.settle()
    assert.same({ 2.5, false, true },
      { after.playback.time, after.loading, after.playback.viewMoved })
    assert.same(before.camera, after.camera)
    assert.equal(hash_at(swarm(20), 2.5), client.value "scene:hash()")
  end)

  it("shows what a previewed value would have done by now, while paused", function()
    local client = studio_support.open(swarm(10))
    client.settle()
    client.step(1) -- unlike a seek, this leaves it no measure of how slow a replay is
    client.preview({ "particles#1", "rate" }, { type = "number", value = 600 })
    client.settle()
    assert.equal(hash_at(swarm(600), 1 / 60), client.value "scene:hash()")
  end)

  it("draws nothing while nothing changes", function()
    local client = studio_support.open(swarm(10))
    assert.truthy(client.settle().stats)
    client.run(swarm(10))
    local report = client.frame()
    assert.same({ "none" }, { report.next, report.stats })
    client.resize(16, 8)
    assert.equal(16, client.frame().stats.width)
  end)

  it("gives an error's line, and plays the last good scene on", function()
    support.write(folder .. "helper.lua", "return function() error 'in a module' end")
    local client = studio_support.open(swarm(10), { time = 1 })
    client.settle()
    for lines, expected in pairs {
      ["\nlocal = 1"] = { 4, "<name>" },
      ["scene:add(lepida.particles { rat = 1 })"] = { 3, "unknown option 'rat'" },
      ["\n\nerror({})"] = { 5, "table" },
      ["\nrequire 'helper' ()"] = { 4, "helper.lua:1: in a module" },
      ["\nscene:at(0.5, require 'helper')"] = { 4, "helper.lua:1: in a module" },
      ["scene:at(0.5, function()\nerror 'late' end)"] = { 4, "late" },
      ["local e = lepida.effect.define { name = 'e', fragment = [[\nvoid shade(inout Surface s) {"
        .. "\ns.color = unknown; }]] }\nscene:add(lepida.object { mesh = lepida.mesh.box {},"
        .. " material = lepida.material { effects = { e {} } } })"] = { 5, "unknown" },
    } do
      client.run(script(lines))
      local report = client.settle()
      assert.same({ "load", expected[1], 1 },
        { report.error.phase, report.error.line, report.playback.time })
      assert.matches(expected[2], report.error.message, 1, true)
      assert.not_matches("script.lua", report.error.message, 1, true)
      assert.equal(hash_at(swarm(10), 1), client.value "scene:hash()")
    end
    client.run(swarm(10))
    assert.is_nil(client.frame().error)
  end)

  it("pauses at an error in a callback, until the script is mended", function()
    local client = studio_support.open(script "scene:at(0.05, function() error 'now' end)")
    client.settle()
    client.set_paused(false)
    local report = client.frame(0.1)
    assert.same({ message = "a callback failed at 0.05 s: now", line = 3, phase = "play" },
      report.error)
    assert.is_false(report.playback.playing)
    client.seek(1)
    assert.equal(3, client.settle().error.line)
    client.run(script "")
    report = client.settle()
    assert.same({ true }, { report.playback.playing, report.error })
  end)

  it("stops an endless loop, even in a pcall, a coroutine, a callback or the console", function()
    support.stop_compiler()
    local client = studio_support.open(script "", { time = 1, time_limit = 0.101 })
    client.settle()
    for _, loop in ipairs {
      "while true do pcall(function() while true do end end) end",
      "while true do coroutine.resume(coroutine.create(function() repeat until false end)) end",
      "scene:on_step(function() while true do end end)",
    } do
      client.run(script(loop))
      local err = client.settle().error
      assert.equal(3, err.line)
      assert.matches("ran for too long", err.message)
    end
    assert.matches("ran for too long", client.evaluate "while true do end".text)
  end)

  it("gives each version of the script only its own globals and modules", function()
    support.write(folder .. "counter.lua", "return { runs = 0 }")
    local source = script "total = (total or 0) + 1 local c = require 'counter' c.runs = c.runs + 1"
    local client = studio_support.open(source)
    client.run(source .. " ")
    client.settle()
    client.run(script "total = 10 scene:at(0, error)")
    client.settle()
    assert.equal("1\t1", client.value "total, require 'counter'.runs")
  end)

  it("seeks in parts, which an edit or another seek supersedes", function()
    local slow = script [[scene:on_step(function()
      local start = lepida.now() repeat until lepida.now() > start + 0.001
    end)]]
    local client = studio_support.open(slow, { time = 1000 })
    local report = client.frame()
    assert.same({ "now", true, 1000 }, { report.next, report.loading, report.playback.time })
    assert.is_true(report.seeking < 0.01)
    client.run(swarm(5))
    client.seek(3)
    assert.equal(3, client.settle().playback.time)
    assert.equal(hash_at(swarm(5), 3), client.value "scene:hash()")
  end)

  it("plays at its speed, steps, and has a timeline that grows", function()
    local client = studio_support.open(script("", "step_rate = 10"))
    client.settle()
    client.set_paused(false)
    client.set_speed(2)
    support.near(0.15, client.frame(0.075).playback.time)
    client.step(1)
    support.near(0.2, client.settle().playback.time)
    client.step(-1)
    support.near(0.1, client.settle().playback.time)
    client.seek(25)
    assert.equal(30, client.settle().playback.duration)
    client.run(script("", "loop = 4"))
    assert.equal(4, client.settle().playback.duration)
  end)

  it("runs a live scene again to get back to 0", function()
    local client = studio_support.open(script("", "live = true"), { time = 2 })
    client.settle()
    client.seek(1)
    assert.equal(2, client.settle().playback.time)
    client.seek(0)
    assert.equal(0, client.settle().playback.time)
  end)

  it("passes keys and the pointer to the script while it plays", function()
    local client = studio_support.open(script [[local input = require "lepida.input"
      scene:on_step(function() if input.pressed "a" then seen = { input.pointer() } end end)]])
    client.settle()
    client.set_paused(false)
    client.input { type = "move", x = 0.25, y = 0.5 }
    client.resize(16, 8)
    client.frame(0)
    client.input { type = "key", name = "a", down = true }
    assert.same({ "a" }, client.frame(0.05).playback.scriptKeys)
    assert.equal("{ 0.25, 0.5 }", client.value "seen")
  end)

  it("lowers the quality of slow frames, and draws a paused one in full", function()
    local client = studio_support.open(script "")
    client.settle()
    client.set_paused(false)
    local function play(interval, count)
      for _ = 2, count do client.frame(interval) end
      return client.frame(interval).stats
    end
    assert.equal(32, play(1 / 30, 30).width)
    assert.equal(24, play(5, 4).width)
    client.set_paused(true)
    assert.equal("refine", client.frame(0.01).next)
    assert.equal(32, client.frame().stats.width)
  end)

  it("has a REPL whose variables follow a reload", function()
    local client = studio_support.open(swarm(10))
    assert.equal("incomplete", client.evaluate "for i = 1, 2 do".outcome)
    assert.same({ outcome = "error", text = "no" }, client.evaluate "error 'no'")
    client.value "local p = scene:nodes()[1]"
    client.run(swarm(20))
    assert.equal(20, tonumber(client.value "p.rate"))
    assert.same({ addition = "ze", candidates = { "size" } }, client.complete "p.start.si")
    client.value "p.rate = 3"
    assert.equal("scene:nodes()[1].rate = 3", client.value "edits()")
    assert.not_matches("Ctrl", client.value "help()")
    client.value "play()"
    assert.is_true(client.frame().playback.playing)
  end)

  it("saves a picture, frames and a glTF, and returns to its instant", function()
    local client = studio_support.open(script(
      "scene:add(lepida.object { mesh = lepida.mesh.box {} })", "background = '#204080'"
    ), { time = 1 })
    client.settle()
    client.save_picture({ width = 12, height = 4 }, folder .. "out.png")
    local picture = lepida.texture.load(folder .. "out.png")
    assert.same({ 12, 0x20, 0x40, 0x80, 255 }, { picture.width, picture:pixel(0, 0) })
    client.start_job()
    repeat until client.job_seek(0.5)
    assert.equal(picture:bytes(), client.job_frame { width = 12, height = 4 })
    local options, steps = { start = 0, duration = 1, fps = 1 }, {}
    for i = 1, 3 do
      steps[i] = client.job_export(options, folder .. "out.glb")
    end
    assert.same({ { progress = 0.5 }, { progress = 1 }, { progress = 1, warnings = {} } }, steps)
    assert.equal("glTF", support.read(folder .. "out.glb"):sub(1, 4))
    client.end_job()
    assert.equal(1, client.settle().playback.time)
  end)
end)
