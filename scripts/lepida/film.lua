-- Implements `lepida.render`: stills, image sequences, sprite sheets and videos.
-- A frame depends only on the scene and the frame number, so a render can be split or resumed.
local compat = require "lepida.compat"
local errors = require "lepida.errors"
local ffmpeg = require "lepida.film.ffmpeg"
local filesystem = require "lepida.filesystem"
local lepida = require "lepida"
local native = require "lepida.film.native"
local plans = require "lepida.film.plan"
local progress = require "lepida.progress"

local film = {}

---@class lepida.film.Job
---@field options any the record of `lepida.render`
---@field plan lepida.film.Plan
---@field renderer lepida.Renderer
---@field progress lepida.Progress

---@param job lepida.film.Job
---@param frame integer
---@return lepida.Texture
local function render_frame(job, frame)
  local options = job.options
  local subframes = math.max(options.motion_blur, options.accumulate)
  local shutter = options.motion_blur > 1 and options.shutter or 0
  for index = 0, subframes - 1 do
    local frames = frame + shutter * index / subframes
    options.scene:seek(options.time + frames / job.plan.fps)
    native.set_subframe(job.renderer, index, subframes)
    job.renderer:draw(options.scene)
  end
  local image = job.renderer:read()
  job.progress:count_frame()
  return image
end

---Returns a frame as it is saved. Filtering and chroma subsampling read the colours of transparent
---pixels, so those take their neighbours' colours.
---@param job lepida.film.Job
---@param frame integer
---@return lepida.Texture
local function make_image(job, frame)
  job.progress:seek(job.options.scene, job.options.time + frame / job.plan.fps)
  if not job.options.transparent then
    return render_frame(job, frame)
  end
  return compat.using(render_frame(job, frame), native.bleed_colors)
end

---@type table<string, fun(job: lepida.film.Job)>
local writers = {}

function writers.sequence(job)
  for frame = job.plan.first, job.plan.last do
    local path = job.plan.path_of(frame)
    if job.options.skip_existing and filesystem.exists(path) then
      job.progress:skip_frame()
    else
      compat.using(make_image(job, frame), function(image) image:save(path) end)
    end
  end
end

writers.still = writers.sequence

function writers.sheet(job)
  local width, height = job.options.width, job.options.height
  local columns, lines = math.floor(job.options.sheet[1]), {}
  for frame = 0, job.plan.last do
    local bytes = compat.using(make_image(job, frame), function(image) return image:bytes() end)
    for y = 0, height - 1 do
      local index = (math.floor(frame / columns) * height + y) * columns + frame % columns
      lines[index + 1] = bytes:sub(4 * width * y + 1, 4 * width * (y + 1))
    end
  end
  local sheet = lepida.texture.new {
    width = width * columns, height = math.floor(#lines / columns), pixels = table.concat(lines),
  }
  compat.using(sheet, function() sheet:save(job.options.output) end)
end

function writers.video(job)
  ffmpeg.encode(job.options, job.plan.first, job.plan.last, function(frame)
    return make_image(job, frame)
  end)
end

---@param options any
---@param plan lepida.film.Plan
---@return string? path the first file to write, or nil if all are skipped
local function first_path(options, plan)
  for frame = plan.first, plan.kind == "sequence" and plan.last or plan.first do
    local path = plan.path_of(frame)
    if not (options.skip_existing and filesystem.exists(path)) then
      return path
    end
  end
end

---@param options any
---@param plan lepida.film.Plan
local function write(options, plan)
  local renderer = lepida.renderer {
    width = options.width,
    height = options.height,
    samples = options.samples,
    accumulate = options.accumulate,
    transparent = options.transparent,
  }
  compat.using(renderer, function()
    compat.using(progress.new(plan.last - plan.first + 1, options.progress), function(meter)
      meter:start(options.scene, options.time + plan.first / plan.fps,
        options.time + plan.last / plan.fps)
      writers[plan.kind] { options = options, plan = plan, renderer = renderer, progress = meter }
    end)
  end)
end

---@param options any the record of `lepida.render`
function film.render(options)
  local scene = options.scene
  options.time = options.time or scene and scene.live and scene.time or 0
  local plan = plans.make(options)
  local path = first_path(options, plan)
  if not path then
    return
  elseif plan.kind == "sequence" then
    filesystem.make_parents(path)
  end
  filesystem.check_writable(path)
  -- A render only seeks forward, so checkpoints would use memory for no benefit.
  local checkpoint_megabytes = options.scene.checkpoint_megabytes
  options.scene.checkpoint_megabytes = 0
  local ok, err = pcall(write, options, plan)
  options.scene.checkpoint_megabytes = checkpoint_megabytes
  if not ok then
    local prefix = plan.kind == "video" and ("cannot write '%s': "):format(options.output) or ""
    error(prefix .. errors.message(err), 0)
  end
end

return film
