-- Helpers for the specs of the lens. The camera is at the origin and looks along -Z. Places and
-- sizes are in pixels from the centre of a square image, with Y up.
local lepida = require "lepida"
local pictures = require "pictures"

local lens = { SIZE = 128, FOCAL_LENGTH = 0.05, SENSOR = 0.036, FOCUS = 1 }

-- Returns the f-stop at which a point at `distance` has a circle of confusion of `radius` pixels.
-- The circle's diameter is f^2 |z - s| / (N z (s - f)) for a thin lens focused at s.
function lens.f_stop(radius, distance)
  local f, s = lens.FOCAL_LENGTH, lens.FOCUS
  local diameter = 2 * radius * lens.SENSOR / lens.SIZE
  return f * f * math.abs(distance - s) / (diameter * distance * (s - f))
end

-- Returns the width of a pixel at a distance.
function lens.pixel(distance)
  return distance * lens.SENSOR / lens.FOCAL_LENGTH / lens.SIZE
end

-- Returns an unlit rectangle that faces the camera.
function lens.card(distance, x, y, width, height, material)
  local unit = lens.pixel(distance)
  return pictures.object(pictures.with({ shading = "unlit" }, material), {
    position = { x * unit, y * unit, -distance },
    rotation = { 90, 0, 0 },
    scale = { width * unit, 1, height * unit },
  })
end

-- Returns a material that gives `strength` of white light.
function lens.glow(strength, changes)
  local material = { shading = "unlit", color = "#000000", emissive = "#ffffff" }
  material.emissive_strength = strength
  return pictures.with(material, changes)
end

-- Returns a scene of the list part of `options`. The rest is for the camera.
function lens.scene(options, background)
  local scene = lepida.scene { background = background or "#000000" }
  scene.camera = lepida.camera { focal_length = 1000 * lens.FOCAL_LENGTH, focus = lens.FOCUS }
  for key, value in pairs(options) do
    if type(key) == "string" then
      scene.camera[key] = value
    else
      scene:add(value)
    end
  end
  return scene
end

-- Returns a scene with one node, at a distance that is blurred by `radius`.
function lens.blurring(radius, distance, node)
  return lens.scene { f_stop = lens.f_stop(radius, distance), node }
end

-- Returns the image, and the renderer's stats. `options` are the renderer's.
function lens.draw(scene, options)
  local renderer = pictures.renderer()
  local defaults = {
    width = lens.SIZE, height = lens.SIZE, samples = 4, accumulate = 1, transparent = false,
    compute = true,
  }
  for name, value in pairs(pictures.with(defaults, options)) do
    renderer[name] = value
  end
  renderer:draw(scene)
  return renderer:read(), renderer:stats()
end

-- Returns the linear light in a channel, by default red, of the pixel that holds a point.
function lens.light(image, x, y, channel)
  local column, row = math.floor(image.width / 2 + x), math.floor(image.height / 2 - y)
  return pictures.decode(select(channel or 1, image:pixel(column, row)) / 255)
end

-- Returns the sum of the red light, and the radius of the disc that has its variance.
function lens.spot(image)
  local sum, sum_x, sum_y, squares = 0, 0, 0, 0
  for y = 0.5 - image.height / 2, image.height / 2 do
    for x = 0.5 - image.width / 2, image.width / 2 do
      local light = lens.light(image, x, y)
      sum, sum_x, sum_y = sum + light, sum_x + light * x, sum_y + light * y
      squares = squares + light * (x * x + y * y)
    end
  end
  return sum, math.sqrt(2 * (squares - (sum_x ^ 2 + sum_y ^ 2) / sum) / sum)
end

-- Returns the radius of the disc that would blur a vertical edge as much: a line's variance is
-- r^2/4.
function lens.edge_radius(image)
  local sum, mean, squares = 0, 0, 0
  for x = 1 - image.width / 2, image.width / 2 - 1 do
    local step = lens.light(image, x + 0.5, 0.5) - lens.light(image, x - 0.5, 0.5)
    sum, mean, squares = sum + step, mean + step * x, squares + step * x * x
  end
  return 2 * math.sqrt(math.max(squares / sum - (mean / sum) ^ 2, 0))
end

-- Returns the fraction of a disc that lies beyond a line at `x` radii from its centre.
function lens.segment(x)
  x = math.max(-1, math.min(x, 1))
  return (math.acos(x) - x * math.sqrt(1 - x * x)) / math.pi
end

return lens
