-- Holds a frame rate by moving the renderer's triangle budget, a little each frame.
local governor = {}

local FEWEST = 1000
local GREATEST_CHANGE = 1.15
-- Between this share of the frame's time and all of it, the budget rests.
local COMFORTABLE = 0.85

---@param budget? number the last frame's
---@param triangles integer that the last frame drew
---@param load number its cost, as a share of the time that a frame may take
---@return number? budget for the next frame, or nil once none is needed
function governor.next_budget(budget, triangles, load)
  if load > 1 then
    -- Going below what can be reached would only make the way back longer.
    local from = math.max(math.min(budget or triangles, triangles), triangles / 2)
    return math.max(from / math.min(math.sqrt(load), GREATEST_CHANGE), FEWEST)
  elseif budget and load < COMFORTABLE then
    local raised = budget * math.min(math.sqrt(COMFORTABLE / load), GREATEST_CHANGE)
    return raised < 4 * math.max(triangles, FEWEST) and raised or nil
  end
  return budget
end

return governor
