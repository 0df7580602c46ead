local lepida = require "lepida"
local pictures = require "pictures"

local SIZE = 96
local PIXEL = pictures.SPAN / SIZE

-- Returns a scene with a white floor under a sun, and a camera that sees only the floor.
local function stage(casters, sun, floor_material)
  local floor = pictures.object(floor_material or {}, { mesh = lepida.mesh.plane { size = 40 } })
  local light = lepida.light.sun(pictures.with(
    { direction = { 0, -1, 0 }, shadows = true, shadow_size = 256 }, sun))
  local scene = pictures.stage { floor, light, color_space = "gamma" }
  scene.camera.position, scene.camera.near = { 0, 0.02, 0 }, 0.001
  for _, caster in ipairs(casters) do
    scene:add(caster)
  end
  return scene, light
end

-- Returns a horizontal strip from x = `left` to `right`, which is long along Z.
local function strip(left, right, height, z)
  return pictures.object({}, {
    position = { (left + right) / 2, height, z or 0 }, scale = { right - left, 1, 20 },
  })
end

-- Returns the mean of a channel, from 0 to 1, in the column of pixels at x, and the column's own x.
local function column_at(image, x, channel)
  local column, sum = math.floor((pictures.SPAN / 2 - x) / PIXEL), 0
  for row = 0, SIZE - 1 do
    sum = sum + select(channel or 1, image:pixel(column, row))
  end
  return sum / SIZE / 255, pictures.SPAN / 2 - (column + 0.5) * PIXEL
end

-- Returns the fraction of a disc that is beyond a line at `offset` from its centre.
local function segment(offset, radius)
  local t = math.max(-1, math.min(1, offset / radius))
  return (math.acos(t) - t * math.sqrt(1 - t * t)) / math.pi
end

local function radius_of(distance, angle)
  return distance * math.tan(math.rad(angle) / 2)
end

-- Checks the shadow of a caster that covers x > 0 against the visible part of the sun's disc.
local function assert_edge(image, radius, lit, tolerance)
  for step = -5, 5 do
    local gray, x = column_at(image, radius * step / 4)
    assert.near(segment(x, radius), gray / (lit or 1), tolerance or 0.03, "at x = " .. x)
  end
end

describe("the penumbra of a sun with an angle", function()
  for _, case in ipairs { { 0.53, 40 }, { 2, 10 }, { 2, 30 }, { 8, 3 }, { 20, 1 }, { 20, 4 } } do
    local angle, height = table.unpack(case)
    it(("is 2 d tan(angle / 2) wide at %g degrees and d = %g"):format(angle, height), function()
      local scene = stage({ strip(0, 10, height) }, { angle = angle })
      assert_edge(pictures.draw(scene, SIZE), radius_of(height, angle))
    end)
  end

  it("follows the distance along the light under a low sun", function()
    local scene = stage({ strip(0, 10, 2, -4) }, { angle = 8, direction = { 0, -1, 2 } })
    assert_edge(pictures.draw(scene, SIZE), radius_of(2 * math.sqrt(5), 8), 1 / math.sqrt(5), 0.04)
  end)

  it("is as wide on a wall under a setting sun", function()
    local function upright(options)
      return pictures.object({}, pictures.with({ rotation = { -90, 0, 0 } }, options))
    end
    local scene = stage({
      upright { position = { 0, 5, 0 }, scale = 10 },
      upright { position = { 5, 6, -10 }, scale = 10 },
    }, { angle = 4, direction = { 0, -0.1, 1 } })
    scene.camera = lepida.camera {
      position = { 0, 5, -1 }, target = { 0, 5, 0 }, ortho_height = pictures.SPAN,
    }
    assert_edge(pictures.draw(scene, SIZE), radius_of(10, 4), nil, 0.04)
  end)

  it("follows a curve, from the hard shadow of an angle of 0", function()
    local angle = lepida.curve { { 0, 0 }, { 1, 10 } }
    local scene = stage({ strip(0, 10, 3) }, { angle = angle })
    local image = pictures.draw(scene, SIZE)
    assert.same({ 1, 0 }, { column_at(image, -0.04), (column_at(image, 0.04)) })
    scene:seek(1)
    assert_edge(pictures.draw(scene, SIZE), radius_of(3, 10))
  end)

  it("is the same in every cascade, and between them", function()
    local sun = { angle = 8, shadow_cascades = 3, shadow_size = 200 }
    for _, distance in ipairs { 0.03, 0.066, 0.1, 0.2, 1 } do
      local scene = stage({ strip(0, 10, 3) }, pictures.with(sun, { shadow_distance = distance }))
      assert_edge(pictures.draw(scene, SIZE), radius_of(3, 8))
    end
  end)

  it("belongs to its own sun", function()
    local scene = stage({ strip(0, 10, 3) }, { color = "#00ff00", shadow_size = 512 })
    scene:add(lepida.light.sun {
      direction = { 0, -1, 0 }, color = "#ff0000", shadows = true, shadow_size = 256, angle = 10,
    })
    local image = pictures.draw(scene, SIZE)
    assert_edge(image, radius_of(3, 10))
    assert.same({ 1, 0 }, { column_at(image, -0.04, 2), (column_at(image, 0.04, 2)) })
  end)

  it("reaches into the view from a caster outside it", function()
    local image = pictures.draw(stage({ strip(1.1, 10, 4) }, { angle = 20 }), SIZE)
    local gray, x = column_at(image, 0.99)
    assert.near(segment(x - 1.1, radius_of(4, 20)), gray, 0.03)
  end)

  it("lets no light into the umbra at the edge of the view", function()
    local image = pictures.draw(stage({ strip(-10, 10, 9) }, { angle = 20 }), SIZE)
    assert.equal(0, pictures.sum(image, function(r) return r end))
  end)

  it("fades the shadow of a thin caster, and keeps the light that it blocks", function()
    for _, height in ipairs { 2, 8 } do
      local image = pictures.draw(stage({ strip(-0.04, 0.04, height) }, { angle = 10 }), SIZE)
      local radius = radius_of(height, 10)
      assert.near(2 * segment(0.04, radius), column_at(image, 0), 0.03)
      assert.near(0.08 * 2, pictures.area(image, function(r) return 1 - r / 255 end), 0.02)
    end
  end)

  it("leaves a shadow sharp near its caster, inside the penumbra of a higher one", function()
    local scene = stage({ strip(0, 10, 6), strip(-0.5, -0.3, 0.05) }, { angle = 14 })
    local image = pictures.draw(scene, SIZE)
    for _, beside in ipairs { -0.55, -0.25 } do
      local gray, x = column_at(image, beside)
      assert.near(segment(x, radius_of(6, 14)), gray, 0.05)
    end
    assert.same({ 0, 0 }, { column_at(image, -0.45), (column_at(image, -0.35)) })
  end)

  it("has little noise", function()
    local image = pictures.draw(stage({ strip(0, 10, 4) }, { angle = 20 }), SIZE)
    local mean, squares = column_at(image, 0), 0
    for row = 0, SIZE - 1 do
      squares = squares + (image:pixel(math.floor(SIZE / 2), row) / 255 - mean) ^ 2
    end
    assert.is_true(math.sqrt(squares / SIZE) < 0.025)
  end)

  it("falls on a shadow catcher", function()
    local scene = stage({ strip(0, 10, 3) }, { angle = 10 }, { shading = "shadow_catcher" })
    local image = pictures.draw(scene, SIZE)
    for _, offset in ipairs { -0.15, 0, 0.15 } do
      local alpha, x = column_at(image, offset, 4)
      assert.near(1 - segment(x, radius_of(3, 10)), alpha, 0.03)
    end
  end)

  it("falls on small particles", function()
    local scene = stage({ strip(0, 10, 4) }, { angle = 20 })
    scene:add(pictures.particle({ color = "#00ff00" }, {
      position = { 0, 0.01, 0 },
      shape = lepida.shape.box { size = { 2, 0, 2 } },
      bursts = { { time = 0, count = 30000 } },
      start = { lifetime = math.huge, size = 0.04 },
      cast_shadows = false,
    }))
    for _, rasterizer in ipairs { "compute", "cpu" } do
      pictures.use_rasterizer(rasterizer)
      local image = pictures.draw(scene, SIZE)
      assert.equal(0, column_at(image, -0.9))
      for step = -4, 4 do
        local green, x = column_at(image, step * 0.2, 2)
        assert.near(segment(x, radius_of(4, 20)), green, 0.06)
      end
    end
  end)
end)

describe("a sun with an angle", function()
  it("causes no acne on a curved, translucent sheet, from either side", function()
    local wave = lepida.effect.wobble { amplitude = 0.05, frequency = 4 }
    local sheet = pictures.object({ effects = { wave }, two_sided = true, translucency = 1 },
      { mesh = lepida.mesh.plane { size = 2.5, segments = 24 } })
    for _, y in ipairs { -0.7, 0.7 } do
      local sun = lepida.light.sun { direction = { 1, y, 0.4 }, shadow_size = 256, angle = 20 }
      local scene = pictures.stage { sheet, sun }
      local unshadowed = pictures.draw(scene)
      sun.shadows = true
      assert.equal(0, pictures.differing(unshadowed, pictures.draw(scene), 2))
      scene:remove(sheet)
    end
  end)

  it("rejects one that no disc has", function()
    for _, angle in ipairs { -1, 180 } do
      assert.error_matches(function() lepida.light.sun { angle = angle } end, "angle")
    end
  end)
end)
