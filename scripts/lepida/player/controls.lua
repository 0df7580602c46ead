-- The keyboard and pointer state of a window. The player updates it, and `lepida.input` reads it.
local controls = {}

---@class lepida.Cursor
---@field x? number from 0 to 1
---@field y? number
---@field origin? lepida.Vector
---@field direction? lepida.Vector

---@class lepida.Controls
---@field held table<string, true>
---@field pressed table<string, true> since the last step
---@field used_by_script table<string, true> keys that the script reads, which the player ignores
---@field pointer? lepida.Event the last event that had a pointer position
---@field cursor? lepida.Cursor
local Controls = {}
Controls.__index = Controls

---The controls that scripts can currently read.
---@type lepida.Controls?
controls.active = nil

---@return lepida.Controls
function controls.new()
  return setmetatable({ held = {}, pressed = {}, used_by_script = {} }, Controls)
end

---@param event lepida.Event
function Controls:handle(event)
  if event.type == "key" or event.type == "button" then
    local name = event.type == "button" and "mouse_" .. event.name or event.name --[[@as string]]
    self.held[name] = event.down or nil
    if event.down and not event.repeated then
      self.pressed[name] = true
    end
  end
  if event.type == "move" or event.type == "button" then
    self.pointer = event
  elseif event.type == "leave" then
    self.pointer = nil
  end
end

---Makes these the active controls until the result is called.
---@param renderer lepida.Renderer
---@param scene lepida.Scene
---@param camera? lepida.Camera
---@return function
function Controls:activate(renderer, scene, camera)
  local x, y = (self.pointer or {}).x or -1, (self.pointer or {}).y or -1
  self.cursor = nil
  -- During a drag, the window also reports positions outside itself.
  if x >= 0 and x < renderer.width and y >= 0 and y < renderer.height then
    local origin, direction = renderer:ray(scene, x, y, camera)
    self.cursor =
      { x = x / renderer.width, y = y / renderer.height, origin = origin, direction = direction }
  end
  controls.active = self
  return function() controls.active = nil end
end

return controls
