-- The work of `lepida.render`. A frame depends on nothing but the scene and its own number.
local folders = require "lepida.folders"
local lepida = require "lepida"
local problems = require "lepida.problems"
local native = require "lepida.film.native"
local plans = require "lepida.film.plan"
local progress = require "lepida.film.progress"
local video = require "lepida.film.video"

local film = {}

---@class lepida.film.Job
---@field options any the record of `lepida.render`
---@field plan lepida.film.Plan
---@field renderer lepida.Renderer
---@field progress lepida.film.Progress

---@param job lepida.film.Job
---@param frame integer
---@return lepida.Texture
local function shoot(job, frame)
  local options = job.options
  local function take(moment)
    local frames = frame + options.shutter * moment / options.motion_blur
    options.scene:seek(options.time + frames / job.plan.fps)
    job.renderer:draw(options.scene)
    return job.renderer:read()
  end
  local picture = options.motion_blur > 1 and native.expose(options.motion_blur, take) or take(0)
  job.progress:count_frame()
  return picture
end

---@type table<string, fun(job: lepida.film.Job)>
local writers = {}

function writers.sequence(job)
  for frame = job.plan.first, job.plan.last do
    local path = job.plan.path_of(frame)
    if job.options.skip_existing and folders.has(path) then
      job.progress:skip_frame()
    else
      local picture <close> = shoot(job, frame)
      picture:save(path)
    end
  end
end

writers.still = writers.sequence

function writers.sheet(job)
  local width, height = job.options.width, job.options.height
  local columns, lines = math.floor(job.options.sheet[1]), {}
  for frame = 0, job.plan.last do
    local picture <close> = shoot(job, frame)
    local bytes = picture:bytes()
    for y = 0, height - 1 do
      local place = (frame // columns * height + y) * columns + frame % columns
      lines[place + 1] = bytes:sub(4 * width * y + 1, 4 * width * (y + 1))
    end
  end
  local sheet <close> = lepida.texture.new {
    width = width * columns, height = #lines // columns, pixels = table.concat(lines),
  }
  sheet:save(job.options.output)
end

function writers.video(job)
  local encoder <close> = video.start(job.options)
  for frame = job.plan.first, job.plan.last do
    local picture <close> = shoot(job, frame)
    native.encode(encoder, picture)
  end
  native.finish_encoder(encoder)
end

---A film only goes forward, so it needs no checkpoints, which would grow with its length.
---@param scene lepida.Scene
---@return table closer that gives the scene its budget back
local function without_checkpoints(scene)
  local budget = scene.checkpoint_megabytes
  scene.checkpoint_megabytes = 0
  return setmetatable({}, { __close = function() scene.checkpoint_megabytes = budget end })
end

---@param options any
---@param plan lepida.film.Plan
local function write(options, plan)
  if plan.kind == "sequence" then
    folders.make_for(options.output)
  elseif options.skip_existing and folders.has(options.output) then
    return
  end
  local _ <close> = without_checkpoints(options.scene)
  local renderer <close> = lepida.renderer {
    width = options.width,
    height = options.height,
    samples = options.samples,
    transparent = options.transparent,
  }
  local line <close> = progress.new(plan.last - plan.first + 1, options.progress)
  writers[plan.kind] { options = options, plan = plan, renderer = renderer, progress = line }
end

---@param options any the record of `lepida.render`
function film.render(options)
  local plan = plans.make(options)
  local ok, problem = pcall(write, options, plan)
  if not ok then
    local cause = problems.describe(problem)
    error(plan.kind == "video" and ("cannot write '%s': %s"):format(options.output, cause) or cause,
      0)
  end
end

return film
