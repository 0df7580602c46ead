-- Helpers for the specs of skies: panoramas, integrals over them, and probes of a scene's light.
local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

local panoramas = {}

function panoramas.unit(v)
  local length = math.sqrt(v[1] ^ 2 + v[2] ^ 2 + v[3] ^ 2)
  return { v[1] / length, v[2] / length, v[3] / length }
end

function panoramas.dot(a, b)
  return a[1] * b[1] + a[2] * b[2] + a[3] * b[3]
end

-- Returns the direction of a texel's centre, and its solid angle.
local function texel(width, x, y)
  local step = 2 * math.pi / width
  local polar, azimuth = (y + 0.5) * step, (x + 0.5) * step - math.pi
  local radius = math.sin(polar)
  return { radius * math.sin(azimuth), math.cos(polar), -radius * math.cos(azimuth) },
    step * (math.cos(y * step) - math.cos((y + 1) * step))
end

local function rgbe(r, g, b)
  local largest = math.max(r, g, b)
  if largest <= 0 then
    return "\0\0\0\0"
  end
  local exponent = math.floor(math.log(largest, 2) + 0.01) + 1
  local function byte(value)
    return math.floor(value * 2 ^ (8 - exponent) + 0.5)
  end
  return string.char(byte(r), byte(g), byte(b), exponent + 128)
end

-- Loads a texture from the bytes of a file.
function panoramas.decode(bytes)
  local folder = support.folder()
  return lepida.texture.load(support.write(folder.path .. "/image", bytes))
end

-- Returns an HDR panorama. `paint(direction, x, y)` gives the red, green and blue, or a grey.
function panoramas.new(width, paint)
  local parts = { ("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n"):format(width / 2, width) }
  for i = 0, math.floor(width * width / 2) - 1 do
    local x, y = i % width, math.floor(i / width)
    local r, g, b = paint(texel(width, x, y), x, y)
    parts[i + 2] = rgbe(r, g or r, b or r)
  end
  return panoramas.decode(table.concat(parts))
end

-- Returns a function that gives a panorama's mean red, green and blue around a direction, under
-- weights that are a function of the cosine. It sums over blocks of `block` texels on a side.
function panoramas.integrator(texture, block)
  block = block or 1
  local samples = {}
  for y = 0, texture.height - 1 do
    local _, area = texel(texture.width, 0, y)
    for x = 0, texture.width - 1 do
      local index =
        math.floor(y / block) * math.floor(texture.width / block) + math.floor(x / block) + 1
      local sum = samples[index]
        or { 0, 0, 0, 0, (texel(math.floor(texture.width / block), math.floor(x / block),
          math.floor(y / block))) }
      local r, g, b = texture:light(x, y)
      sum[1], sum[2], sum[3] = sum[1] + r * area, sum[2] + g * area, sum[3] + b * area
      sum[4], samples[index] = sum[4] + area, sum
    end
  end
  return function(direction, weight_of)
    local r, g, b, total = 0, 0, 0, 0
    for _, sum in ipairs(samples) do
      local cosine = panoramas.dot(direction, sum[5])
      if cosine > 0 then
        local weight = weight_of and weight_of(cosine) or cosine
        r, g, b = r + weight * sum[1], g + weight * sum[2], b + weight * sum[3]
        total = total + weight * sum[4]
      end
    end
    return { r / total, g / total, b / total }
  end
end

-- Returns a pixel in linear light. The default is the middle one.
function panoramas.light(image, x, y)
  return { image:light(x or math.floor(image.width / 2), y or math.floor(image.height / 2)) }
end

local function across(direction)
  return math.abs(direction[2]) < 0.9 and { 0, 1, 0 } or { 1, 0, 0 }
end

-- Returns the image of a camera at the origin that looks along a direction.
function panoramas.view(scene, direction, fov, size)
  scene.camera = lepida.camera {
    position = { 0, 0, 0 }, target = direction, up = across(direction), fov = fov or 1,
  }
  return (pictures.draw(scene, size or 3))
end

-- Returns the light of the background in a direction.
function panoramas.background(scene, direction)
  return panoramas.light(panoramas.view(scene, direction))
end

-- Returns the light from a surface with a unit normal, as seen along that normal.
function panoramas.surface(scene, normal, material)
  local n, up = lepida.vec3(table.unpack(normal)), lepida.vec3(table.unpack(across(normal)))
  local u = up:cross(n):normalized()
  local v = n:cross(u)
  local object = scene:add(lepida.object {
    mesh = lepida.mesh.new { positions = { u - v - n, v - n, -u - v - n }, normals = { n, n, n } },
    material = lepida.material(material or {}),
  })
  local light = panoramas.background(scene, { -normal[1], -normal[2], -normal[3] })
  scene:remove(object)
  return light
end

-- Asserts that each channel is within a fraction of the expected one, plus an 8-bit level or so.
function panoramas.close(expected, actual, fraction, what)
  for channel = 1, 3 do
    local wanted = type(expected) == "number" and expected or expected[channel]
    support.near(wanted, actual[channel], fraction * wanted + 0.003,
      ("%s, channel %d"):format(what or "light", channel))
  end
end

return panoramas
