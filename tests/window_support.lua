-- Opens the player in a real window, and simulates a user's input.
local assert = require "luassert"
local lepida = require "lepida"
local support = require "support"

local window = { WIDTH = 400, HEIGHT = 200 }

local TIMEOUT_SECONDS = 30

function window.xdotool(arguments)
  local status, output, errors = support.shell("timeout 30 xdotool " .. arguments)
  assert.equal(0, status, errors)
  return (output:gsub("\n$", ""))
end

function window.poll(what, condition)
  local deadline = lepida.now() + TIMEOUT_SECONDS
  while not condition() do
    assert.is_true(lepida.now() < deadline, "timed out waiting for: " .. what)
  end
end

-- Finds the only player's window, and puts the pointer in its middle.
function window.enter()
  local status, id
  -- The search fails if another program closes a window meanwhile.
  window.poll("the window", function()
    status, id = support.shell "timeout 30 xdotool search --sync --onlyvisible --name ' - Lepida'"
    return status == 0
  end)
  id = id:gsub("\n$", "")
  window.xdotool("windowfocus " .. id) -- Wine leaves that to a window manager
  window.xdotool(("mousemove --window %s %d %d"):format(id, window.WIDTH / 2, window.HEIGHT / 2))
  return id
end

local User = {}
User.__index = User

function User:play_until(what, condition)
  window.poll(what, function()
    self.player:frame()
    return condition()
  end)
end

-- Sends events, and plays until they are handled. They arrive in order, so F9 marks the end.
function User:send(commands)
  local held = self.player.controls.held
  window.xdotool((commands:gsub("mousemove ", "%0--window " .. self.id .. " ")))
  window.xdotool "keydown F9"
  self:play_until("F9 down", function()
    return held.f9
  end)
  window.xdotool "keyup F9"
  self:play_until("F9 up", function()
    return not held.f9
  end)
end

function User:save(name, text)
  return support.write(self.folder.path .. "/" .. name, text)
end

-- Calls `action`, and returns the player's next message.
function User:provoke(action)
  local count = #self.messages
  action()
  self:play_until("a message", function()
    return #self.messages > count
  end)
  return self.messages[count + 1]
end

function User:save_and_wait(name, text)
  return self:provoke(function()
    self:save(name, text)
  end)
end

-- Returns a screenshot of the window.
function User:screen()
  local path = self.folder.path .. "/screen.png"
  assert.equal(0, (support.shell(("timeout 30 import -window %s png24:%s"):format(self.id, path))))
  return lepida.texture.load(path)
end

function User:await_pixel(x, y, color)
  self:play_until(("%s at %d, %d"):format(color, x, y), function()
    return ("#%02x%02x%02x"):format(self:screen():pixel(x, y)) == color
  end)
end

function User:snap()
  self.player:snap(self.folder.path .. "/snap.png")
  return lepida.texture.load(self.folder.path .. "/snap.png")
end

function User:close()
  self.player:close()
  for name in pairs(self.player.sources.modules) do
    package.loaded[name] = nil
  end
end

-- Opens scene.lua, one of `files`, paused at 2 s.
function window.open(files)
  local user = setmetatable({ folder = support.folder(), messages = {} }, User)
  for name, text in pairs(files) do
    user:save(name, text)
  end
  user.player = require("lepida.player").open {
    scene = user.folder.path .. "/scene.lua",
    data = "scripts",
    time = 2,
    size = { window.WIDTH, window.HEIGHT },
    samples = 1,
    window = true,
  }
  user.player.paused = true
  function user.player.on_message(text)
    table.insert(user.messages, text)
  end
  user.id = window.enter()
  return support.closing(user)
end

return window
