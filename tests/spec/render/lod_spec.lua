local lepida = require "lepida"
local pictures = require "pictures"

-- These tests identify LODs by triangle count, so the compute rasteriser is off. See splats_spec.
pictures.renderer().compute = false

local function stats(scene, size)
  return select(2, pictures.draw(scene, size))
end

local function perspective(scene, height)
  scene.camera = lepida.camera { position = { 0, height, 0 }, target = { 0, 0, 0 } }
  return scene
end

local function wobbling(amplitude, frequency)
  local wave = lepida.effect.wobble { amplitude = amplitude, frequency = frequency }
  return { shading = "unlit", two_sided = true, effects = { wave } }
end

local function bare_quad()
  return lepida.mesh.new(lepida.mesh.plane { segments = 1 }:data())
end

for _, kind in ipairs { "object", "particle" } do
  local make = pictures[kind]

  describe("one " .. kind, function()
    it("in full detail has the mesh's triangles at any distance", function()
      local node = make(wobbling(0.1, 1), { mesh = lepida.mesh.plane {}, detail = "full" })
      local scene = pictures.stage { node }
      for _, height in ipairs { 1, 300 } do
        assert.equal(200, stats(perspective(scene, height)).triangles)
      end
    end)

    it("in auto detail is coarser when far and finer when near", function()
      local node = make(wobbling(0.1, 1), { mesh = lepida.mesh.plane {}, detail = "auto" })
      local scene = pictures.stage { node }
      assert.equal(2, stats(perspective(scene, 300), 128).triangles)
      local near = stats(perspective(scene, 1), 128).triangles
      assert.is_true(near > 200)
      node.edge_length = 20
      assert.is_true(stats(scene, 128).triangles < near / 4)
      node.material.effects = {}
      assert.equal(2, stats(scene, 128).triangles)
    end)

    it("is tessellated by Unity's edge-length rule", function()
      pictures.needs "tessellation"
      -- All three edges are sqrt(3) long and have their midpoints sqrt(4.25) from the camera.
      local y = math.sqrt(3) / 2
      local positions = { { 0, 0, 1 }, { y, 0, -0.5 }, { -y, 0, -0.5 } }
      local mesh = lepida.mesh.new { positions = positions, indices = { 1, 2, 3 } }
      local node = make({}, { mesh = mesh, detail = "tessellate" })
      local scene = perspective(pictures.stage { node }, 2)
      -- Odd spacing rounds a factor up to an odd n, which makes (3n^2 - 1) / 2 triangles.
      for factor, n in pairs { [0.5] = 1, [2.95] = 3, [3.05] = 5, [8.9] = 9, [9.1] = 11 } do
        node.edge_length = math.sqrt(3) * 64 / (factor * math.sqrt(4.25))
        assert.equal(math.floor((3 * n * n - 1) / 2), stats(scene, 64).triangles)
      end
      scene:add(lepida.light.sun { shadows = true, shadow_size = 16 })
      scene:add(pictures.object({}, { position = { 0, -1, 0 }, scale = 9, cast_shadows = false }))
      local both = stats(scene, 64)
      assert.equal(both.triangles - both.shadow_triangles - 2, both.shadow_triangles)
    end)

    for _, detail in ipairs(pictures.DETAILS) do
      it("that is a four-vertex quad folds at its body in " .. detail .. " detail", function()
        local wings = lepida.effect.flap { x_amplitude = 0, y_frequency = 0 }
        local material = { shading = "unlit", two_sided = true, effects = { wings } }
        for _, mesh in ipairs { lepida.mesh.plane { segments = 1 }, bare_quad() } do
          local scene = pictures.stage { make(material, { mesh = mesh, detail = detail }) }
          scene:seek(math.pi / 2)
          -- Seen at 45 degrees from behind, the V is a chevron with its point at the bottom.
          scene.camera.position = { 0, 5, -5 }
          local image = pictures.draw(scene)
          for _, probe in ipairs { { 0, -0.3, 255 }, { 0, 0.5, 0 }, { 0.45, 0.6, 255 },
            { -0.45, 0.6, 255 }, { 0.45, -0.2, 0 } } do
            assert.equal(probe[3], pictures.at(image, probe[1], probe[2])[4])
          end
        end
      end)
    end

    for _, detail in ipairs { "auto", "tessellate" } do
      it("that is a quad wobbles like a fine grid in " .. detail .. " detail", function()
        local function render(mesh, mode)
          local material = pictures.with(wobbling(0.15, 9), { shading = "lambert" })
          local scene = pictures.stage { make(material, { mesh = mesh, detail = mode }) }
          scene.camera = lepida.camera { position = { 0, 1, -1 }, target = { 0, 0, 0 } }
          return (pictures.draw(scene, 128))
        end
        local fine = render(lepida.mesh.plane { segments = 100 }, "full")
        assert.is_true(pictures.differing(fine, render(bare_quad(), "full"), 32) > 1500)
        for _, mesh in ipairs { lepida.mesh.plane { segments = 1 }, bare_quad() } do
          assert.near(0, pictures.differing(fine, render(mesh, detail), 32), 0.02 * 128 ^ 2)
        end
      end)
    end

    it("outside the view is culled, unless its effect can move it into view", function()
      local custom = { phase = math.pi / 2 }
      local node = make(wobbling(0.1, 0), { position = { 0, -3, 0 }, custom = custom })
      local scene = pictures.stage { node }
      scene.camera.position = { 0, 0.5, -5 }
      local outside = stats(scene)
      assert.same({ 0, 1, 0 }, { outside.drawn, outside.culled, outside.triangles })
      node.material.effects[1].amplitude = 3
      assert.is_true(pictures.area((pictures.draw(scene))) > 0.05)
    end)

    it("is culled by the reach that its effect declares, and never without one", function()
      local definition = {
        name = "slide",
        uniforms = { amount = 1 },
        custom = { factor = 1 },
        vertex = "void deform(inout Vertex v) { v.position.x += amount * factor; }",
      }
      local function drawn(amount, reach)
        local slide = lepida.effect.define(pictures.with(definition, { reach = reach }))
        local node = make({ effects = { slide { amount = amount } } },
          { position = { 6, 0, 0 }, custom = { factor = -3 } })
        local image, counts = pictures.draw(pictures.stage { node })
        return { counts.drawn, pictures.area(image) }
      end
      assert.same({ 0, 0 }, drawn(1, { "amount", "factor" }))
      assert.same({ 1, 1 }, drawn(2, { "amount", "factor" }))
      assert.same({ 1, 0 }, drawn(1))
      assert.same({ 1, 1 }, drawn(2))
    end)
  end)
end

describe("a swarm", function()
  it("culls particles individually, and draws the rest at the correct positions", function()
    for _, detail in ipairs(pictures.DETAILS) do
      local swarm = pictures.particle({}, { bursts = {}, detail = detail })
      local scene = pictures.stage { swarm }
      for i = 0, 48 * 48 - 1 do
        local position = { (i % 48 - 23.5) / 8, 0, (math.floor(i / 48) - 23.5) / 8 }
        swarm:emit { position = position, size = 1 / 16 }
      end
      local image, counts = pictures.draw(scene)
      assert.same({ 16 * 16, 48 * 48 - 16 * 16 }, { counts.drawn, counts.culled })
      assert.equal(1, pictures.area(image))
    end
  end)

  it("selects the shadow pass LOD by the shadow map's texel size", function()
    local sun = lepida.light.sun { direction = { 0, -1, 0 }, shadows = true, shadow_size = 16 }
    local floor = pictures.object({}, { position = { 0, -1, 0 }, scale = 4, cast_shadows = false })
    local scene = pictures.stage { pictures.particle(wobbling(0.1, 1)), floor, sun }
    local coarse = stats(scene)
    sun.shadow_size = 512
    local fine = stats(scene)
    local color = coarse.triangles - coarse.shadow_triangles
    assert.equal(color, fine.triangles - fine.shadow_triangles)
    assert.is_true(coarse.shadow_triangles > 0 and coarse.shadow_triangles < color / 2)
    assert.is_true(fine.shadow_triangles > 2 * color)
  end)
end)
