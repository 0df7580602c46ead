-- Holds a frame rate by lowering the triangle budget, as the player does, and then the resolution.
local adaptive_budget = require "lepida.player.adaptive_budget"

local quality = {}

-- Longer than a frame of a browser that is saving power, which draws 30 a second.
local TARGET_SECONDS = 1 / 24
local SCALE_STEP, MAX_LEVEL = 0.75, 3
local MIN_BUDGET = 30000 -- fewer triangles would spoil the shapes, and save almost nothing
local SLOW_LOAD, SLOW_FRAMES, SLOW_SECONDS = 1.3, 4, 0.7

---@class lepida.studio.Quality
---@field budget? number
---@field level integer how many times the resolution has been lowered
---@field load number smoothed; 1 is the target
---@field slow_frames integer in a row
---@field slow_seconds number
---@field quick_seconds number
---@field patience number seconds of quick frames before it tries a higher resolution
local Quality = {}
Quality.__index = Quality

---@return lepida.studio.Quality
function quality.new()
  return setmetatable({
    level = 0, load = 0, slow_frames = 0, slow_seconds = 0, quick_seconds = 0, patience = 1,
  }, Quality)
end

---@return number # of the width and the height
function Quality:scale()
  return SCALE_STEP ^ self.level
end

---@return boolean
function Quality:is_reduced()
  return self.level > 0 or self.budget ~= nil
end

---@param interval number seconds from the start of a frame to that of the next
---@param step_seconds number how many of them were simulation, which no lower quality shortens
---@param triangles integer
function Quality:update(interval, step_seconds, triangles)
  local available = math.max(TARGET_SECONDS - step_seconds, TARGET_SECONDS / 2)
  local load = (interval - step_seconds) / available
  -- One long frame, as when a shader is compiled, must not count for much.
  self.load = self.load + (math.min(load, 3) - self.load) * 0.25
  if triangles > 0 then
    local budget = adaptive_budget.next_budget(self.budget, triangles, self.load)
    self.budget = budget and (self.budget or triangles > MIN_BUDGET)
      and math.max(budget, MIN_BUDGET) or nil
  end
  local is_slow, is_quick = load > SLOW_LOAD, self.load < 0.9 * SCALE_STEP ^ 2
  self.slow_frames = is_slow and self.slow_frames + 1 or 0
  self.slow_seconds = is_slow and self.slow_seconds + interval or 0
  self.quick_seconds = is_quick and self.quick_seconds + interval or 0
  if self.slow_frames >= SLOW_FRAMES and self.slow_seconds > SLOW_SECONDS then
    self.slow_frames, self.slow_seconds = 0, 0
    if self.level < MAX_LEVEL then
      self.level, self.patience = self.level + 1, math.min(2 * self.patience, 16)
    end
  elseif self.quick_seconds > self.patience and self.level > 0 then
    self.level, self.quick_seconds = self.level - 1, 0
  end
end

return quality
