-- How the benchmark takes a time: the median of many, after a few that do not count.
local lepida = require "lepida"

local timing = { WARM_UP = 3, DT = 1 / 60 }

---@param values number[]
---@return number
function timing.median(values)
  table.sort(values)
  return (values[(#values + 1) // 2] + values[#values // 2 + 1]) / 2
end

---@param work function
---@param ... any its arguments
---@return number seconds
function timing.once(work, ...)
  local began = lepida.now()
  work(...)
  return lepida.now() - began
end

---@param count integer
---@param work function
---@return number seconds
function timing.typical(count, work)
  local times = {}
  for i = 1 - timing.WARM_UP, count do
    times[math.max(i, 1)] = timing.once(work)
  end
  return timing.median(times)
end

return timing
