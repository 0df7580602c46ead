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

---@type table<string, fun(self: lepida.Studio, ...): any>
local requests = { preview = editing.preview, revert = editing.revert, commit = editing.commit }

for _, name in ipairs { "frame", "run", "seek", "set_paused", "evaluate" } do
  requests[name] = function(self, ...) return self[name](self, ...) end
end

function requests.set_speed(self, speed)
  self.playback:set_speed(speed)
end

function requests.step(self, direction)
  local clock = self.playback
  self:set_paused(true)
  if direction < 0 then
    return self:seek(stepping.previous_step(clock.scene))
  end
  self:try(clock.advance, clock, stepping.until_next_step(clock.scene), self.view)
  self.view.is_stale, self.revision = true, self.revision + 1
end

function requests.input(self, event)
  local renderer, controls = self.view.renderer, self.playback.controls
  event.x, event.y = event.x and event.x * renderer.width, event.y and event.y * renderer.height
  controls:handle(event)
  if self.playback.paused then
    controls.pressed = {} -- otherwise the script would get them all on resuming
  end
end

function requests.resize(self, width, height)
  self.view:resize(width, height)
end

function requests.set_view_options(self, options)
  self.view:set_options(options)
end

function requests.move_view(self, move)
  self:try(self.view.move, self.view, self.script.scene, move)
end

function requests.reset_view(self)
  self.view:reset()
end

function requests.select(self, id)
  self.selected = id
end

function requests.pick(self, x, y)
  local entry = self.view:pick(self:outline(), x, y)
  self.selected = entry and entry.id
  return self.selected
end

function requests.outline(self)
  return outline.data(self:outline())
end

function requests.inspect(self, path)
  return inspector.inspect(self:outline(), path)
end

function requests.complete(self, before_cursor)
  return self:open_console():complete(before_cursor)
end

function requests.use_file(self, name, source, others)
  local file = { name = name, source = source, folder = self.options.folder, others = others }
  local view = self.view
  return snippets.use(file, view.camera or self.script.scene:view(view.width / view.height))
end

requests.save_picture = saving.picture

function requests.start_job(self)
  self.job = saving.start(self)
end

---Seeks for a slice of time, and returns whether it has arrived.
function requests.job_seek(self, time)
  if self.playback.target ~= time then
    self:seek(time)
  end
  return not self.playback.target or self.playback:continue_seek()
end

function requests.job_frame(self, options)
  return self.job:frame(self, options)
end

function requests.job_export(self, options, path)
  return self.job:continue_export(self, options, path)
end

function requests.end_job(self)
  local job = self.job --[[@as lepida.studio.Job]]
  job:close()
  self.job = nil
  self.playback:seek(job.time)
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
