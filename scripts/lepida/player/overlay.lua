-- What the window shows over the picture: errors and keys at the top, the status at the bottom.
local panel = require "lepida.player.panel"

local overlay = {}

local PLAIN = { ink = "\xe8\xec\xf2\xff", ground = "\x14\x18\x20\xff" }
local NOTE = { ink = "\xff\xd8\x80\xff", ground = PLAIN.ground }
local PROBLEM = { ink = "\xff\xff\xff\xff", ground = "\x90\x18\x20\xff" }
local MARGIN = 3

local PLACES = {
  { name = "status", style = PLAIN, at_bottom = true },
  { name = "note", style = NOTE, at_bottom = true },
  { name = "problem", style = PROBLEM },
  { name = "help", style = PLAIN },
}

---@class lepida.OverlayTexts
---@field status? string
---@field note? string
---@field problem? string
---@field help? string

---@class lepida.PlayerOverlay
---@field painted table<string, { key: string, texture: lepida.Texture }> by place
local Overlay = {}
Overlay.__index = Overlay

---@return lepida.PlayerOverlay
function overlay.new()
  return setmetatable({ painted = {} }, Overlay)
end

---Paints a place's panel, unless it is as it was.
---@param place { name: string, style: lepida.PanelStyle }
---@param text string
---@param width integer
---@param height integer
---@return lepida.Texture
function Overlay:paint(place, text, width, height)
  local key, last = ("%d %d "):format(width, height) .. text, self.painted[place.name]
  if last and last.key == key then
    return last.texture
  elseif last then
    last.texture:close()
  end
  local texture = panel.paint(text, place.style, width, height)
  self.painted[place.name] = { key = key, texture = texture }
  return texture
end

---Shows the renderer's last picture with the texts over it.
---@param renderer lepida.Renderer
---@param texts lepida.OverlayTexts
function Overlay:present(renderer, texts)
  local scale = math.max(1, math.min((renderer.width + 320) // 800, (renderer.height + 180) // 450))
  local width = renderer.width // scale - 2 * MARGIN
  local top, bottom = MARGIN, renderer.height // scale - MARGIN
  local images = {}
  for _, place in ipairs(PLACES) do
    if texts[place.name] then
      local texture = self:paint(place, texts[place.name], width, bottom - top)
      local y = place.at_bottom and bottom - texture.height or top
      if place.at_bottom then
        bottom = y - MARGIN
      else
        top = y + texture.height + MARGIN
      end
      images[#images + 1] = { texture = texture, x = MARGIN * scale, y = y * scale, scale = scale }
    end
  end
  renderer:swap(images)
end

---@param count integer
---@return string digits in groups of three
local function grouped(count)
  if count < 1000 then
    return tostring(count)
  end
  return ("%s,%03d"):format(grouped(count // 1000), count % 1000)
end

---@param scene lepida.Scene
---@return integer
local function count_particles(scene)
  local count = 0
  for _, node in ipairs(scene:nodes()) do
    if tostring(node):find "^lepida%.particles:" then
      count = count + (node --[[@as lepida.Particles]]).count
    end
  end
  return count
end

---The line about the frame that was just drawn.
---@param player lepida.Player
---@param triangles integer
---@return string
function overlay.status(player, triangles)
  return ("%.3f s  %s  %.1f ms  %s particles  %s triangles"):format(
    player.scene.time,
    ("%gx%s"):format(player.speed, player.paused and " paused" or ""),
    player.cost * 1000,
    grouped(count_particles(player.scene)),
    grouped(triangles)
  )
end

return overlay
