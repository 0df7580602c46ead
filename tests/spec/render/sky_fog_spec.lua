-- Translucency, the sky, fog and shadow cascades.
local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

local near, raises = support.near, support.raises
local stage, object, draw = pictures.stage, pictures.object, pictures.draw

-- Returns a pixel decoded to linear light.
local function light(image, x, y)
  local r, g, b = image:pixel(x or math.floor(image.width / 2), y or math.floor(image.height / 2))
  return { pictures.decode(r / 255), pictures.decode(g / 255), pictures.decode(b / 255) }
end

-- Calls `check` with a particle on each draw path: per-pixel lit, per-vertex lit and splatted.
local function for_each_path(material, check)
  for _, case in ipairs {
    { 1, "triangles" }, { 0.09, "triangles" }, { 0.09, "compute" }, { 0.09, "cpu" },
  } do
    local start = { lifetime = math.huge, size = case[1] }
    pictures.use_rasterizer(case[2])
    check(pictures.particle(material, { start = start }))
  end
end

describe("translucency", function()
  it("transmits that fraction of the light from behind, and adds nothing to a lit side", function()
    for rise, expected in pairs { [1] = 0.5 * 0.8, [-1] = 0.8 } do
      for_each_path({ translucency = 0.5, two_sided = true }, function(node)
        local sun = lepida.light.sun { direction = { 0.6, 0.8 * rise, 0 }, shadows = true }
        near(expected, light((draw(stage { node, sun })))[1], 0.02)
      end)
    end
  end)
end)

describe("a sky", function()
  local COLORS = { zenith = "#0000ff", horizon = "#ff0000", ground = "#00ff00", halo = 0 }

  local function sky_color(target, options)
    local scene = lepida.scene { sky = lepida.sky(pictures.with(COLORS, options)) }
    scene.camera = lepida.camera { target = target, up = { 1, 0, 0 }, fov = 1 }
    scene:add(lepida.light.sun { direction = { 0, -1, 0 }, color = "#00ff00" })
    return light((draw(scene, 33)))
  end

  it("shows its zenith, horizon and ground colours, and a halo around the sun", function()
    near({ 0, 0, 1 }, sky_color { 0, 1, 0 }, 0.01)
    near({ 1, 0, 0 }, sky_color { 0, 0, 1 }, 0.01)
    near({ 0, 1, 0 }, sky_color { 0, -1, 0 }, 0.01)
    near({ 0, 0.3, 1 }, sky_color({ 0, 1, 0 }, { halo = 0.3 }), 0.01)
  end)

  it("lights surfaces with the sky colours that they face", function()
    local dark = lepida.light.sun { intensity = 0 }
    local quad = object { two_sided = true, back_normal = "keep" }
    local scene = stage { quad, dark, sky = lepida.sky(pictures.with(COLORS, { ambient = 0.5 })) }
    near({ 0.2, 0, 0.3 }, light((draw(scene))), 0.01)
    quad.rotation = { 180, 0, 0 }
    near({ 0.1, 0.4, 0 }, light((draw(scene))), 0.01)
  end)
end)

describe("fog", function()
  it("halves a colour over each distance beyond its start, on every draw path", function()
    for_each_path({ color = "#ff0000" }, function(node)
      local fog = lepida.fog { start = 2, half_distance = 4, color = "#0000ff" }
      local scene = stage { node, lepida.light.sun { direction = { 0, -1, 0 } }, fog = fog }
      near({ 0.25, 0, 0.75 }, light((draw(scene))), 0.02)
    end)
  end)

  it("takes the colour of the background, or of the sky behind", function()
    local fog = lepida.fog { half_distance = 0.1 }
    near({ 0, 1, 0 }, light((draw(stage { object {}, fog = fog, background = "#00ff00" }))), 0.01)
    local sky = lepida.sky { ground = "#ff00ff" }
    near({ 1, 0, 1 }, light((draw(stage { object {}, fog = fog, sky = sky }))), 0.01)
  end)

  it("dims additive surfaces without tinting them", function()
    local glow = object { shading = "unlit", blend = "additive", color = "#ff0000" }
    local fog = lepida.fog { half_distance = 10, color = "#0000ff" }
    near({ 0.5, 0, 0 }, light((draw(stage { glow, fog = fog, background = "#000000" }))), 0.01)
  end)
end)

describe("shadow cascades", function()
  -- Renders a long floor, half covered by a roof. The shadow's edge runs away from the camera.
  local function render_roof(options)
    local scene = lepida.scene { ambient = 0 }
    scene.camera = lepida.camera { position = { 0, 1, 0 }, target = { 0, 0, -3 } }
    scene:add(lepida.light.sun(pictures.with(
      { direction = { 0, -1, 0 }, shadows = true, shadow_size = 256 }, options)))
    scene:add(object({}, { scale = 400 }))
    scene:add(object({}, { position = { 50, 9, -50 }, scale = 100 }))
    return (draw(scene, 128))
  end

  local function penumbra_width(image, y)
    local count = 0
    for x = 0, 127 do
      count = count + (math.abs(light(image, x, y)[1] - 0.5) < 0.45 and 1 or 0)
    end
    return count
  end

  it("are sharper near the camera, and leave no seam further on", function()
    local image = render_roof { shadow_cascades = 4 }
    assert.is_true(penumbra_width(render_roof {}, 100) > 8 * penumbra_width(image, 100))
    for y = 29, 127 do
      near({ 1, 0 }, { light(image, 30, y)[1], light(image, 98, y)[1] }, 0.01)
    end
  end)

  it("fade out at shadow_distance", function()
    local image = render_roof { shadow_cascades = 2, shadow_distance = 5 }
    near({ 0, 1 }, { light(image, 98, 64)[1], light(image, 98, 36)[1] }, 0.01)
  end)

  it("are limited to four per scene", function()
    local options = { shadows = true, shadow_cascades = 3 }
    raises(function() draw(stage { lepida.light.sun(options), lepida.light.sun(options) }) end,
      "at most 4 shadow_cascades")
  end)
end)
