-- The native rasteriser's cutout masks and textures keep a picture's area and colour.
local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

local SIZE, GRID, CARD = 192, 12, 0.11

-- Returns a stage with a grid of cards that do not overlap, each with its own angle and place
-- within a pixel.
local function cards(material, options)
  local swarm = pictures.particle(pictures.with({ shading = "unlit" }, material),
    pictures.with({ name = "cards", bursts = {} }, options))
  local scene = pictures.stage { swarm }
  for i = 0, GRID * GRID - 1 do
    local x, z = (i % GRID + 0.5) / GRID - 0.5, (math.floor(i / GRID) + 0.5) / GRID - 0.5
    local shift_x, shift_z = (0.7549 * i % 1 - 0.5) / SIZE, (0.5698 * i % 1 - 0.5) / SIZE
    swarm:emit {
      position = { (x + shift_x) * pictures.SPAN, 0, (z + shift_z) * pictures.SPAN },
      rotation = { 0, 137.5 * i, 0 }, size = CARD, speed = 0,
    }
  end
  scene:step(1 / 60)
  return scene
end

local function draw(scene)
  local image, stats = pictures.draw(scene, SIZE)
  assert.is_true(#stats.levels == 1 and stats.levels[1].compute)
  return image
end

-- Returns the fraction of the cards' area that is covered, or the mean of `weight_of` over them.
local function fraction(scene, weight_of)
  return pictures.area(draw(scene), weight_of) / (GRID * CARD) ^ 2
end

local function with_alpha(size, alpha_of)
  return pictures.texture(size, size, function(x, y)
    return 255, 255, 255, math.floor(255 * alpha_of(x, y) + 0.5)
  end)
end

-- Its alpha falls from 1 at the centre to 0 at the inscribed circle.
local CONE = with_alpha(64, function(x, y)
  return math.max(1 - math.sqrt((x - 31.5) ^ 2 + (y - 31.5) ^ 2) / 32, 0)
end)

local function cone_area(cutoff)
  return math.pi / 4 * (1 - cutoff) ^ 2
end

local function near(expected, actual, what)
  support.near(expected, actual, 0.04 * expected, what)
end

describe("the native rasteriser", function()
  setup(function() pictures.renderer().rasterizer = "cpu" end)
  teardown(function() pictures.renderer().rasterizer = "auto" end)

  it("keeps the area of lines that are much thinner than a mask's cells", function()
    local lines = with_alpha(256, function(x) return x % 8 == 0 and 1 or 0 end)
    near(1 / 8, fraction(cards { texture = lines, cutoff = 0.5 }))
  end)

  it("keeps the area of a cutout on triangles", function()
    local triangle = lepida.mesh.new {
      positions = { { -0.5, 0, -0.5 }, { -0.5, 0, 0.5 }, { 0.5, 0, -0.5 } },
      uvs = { { 0, 0 }, { 0, 1 }, { 1, 0 } },
    }
    local material = { texture = pictures.disc(64), cutoff = 0.5, two_sided = true }
    near(math.pi / 8, fraction(cards(material, { mesh = triangle })))
  end)

  it("follows an animated cutoff and opacity without allocating", function()
    local keys = { { 1, 0.1 }, { 2, 0.35 }, { 3, 0.6 } }
    local scene = cards { texture = CONE, cutoff = lepida.curve(keys) }
    local swarm = scene:find "cards"
    for _, key in ipairs(keys) do
      scene:seek(key[1])
      near(cone_area(key[2]), fraction(scene), "cutoff " .. key[2])
    end
    swarm.material.color = { 1, 1, 1, 0.9 }
    near(cone_area(0.6 / 0.9), fraction(scene), "opacity")
    swarm.material.color = { 1, 1, 1, 0.8 }
    local before = lepida.info().allocations
    pictures.renderer():draw(scene)
    assert.equal(0, lepida.info().allocations - before)
  end)

  it("cuts out more of a particle that is fading", function()
    local start = { lifetime = math.huge, color = { 1, 1, 1, 0.5 } }
    near(cone_area(0.4), fraction(cards({ texture = CONE, cutoff = 0.2 }, { start = start })))
  end)

  it("repeats, mirrors and clamps a cutout", function()
    local plane = lepida.mesh.new {
      positions = { { -0.5, 0, -0.5 }, { -0.5, 0, 0.5 }, { 0.5, 0, -0.5 }, { 0.5, 0, 0.5 } },
      uvs = { { 0, 0 }, { 0, 1 }, { 1.5, 0 }, { 1.5, 1 } }, indices = { 1, 2, 3, 3, 2, 4 },
    }
    local left = with_alpha(64, function(x) return x < 24 and 1 or 0 end)
    local right = with_alpha(64, function(x) return x >= 48 and 1 or 0 end)
    local cases = { { "repeat", left, 0.75 }, { "mirror", right, 0.5 }, { "clamp", right, 0.75 } }
    for _, case in ipairs(cases) do
      local material = { texture = case[2], texture_wrap = case[1], cutoff = 0.5, two_sided = true }
      near(case[3] / 1.5, fraction(cards(material, { mesh = plane })), case[1])
    end
  end)

  it("gives each frame of a flipbook its own outline and colour", function()
    local sheet = pictures.texture(64, 64, function(x, y)
      local frame = math.floor(y / 32) * 2 + math.floor(x / 32)
      return 60 * (frame + 1), 0, 0, x % 32 < 8 * (frame + 1) and 255 or 0
    end)
    for frame = 0, 3 do
      local scene = cards({ texture = sheet, cutoff = 0.5 },
        { flipbook = { columns = 2, rows = 2, frame = frame, rate = 0 } })
      near((frame + 1) / 4, fraction(scene), "area")
      near(60 * (frame + 1) ^ 2 / 4, fraction(scene, function(r) return r end), "red")
    end
  end)

  it("gives a back its own colour and the front's outline, for each choice", function()
    local function plain(r, g, b)
      return pictures.texture(1, 1, function() return r, g, b, 255 end)
    end
    local scene = cards {
      texture = lepida.choice { pictures.disc(64), CONE },
      back_texture = lepida.choice { plain(0, 255, 0), plain(0, 0, 255) },
      cutoff = 0.3, two_sided = true,
    }
    scene.camera.position = { 0, -10, 0 }
    local discs = fraction(scene, function(_, g) return g / 255 end) / (math.pi / 4)
    local cones = fraction(scene, function(_, _, b) return b / 255 end) / cone_area(0.3)
    assert.is_true(discs > 0.3 and cones > 0.3)
    near(1, discs + cones)
  end)

  it("averages a fine pattern in linear light, with either filter", function()
    local checks = pictures.texture(512, 512, function(x, y)
      return (x + y) % 2 * 255, 0, 0, 255
    end)
    for _, filter in ipairs { "linear", "nearest" } do
      local scene = cards { texture = checks, texture_filter = filter }
      near(0.5, fraction(scene, function(r) return pictures.decode(r / 255) end), filter)
    end
  end)
end)
