-- The player's timeline: the span of time that it shows, its layout, and scrubbing by the pointer.
local font = require "lepida.player.font"
local lepida = require "lepida"

-- The layout is in units of the overlay's scale.
local timeline = { HEIGHT = 30, BUTTON_WIDTH = 30 }

local GAP, MIN_TRACK_WIDTH, MIN_WINDOW_HEIGHT = 12, 60, 120
local IDLE_SECONDS = 2.5 -- until it hides
local LENGTHS = { 10, 20, 30, 60, 120, 300, 600 } -- of a scene without a loop; then they double
local LAST_INSTANT = 1e-6 -- before the end of a loop, which is the start of the next

---@class lepida.TimelineLayout
---@field scale integer pixels per unit
---@field width integer
---@field top integer in pixels
---@field left integer of the track
---@field right integer

---@class lepida.Scrub
---@field resumes boolean the scene plays on afterwards
---@field time? number where to seek to, unless that is done
---@field is_released? boolean

---@class lepida.Timeline
---@field time number the scene's
---@field start number the time at the track's left end
---@field length number in seconds
---@field furthest number the latest time that the scene has been at
---@field lap? integer which period of a loop this is, from 1
---@field is_live? boolean
---@field layout? lepida.TimelineLayout as it was last shown; nil while it is hidden
---@field pointer? lepida.Event
---@field scrub? lepida.Scrub
---@field shown_until number by `lepida.now`
local Timeline = {}
Timeline.__index = Timeline

---@return lepida.Timeline
function timeline.new()
  return setmetatable({ time = 0, start = 0, length = LENGTHS[1], furthest = 0, shown_until = 0 },
    Timeline)
end

---@param seconds number
---@return string # such as "1:02.50"
function timeline.format(seconds)
  local hundredths = math.floor(seconds * 100 + 0.5)
  return ("%d:%05.2f"):format(math.floor(hundredths / 6000), hundredths % 6000 / 100)
end

---@param time number
---@return number # the first round length that is greater
local function length_beyond(time)
  local length, index = LENGTHS[1], 1
  while length <= time do
    index = index + 1
    length = LENGTHS[index] or (2 * length)
  end
  return length
end

---Adopts the scene's time. The span stays as it is during a scrub, so that the track holds still.
---@param scene lepida.Scene
function Timeline:follow(scene)
  self.time, self.is_live = scene.time, scene.live
  self.furthest = math.max(self.furthest, self.time)
  if self.scrub then
    return
  elseif scene.loop then
    self.length = math.max(1, math.floor(scene.loop * scene.step_rate + 0.5)) / scene.step_rate
    self.lap = math.floor((self.time + LAST_INSTANT / 10) / self.length) + 1
    self.start = (self.lap - 1) * self.length
  else
    self.start, self.length, self.lap = 0, length_beyond(self.furthest), nil
  end
end

---Shows it for a few seconds.
function Timeline:wake()
  self.shown_until = lepida.now() + IDLE_SECONDS
end

---Returns what the pointer is on.
---@return "button"|"track"|"bar"|nil
function Timeline:hovered()
  local layout, pointer = self.layout, self.pointer
  if not (layout and pointer) then
    return nil
  end
  local x, y = pointer.x / layout.scale, (pointer.y - layout.top) / layout.scale
  if x < 0 or x >= layout.width or y < 0 or y >= timeline.HEIGHT then
    return nil
  end
  local is_on_track = not self.is_live and x >= layout.left - GAP and x < layout.right + GAP
  return x < timeline.BUTTON_WIDTH and "button" or is_on_track and "track" or "bar"
end

---Returns the time that the pointer is at, or the nearest on the track.
---@return number
function Timeline:pointed_time()
  local layout = self.layout --[[@as lepida.TimelineLayout]]
  local fraction = (self.pointer.x / layout.scale - layout.left) / (layout.right - layout.left)
  local last = self.lap and self.length - LAST_INSTANT or self.length
  return self.start + math.max(0, math.min(fraction * self.length, last))
end

---Lays it out for a window, or hides it: if it is not in use, or the window is too small.
---@param width integer in pixels
---@param height integer
---@param scale integer
---@param is_enabled boolean
function Timeline:arrange(width, height, scale, is_enabled)
  local is_in_use = self.scrub or self:hovered() or lepida.now() < self.shown_until
  local units = math.ceil(width / scale)
  local times = 2 * #timeline.format(self.length) + #" / "
  local left = timeline.BUTTON_WIDTH + times * font.advance + GAP
  local right = units - GAP - (self.lap and #"loop 999" * font.advance + GAP or GAP / 2)
  local fits = right - left >= MIN_TRACK_WIDTH and height >= MIN_WINDOW_HEIGHT * scale
  self.layout = is_enabled and is_in_use and fits
      and { scale = scale, width = units, top = height - timeline.HEIGHT * scale, left = left,
        right = math.floor(right) }
    or nil
end

---@param player lepida.Player
---@return boolean is_taken
function Timeline:press(player)
  local part = self:hovered()
  if part == "button" then
    player.paused, player.needs_redraw = not player.paused, true -- for the status line
  elseif part == "track" then
    local resumes = not player.paused or self.scrub ~= nil and self.scrub.resumes
    self.scrub, player.paused = { resumes = resumes, time = self:pointed_time() }, true
  end
  return part ~= nil
end

---Returns whether the event was for the timeline alone.
---@param player lepida.Player
---@param event lepida.Event
---@return boolean
function Timeline:handle(player, event)
  if event.type == "leave" then
    self.pointer, self.shown_until = nil, 0
  elseif event.type == "move" or event.type == "button" then
    self.pointer = not player.drag and event or nil
    self:wake()
  else
    return false
  end
  player.needs_present = true
  local scrub = self.scrub
  local is_left = event.type == "button" and event.name == "left"
  if scrub and not scrub.is_released then
    if event.type == "move" and self.layout and self.pointer then
      scrub.time = self:pointed_time()
    end
    scrub.is_released = is_left and not event.down
    return event.type == "button" and event.down == true
  end
  return is_left and event.down == true and self:press(player)
end

---Seeks to where the pointer has got to. It is called once a frame, so that however slow a seek
---is, none waits behind it.
---@param player lepida.Player
function Timeline:apply_scrub(player)
  local scrub = self.scrub --[[@as lepida.Scrub]]
  if not player.paused then -- Space was pressed
    player.paused, scrub.resumes = true, not scrub.resumes
  end
  local time = scrub.time
  scrub.time, self.scrub = nil, not scrub.is_released and scrub or nil
  if time and time ~= player.scene.time then
    player.needs_redraw = true
    player:seek(time)
  end
  if scrub.is_released then
    player.paused = not scrub.resumes or player.play_error ~= nil
    player.needs_redraw, player.last.frame = true, lepida.now()
  end
end

return timeline
