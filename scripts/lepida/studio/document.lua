-- One open document: its running script, the last good one, and the frames that show them.
-- A new script is shown at once, and counts as good when it has reached the instant and been drawn.
local console = require "lepida.studio.console"
local lepida = require "lepida"
local outline = require "lepida.studio.outline"
local playback = require "lepida.studio.playback"
local scripts = require "lepida.studio.scripts"
local snapshot = require "lepida.studio.snapshot"
local values = require "lepida.inspect.values"
local view = require "lepida.studio.view"

local document = {}

-- A seek that has taken this many seconds is drawn as it goes, at most this often.
local SEEK_DRAW_INTERVAL = 0.3

---@class lepida.studio.Options
---@field folder string holds the document's files; with its last separator, or ""
---@field width integer
---@field height integer
---@field window? boolean
---@field time_limit number seconds for which a script may run in one request
---@field time? number
---@field camera? table options of the user's camera

---@class lepida.Studio
---@field options lepida.studio.Options
---@field scripts lepida.studio.Scripts
---@field script lepida.studio.Script
---@field last_good lepida.studio.Script an empty scene at first
---@field playback lepida.studio.Playback
---@field view lepida.studio.View
---@field nodes? lepida.studio.Outline
---@field reported_nodes? lepida.studio.Outline
---@field selected? string
---@field draft? lepida.studio.Draft
---@field console? lepida.studio.Console
---@field job? lepida.studio.Job
---@field error? { message: string, line?: integer, phase: "load"|"play" }
---@field resumes_on_reload? boolean it is paused only because of an error
---@field first_time? number the instant for the first good script
---@field replaced_source? string the text, once the console has replaced its scene
---@field next_seek_draw number by `lepida.now`
---@field revision integer
local Studio = {}
Studio.__index = Studio

---@param scene lepida.Scene
---@return lepida.studio.Script
local function without_source(scene)
  return {
    tokens = {}, scene = scene, state = { {}, {} }, variables = {}, names = {},
    origins = { sites = {}, made = {}, assigned = {}, locals = {} },
  }
end

---@param options lepida.studio.Options
---@return lepida.Studio
function document.new(options)
  local empty = without_source(lepida.scene { background = "#000000" })
  local self = setmetatable({
    options = options, scripts = scripts.new(options.folder), script = empty, last_good = empty,
    playback = playback.new(empty.scene), first_time = options.time or 0, next_seek_draw = 0,
    view = view.new(options.width, options.height, options.window or false), revision = 0,
  }, Studio)
  self.view.camera = options.camera and select(2, pcall(lepida.camera, options.camera))
  self.view.camera = type(self.view.camera) == "userdata" and self.view.camera or nil
  self.scripts:activate(empty)
  return self
end

---@return string? # the text that the running scene is from, not counting previews
function Studio:source()
  return (self.draft or self.script).source
end

---@param may_be_renamed? boolean
---@return lepida.studio.Outline
function Studio:outline(may_be_renamed)
  self.nodes = outline.update(self.script, self.nodes, may_be_renamed)
  return self.nodes
end

---@param source string
---@return lepida.studio.Script?
---@return lepida.studio.Error?
function Studio:load(source)
  local script, err = self.scripts:load(source)
  if script and script.scene.live then
    snapshot.of(script)
  end
  return script, err
end

---Frees a script's scene, unless it is still needed.
---@param script? lepida.studio.Script
function Studio:discard(script)
  local scene = script and script.scene
  if scene and scene ~= self.script.scene and scene ~= self.last_good.scene then
    scene:close()
  end
end

---@param script lepida.studio.Script
---@param time? number by default, the same instant
function Studio:switch(script, time)
  local old = self.script
  if self.console and self.console.player.scene ~= script.scene then
    self.console:switch(script.scene)
  end
  local is_open = values.kind(old.scene) == "scene"
  time = time or self.first_time or is_open and self.playback:time() or 0
  self.scripts:activate(script)
  self.script, self.view.is_stale, self.revision = script, true, self.revision + 1
  self.playback:switch(script.scene, time)
  self.next_seek_draw = lepida.now() + SEEK_DRAW_INTERVAL
  self:discard(old)
end

---Shows a script that has loaded.
---@param script lepida.studio.Script
---@param time? number
function Studio:adopt(script, time)
  self.draft, self.error = nil, nil
  if script ~= self.script then
    self:switch(script, time)
  end
end

---@param source string
---@param is_forced? boolean runs it even if it is the running script
---@param time? number
---@return lepida.studio.Error?
function Studio:run(source, is_forced, time)
  if source == self:source() and not is_forced then
    self.error = self.error and self.error.phase == "play" and self.error or nil
    return nil
  end
  local script, err = self:load(source)
  if script then
    self:adopt(script, time)
  elseif err then
    self.error = { message = err.message, line = err.line, phase = "load" }
    collectgarbage()
  end
  return err
end

---Returns to the last good scene if this one is new, and otherwise pauses.
---@param raised any
function Studio:fail(raised)
  local err = self.scripts:describe_error(raised, self.script.tokens)
  local is_new = self.script ~= self.last_good
  if is_new or not self.error or self.error.phase == "play" then
    self.error = { message = err.message, line = err.line, phase = is_new and "load" or "play" }
  end
  if values.kind(self.last_good.scene) ~= "scene" then -- a script has closed it
    self.last_good = without_source(lepida.scene {})
  end
  if self.script ~= self.last_good then
    self.draft = nil
    self:switch(self.last_good)
  elseif not self.playback.paused or self.playback.target then
    self.resumes_on_reload = self.resumes_on_reload or not self.playback.paused
    self.playback.paused, self.playback.target, self.view.is_stale = true, nil, true
  end
end

---Calls `action(...)`, and deals with an error in the scene.
---@param action function
---@param ... any
---@return boolean ok
function Studio:try(action, ...)
  local ok, err = pcall(action, ...)
  if not ok then
    self:fail(err)
  end
  return ok
end

function Studio:accept()
  local old = self.last_good
  self.last_good, self.first_time = self.script, nil
  self.playback.paused = self.playback.paused and not self.resumes_on_reload
  self.resumes_on_reload = nil
  self:discard(old)
  collectgarbage() -- free the old meshes and textures, whose size the collector cannot see
end

---@param time number
function Studio:seek(time)
  local scene, source = self.script.scene, self:source()
  self.first_time = self.first_time and time
  if scene.live and time < scene.time and source and (time == 0 or self.job) then
    self:run(source, true, time)
  else
    if not self.playback.target then -- a drag that keeps it seeking must still see frames
      self.next_seek_draw = lepida.now() + SEEK_DRAW_INTERVAL
    end
    self.playback:seek(time)
  end
  self.error = self.error and self.error.phase == "load" and self.error or nil
end

---@param paused boolean
function Studio:set_paused(paused)
  self.playback.paused, self.resumes_on_reload, self.playback.controls.pressed = paused, nil, {}
  self.error = self.error and (paused or self.error.phase == "load") and self.error or nil
end

---@return lepida.studio.Console
function Studio:open_console()
  snapshot.of(self.script)
  self.console = self.console or console.new(self.script.scene)
  return self.console
end

---@param entry string
---@return table
function Studio:evaluate(entry)
  local prompt, was_paused = self:open_console(), self.playback.paused
  prompt.player.paused = was_paused
  local result = prompt:evaluate(entry)
  if prompt.player.paused ~= was_paused then
    self:set_paused(prompt.player.paused)
  end
  local source = self:source() or self.replaced_source
  if prompt.player.scene ~= self.script.scene then
    self.replaced_source = source
    self:adopt(without_source(prompt.player.scene), prompt.player.scene.time)
  elseif source and (prompt.wants_reload or values.kind(self.script.scene) ~= "scene") then
    self:run(source, true)
  end
  self.playback:note_edit()
  self.view.is_stale, self.revision = true, self.revision + 1
  self:try(self.outline, self, true)
  return result
end

---Seeks or plays, and draws if anything has changed.
---@param interval? number seconds since the last frame began, if this one follows it at once
---@return table? stats
function Studio:advance(interval)
  local clock, start = self.playback, lepida.now()
  if clock.target then
    local has_arrived = clock:continue_seek()
    if not has_arrived and lepida.now() < self.next_seek_draw then
      return nil
    end
    self.view.is_stale, self.revision = true, self.revision + (has_arrived and 1 or 0)
  elseif not clock.paused and not self.first_time then
    clock:play(interval or 0, self.view)
    self.view.is_stale = true
  end
  if not (self.view.is_stale or self.view.is_reduced and not interval) then
    return nil
  end
  local drawn_at = lepida.now()
  local stats = self.view:draw(self.script.scene, interval, drawn_at - start)
  self.next_seek_draw = lepida.now() + math.max(SEEK_DRAW_INTERVAL, 3 * (lepida.now() - drawn_at))
  if not clock.target and self.script ~= self.last_good then
    self:accept()
  end
  stats.particles = 0
  for _, entry in ipairs(self:outline().entries) do
    stats.particles = stats.particles + (entry.type == "particles" and entry.value.count or 0)
  end
  return stats
end

---Runs a frame, and returns the state for the page. `nodes` is left out while it stays the same.
---@param interval? number
---@return table # Report in web/studio/engine/schemas.ts
function Studio:frame(interval)
  local report = {}
  self:try(function() report.stats = self:advance(interval) end)
  local nodes, clock = self:outline(), self.playback
  local selected = nodes.by_id[self.selected]
  report.playback = clock:data()
  report.playback.time = self.first_time or report.playback.time
  report.playback.viewMoved = self.view.camera ~= nil
  report.nodes = nodes ~= self.reported_nodes and outline.data(nodes) or nil
  self.reported_nodes = nodes
  report.selection = selected
    and { id = selected.id, box = self.view:box(self.script.scene, selected) }
  report.error, report.revision, report.seeking = self.error, self.revision, clock:progress()
  report.camera, report.loading = self.view:camera_options(), self.script ~= self.last_good
  local is_playing = not clock.paused and not self.first_time
  report.next = (clock.target or self.view.is_stale) and "now" or is_playing and "frame"
    or self.view.is_reduced and "refine" or "none"
  return report
end

return document
