-- Implements `lepida.export`: bakes a scene's motion, and writes it as glTF.
local compat = require "lepida.compat"
local errors = require "lepida.errors"
local filesystem = require "lepida.filesystem"
local glb = require "lepida.export.glb"
local lepida = require "lepida"
local materials = require "lepida.export.materials"
local native = require "lepida.export.native"
local nodes = require "lepida.export.nodes"
local progress = require "lepida.progress"

local export = {}

local DEFAULT_DURATION, MAX_FRAMES = 5, 8192

-- glTF viewers limit the number of morph targets. A VAT does not, but each target slows the bake.
local MAX_TARGETS, MAX_VAT_TARGETS = 256, 8192

---@class lepida.export.Job
---@field options any the record of `lepida.export`
---@field on_frame? fun(fraction: number)
---@field bake userdata
---@field duration number
---@field intervals integer the frame count minus one, as the last frame is at the very end
---@field appearances lepida.export.Appearance[] one for each batch of the bake

---Seeks through the scene, and records every frame in the bake.
---@param job lepida.export.Job
---@param renderer lepida.Renderer
---@param meter lepida.Progress
local function record(job, renderer, meter)
  local options, scene = job.options, job.options.scene
  meter:start(scene, options.time, options.time + job.duration)
  for frame = 0, job.intervals do
    meter:seek(scene, options.time + job.duration * frame / math.max(job.intervals, 1))
    for batch = #job.appearances + 1, native.record(job.bake, scene, renderer) do
      job.appearances[batch] = materials.capture(scene, job.bake, batch)
    end
    meter:count_frame()
    if job.on_frame then
      job.on_frame((frame + 1) / (job.intervals + 1))
    end
  end
  if #job.appearances == 0 then
    errors.raise "there is nothing to be seen in that time range"
  end
end

---@param job lepida.export.Job
---@param vat_primitives table<integer, table> by batch, for the batches that a VAT animates
---@return string bytes
local function build_glb(job, vat_primitives)
  local document, frame_seconds = glb.new(), job.duration / math.max(job.intervals, 1)
  for batch, appearance in ipairs(job.appearances) do
    if vat_primitives[batch] then
      nodes.add_vat(document, vat_primitives[batch], appearance)
    else
      nodes.add_animated(document, job.bake, batch, appearance, frame_seconds)
    end
  end
  return document:to_bytes()
end

---Writes the .glb with its vertex animation textures and their JSON description.
---@param job lepida.export.Job
local function write_vat(job)
  local output, vat = job.options.output, native.vat(job.bake)
  local stem = output:sub(1, -#".glb" - 1)
  local name = filesystem.name(stem)
  local loops = job.duration / (job.options.scene.loop or math.huge)
  local description = glb.to_json({
    version = 1,
    mesh = filesystem.name(output),
    positions = name .. ".positions.png",
    normals = name .. ".normals.png",
    axes = { handedness = "right", up = "+Y", front = "+Z", red = "X", green = "Y", blue = "Z" },
    bounds = {
      min = { vat.min.x, vat.min.y, vat.min.z }, max = { vat.max.x, vat.max.y, vat.max.z },
    },
    width = vat.width,
    height = vat.height,
    rows_per_frame = vat.rows,
    frame_count = job.intervals + 1,
    duration = job.duration,
    seamless = loops > 0.5 and math.abs(loops - math.floor(loops + 0.5)) < 1e-9,
  }, true)
  native.write(output, build_glb(job, vat.primitives), stem .. ".positions.png", vat.positions,
    stem .. ".normals.png", vat.normals, stem .. ".json", description .. "\n")
end

---@param job lepida.export.Job
---@return string[] warnings each only once
local function list_warnings(job)
  local warnings, is_listed = {}, {}
  for _, appearance in ipairs(job.appearances) do
    for _, cause in ipairs(appearance.warnings) do
      local warning = ("export: %s: %s"):format(appearance.name, cause)
      warnings[#warnings + 1] = not is_listed[warning] and warning or nil
      is_listed[warning] = true
    end
  end
  return warnings
end

---@param options any
---@param on_frame? fun(fraction: number)
---@return string[] warnings
local function run(options, on_frame)
  if not (options.scene and options.output) then
    errors.raise("%s must be given", options.scene and "output" or "scene")
  elseif not options.output:lower():find "%.glb$" then
    errors.raise("'%s' must end in .glb", options.output)
  elseif not filesystem.exists(filesystem.folder(options.output)) then
    errors.raise("cannot save '%s': there is no such folder", options.output)
  end
  filesystem.check_writable(options.output)
  options.time = options.time or options.scene.live and options.scene.time or 0
  local duration = options.duration or options.scene.loop or DEFAULT_DURATION
  local intervals = duration > 0 and math.max(math.floor(duration * options.fps + 0.5), 1) or 0
  if intervals >= MAX_FRAMES then
    errors.raise("an export has at most %d frames, not %d", MAX_FRAMES, intervals + 1)
  end
  local max_targets = options.vat and MAX_VAT_TARGETS or MAX_TARGETS
  return compat.using(native.new_bake(max_targets), function(bake)
    local job = {
      options = options, bake = bake, duration = duration, intervals = intervals,
      appearances = {}, on_frame = on_frame,
    }
    compat.using(lepida.renderer { width = 1, height = 1, samples = 1 }, function(renderer)
      compat.using(progress.new(intervals + 1, options.progress), function(meter)
        record(job, renderer, meter)
      end)
    end)
    if options.vat then
      write_vat(job)
    else
      native.write(options.output, build_glb(job, {}))
    end
    return list_warnings(job)
  end)
end

---@param options any the record of `lepida.export`
---@param on_frame? fun(fraction: number) gets the share that is baked; it may yield or raise
---@return string[] warnings about features of the scene that the file cannot represent
function export.export(options, on_frame)
  local ok, result = pcall(run, options, on_frame)
  return ok and result or error(errors.message(result), 0)
end

return export
