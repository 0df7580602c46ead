-- The studio behind its page: the requests that web/studio/engine makes. They take and return plain
-- data, in the forms of protocol.ts there. See docs/internals/studio-engine.md.
local document = require "lepida.studio.document"
local editing = require "lepida.studio.editing"
local errors = require "lepida.errors"
local inspector = require "lepida.studio.inspector"
local native = require "lepida.studio.native"
local outline = require "lepida.studio.outline"
local saving = require "lepida.studio.saving"
local snippets = require "lepida.studio.snippets"
local stepping = require "lepida.player.stepping"

local studio = {}

---@type lepida.Studio?
local current

-- Each takes the open document first.
local requests = { preview = editing.preview, revert = editing.revert, commit = editing.commit }

for _, name in ipairs { "frame", "run", "seek", "set_paused", "evaluate" } do
  requests[name] = function(open, ...) return open[name](open, ...) end
end

function requests.set_speed(open, speed)
  open.playback:set_speed(speed)
end

function requests.step(open, direction)
  local clock = open.playback
  open:set_paused(true)
  if direction < 0 then
    return open:seek(stepping.previous_step(clock.scene))
  end
  open:try(clock.advance, clock, stepping.until_next_step(clock.scene), open.view)
  open.view.is_stale, open.revision = true, open.revision + 1
end

function requests.input(open, event)
  open.playback:handle(event)
end

function requests.resize(open, width, height)
  open.view:resize(width, height)
end

function requests.set_view_options(open, options)
  open.view:set_options(options)
end

function requests.move_view(open, move)
  open:try(open.view.move, open.view, open.script.scene, move)
end

function requests.reset_view(open)
  open.view:reset()
end

function requests.select(open, id)
  open.selected = id
end

function requests.pick(open, x, y)
  local entry = open.view:pick(open:outline(), x, y)
  open.selected = entry and entry.id
  return open.selected
end

function requests.outline(open)
  return outline.data(open:outline())
end

function requests.inspect(open, path)
  return inspector.inspect(open:outline(), path)
end

function requests.complete(open, before_cursor)
  return open:open_console():complete(before_cursor)
end

function requests.use_file(open, name, source, others)
  local file = { name = name, source = source, folder = open.options.folder, others = others }
  local view, script = open.view, open.script
  local camera = view.camera or script.scene:view(view.width / view.height)
  return snippets.use(file, camera, source == script.source and script.origins.exit or nil)
end

requests.save_picture = saving.picture

function requests.start_job(open)
  open.job = saving.start(open)
end

---Seeks for a slice of time, and returns whether it has arrived.
function requests.job_seek(open, time)
  if open.playback.target ~= time then
    open:seek(time)
  end
  return not open.playback.target or open.playback:continue_seek()
end

function requests.job_frame(open, options)
  return open.job:frame(open, options)
end

function requests.job_export(open, options, path)
  return open.job:continue_export(open, options, path)
end

function requests.end_job(open)
  local job = open.job --[[@as lepida.studio.Job]]
  job:close()
  open.job = nil
  open.playback:seek(job.time)
end

---Opens the document, which has no script until the request "run". A Lua state has one at a time.
---@param options lepida.studio.Options
function studio.open(options)
  studio.close()
  current = document.new(options)
end

function studio.close()
  if current then
    current.scripts:activate(nil)
    package.path = current.scripts.module_path
    current.view.renderer:close()
    current = nil
  end
end

---Serves a request, during which the user's Lua has a time limit.
---@param name string
---@param ... any
---@return any
function studio.request(name, ...)
  local self = assert(current, "no document is open")
  native.limit_time(self.options.time_limit)
  local ok, result = pcall(requests[name], self, ...)
  native.limit_time()
  if not ok then
    errors.raise("%s", self.scripts:describe_error(result).message)
  end
  return result
end

return studio
