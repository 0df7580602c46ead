-- Moves a scene through time by the steps of its simulation.
local transport = {}

local TICKS_A_SECOND = 705600000 -- as in core/base/ticks.h

---@param seconds number
---@return integer
local function ticks(seconds)
  return math.floor(seconds * TICKS_A_SECOND + 0.5)
end

---The time from the scene's to the next whole step, which is never 0.
---@param scene lepida.Scene
---@return number seconds
function transport.until_next_step(scene)
  local step = ticks(1 / scene.step_rate)
  return (step - ticks(scene.time) % step) / TICKS_A_SECOND
end

---The time of the last whole step before the scene's, or 0.
---@param scene lepida.Scene
---@return number seconds
function transport.previous_step(scene)
  local step = ticks(1 / scene.step_rate)
  return math.max(0, (ticks(scene.time) - 1) // step * step) / TICKS_A_SECOND
end

---Plays on. A frame may hold many steps or none, and just one of them must see each key press.
---@param scene lepida.Scene
---@param dt number
---@param controls lepida.Controls
function transport.play(scene, dt, controls)
  -- `on_step` fires as the scene leaves a whole step.
  local first = (-ticks(scene.time) % ticks(1 / scene.step_rate) + 1) / TICKS_A_SECOND
  if next(controls.pressed) and dt >= first then
    scene:step(first)
    controls.pressed, dt = {}, dt - first
  end
  scene:step(dt)
end

return transport
