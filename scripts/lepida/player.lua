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

---Returns when the window is closed.
---@param scene lepida.Scene
---@param options { title: string, width: integer, height: integer, samples: integer }
function player.play(scene, options)
  local title = options.title .. " - Lepida"
  local renderer <close> = lepida.renderer {
    window = true,
    title = title,
    width = options.width,
    height = options.height,
    samples = options.samples,
  }
  ---@type lepida.Playback
  local playback = { scene = scene, renderer = renderer, title = title }
  local last_frame = lepida.now()
  while not playback.closed do
    local was_paused = playback.paused
    for _, event in ipairs(renderer:poll(was_paused and LONGEST_FRAME or 0)) do
      handlers[event.type](playback, event)
    end
    local now = lepida.now()
    scene:step((was_paused or playback.paused) and 0 or math.min(now - last_frame, LONGEST_FRAME))
    last_frame = now
    renderer:draw(scene, playback.camera)
    renderer:swap()
  end
end

return player
