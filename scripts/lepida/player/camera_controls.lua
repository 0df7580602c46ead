-- Orbits, pans and zooms a camera whose position and target are constant, as `scene:view` gives.
local compat = require "lepida.compat"
local lepida = require "lepida"

local camera_controls = {}

local MAX_PITCH = math.rad(89)

---Turns the camera about its target, so that the scene turns right and down.
---@param camera lepida.Camera
---@param right number radians
---@param down number radians
function camera_controls.orbit(camera, right, down)
  local target = camera.target --[[@as lepida.Vector]]
  local offset = camera.position - target
  local distance = offset:length()
  local yaw = compat.atan2(offset.x, offset.z) - right
  local pitch = compat.atan2(offset.y, math.sqrt(offset.x ^ 2 + offset.z ^ 2)) + down
  pitch = math.max(-MAX_PITCH, math.min(pitch, MAX_PITCH))
  local cos_pitch = math.cos(pitch)
  camera.up = { 0, 1, 0 }
  camera.position = target
    + lepida.vec3(cos_pitch * math.sin(yaw), math.sin(pitch), cos_pitch * math.cos(yaw)) * distance
end

---Moves the camera and its target sideways. Of the plane through the target that faces the camera,
---the point that was at `from` in the image comes to `to`.
---@param camera lepida.Camera
---@param from { x: number, y: number }|lepida.Event pixels from the top left
---@param to { x: number, y: number }|lepida.Event
---@param width number of the image
---@param height number
function camera_controls.pan(camera, from, to, width, height)
  local target = camera.target --[[@as lepida.Vector]]
  local forward = target - camera.position
  local function on_plane(pixel)
    local origin, direction = camera:ray(pixel.x, pixel.y, width, height)
    return origin + direction * ((target - origin):dot(forward) / direction:dot(forward))
  end
  local offset = on_plane(from) - on_plane(to)
  camera.position, camera.target = camera.position + offset, target + offset
end

---@param camera lepida.Camera
---@param factor number multiplies the distance, so a factor below 1 zooms in
function camera_controls.zoom(camera, factor)
  if camera.ortho_height then
    camera.ortho_height = math.max(1e-4, math.min(camera.ortho_height * factor, 1e6))
    return
  end
  local target = camera.target --[[@as lepida.Vector]]
  local offset = camera.position - target
  local distance = math.max(2 * camera.near, math.min(offset:length() * factor, camera.far / 2))
  camera.position = target + offset:normalized() * distance
  local focus = camera.focus
  if type(focus) == "number" and focus < 1e6 then -- what was sharp stays sharp
    camera.focus = math.max(focus + distance - offset:length(), camera.near --[[@as number]])
  end
end

return camera_controls
