local lepida = require "lepida"
local support = require "support"
local window = require "window_support"

local PANEL, ERROR = "#141820", "#901820"

-- A white square, 100 pixels wide, that faces an orthographic camera on a blue background.
local function script(more)
  return ([[
    local lepida, input = require "lepida", require "lepida.input"
    local scene = lepida.scene { background = "#0000ff" }
    scene.camera = lepida.camera { position = { 0, 0, 5 }, target = { 0, 0, 0 }, ortho_height = 2 }
    local material = lepida.material { shading = "unlit", two_sided = true }
    local mesh = lepida.mesh.plane { segments = 1 }
    local square = scene:add(lepida.object {
      name = "square", mesh = mesh, material = material, rotation = { 90, 0, 0 },
    })
    %s
    return scene
  ]]):format(more or "")
end

local function open(more, files)
  files = files or {}
  files["scene.lua"] = script(more)
  return window.open(files)
end

local function pixel(image, x, y)
  return ("#%02x%02x%02x"):format(image:pixel(x, y))
end

describe("the player's keys", function()
  it("pause and play, and update the title", function()
    local user = open()
    user:send "key space"
    assert.is_false(user.player.paused)
    assert.matches("/scene.lua %- Lepida$", window.xdotool("getwindowname " .. user.id))
    user:send "key space"
    assert.matches("Lepida %(paused%)$", window.xdotool("getwindowname " .. user.id))
    local time = user.player.scene.time
    user:send "key x"
    assert.is_true(time > 2)
    assert.equal(time, user.player.scene.time)
  end)

  it("step and scrub both ways, but not before 0", function()
    local user = open "scene.step_rate = 50"
    for _, case in ipairs {
      { "period period", 2.04 },
      { "comma", 2.02 },
      { "Right", 3.02 },
      { "shift+Right Left", 12.02 },
      { "Home comma Left", 0 },
      { "Right 0 period", 0.02 },
    } do
      user:send("key " .. case[1])
      assert.near(case[2], user.player.scene.time, 1e-9, case[1])
    end
    assert.same({}, user.messages)
  end)

  it("double and halve the speed", function()
    local user = open()
    local now, clock = lepida.now, lepida.now()
    finally(function() lepida.now = now end)
    for _, case in ipairs { { "Up Up", 4 }, { "Down Down Down", 0.5 } } do
      user:send("key " .. case[1])
      function lepida.now()
        return clock
      end
      user.player:frame()
      local time = user.player.scene.time
      user.player.paused, clock = false, clock + 0.1
      user.player:frame()
      user.player.paused, lepida.now = true, now
      assert.near(0.1 * case[2], user.player.scene.time - time, 1e-6)
    end
  end)

  it("show wireframe and LOD colours", function()
    local user = open()
    user:await_pixel(200, 70, "#ffffff")
    user:send "key w"
    user:await_pixel(200, 70, "#0000ff")
    user:send "key w l"
    user:await_pixel(200, 70, "#3366ff")
  end)

  it("toggle the status line and the help, which screenshots omit", function()
    local user = open()
    user:send "key h"
    user:await_pixel(4, 4, PANEL)
    user:await_pixel(4, 195, PANEL)
    local picture = user:snap()
    user:send "key h o"
    user:play_until("the bare picture", function()
      return user:screen():bytes() == picture:bytes()
    end)
  end)
end)

describe("a target frame rate", function()
  it("lowers the detail while frames are too slow, but not in a saved picture", function()
    local user = open [[
      square.detail, square.edge_length = "auto", 1
      material.effects = { lepida.effect.wobble { amplitude = 0.1 } }
    ]]
    local player, now, clock = user.player, lepida.now, lepida.now()
    local picture, triangles = user:snap(), player.renderer:stats().triangles
    finally(function() lepida.now = now end)
    function lepida.now() -- a machine on which everything is slow
      clock = clock + 0.1
      return clock
    end
    player.options.target_fps, player.paused, player.speed = 60, false, 0
    for _ = 1, 20 do
      player:frame()
    end
    assert.is_true(player.renderer:stats().triangles < triangles / 4)
    assert.equal(picture:bytes(), user:snap():bytes())
  end)
end)

describe("a playing frame", function()
  it("does not wait for the GPU, and still shows the triangles", function()
    local user = open()
    local player, renderer, reads = user.player, user.player.renderer, 0
    player.renderer = setmetatable({}, {
      __index = function(_, name)
        assert.is_false(name == "finish" or name == "read" or name == "vertices")
        local value = renderer[name]
        return type(value) ~= "function" and value or function(_, ...)
          if name == "stats" then
            assert.same({ wait = false }, ...)
            reads = reads + 1
          end
          return value(renderer, ...)
        end
      end,
      __newindex = renderer,
    })
    player.paused = false
    user:play_until("the figures", function()
      return player.play_error or player.status and player.status:find " 2 triangles$"
    end)
    player.renderer = renderer
    assert.same({}, user.messages)
    assert.is_true(reads > 0)
  end)
end)

describe("the player's view", function()
  it("orbits, zooms, survives a reload and resets", function()
    local user = open()
    user:send "mousemove 200 100 mousedown 1 mousemove 150 100 mouseup 1 click 4"
    -- A quarter of the height is 45 degrees, and a notch shows 0.88 as much.
    local edge = 200 + math.floor(50 * math.sqrt(0.5) / 0.88)
    local green = script "material.color = '#00ff00'"
    assert.matches("^reloaded", user:save_and_wait("scene.lua", green))
    assert.equal("#00ff00", pixel(user:snap(), edge - 1, 100))
    assert.equal("#0000ff", pixel(user:snap(), edge + 1, 100))
    assert.equal(2, user.player.scene.time)
    user:send "key v"
    user:await_pixel(248, 100, "#00ff00")
  end)

  it("follows the window's size, however small", function()
    local user = open()
    user:send("key h windowsize " .. user.id .. " 9 9")
    user:send("windowsize " .. user.id .. " 300 300")
    user:await_pixel(220, 220, "#ffffff")
    assert.same({}, user.messages)
  end)

  it("shows edits made from the REPL while it is paused", function()
    local user = open()
    user:await_pixel(390, 100, "#0000ff")
    user.player.scene.background = "#ff00ff"
    user:await_pixel(390, 100, "#ff00ff")
  end)

  it("is not redrawn while it is paused without a REPL", function()
    local user = open()
    user.player.options.command = "run"
    user:send "key x"
    local drawn = user.player.last.draw
    user:send "mousemove 10 10 key x"
    assert.equal(drawn, user.player.last.draw)
    user:send "click 4"
    assert.is_true(user.player.last.draw > drawn)
  end)

  it("has a status of time, speed, cost, particles and triangles", function()
    local user = open [[
      scene:add(lepida.particles {
        mesh = square.mesh, detail = "full", bursts = { { time = 0, count = 1005 } },
        start = { lifetime = 9, speed = 0, size = 0.01 },
      })
    ]]
    user:send "key Up"
    local pattern = "^2.000 s  2x paused  [%d.]+ ms  1,005 particles  2,012 triangles$"
    assert.matches(pattern, user.player.status)
  end)
end)

describe("saving", function()
  it("reloads for a module that an editor writes and renames", function()
    local user = open("scene.seed = require 'seed'", { ["seed.lua"] = "return 1" })
    user:provoke(function()
      support.replace(user:save("draft", "return 2"), user.folder.path .. "/seed.lua")
    end)
    assert.equal(2, user.player.scene.seed)
    user:save_and_wait("seed.lua", "return 3")
    assert.equal(3, user.player.scene.seed)
  end)

  it("reloads for a mesh and a texture, also ones that were missing", function()
    local user = open()
    local obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 3\n"
    local function paint(bytes)
      return user:provoke(function()
        local image = lepida.texture.new { width = 1, height = 1, pixels = bytes }
        image:save(user.folder.path .. "/a.png")
      end)
    end
    local textured = script "material.texture = lepida.texture.load 'a.png'"
    assert.matches("a.png.*No such file", user:save_and_wait("scene.lua", textured))
    paint "\xff\0\0\xff"
    user:await_pixel(200, 70, "#ff0000")
    paint "\0\xff\0\xff"
    user:await_pixel(200, 70, "#00ff00")
    user:save_and_wait("scene.lua", script "square.mesh = lepida.mesh.load 'a.obj'")
    user:save_and_wait("a.obj", obj)
    assert.equal(1, user.player.scene:find("square").mesh.triangle_count)
    user:save_and_wait("a.obj", obj .. "f 2 4 3\n")
    assert.equal(2, user.player.scene:find("square").mesh.triangle_count)
  end)

  it("reloads for a GLSL file, and keeps the last good one", function()
    local shade = "void shade(inout Surface s) { s.color.rgb = %s; }"
    local user = open(
      "material.effects = { lepida.effect.define { name = 'a', fragment_file = 'a.glsl' } {} }",
      { ["a.glsl"] = shade:format "vec3(1, 0, 0)" }
    )
    assert.matches("a.glsl:1.*nowhere", user:save_and_wait("a.glsl", shade:format "nowhere"))
    user:await_pixel(200, 140, "#ff0000")
    user:save_and_wait("a.glsl", shade:format "vec3(0, 1, 0)")
    user:await_pixel(200, 140, "#00ff00")
  end)

  it("reloads for a file that is read with io or dofile", function()
    local user = open(
      [[local folder = debug.getinfo(1, "S").source:match "^@(.*/)"
        scene.seed = dofile(folder .. "a.lua") + io.open(folder .. "b.txt"):read "n"]],
      { ["a.lua"] = "return 1", ["b.txt"] = "10" }
    )
    user:save_and_wait("a.lua", "return 2")
    assert.equal(12, user.player.scene.seed)
    user:save_and_wait("b.txt", "20")
    assert.equal(22, user.player.scene.seed)
  end)

  it("does not reload for a file that the script itself writes", function()
    local user = open([[
      local path = debug.getinfo(1, "S").source:match "^@(.*/)" .. "state.lua"
      scene.seed = dofile(path)
      scene:on_step(function()
        local file = io.open(path, "w")
        file:write "return 22"
        file:close()
      end)
    ]], { ["state.lua"] = "return 1" })
    assert.is_false(user.player.sources:poll_changes() or user.player.sources:poll_changes())
  end)

  it("reloads when a missing or broken module is fixed", function()
    local user = open()
    local err = user:save_and_wait("scene.lua", script "scene.seed = require 'seed'")
    assert.matches("module 'seed' not found", err)
    assert.matches("seed.lua:1:", user:save_and_wait("seed.lua", "return +"))
    user:save_and_wait("seed.lua", "return 5")
    assert.equal(5, user.player.scene.seed)
  end)

  for kind, case in pairs {
    ["a syntax error"] = { "end", "scene.lua:9:" },
    ["a missing data file"] = { "io.lines 'nowhere'", "scene.lua:9: " },
    ["an error that is not a string"] = { "error {}", "table" },
    ["an error in a callback"] = { "scene:at(1, function() error 'late' end)", "late" },
    ["bad GLSL"] = {
      [[material.effects = { lepida.effect.define {
          name = "bad", vertex = "void deform(inout Vertex v) { v.position += nowhere; }" } {} }]],
      "nowhere",
    },
  } do
    it("shows " .. kind .. ", and plays the last good scene until it is fixed", function()
      local user = open()
      local scene = user.player.scene
      user.player.paused = false
      assert.matches(case[2], user:save_and_wait("scene.lua", script(case[1])), 1, true)
      local time = scene.time
      user:await_pixel(4, 4, ERROR)
      user:await_pixel(200, 140, "#ffffff")
      assert.equal(scene, user.player.scene)
      assert.is_true(scene.time > time)
      assert.equal(1, #user.messages)
      user:save_and_wait("scene.lua", script())
      user:await_pixel(4, 4, "#0000ff")
    end)
  end
end)

describe("an error while playing", function()
  it("pauses, is shown and is reported once", function()
    local user = open "scene:at(2.1, function() error 'too late' end)"
    assert.matches("scene.lua:9: too late", user:provoke(function() user.player.paused = false end))
    user:await_pixel(4, 4, ERROR)
    user:send "key w w"
    assert.is_true(user.player.paused)
    assert.equal(1, #user.messages)
    user:send "key Home"
    user:await_pixel(4, 4, "#0000ff")
  end)

  it("disappears from the window once the REPL has fixed it", function()
    local user = open()
    user.player.scene:close()
    user:await_pixel(4, 4, ERROR)
    user.player.scene = lepida.scene { background = "#00ff00" }
    user:await_pixel(4, 4, "#00ff00")
  end)
end)

describe("a script", function()
  local function open_listening(step_rate)
    local listener = ([[
      local seen = require "seen"
      scene.step_rate = %d
      scene:on_step(function()
        seen.presses = seen.presses + (input.pressed "w" and 1 or 0)
        seen.down = input.down "mouse_right"
        seen.pointer, seen.ray = { input.pointer() }, { input.ray() }
      end)
    ]]):format(step_rate)
    local user = open(listener, { ["seen.lua"] = "return { presses = 0 }" })
    user.player.paused = false
    user:play_until("a step", function() return package.loaded.seen.pointer[1] end)
    return user
  end

  it("sees each press in one step, and overrides the player's shortcuts", function()
    local user = open_listening(1000)
    local seen = package.loaded.seen
    user:send "key w mousedown 3"
    user:send "key w"
    assert.equal(2, seen.presses)
    assert.is_true(seen.down)
    assert.is_false(user.player.renderer.wireframe)
    user:send "mouseup 3"
    user:play_until("the release", function() return not seen.down end)
    user:send "key space w space"
    assert.is_true(user.player.renderer.wireframe)
    assert.equal(2, seen.presses)
  end)

  it("misses no tap that falls between two steps", function()
    local user = open_listening(3)
    user:send "key w"
    user:play_until("the press", function() return package.loaded.seen.presses == 1 end)
  end)

  it("gets the pointer and its ray, but not from outside the window or in a seek", function()
    local user = open_listening(1000)
    local seen = package.loaded.seen
    user:send "mousemove 300 50"
    support.near({ 0.75, 0.25 }, seen.pointer)
    support.near({ 1, 0.5, 5 }, seen.ray[1])
    support.near({ 0, 0, -1 }, seen.ray[2])
    user:send "key space Right"
    assert.same({}, seen.ray)
    user:send "key space"
    window.xdotool "mousemove 900 700"
    user:play_until("the pointer to leave", function() return not seen.pointer[1] end)
  end)
end)

describe("renderer:swap", function()
  it("draws an overlay upright at its position and scale, and rejects a bad one", function()
    local user = open()
    local renderer = user.player.renderer
    local texture = lepida.texture.new { width = 1, height = 2, pixels = "\xff\0\0\0\0\xff\0\0" }
    window.poll("the overlay", function()
      renderer:swap { { texture = texture, x = 10, y = 20, scale = 3 } }
      return pixel(user:screen(), 10, 20) == "#ff0000"
    end)
    assert.equal("#00ff00", pixel(user:screen(), 12, 25))
    assert.equal("#000000", pixel(user:screen(), 13, 25))
    support.raises(function() renderer:swap { texture = texture } end, "must be a list")
    support.raises(function() renderer:swap { {} } end, "needs a texture")
  end)
end)

describe("lepida run", function()
  local function run(folder)
    support.write(folder.path .. "/scene.lua", script())
    local pipe, finish = support.start(("cd %s && timeout 60 sh -c %s %s 2>&1"):format(
      support.quote(folder.path),
      support.quote 'echo $$; exec "$0" run scene.lua --size 400x200',
      support.quote(support.module_folder .. "/lepida")
    ))
    return pipe, finish, pipe:read "l", window.enter()
  end

  it("saves screenshots without overwriting files, and exits on Escape", function()
    local folder = support.folder()
    support.write(folder.path .. "/scene-001.png", "mine")
    local pipe, finish = run(folder)
    window.xdotool "key p"
    assert.equal("saved scene-002.png", pipe:read "l")
    window.xdotool "key Escape"
    assert.equal(0, (finish()))
    assert.equal("mine", support.read(folder.path .. "/scene-001.png"))
    local picture = lepida.texture.load(folder.path .. "/scene-002.png")
    assert.equal("#ffffff", pixel(picture, 200, 100))
    assert.equal("#0000ff", pixel(picture, 4, 195))
  end)

  it("exits on Ctrl-C while it plays", function()
    local folder = support.folder()
    local pipe, finish, pid = run(folder)
    window.xdotool "key p"
    assert.equal("saved scene-001.png", pipe:read "l")
    support.shell("kill -INT " .. pid)
    assert.same({ 1, "lepida: interrupted!\n" }, { finish() })
  end)

  it("exits on Ctrl-C, even during a reload that never returns", function()
    local folder = support.folder()
    local pipe, finish, pid = run(folder)
    support.write(folder.path .. "/scene.lua", "print 'stuck' io.flush() while true do end")
    assert.equal("stuck", pipe:read "l")
    support.shell("kill -INT " .. pid)
    assert.same({ 1, "lepida: interrupted!\n" }, { finish() })
  end)
end)
