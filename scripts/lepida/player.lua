-- Plays a scene, with or without a window, and reloads it when its files are saved.
local adaptive_budget = require "lepida.player.adaptive_budget"
local compat = require "lepida.compat"
local controls = require "lepida.player.controls"
local errors = require "lepida.errors"
local hot_reload = require "lepida.player.hot_reload"
local interrupts = require "lepida.interrupts"
local lepida = require "lepida"
local overlay = require "lepida.player.overlay"
local shortcuts = require "lepida.player.shortcuts"
local stepping = require "lepida.player.stepping"
local timeline = require "lepida.player.timeline"

local player = {}

-- All in seconds.
local MIN_FRAME_TIME = 1 / 144 -- caps the frame rate of a window without vsync
local MAX_FRAME_TIME = 0.25 -- slower frames slow the scene, as catching up would add more work
local PAUSED_WAIT = 0.03
local POLL_INTERVAL = 0.1 -- for checking the files, and for presenting a paused frame again
local NOTE_DURATION = 3

---@class lepida.PlayerOptions
---@field scene? string a path, or the name of an example; without it, the scene is empty
---@field data string the folder that holds examples/
---@field set? table<string, any> parameters for the script
---@field time number
---@field size integer[]
---@field samples integer
---@field target_fps? number
---@field window? boolean
---@field command? string with "run" there is no REPL, so no other code runs between frames

---@class lepida.Player
---@field scene lepida.Scene
---@field paused boolean
---@field closed boolean the user has asked to close the window
---@field on_message? fun(text: string) receives messages instead of stderr
---@field speed number
---@field options lepida.PlayerOptions
---@field sources? lepida.Sources
---@field renderer lepida.Renderer without a window, nil until it is needed
---@field controls lepida.Controls
---@field overlay lepida.PlayerOverlay
---@field camera? lepida.Camera overrides the scene's once the user has moved the view
---@field timeline lepida.Timeline
---@field drag? lepida.Drag of the view
---@field show_status boolean
---@field show_help? boolean
---@field reload_requested? boolean
---@field resumes_on_reload? boolean it is paused only because a save stopped a callback
---@field needs_redraw? boolean
---@field needs_present? boolean only the overlay has changed
---@field load_error? string why the last reload failed
---@field play_error? string why the scene stopped
---@field draw_failed? boolean
---@field note? string
---@field status? string
---@field cpu_cost? string shown after the status
---@field time number the scene's time at the last draw
---@field cost number smoothed seconds to step and draw a frame
---@field last table<"frame"|"poll"|"draw"|"note", number> when each last happened, by `lepida.now`
local Player = {}
Player.__index = Player

---Ends `lepida run` if Ctrl-C was pressed. The REPL handles Ctrl-C itself.
function Player:check_interrupt()
  if self.options.command == "run" and interrupts.take() then
    error("interrupted!", 0)
  end
end

---Returns the text to show for a caught error, unless Ctrl-C caused it.
---@param err any
---@return string
function Player:error_message(err)
  self:check_interrupt()
  local text = errors.message(err)
  return text:find "%S" and text or "an error without a message"
end

---Shows a line in the window for a few seconds.
---@param text string
function Player:notify(text)
  self.note, self.last.note = text, lepida.now()
end

---@param text string
function Player:report(text)
  if self.on_message then
    self.on_message(text)
  else
    io.stderr:write(text, "\n")
  end
end

---@param text string
function Player:announce(text)
  self:notify(text)
  self:report(text)
end

---Calls `action(self, ...)`. If it raises, pauses the scene and shows the error.
---@param action function
---@param ... any
function Player:try(action, ...)
  local ok, err, was_stopped
  if self.sources then
    ok, err, was_stopped = self.sources:run(action, self, ...)
  else
    ok, err = pcall(action, self, ...)
  end
  if not ok then
    if not self.paused then
      self.resumes_on_reload = was_stopped
    end
    local text, previous = self:error_message(err), self.play_error
    self.paused, self.play_error = true, text
    if text ~= previous then
      self:report(text)
    end
  end
end

---@return lepida.Renderer
function Player:ensure_renderer()
  self.renderer = self.renderer
    or lepida.renderer {
      window = self.options.window and not self.closed,
      title = self:title(),
      width = self.options.size[1],
      height = self.options.size[2],
      samples = self.options.samples,
    }
  return self.renderer
end

---@return string
function Player:title()
  return (self.options.scene or "new scene") .. " - Lepida" .. (self.paused and " (paused)" or "")
end

---@param time number
function Player:seek(time)
  if self.scene.live and time < self.scene.time then
    return self:notify "a live scene cannot go back"
  end
  self.scene:seek(time)
  self.play_error = nil
end

---Advances the scene, with the keyboard and pointer visible to its script.
---@param dt number
function Player:play(dt)
  self.scene:step(0) -- an edit may trigger a replay, which must not see the current input
  compat.using(self.controls:activate(self.renderer, self.scene, self.camera), function()
    self.play_error, self.resumes_on_reload = nil, nil
    stepping.play(self.scene, dt, self.controls)
  end)
end

---Runs the script again, and seeks to the same time. If that fails, the old scene stays.
---@return true?
---@return string? err
function Player:reload()
  if not self.sources then
    return nil, "there is no script to reload"
  end
  local old = self.scene
  local new ---@type lepida.Scene
  pcall(function() self.time = old.time end) -- the REPL may have closed the scene
  local ok, err = self.sources:load(function(scene)
    new = scene
    scene:seek(self.time)
    self:ensure_renderer():draw(scene, self.camera) -- drawing compiles the GLSL, which can fail
  end)
  local discarded = ok and old or new
  if new ~= old and type(discarded) == "userdata" then
    discarded:close()
  end
  self.needs_redraw, self.note, self.last.frame = true, nil, lepida.now()
  if not ok then
    self.load_error = self:error_message(err)
    return nil, self.load_error
  end
  self.scene, self.controls.used_by_script = new, {}
  self.load_error, self.play_error = nil, nil
  self.paused, self.resumes_on_reload = self.paused and not self.resumes_on_reload, nil
  collectgarbage() -- free the old meshes and textures, whose size the collector cannot see
  return true
end

function Player:present()
  if self.renderer.title ~= self:title() then
    self.renderer.title = self:title()
  end
  local has_note = self.show_status and lepida.now() - self.last.note < NOTE_DURATION
  local renderer = self.renderer
  self.timeline:arrange(renderer.width, renderer.height, overlay.scale(renderer), self.show_status)
  self.needs_present = false
  self.overlay:present(renderer, {
    status = self.show_status and self.status and self.status .. "  " .. self.cpu_cost or nil,
    note = has_note and self.note or nil,
    error = self.load_error or self.play_error,
    help = self.show_help and shortcuts.help or nil,
  }, self.timeline, self.paused)
end

function Player:reload_and_report()
  self.reload_requested = false
  self:notify "reloading" -- seeking to the same time can take a while
  self:present()
  local ok, err = self:reload()
  if ok then
    self:announce("reloaded " .. self.options.scene)
  else
    interrupts.take() -- a Ctrl-C that has stopped the reload must not stop the old scene too
    self:report(err --[[@as string]])
  end
end

---@param start_time number when work on this frame began
---@param interval number seconds since work on the previous frame began
function Player:draw(start_time, interval)
  local had_failed = self.draw_failed
  self.draw_failed = true
  self.time = self.scene.time
  self.timeline:follow(self.scene)
  local step_cost = lepida.now() - start_time
  self.renderer:draw(self.scene, self.camera)
  self.draw_failed = false
  if had_failed then
    self.play_error = nil
  end
  -- While playing, the stats are an earlier frame's, so that the CPU need not wait for the GPU.
  local renderer, target_fps = self.renderer, self.options.target_fps
  local stats = (self.show_status or target_fps) and renderer:stats { wait = self.paused }
  local triangles = stats and stats.triangles
  local cost = lepida.now() - start_time
  if stats and not self.paused then
    -- The GPU's times can include its backlog, but a frame cannot cost more than the interval.
    local total = step_cost + stats.cull_time + stats.shadow_time + stats.color_time
    cost = math.max(cost, math.min(total, interval))
  end
  local weight = self.paused and 1 or math.min(1, 0.05 + 4 * cost)
  self.cost = self.cost + (cost - self.cost) * weight
  if triangles and triangles > 0 and target_fps and not self.paused then
    renderer.triangle_budget =
      adaptive_budget.next_budget(renderer.triangle_budget, triangles, self.cost * target_fps)
  end
  self.status = triangles and overlay.status(self, triangles) or nil
  self.cpu_cost = stats and overlay.cpu_cost(stats) or nil
end

function Player:poll_events()
  local renderer = self.renderer
  local width, height = renderer.width, renderer.height
  local wait = self.paused and PAUSED_WAIT or self.last.frame + MIN_FRAME_TIME - lepida.now()
  for _, event in ipairs(renderer:poll(math.max(0, wait))) do
    if not self.timeline:handle(self, event) then
      self.controls:handle(event)
      self:try(shortcuts.handle, event)
    end
    if self.paused then
      self.controls.pressed = {} -- otherwise the script would get them all on resuming
    end
  end
  if self.timeline.scrub then
    self:try(function() self.timeline:apply_scrub(self) end)
  end
  local was_resized = renderer.width ~= width or renderer.height ~= height
  self.needs_redraw = self.needs_redraw or was_resized
end

---Runs one frame: handles events, reloads if a file was saved, then steps, draws and presents.
function Player:frame()
  if self.closed then
    return
  end
  self:check_interrupt()
  local was_paused = self.paused
  self:poll_events()
  local is_poll_due = lepida.now() - self.last.poll >= POLL_INTERVAL
  if is_poll_due then
    self.last.poll = lepida.now()
  end
  if self.reload_requested or is_poll_due and self.sources and self.sources:poll_changes() then
    self:reload_and_report()
  end
  local now = lepida.now()
  local interval = now - self.last.frame
  local dt = was_paused and 0 or math.min(interval, MAX_FRAME_TIME) * self.speed
  -- The REPL can edit a paused scene unnoticed, so redraw regularly, but leave it most of the CPU.
  local may_be_stale = self.options.command ~= "run"
    and now - self.last.draw > math.max(POLL_INTERVAL, 2 * self.cost)
  local must_draw = not self.paused or self.needs_redraw or may_be_stale
  self.last.frame = now
  if not self.paused then
    self:try(Player.play, dt)
  end
  if must_draw then
    self:try(Player.draw, now, interval)
    self.needs_redraw, self.last.draw = false, lepida.now()
  end
  if must_draw or is_poll_due or self.needs_present then
    self:present()
  end
end

---Saves a screenshot from the user's camera, without the overlay.
---@param path string
function Player:snap(path)
  local renderer = self:ensure_renderer()
  renderer.triangle_budget = nil -- a screenshot must not depend on the machine's speed
  renderer:draw(self.scene, self.camera)
  compat.using(renderer:read(), function(image) image:save(path) end)
end

---Closes the window. The scene stays open, so `snap` and `reload` still work.
function Player:close()
  local renderer = self.renderer
  self.closed, self.renderer = true, nil
  if renderer then
    renderer:close()
  end
end

---Runs the script for the first time, and again whenever a save stops it.
---@param start fun(scene: lepida.Scene)
function Player:load_first(start)
  local ok, err, was_stopped = self.sources:load(start)
  while was_stopped do
    self:report(self:error_message(err))
    -- There is no window yet in which to wait for the save to finish.
    repeat
      local time = lepida.now()
      repeat self:check_interrupt() until lepida.now() - time >= POLL_INTERVAL
    until self.sources:poll_changes()
    ok, err, was_stopped = self.sources:load(start)
  end
  if not ok then
    error(err, 0)
  end
end

---Creates a player. Raises if the script does, since there is no earlier scene to fall back on.
---@param options lepida.PlayerOptions
---@return lepida.Player
function player.open(options)
  local self = setmetatable({
    options = options,
    sources = options.scene and hot_reload.new(options.scene, options.data, options.set),
    controls = controls.new(),
    overlay = overlay.new(),
    timeline = timeline.new(),
    paused = false,
    closed = false,
    speed = 1,
    show_status = true,
    time = options.time,
    cost = 0,
    last = { poll = 0, draw = 0 },
  }, Player)
  local function start(scene)
    scene:seek(options.time)
    self.scene = scene
  end
  if self.sources then
    self:load_first(start)
  else
    start(lepida.scene {})
  end
  if options.window then
    self:ensure_renderer()
  end
  self:notify "press H to list the keys"
  self.last.frame = lepida.now()
  return self
end

return player
