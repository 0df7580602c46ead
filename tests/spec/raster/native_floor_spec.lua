-- On a software driver, the native rasteriser draws the largest plain rectangle along with its
-- splats. A white texture leaves the rectangle to GL, which must give the same image.
local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

local WHITE = lepida.texture.new { width = 1, height = 1, pixels = "\255\255\255\255" }

local function build(case)
  local scene = lepida.scene { background = "#80b0e0", fog = case.fog, post = case.post }
  scene.camera = lepida.camera(
    pictures.with({ position = { 1, 3, 8 }, target = { 0, 0, 0 } }, case.camera))
  scene:add(lepida.light.sun(pictures.with(
    { direction = { -0.4, -1, -0.3 }, shadows = true, shadow_size = 128 }, case.sun)))
  scene:add(lepida.particles {
    mesh = lepida.mesh.plane {},
    material = lepida.material { color = "#f08030", two_sided = true },
    bursts = { { count = 300 } },
    shape = lepida.shape.box { size = { 8, 3, 8 } },
    start = { lifetime = math.huge, size = 0.3 },
  })
  if case.has_box then
    scene:add(lepida.object { mesh = lepida.mesh.box {}, position = { 3, 0, 0 }, scale = 2 })
  end
  return scene, scene:add(lepida.object(pictures.with({
    mesh = lepida.mesh.plane { size = { 30, 24 }, segments = { 3, 2 } },
    material = lepida.material(pictures.with({ color = "#508030" }, case.material)),
    cast_shadows = false,
  }, case.object)))
end

local function new_renderer(samples)
  return support.closing(
    lepida.renderer { width = 123, height = 77, samples = samples or 1, rasterizer = "cpu" })
end

local function draw(renderer, scene)
  renderer:draw(scene)
  return renderer:read():bytes(), renderer:stats().draw_calls
end

local function count_different(first, second)
  local count = 0
  for i = 1, #first do
    count = count + (math.abs(first:byte(i) - second:byte(i)) > 2 and 1 or 0)
  end
  return count
end

describe("a plain floor among native splats", function()
  for name, case in pairs {
    ["that reaches behind the eye, and past the far plane"] = { camera = { far = 15 } },
    ["that cuts a box, with four samples"] = { samples = 4, has_box = true },
    ["that is tilted and mirrored, in an orthographic view"] = {
      camera = { ortho_height = 12 },
      object = { rotation = { 20, 30, 10 }, scale = { -0.3, 1, 0.4 } },
    },
    ["seen from behind, with PBR, fog and cascades, in HDR"] = {
      material = { shading = "pbr", roughness = 0.4, two_sided = true },
      object = { rotation = { 180, 10, 0 } },
      sun = { shadow_cascades = 2 },
      fog = lepida.fog {},
      post = lepida.post { bloom = 0 },
    },
  } do
    it("looks as GL draws it: one " .. name, function()
      local renderer, scene, floor = new_renderer(case.samples), build(case)
      local native, calls = draw(renderer, scene)
      floor.material.texture = WHITE
      local triangles, more_calls = draw(renderer, scene)
      -- A pixel's centre may be just inside an edge for one, and just outside for the other.
      assert.is_true(count_different(native, triangles) <= 12)
      local has_sample_layers = case.samples and renderer.driver:find "OpenGL ES"
      if renderer.driver:find "llvmpipe" and not has_sample_layers then
        assert.equal(calls + 1, more_calls)
      end
    end)
  end

  it("is not seen from behind if it has one side", function()
    local renderer, scene, floor = new_renderer(), build { object = { rotation = { 180, 0, 0 } } }
    local with = draw(renderer, scene)
    floor.visible = false
    assert.equal(0, count_different(with, (draw(renderer, scene))))
  end)

  it("hides a later object that is in exactly its place", function()
    local renderer, scene, floor = new_renderer(), build {}
    local alone = draw(renderer, scene)
    scene:add(lepida.object {
      mesh = floor.mesh, material = lepida.material { color = "#ff00ff" }, cast_shadows = false,
    })
    assert.is_true(count_different(alone, (draw(renderer, scene))) <= 12)
  end)

  it("looks as GL draws it with a smaller plane in its own", function()
    for _, rotation in ipairs { { 0, 0, 0 }, { 20, 30, 10 } } do
      local renderer, scene, floor = new_renderer(), build { object = { rotation = rotation } }
      scene:add(lepida.object {
        mesh = lepida.mesh.plane { size = 4 }, material = lepida.material { color = "#ff00ff" },
        rotation = rotation, cast_shadows = false,
      })
      local plain = draw(renderer, scene)
      floor.material.texture = WHITE
      assert.is_true(count_different(plain, (draw(renderer, scene))) <= 12)
    end
  end)

  it("has the same bytes at any thread count and SIMD level", function()
    finally(function() lepida.configure {} end)
    for _, samples in ipairs { 1, 4 } do
      local renderer, scene = new_renderer(samples), build { has_box = true }
      lepida.configure {}
      local fast = draw(renderer, scene)
      lepida.configure { threads = 1, simd = "scalar" }
      assert.is_true(fast == draw(renderer, scene))
    end
  end)
end)
