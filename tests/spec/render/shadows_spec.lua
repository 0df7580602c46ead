local lepida = require "lepida"
local pictures = require "pictures"

local disc = pictures.disc(128)

-- Returns a scene with a white floor and the camera below the caster, so only its shadow shows.
local function stage(caster, sun)
  local floor = pictures.object({}, { mesh = lepida.mesh.plane { size = 8 } })
  local light = lepida.light.sun(pictures.with(
    { direction = { 0, -1, 0 }, shadows = true, shadow_size = 256 }, sun))
  local scene = pictures.stage { floor, caster, light, color_space = "gamma" }
  scene.camera.position = { 0, 0.5, 0 }
  return scene, floor
end

local function shaded_area(scene, lit)
  return pictures.area(pictures.draw(scene, 96), function(r)
    return 1 - r / (lit or 255)
  end)
end

for _, kind in ipairs { "object", "particle" } do
  for _, detail in ipairs(pictures.DETAILS) do
    describe(("the shadow of one %s in %s detail"):format(kind, detail), function()
      local function caster(material, options)
        return pictures[kind](material,
          pictures.with({ position = { 0, 2, 0 }, detail = detail }, options))
      end

      it("has the cutout's outline and follows the wings", function()
        local wings = lepida.effect.flap { x_amplitude = 0, y_amplitude = 0.5, y_frequency = 0 }
        local material = { texture = disc, cutoff = 0.5, two_sided = true, effects = { wings } }
        local scene = stage(caster(material))
        local image = pictures.draw(scene)
        assert.near(math.pi / 4, shaded_area(scene), 0.02)
        assert.equal(0, pictures.at(image, 0.3, 0.3)[1])
        assert.equal(255, pictures.at(image, 0.45, 0.45)[1])

        -- Under a sun at 45 degrees, a point lifted by h has its shadow h further along Z.
        scene = stage(caster(material, { position = { 0, 2, -2 } }), { direction = { 0, -1, 1 } })
        for time, side in pairs { [math.pi / 2] = 1, [3 * math.pi / 2] = -1 } do
          scene:seek(time)
          image = pictures.draw(scene)
          for _, x in ipairs { -0.4, 0.4 } do
            assert.equal(0, pictures.at(image, x, 0.42 * side)[1])
            assert.near(255 / math.sqrt(2), pictures.at(image, x, -0.2 * side)[1], 2)
          end
        end
      end)

      it("falls into the view from far outside it", function()
        local scene = stage(caster({}, { position = { -30, 30, 0 } }), { direction = { 1, -1, 0 } })
        assert.near(1, shaded_area(scene, 180), 0.04)
        assert.equal(1, select(2, pictures.draw(scene)).culled)
      end)

      it("is not cast or received when the corresponding flag is false", function()
        local node = caster {}
        local scene, floor = stage(node)
        assert.near(1, shaded_area(scene), 0.03)
        for flag, owner in pairs { cast_shadows = node, visible = node, receive_shadows = floor } do
          owner[flag] = false
          assert.equal(0, shaded_area(scene), flag)
          owner[flag] = true
        end
      end)

      it("causes no shadow acne on the slopes that cast it", function()
        local wave = lepida.effect.wobble { amplitude = 0.08, frequency = 4 }
        local mesh = lepida.mesh.plane { size = 2.5, segments = 24 }
        local sun = lepida.light.sun { direction = { 1, -0.7, 0.4 }, shadow_size = 256 }
        local scene = pictures.stage {
          caster({ effects = { wave } }, { mesh = mesh, position = { 0, 0, 0 } }), sun,
        }
        local unshadowed = pictures.draw(scene)
        sun.shadows = true
        local image, stats = pictures.draw(scene)
        assert.is_true(stats.shadow_triangles > 0)
        assert.equal(0, pictures.differing(unshadowed, image, 2))
      end)
    end)
  end
end

describe("a shadow", function()
  local function quad(material, options)
    return pictures.object(material or {}, pictures.with({ position = { 0, 2, 0 } }, options))
  end

  it("has an edge that is filtered over several texels", function()
    local image = pictures.draw(stage(quad(), { shadow_size = 32 }), 128)
    local last, shades = 255, 0
    for x = 0, 63 do
      local gray = image:pixel(x, 64)
      assert.is_true(gray <= last)
      last, shades = gray, shades + (gray < last and 1 or 0)
    end
    -- A texel is about 3 pixels wide, which is all that one bilinear tap would blend over.
    assert.equal(0, last)
    assert.is_true(shades >= 6, shades)
  end)

  it("blocks only its own sun's diffuse and specular light", function()
    local scene, floor = stage(quad())
    scene.ambient = 0.2
    scene:add(lepida.light.sun { direction = { 0, -1, 0 }, intensity = 0.1 })
    floor.material.shading = "phong"
    assert.near(255 * (0.2 + 0.1 + 0.1), pictures.at(pictures.draw(scene), 0, 0)[1], 2)
  end)

  it("is cast by each of two suns", function()
    local scene = stage(quad({}, { scale = 0.5 }), { direction = { 7, -24, 0 }, intensity = 0.25 })
    scene:add(lepida.light.sun { direction = { -7, -24, 0 }, intensity = 0.5, shadows = true })
    local image = pictures.draw(scene)
    for x, light in pairs { [-0.58] = 0.25, [0] = 0.75, [0.58] = 0.5 } do
      assert.near(255 * 0.96 * light, pictures.at(image, x, 0)[1], 2)
    end
  end)

  it("has the holes that a fragment hook makes", function()
    local half = lepida.effect.define {
      name = "half",
      fragment = "void shade(inout Surface s) { s.color.a = s.uv.x; }",
    }
    assert.near(0.25, shaded_area((stage(quad { cutoff = 0.75, effects = { half {} } }))), 0.02)
  end)

  it("falls on a small particle from this frame's casters, not the last one's", function()
    local swarm = pictures.particle({}, { position = { 0, 0.2, 0 }, start = { size = 0.1 } })
    local caster = quad()
    local scene = stage(caster)
    scene:add(swarm)
    for frame = 0, 41 do
      pictures.use_rasterizer(frame <= 20 and "compute" or "cpu")
      caster.position = { frame % 2, 2, 0 }
      assert.equal(frame % 2 * 255, pictures.at(pictures.draw(scene), 0, 0)[1])
    end
    caster.position, swarm.receive_shadows = { 0, 2, 0 }, false
    for _, rasterizer in ipairs { "compute", "cpu" } do
      pictures.use_rasterizer(rasterizer)
      assert.equal(255, pictures.at(pictures.draw(scene), 0, 0)[1])
    end
  end)

  it("is sampled at the deformed position, even with normals = rest", function()
    local lift = lepida.effect.wobble { amplitude = 3, frequency = 0 }
    local options = { position = { 0, 0, 0 }, custom = { phase = math.pi / 2 } }
    local scene = stage(quad())
    scene:add(quad({ normals = "rest", effects = { lift } }, options))
    scene.camera.position = { 0, 10, 0 }
    assert.equal(255, pictures.at(pictures.draw(scene), 0, 0)[1])
  end)

  it("follows an effect that declares no reach, sideways and far towards the sun", function()
    local shift = lepida.effect.define {
      name = "shift",
      vertex = "void deform(inout Vertex v) { v.position += vec3(0.5, 40.0, 0.0); }",
    }
    local scene = stage(quad({ effects = { shift {} } }, { position = { -0.5, 2, 0 } }))
    assert.near(1, shaded_area(scene), 0.05)
  end)
end)
