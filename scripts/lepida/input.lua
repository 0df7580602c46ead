-- Keyboard and mouse input for scene scripts. Input is active only while the player plays the scene
-- forward, so renders, seeks and replays are deterministic.
local compat = require "lepida.compat"
local controls = require "lepida.player.controls"
local tables = require "lepida.tables"

local input = {}

local NAMES = tables.words [[space escape enter tab backspace delete left right up down home end
  page_up page_down shift ctrl alt mouse_left mouse_right mouse_middle]]

local is_named = tables.set(NAMES)
for number = 1, 25 do
  is_named["f" .. number] = true
end

---Returns the active controls, if any, and marks the key as used by the script.
---The name is checked even without a window, so that a test catches a misspelling.
---@param name string
---@return lepida.Controls?
local function controls_for(name)
  local is_character = type(name) == "string" and compat.utf8_length(name) == 1
    and not name:find "[A-Z%s]"
  if not is_character and not is_named[name] then
    local message = "input: no key is named '%s'; use a character in lower case, f1 to f25, or: %s"
    error(message:format(name, table.concat(NAMES, ", ")), 3)
  end
  if controls.active then
    controls.active.used_by_script[name] = true
  end
  return controls.active
end

---Returns whether a key or mouse button is down. Even the briefest tap counts for one step.
---@param name string such as "a", "left", "shift" or "mouse_left"
---@return boolean
function input.down(name)
  local active = controls_for(name)
  return active and (active.held[name] or active.pressed[name]) or false
end

---Returns whether a key or mouse button has just been pressed. Exactly one step sees each press.
---@param name string
---@return boolean
function input.pressed(name)
  local active = controls_for(name)
  return active and active.pressed[name] or false
end

---Returns the pointer's position, from 0 to 1 from the top left, or nil outside the window.
---@return number? x
---@return number? y
function input.pointer()
  local cursor = controls.active and controls.active.cursor or {}
  return cursor.x, cursor.y
end

---Returns the world-space ray under the pointer, or nil outside the window.
---@return lepida.Vector? origin
---@return lepida.Vector? direction of length 1
function input.ray()
  local cursor = controls.active and controls.active.cursor or {}
  return cursor.origin, cursor.direction
end

return input
