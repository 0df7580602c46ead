-- Measures times, in seconds, and prints the rows of the benchmark's table.
local lepida = require "lepida"

local timing = { WARM_UP = 3, DT = 1 / 60 }

---@param values number[]
---@return number
function timing.median(values)
  table.sort(values)
  return (values[math.ceil(#values / 2)] + values[math.floor(#values / 2) + 1]) / 2
end

---@param work function
---@param ... any its arguments
---@return number seconds
function timing.once(work, ...)
  local start_time = lepida.now()
  work(...)
  return lepida.now() - start_time
end

---Returns the median time of `count` calls, after a few warm-up calls.
---@param count integer
---@param work function
---@return number seconds
function timing.repeated(count, work)
  local times = {}
  for i = 1 - timing.WARM_UP, count do
    times[math.max(i, 1)] = timing.once(work)
  end
  return timing.median(times)
end

---@class lepida.bench.Turns
---@field measure? fun(work: any): number returns the time of one turn; default `timing.once`
---@field warm_up? integer rounds that are not counted; default `timing.WARM_UP`

---Returns the median time of each function over `count` rounds, after a few warm-up rounds. They
---take turns, so that a change in the machine's speed affects them all.
---@param count integer
---@param works any[] functions, or whatever `turns.measure` takes
---@param turns? lepida.bench.Turns
---@return number[] seconds
function timing.alternating(count, works, turns)
  local times, measure = {}, turns and turns.measure or timing.once
  for round = 1 - (turns and turns.warm_up or timing.WARM_UP), count do
    for i, work in ipairs(works) do
      times[i] = times[i] or {}
      times[i][math.max(round, 1)] = measure(work)
    end
  end
  for i, rounds in ipairs(times) do
    times[i] = timing.median(rounds)
  end
  return times
end

---@param label string
---@param format string
---@param ... any
function timing.print_row(label, format, ...)
  print(("  %-18s " .. format):format(label, ...))
  io.stdout:flush()
end

---@param label string
---@param seconds number
---@param note? string a format string
---@param ... any
function timing.print_time(label, seconds, note, ...)
  timing.print_row(label, "%9.2f ms%s", seconds * 1000, note and "   " .. note:format(...) or "")
end

return timing
