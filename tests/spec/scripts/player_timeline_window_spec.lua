local lepida = require "lepida"
local support = require "support"
local window = require "window_support"

local BLUE, PANEL, ACCENT, TRACK = "#0000ff", "#141820", "#ffa838", "#3a4252"
local TRACK_Y = window.HEIGHT - 19

local function open(options, more)
  local user = window.open { ["scene.lua"] = ([[
    local lepida, input = require "lepida", require "lepida.input"
    local scene = lepida.scene { background = "#0000ff", %s }
    scene.camera = lepida.camera { position = { 3, 4, 5 }, target = { 1, 0, 0 } }
    %s
    return scene
  ]]):format(options or "", more or "") }
  function user.player.timeline:wake() -- or a slow machine could let it hide
    self.shown_until = math.huge
  end
  user:send "mousemove 200 90"
  return user
end

local function x_at(user, fraction)
  local layout = user.player.timeline.layout
  return math.floor(layout.left + fraction * (layout.right - layout.left) + 0.5)
end

local function move_to(user, fraction)
  return ("mousemove %d %d "):format(x_at(user, fraction), TRACK_Y)
end

describe("the player's timeline", function()
  it("shows how far the scene has played, and hides when the pointer rests elsewhere", function()
    local user = open()
    user:send(move_to(user, 0.9))
    user:await_pixel(x_at(user, 0.12), TRACK_Y, ACCENT) -- 2 s of 10
    user:await_pixel(x_at(user, 0.28), TRACK_Y, TRACK)
    user.player.timeline.wake = nil
    user:send(move_to(user, 0.8))
    local now, skipped = lepida.now, 3
    finally(function() lepida.now = now end)
    function lepida.now()
      return now() + skipped
    end
    user.player:present()
    user:await_pixel(398, 198, PANEL)
    user:send "mousemove 200 90"
    skipped = 6
    user:await_pixel(398, 198, BLUE)
  end)

  it("holds the scene during a drag, leaves the view alone, and then resumes", function()
    local user = open()
    local player = user.player
    player.paused, player.speed = false, 0
    user:send(move_to(user, 0.7) .. "mousedown 1")
    assert.is_true(player.paused)
    assert.near(7, player.scene.time, 0.03)
    user:send(("mousemove %d 20"):format(x_at(user, 0.4)))
    assert.near(4, player.scene.time, 0.03)
    user:send "mousemove 2 20 mouseup 1"
    assert.equal(0, player.scene.time)
    assert.is_false(player.paused)
    assert.is_nil(player.camera)
    user:send("mousemove 15 185 click 1 " .. move_to(user, 1) .. "click 1")
    assert.is_true(player.paused)
    assert.equal(10, player.scene.time)
    user:send(move_to(user, 1) .. "click 1")
    assert.equal(20, player.scene.time)
  end)

  it("pauses by its button, and says so in the status line", function()
    local user = open()
    user.player.paused = false
    user:send "mousemove 15 185"
    user:send "click 1"
    assert.matches("paused", user.player.status)
  end)

  it("seeks once in a frame, however many events it has", function()
    local user = open()
    local player, times = user.player, {}
    function player.seek(_, time)
      times[#times + 1] = time
    end
    local renderer, events = player.renderer, {}
    for i, fraction in ipairs { 0.1, 0.5, 0.9, 1 } do
      local x = x_at(user, fraction)
      events[2 * i - 1] = { type = "button", name = "left", down = true, x = x, y = TRACK_Y }
      events[2 * i] = { type = "button", name = "left", down = false, x = x, y = TRACK_Y }
    end
    player.renderer = { poll = function() return events end }
    player:poll_events()
    player.renderer = renderer
    assert.same({ 10 }, times)
  end)

  it("stays within the current period of a loop", function()
    local user = open "loop = 1.5"
    user:send(move_to(user, 0) .. "mousedown 1")
    assert.equal(1.5, user.player.scene.time)
    user:send "mousemove 399 100 mouseup 1"
    assert.near(3, user.player.scene.time, 1e-3)
    assert.equal(2, user.player.timeline.lap)
  end)

  it("does not resume after a seek that fails", function()
    local user = open("", "scene:at(5, function() error 'broken' end)")
    user.player.paused, user.player.speed = false, 0
    user:send(move_to(user, 0.9) .. "click 1")
    assert.matches("broken", user.player.play_error)
    assert.is_true(user.player.paused)
  end)

  it("does not seek a live scene", function()
    local user = open "live = true"
    user:send(move_to(user, 0.9) .. "click 1")
    assert.equal(2, user.player.scene.time)
  end)
end)

describe("panning", function()
  it("keeps the target under the pointer, by any of its buttons and with any lens", function()
    local user = open()
    local player = user.player
    for _, case in ipairs {
      { "mousedown 3", "mouseup 3", "fov", 40 },
      { "mousedown 2", "mouseup 2", "focal_length", 85 },
      { "keydown shift mousedown 1", "mouseup 1 keyup shift", "ortho_height", 3 },
    } do
      player.camera, player.scene.camera[case[3]] = nil, case[4]
      user:send(("mousemove 200 100 %s mousemove 310 40 %s mousemove 9 9"):format(case[1], case[2]))
      local origin, direction = player.camera:ray(310, 40, window.WIDTH, window.HEIGHT)
      assert.near(0, (lepida.vec3(1, 0, 0) - origin):cross(direction):length(), 1e-4, case[3])
      support.near({ 2, 4, 5 }, player.camera.position - player.camera.target, 1e-4)
    end
  end)

  it("leaves a button to a playing script that reads it", function()
    local user = open("step_rate = 1000", "scene:on_step(function() input.down 'mouse_right' end)")
    user.player.paused = false
    user:play_until("a step", function() return user.player.controls.used_by_script.mouse_right end)
    user:send "mousedown 3 mousemove 310 40 mouseup 3"
    assert.is_nil(user.player.camera)
  end)
end)
