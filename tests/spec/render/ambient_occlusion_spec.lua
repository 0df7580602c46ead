local lepida = require "lepida"
local pictures = require "pictures"

local SIZE = 96

local function post(options)
  return lepida.post(pictures.with({
    ambient_occlusion = 1, ambient_occlusion_distance = 100, tone_mapping = "none", bloom = 0,
  }, options))
end

-- Returns a white floor under white ambient light, in which a pixel shows its visibility.
local function stage(nodes, floor_material)
  local floor = pictures.object(floor_material or {}, { mesh = lepida.mesh.plane { size = 40 } })
  local sun = lepida.light.sun { direction = { 0, -1, 0 }, intensity = 0 }
  local scene = pictures.stage(pictures.with(
    { floor, sun, ambient = 1, color_space = "gamma", post = post() }))
  for _, node in ipairs(nodes) do
    scene:add(node)
  end
  return scene, sun, floor
end

-- Returns a wall along X, whose face is at z = 0 and faces -Z.
local function wall()
  return pictures.object({},
    { mesh = lepida.mesh.box {}, position = { 0, 10, 0.5 }, scale = { 40, 20, 1 } })
end

-- Looks into the corner between the floor and the wall, which is then the image's middle row.
local function face_corner(scene)
  scene.camera = lepida.camera { position = { 0, 3, -3 }, target = { 0, 0, 0 }, fov = 40 }
  return scene
end

-- Returns the mean red, green and blue, from 0 to 1, of the middle of a row.
local function row_mean(image, row)
  local sum = { 0, 0, 0 }
  for x = math.floor(SIZE / 2) - 8, math.floor(SIZE / 2) + 7 do
    for channel = 1, 3 do
      sum[channel] = sum[channel] + select(channel, image:pixel(x, row)) / 255 / 16
    end
  end
  return table.unpack(sum)
end

local NEAR_CORNER = math.floor(SIZE / 2) + 1

-- Returns how many pixels ambient occlusion changes.
local function changed(scene, samples)
  local occluded = pictures.draw(scene, SIZE, samples)
  scene.post.ambient_occlusion = 0
  return pictures.differing(occluded, pictures.draw(scene, SIZE, samples), 1)
end

describe("ambient occlusion", function()
  for _, is_orthographic in ipairs { false, true } do
    local camera = is_orthographic and "an orthographic camera" or "a perspective camera"

    it("halves the light in a right-angled corner, for " .. camera, function()
      for _, samples in ipairs { 1, 4 } do
        local scene = face_corner(stage { wall() })
        scene.camera.ortho_height = is_orthographic and 3 or nil
        local image = pictures.draw(scene, SIZE, samples)
        assert.near(0.5, row_mean(image, NEAR_CORNER), 0.08)
        assert.near(0.5, row_mean(image, SIZE - 1 - NEAR_CORNER), 0.08)
      end
    end)

    it("leaves a plane as it is, up to the horizon, for " .. camera, function()
      for _, samples in ipairs { 1, 4 } do
        local scene, _, floor = stage {}
        floor.scale, scene.ambient = 50, 0.8
        scene.camera = lepida.camera {
          position = { 1, 1.5, -6 }, target = { 0, 0, 0 }, up = { 0.3, 1, 0 },
          ortho_height = is_orthographic and 2 or nil,
        }
        assert.equal(0, changed(scene, samples))
      end
    end)
  end

  it("takes (r / d)^3 of the light from the ground at d from a sphere's centre", function()
    local RADIUS = 0.3
    local ball = pictures.object({},
      { mesh = lepida.mesh.sphere { radius = RADIUS }, position = { 0, RADIUS, 0 } })
    local image = pictures.draw(stage { ball }, SIZE)
    for _, offset in ipairs { 0.36, 0.5, 0.7 } do
      local sum = 0
      for i = 1, 32 do
        local angle = i * math.pi / 16
        sum = sum + pictures.at(image, offset * math.cos(angle), offset * math.sin(angle))[1] / 255
      end
      assert.near(1 - (RADIUS ^ 2 / (RADIUS ^ 2 + offset ^ 2)) ^ 1.5, sum / 32, 0.06)
    end
  end)

  it("raises the visibility to the power of its strength", function()
    local scene = face_corner(stage { wall() })
    local once = row_mean(pictures.draw(scene, SIZE), NEAR_CORNER)
    scene.post.ambient_occlusion = 2
    assert.near(once * once, row_mean(pictures.draw(scene, SIZE), NEAR_CORNER), 0.01)
  end)

  it("draws no halo round what is farther from the background than its distance", function()
    local scene = stage { pictures.object({}, { position = { 0, 1.1, 0 } }) }
    scene.post.ambient_occlusion_distance = 1
    assert.equal(0, changed(scene))
    scene.post = post { ambient_occlusion_distance = 4 }
    assert.is_true(changed(scene) > 0)
  end)

  for _, shading in ipairs { "lambert", "phong", "pbr" } do
    it(("darkens neither sunlight nor emission, with %s shading"):format(shading), function()
      local scene, sun = stage({ wall() }, { shading = shading, emissive = "#008000" })
      scene.ambient_color, sun.color, sun.intensity = "#0000c0", "#ff0000", 0.5
      local red, green, blue = row_mean(pictures.draw(face_corner(scene), SIZE), NEAR_CORNER)
      scene.post.ambient_occlusion = 0
      local plain = { row_mean(pictures.draw(scene, SIZE), NEAR_CORNER) }
      assert.near(plain[1], red, 0.004)
      assert.near(plain[2], green, 0.004)
      assert.near(0.5, blue / plain[3], 0.08)
    end)
  end

  it("darkens the sky's reflection in a Phong surface", function()
    local mirror = { shading = "phong", color = "#000000", specular_color = "#ffffff" }
    local scene = face_corner(stage({ wall() }, mirror))
    local grey = pictures.texture(8, 4, function() return 200, 200, 200, 255 end)
    scene.sky = lepida.sky { texture = grey }
    local _, _, occluded = row_mean(pictures.draw(scene, SIZE), NEAR_CORNER)
    scene.post.ambient_occlusion = 0
    local _, _, open = row_mean(pictures.draw(scene, SIZE), NEAR_CORNER)
    assert.near(0.5, occluded / open, 0.08)
  end)

  it("darkens neither unlit surfaces nor fog", function()
    local scene = face_corner(stage({ wall() }, { shading = "unlit" }))
    assert.near(1, row_mean(pictures.draw(scene, SIZE), NEAR_CORNER), 0.004)
    scene = face_corner(stage { wall() })
    scene.fog = lepida.fog { color = "#ffffff", start = 0, half_distance = math.sqrt(18) }
    assert.near(0.5 + 0.5 * 0.5, row_mean(pictures.draw(scene, SIZE), NEAR_CORNER), 0.05)
  end)

  it("is the same under depth of field", function()
    local scene = face_corner(stage { wall() })
    local row = NEAR_CORNER + 12 -- where a blur leaves the even gradient as it is
    local sharp = row_mean(pictures.draw(scene, SIZE), row)
    scene.camera.f_stop, scene.camera.focus = 1, 0.5
    assert.near(sharp, row_mean(pictures.draw(scene, SIZE), row), 0.02)
  end)

  it("keeps the alpha of the image", function()
    local scene, _, floor = stage { wall() }
    floor.visible = false
    local image = pictures.draw(face_corner(scene), SIZE, 4)
    assert.equal(255, select(4, image:pixel(math.floor(SIZE / 2), 10)))
    assert.equal(0, select(4, image:pixel(math.floor(SIZE / 2), SIZE - 10)))
  end)

  for _, size in ipairs { 0.04, 0.3 } do
    it(("darkens only the ambient light of particles of size %g"):format(size), function()
      local carpet = pictures.particle({ emissive = "#008000" }, {
        shape = lepida.shape.box { size = { 4, 0, 4 } },
        bursts = { { time = 0, count = math.floor(100 / size ^ 2) } },
        start = { lifetime = math.huge, size = size },
      })
      local scene, sun, floor = stage { wall(), carpet }
      floor.visible = false
      scene.ambient_color, sun.color, sun.intensity = "#0000ff", "#ff0000", 0.5
      for _, rasterizer in ipairs { "triangles", "compute", "cpu" } do
        pictures.use_rasterizer(rasterizer)
        local red, green, blue = row_mean(pictures.draw(face_corner(scene), SIZE), NEAR_CORNER)
        assert.near(0.5, red, 0.02)
        assert.near(0.5, green, 0.02)
        assert.near(0.5, blue, 0.08)
      end
    end)
  end
end)
