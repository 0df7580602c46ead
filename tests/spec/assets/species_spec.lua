local lepida = require "lepida"
local support = require "support"

local butterfly, raises = lepida.texture.butterfly, support.raises

local SPECIES = { "monarch", "blue_morpho", "swallowtail", "cabbage_white" }

local COLORS = {
  orange = function(r, g, b) return r > 200 and g > 70 and g < 170 and b < 70 end,
  blue = function(r, _, b) return b > 180 and r < b * 0.6 end,
  yellow = function(r, g, b) return r > 200 and g > 180 and b < 170 end,
  white = function(r, g, b) return math.min(r, g, b) > 200 end,
  black = function(r, g, b) return math.max(r, g, b) < 70 end,
  red = function(r, g, b) return r > 190 and g < 90 and b < 70 end,
}

---Returns the fraction of the opaque pixels that pass the test.
---@param texture lepida.Texture
---@param test fun(r: integer, g: integer, b: integer): boolean
---@return number
local function fraction(texture, test)
  local bytes, passed, opaque = texture:bytes(), 0, 0
  for i = 1, #bytes, 4 do
    local r, g, b, a = bytes:byte(i, i + 3)
    if a == 255 then
      opaque = opaque + 1
      passed = passed + (test(r, g, b) and 1 or 0)
    end
  end
  return passed / opaque
end

---Returns the first and last rows of a column that are more than half opaque, if there are any.
---@param texture lepida.Texture
---@param x integer
---@return integer?, integer?
local function extent(texture, x)
  local top, bottom
  for y = 0, texture.height - 1 do
    if select(4, texture:pixel(x, y)) > 127 then
      top, bottom = top or y, y
    end
  end
  return top, bottom
end

---Returns the pixels that only one texture covers, as a fraction of those that either covers.
---@param a lepida.Texture
---@param b lepida.Texture
---@return number
local function outline_difference(a, b)
  local first, second, one, either = a:bytes(), b:bytes(), 0, 0
  for i = 4, #first, 4 do
    local in_first, in_second = first:byte(i) > 127, second:byte(i) > 127
    one = one + (in_first ~= in_second and 1 or 0)
    either = either + ((in_first or in_second) and 1 or 0)
  end
  return one / either
end

-- One byte of the 32-bit FNV-1a hash, in arithmetic that is exact in a double.
local function fnv_step(hash, byte)
  for bit = 0, 7 do
    if math.floor(byte / 2 ^ bit) % 2 == 1 then
      hash = hash + (math.floor(hash / 2 ^ bit) % 2 == 1 and -1 or 1) * 2 ^ bit
    end
  end
  return (hash % 0x100 * 0x1000000 + hash * 0x193) % 2 ^ 32
end

describe("a butterfly's species", function()
  it("is the monarch by default, whose bytes are pinned", function()
    -- FNV-1a hashes of the released texture, which existing scenes rely on.
    for size, expected in pairs { [48] = 0x41241645, [512] = 0x64a385b9 } do
      local bytes, hash = butterfly({ size = size }):bytes(), 0x811c9dc5
      for i = 1, #bytes do
        hash = fnv_step(hash, bytes:byte(i))
      end
      assert.equal(expected, hash)
      assert.is_true(bytes == butterfly({ species = "monarch", seed = 0, size = size }):bytes())
    end
  end)

  it("determines the main colour, whatever the seed", function()
    local main = { "orange", "blue", "yellow", "white" }
    for i, species in ipairs(SPECIES) do
      for seed = 0, 3 do
        local texture = butterfly { species = species, seed = seed, size = 200 }
        for j, color in ipairs(main) do
          local found = fraction(texture, COLORS[color])
          local what = ("%s %d is %.2f %s"):format(species, seed, found, color)
          assert.is_true(i == j and found > 0.25 or i ~= j and found < 0.1, what)
        end
        assert.is_true(fraction(texture, COLORS.black) > 0.02, species)
      end
    end
  end)

  it("has an outline of its own", function()
    local textures = {}
    for i, species in ipairs(SPECIES) do
      textures[i] = butterfly { species = species, size = 100 }
      for j = 1, i - 1 do
        assert.is_true(outline_difference(textures[i], textures[j]) > 0.04, species)
      end
    end
  end)

  it("gives the swallowtail tails and red eyespots", function()
    local texture = butterfly { species = "swallowtail", size = 200 }
    local function bottom(x)
      return (select(2, extent(texture, x)))
    end
    assert.is_true(bottom(160) > bottom(140) + 15 and bottom(160) > bottom(170) + 15)
    assert.is_true(fraction(texture, COLORS.red) > 0.002)
  end)

  it("is rejected when unknown", function()
    raises(function() butterfly { species = "swalowtail" } end, "species", "swallowtail")
  end)
end)

describe("a butterfly's seed", function()
  it("must be an integer", function()
    raises(function() butterfly { seed = 0.5 } end, "seed", "whole")
  end)

  for _, species in ipairs(SPECIES) do
    local function variant(seed, size)
      return butterfly { species = species, seed = seed, size = size or 100 }
    end

    it("picks the same " .. species .. " every time", function()
      assert.is_true(variant(7):bytes() == variant(7):bytes())
    end)

    it("changes the outline of a " .. species .. ", but modestly", function()
      local previous = variant(0)
      for seed = 1, 4 do
        local texture = variant(seed)
        local difference = outline_difference(previous, texture)
        assert.is_true(difference > 0.01 and difference < 0.25, seed .. ": " .. difference)
        previous = texture
      end
    end)

    it("keeps a " .. species .. " mirrored, in place and across the whole square", function()
      local head = extent(butterfly { size = 101 }, 50)
      for _, seed in ipairs { 0, 1, 2, 3, 4, 5, -1, 1000000000 } do
        local texture = variant(seed, 101)
        local bytes = texture:bytes()
        for y = 0, 100 do
          for x = 0, 50 do
            local left = support.unpack_bytes(">I4", bytes, 4 * (y * 101 + x) + 1)
            local right = support.unpack_bytes(">I4", bytes, 4 * (y * 101 + 100 - x) + 1)
            local is_border = x == 0 or y == 0 or y == 100
            if left ~= right or (is_border and left % 256 > 0) then
              error(("at %d, %d with seed %d"):format(x, y, seed))
            end
          end
        end
        assert.is_not_nil(extent(texture, 1))
        support.near(head, (extent(texture, 50)), 1)
      end
    end)
  end

  it("changes the hue", function()
    local min, max = math.huge, 0
    for seed = 1, 6 do
      local texture = butterfly { seed = seed, size = 100 }
      local yellowish = fraction(texture, function(r, g) return r > 200 and g > r * 0.55 end)
      min, max = math.min(min, yellowish), math.max(max, yellowish)
    end
    assert.is_true(max - min > 0.15)
  end)

  it("changes the size of the spots", function()
    local min, max = math.huge, 0
    for seed = 1, 6 do
      local white = fraction(butterfly { seed = seed, size = 400 }, COLORS.white)
      min, max = math.min(min, white), math.max(max, white)
    end
    assert.is_true(max > min * 1.5)
  end)
end)
