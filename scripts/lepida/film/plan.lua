-- Validates the options of `lepida.render`, and works out which frames to render.
local compat = require "lepida.compat"
local errors = require "lepida.errors"
local ffmpeg = require "lepida.film.ffmpeg"
local filesystem = require "lepida.filesystem"

local plan = {}

local MAX_TIME, MAX_FRAMES, MAX_SHEET_SIDE = 1e9, 1000000, 16384
local fail = errors.raise

---@class lepida.film.Plan
---@field kind "still"|"sheet"|"sequence"|"video"
---@field first integer
---@field last integer
---@field fps number
---@field path_of fun(frame: integer): string

---@param vector any
---@param name string
---@return integer
---@return integer
local function integer_pair(vector, name)
  local a, b = compat.tointeger(vector[1]), compat.tointeger(vector[2])
  if not (a and b) then
    fail("%s must be two whole numbers, not %g and %g", name, vector[1], vector[2])
  end
  return a --[[@as integer]], b --[[@as integer]]
end

---@param options any
---@return lepida.film.Plan
local function plan_sheet(options)
  local columns, rows = integer_pair(options.sheet, "sheet")
  local width, height = columns * options.width, rows * options.height
  if math.max(width, height) > MAX_SHEET_SIDE then
    fail("the sheet would be %dx%d, but the limit is %d per side; width and height are per frame",
      width, height, MAX_SHEET_SIDE)
  elseif options.frames then
    fail "frames cannot be used with a sheet; use time to set where it starts"
  end
  local duration = options.duration or options.scene.loop
  local fps = duration and columns * rows / duration or options.fps
  return { kind = "sheet", first = 0, last = columns * rows - 1, fps = fps }
end

---@param options any
---@param kind "sequence"|"video"
---@return lepida.film.Plan
local function plan_animation(options, kind)
  local duration = options.duration or not options.frames and options.scene.loop or nil
  local count = duration and math.max(math.floor(duration * options.fps + 0.5), 1)
  if not (count or options.frames) then
    fail("a %s needs a duration or frames", kind)
  end
  local first, last = integer_pair(options.frames or { 0, count - 1 }, "frames")
  if first > last then
    fail("the first frame, %d, is after the last, %d", first, last)
  elseif count and first >= count then
    fail("the first frame is %d, but that duration has only frames 0 to %d", first, count - 1)
  end
  -- Adjust the rate so that a loop is a whole number of frames. Otherwise it stutters as it wraps.
  local loop = options.scene.loop
  local fps = loop and math.max(math.floor(loop * options.fps + 0.5), 1) / loop or options.fps
  last = count and math.min(last, count - 1) or last
  return { kind = kind, first = first, last = last, fps = fps }
end

---Splits a name at its last frame number: %04d, or a %d that does not begin a word. Any other % is
---literal, as in 100%done.png and my%20dog.png.
---@param output string
---@param is_animated boolean allows %4d too; from %20 on, it is an escape from a URL
---@return string? before
---@return integer? width
---@return string? after
local function split_at_number(output, is_animated)
  local before, width, after
  for from, digits, to in output:gmatch "()%%(%d?%d?)d()" do
    local rest = output:sub(to)
    local is_number = digits:find "^0"
      or (digits == "" or is_animated and tonumber(digits) < 20)
        and not rest:find "^[A-Za-z\x80-\xff]"
    if is_number and from > #filesystem.split(output) then
      before, width, after = output:sub(1, from - 1), tonumber(digits) or 0, rest
    end
  end
  return before, width, after
end

---@param options any the record of `lepida.render`
---@return lepida.film.Plan
function plan.make(options)
  if not (options.scene and options.output) then
    fail("%s must be given", options.scene and "output" or "scene")
  end
  local output = options.output
  local extension = (output:match "%.(%w+)$" or ""):lower()
  local before, width, after = split_at_number(output, (options.duration or options.frames) ~= nil)
  local result
  if ffmpeg.formats[extension] and not options.sheet then
    result = plan_animation(options, "video")
    ffmpeg.arguments(options)
  elseif extension ~= "png" then
    fail("'%s' must end in .png%s", output,
      options.sheet and ", to be a sheet" or ", .mp4, .webm, .gif or .mov")
  elseif options.sheet then
    result = plan_sheet(options)
  elseif before then
    result = plan_animation(options, "sequence")
  elseif options.duration or options.frames then
    fail("'%s' is one picture; for a sequence, number the name, as in out/%%04d.png", output)
  else
    result = { kind = "still", first = 0, last = 0, fps = options.fps }
  end
  if result.last - result.first >= MAX_FRAMES then
    fail("a render has at most %d frames, not %d; shorten the duration, or split it with frames",
      MAX_FRAMES, result.last - result.first + 1)
  elseif options.time + result.last / result.fps > MAX_TIME then
    fail("the last frame is after %g s, the maximum scene time", MAX_TIME)
  end
  function result.path_of(frame)
    local number = ("0"):rep((width or 0) - #tostring(frame)) .. frame
    return result.kind == "sequence" and before .. number .. after or output
  end
  return result
end

return plan
