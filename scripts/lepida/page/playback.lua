-- What the npm package (web/package/) calls. It has a Lua state for each scene.
local camera_controls = require "lepida.player.camera_controls"
local compat = require "lepida.compat"
local controls = require "lepida.player.controls"
local errors = require "lepida.errors"
local host_renderers = require "lepida.host_renderers"
local lepida = require "lepida"
local mailbox = require "lepida.page.mailbox"
local scenes = require "lepida.scenes"
local stepping = require "lepida.player.stepping"
local tables = require "lepida.tables"

local playback = {}

local scene ---@type lepida.Scene
local renderer ---@type lepida.Renderer? of the canvas
local camera ---@type lepida.Camera? overrides the scene's once the user has moved the view
local input = controls.new()

---@param path string
---@param parameters? table<string, any>
function playback.load(path, parameters)
  scene = mailbox.collect(function() return scenes.load(path, ".", parameters) end)
end

---@return { time: number, messages: lepida.page.Message[], keys: string[] }
function playback.report()
  return { time = scene.time, messages = mailbox.take(), keys = tables.keys(input.used_by_script) }
end

---@param time number
function playback.seek(time)
  scene:seek(time)
end

---Advances the scene, with the keyboard and the pointer visible to its script.
---@param dt number
function playback.step(dt)
  scene:step(0) -- an edit may trigger a replay, which must see no input and send no messages
  mailbox.collect(function()
    local deactivate = renderer and input:activate(renderer, scene, camera) or function() end
    compat.using(deactivate, function() stepping.play(scene, dt, input) end)
  end)
end

---Calls the script's handler.
---@param name string
---@param data any
---@return any
function playback.send(name, data)
  local handler = mailbox.handlers[name]
  if not handler then
    local names = table.concat(tables.keys(mailbox.handlers), ", ")
    errors.raise("the script has no page.on for '%s'; it has %s", name,
      names == "" and "none" or names)
  end
  return mailbox.collect(function() return handler(data) end)
end

---Draws on the canvas.
---@param options { width: integer, height: integer, samples?: integer, transparent?: boolean }
function playback.draw(options)
  renderer = renderer or lepida.renderer {
    window = true,
    width = options.width,
    height = options.height,
    samples = options.samples,
    transparent = options.transparent,
  }
  if renderer.width ~= options.width or renderer.height ~= options.height then
    renderer.width, renderer.height = options.width, options.height
  end
  renderer:draw(scene, camera)
  renderer:swap()
end

---Draws in the framebuffer that another library has bound.
---@param target string names its size and format
---@param matrices lepida.Matrices
---@param settings table the renderer's options
function playback.draw_in_host(target, matrices, settings)
  host_renderers.use(target, settings, function(host) host:draw(scene, matrices) end)
end

---@param event lepida.Event with any position in fractions of the canvas
---@param is_paused boolean
function playback.input(event, is_paused)
  if event.x and renderer then
    event.x, event.y = event.x * renderer.width, event.y * renderer.height
  end
  input:handle(event)
  if is_paused then
    input.pressed = {} -- otherwise the script would get them all on resuming
  end
end

---Returns the user's camera, and the canvas's size. On first use it is a copy of the scene's view.
---@return lepida.Camera, integer, integer
local function user_view()
  local width, height = assert(renderer).width, assert(renderer).height
  camera = camera or scene:view(width / height)
  return camera, width, height
end

---@param right number a drag, in heights of the canvas
---@param down number
function playback.orbit(right, down)
  camera_controls.orbit(user_view(), right * math.pi, down * math.pi)
end

---@param right number a drag, in heights of the canvas
---@param down number
function playback.pan(right, down)
  local view, width, height = user_view()
  local from = { x = width / 2, y = height / 2 }
  local to = { x = from.x + right * height, y = from.y + down * height }
  camera_controls.pan(view, from, to, width, height)
end

---@param factor number below 1 zooms in
function playback.zoom(factor)
  camera_controls.zoom(user_view(), factor)
end

function playback.reset_view()
  camera = nil
end

return playback
