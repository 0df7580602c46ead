-- Compares an image of the storm rendered with LOD against one rendered at full detail.
local timing = require "lepida.bench.timing"

local fidelity = {}

local BLOCK = 8
local TOLERANCE = 2 -- of a channel, for rounding

---@param image lepida.Texture
---@return number[] # the mean red, green and blue of each block of pixels
local function average_blocks(image)
  local bytes, width, blocks = image:bytes(), image.width, {}
  local floor = math.floor
  for pixel = 0, width * image.height - 1 do
    local row, column = floor(pixel / (width * BLOCK)), floor(pixel % width / BLOCK)
    local block = (row * floor(width / BLOCK) + column) * 3
    for i = 1, 3 do
      blocks[block + i] = (blocks[block + i] or 0) + bytes:byte(4 * pixel + i) / BLOCK ^ 2
    end
  end
  return blocks
end

---Returns the peak signal-to-noise ratio of two images, after averaging each over blocks of pixels.
---@param image lepida.Texture
---@param reference lepida.Texture
---@return number
function fidelity.decibels(image, reference)
  local blocks, squares = average_blocks(image), 0
  for i, value in ipairs(average_blocks(reference)) do
    squares = squares + (blocks[i] - value) ^ 2
  end
  return 10 * math.log(255 ^ 2 / (squares / #blocks), 10)
end

---@class lepida.bench.ImageStats
---@field butterflies integer the number of pixels that they cover
---@field shadow number the number of ground pixels, each weighted by the depth of its shadow

---Classifies pixels by colour. The sky has one exact colour, and the ground's lies between its lit
---and its shadowed one. Any other pixel shows a butterfly, in some of its samples at least.
---@param image lepida.Texture
---@param ground { lit: integer[], dark: integer[] }
---@param sky integer[]
---@return lepida.bench.ImageStats
local function analyze(image, ground, sky)
  local bytes, butterflies, shadow = image:bytes(), 0, 0
  local lit, dark = ground.lit, ground.dark
  local function matches(value, channel, depth)
    return math.abs(lit[channel] + (dark[channel] - lit[channel]) * depth - value) <= TOLERANCE
  end
  for at = 1, #bytes, 4 do
    local r, g, b = bytes:byte(at, at + 2)
    local depth = math.min(math.max((lit[2] - g) / (lit[2] - dark[2]), 0), 1)
    if matches(g, 2, depth) and matches(r, 1, depth) and matches(b, 3, depth) then
      shadow = shadow + depth
    elseif r ~= sky[1] or g ~= sky[2] or b ~= sky[3] then
      butterflies = butterflies + 1
    end
  end
  return { butterflies = butterflies, shadow = shadow }
end

---@class lepida.bench.Fidelity
---@field decibels number the peak signal-to-noise ratio of the blocks
---@field butterflies number their pixel coverage, relative to the full-detail image
---@field shadow number the same for the ground in shadow
---@field full_time number seconds to render the full-detail image

---@param scene lepida.Scene
---@param swarm lepida.Particles it is left at full detail
---@param renderer lepida.Renderer
---@return lepida.bench.Fidelity
function fidelity.measure(scene, swarm, renderer)
  local function draw()
    renderer:draw(scene)
    return renderer:read()
  end

  -- Render without the swarm to sample the sky, and the ground with and without the sun.
  local sun = assert(scene:find "sun")
  local middle = math.floor(renderer.width / 2)
  swarm.visible = false
  local sky = { draw():pixel(0, 0) }
  local lit = { draw():pixel(middle, renderer.height - 1) }
  sun.visible = false
  local dark = { draw():pixel(middle, renderer.height - 1) }
  sun.visible, swarm.visible = true, true

  local fast_image = draw()
  swarm.detail = "full"
  local full_time = timing.once(draw)
  local full_image = renderer:read()
  local fast = analyze(fast_image, { lit = lit, dark = dark }, sky)
  local full = analyze(full_image, { lit = lit, dark = dark }, sky)
  return {
    decibels = fidelity.decibels(fast_image, full_image),
    butterflies = fast.butterflies / full.butterflies,
    shadow = fast.shadow / full.shadow,
    full_time = full_time,
  }
end

---@param result lepida.bench.Fidelity
function fidelity.print(result)
  timing.print_row("fidelity", "%9.1f dB   butterflies cover %+.1f%%, their shadows %+.1f%%",
    result.decibels, (result.butterflies - 1) * 100, (result.shadow - 1) * 100)
end

return fidelity
