-- A small opaque image to paint the player's controls on. A colour is a list of three bytes.
local font = require "lepida.player.font"
local lepida = require "lepida"

local canvas = {}

---@alias lepida.CanvasColor integer[]

---@class lepida.Canvas
---@field width integer
---@field height integer
---@field pixels string[] four bytes each, row by row
local Canvas = {}
Canvas.__index = Canvas

---@param color lepida.CanvasColor
---@return string
local function encode(color)
  return string.char(color[1], color[2], color[3], 255)
end

---@param width integer
---@param height integer
---@param background lepida.CanvasColor
---@return lepida.Canvas
function canvas.new(width, height, background)
  local pixels, pixel = {}, encode(background)
  for i = 1, width * height do
    pixels[i] = pixel
  end
  return setmetatable({ width = width, height = height, pixels = pixels }, Canvas)
end

---Returns a texture of one colour.
---@param width integer
---@param height integer
---@param color lepida.CanvasColor
---@return lepida.Texture
function canvas.solid(width, height, color)
  local pixels = encode(color):rep(width * height)
  return lepida.texture.new { width = width, height = height, pixels = pixels }
end

---@param left integer
---@param top integer
---@param width integer
---@param height integer
---@param color lepida.CanvasColor
function Canvas:rectangle(left, top, width, height, color)
  local pixel = encode(color)
  for y = math.max(top, 0), math.min(top + height, self.height) - 1 do
    for x = math.max(left, 0), math.min(left + width, self.width) - 1 do
      self.pixels[y * self.width + x + 1] = pixel
    end
  end
end

---@param left integer
---@param top integer
---@param text string printable ASCII
---@param color lepida.CanvasColor
function Canvas:text(left, top, text, color)
  for y, row in ipairs(font.rows) do
    for from, to in text:gsub(".", row):gmatch "()#+()" do
      self:rectangle(left + from - 1, top + y - 1, to - from, 1, color)
    end
  end
end

---Fills a shape, with anti-aliased edges. Its origin is the canvas's centre.
---@param distance fun(x: number, y: number): number to its edge; negative inside
---@param color lepida.CanvasColor
function Canvas:shape(distance, color)
  for y = 0, self.height - 1 do
    for x = 0, self.width - 1 do
      local coverage = 0.5 - distance(x + 0.5 - self.width / 2, y + 0.5 - self.height / 2)
      if coverage > 0 then
        local index = y * self.width + x + 1
        local mixed = { self.pixels[index]:byte(1, 3) }
        for i, old in ipairs(mixed) do
          mixed[i] = math.floor(old + (color[i] - old) * math.min(coverage, 1) + 0.5)
        end
        self.pixels[index] = encode(mixed)
      end
    end
  end
end

---@return lepida.Texture
function Canvas:texture()
  local pixels = table.concat(self.pixels)
  return lepida.texture.new { width = self.width, height = self.height, pixels = pixels }
end

return canvas
