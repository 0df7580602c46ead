-- Moves a scene through time in units of its fixed simulation step.
local stepping = {}

local TICKS_PER_SECOND = 705600000 -- as in core/base/ticks.h

---@param seconds number
---@return integer
local function ticks(seconds)
  return math.floor(seconds * TICKS_PER_SECOND + 0.5)
end

---Returns the time left until the next step boundary. It is never 0.
---@param scene lepida.Scene
---@return number seconds
function stepping.until_next_step(scene)
  local step = ticks(1 / scene.step_rate)
  return (step - ticks(scene.time) % step) / TICKS_PER_SECOND
end

---Returns the time of the last step boundary before the scene's time, or 0.
---@param scene lepida.Scene
---@return number seconds
function stepping.previous_step(scene)
  local step = ticks(1 / scene.step_rate)
  return math.max(0, math.floor((ticks(scene.time) - 1) / step) * step) / TICKS_PER_SECOND
end

---Advances the scene. A frame may contain many steps or none, but exactly one sees each key press.
---@param scene lepida.Scene
---@param dt number
---@param controls lepida.Controls
function stepping.play(scene, dt, controls)
  -- `on_step` fires as the scene leaves a step boundary, so step one tick past the next one first.
  local first = (-ticks(scene.time) % ticks(1 / scene.step_rate) + 1) / TICKS_PER_SECOND
  if next(controls.pressed) and dt >= first then
    scene:step(first)
    controls.pressed, dt = {}, dt - first
  end
  scene:step(dt)
end

return stepping
