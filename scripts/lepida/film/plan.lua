-- Works out from the options of `lepida.render` what is to be drawn, or refuses them.
local video = require "lepida.film.video"

local plan = {}

local LAST_SECOND, LARGEST_SIDE = 1e9, 16384

---@class lepida.film.Plan
---@field kind "still"|"sheet"|"sequence"|"video"
---@field first integer
---@field last integer
---@field fps number
---@field path_of fun(frame: integer): string

---@param format string
---@param ... any
local function refuse(format, ...)
  error(format:format(...), 0)
end

---@param vector any
---@param name string
---@return integer
---@return integer
local function whole_pair(vector, name)
  local a, b = math.tointeger(vector[1]), math.tointeger(vector[2])
  if not (a and b) then
    refuse("%s must be two whole numbers, not %g and %g", name, vector[1], vector[2])
  end
  return a --[[@as integer]], b --[[@as integer]]
end

---@param options any
---@return lepida.film.Plan
local function plan_sheet(options)
  local columns, rows = whole_pair(options.sheet, "sheet")
  local width, height = columns * options.width, rows * options.height
  if math.max(width, height) > LARGEST_SIDE then
    refuse("the sheet would be %dx%d, and a side is at most %d; the size is that of one frame",
      width, height, LARGEST_SIDE)
  elseif options.frames then
    refuse "a sheet cannot have frames; say where it begins with time"
  end
  local duration = options.duration or options.scene.loop
  local fps = duration and columns * rows / duration or options.fps
  return { kind = "sheet", first = 0, last = columns * rows - 1, fps = fps }
end

---@param options any
---@param kind "sequence"|"video"
---@return lepida.film.Plan
local function plan_film(options, kind)
  local duration = options.duration or not options.frames and options.scene.loop or nil
  local count = duration and math.max(math.floor(duration * options.fps + 0.5), 1)
  if not (count or options.frames) then
    refuse("a %s needs a duration or frames", kind)
  end
  local first, last = whole_pair(options.frames or { 0, count - 1 }, "frames")
  if first > last then
    refuse("the first frame, %d, is after the last, %d", first, last)
  elseif count and first >= count then
    refuse("the first frame is %d, but that duration has only frames 0 to %d", first, count - 1)
  end
  -- The frames divide a lap evenly, or the last would be nearer to the first than to the rest.
  local loop = options.scene.loop
  local fps = loop and math.max(math.floor(loop * options.fps + 0.5), 1) / loop or options.fps
  return { kind = kind, first = first, last = math.min(last, (count or math.maxinteger) - 1),
    fps = fps }
end

---@param options any the record of `lepida.render`
---@return lepida.film.Plan
function plan.make(options)
  if not (options.scene and options.output) then
    refuse("%s must be given", options.scene and "output" or "scene")
  end
  local output = options.output
  local extension = (output:match "%.(%w+)$" or ""):lower()
  -- Only the last number of the file's own name counts. Any other % is just a character.
  local before, digits, after = output:match "^(.*)%%(%d?%d?)d([^/]*)$"
  local result
  if video.formats[extension] and not options.sheet then
    result = plan_film(options, "video")
  elseif extension ~= "png" then
    refuse("'%s' must end in .png%s", output,
      options.sheet and ", to be a sheet" or ", .mp4, .webm, .gif or .mov")
  elseif options.sheet then
    result = plan_sheet(options)
  elseif before then
    result = plan_film(options, "sequence")
  elseif options.duration or options.frames then
    refuse("'%s' is one picture; for a sequence, put a number in its name, as in out/%%04d.png",
      output)
  else
    result = { kind = "still", first = 0, last = 0, fps = options.fps }
  end
  if options.time + result.last / result.fps > LAST_SECOND then
    refuse("the last frame is past %g s, where a scene ends", LAST_SECOND)
  end
  function result.path_of(frame)
    local number = ("0"):rep((tonumber(digits) or 0) - #tostring(frame)) .. frame
    return result.kind == "sequence" and before .. number .. after or output
  end
  return result
end

return plan
