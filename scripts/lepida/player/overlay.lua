-- The player's overlay: errors and help at the top; notes, status line and timeline at the bottom.
local text_panel = require "lepida.player.text_panel"
local timeline_painter = require "lepida.player.timeline_painter"

local overlay = {}

local PLAIN = { foreground = "\xe8\xec\xf2\xff", background = "\x14\x18\x20\xff" }
local NOTE = { foreground = "\xff\xd8\x80\xff", background = PLAIN.background }
local ERROR = { foreground = "\xff\xff\xff\xff", background = "\x90\x18\x20\xff" }
local MARGIN = 3

local SLOTS = {
  { name = "status", style = PLAIN, at_bottom = true },
  { name = "note", style = NOTE, at_bottom = true },
  { name = "error", style = ERROR },
  { name = "help", style = PLAIN },
}

---@class lepida.PlayerOverlay
---@field cache table<string, { key: string, texture: lepida.Texture }> by name
local Overlay = {}
Overlay.__index = Overlay

---@return lepida.PlayerOverlay
function overlay.new()
  return setmetatable({ cache = {} }, Overlay)
end

---Returns a named image, which is painted again only if its key has changed.
---@param name string
---@param key string
---@param paint fun(): lepida.Texture
---@return lepida.Texture
function Overlay:cached(name, key, paint)
  local last = self.cache[name]
  if last and last.key == key then
    return last.texture
  end
  local texture = paint()
  self.cache[name] = { key = key, texture = texture }
  if last then
    last.texture:close()
  end
  return texture
end

---Returns how many pixels wide the overlay's pixels are.
---@param renderer lepida.Renderer
---@return integer
function overlay.scale(renderer)
  local fit = math.min((renderer.width + 320) / 800, (renderer.height + 180) / 450)
  return math.max(1, math.floor(fit))
end

---Presents the renderer's last frame with the texts and the timeline drawn over it.
---@param renderer lepida.Renderer
---@param texts table<"status"|"note"|"error"|"help", string?>
---@param timeline lepida.Timeline
---@param is_paused boolean
function Overlay:present(renderer, texts, timeline, is_paused)
  local scale = overlay.scale(renderer)
  local width = math.floor(renderer.width / scale) - 2 * MARGIN
  local free_height = timeline.layout and timeline.layout.top or renderer.height
  local top, bottom = MARGIN, math.floor(free_height / scale) - MARGIN
  local images = {}
  for _, slot in ipairs(SLOTS) do
    local text, height = texts[slot.name], bottom - top
    if text then
      local texture = self:cached(slot.name, ("%d %d "):format(width, height) .. text, function()
        return text_panel.paint(text, slot.style, width, height)
      end)
      local y = slot.at_bottom and bottom - texture.height or top
      if slot.at_bottom then
        bottom = y - MARGIN
      else
        top = y + texture.height + MARGIN
      end
      images[#images + 1] = { texture = texture, x = MARGIN * scale, y = y * scale, scale = scale }
    end
  end
  if timeline.layout then
    timeline_painter.paint(timeline, is_paused, function(name, key, paint, x, y, image_scale)
      images[#images + 1] = {
        texture = self:cached(name, key, paint),
        x = math.floor(x),
        y = math.floor(y),
        scale = image_scale,
      }
    end)
  end
  renderer:swap(images)
end

---@param count integer
---@return string # such as "1,005"
local function with_commas(count)
  if count < 1000 then
    return tostring(count)
  end
  return ("%s,%03d"):format(with_commas(math.floor(count / 1000)), count % 1000)
end

---Returns the status line for the frame that was just drawn.
---@param player lepida.Player
---@param triangles integer
---@return string
function overlay.status(player, triangles)
  local particles = 0
  for _, node in ipairs(player.scene:nodes()) do
    if tostring(node):find "^lepida%.particles:" then
      particles = particles + (node --[[@as lepida.Particles]]).count
    end
  end
  local speed = ("%gx%s"):format(player.speed, player.paused and " paused" or "")
  return ("%.3f s  %s  %.1f ms  %s particles  %s triangles"):format(player.scene.time, speed,
    player.cost * 1000, with_commas(particles), with_commas(triangles))
end

---Returns what drawing a frame cost the CPU, which follows the status.
---@param stats lepida.Stats
---@return string
function overlay.cpu_cost(stats)
  return ("CPU %.1f ms  upload %.1f MB"):format(stats.cpu_time * 1000, stats.uploaded_bytes / 1e6)
end

return overlay
