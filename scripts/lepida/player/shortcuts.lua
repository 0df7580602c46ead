-- The player's keyboard and mouse shortcuts.
local camera_controls = require "lepida.player.camera_controls"
local errors = require "lepida.errors"
local files = require "lepida.player.files"
local scenes = require "lepida.scenes"
local stepping = require "lepida.player.stepping"

local shortcuts = {}

local ZOOM_PER_NOTCH = 0.88
local MIN_SPEED, MAX_SPEED = 1 / 16, 16

shortcuts.help = [[
Space       pause, play
, .         step back, forward
Left Right  seek 1 s; with Shift, 10 s
Home, 0     seek to the start
Down Up     half, double speed
Drag Wheel  orbit, zoom
Shift+Drag  pan; also right or middle
V           reset the view
W           wireframe
L           LOD colours
P           save a screenshot
R           reload
O           status line, timeline
H           this help
Escape      close]]

---Returns the user's camera. On first use it is a copy of the scene's view.
---@param player lepida.Player
---@return lepida.Camera
local function user_camera(player)
  if not player.camera then
    player.camera = player.scene:view(player.renderer.width / player.renderer.height)
    player:notify "press V to reset the view"
  end
  return player.camera
end

---@param player lepida.Player
---@param direction integer
local function scrub(player, direction)
  local seconds = player.controls.held.shift and 10 or 1
  player:seek(math.max(0, player.scene.time + direction * seconds))
  player.timeline:wake()
end

---@param player lepida.Player
---@param factor number
local function change_speed(player, factor)
  player.speed = math.max(MIN_SPEED, math.min(player.speed * factor, MAX_SPEED))
end

---@param player lepida.Player
local function save_screenshot(player)
  local stem, number = scenes.name(player.options.scene or "scene"), 0
  local path
  repeat
    number = number + 1
    path = ("%s-%03d.png"):format(stem, number)
  until files.stamp(path) == 0
  -- A failed save, as in a read-only folder, must not pause the scene.
  local ok, err = pcall(player.snap, player, path)
  player:announce(ok and "saved " .. path or errors.message(err))
end

---Actions that auto-repeat while their key is held.
---@type table<string, fun(player: lepida.Player)>
local repeating_keys = {
  left = function(player) scrub(player, -1) end,
  right = function(player) scrub(player, 1) end,
  [","] = function(player)
    player.paused = true
    player:seek(stepping.previous_step(player.scene))
  end,
  ["."] = function(player)
    player.paused = true
    player:play(stepping.until_next_step(player.scene))
  end,
}

---Actions that run once per key press.
---@type table<string, fun(player: lepida.Player)>
local keys = {
  space = function(player) player.paused = not player.paused end,
  escape = function(player) player.closed = true end,
  home = function(player) player:seek(0) end,
  ["0"] = function(player) player:seek(0) end,
  down = function(player) change_speed(player, 0.5) end,
  up = function(player) change_speed(player, 2) end,
  v = function(player) player.camera = nil end,
  w = function(player) player.renderer.wireframe = not player.renderer.wireframe end,
  l = function(player)
    player.renderer.level_colors = not player.renderer.level_colors
    if player.renderer.level_colors then
      player:notify "coarse to fine: grey blue cyan green yellow orange red magenta white"
    end
  end,
  p = save_screenshot,
  r = function(player) player.reload_requested = true end,
  o = function(player) player.show_status = not player.show_status end,
  h = function(player) player.show_help = not player.show_help end,
}

---Handlers by event type. Each returns whether the frame must be redrawn.
---@type table<string, fun(player: lepida.Player, event: lepida.Event): boolean?>
local handlers = {}

function handlers.close(player)
  player.closed = true
end

function handlers.key(player, event)
  local name = event.name
  local is_reserved = player.paused or name == "space" or name == "escape"
  local action = repeating_keys[name] or not event.repeated and keys[name]
  if action and event.down and (is_reserved or not player.controls.used_by_script[name]) then
    player.controls.pressed[name] = nil
    action(player)
    return true
  end
end

---@class lepida.Drag
---@field button string
---@field pans boolean or else it orbits
---@field last lepida.Event

function handlers.button(player, event)
  local function is_free(name)
    return player.paused or not player.controls.used_by_script[name]
  end
  local name = event.name --[[@as string]]
  if not event.down then
    player.drag = player.drag and player.drag.button ~= name and player.drag or nil
  elseif name == "left" or is_free("mouse_" .. name) then
    local pans = name ~= "left" or player.controls.held.shift == true and is_free "shift"
    player.drag = { button = name, pans = pans, last = event }
  end
end

function handlers.move(player, event)
  local drag = player.drag
  if not drag or event.x == drag.last.x and event.y == drag.last.y then
    return false
  end
  local from, width, height = drag.last, player.renderer.width, player.renderer.height
  drag.last = event
  if drag.pans then
    camera_controls.pan(user_camera(player), from, event, width, height)
  else
    local radians = math.pi / height
    camera_controls.orbit(user_camera(player), (event.x - from.x) * radians,
      (event.y - from.y) * radians)
  end
  return true
end

function handlers.wheel(player, event)
  camera_controls.zoom(user_camera(player), ZOOM_PER_NOTCH ^ event.y)
  return true
end

---@param player lepida.Player
---@param event lepida.Event
function shortcuts.handle(player, event)
  local handler = handlers[event.type]
  if handler and handler(player, event) then
    player.needs_redraw = true
  end
end

return shortcuts
