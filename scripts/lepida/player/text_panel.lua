-- Paints text on a solid background, into a texture.
local compat = require "lepida.compat"
local font = require "lepida.player.font"
local lepida = require "lepida"

local text_panel = {}

local PADDING, LEADING = 4, 2

---@class lepida.PanelStyle
---@field foreground string four bytes of RGBA
---@field background string

---Word-wraps text. If it needs more than `rows` lines, it is cut short and ends in "...".
---@param text string
---@param columns integer
---@param rows integer
---@return string[]
local function wrap(text, columns, rows)
  -- Leave one byte per character, each of which is in the font.
  text = text:gsub("\t", "  "):gsub("[\xC2-\xF4][\x80-\xBF]*", font.unknown)
  text = text:gsub("[^\n -~]", font.unknown)
  local lines = {}
  for line in text:gmatch "[^\n]+" do
    while #line > columns and #lines < rows do
      local head = line:sub(1, columns + 1):match "^(.*%S) " or line:sub(1, columns)
      lines[#lines + 1], line = head, line:match("^ *(.*)", #head + 1)
    end
    lines[#lines + 1] = line ~= "" and line or nil
    if #lines > rows then
      lines[rows] = lines[rows]:sub(1, math.max(columns - 3, 0)) .. "..."
      return { compat.unpack(lines, 1, rows) }
    end
  end
  return lines
end

---@param text string
---@param style lepida.PanelStyle
---@param max_width integer in pixels; at least one character is drawn however small it is
---@param max_height integer
---@return lepida.Texture
function text_panel.paint(text, style, max_width, max_height)
  local columns = math.max(1, math.floor((max_width - 2 * PADDING) / font.advance))
  local rows = math.max(1, math.floor((max_height - PADDING) / (font.height + LEADING)))
  local lines = wrap(text, columns, rows)
  local width = 0
  for _, line in ipairs(lines) do
    width = math.max(width, #line * font.advance)
  end
  width = width + 2 * PADDING
  local parts = { ("."):rep(width * PADDING) }
  for _, line in ipairs(lines) do
    local left, right = ("."):rep(PADDING), ("."):rep(width - PADDING - #line * font.advance)
    for _, row in ipairs(font.rows) do
      parts[#parts + 1] = left .. line:gsub(".", row) .. right
    end
    parts[#parts + 1] = ("."):rep(width * LEADING)
  end
  local bitmap = table.concat(parts)
  local pixels = bitmap:gsub("(%.*)(#*)", function(background, foreground)
    return style.background:rep(#background) .. style.foreground:rep(#foreground)
  end)
  return lepida.texture.new { width = width, height = math.floor(#bitmap / width), pixels = pixels }
end

return text_panel
