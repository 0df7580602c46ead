-- The textures that all plants share: veins and streaks that multiply the vertex colours, their
-- relief and their roughness.
local lepida = require "lepida"

local abs, exp, floor, sin = math.abs, math.exp, math.floor, math.sin

local HEIGHT, MARGIN = 256, 4

---Returns smooth noise from -1 to 1, with bumps about 1 apart.
local function noise(x, y)
  return (sin(2.9 * x + 1.7 * sin(2.3 * y + 0.7 * x)) + sin(3.1 * y + 1.9 * sin(1.9 * x - y))) / 2
end

---Returns 1 where x is a whole number, falling to 0 within about `width` of it.
local function lines(x, width)
  local distance = (x - floor(x + 0.5)) / width
  return exp(-distance * distance)
end

-- Each pattern takes u from -1 to 1 across an organ and t from 0 to 1 along it. It returns how dark
-- the point is, from 0 to 1, and its height in texels.
local function ray(u, t)
  local x = u + 0.012 * noise(3 * u, 5 * t)
  local main, fine = lines(1.5 * x + 0.5, 0.07), lines(7.5 * x + 0.5, 0.2)
  local streak = noise(19 * x, 2.5 * t)
  local dark = 0.14 + (0.4 * main + 0.22 * fine) * (1 - 0.4 * t) + 0.13 * streak
  return dark + 0.09 * noise(31 * u, 37 * t), -1.2 * main - 0.4 * fine + 0.15 * streak
end

local function silk(u, t)
  local x = u + 0.03 * noise(2 * u, 4 * t)
  local crease = abs(noise(4 * x + 0.6 * noise(3 * u, 6 * t), 2.2 * t))
  return 0.1 + 0.3 * lines(13 * x, 0.25) + 0.3 * (1 - crease) ^ 4, 2.5 * crease
end

local function leaf(u, t)
  local midrib = exp(-(u / (0.07 - 0.04 * t)) ^ 2)
  local side = lines(6 * t - 2.2 * abs(u) + (u > 0 and 0.4 or 0), 0.06)
  local net = exp(-30 * noise(7 * u, 22 * t) ^ 2)
  local vein = math.max(midrib, 0.65 * side, 0.25 * net)
  return (0.85 + 0.15 * noise(2 * u, 5 * t)) * (1 - vein), -1.3 * vein
end

local function blade(u, t)
  local rib = lines(4 * u, 0.3)
  return 0.4 - 0.4 * exp(-60 * u * u) + 0.25 * rib + 0.2 * noise(3 * u, 9 * t), -0.4 * rib
end

local function even()
  return 0, 0
end

-- `shade` is the sRGB colour of a pattern's darkest point.
local STRIPS = {
  { name = "ray", width = 112, pattern = ray, shade = { 0.84, 0.62, 0.76 }, roughness = 0.8 },
  { name = "pale_ray", width = 48, pattern = ray, shade = { 0.84, 0.85, 0.82 }, roughness = 0.8 },
  { name = "silk", width = 80, pattern = silk, shade = { 0.72, 0.6, 0.66 }, roughness = 0.7 },
  { name = "leaf", width = 80, pattern = leaf, shade = { 0.7, 0.79, 0.68 }, roughness = 0.68 },
  { name = "blade", width = 32, pattern = blade, shade = { 0.76, 0.82, 0.72 }, roughness = 0.55 },
  { name = "plain", width = 16, pattern = even, shade = { 1, 1, 1 }, roughness = 0.8 },
  { name = "gloss", width = 16, pattern = even, shade = { 1, 1, 1 }, roughness = 0.38 },
}

local atlas = {}

local width = 0
for _, strip in ipairs(STRIPS) do
  strip.left, width = width, width + strip.width
  STRIPS[strip.name] = strip
end

---Returns the texture coordinate of a point of an organ.
---@param name "ray"|"pale_ray"|"silk"|"leaf"|"blade"|"plain"|"gloss"
---@param u number from -1 to 1 across it
---@param t number from 0 to 1 along it
---@return number[]
function atlas.uv(name, u, t)
  local strip = STRIPS[name]
  return { (strip.left + strip.width / 2 + u * (strip.width / 2 - MARGIN)) / width, t }
end

---@param rows integer
---@param texel fun(strip: table, u: number, t: number): string returns four bytes
---@return lepida.Texture
local function paint(rows, texel)
  local texels = {}
  for y = 0, rows - 1 do
    for _, strip in ipairs(STRIPS) do
      local half = strip.width / 2
      for x = 0, strip.width - 1 do
        texels[y * width + strip.left + x + 1] =
          texel(strip, (x + 0.5 - half) / (half - MARGIN), 1 - (y + 0.5) / rows)
      end
    end
  end
  return lepida.texture.new { width = width, height = rows, pixels = table.concat(texels) }
end

---@return lepida.Texture
function atlas.colors()
  return paint(math.floor(HEIGHT / 2), function(strip, u, t)
    local dark, shade = 255 * math.min(math.max(strip.pattern(u, t), 0), 1), strip.shade
    return string.char(floor(255 - dark * (1 - shade[1])), floor(255 - dark * (1 - shade[2])),
      floor(255 - dark * (1 - shade[3])), 255)
  end)
end

---@return lepida.Texture normals in tangent space
function atlas.normals()
  local heights = {}
  return paint(HEIGHT, function(strip, u, t)
    local _, height = strip.pattern(u, t)
    height = height + 0.07 * noise(45 * u, 110 * t) -- the cells of the surface
    local dx = (heights[#heights] or height) - height
    local dy = height - (heights[#heights + 1 - width] or height)
    heights[#heights + 1] = height
    local scale = 127 / math.sqrt(dx * dx + dy * dy + 1)
    return string.char(floor(128 + dx * scale), floor(128 + dy * scale), floor(128 + scale), 255)
  end)
end

---@return lepida.Texture roughness in green, as a metallic-roughness texture has it
function atlas.roughness()
  return paint(1, function(strip) return string.char(0, floor(255 * strip.roughness), 0, 255) end)
end

return atlas
