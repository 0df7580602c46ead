-- The native rasteriser covers the samples that triangles do, however the work is divided.
local lepida = require "lepida"
local pictures = require "pictures"

local function unlit(changes)
  return lepida.material(pictures.with({ shading = "unlit" }, changes))
end

-- Returns a swarm of coloured tetrahedra, whose triangles are from 1 to 20 pixels long.
local function tetrahedra(count, changes)
  return lepida.particles(pictures.with({
    mesh = lepida.mesh.new {
      positions = { { 0, 0.5, 0 }, { -0.4, -0.2, 0.3 }, { 0.4, -0.2, 0.3 }, { 0, -0.2, -0.5 } },
      indices = { 1, 2, 3, 1, 3, 4, 1, 4, 2, 2, 4, 3 },
    },
    material = unlit(),
    bursts = { { time = 0, count = count } },
    shape = lepida.shape.box { size = { 12, 12, 2 }, direction = "random" },
    start = {
      lifetime = math.huge, speed = 0.1,
      size = lepida.range(0.05, 0.6), color = lepida.range("#ff0040", "#00ffc0"),
    },
  }, changes))
end

local function scene_of(...)
  local scene = lepida.scene { seed = 3, background = { 0.5, 0.7, 0.9 } }
  scene.camera = lepida.camera { position = { 0, 0, 8 }, target = { 0, 0, 0 } }
  for _, node in ipairs { ... } do
    scene:add(node)
  end
  return scene
end

-- Returns the image, and the numbers of particles that the CPU and the compute shader drew.
local function draw(scene, rasterizer, samples, width, height)
  local renderer = pictures.renderer()
  pictures.use_rasterizer(rasterizer)
  renderer.width, renderer.height, renderer.samples = width or 131, height or 99, samples or 1
  renderer:draw(scene)
  local native, computed = 0, 0
  for _, level in ipairs(renderer:stats().levels) do
    native = native + (level.cpu and level.drawn or 0)
    computed = computed + (level.compute and not level.cpu and level.drawn or 0)
  end
  return renderer:read(), native, computed
end

-- GL snaps vertices to 1/256 of a pixel, which moves a few samples across an edge.
local function assert_like_triangles(scene, samples, share, ...)
  local image, native = draw(scene, "cpu", samples, ...)
  local differing = pictures.differing(image, (draw(scene, "triangles", samples, ...)), 2)
  assert.is_true(native > 0)
  assert.is_true(differing <= share * image.width * image.height, differing .. " pixels differ")
end

describe("the native rasteriser", function()
  local defaults = lepida.info()
  after_each(function() lepida.configure { simd = defaults.simd, threads = defaults.threads } end)

  for name, change in pairs {
    ["in perspective"] = function() end,
    ["in an orthographic view"] = function(scene) scene.camera.ortho_height = 9 end,
    ["in an HDR frame"] = function(scene) scene.post = lepida.post { bloom = 0 } end,
    ["under a sky"] = function(scene) scene.sky = lepida.sky {} end,
    ["through a wall"] = function(scene)
      scene:add(pictures.object({ shading = "unlit" }, { scale = 7, rotation = { 85, 0, 0 } }))
    end,
  } do
    it("covers the samples that triangles do, " .. name, function()
      local scene = scene_of(tetrahedra(1500))
      change(scene)
      assert_like_triangles(scene, 1, 0.01)
      assert_like_triangles(scene, 4, 0.03)
    end)
  end

  it("draws LODs of hundreds of triangles beside coarse ones, without cracks", function()
    local balls = tetrahedra(40, {
      mesh = lepida.mesh.sphere {},
      start = { lifetime = math.huge, size = lepida.range(0.3, 3), color = "#ff0000" },
    })
    local scene = scene_of(balls, tetrahedra(300))
    draw(scene, "cpu")
    local finest = 0
    for _, level in ipairs(pictures.renderer():stats().levels) do
      finest = level.cpu and level.triangles or finest
    end
    assert.is_true(finest > 128, finest)
    assert_like_triangles(scene, 1, 0.01)
  end)

  it("fills images that are smaller than a block, or end within a bin", function()
    local scene = scene_of(tetrahedra(3000))
    for _, size in ipairs { { 1, 1 }, { 3, 33 }, { 65, 2 }, { 32, 64 } } do
      assert_like_triangles(scene, 1, 0.02, size[1], size[2])
    end
  end)

  it("gives the same bytes at any thread count and SIMD level, though queues overflow", function()
    -- These lie in one plane and have one colour and size, so their depths tie.
    local ties = lepida.particles {
      mesh = lepida.mesh.plane { segments = 1 },
      material = unlit { texture = lepida.texture.butterfly { size = 32 }, cutoff = 0.5 },
      position = { 0, 0, 1.5 },
      align = "camera",
      bursts = { { time = 0, count = 20000 } },
      shape = lepida.shape.box { size = { 6, 3, 0 } },
      start = { lifetime = math.huge, speed = 0, size = 0.45 },
    }
    local sun = lepida.light.sun { shadows = true, shadow_size = 64 }
    local scene = scene_of(tetrahedra(20000, { material = lepida.material {} }), ties, sun)
    local image, native = draw(scene, "cpu", 4)
    assert.is_true(native > 30000)
    for threads, simd in ipairs(defaults.simd_levels) do
      lepida.configure { simd = simd, threads = 2 * threads - 1 }
      assert.is_true(draw(scene, "cpu", 4):bytes() == image:bytes(), simd)
    end
  end)

  it("draws each particle's frame of a flipbook, with that frame's cutout", function()
    local COLORS = { { 255, 0, 0 }, { 0, 255, 0 }, { 0, 0, 255 }, { 255, 255, 0 } }
    -- Frame n is opaque in its first n quarters.
    local sheet = pictures.texture(64, 64, function(x, y)
      local frame = math.floor(y / 32) * 2 + math.floor(x / 32) + 1
      local r, g, b = table.unpack(COLORS[frame])
      return r, g, b, x % 32 < 8 * frame and 255 or 0
    end)
    for frame, color in ipairs(COLORS) do
      local swarm = pictures.particle({ shading = "unlit", texture = sheet, cutoff = 0.5 }, {
        flipbook = { columns = 2, rows = 2, frame = frame - 1, rate = 0 },
        start = { lifetime = math.huge, size = 12 / 32 },
      })
      local image, native = draw(pictures.stage { swarm }, "cpu", 1, 64, 64)
      assert.equal(1, native)
      assert.equal(12 * 3 * frame, pictures.sum(image, function(r, g, b, a)
        return a == 255 and r == color[1] and g == color[2] and b == color[3]
      end))
    end
  end)

  it("shares a frame and a shadow map with the compute shader", function()
    pictures.needs "compute"
    local scroll = lepida.effect.define {
      name = "scroll", reach = 0, vertex = "void deform(inout Vertex v) { v.uv.x += 0.5; }",
    }
    local function square(effects, x, height, size)
      return pictures.particle({ effects = effects }, {
        position = { x, height, 0 }, start = { lifetime = math.huge, size = size },
      })
    end
    -- On each side, a square of one rasteriser shades one of the other.
    local scene = pictures.stage {
      lepida.light.sun { direction = { 0.3, -1, 0 }, shadows = true, shadow_size = 64 },
      square({}, -0.8, 1, 0.2), square({ scroll {} }, -0.5, 0, 0.1),
      square({ scroll {} }, 0.2, 1, 0.2), square({}, 0.5, 0, 0.1),
    }
    local image, native, computed = draw(scene, "cpu", 1, 64, 64)
    assert.same({ 2, 2 }, { native, computed })
    for _, x in ipairs { -0.5, 0.5 } do
      assert.same({ 0, 0, 0, 255 }, pictures.at(image, x, 0))
      assert.is_true(pictures.at(image, x - 0.3, 0)[1] > 200)
    end
  end)

  it("leaves out patches that an effect makes NaN, infinite or huge", function()
    local expected = draw(scene_of(tetrahedra(300)), "cpu")
    for _, factor in ipairs { "sqrt(-1.0 - time)", "1e38 * 1e38", "1e9", "0.0" } do
      local wild = lepida.effect.define {
        name = "wild",
        reach = 0.1,
        vertex = ("void deform(inout Vertex v) { v.position *= %s; }"):format(factor),
      }
      local wilds = tetrahedra(300, { material = unlit { effects = { wild {} } } })
      assert.equal(0, pictures.differing(expected, (draw(scene_of(tetrahedra(300), wilds), "cpu"))))
    end
  end)

  it("allocates nothing in a steady frame", function()
    local sun = lepida.light.sun { shadows = true, shadow_size = 64 }
    local scene = scene_of(tetrahedra(3000), sun)
    draw(scene, "cpu")
    scene:step(0.01)
    local allocations = lepida.info().allocations
    for _ = 1, 3 do
      pictures.renderer():draw(scene)
    end
    assert.equal(allocations, lepida.info().allocations)
  end)
end)
