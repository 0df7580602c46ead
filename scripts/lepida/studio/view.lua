-- The studio's picture: its renderer, the user's camera, picking and the frame statistics.
local camera_controls = require "lepida.player.camera_controls"
local lepida = require "lepida"
local native = require "lepida.studio.native"
local quality = require "lepida.studio.quality"

local view = {}

-- A click also hits the particles that are this near it, in heights of the picture.
local PICK_RADIUS = 0.006
local PICK_OFFSETS = { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } }

---@class lepida.studio.View
---@field renderer lepida.Renderer
---@field width integer at full quality
---@field height integer
---@field camera? lepida.Camera overrides the scene's once the user has moved the view
---@field is_stale boolean
---@field is_reduced boolean whether the last frame had a lower quality
---@field is_adaptive boolean
---@field quality lepida.studio.Quality
---@field last { step: number, triangles: integer }? the last frame, if it was one of a run
---@field frame_seconds number smoothed
---@field step_seconds number
local View = {}
View.__index = View

---@param width integer
---@param height integer
---@param window boolean
---@return lepida.studio.View
function view.new(width, height, window)
  return setmetatable({
    renderer = lepida.renderer { width = width, height = height, window = window },
    width = width, height = height, is_stale = true, is_reduced = false, is_adaptive = true,
    quality = quality.new(), frame_seconds = 0, step_seconds = 0,
  }, View)
end

---@param width integer
---@param height integer
function View:resize(width, height)
  self.is_stale = self.is_stale or width ~= self.width or height ~= self.height
  self.width, self.height = width, height
end

---@param options { wireframe?: boolean, levelColors?: boolean, adaptive?: boolean }
function View:set_options(options)
  local function either(given, current)
    return given or given == nil and current
  end
  local renderer = self.renderer
  renderer.wireframe = either(options.wireframe, renderer.wireframe)
  renderer.level_colors = either(options.levelColors, renderer.level_colors)
  self.is_adaptive, self.is_stale = either(options.adaptive, self.is_adaptive), true
end

---@param scene lepida.Scene
---@param move { orbit?: number[], pan?: number[], zoom?: number } drags are in heights
function View:move(scene, move)
  local aspect = self.width / self.height
  local camera = self.camera or scene:view(aspect)
  self.camera, self.is_stale = camera, true
  if move.orbit then
    camera_controls.orbit(camera, move.orbit[1] * math.pi, move.orbit[2] * math.pi)
  end
  if move.pan then
    local to = { x = aspect / 2 + move.pan[1], y = 0.5 + move.pan[2] }
    camera_controls.pan(camera, { x = aspect / 2, y = 0.5 }, to, aspect, 1)
  end
  if move.zoom then
    camera_controls.zoom(camera, move.zoom)
  end
end

function View:reset()
  self.camera, self.is_stale = nil, true
end

local CAMERA_FIELDS = {
  "position", "target", "up", "fov", "near", "far", "ortho_height", "focal_length", "sensor_width",
  "sensor_height", "sensor_fit", "shift", "f_stop", "focus",
}

---Returns the user's camera as options for `lepida.camera`, so that it can outlast this Lua state.
---@return table?
function View:camera_options()
  local options = self.camera and {}
  for _, name in ipairs(options and CAMERA_FIELDS or {}) do
    local value = self.camera[name]
    if getmetatable(value) == "lepida.vector" then
      options[name] = { value[1], value[2], #value > 2 and value[3] or nil }
    elseif type(value) ~= "userdata" then
      options[name] = value
    end
  end
  return options
end

---Draws and presents a frame.
---@param scene lepida.Scene
---@param interval? number seconds since the last frame began, if this one follows it at once
---@param step_seconds number spent on simulating this frame
---@return table # FrameStats in protocol.ts, less `particles`
function View:draw(scene, interval, step_seconds)
  local renderer, start = self.renderer, lepida.now()
  if interval and self.last then
    self.quality:update(interval, self.last.step, self.last.triangles)
  end
  self.is_reduced = interval ~= nil and self.is_adaptive and self.quality:is_reduced()
  local scale = self.is_reduced and self.quality:scale() or 1
  local width, height = math.ceil(self.width * scale), math.ceil(self.height * scale)
  if renderer.width ~= width or renderer.height ~= height then
    renderer.width, renderer.height = width, height
  end
  local budget = self.is_reduced and self.quality.budget or nil
  if renderer.triangle_budget ~= budget then
    renderer.triangle_budget = budget
  end
  self.is_stale = false
  renderer:draw(scene, self.camera)
  if renderer.window then
    renderer:swap()
  end
  local stats = renderer:stats { wait = not interval }
  self.last = { step = step_seconds, triangles = stats.triangles }
  local seconds = interval or step_seconds + lepida.now() - start
  local weight = interval and math.min(1, 0.05 + 4 * seconds) or 1
  self.frame_seconds = self.frame_seconds + (seconds - self.frame_seconds) * weight
  self.step_seconds = self.step_seconds + (step_seconds - self.step_seconds) * weight
  return {
    fps = interval and 1 / math.max(self.frame_seconds, 1e-3) or 0,
    frameMs = 1000 * self.frame_seconds,
    stepMs = 1000 * self.step_seconds,
    triangles = stats.triangles,
    drawCalls = stats.draw_calls,
    width = width,
    height = height,
    reduced = self.is_reduced,
    memoryBytes = lepida.info().memory + 1024 * collectgarbage "count",
  }
end

---Returns the entry that is drawn at a point, given as fractions of the picture.
---@param nodes lepida.studio.Outline
---@param x number
---@param y number
---@return lepida.studio.Entry?
function View:pick(nodes, x, y)
  local scene, renderer = nodes.script.scene, self.renderer
  local found, nearest = nil, math.huge
  for i = 0, #PICK_OFFSETS do
    local offset = PICK_OFFSETS[i] or { 0, 0 }
    local origin, direction = renderer:ray(scene,
      x * renderer.width + offset[1] * PICK_RADIUS * renderer.height,
      (y + offset[2] * PICK_RADIUS) * renderer.height, self.camera)
    for _, entry in ipairs(nodes.entries) do
      local distance
      if entry.type == "particles" then
        distance = select(2, entry.value:pick(origin, direction, self.camera))
      elseif entry.type == "object" and i == 0 then
        distance = native.pick_object(scene, entry.value, origin, direction)
      end
      if distance and distance < nearest then
        found, nearest = entry, distance
      end
    end
    if found and found.type == "particles" then
      break
    end
  end
  return found
end

---@param scene lepida.Scene
---@param entry lepida.studio.Entry
---@return table? box its place on the picture
function View:box(scene, entry)
  if entry.type == "scene" or entry.type == "camera" or entry.type == "light.sun" then
    return nil
  end
  local ok, left, top, right, bottom =
    pcall(native.screen_box, scene, entry.value, self.width / self.height, self.camera)
  return ok and left and { x = left, y = top, width = right - left, height = bottom - top } or nil
end

return view
