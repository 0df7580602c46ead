-- One line on a terminal that tells how far a film has got.
local lepida = require "lepida"
local native = require "lepida.film.native"

local progress = {}

---@class lepida.film.Progress
---@field total integer frames
---@field done integer
---@field began? number when the first was done, which takes longer than the rest
---@field shown? number when the line was last written
---@field is_wanted boolean
local Progress = {}
Progress.__index = Progress

---@param total integer
---@param is_wanted boolean
---@return lepida.film.Progress
function progress.new(total, is_wanted)
  is_wanted = is_wanted and native.stderr_is_terminal()
  return setmetatable({ total = total, done = 0, is_wanted = is_wanted }, Progress)
end

function Progress:count_frame()
  local now = lepida.now()
  self.done, self.began = self.done + 1, self.began or now
  if self.is_wanted and self.done > 1 and now - (self.shown or 0) > 0.2 then
    local left = math.ceil((now - self.began) / (self.done - 1) * (self.total - self.done))
    io.stderr:write(("\r\27[K%d of %d frames, %d:%02d left"):format(self.done, self.total,
      left // 60, left % 60))
    self.shown = now
  end
end

---For a frame that needs no drawing.
function Progress:skip_frame()
  self.total = self.total - 1
end

function Progress:__close()
  if self.shown then
    io.stderr:write "\r\27[K"
  end
end

return progress
