-- Plays a scene, in a window or without one, and reloads it when its files are saved.
local bindings = require "lepida.player.bindings"
local controls = require "lepida.player.controls"
local governor = require "lepida.player.governor"
local lepida = require "lepida"
local problems = require "lepida.problems"
local overlay = require "lepida.player.overlay"
local sources = require "lepida.player.sources"
local transport = require "lepida.player.transport"

local player = {}

-- All in seconds.
local SHORTEST_FRAME = 1 / 144 -- for a window that does not wait for the screen
local LONGEST_FRAME = 0.25 -- past this the scene slows; catching up would slow the next frame more
local PAUSED_WAIT = 0.03
local LOOK_INTERVAL = 0.1 -- between looks at the files, and between showings of a still picture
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
---@field command? string "run" promises that no other code runs between frames

---@class lepida.Player
---@field scene lepida.Scene
---@field paused boolean
---@field closed boolean the user has asked to close the window
---@field on_message? fun(text: string) takes reports in place of stderr
---@field speed number
---@field options lepida.PlayerOptions
---@field sources? lepida.Sources
---@field renderer lepida.Renderer without a window, nil until it is needed
---@field controls lepida.Controls
---@field overlay lepida.PlayerOverlay
---@field camera? lepida.Camera the user's own, once they have moved the view
---@field grip? lepida.Event where the pointer was, while it is being dragged
---@field shows_status boolean
---@field shows_help? boolean
---@field wants_reload? boolean
---@field is_stale? boolean the picture must be drawn again
---@field load_problem? string why the last reload failed
---@field play_problem? string why the scene stopped
---@field draw_failed? boolean
---@field note? string
---@field status? string
---@field time number the scene's, when it was last drawn
---@field cost number seconds to step and draw a frame, smoothed
---@field last table<"frame"|"look"|"draw"|"note", number> when each was, by `lepida.now`
local Player = {}
Player.__index = Player

---@param problem any what was raised
---@return string
function Player.describe_error(problem)
  -- A line of the player's own source would tell the user nothing.
  local text = problems.describe(problem)
  return text:find "%S" and text or "an error without a message"
end

---Shows a line in the window for a moment.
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

---@param problem any what a protected call caught
---@return string
function Player:accept_error(problem)
  local text = Player.describe_error(problem)
  -- This is how the interpreter delivers Ctrl-C. A prompt has a use for it; `run` must end.
  if self.options.command == "run" and text:find "interrupted!$" then
    error("interrupted!", 0)
  end
  return text
end

---Calls `action(self, ...)`. If it raises, the scene pauses and the window says why.
---@param action function
---@param ... any
function Player:attempt(action, ...)
  local _ <close> = self.sources and self.sources:record()
  local ok, problem = pcall(action, self, ...)
  if not ok then
    local text, known = self:accept_error(problem), self.play_problem
    self.paused, self.play_problem = true, text
    if text ~= known then
      self:report(text)
    end
  end
end

---@return lepida.Renderer
function Player:need_renderer()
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
  self.scene:seek(time)
  self.play_problem = nil
end

---Plays on, with the keys and the pointer in the script's sight.
---@param dt number
function Player:play(dt)
  self.scene:step(0) -- an edit may have the past computed again, which the keys had no part in
  local _ <close> = self.controls:expose(self.renderer, self.scene, self.camera)
  self.play_problem = nil
  transport.play(self.scene, dt, self.controls)
end

---Runs the script again, and goes to the same time. If it is broken, the scene stays.
---@return true?
---@return string? problem
function Player:reload()
  if not self.sources then
    return nil, "there is no script to reload"
  end
  local old = self.scene
  local new ---@type lepida.Scene
  pcall(function() -- a prompt may have closed the scene
    self.time = old.time
  end)
  local ok, problem = self.sources:load(function(scene)
    new = scene
    scene:seek(self.time)
    self:need_renderer():draw(scene, self.camera) -- GLSL is not compiled before this
  end)
  local spare = ok and old or new
  if new ~= old and type(spare) == "userdata" then
    spare:close()
  end
  self.is_stale, self.note, self.last.frame = true, nil, lepida.now()
  if not ok then
    self.load_problem = self:accept_error(problem)
    return nil, self.load_problem
  end
  self.scene, self.controls.claimed = new, {}
  self.load_problem, self.play_problem = nil, nil
  collectgarbage() -- the old script's meshes and textures are far larger than the collector thinks
  return true
end

function Player:present()
  if self.renderer.title ~= self:title() then
    self.renderer.title = self:title()
  end
  local has_note = self.shows_status and lepida.now() - self.last.note < NOTE_DURATION
  self.overlay:present(self.renderer, {
    status = self.shows_status and self.status or nil,
    note = has_note and self.note or nil,
    problem = self.load_problem or self.play_problem,
    help = self.shows_help and bindings.help or nil,
  })
end

function Player:reload_and_report()
  self.wants_reload = false
  self:notify "reloading" -- a long scene takes a while to reach the same time
  self:present()
  local ok, problem = self:reload()
  if ok then
    self:announce("reloaded " .. self.options.scene)
  else
    self:report(problem --[[@as string]])
  end
end

---@param began number when the frame's work did
function Player:draw(began)
  local had_failed = self.draw_failed
  self.draw_failed = true
  self.time = self.scene.time
  self.renderer:draw(self.scene, self.camera)
  self.draw_failed = false
  if had_failed then
    self.play_problem = nil
  end
  -- Counting triangles waits for the driver, so the cost is the whole of it.
  local renderer, target_fps = self.renderer, self.options.target_fps
  local triangles = (self.shows_status or target_fps) and renderer:stats().triangles
  local cost = lepida.now() - began
  local weight = self.paused and 1 or math.min(1, 0.05 + 4 * cost)
  self.cost = self.cost + (cost - self.cost) * weight
  if triangles and target_fps and not self.paused then
    local load = self.cost * target_fps
    renderer.triangle_budget = governor.next_budget(renderer.triangle_budget, triangles, load)
  end
  self.status = triangles and overlay.status(self, triangles) or nil
end

function Player:take_events()
  local renderer = self.renderer
  local width, height = renderer.width, renderer.height
  local wait = self.paused and PAUSED_WAIT or self.last.frame + SHORTEST_FRAME - lepida.now()
  for _, event in ipairs(renderer:poll(math.max(0, wait))) do
    self.controls:take(event)
    self:attempt(bindings.handle, event)
    if self.paused then
      self.controls.pressed = {} -- or they would all arrive together, long after
    end
  end
  self.is_stale = self.is_stale or renderer.width ~= width or renderer.height ~= height
end

---A prompt may change a paused scene at any moment, unseen. Keep up, but leave it most of the time.
---@param now number
---@return boolean
function Player:may_have_been_edited(now)
  return self.options.command ~= "run"
    and now - self.last.draw > math.max(LOOK_INTERVAL, 2 * self.cost)
end

---Takes the window's events, reloads if a file was saved, plays on and shows the result.
function Player:frame()
  if self.closed then
    return
  end
  local was_paused = self.paused
  self:take_events()
  local is_time_to_look = lepida.now() - self.last.look >= LOOK_INTERVAL
  if is_time_to_look then
    self.last.look = lepida.now()
  end
  if self.wants_reload or is_time_to_look and self.sources and self.sources:were_saved() then
    self:reload_and_report()
  end
  local now = lepida.now()
  local dt = was_paused and 0 or math.min(now - self.last.frame, LONGEST_FRAME) * self.speed
  local must_draw = not self.paused or self.is_stale or self:may_have_been_edited(now)
  self.last.frame = now
  if not self.paused then
    self:attempt(Player.play, dt)
  end
  if must_draw then
    self:attempt(Player.draw, now)
    self.is_stale, self.last.draw = false, lepida.now()
  end
  if must_draw or is_time_to_look then
    self:present()
  end
end

---Saves the picture, from the user's view and without the overlay.
---@param path string
function Player:snap(path)
  local renderer = self:need_renderer()
  renderer.triangle_budget = nil -- a saved picture does not depend on how fast the machine is
  renderer:draw(self.scene, self.camera)
  local picture <close> = renderer:read()
  picture:save(path)
end

---Closes the window. The scene stays, and `snap` and `reload` go on working.
function Player:close()
  local _ <close> = self.renderer
  self.closed, self.renderer = true, nil
end
Player.__close = Player.close

---Raises if the script does, since there is no good scene to fall back on.
---@param options lepida.PlayerOptions
---@return lepida.Player
function player.open(options)
  local self = setmetatable({
    options = options,
    sources = options.scene and sources.new(options.scene, options.data, options.set),
    controls = controls.new(),
    overlay = overlay.new(),
    paused = false,
    closed = false,
    speed = 1,
    shows_status = true,
    time = options.time,
    cost = 0,
    last = { look = 0, draw = 0 },
  }, Player)
  local function start(scene)
    scene:seek(options.time)
    self.scene = scene
  end
  if self.sources then
    local ok, problem = self.sources:load(start)
    if not ok then
      error(problem, 0)
    end
  else
    start(lepida.scene {})
  end
  if options.window then
    self:need_renderer()
  end
  self:notify "H shows the keys"
  self.last.frame = lepida.now()
  return self
end

return player
