-- Paints the timeline, as a few images that are each painted again only when they change.
local canvas = require "lepida.player.canvas"
local font = require "lepida.player.font"
local timeline = require "lepida.player.timeline"

local timeline_painter = {}

local PANEL, BORDER, TRACK = { 0x14, 0x18, 0x20 }, { 0x26, 0x2c, 0x38 }, { 0x3a, 0x42, 0x52 }
local TEXT, DIM_TEXT, ACCENT = { 0xe8, 0xec, 0xf2 }, { 0x86, 0x90, 0xa2 }, { 0xff, 0xa8, 0x38 }

-- In units, from the top of the bar.
local TEXT_TOP, TRACK_TOP, TRACK_HEIGHT, LABEL_TOP, TOOLTIP_TOP = 12, 9, 4, 19, 16
local KNOB_SIZE, ICON_SIZE, MIN_TICK_SPACING = 14, 16, 48
local TICK_INTERVALS = { 0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300 }

---@param layout lepida.TimelineLayout
---@param fraction number of the track
---@return number units
local function x_of(layout, fraction)
  return layout.left + math.max(0, math.min(fraction, 1)) * (layout.right - layout.left)
end

---@param bar lepida.Canvas
---@param layout lepida.TimelineLayout
---@param length number
local function paint_ticks(bar, layout, length)
  local interval, index = TICK_INTERVALS[1], 1
  while interval / length * (layout.right - layout.left) < MIN_TICK_SPACING do
    index = index + 1
    interval = TICK_INTERVALS[index] or (2 * interval)
  end
  for i = 0, math.floor(length / interval + 1e-6) do
    local time = i * interval
    local x = math.min(math.floor(x_of(layout, time / length)), layout.right - 1)
    local label = length > 60 and timeline.format(time):sub(1, -4) or ("%gs"):format(time)
    bar:rectangle(x, TRACK_TOP + TRACK_HEIGHT, 1, 4, TRACK)
    bar:text(x + 1 - math.floor(#label * font.advance / 2), LABEL_TOP, label, DIM_TEXT)
  end
end

---@param state lepida.Timeline
---@param layout lepida.TimelineLayout
---@return lepida.Texture
local function paint_bar(state, layout)
  local bar = canvas.new(layout.width, timeline.HEIGHT, PANEL)
  bar:rectangle(0, 0, layout.width, 1, BORDER)
  local length = timeline.format(state.length)
  local after_time = timeline.BUTTON_WIDTH + #length * font.advance
  if state.is_live then
    bar:text(after_time, TEXT_TOP, "  live", ACCENT)
    return bar:texture()
  end
  bar:text(after_time, TEXT_TOP, " / " .. length, DIM_TEXT)
  bar:rectangle(layout.left, TRACK_TOP, layout.right - layout.left, TRACK_HEIGHT, TRACK)
  paint_ticks(bar, layout, state.length)
  if state.lap then
    local label = state.lap < 1000 and ("loop %d"):format(state.lap) or "loop"
    bar:text(layout.right + 4 * font.advance, TEXT_TOP, label, ACCENT)
  end
  return bar:texture()
end

---@param text string
---@param padding integer
---@param background lepida.CanvasColor
---@return lepida.Texture
local function paint_label(text, padding, background)
  local label = canvas.new(#text * font.advance + 2 * padding, font.height + padding, background)
  label:text(padding, math.ceil(padding * 0.75), text, TEXT)
  return label:texture()
end

---@param shows_play boolean or else pause
---@param color lepida.CanvasColor
---@param scale integer
---@return lepida.Texture
local function paint_icon(shows_play, color, scale)
  local icon = canvas.new(ICON_SIZE * scale, ICON_SIZE * scale, PANEL)
  icon:shape(function(x, y)
    x, y = x / scale, math.abs(y / scale)
    return scale * (shows_play and math.max(-4 - x, (x - 6.5) * 0.5 + y * 0.866)
      or math.max(math.abs(math.abs(x) - 3.5) - 1.5, y - 6))
  end, color)
  return icon:texture()
end

---The knob is opaque, so it includes the track that lies under its square.
---@param left integer how much of the track is to its left, in pixels
---@param right integer
---@param radius number
---@param scale integer
---@return lepida.Texture
local function paint_knob(left, right, radius, scale)
  local size, thickness = KNOB_SIZE * scale, TRACK_HEIGHT * scale
  local knob, middle = canvas.new(size, size, PANEL), math.floor(size / 2)
  local top = math.floor((size - thickness) / 2)
  knob:rectangle(middle - left, top, left, thickness, ACCENT)
  knob:rectangle(middle, top, right, thickness, TRACK)
  knob:shape(function(x, y) return math.sqrt(x * x + y * y) - radius * scale end, TEXT)
  return knob:texture()
end

---Calls `place` for each image, from back to front. It is given a name, a key that changes when
---the image does, what paints it, its position in pixels, and its scale.
---@param state lepida.Timeline that has a layout
---@param is_paused boolean
---@param place fun(name: string, key: string, paint: function, x: number, y: number, scale: number)
function timeline_painter.paint(state, is_paused, place)
  local layout = state.layout --[[@as lepida.TimelineLayout]]
  local scale, top = layout.scale, layout.top
  local hovered = state.scrub and "track" or state:hovered()
  local key = ("%d %.17g %s %s"):format(layout.width, state.length, state.lap, state.is_live)
  place("bar", key, function() return paint_bar(state, layout) end, 0, top, scale)

  local shows_play = is_paused and not (state.scrub and state.scrub.resumes)
  local color = hovered == "button" and ACCENT or TEXT
  local inset = (timeline.HEIGHT - ICON_SIZE) / 2 * scale
  place("icon", ("%s %s %d"):format(shows_play, hovered == "button", scale),
    function() return paint_icon(shows_play, color, scale) end, inset, top + inset, 1)

  local elapsed = math.max(0, state.time - state.start)
  local time = ("%" .. #timeline.format(state.length) .. "s"):format(timeline.format(elapsed))
  place("time", time, function() return paint_label(time, 0, PANEL) end,
    timeline.BUTTON_WIDTH * scale, top + TEXT_TOP * scale, scale)
  if state.is_live then
    return
  end

  local x = math.floor(x_of(layout, elapsed / state.length) * scale + 0.5)
  local played, half = x - layout.left * scale, math.floor(KNOB_SIZE * scale / 2)
  if played > 0 then
    place("played", played .. " " .. scale,
      function() return canvas.solid(played, TRACK_HEIGHT * scale, ACCENT) end,
      layout.left * scale, top + TRACK_TOP * scale, 1)
  end
  local left, right = math.min(played, half), math.min(layout.right * scale - x, half)
  local radius = hovered == "track" and 6.5 or 5
  place("knob", ("%d %d %g %d"):format(left, right, radius, scale),
    function() return paint_knob(left, right, radius, scale) end,
    x - half, top + (TRACK_TOP + TRACK_HEIGHT / 2) * scale - half, 1)

  if hovered == "track" and state.pointer and not state.scrub then
    local seconds = state:pointed_time() - state.start
    local pointed, middle = timeline.format(seconds), x_of(layout, seconds / state.length) * scale
    local width = (#pointed * font.advance + 8) * scale
    place("tooltip", pointed, function() return paint_label(pointed, 4, TRACK) end,
      math.min(middle - width / 2, layout.width * scale - width),
      top + TOOLTIP_TOP * scale, scale)
  end
end

return timeline_painter
