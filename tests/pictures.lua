-- What the specs that draw share. Most look down on a square of the XZ plane, SPAN units wide,
-- with +Z up the picture and so +X to its left: a plane's texture appears as it is stored.
local lepida = require "lepida"

local pictures = { SPAN = 2, DETAILS = { "full", "auto", "tessellate" } }

-- One renderer serves a whole spec, which saves compiling the same programs again.
function pictures.renderer()
  pictures.shared = pictures.shared or lepida.renderer { width = 1, height = 1 }
  return pictures.shared
end

-- A copy of `defaults` with the changes laid over it.
function pictures.with(defaults, changes)
  local merged = {}
  for _, source in ipairs { defaults, changes or {} } do
    for name, value in pairs(source) do
      merged[name] = value
    end
  end
  return merged
end

-- A scene of the nodes in the list part of `options`, seen from above, with a clear background.
function pictures.stage(options)
  local own = { background = "#00000000", ambient = 0 }
  for name, value in pairs(options) do
    own[name] = type(name) == "string" and value or nil
  end
  local scene = lepida.scene(own)
  scene.camera = lepida.camera {
    position = { 0, 10, 0 }, target = { 0, 0, 0 }, up = { 0, 0, 1 }, ortho_height = pictures.SPAN,
  }
  for _, node in ipairs(options) do
    scene:add(node)
  end
  return scene
end

-- An object, which is a unit quad unless `options` has a mesh.
function pictures.object(material, options)
  return lepida.object(pictures.with({
    mesh = lepida.mesh.plane { segments = 1 },
    material = lepida.material(material),
  }, options))
end

-- The same as a swarm of one particle, which stays where the node is.
function pictures.particle(material, options)
  return lepida.particles(pictures.with({
    mesh = lepida.mesh.plane { segments = 1 },
    material = lepida.material(material),
    bursts = { { time = 0, count = 1 } },
    start = { lifetime = math.huge },
    align = "none",
  }, options))
end

-- Returns a square picture, by default of 64 pixels without anti-aliasing, and its statistics.
function pictures.draw(scene, size, samples)
  local renderer = pictures.renderer()
  renderer.width, renderer.height, renderer.samples = size or 64, size or 64, samples or 1
  renderer:draw(scene)
  return renderer:read(), renderer:stats()
end

-- `paint(x, y)` returns a texel's r, g, b and a, from 0 to 255.
function pictures.texture(width, height, paint)
  local texels = {}
  for i = 0, width * height - 1 do
    texels[i + 1] = string.char(paint(i % width, i // width))
  end
  return lepida.texture.new { width = width, height = height, pixels = table.concat(texels) }
end

-- A disc that touches the texture's sides, and is red amid clear green.
function pictures.disc(size)
  return pictures.texture(size, size, function(x, y)
    if (2 * x + 1 - size) ^ 2 + (2 * y + 1 - size) ^ 2 < size ^ 2 then
      return 255, 0, 0, 255
    end
    return 0, 255, 0, 0
  end)
end

-- The pixel of a stage's picture that shows a point.
function pictures.at(picture, x, z)
  local column = math.floor((0.5 - x / pictures.SPAN) * picture.width)
  local row = math.floor((0.5 - z / pictures.SPAN) * picture.height)
  return { picture:pixel(column, row) }
end

-- Adds up `weigh(r, g, b, a)` over the pixels; true counts as 1.
function pictures.sum(picture, weigh)
  local bytes, sum = picture:bytes(), 0
  for i = 1, #bytes, 4 do
    local weight = weigh(bytes:byte(i, i + 3))
    sum = sum + (weight == true and 1 or weight or 0)
  end
  return sum
end

-- The square units of a stage that are covered, or that count by `weigh`.
function pictures.area(picture, weigh)
  local pixels = pictures.sum(picture, weigh or function(_, _, _, a)
    return a / 255
  end)
  return pixels * (pictures.SPAN / picture.width) ^ 2
end

-- The number of pixels in which some channel differs by more than `tolerance`.
function pictures.differing(a, b, tolerance)
  assert(a.width == b.width and a.height == b.height, "the pictures differ in size")
  local first, second, count = a:bytes(), b:bytes(), 0
  for pixel = 1, #first, 4 do
    local most = 0
    for i = pixel, pixel + 3 do
      most = math.max(most, math.abs(first:byte(i) - second:byte(i)))
    end
    count = count + (most > (tolerance or 0) and 1 or 0)
  end
  return count
end

-- IEC 61966-2-1.
function pictures.decode(value)
  return value <= 0.04045 and value / 12.92 or ((value + 0.055) / 1.055) ^ 2.4
end

function pictures.encode(light)
  return light <= 0.0031308 and light * 12.92 or 1.055 * light ^ (1 / 2.4) - 0.055
end

return pictures
