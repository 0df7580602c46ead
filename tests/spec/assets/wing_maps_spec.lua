local lepida = require "lepida"
local support = require "support"

local SPECIES = { "monarch", "blue_morpho", "swallowtail", "cabbage_white" }

local LINEAR = {}
for byte = 0, 255 do
  local c = byte / 255
  LINEAR[byte] = c <= 0.04045 and c / 12.92 or ((c + 0.055) / 1.055) ^ 2.4
end

local painted = {}

---@param species string
---@param map string
---@param size? integer
---@return lepida.Texture
local function paint(species, map, size)
  local key = ("%s %s %d"):format(species, map, size or 400)
  painted[key] = painted[key]
    or lepida.texture.butterfly { species = species, map = map, size = size or 400 }
  return painted[key]
end

---Returns the pixel at a place given in thousandths of the half span from the centre, y down.
---@param texture lepida.Texture
---@param x number
---@param y number
---@return integer, integer, integer, integer
local function at(texture, x, y)
  local center, scale = texture.width / 2, (texture.width - 2) / 2000
  return texture:pixel(math.floor(center + x * scale), math.floor(center + y * scale))
end

---Returns the mean linear colour of the right half, weighted by alpha, from every `step`th pixel.
---@param texture lepida.Texture
---@param step integer
---@return number[]
local function mean_color(texture, step)
  local bytes, size, sum, weight = texture:bytes(), texture.width, { 0, 0, 0 }, 0
  for y = 0, size - 1 do
    for x = math.floor(size / 2) + y % step, size - 1, step do
      local r, g, b, a = bytes:byte(4 * (y * size + x) + 1, 4 * (y * size + x) + 4)
      sum[1], sum[2] = sum[1] + LINEAR[r] * a, sum[2] + LINEAR[g] * a
      sum[3], weight = sum[3] + LINEAR[b] * a, weight + a
    end
  end
  return { sum[1] / weight, sum[2] / weight, sum[3] / weight }
end

---Returns the mean difference in green between neighbours, along a line in the discal cell.
---@param texture lepida.Texture
---@return number
local function unevenness(texture)
  local size, sum = texture.width, 0
  local left, y = math.floor(size * 0.69), math.floor(size * 0.315)
  for x = left, left + math.floor(size / 25) - 1 do
    sum = sum + math.abs(select(2, texture:pixel(x, y)) - select(2, texture:pixel(x + 1, y)))
  end
  return sum / math.floor(size / 25)
end

describe("a butterfly's map", function()
  it("is the flat drawing by default", function()
    local default = lepida.texture.butterfly { size = 64 }
    assert.is_true(default:bytes() == paint("monarch", "flat", 64):bytes())
  end)

  it("is rejected when unknown", function()
    support.raises(function() lepida.texture.butterfly { map = "normals" } end, "map", "normal")
  end)

  it("has the same bytes every time, at the smallest size and at an odd one", function()
    for _, map in ipairs { "color", "underside", "normal", "metallic_roughness", "iridescence" } do
      for _, size in ipairs { 16, 101 } do
        local options = { species = "blue_morpho", seed = -3, map = map, size = size }
        local first, second = lepida.texture.butterfly(options), lepida.texture.butterfly(options)
        assert.is_true(first:bytes() == second:bytes(), map)
      end
    end
  end)

  it("has the outline of the drawing on both sides, whatever the seed", function()
    for seed, species in ipairs(SPECIES) do
      local bytes = {}
      for _, map in ipairs { "flat", "color", "underside" } do
        local options = { species = species, seed = seed, map = map, size = 200 }
        bytes[map] = lepida.texture.butterfly(options):bytes()
      end
      local area, from_flat, between_sides = 0, 0, 0
      for i = 4, #bytes.flat, 4 do
        area = area + bytes.flat:byte(i)
        from_flat = from_flat + math.abs(bytes.color:byte(i) - bytes.flat:byte(i))
        between_sides = between_sides + math.abs(bytes.color:byte(i) - bytes.underside:byte(i))
      end
      assert.is_true(from_flat < 0.01 * area and between_sides < 0.002 * area, species)
    end
  end)
end)

describe("a butterfly's scales", function()
  it("show in a large map, and average out in a small one", function()
    local large, small = paint("monarch", "color", 1500), paint("monarch", "color", 100)
    assert.is_true(unevenness(large) > 2, unevenness(large))
    -- Each pixel of the small map is the mean of what it covers in the large one.
    for x = 68, 72 do
      local sum = 0
      for i = 0, 224 do
        sum = sum + select(2, large:pixel(15 * x + i % 15, 15 * 32 + math.floor(i / 15)))
      end
      support.near(sum / 225, (select(2, small:pixel(x, 32))), 5)
    end
  end)

  it("leave the mean colour the same at every size", function()
    for species, map in pairs { monarch = "color", blue_morpho = "underside" } do
      local large = mean_color(paint(species, map, 1500), 7)
      local small = mean_color(paint(species, map, 100), 1)
      for channel = 1, 3 do
        support.near(1, large[channel] / small[channel], 0.05)
      end
    end
  end)
end)

describe("a butterfly's underside", function()
  it("is buff on a monarch's hindwing and orange on its forewing", function()
    local r, g, b = at(paint("monarch", "underside"), 320, 200)
    assert.is_true(r > 190 and g > 0.72 * r and b > 0.35 * r and b < g)
    r, g, b = at(paint("monarch", "underside"), 380, -360)
    assert.is_true(r > 190 and g < 0.62 * r and b < 0.2 * r)
  end)

  it("is brown on a morpho, which is blue above", function()
    local above = mean_color(paint("blue_morpho", "color", 100), 1)
    local below = mean_color(paint("blue_morpho", "underside", 100), 1)
    assert.is_true(above[3] > 5 * above[1])
    assert.is_true(below[1] > below[2] and below[2] > below[3] and below[1] < 0.2)
  end)

  it("has the hindwing over the forewing", function()
    -- Where a cabbage white's wings overlap, the hindwing is yellow and the forewing white.
    local r, _, b = at(paint("cabbage_white", "underside"), 500, -25)
    assert.is_true(b < 0.8 * r)
    r, _, b = at(paint("cabbage_white", "underside"), 500, -75)
    assert.is_true(b > 0.9 * r)
  end)
end)

describe("a butterfly's normal map", function()
  it("holds opaque unit vectors", function()
    local bytes = paint("swallowtail", "normal"):bytes()
    for i = 1, #bytes, 4 * 7 do
      local r, g, b, a = bytes:byte(i, i + 3)
      local length = math.sqrt((r - 127.5) ^ 2 + (g - 127.5) ^ 2 + (b - 127.5) ^ 2) / 127.5
      if math.abs(length - 1) > 0.03 or a < 255 then
        error(("%d %d %d %d"):format(r, g, b, a))
      end
    end
  end)

  it("raises the veins, with red to the right and green up", function()
    local normal = paint("monarch", "normal")
    -- The vein Cu1 runs level through (500, -287), and a cross-vein upright through (444, 262).
    assert.is_true(select(2, at(normal, 500, -293)) > 140)
    assert.is_true(select(2, at(normal, 500, -281)) < 115)
    for _, x in ipairs { 444, -444 } do
      assert.is_true(at(normal, x + 7, 262) > 140 and at(normal, x - 7, 262) < 115)
    end
  end)
end)

describe("a butterfly's material maps", function()
  it("make a morpho's blue metallic and iridescent, and its border matt", function()
    local material = paint("blue_morpho", "metallic_roughness", 200)
    local iridescence = paint("blue_morpho", "iridescence", 200)
    local _, blue_roughness, blue_metallic = at(material, 560, -330)
    local _, border_roughness, border_metallic = at(material, 740, -660)
    assert.same({ 255, 0 }, { blue_metallic, border_metallic })
    assert.same({ 255, 0 }, { at(iridescence, 560, -330), (at(iridescence, 740, -660)) })
    assert.is_true(blue_roughness < 128 and border_roughness > 160)
  end)

  it("make no part of another species metallic or iridescent", function()
    for _, species in ipairs { "monarch", "swallowtail", "cabbage_white" } do
      assert.equal(0, mean_color(paint(species, "metallic_roughness", 100), 1)[3])
      assert.equal(0, mean_color(paint(species, "iridescence", 100), 1)[1])
    end
  end)
end)
