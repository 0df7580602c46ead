local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

local near = support.near

-- Returns a scene with a square of this side and brightness, on black.
local function spark(side, brightness, options)
  options = options or {}
  local square = pictures.object(
    { shading = "unlit", brightness = brightness, color = options.color },
    { scale = side, position = options.position })
  return pictures.stage {
    square, background = options.background or "#000000",
    post = lepida.post { tone_mapping = "none", bloom = options.bloom or 0.5 },
  }
end

local function light_of(level)
  return pictures.decode(level / 255)
end

local function light_at(image, x, z)
  return light_of(pictures.at(image, x, z)[1])
end

describe("bloom", function()
  it("leaves an even image as it is, up to its edges and at any size", function()
    local scene = pictures.stage { background = "#c08020", post = lepida.post { bloom = 0 } }
    local renderer = pictures.renderer()
    for _, size in ipairs { { 1, 1 }, { 3, 130 }, { 129, 65 } } do
      renderer.width, renderer.height, renderer.samples = size[1], size[2], 1
      local images = {}
      for i, bloom in ipairs { 0, 1 } do
        scene.post.bloom = bloom
        renderer:draw(scene)
        images[i] = renderer:read()
      end
      assert.equal(0, pictures.differing(images[1], images[2], 1))
    end
  end)

  it("moves light without adding any, however dim", function()
    local image = pictures.draw(spark(0.5, 0.5), 128)
    assert.is_true(light_at(image, 0.3, 0) > 0.01 and light_at(image, 0.24, 0) < 0.45)
    near(0.5 * 0.5 ^ 2, pictures.area(image, light_of), 0.0025)
  end)

  it("is in proportion to its option", function()
    local function glow(bloom)
      return light_at(pictures.draw(spark(0.25, 50, { bloom = bloom })), 0.3, 0)
    end
    near(4, glow(0.4) / glow(0.1), 0.15)
  end)

  it("looks the same at any resolution", function()
    local scene = spark(0.1, 100)
    -- These are the centres of pixels at each of the sizes.
    for _, x in ipairs { 0.175, 0.275, 0.475 } do
      local expected = light_at(pictures.draw(scene, 120), x, 0.025)
      for _, size in ipairs { 200, 360 } do
        near(1, light_at(pictures.draw(scene, size), x, 0.025) / expected, 0.12)
      end
    end
  end)

  it("is round and steady as one bright pixel moves", function()
    local size, pixel = 128, 2 / 128
    local least, most = math.huge, 0
    for step = 0, 15 do
      local x = (step + 0.5) * pixel
      local image = pictures.draw(spark(pixel, 1000, { position = { x, 0, x }, bloom = 1 }), size)
      for _, offset in ipairs { { 10, 0 }, { -10, 0 }, { 0, 10 }, { 6, 8 }, { -8, -6 } } do
        local light = light_at(image, x + offset[1] * pixel, x + offset[2] * pixel)
        least, most = math.min(least, light), math.max(most, light)
      end
    end
    assert.is_true(least > 0.05 and most < 1)
    near(1, most / least, 0.15)
  end)

  it("does not flash as a bright pixel reaches the edge of the image", function()
    local size, pixel = 65, 2 / 65
    for _, side in ipairs { -1, 1 } do
      local function glow(inset)
        local x = side * (1 - (inset + 0.5) * pixel)
        local image = pictures.draw(spark(pixel, 1000, { position = { x, 0, 0 } }), size)
        return light_at(image, x - side * 12 * pixel, 0)
      end
      near(1, glow(0) / glow(1), 0.25)
    end
  end)

  it("gives its glow alpha over a clear background, and leaves what is opaque so", function()
    local opaque = pictures.draw(spark(0.25, 20))
    local clear = pictures.draw(spark(0.25, 20, { background = "#00000000" }))
    assert.same({ 255, 255, 255, 255 }, pictures.at(clear, 0, 0))
    local light = light_at(opaque, 0.25, 0)
    assert.is_true(light > 0.05)
    near({ 255, 255, 255, 255 * light }, pictures.at(clear, 0.25, 0), 2)
  end)

  it("leaves no dark ring where a warm glow meets a dark blue", function()
    local scene = spark(0.1, 20, { background = "#102038", color = "#ff9020", bloom = 0 })
    scene.post.tone_mapping = "neutral"
    local blue = pictures.at(pictures.draw(scene), 0.9, 0)[3]
    scene.post.bloom = 0.05
    assert.equal(0, pictures.sum(pictures.draw(scene), function(_, _, b) return b < blue - 3 end))
  end)

  it("does not spread NaN or infinity", function()
    for _, value in ipairs { "0x7fc00000u", "0x7f800000u" } do
      local broken = lepida.effect.define {
        name = "broken",
        fragment = ("void shade(inout Surface s) { s.color.rgb = vec3(uintBitsToFloat(%s)); }")
          :format(value),
      }
      for _, blend in ipairs { "none", "additive" } do
        local scene = pictures.stage {
          pictures.object({ shading = "unlit", blend = blend, effects = { broken {} } },
            { scale = 0.04, position = { 0.9, 0, 0.9 } }),
          background = "#808080", post = lepida.post { tone_mapping = "none", bloom = 0.001 },
        }
        near({ 128, 128, 128, 255 }, pictures.at(pictures.draw(scene), -0.5, -0.5), 1)
      end
    end
  end)

  it("is the same under motion blur if nothing moves", function()
    local scene = spark(0.25, 20)
    local folder = support.folder()
    local output = folder.path .. "/a.png"
    lepida.render { scene = scene, output = output, width = 64, height = 64, motion_blur = 3 }
    local still = pictures.draw(scene, 64, 4)
    near(pictures.at(still, 0.3, 0), pictures.at(lepida.texture.load(output), 0.3, 0), 1)
  end)
end)
