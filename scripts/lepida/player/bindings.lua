-- What the keys and the mouse do in the player.
local files = require "lepida.player.files"
local orbit = require "lepida.orbit"
local transport = require "lepida.player.transport"

local bindings = {}

local ZOOM_PER_NOTCH = 0.88
local SLOWEST, FASTEST = 1 / 16, 16

bindings.help = [[
Space       pause, play
, .         one step back, on
Left Right  1 s back, on; Shift: 10 s
Home, 0     back to the start
Down Up     half, double speed
Drag Wheel  orbit, zoom
V           the scene's own view
W           wireframe
L           detail levels in colours
P           save a picture
R           reload
O           overlay
H           these keys
Escape      close]]

---The user's own camera, which starts as the scene's view.
---@param player lepida.Player
---@return lepida.Camera
local function take_camera(player)
  if not player.camera then
    player.camera = player.scene:view(player.renderer.width / player.renderer.height)
    player:notify "V returns to the scene's own view"
  end
  return player.camera
end

---@param player lepida.Player
---@param direction integer
local function scrub(player, direction)
  local seconds = player.controls.held.shift and 10 or 1
  player:seek(math.max(0, player.scene.time + direction * seconds))
end

---@param player lepida.Player
---@param factor number
local function change_speed(player, factor)
  player.speed = math.max(SLOWEST, math.min(player.speed * factor, FASTEST))
end

---@param player lepida.Player
local function save_picture(player)
  local stem = (player.options.scene or "scene"):match("[^/]*$"):gsub("%.lua$", "")
  local number = 0
  local path
  repeat
    number = number + 1
    path = ("%s-%03d.png"):format(stem, number)
  until files.stamp(path) == 0
  -- A folder that cannot be written to is no reason to stop the scene.
  local ok, problem = pcall(player.snap, player, path)
  player:announce(ok and "saved " .. path or player.describe_error(problem))
end

---Keys that act again while they are held.
---@type table<string, fun(player: lepida.Player)>
local repeating = {}

repeating[","] = function(player)
  player.paused = true
  player:seek(transport.previous_step(player.scene))
end

repeating["."] = function(player)
  player.paused = true
  player:play(transport.until_next_step(player.scene))
end

function repeating.left(player)
  scrub(player, -1)
end

function repeating.right(player)
  scrub(player, 1)
end

---@type table<string, fun(player: lepida.Player)>
local keys = { p = save_picture }

function keys.space(player)
  player.paused = not player.paused
end

function keys.escape(player)
  player.closed = true
end

function keys.home(player)
  player:seek(0)
end
keys["0"] = keys.home

function keys.down(player)
  change_speed(player, 0.5)
end

function keys.up(player)
  change_speed(player, 2)
end

function keys.v(player)
  player.camera = nil
end

function keys.w(player)
  player.renderer.wireframe = not player.renderer.wireframe
end

function keys.l(player)
  player.renderer.level_colors = not player.renderer.level_colors
  if player.renderer.level_colors then
    player:notify "coarse to fine: grey blue cyan green yellow orange red magenta white"
  end
end

function keys.r(player)
  player.wants_reload = true
end

function keys.o(player)
  player.shows_status = not player.shows_status
end

function keys.h(player)
  player.shows_help = not player.shows_help
end

---Each returns whether it did anything.
---@type table<string, fun(player: lepida.Player, event: lepida.Event): boolean?>
local handlers = {}

function handlers.close(player)
  player.closed = true
end

function handlers.key(player, event)
  local name = event.name
  local is_reserved = player.paused or name == "space" or name == "escape"
  local action = repeating[name] or not event.repeated and keys[name]
  if action and event.down and (is_reserved or not player.controls.claimed[name]) then
    player.controls.pressed[name] = nil
    action(player)
    return true
  end
end

function handlers.button(player, event)
  if event.name == "left" then
    player.grip = event.down and event or nil
  end
end

function handlers.move(player, event)
  local grip = player.grip
  if grip and (event.x ~= grip.x or event.y ~= grip.y) then
    local radians = math.pi / player.renderer.height
    player.grip = event
    orbit.turn(take_camera(player), (event.x - grip.x) * radians, (event.y - grip.y) * radians)
    return true
  end
end

function handlers.wheel(player, event)
  orbit.zoom(take_camera(player), ZOOM_PER_NOTCH ^ event.y)
  return true
end

---@param player lepida.Player
---@param event lepida.Event
function bindings.handle(player, event)
  local handler = handlers[event.type]
  if handler and handler(player, event) then
    player.is_stale = true
  end
end

return bindings
