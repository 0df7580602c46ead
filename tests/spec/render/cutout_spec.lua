local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

local function cutout(texture, options)
  return pictures.with({ shading = "unlit", texture = texture, cutoff = 0.5 }, options)
end

local function is_partial(_, _, _, a)
  return a > 0 and a < 255
end

describe("a cutout", function()
  it("has no fringe in the colour of its transparent texels, magnified or minified", function()
    for _, case in ipairs { { 8, 96 }, { 256, 12 }, { 37, 9 } } do
      for _, samples in ipairs { 1, 4 } do
        local scene = pictures.stage { pictures.object(cutout(pictures.disc(case[1]))) }
        local image = pictures.draw(scene, case[2], samples)
        assert.is_true(pictures.area(image) > 0.5)
        assert.equal(0, pictures.sum(image, function(r, g, _, a)
          return a > 0 and (r < 253 or g > 2)
        end))
      end
    end
  end)

  it("of the twemoji butterfly, whose transparent texels are green, has no green fringe", function()
    if not support.samples then
      return pending "it needs LEPIDA_SAMPLES"
    end
    local loaded = lepida.texture.load(support.samples .. "/butterflies/twemoji_1f98b_72.png")
    local function is_green(r, g, b)
      return g > r + 20 and g > b + 20
    end
    assert.is_true(pictures.sum(loaded, is_green) > 0)
    local scene = pictures.stage { pictures.object(cutout(loaded), { scale = 2 }) }
    local image = pictures.draw(scene, 288, 4)
    assert.is_true(pictures.area(image) > 1)
    assert.equal(0, pictures.sum(image, function(r, g, b, a)
      return a > 0 and is_green(r, g, b)
    end))
  end)

  it("has a hole where base alpha is below the cutoff, and none without a cutoff", function()
    local ramp = pictures.texture(64, 1, function(x)
      return 255, 255, 255, 4 * x + 2
    end)
    local function area(material)
      return pictures.area((pictures.draw(pictures.stage { pictures.object(material) }, 128)))
    end
    assert.near(0.75, area(cutout(ramp, { cutoff = 0.25 })), 0.02)
    assert.near(0.5, area(cutout(ramp, { cutoff = 0.25, color = { 1, 1, 1, 0.5 } })), 0.02)
    assert.near(0.75, area(cutout(ramp, { tint = "add" })), 0.02)
    assert.equal(1, area { texture = ramp })
  end)

  it("has a hard edge without MSAA, and more accurate coverage with it", function()
    local scene = pictures.stage { pictures.object(cutout(pictures.disc(64))) }
    local function squared_error(image)
      local sum = 0
      for i = 0, 64 * 64 - 1 do
        local x, y = i % 64, math.floor(i / 64)
        local inside = 16.5 - math.sqrt((x - 31.5) ^ 2 + (y - 31.5) ^ 2)
        sum = sum + (select(4, image:pixel(x, y)) / 255 - math.max(0, math.min(inside, 1))) ^ 2
      end
      return sum
    end
    local hard, smooth = pictures.draw(scene, 64, 1), pictures.draw(scene, 64, 4)
    assert.equal(0, pictures.sum(hard, is_partial))
    assert.is_true(squared_error(smooth) < squared_error(hard) / 4)
    assert.near(math.pi / 4, pictures.area(smooth), 0.01)
  end)
end)

describe("an anti-aliased edge", function()
  local function edge(background)
    local quad = pictures.object({ shading = "unlit", color = "#ff8000" }, { scale = 17 / 16 })
    return { pictures.draw(pictures.stage { quad, background = background }, 32, 4):pixel(7, 16) }
  end

  it("reads back with straight alpha over a transparent background", function()
    support.near({ 255, 128, 0, 127.5 }, edge "#0000ff00", 1, "the pixel")
  end)

  it("resolves in linear space over an opaque background", function()
    local half = 255 * pictures.encode(0.5)
    local green = 255 * pictures.encode(pictures.decode(128 / 255) / 2)
    support.near({ half, green, half, 255 }, edge "#0000ff", 2, "the pixel")
  end)
end)

describe("the storm's wing", function()
  local wing = lepida.texture.load "../../../scripts/bench/wing.png"
  local coverage = pictures.sum(wing, function(_, _, _, a)
    return a >= 128
  end) / (wing.width * wing.height)
  local PIXELS, ROWS = 160, 22

  -- Adds a grid of wings at varied angles and sub-pixel offsets. Returns the area of their quads.
  local function add_wings(scene, pixels, height)
    local size = pixels * pictures.SPAN / PIXELS
    local swarm = scene:add(pictures.particle(cutout(wing), { bursts = {} }))
    for i = 0, ROWS * ROWS - 1 do
      local x, z = (i % ROWS - ROWS / 2) * 0.0813, (math.floor(i / ROWS) - ROWS / 2) * 0.0813
      swarm:emit { position = { x, height, z }, size = size, rotation = { 0, 137.5 * i, 0 } }
    end
    return ROWS * ROWS * size ^ 2
  end

  for pixels = 2, 4 do
    for _, samples in ipairs { 1, 4 } do
      it(("keeps its coverage at %d pixels, with %d samples"):format(pixels, samples), function()
        local scene = pictures.stage {}
        local quads = add_wings(scene, pixels, 0)
        assert.near(0.49, coverage, 0.01)
        assert.near(coverage, pictures.area((pictures.draw(scene, PIXELS, samples))) / quads, 0.05)
      end)
    end

    it(("keeps its shadow coverage at %d texels"):format(pixels), function()
      local floor = pictures.object({}, { scale = 4 })
      local sun = lepida.light.sun {
        direction = { 0, -1, 0 }, shadows = true, shadow_size = PIXELS,
      }
      local scene = pictures.stage { floor, sun, color_space = "gamma" }
      scene.camera.position = { 0, 0.5, 0 }
      local quads = add_wings(scene, pixels, 2)
      assert.near(coverage, pictures.area(pictures.draw(scene, PIXELS), function(r)
        return 1 - r / 255
      end) / quads, 0.05)
    end)
  end
end)

describe("a cutout whose mipmaps lose its holes", function()
  it("stays visible if it is mostly opaque", function()
    local solid, clear = ("\255"):rep(4 * 512), ("\0"):rep(4 * 512)
    local strip = lepida.texture.new { width = 512, height = 3, pixels = solid .. clear .. solid }
    local material = { shading = "unlit", texture = strip, cutoff = 0.5 }
    local image = pictures.draw(pictures.stage { pictures.object(material) })
    assert.same({ 255, 255, 255, 255 }, pictures.at(image, 0, 0.3))
  end)
end)

describe("a cutout with holes finer than a pixel", function()
  local function covered(is_solid, pixels, samples, weight_of)
    local texture = pictures.texture(256, 256, function(x, y)
      return x < 128 and 255 or 0, 0, 0, is_solid(x, y) and 255 or 0
    end)
    local scene = pictures.stage { pictures.object(cutout(texture), { scale = 2 }) }
    return pictures.area(pictures.draw(scene, pixels, samples), weight_of) / 4
  end

  for _, samples in ipairs { 1, 4 } do
    it(("covers half as a checkerboard, with %d samples"):format(samples), function()
      for _, pixels in ipairs { 128, 90, 64, 45, 16 } do
        assert.near(0.5, covered(function(x, y) return (x + y) % 2 == 0 end, pixels, samples), 0.04)
      end
    end)

    it(("keeps the coverage of each part, with %d samples"):format(samples), function()
      local function stripes(x, y)
        return (y % 4 == 0) == (x < 128)
      end
      for _, pixels in ipairs { 32, 23 } do
        assert.near(0.5, covered(stripes, pixels, samples), 0.05)
        assert.near(0.25, 2 * covered(stripes, pixels, samples, function(r, _, _, a)
          return r / 255 * a / 255
        end), 0.08)
      end
    end)
  end
end)

describe("a choice of a cutout and an opaque texture", function()
  it("is drawn when small, though the cutout has fewer mip levels", function()
    local disc = pictures.disc(64)
    local solid = pictures.texture(64, 64, function()
      return 255, 0, 0, 255
    end)
    for _, textures in ipairs { { disc, solid }, { solid, disc } } do
      local scene = pictures.stage {
        lepida.particles {
          mesh = lepida.mesh.plane(), material = lepida.material(cutout(lepida.choice(textures))),
          bursts = { { count = 1 } }, start = { speed = 0 },
        },
      }
      scene:step(0.1)
      assert.is_true(pictures.area((pictures.draw(scene, 4, 1))) > 0)
    end
  end)
end)
