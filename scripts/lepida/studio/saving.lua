-- Pictures, the frames of a video, and glTF. Long work is done in parts, and can be cancelled.
local compat = require "lepida.compat"
local lepida = require "lepida"

local saving = {}

---@class lepida.studio.Job
---@field time number the instant to return to
---@field renderer? lepida.Renderer
---@field export? thread
local Job = {}
Job.__index = Job

---@param view lepida.studio.View
---@param options { width: integer, height: integer, transparent?: boolean }
---@return lepida.Renderer
local function new_renderer(view, options)
  return lepida.renderer {
    width = options.width, height = options.height, transparent = options.transparent,
    wireframe = view.renderer.wireframe, level_colors = view.renderer.level_colors,
  }
end

---@param studio lepida.Studio
---@param options { width: integer, height: integer, transparent?: boolean }
---@param path string of the PNG
function saving.picture(studio, options, path)
  compat.using(new_renderer(studio.view, options), function(renderer)
    renderer:draw(studio.script.scene, studio.view.camera)
    compat.using(renderer:read(), function(image) image:save(path) end)
  end)
end

---@param studio lepida.Studio
---@return lepida.studio.Job
function saving.start(studio)
  return setmetatable({ time = studio.playback:time() }, Job)
end

---Returns the scene as it is now, as RGBA bytes.
---@param studio lepida.Studio
---@param options { width: integer, height: integer } the same for each frame
---@return string
function Job:frame(studio, options)
  self.renderer = self.renderer or new_renderer(studio.view, options)
  self.renderer:draw(studio.script.scene, studio.view.camera)
  return compat.using(self.renderer:read(), function(image) return image:bytes() end)
end

---Bakes one more frame of a glTF, or writes the file.
---@param studio lepida.Studio
---@param options { start: number, duration: number, fps: number }
---@param path string
---@return { progress: number, warnings?: string[] } # with the warnings once it is written
function Job:continue_export(studio, options, path)
  self.export = self.export or coroutine.create(function()
    local function on_frame(fraction)
      if coroutine.yield(fraction) then
        error("cancelled", 0)
      end
    end
    return require("lepida.export").export({
      scene = studio.script.scene, output = path, time = options.start,
      duration = options.duration, fps = options.fps,
    }, on_frame)
  end)
  local ok, result = coroutine.resume(self.export)
  if not ok then
    error(result, 0)
  end
  return type(result) == "number" and { progress = result } or { progress = 1, warnings = result }
end

function Job:close()
  if self.renderer then
    self.renderer:close()
  end
  if self.export and coroutine.status(self.export) == "suspended" then
    coroutine.resume(self.export, true)
  end
end

return saving
