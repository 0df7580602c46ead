-- Plays a scene in a window.
local lepida = require "lepida"
local orbit = require "lepida.orbit"

local player = {}

-- Past this, a slow frame slows the scene down. Catching up would only slow the next frame more.
local LONGEST_FRAME = 0.25
local ZOOM_PER_NOTCH = 0.88

---@class lepida.Playback
---@field scene lepida.Scene
---@field renderer lepida.Renderer
---@field title string
---@field camera? lepida.Camera the user's own, once they have moved the view
---@field grip? lepida.Event where the pointer was, while it is being dragged
---@field paused? boolean
---@field closed? boolean

---@param playback lepida.Playback
---@return lepida.Camera
local function take_camera(playback)
  local aspect = playback.renderer.width / playback.renderer.height
  playback.camera = playback.camera or playback.scene:view(aspect)
  return playback.camera
end

---@type table<string, fun(playback: lepida.Playback, event: lepida.Event)>
local handlers = {}

function handlers.close(playback)
  playback.closed = true
end

function handlers.key(playback, event)
  if not event.down or event.repeated then
    return
  elseif event.name == "space" then
    playback.paused = not playback.paused
    playback.renderer.title = playback.title .. (playback.paused and " (paused)" or "")
  elseif event.name == "escape" then
    playback.closed = true
  end
end

function handlers.button(playback, event)
  if event.name == "left" then
    playback.grip = event.down and event or nil
  end
end

function handlers.move(playback, event)
  local grip = playback.grip
  if grip then
    local radians = math.pi / playback.renderer.height
    orbit.turn(take_camera(playback), (event.x - grip.x) * radians, (event.y - grip.y) * radians)
    playback.grip = event
  end
end

function handlers.wheel(playback, event)
  orbit.zoom(take_camera(playback), ZOOM_PER_NOTCH ^ event.y)
end

local Player = {}
Player.__index = Player

function Player:reload()
  local ok, scene = pcall(require("lepida.scenes").load, self.options.scene, self.options.data)
  if not ok then
    return nil, scene
  end
  scene:seek(self.scene.time)
  self.scene = scene
  return true
end

function Player:frame()
  local was_paused = self.paused
  for _, event in ipairs(self.renderer:poll(was_paused and 0.03 or 0)) do
    handlers[event.type](self, event)
  end
  local now = lepida.now()
  local dt = math.min(now - self.last_frame, LONGEST_FRAME)
  self.scene:step((was_paused or self.paused) and 0 or dt)
  self.last_frame = now
  self.renderer:draw(self.scene, self.camera)
  self.renderer:swap()
end

function Player:snap(path)
  self.renderer:draw(self.scene, self.camera)
  self.renderer:read():save(path)
end

function Player:close()
  self.renderer:close()
end
Player.__close = Player.close

function player.open(options)
  local scene = options.scene and require("lepida.scenes").load(options.scene, options.data)
    or lepida.scene {}
  scene:seek(options.time)
  local title = (options.scene or "new scene") .. " - Lepida"
  local renderer = lepida.renderer {
    window = options.window,
    title = title,
    width = options.size[1],
    height = options.size[2],
    samples = options.samples,
  }
  return setmetatable(
    { options = options, scene = scene, renderer = renderer, title = title, last_frame = lepida.now() },
    Player
  )
end

return player
