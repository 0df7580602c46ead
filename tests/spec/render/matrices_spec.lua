local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

local VIEW = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, -6, 1 }

-- Returns the matrix from the glFrustum manual page. Without `far`, the far plane is at infinity.
local function frustum(left, right, bottom, top, near, far)
  local width, height = right - left, top - bottom
  local scale = far and -(far + near) / (far - near) or -1
  return {
    2 * near / width, 0, 0, 0,
    0, 2 * near / height, 0, 0,
    (right + left) / width, (top + bottom) / height, scale, -1,
    0, 0, near * (scale - 1), 0,
  }
end

describe("view and projection matrices", function()
  local scene = lepida.scene { sky = lepida.sky(), fog = lepida.fog { half_distance = 9 } }
  scene:add(lepida.object { mesh = lepida.mesh.torus(), position = { 1, 0, 0 } })
  local renderer = pictures.renderer()

  local function draw(camera, width)
    renderer.width, renderer.height, renderer.samples = width or 64, 64, 1
    renderer:draw(scene, camera)
    return renderer:read()
  end

  it("draw the same image as the equivalent camera", function()
    local image = draw(lepida.camera { position = { 0, 1, 6 }, fov = 90 })
    assert.equal(0, (image:compare(draw {
      view = VIEW, projection = frustum(-1, 1, -1, 1, 1, 50),
    }, 1)))
    assert.equal(0, (image:compare(draw { view = VIEW, projection = frustum(-1, 1, -1, 1, 1) }, 1)))
    local ortho = { 0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, -0.1, 0, 0, 0, 0, 1 }
    image = draw(lepida.camera { position = { 0, 1, 6 }, ortho_height = 4 })
    assert.equal(0, (image:compare(draw { view = VIEW, projection = ortho }, 1)))
  end)

  it("may be off-axis, as for stereo or tiled rendering", function()
    local whole = draw { view = VIEW, projection = frustum(-1, 1, -1, 1, 1, 50) }
    local matrices = { view = VIEW, projection = frustum(0, 1, -1, 1, 1, 50) }
    local right = pictures.texture(32, 64, function(x, y) return whole:pixel(32 + x, y) end)
    assert.equal(0, (right:compare(draw(matrices, 32), 1)))
    local origin, direction = renderer:ray(scene, 32, 32, matrices)
    support.near({ 0, 1, 6 }, origin)
    support.near(lepida.vec3(1, 0, -1):normalized(), direction)
  end)

  it("may contain rounding errors", function()
    local infinite = frustum(-1, 1, -1, 1, 1)
    local rounded = {
      view = pictures.with(VIEW, { [4] = 1e-9, [16] = 0.99999994 }),
      projection = pictures.with(infinite, { [11] = 2 ^ -22 - 1 }),
    }
    assert.equal(0, (draw { view = VIEW, projection = infinite }:compare(draw(rounded))))
  end)

  it("may flip the image, as `flip_y` does", function()
    local plain = frustum(-1, 1, -0.5, 1.5, 1, 50)
    local image = draw { view = VIEW, projection = plain }
    local mirrored = pictures.texture(64, 64, function(x, y) return image:pixel(63 - x, y) end)
    local inverted = pictures.texture(64, 64, function(x, y) return image:pixel(x, 63 - y) end)
    local flips_x = { view = VIEW, projection = frustum(1, -1, -0.5, 1.5, 1, 50) }
    local flips_y = { view = VIEW, projection = frustum(-1, 1, 1.5, -0.5, 1, 50) }
    assert.equal(0, (mirrored:compare(draw(flips_x))))
    assert.equal(0, (inverted:compare(draw(flips_y))))
    local flipping = lepida.renderer { width = 64, height = 64, samples = 1, flip_y = true }
    flipping:draw(scene, { view = VIEW, projection = plain })
    assert.equal(0, (inverted:compare(flipping:read())))
    flipping:close()
  end)

  describe("that stretch the world unevenly", function()
    -- A rotation, times a scale of 2, -0.5 and 1.5.
    local TURN = { 0.8, 0.168, -0.576, 0, 0, 0.96, 0.28, 0, 0.6, -0.224, 0.768, 0, 0, 0, -6, 1 }
    local SCALE, stretched = { 2, -0.5, 1.5 }, {}
    for i, value in ipairs(TURN) do
      stretched[i] = value * (SCALE[math.ceil(i / 4)] or 1)
    end
    local PROJECTIONS = {
      frustum(-0.4, 0.5, -0.3, 0.4, 1, 50),
      { 0.4, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, -0.1, 0, 0.1, 0.2, 0, 1 },
    }

    local function picture(view, projection, scale)
      local torus = lepida.scene()
      torus:add(lepida.object {
        mesh = lepida.mesh.torus(), scale = scale, detail = "full",
        material = lepida.material { shading = "unlit" },
      })
      renderer.width, renderer.height, renderer.samples = 64, 64, 1
      renderer:draw(torus, { view = view, projection = projection })
      return renderer:read()
    end

    it("show what stretching the objects does", function()
      for _, projection in ipairs(PROJECTIONS) do
        local expected = picture(TURN, projection, SCALE)
        assert.is_true(pictures.sum(expected, function(r) return r == 255 end) > 200)
        assert.equal(0, (expected:compare(picture(stretched, projection, 1))))
      end
    end)

    local function transform(m, p)
      local result = {}
      for row = 1, 4 do
        result[row] = m[row] * p[1] + m[4 + row] * p[2] + m[8 + row] * p[3] + m[12 + row] * p[4]
      end
      return result
    end

    it("give rays whose points project onto the pixel", function()
      renderer.width, renderer.height = 64, 64
      for _, projection in ipairs(PROJECTIONS) do
        local origin, direction =
          renderer:ray(scene, 8, 16, { view = stretched, projection = projection })
        local last_depth = -math.huge
        for distance = 2, 4, 2 do
          local p = origin + direction * distance
          local clip = transform(projection, transform(stretched, { p.x, p.y, p.z, 1 }))
          support.near({ -0.75, 0.5 }, { clip[1] / clip[4], clip[2] / clip[4] })
          assert.is_true(clip[3] / clip[4] > last_depth)
          last_depth = clip[3] / clip[4]
        end
      end
    end)
  end)

  it("are rejected if they are degenerate or transposed", function()
    local valid = frustum(-1, 1, -1, 1, 1, 50)
    local function transposed(m)
      local result = {}
      for i = 0, 15 do
        result[i + 1] = m[i % 4 * 4 + math.floor(i / 4) + 1]
      end
      return result
    end
    for _, case in ipairs {
      { "view must be a list of 16", nil, valid },
      { "view is singular", pictures.with(VIEW, { 0 }), valid },
      { "view must have a last row", transposed(VIEW), valid },
      { "column by column", VIEW, transposed(valid) },
      { "column by column", VIEW, transposed(VIEW) },
      { "projection is singular", VIEW, pictures.with(valid, { 0 }) },
      { "projection is singular", VIEW, pictures.with(VIEW, { [11] = 0 }) },
      { "projection shows nothing", VIEW, pictures.with(valid, { [12] = 0 }) },
      { "near plane in front of the eye", VIEW, pictures.with(valid, { [15] = 0 }) },
      { "oblique near plane", VIEW, pictures.with(valid, { [7] = 0.3 }) },
      { "NaN", VIEW, pictures.with(valid, { 0 / 0 }) },
    } do
      support.raises(function() draw { view = case[2], projection = case[3] } end, case[1])
    end
  end)
end)
