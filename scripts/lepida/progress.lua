-- A progress line on stderr for renders and exports. It is shown only on a terminal.
local lepida = require "lepida"
local native = require "lepida.film.native"

local progress = {}

-- Both in seconds: between updates of the line, and of scene time that is simulated in silence.
local PRINT_INTERVAL, SHORT_SEEK = 0.2, 1

---@class lepida.Progress
---@field total integer frames
---@field done integer
---@field start_time? number when the first frame finished; it is too slow to use in the estimate
---@field print_time? number when the line was last written
---@field enabled boolean
local Progress = {}
Progress.__index = Progress

---@param total integer
---@param enabled boolean
---@return lepida.Progress
function progress.new(total, enabled)
  enabled = enabled and native.stderr_is_terminal()
  return setmetatable({ total = total, done = 0, enabled = enabled }, Progress)
end

---@param format string
---@param ... any
function Progress:print(format, ...)
  if self.enabled then
    io.stderr:write("\r\27[K" .. format:format(...))
    self.print_time = lepida.now()
  end
end

---@return boolean
function Progress:is_due()
  return lepida.now() - (self.print_time or 0) > PRINT_INTERVAL
end

---Prepares a scene for frames from `first` to `last`, and raises if reaching them is too much work.
---@param scene lepida.Scene
---@param first number seconds
---@param last number seconds
function Progress:start(scene, first, last)
  self:print "starting" -- prewarming can take a while
  if first < scene.time then
    scene:seek(0)
  else
    scene:step(0)
  end
  native.check_seek(scene, last)
end

---Seeks forward, and shows how far a long seek has come.
---@param scene lepida.Scene
---@param time number
function Progress:seek(scene, time)
  local from, steps = scene.time, 1
  local span = time - from
  while self.enabled and span > SHORT_SEEK and scene.time + steps / scene.step_rate < time do
    if self:is_due() or scene.time == from then
      self:print("seeking to %g s: %d%%", time, math.floor(100 * (scene.time - from) / span))
    end
    local start = lepida.now()
    scene:step(steps / scene.step_rate)
    -- Strides grow while they are quick, so that an idle scene still gets there at once.
    local is_quick = lepida.now() - start < PRINT_INTERVAL / 4
    steps = is_quick and math.min(2 * steps, span * scene.step_rate / 100) or steps / 2
    steps = math.ceil(steps)
  end
  scene:seek(time)
end

function Progress:count_frame()
  local now = lepida.now()
  self.done, self.start_time = self.done + 1, self.start_time or now
  if self.done == 2 or self.done > 2 and self:is_due() then
    local left = math.ceil((now - self.start_time) / (self.done - 1) * (self.total - self.done))
    local minutes, seconds = math.floor(left / 60), left % 60
    self:print("%d of %d frames, %d:%02d left", self.done, self.total, minutes, seconds)
  end
end

---Removes a frame from the total, because it does not need to be rendered.
function Progress:skip_frame()
  self.total = self.total - 1
end

function Progress:close()
  if self.print_time then
    io.stderr:write "\r\27[K"
  end
end

return progress
