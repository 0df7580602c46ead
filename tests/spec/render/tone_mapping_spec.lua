local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

local near = support.near

-- Returns a material that gives off this linear light and reflects none.
local function glowing(light, changes)
  local peak = math.max(table.unpack(light))
  local color = {}
  for i = 1, 3 do
    color[i] = pictures.encode(light[i] / peak)
  end
  return pictures.with({ shading = "unlit", color = color, brightness = peak }, changes)
end

local function post(options)
  return lepida.post(pictures.with({ bloom = 0, tone_mapping = "none" }, options))
end

local function shown(light, options)
  local scene = pictures.stage { pictures.object(glowing(light)), post = post(options) }
  return pictures.at(pictures.draw(scene, 8), 0, 0)
end

local function blurred(scene)
  local folder = support.folder()
  local output = folder.path .. "/a.png"
  lepida.render { scene = scene, output = output, width = 64, height = 64, motion_blur = 2 }
  return lepida.texture.load(output)
end

local function encoded(light)
  local pixel = { [4] = 255 }
  for i = 1, 3 do
    pixel[i] = 255 * pictures.encode(math.max(0, math.min(light[i], 1)))
  end
  return pixel
end

local function map(color, change)
  return { change(color[1]), change(color[2]), change(color[3]) }
end

-- The equations of the Khronos PBR Neutral specification.
local function neutral(color)
  local x = math.min(table.unpack(color))
  local f = x <= 0.08 and x - x ^ 2 / 0.16 or 0.04
  local p = math.max(table.unpack(color)) - f
  local pn = 1 - 0.24 ^ 2 / (p + 1 - 2 * 0.76)
  local g = 1 / (0.15 * (p - pn) + 1)
  return map(color, function(c)
    return p <= 0.76 and c - f or (c - f) * pn / p * g + pn * (1 - g)
  end)
end

-- Sobotka's sigmoid for AgX, which the shader's polynomial approximates. Grey needs no matrices.
local function agx_of_grey(light)
  local x = math.log(light / 0.18, 2) / 16.5
  local scale, power = 69.8628, 3.25
  if x < 0 then
    scale, power = 59.5079, 3
  end
  return (0.5 + 2 * x / (1 + scale * math.abs(x) ^ power) ^ (1 / power)) ^ 2.2
end

describe("tone mapping", function()
  it("follows the Khronos PBR Neutral specification, and does so by default", function()
    assert.equal("neutral", lepida.post {}.tone_mapping)
    for _, light in ipairs {
      { 0.02, 0.03, 0.05 }, { 0.07, 0.2, 0.5 }, { 0.5, 0.5, 0.5 }, { 0.8, 0.1, 0.3 }, { 1, 1, 1 },
      { 2, 0.5, 0 }, { 0.2, 1, 12 }, { 300, 20, 1 },
    } do
      near(encoded(neutral(light)), shown(light, { tone_mapping = "neutral" }), 1.1)
    end
  end)

  it("follows the AgX curve, in which bright colours fade to white", function()
    for _, grey in ipairs { 0.02, 0.18, 1, 4 } do
      local expected = agx_of_grey(grey)
      near(encoded { expected, expected, expected },
        shown({ grey, grey, grey }, { tone_mapping = "agx" }), 3)
    end
    local dim = shown({ 0, 0, 0.2 }, { tone_mapping = "agx" })
    local bright = shown({ 0, 0, 200 }, { tone_mapping = "agx" })
    assert.is_true(dim[3] > 3 * dim[1] and bright[1] > 230)
  end)

  it("is not applied to the colours of LODs", function()
    local scene = pictures.stage { pictures.object {} }
    local renderer = support.closing(lepida.renderer { width = 8, height = 8, level_colors = true })
    renderer:draw(scene)
    local plain = renderer:read()
    scene.post = lepida.post { exposure = -3 }
    renderer:draw(scene)
    assert.equal(0, pictures.differing(plain, renderer:read()))
  end)
end)

describe("exposure", function()
  it("doubles the light with each stop, and follows a curve", function()
    near(encoded { 0.8, 0.4, 0.08 }, shown({ 0.1, 0.05, 0.01 }, { exposure = 3 }), 1.1)
    local scene = pictures.stage {
      background = "#ffffff", post = post { exposure = lepida.curve { { 0, 0 }, { 2, -4 } } },
    }
    scene:seek(1)
    near(encoded { 0.25, 0.25, 0.25 }, pictures.at(pictures.draw(scene, 8), 0, 0), 1.1)
  end)

  for _, stops in ipairs { -10, 6 } do
    local light = map({ 0.5, 0.25, 0.1 }, function(c) return c / 2 ^ stops end)

    it(("of %d stops recovers the light of every kind of surface"):format(stops), function()
      local function check(node, tolerance)
        local scene = pictures.stage { node, background = "#000000" }
        scene.post = post { exposure = stops }
        near(encoded { 0.5, 0.25, 0.1 }, pictures.at(pictures.draw(scene), 0.01, 0.01), tolerance)
      end
      check(pictures.object(glowing(light)), 1.1)
      check(pictures.object(glowing(light, { blend = "alpha" })), 1.1)
      check(pictures.object(glowing(light, { blend = "additive" })), 1.1)
      for _, rasterizer in ipairs { "triangles", "compute", "cpu" } do
        pictures.use_rasterizer(rasterizer)
        check(pictures.particle(glowing(light), { start = { size = 1 / 16 } }), 2)
      end
    end)
  end

  it("acts on the linear light of a scene that is lit in sRGB", function()
    local scene = pictures.stage {
      pictures.object { shading = "unlit", color = { 0.5, 0.25, 0 } },
      color_space = "gamma", post = post { exposure = 1 },
    }
    near(encoded { 2 * pictures.decode(0.5), 2 * pictures.decode(0.25), 0 },
      pictures.at(pictures.draw(scene, 8), 0, 0), 1.1)
  end)
end)

describe("grading", function()
  it("makes a light of the white balance's temperature grey", function()
    -- CIE illuminant A, a black body at 2856 K, in linear sRGB. 6500 K is slightly pinker than D65.
    local r, g, b = table.unpack(shown({ 0.369, 0.165, 0.0467 }, { white_balance = 2856 }))
    near({ g, g }, { r, b }, 5)
  end)

  it("turns contrast about middle grey", function()
    near(encoded { 0.18, 0.18, 0.18 }, shown({ 0.18, 0.18, 0.18 }, { contrast = 2 }), 1.1)
    near(encoded { 0.72, 0.72, 0.72 }, shown({ 0.36, 0.36, 0.36 }, { contrast = 2 }), 1.1)
  end)

  it("leaves only the luminance at a saturation of 0", function()
    near(encoded { 0.2126, 0.2126, 0.2126 }, shown({ 1, 0, 0 }, { saturation = 0 }), 1.1)
  end)

  it("darkens the corners by the vignette's stops", function()
    local scene = pictures.stage { background = "#ffffff", post = post { vignette = 2 } }
    local image = pictures.draw(scene)
    near(255, (image:pixel(32, 32)), 1)
    near(255 * pictures.encode(2 ^ (-2 * (63 / 64) ^ 2)), (image:pixel(0, 63)), 1.1)
  end)
end)

describe("dithering", function()
  it("keeps the mean of a colour between two levels, and leaves black alone", function()
    local scene = pictures.stage { background = { 100.3 / 255, 0, 0 }, post = post() }
    local image = pictures.draw(scene)
    near(100.3, pictures.sum(image, function(r) return r end) / 64 ^ 2, 0.08)
    assert.equal(0, pictures.sum(image, function(_, g, _, a) return g > 0 or a < 255 end))
  end)

  it("hides the bands of a sky under motion blur without post", function()
    local color = { 100.3 / 255, 0, 0 }
    local sky = lepida.sky { zenith = color, horizon = color, ground = color, halo = 0 }
    local image = blurred(pictures.stage { sky = sky })
    near(100.3, pictures.sum(image, function(r) return r end) / 64 ^ 2, 0.08)
  end)
end)

describe("a bright edge", function()
  local function scene_of(brightness, options)
    local square = pictures.object({ shading = "unlit", brightness = brightness },
      { rotation = { 0, 10, 0 } })
    return pictures.stage(pictures.with({ square, background = "#000000" }, options))
  end

  local smooth = pictures.draw(scene_of(1), 64, 4)

  it("is as smooth as a white one, under any tone mapping", function()
    assert.is_true(pictures.sum(smooth, function(r) return r > 0 and r < 255 end) > 80)
    for _, name in ipairs { "none", "neutral", "agx" } do
      local image = pictures.draw(scene_of(100, { post = post { tone_mapping = name } }), 64, 4)
      assert.equal(0, pictures.differing(smooth, image, 6))
    end
  end)

  it("stays smooth under motion blur, with or without post", function()
    -- Only the pixels at the four corners lack a neighbour that is wholly inside.
    assert.is_true(pictures.differing(smooth, blurred(scene_of(10)), 2) <= 8)
    local mapped = scene_of(100, { post = post { tone_mapping = "neutral" } })
    assert.is_true(pictures.differing(smooth, blurred(mapped), 6) <= 8)
  end)

  it("stays smooth in the plane of focus", function()
    local function draw(brightness, f_stop)
      local scene = scene_of(brightness)
      scene.camera = lepida.camera {
        position = { 0, 2, 0 }, target = { 0, 0, 0 }, up = { 0, 0, 1 }, f_stop = f_stop,
        focus = f_stop and 2,
      }
      return (pictures.draw(scene, 64, 4))
    end
    assert.is_true(pictures.differing(draw(1), draw(10, 16), 4) <= 8)
  end)

  it("keeps its colour against a clear background", function()
    local scene = scene_of(1, { background = "#00000000", post = post { tone_mapping = "agx" } })
    for _, image in ipairs { pictures.draw(scene, 64, 4), blurred(scene) } do
      local inside = image:pixel(32, 32)
      near(1, pictures.area(image), 0.01)
      assert.equal(0, pictures.sum(image, function(r, _, _, a)
        return a > 0 and math.abs(r - inside) > 1
      end))
    end
  end)
end)

describe("a scene whose post is removed", function()
  it("draws as if it never had one", function()
    local scene = pictures.stage {
      pictures.object({}, { mesh = lepida.mesh.sphere() }), sky = lepida.sky(),
    }
    local before = pictures.draw(scene, 32, 4)
    scene.post = lepida.post {}
    assert.is_true(pictures.differing(before, (pictures.draw(scene, 32, 4))) > 500)
    scene.post = nil
    assert.equal(0, pictures.differing(before, (pictures.draw(scene, 32, 4))))
  end)
end)
