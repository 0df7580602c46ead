-- The physical sky: when it is chosen, how it follows the sun, and the light that it gives.
local lepida = require "lepida"
local panoramas = require "panoramas"
local pictures = require "pictures"
local support = require "support"

local unit, close = panoramas.unit, panoramas.close
local surface, background = panoramas.surface, panoramas.background
local UP = { 0, 1, 0 }

-- An azimuth of 0 is -Z, and one of 90 is +X.
local function towards(elevation, azimuth)
  local e, a = math.rad(elevation), math.rad(azimuth or 0)
  return { math.cos(e) * math.sin(a), math.sin(e), -math.cos(e) * math.cos(a) }
end

local function sun_at(direction, options)
  return lepida.light.sun(
    pictures.with({ direction = { -direction[1], -direction[2], -direction[3] } }, options))
end

local function daylight(to_sun, sky, sun, options)
  local settings = pictures.with({ model = "physical" }, sky)
  local scene = lepida.scene(pictures.with({ sky = lepida.sky(settings) }, options))
  scene:add(sun_at(to_sun, sun))
  return scene
end

local function redness(color)
  return color[1] / color[3]
end

describe("a sky's model", function()
  local function view(sky, post)
    local scene = lepida.scene { sky = sky and lepida.sky(sky), post = post and lepida.post {} }
    if not sky then
      scene:add(lepida.particles { rate = 0, behaviors = { lepida.behavior.flight {} } })
    end
    return panoramas.view(scene, { 0, 0, -1 }, 60, 8):bytes()
  end

  it("is physical by default only with post and without a gradient's options", function()
    assert.not_equal(view({ model = "gradient" }, true), view({ model = "physical" }, true))
    assert.equal(view { model = "gradient" }, view {})
    assert.equal(view({ model = "physical" }, true), view({}, true))
    assert.equal(view({ model = "physical" }, true), view(nil, true))
    local red = "#ff0000"
    for name, value in pairs { zenith = red, horizon = red, ground = red, ambient = 1, halo = 0 } do
      local sky = { [name] = value }
      assert.equal(view(pictures.with(sky, { model = "gradient" }), true), view(sky, true))
    end
  end)

  it("is a gradient while one of its options is given, even as the default", function()
    assert.equal(view({ model = "gradient" }, true), view({ ambient = lepida.sky().ambient }, true))
    local scene = lepida.scene { post = lepida.post {}, sky = lepida.sky {} }
    scene:at(1, function()
      scene.sky.halo = scene.sky.halo
    end)
    local function view_at(time)
      scene:seek(time)
      return panoramas.view(scene, { 0, 0, -1 }, 60, 8):bytes()
    end
    local before, after = view_at(0), view_at(20)
    assert.not_equal(before, after)
    assert.has_error(function()
      scene.sky.ambient = -1
    end)
    assert.same({ after, before, after }, { view_at(15), view_at(0.5), view_at(20) })
  end)

  it("scales a gradient by the intensity too", function()
    local sky = lepida.sky { zenith = "#ffffff", halo = 0, intensity = 0.5 }
    close(0.5, background(lepida.scene { sky = sky }, UP), 0.02)
  end)
end)

describe("the physical sky", function()
  it("is blue overhead, paler and brighter at the horizon, and paler in haze", function()
    local scene = daylight(towards(40))
    local zenith, horizon = background(scene, UP), background(scene, towards(2, 90))
    assert.is_true(zenith[1] < zenith[2] and zenith[2] < zenith[3] and redness(zenith) < 0.4)
    assert.is_true(redness(horizon) > 2 * redness(zenith) and horizon[2] > 2 * zenith[2])
    assert.is_true(redness(background(daylight(towards(40), { haze = 1 }), UP)) > 0.6)
  end)

  it("has about the brightness of Rayleigh scattering in clear air", function()
    -- Single scattering gives pi * phase * optical depth, and further orders add under a half.
    local once = math.pi * 3 / (16 * math.pi) * (1 + math.sin(math.rad(60)) ^ 2) * 0.11
    local green = background(daylight(towards(60), { haze = 0 }), UP)[2]
    assert.is_true(green > once and green < 2.5 * once, green / once)
  end)

  it("is red towards a setting sun, wherever that is, and dark blue at night", function()
    for _, azimuth in ipairs { 0, 70, 200 } do
      local scene = daylight(towards(1, azimuth), { intensity = 0.1 })
      local left, right = towards(2, azimuth - 10), towards(2, azimuth + 10)
      close(background(scene, left), background(scene, right), 0.03)
      assert.is_true(redness(background(scene, left)) > 3)
      local opposite = background(scene, towards(2, azimuth + 180))
      assert.is_true(background(scene, left)[1] > 3 * opposite[1])
    end
    local night = background(daylight { 0, -1, 0 }, UP)
    assert.is_true(night[3] > night[1] and night[3] < 0.03, night[3])
  end)

  it("follows the first sun, even if a later one casts shadows", function()
    local scene = daylight(towards(3))
    local alone = background(scene, UP)
    scene:add(sun_at(UP, { shadows = true }))
    assert.same(alone, background(scene, UP))
  end)

  it("shows a disc of the sun's angle, which the horizon hides", function()
    local function disc_area(elevation)
      local scene = daylight(towards(elevation), { intensity = 0.01 }, { angle = 10 })
      return pictures.sum(panoramas.view(scene, towards(elevation), 20, 64), function(r)
        return r == 255
      end)
    end
    local area = math.pi * (32 * math.tan(math.rad(5)) / math.tan(math.rad(10))) ^ 2
    support.near(area, disc_area(40), 0.07 * area)
    support.near(area / 2, disc_area(0), 0.07 * area)
  end)

  it("is behind every kind of surface, with and without MSAA", function()
    for _, case in ipairs {
      { 1, "triangles", 1 }, { 1, "triangles", 4 },
      { 0.09, "compute", 4 }, { 0.09, "cpu", 4 }, { 0.09, "cpu", 1 },
    } do
      pictures.use_rasterizer(case[2])
      local red = { shading = "unlit", color = "#ff0000" }
      local particle = pictures.particle(red, { start = { lifetime = math.huge, size = case[1] } })
      local scene = pictures.stage { sky = lepida.sky { model = "physical" } }
      local empty = pictures.draw(scene, 64, case[3])
      scene:add(particle)
      local image = pictures.draw(scene, 64, case[3])
      assert.same({ 255, 0, 0, 255 }, { image:pixel(32, 32) })
      assert.same({ empty:pixel(2, 2) }, { image:pixel(2, 2) })
      assert.is_true(select(2, image:pixel(2, 2)) > 50)
    end
  end)

  it("covers more of itself with more clouds", function()
    local clear = panoramas.view(daylight(towards(30)), UP, 120, 32)
    local function cover(clouds)
      local image = panoramas.view(daylight(towards(30), { clouds = clouds }), UP, 120, 32)
      return pictures.differing(clear, image, 12) / 32 ^ 2
    end
    assert.is_true(cover(0.1) < 0.25 and cover(1) > 0.9, cover(0.1) .. " " .. cover(1))
    support.near(0.5, cover(0.5), 0.2)
  end)

  it("does not depend on earlier frames", function()
    local function image(elevation, sky)
      return panoramas.view(daylight(towards(elevation), sky), { 1, 0, 0 }, 90, 8):bytes()
    end
    local first = image(20)
    local white = { ground_albedo = "#ffffff" }
    for _, other in ipairs { { 5 }, { 20, { haze = 0.8 } }, { 20, white } } do
      assert.not_equal(first, image(table.unpack(other)))
      assert.equal(first, image(20))
    end
  end)

  it("is what fog fades into", function()
    local scene = daylight(towards(10, 40), {}, {}, { fog = lepida.fog { half_distance = 0.01 } })
    for _, d in ipairs { towards(30, 120), towards(5, 200), towards(-10, 270) } do
      close(background(scene, d), surface(scene, { -d[1], -d[2], -d[3] }), 0.04)
    end
  end)
end)

describe("the physical sky's light", function()
  it("leaves a sun overhead as it is, reddens a low one, and hides one that has set", function()
    local function sunlight(elevation)
      local scene = daylight(towards(elevation), { intensity = 0, haze = 0 }, { intensity = 0.8 })
      return surface(scene, towards(elevation))
    end
    close(0.8, sunlight(90), 0.01)
    assert.is_true(redness(sunlight(20)) > 1.2 and redness(sunlight(5)) > 3)
    close(0, sunlight(-2), 0)
  end)

  it("is the integral of the sky that is drawn, on a surface and in a mirror", function()
    local scene = daylight(towards(-1, 60), { intensity = 2 })
    local sum, count = { 0, 0, 0 }, 150
    for i = 1, count do
      -- A spiral whose density follows the cosine.
      local light = background(scene, towards(math.deg(math.acos(math.sqrt((i - 0.5) / count))),
        i * 137.50776))
      for channel = 1, 3 do
        sum[channel] = sum[channel] + light[channel] / count
      end
    end
    close(sum, surface(scene, UP), 0.08)
    local mirror, d = { shading = "pbr", metallic = 1, roughness = 0 }, unit { 1, 0.5, -0.2 }
    close(background(scene, d), surface(scene, d, mirror), 0.04)
  end)

  it("comes back from the ground in proportion to its albedo", function()
    local albedo = { pictures.encode(0.5), 0, 0 }
    local scene = daylight(UP, { ground_albedo = albedo }, { intensity = 0.5 })
    local bounce = surface(scene, { 0, -1, 0 })
    support.near(0.5 * surface(scene, UP)[1], bounce[1], 0.015)
    assert.is_true(bounce[2] < 0.01)
  end)

  it("comes with a sun only in a scene that has no light", function()
    local scene = lepida.scene { sky = lepida.sky { model = "physical", intensity = 0 } }
    assert.is_true(surface(scene, UP)[2] > 0.9)
    scene:add(lepida.light.point { intensity = 0 })
    close(0, surface(scene, UP), 0)
  end)
end)
