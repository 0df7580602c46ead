-- Helpers for specs that render. Most use `stage`, a top-down view of a square of the XZ plane,
-- SPAN units wide. +Z is up and +X is left on screen, so a plane's texture appears unmirrored.
local lepida = require "lepida"
local support = package.loaded.busted and require "support" -- it must see each test start

local pictures = { SPAN = 2, DETAILS = { "full", "auto", "tessellate" } }

-- Returns the renderer that a spec shares, so that shaders are compiled only once.
function pictures.renderer()
  pictures.shared = pictures.shared or lepida.renderer { width = 1, height = 1 }
  return pictures.shared
end

-- Ends the running test as pending, if the GL context lacks one of `renderer.capabilities`.
function pictures.needs(capability)
  if not pictures.renderer().capabilities[capability] then
    support.pending("the GL context has no " .. capability)
  end
end

-- Returns `describe`, or if the GL context lacks that rasterizer, a function that says so instead.
function pictures.describe_with(rasterizer)
  local busted = require "busted"
  local is_missing = rasterizer == "compute" and not pictures.renderer().capabilities.compute
  return not is_missing and busted.describe or function(name)
    busted.it(name, function() pictures.needs "compute" end)
  end
end

-- The ways of drawing small particles.
pictures.RASTERIZERS = { "cpu", "compute", "triangles" }

-- Makes a renderer, by default the shared one, draw small particles in one of those ways.
function pictures.use_rasterizer(name, renderer)
  renderer = renderer or pictures.renderer()
  renderer.compute = name ~= "triangles"
  renderer.rasterizer = name ~= "triangles" and name or "auto"
end

-- Returns a copy of `defaults`, overridden by `changes`.
function pictures.with(defaults, changes)
  local merged = {}
  for _, source in ipairs { defaults, changes or {} } do
    for name, value in pairs(source) do
      merged[name] = value
    end
  end
  return merged
end

-- Returns a top-down scene with a transparent background. The list part of `options` is its nodes.
function pictures.stage(options)
  local settings = { background = "#00000000", ambient = 0 }
  for name, value in pairs(options) do
    settings[name] = type(name) == "string" and value or nil
  end
  local scene = lepida.scene(settings)
  scene.camera = lepida.camera {
    position = { 0, 10, 0 }, target = { 0, 0, 0 }, up = { 0, 0, 1 }, ortho_height = pictures.SPAN,
  }
  for _, node in ipairs(options) do
    scene:add(node)
  end
  return scene
end

-- Returns an object, which is a unit quad unless `options` has a mesh.
function pictures.object(material, options)
  return lepida.object(pictures.with({
    mesh = lepida.mesh.plane { segments = 1 },
    material = lepida.material(material),
  }, options))
end

-- Like `object`, but returns a swarm with one stationary particle at the node's position.
function pictures.particle(material, options)
  return lepida.particles(pictures.with({
    mesh = lepida.mesh.plane { segments = 1 },
    material = lepida.material(material),
    bursts = { { time = 0, count = 1 } },
    start = { lifetime = math.huge },
    align = "none",
  }, options))
end

-- Returns a square image, by default 64 pixels wide without MSAA, and the renderer's stats.
function pictures.draw(scene, size, samples)
  local renderer = pictures.renderer()
  renderer.width, renderer.height, renderer.samples = size or 64, size or 64, samples or 1
  renderer:draw(scene)
  return renderer:read(), renderer:stats()
end

-- Returns a texture in which `paint(x, y)` gives each texel's r, g, b and a, from 0 to 255.
function pictures.texture(width, height, paint)
  local texels = {}
  for i = 0, width * height - 1 do
    texels[i + 1] = string.char(paint(i % width, math.floor(i / width)))
  end
  return lepida.texture.new { width = width, height = height, pixels = table.concat(texels) }
end

-- Returns a texture with an inscribed opaque red disc on transparent green.
function pictures.disc(size)
  return pictures.texture(size, size, function(x, y)
    if (2 * x + 1 - size) ^ 2 + (2 * y + 1 - size) ^ 2 < size ^ 2 then
      return 255, 0, 0, 255
    end
    return 0, 255, 0, 0
  end)
end

-- Returns the pixel that shows the point (x, z) in an image of a `stage`.
function pictures.at(image, x, z)
  local column = math.floor((0.5 - x / pictures.SPAN) * image.width)
  local row = math.floor((0.5 - z / pictures.SPAN) * image.height)
  return { image:pixel(column, row) }
end

-- Sums `weight_of(r, g, b, a)` over the pixels; true counts as 1.
function pictures.sum(image, weight_of)
  local bytes, sum = image:bytes(), 0
  for i = 1, #bytes, 4 do
    local weight = weight_of(bytes:byte(i, i + 3))
    sum = sum + (weight == true and 1 or weight or 0)
  end
  return sum
end

-- Returns the covered area of a `stage` in square units, weighted by alpha or by `weight_of`.
function pictures.area(image, weight_of)
  local pixels = pictures.sum(image, weight_of or function(_, _, _, a)
    return a / 255
  end)
  return pixels * (pictures.SPAN / image.width) ^ 2
end

-- Returns the number of pixels in which some channel differs by more than `tolerance`.
function pictures.differing(a, b, tolerance)
  assert(a.width == b.width and a.height == b.height, "the images differ in size")
  local first, second, count = a:bytes(), b:bytes(), 0
  for pixel = 1, #first, 4 do
    local largest = 0
    for i = pixel, pixel + 3 do
      largest = math.max(largest, math.abs(first:byte(i) - second:byte(i)))
    end
    count = count + (largest > (tolerance or 0) and 1 or 0)
  end
  return count
end

-- The sRGB transfer function and its inverse, from IEC 61966-2-1.
function pictures.decode(value)
  return value <= 0.04045 and value / 12.92 or ((value + 0.055) / 1.055) ^ 2.4
end

function pictures.encode(light)
  return light <= 0.0031308 and light * 12.92 or 1.055 * light ^ (1 / 2.4) - 0.055
end

return pictures
