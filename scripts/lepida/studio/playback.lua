-- The studio's clock. A seek is simulated a little at a time, so that another can take its place.
local compat = require "lepida.compat"
local controls = require "lepida.player.controls"
local lepida = require "lepida"
local stepping = require "lepida.player.stepping"
local tables = require "lepida.tables"

local playback = {}

-- All in seconds.
local MAX_FRAME_TIME = 0.1 -- slower frames slow the scene, as catching up would add more work
local SLICE = 0.04 -- of seeking, between two looks at the requests
local MAX_REPLAY_COST = 0.15 -- while paused, a preview is simulated from 0 if that is this quick
local DURATIONS = { 10, 20, 30, 60, 120, 300, 600, 1800, 3600 }

local MIN_SPEED, MAX_SPEED = 1 / 16, 16

---@class lepida.studio.Playback
---@field scene lepida.Scene
---@field paused boolean
---@field speed number
---@field controls lepida.Controls
---@field pointer? lepida.Event
---@field target? number the time that it is seeking to
---@field origin number where that seek started
---@field steps integer how many to try at once
---@field is_edited boolean an edit has discarded the checkpoints, so going back starts from 0
---@field must_replay? boolean
---@field cost number seconds that the seek has taken, or the last one took
---@field replay_rate number seconds that it took to simulate a second from 0
---@field duration number
local Playback = {}
Playback.__index = Playback

---@param scene lepida.Scene
---@return lepida.studio.Playback
function playback.new(scene)
  return setmetatable({
    scene = scene, paused = false, speed = 1, controls = controls.new(), origin = 0, steps = 1,
    is_edited = false, cost = 0, replay_rate = 0, duration = DURATIONS[1],
  }, Playback)
end

---@return number # the instant that is shown, or will be
function Playback:time()
  return self.target or self.scene.time
end

---@param time number a live scene stays where it is if that is later
function Playback:seek(time)
  self.target = math.max(self.scene.live and self.scene.time or 0, math.min(time, 1e9))
  self.origin, self.steps, self.cost = math.min(self.scene.time, self.target), 1, 0
end

---Goes on with another scene, at the same instant.
---@param scene lepida.Scene
---@param time number
function Playback:switch(scene, time)
  self.scene, self.is_edited, self.must_replay, self.controls.used_by_script = scene, false, nil, {}
  self:seek(time)
end

---@param may_replay? boolean whether to show what the edit would have done by now, if that is quick
function Playback:note_edit(may_replay)
  self.is_edited = true
  if may_replay and self.paused and not self.scene.live
    and self.replay_rate * self:time() < MAX_REPLAY_COST then
    self:seek(self:time())
    self.must_replay = true
  end
end

---@param speed number
function Playback:set_speed(speed)
  self.speed = math.max(MIN_SPEED, math.min(speed, MAX_SPEED))
end

---Seeks for a slice of time.
---@return boolean has_arrived
function Playback:continue_seek()
  local scene, target, start = self.scene, self:time(), lepida.now()
  if self.must_replay or target < scene.time and self.is_edited then
    scene:seek(0)
    self.origin, self.is_edited, self.must_replay = 0, false, nil
  end
  repeat
    local before = lepida.now()
    local time = math.min(target, scene.time + self.steps / scene.step_rate)
    scene:seek(time)
    -- Strides grow while they are quick, so that a light scene gets there at once.
    local is_quick = lepida.now() - before < SLICE / 4
    self.steps = is_quick and 2 * self.steps or math.ceil(self.steps / 2)
    self.target = time < target and target or nil
  until not self.target or lepida.now() - start > SLICE
  self.cost = self.cost + lepida.now() - start
  if not self.target and self.origin == 0 and target > 0 then
    self.replay_rate = self.cost / target
  end
  return not self.target
end

---@return number? fraction of the seek that is done, if there is one
function Playback:progress()
  local span = self.target and self.target - self.origin
  return span and (span > 0 and math.min(math.max(self.scene.time - self.origin, 0) / span, 1) or 0)
end

---@param event lepida.Event with its position as fractions of the picture
function Playback:handle(event)
  self.controls.pointer = self.pointer
  self.controls:handle(event)
  self.pointer = self.controls.pointer
  if self.paused then
    self.controls.pressed = {} -- otherwise the script would get them all on resuming
  end
end

---Advances the scene, with the keyboard and pointer visible to its script.
---@param dt number of scene time
---@param view lepida.studio.View
function Playback:advance(dt, view)
  self.scene:step(0) -- an edit may trigger a replay, which must not see the current input
  local pointer, renderer = self.pointer, view.renderer -- whose size follows the quality
  ---@type table?
  local in_pixels = pointer and { x = pointer.x * renderer.width, y = pointer.y * renderer.height }
  self.controls.pointer = in_pixels
  compat.using(self.controls:activate(renderer, self.scene, view.camera), function()
    stepping.play(self.scene, dt, self.controls)
  end)
end

---@param interval number seconds since the last frame
---@param view lepida.studio.View
function Playback:play(interval, view)
  self:advance(math.min(interval, MAX_FRAME_TIME) * self.speed, view)
end

---@return table # Playback in protocol.ts, less what is the view's
function Playback:data()
  local scene, time = self.scene, self:time()
  for _, duration in ipairs(DURATIONS) do
    self.duration = time > self.duration and math.max(duration, self.duration) or self.duration
  end
  self.duration = time > self.duration and math.ceil(time / 3600) * 3600 or self.duration
  return {
    time = time,
    playing = not self.paused,
    speed = self.speed,
    loop = scene.loop,
    duration = scene.loop or self.duration,
    live = scene.live,
    stepRate = scene.step_rate,
    scriptKeys = tables.keys(self.controls.used_by_script),
  }
end

return playback
