-- The keys and the pointer, for scene scripts. They are idle unless the player is playing the scene
-- forward, so a render, a seek and a replay all give the scene that nobody touched.
local controls = require "lepida.player.controls"

local input = {}

local NAMES = "space escape enter tab backspace delete left right up down home end page_up "
  .. "page_down shift ctrl alt mouse_left mouse_right mouse_middle"

local is_named = {}
for name in NAMES:gmatch "%S+" do
  is_named[name] = true
end
for number = 1, 25 do
  is_named["f" .. number] = true
end

---Checks the name even with no window, so that a test finds a misspelt one.
---@param name string
---@return lepida.Controls?
local function controls_for(name)
  local is_character = type(name) == "string" and utf8.len(name) == 1 and not name:find "[A-Z%s]"
  if not is_character and not is_named[name] then
    local message = "input: no key is named '%s'; use a character in lower case, f1 to f25, or: %s"
    error(message:format(tostring(name), (NAMES:gsub(" ", ", "))), 3)
  end
  if controls.live then
    controls.live.claimed[name] = true
  end
  return controls.live
end

---Whether a key or a mouse button is down. The briefest tap is down for one step.
---@param name string such as "a", "left", "shift" or "mouse_left"
---@return boolean
function input.down(name)
  local live = controls_for(name)
  return live and (live.held[name] or live.pressed[name]) or false
end

---Whether a key or a mouse button has just gone down. Each press is seen by one step.
---@param name string
---@return boolean
function input.pressed(name)
  local live = controls_for(name)
  return live and live.pressed[name] or false
end

---Where the pointer is, from 0 to 1 across and down the picture; nil while it is elsewhere.
---@return number? x
---@return number? y
function input.pointer()
  local aim = controls.live and controls.live.aim or {}
  return aim.x, aim.y
end

---The ray of the world that lies under the pointer; nil while the pointer is elsewhere.
---@return lepida.Vector? origin
---@return lepida.Vector? direction of length 1
function input.ray()
  local aim = controls.live and controls.live.aim or {}
  return aim.origin, aim.direction
end

return input
