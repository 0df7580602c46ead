-- A camera that the user turns around its target, and moves nearer to it.
local lepida = require "lepida"

local orbit = {}

local STEEPEST = math.rad(89)

---@param camera lepida.Camera with a constant position and target
---@param right number radians to turn by
---@param down number
function orbit.turn(camera, right, down)
  local target = camera.target --[[@as lepida.Vector]]
  local offset = camera.position - target
  local distance = offset:length()
  local yaw = math.atan(offset.x, offset.z) - right
  local pitch = math.atan(offset.y, math.sqrt(offset.x ^ 2 + offset.z ^ 2)) + down
  pitch = math.max(-STEEPEST, math.min(pitch, STEEPEST))
  local level = math.cos(pitch)
  camera.up = { 0, 1, 0 }
  camera.position = target
    + lepida.vec3(level * math.sin(yaw), math.sin(pitch), level * math.cos(yaw)) * distance
end

---@param camera lepida.Camera with a constant position and target
---@param factor number on the distance; below 1 is nearer
function orbit.zoom(camera, factor)
  if camera.ortho_height then
    camera.ortho_height = math.max(1e-4, math.min(camera.ortho_height * factor, 1e6))
    return
  end
  local target = camera.target --[[@as lepida.Vector]]
  local offset = camera.position - target
  local distance = math.max(2 * camera.near, math.min(offset:length() * factor, camera.far / 2))
  camera.position = target + offset:normalized() * distance
end

return orbit
