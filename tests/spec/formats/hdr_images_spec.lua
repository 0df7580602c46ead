-- Radiance HDR and OpenEXR images. Blender 3.4 saved those in tests/images.
local lepida = require "lepida"
local panoramas = require "panoramas"
local pictures = require "pictures"
local support = require "support"

local decode, near = panoramas.decode, support.near

local function fails(bytes, ...)
  support.raises(function()
    decode(bytes)
  end, "cannot load the texture", ...)
end

local function radiance(size, pixels, header)
  return ("#?RADIANCE\n%s\n%s\n%s"):format(header or "", size, pixels)
end

-- Returns an uncompressed OpenEXR file of one row. `channels` is a list, sorted by name, of a name
-- and then the values.
local function exr(channels, left, top)
  local function attribute(name, kind, value)
    return support.pack_bytes("<zzs4", name, kind, value)
  end
  local list, values = "", {}
  for _, channel in ipairs(channels) do
    list = list .. support.pack_bytes("<zi4i4i4i4", channel[1], 2, 0, 1, 1)
    for i = 2, #channel do
      values[#values + 1] = support.pack_bytes("<f", channel[i])
    end
  end
  left, top = left or 0, top or 0
  local window = support.pack_bytes("<i4i4i4i4", left, top, left + #channels[1] - 2, top)
  local header = "v/1\1\2\0\0\0" .. attribute("channels", "chlist", list .. "\0")
    .. attribute("compression", "compression", "\0") .. attribute("dataWindow", "box2i", window)
    .. attribute("displayWindow", "box2i", window) .. attribute("lineOrder", "lineOrder", "\0")
    .. "\0"
  return header .. support.pack_bytes("<i8i4s4", #header + 8, top, table.concat(values))
end

describe("an HDR image from Blender", function()
  for name, tolerance in pairs {
    ["piz_float.exr"] = 1e-6, ["zip_half.exr"] = 1e-3,
    ["dwaa_half.exr"] = 0.03, ["runs.hdr"] = 0.01,
  } do
    local bytes = support.read("tests/images/" .. name)

    it("has the light that was saved in " .. name, function()
      local texture = decode(bytes)
      assert.same({ 32, 40 }, { texture.width, texture.height })
      for i = 0, 32 * 40 - 1, 7 do
        local red, green = 2 ^ (i % 32 / 4 - 2), 0.1 + math.floor(i / 32) / 10
        near({ red, green, 0.25 }, { texture:light(i % 32, math.floor(i / 32)) },
          tolerance * math.max(red, green))
      end
    end)

    it("is refused if " .. name .. " is cut off", function()
      for _, size in ipairs { 5, 40, math.floor(#bytes / 2), #bytes - 1 } do
        fails(bytes:sub(1, size), "cut off")
      end
    end)
  end
end)

describe("an HDR texture", function()
  local texture = decode(radiance("-Y 1 +X 2", "\128\64\0\128" .. "\128\16\1\132"))

  it("has clipped sRGB pixels, which it saves and materials use", function()
    assert.same({ 8, 1, 1 / 16 }, { texture:light(1, 0) })
    assert.equal("\188\137\0\255\255\255\71\255", texture:bytes())
    local folder = support.folder()
    texture:save(folder.path .. "/clipped.png")
    local clipped = lepida.texture.load(folder.path .. "/clipped.png")
    assert.equal(texture:bytes(), clipped:bytes())
    near({ 1, 1, 1 / 16 }, { clipped:light(1, 0) }, 0.001)
    local function draw(image)
      local quad = pictures.object { texture = image, shading = "unlit" }
      return pictures.draw(pictures.stage { quad })
    end
    assert.equal(draw(clipped):bytes(), draw(texture):bytes())
  end)

  it("names a pixel that is out of range", function()
    support.raises(function()
      texture:light(2, 0)
    end, "texture:light: x")
  end)
end)

describe("a Radiance image", function()
  it("may run up or to the left, and have other lines in its header", function()
    local pixels = "\128\0\0\129\128\0\0\130\128\0\0\131\128\0\0\132"
    for size, corner in pairs { ["-Y 2 +X 2"] = 1, ["-Y 2 -X 2"] = 2, ["+Y 2 +X 2"] = 4 } do
      local header = "# " .. ("long "):rep(100) .. "\nGAMMA=1\n"
      assert.equal(corner, (decode(radiance(size, pixels, header)):light(0, 0)))
    end
  end)

  it("may have a byte order mark, CRLF, and any number of blank lines", function()
    for _, header in ipairs {
      "\239\187\191#?RADIANCE\n\n-Y 1 +X 1\n", "#?RGBE\r\nGAMMA=1\r\n\r\n-Y 1 +X 1\r\n",
      "#?RADIANCE\n-Y 1\t+X 1\n", "#?RADIANCE\n# A\n\nFORMAT=32-bit_rle_rgbe\n \n\n-Y 1 +X 1\n",
    } do
      assert.same({ 10, 128, 0 }, { decode(header .. "\10\128\0\136"):light(0, 0) })
    end
  end)

  it("may repeat pixels in the older encoding", function()
    local red, green = "\128\0\0\130", "\0\128\0\129"
    local texture = decode(radiance("-Y 1 +X 260", red .. "\1\1\1\2\1\1\1\1" .. green))
    assert.same({ 2, 0, 0 }, { texture:light(258, 0) })
    assert.same({ 0, 1, 0 }, { texture:light(259, 0) })
    fails(radiance("-Y 1 +X 3", red .. "\1\1\1\3"), "a run does not fit")
  end)

  it("gets an error that names what is wrong", function()
    fails(radiance("-Y 1 +X 1", "\1\1\1\1", "FORMAT=32-bit_rle_xyze\n"), "RGBE format")
    fails(radiance("+X 1 -Y 1", "\1\1\1\1"), "stored in columns")
    fails(radiance("-Y 0 +X 1", "\1\1\1\1"), "1 to 16384 pixels")
    fails(radiance("-Y 16384 +X 16384", "\1\1\1\1"), "cut off")
    fails(radiance("-Y 1 +X 8", "\2\2\0\9\136\1"), "another width")
    fails(radiance("-Y 1 +X 8", "\2\2\0\8\137\1"), "a run does not fit")
    fails(radiance("-Y 1 +X 8", "\2\2\0\8\0\0"), "a run does not fit")
  end)
end)

describe("an OpenEXR image", function()
  it("keeps light beyond a half float, and drops what is not light", function()
    local texture = decode(exr({ { "B", 1e6, -1 }, { "G", 2, 0 / 0 }, { "R", 3, 1 / 0 } }, -7, 5))
    assert.same({ 3, 2, 1e6 }, { texture:light(0, 0) })
    assert.same({ 65504, 0, 0 }, { texture:light(1, 0) })
  end)

  it("may be grey, have premultiplied alpha, or have layers", function()
    assert.same({ 5, 5, 5 }, { decode(exr { { "Y", 5 } }):light(0, 0) })
    local faint = decode(exr { { "A", 0.2 }, { "B", 0 }, { "G", 0.1 }, { "R", 0.2 } })
    assert.same({ 255, 188, 0, 51 }, { faint:pixel(0, 0) })
    local layers = exr { { "View.AO.R", 1 }, { "View.Combined.R", 2 }, { "View.Emit.R", 3 } }
    assert.equal(2, (decode(layers):light(0, 0)))
  end)

  it("gets an error that names what is wrong", function()
    fails(exr { { "Z", 1 } }, "neither R, G and B")
    local wide = { "Y" }
    for i = 1, 16385 do
      wide[i + 1] = 1
    end
    fails(exr { wide }, "1 to 16384 pixels")
    fails((exr { { "Y", 1 } }):gsub("^(....)\2", "%1\9"), "the OpenEXR image is damaged")
  end)

  it("is read by a helper, which is named if it is missing", function()
    local folder = support.folder()
    local _, _, errors = support.shell(("cp %s %s && %s -e %s"):format(
      support.quote(support.module_folder .. "/" .. support.module_file),
      support.quote(folder.path),
      support.lua_command(folder.path),
      support.quote 'require("lepida").texture.load "tests/images/zip_half.exr"'))
    assert.matches("the program " .. support.program_pattern "lepida%-exr" .. ", which is missing",
      errors)
  end)
end)
