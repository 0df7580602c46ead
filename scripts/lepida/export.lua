-- The work of `lepida.export`.
local folders = require "lepida.folders"
local glb = require "lepida.export.glb"
local lepida = require "lepida"
local looks = require "lepida.export.looks"
local native = require "lepida.export.native"
local nodes = require "lepida.export.nodes"
local problems = require "lepida.problems"
local progress = require "lepida.film.progress"

local export = {}

local USUAL_DURATION, MOST_FRAMES = 5, 8192

-- What players take; a texture has no such limit, but each target slows the baking.
local MOST_TARGETS, MOST_VAT_TARGETS = 256, 8192

---@class lepida.export.Job
---@field options any the record of `lepida.export`
---@field bake userdata
---@field duration number
---@field spans integer one fewer than the frames, as the last is at the very end
---@field looks lepida.export.Look[] by part
---@field omissions string[]

---@param job lepida.export.Job
local function record(job)
  local options, scene = job.options, job.options.scene
  local renderer <close> = lepida.renderer { width = 1, height = 1, samples = 1 }
  local line <close> = progress.new(job.spans + 1, options.progress)
  for frame = 0, job.spans do
    scene:seek(options.time + job.duration * frame / math.max(job.spans, 1))
    for part = #job.looks + 1, native.record(job.bake, scene, renderer) do
      local look, omissions = looks.take(scene, job.bake, part)
      job.looks[part] = look
      for _, omission in ipairs(omissions) do
        table.insert(job.omissions, ("export: %s: %s"):format(look.name, omission))
      end
    end
    line:count_frame()
  end
  if #job.looks == 0 then
    error("there is nothing to be seen in that time", 0)
  end
end

---@param job lepida.export.Job
---@param textured table<integer, table> primitives, for the parts that a texture moves
---@return string
local function assemble(job, textured)
  local document = glb.new()
  for part, look in ipairs(job.looks) do
    if textured[part] then
      nodes.add_textured(document, textured[part], look)
    else
      nodes.add_animated(document, job.bake, part, look, job.duration / math.max(job.spans, 1))
    end
  end
  return document:to_bytes()
end

---@param job lepida.export.Job
local function write_vat(job)
  local output, vat = job.options.output, native.vat(job.bake)
  local stem = output:sub(1, -#".glb" - 1)
  local name = stem:match "[^/]*$"
  local laps = job.duration / (job.options.scene.loop or math.huge)
  local description = glb.to_json({
    version = 1,
    mesh = output:match "[^/]*$",
    positions = name .. ".positions.png",
    normals = name .. ".normals.png",
    axes = { handedness = "right", up = "+Y", front = "+Z", red = "X", green = "Y", blue = "Z" },
    bounds = {
      min = { vat.min.x, vat.min.y, vat.min.z }, max = { vat.max.x, vat.max.y, vat.max.z },
    },
    width = vat.width,
    height = vat.height,
    rows_per_frame = vat.rows,
    frame_count = job.spans + 1,
    duration = job.duration,
    seamless = laps > 0.5 and math.abs(laps - math.floor(laps + 0.5)) < 1e-9,
  }, true)
  native.write(output, assemble(job, vat.primitives), stem .. ".positions.png", vat.positions,
    stem .. ".normals.png", vat.normals, stem .. ".json", description .. "\n")
end

---@param options any
---@return string[] omissions
local function run(options)
  if not (options.scene and options.output) then
    error(("%s must be given"):format(options.scene and "output" or "scene"), 0)
  elseif not options.output:lower():find "%.glb$" then
    error(("'%s' must end in .glb"):format(options.output), 0)
  elseif not folders.has(options.output:match "^.*/" or ".") then
    error(("cannot save '%s': there is no such folder"):format(options.output), 0)
  end
  local duration = options.duration or options.scene.loop or USUAL_DURATION
  local spans = duration > 0 and math.max(math.floor(duration * options.fps + 0.5), 1) or 0
  if spans >= MOST_FRAMES then
    error(("an export has at most %d frames, not %d"):format(MOST_FRAMES, spans + 1), 0)
  end
  local bake <close> = native.new_bake(options.vat and MOST_VAT_TARGETS or MOST_TARGETS)
  local job =
    {
      options = options, bake = bake, duration = duration, spans = spans, looks = {},
      omissions = {},
    }
  record(job)
  if options.vat then
    write_vat(job)
  else
    native.write(options.output, assemble(job, {}))
  end
  return job.omissions
end

---@param options any the record of `lepida.export`
---@return string[] omissions what the scene has that the file cannot show
function export.export(options)
  local ok, result = pcall(run, options)
  return ok and result or error(problems.describe(result), 0)
end

return export
