local lepida = require "lepida"
local models = require "models"
local pictures = require "pictures"
local support = require "support"

models.set_up(before_each, after_each)

local function convert(from, options, to)
  local status, _, errors =
    support.shell(("cd %s && convert %s %s %s"):format(models.path "", from, options, to))
  assert.same({ 0, "" }, { status, errors })
  return support.read(models.path(to))
end

local function load(bytes)
  return lepida.texture.load(support.write(models.path "picture.JPG", bytes))
end

local source

local function jpeg(options)
  source = pictures.texture(24, 16, function(x, y) return 10 * x, 15 * y, 128, 255 end)
  source:save(models.path "source.png")
  return convert("source.png", "-quality 100 " .. options, "made.jpg")
end

describe("a JPEG", function()
  it("decodes to its source image, also when progressive, subsampled or in CMYK", function()
    for _, options in ipairs {
      "", "-interlace JPEG", "-sampling-factor 2x2", "-sampling-factor 3x1", "-colorspace CMYK",
    } do
      assert.equal(0, (load(jpeg(options)):compare(source, options:find "sampl" and 20 or 4)),
        options)
    end
  end)

  it("in greyscale decodes as it does in ImageMagick", function()
    local grey = load(jpeg "-colorspace Gray")
    assert.equal(0, (grey:compare(load(convert("made.jpg", "", "grey.png")), 1)))
  end)

  it("is oriented as ImageMagick orients it, for each EXIF orientation", function()
    local plain = jpeg ""
    for orientation = 1, 8 do
      local exif = "Exif\0\0MM" .. support.pack_bytes(">I2I4I2I2I2I4I2I2I4", 42, 8, 1, 0x112, 3, 1,
        orientation,
        0, 0)
      local oriented = load(plain:sub(1, 2) .. support.pack_bytes(">I2I2", 0xFFE1,
        #exif + 2) .. exif .. plain:sub(3))
      assert.equal(orientation > 4 and 16 or 24, oriented.width)
      assert.equal(0,
        (oriented:compare(load(convert("picture.JPG", "-auto-orient", "upright.png")), 1)))
    end
  end)

  it("finds the orientation after other segments and tags, and ignores a damaged one", function()
    local plain = jpeg ""
    local function app1(body)
      return support.pack_bytes(">I2I2", 0xFFE1, #body + 2) .. body
    end
    local function width(exif)
      return load(plain:sub(1, 2) .. app1 "XMP data" .. "\255" .. app1(exif) .. plain:sub(3)).width
    end
    local exif = "Exif\0\0II" .. support.pack_bytes("<I2I4I2", 42, 8, 2)
      .. support.pack_bytes("<I2I2I4I4 I2I2I4I2", 0x100, 4, 1, 24, 0x112, 3, 1, 6)
    assert.equal(16, width(exif))
    for size = 0, #exif - 1 do
      assert.equal(24, width(exif:sub(1, size)))
    end
    assert.equal(24, width(exif:sub(1, 10) .. "\255\255\255\255" .. exif:sub(15)))
  end)

  it("loads with stray bytes before a marker or after its end", function()
    local plain = jpeg ""
    assert.equal(load(plain):bytes(), load(plain:gsub("\255\219", "\0\0%0", 1) .. "more"):bytes())
  end)

  it("is rejected wherever it is cut off", function()
    for _, whole in ipairs { jpeg "", jpeg "-interlace JPEG" } do
      for size = 3, #whole - 1, 5 do
        support.raises(function() load(whole:sub(1, size)) end, "picture.JPG", "cut off")
      end
    end
  end)

  it("is rejected before it is decoded, if it is too large", function()
    local bytes = jpeg ""
    local first, last = bytes:find("\8\0\16\0\24", 1, true)
    local huge = bytes:sub(1, first - 1) .. "\8\200\0\200\0" .. bytes:sub(last + 1)
    support.raises(function() load(huge) end, "16384", "51200x51200")
  end)
end)
