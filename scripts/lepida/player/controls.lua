-- The state of a window's keys and pointer, which the player keeps and `lepida.input` reads.
local controls = {}

---@class lepida.Aim
---@field x? number from 0 to 1
---@field y? number
---@field origin? lepida.Vector
---@field direction? lepida.Vector

---@class lepida.Controls
---@field held table<string, true>
---@field pressed table<string, true> since the last step
---@field claimed table<string, true> keys that the script reads, and the player leaves to it
---@field pointer? lepida.Event the last that told where it is
---@field aim? lepida.Aim
local Controls = {}
Controls.__index = Controls

---Those that scripts see now.
---@type lepida.Controls?
controls.live = nil

---@return lepida.Controls
function controls.new()
  return setmetatable({ held = {}, pressed = {}, claimed = {} }, Controls)
end

---@param event lepida.Event
function Controls:take(event)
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

---Lets scripts see the controls until the result is closed.
---@param renderer lepida.Renderer
---@param scene lepida.Scene
---@param camera? lepida.Camera
---@return table
function Controls:expose(renderer, scene, camera)
  local x, y = (self.pointer or {}).x or -1, (self.pointer or {}).y or -1
  self.aim = nil
  -- A drag goes on reporting the pointer beyond the window.
  if x >= 0 and x < renderer.width and y >= 0 and y < renderer.height then
    local origin, direction = renderer:ray(scene, x, y, camera)
    self.aim =
      { x = x / renderer.width, y = y / renderer.height, origin = origin, direction = direction }
  end
  controls.live = self
  return setmetatable({}, {
    __close = function()
      controls.live = nil
    end,
  })
end

return controls
