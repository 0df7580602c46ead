local lepida = require "lepida"
local models = require "models"
local support = require "support"

models.set_up(before_each, after_each)

-- Every file holds this picture: red, red, green above blue, white, white.
local RED, GREEN, BLUE, WHITE = "\255\0\0\255", "\0\255\0\255", "\0\0\255\255", "\255\255\255\255"
local PICTURE = RED .. RED .. GREEN .. BLUE .. WHITE .. WHITE
local PALETTE = "\0\0\255" .. "\0\255\0" .. "\255\0\0" .. "\255\255\255" -- blue comes first
local WIDE_PALETTE = PALETTE:gsub("...", "%0\0")

-- Replaces each digit with that entry of the palette, followed by `alpha`.
local function bgr(digits, alpha)
  return (digits:gsub("%d", function(digit)
    return PALETTE:sub(3 * digit + 1, 3 * digit + 3) .. (alpha or "")
  end))
end

local function tga(kind, bits, descriptor, pixels)
  local colors = kind % 8 == 1 and 4 or 0
  return support.pack_bytes("<BBBI2I2Bi4I2I2BB", 2, math.floor(colors / 4), kind, 0, colors,
    colors * 6, 0, 3, 2, bits,
    descriptor) .. "id" .. PALETTE:sub(1, 3 * colors) .. pixels
end

local function bmp(info, extra, pixels)
  local start = 14 + #info + #extra
  return support.pack_bytes("<c2I4I4I4", "BM", start + #pixels, 0, start) .. info .. extra .. pixels
end

local function info(size, bits, compression, height, masks)
  local fields =
    support.pack_bytes("<I4i4i4I2I2I4c20", size, 3, height or 2, 1, bits, compression, "")
  return support.pack_bytes("c" .. size, fields .. (masks or ""))
end

local MASKS = support.pack_bytes("<I4I4I4I4", 0xFF0000, 0xFF00, 0xFF, 0xFF000000)
local ROWS = bgr "233" .. "pad" .. bgr "001" .. "pad"

local FILES = {
  ["a TGA"] = tga(2, 24, 0, bgr "233001"),
  ["a TGA from the top right"] = tga(2, 24, 48, bgr "100332"),
  ["a TGA with unused alpha"] = tga(2, 32, 0, bgr("233001", "\0")),
  ["a TGA of 16 bits"] =
    tga(2, 16, 0, support.pack_bytes("<I2I2I2I2I2I2", 31, 0x7FFF, 0x7FFF, 0x7C00, 0x7C00, 0x3E0)),
  ["a TGA with a palette"] = tga(1, 8, 32, "\0\0\1\2\3\3"),
  ["a run-length TGA"] =
    tga(10, 24, 32, "\129" .. bgr "0" .. "\1" .. bgr "12" .. "\129" .. bgr "3"),
  ["a BMP"] = bmp(info(40, 24, 0), "", ROWS),
  ["a BMP with a gap"] = bmp(info(124, 24, 0), "gap!", ROWS),
  ["a BMP from the top"] = bmp(info(40, 32, 0, -2), "", bgr("001233", "\0")),
  ["a BMP with masks"] = bmp(info(40, 32, 3), MASKS:sub(1, 12), bgr("233001", "x")),
  ["a BMP with masks in its header"] = bmp(info(56, 32, 3, 2, MASKS), "", bgr("233001", "\255")),
  ["a BMP with a palette"] = bmp(info(40, 4, 0), WIDE_PALETTE, "\x23\x30\0\0\x00\x10\0\0"),
  ["an OS/2 BMP"] =
    bmp(support.pack_bytes("<I4I2I2I2I2", 12, 3, 2, 1, 8), PALETTE, "\2\3\3\0\0\0\1\0"),
  ["an RLE8 BMP"] = bmp(info(40, 8, 1), WIDE_PALETTE, "\0\3\2\3\3\0\0\0" .. "\0\2\2\0\1\1\0\1"),
  ["an RLE4 BMP"] = bmp(info(40, 4, 2), WIDE_PALETTE, "\2\x23\1\x30\0\0" .. "\0\3\x00\x10\0\1"),
}

local function load(bytes)
  models.write { image = bytes }
  return lepida.texture.load(models.path "image")
end

describe("a texture loads from", function()
  for name, bytes in pairs(FILES) do
    it(name .. ", unless it is cut off", function()
      local texture = load(bytes)
      assert.same({ 3, 2, PICTURE }, { texture.width, texture.height, texture:bytes() })
      for size = 3, #bytes - 1 do
        support.raises(function() load(bytes:sub(1, size)) end, "cut off")
      end
    end)
  end

  it("a TGA or a BMP with alpha", function()
    local pixels = bgr("233001", "\128")
    for _, bytes in ipairs { tga(2, 32, 8, pixels), bmp(info(108, 32, 3, 2, MASKS), "", pixels) } do
      assert.same({ 255, 0, 0, 128 }, { load(bytes):pixel(0, 0) })
    end
  end)

  it("no BMP that is damaged or of another kind", function()
    support.raises(function() load(bmp(info(140, 24, 0), "", ROWS)) end, "damaged")
    support.raises(function() load(bmp(info(40, 24, 0, 2 ^ 30), "", ROWS)) end, "3x1073741824")
    support.raises(function() load(bmp(info(40, 24, 4), "", ROWS)) end, "compression 4")
  end)
end)
