-- Small blended particles that the CPU draws look as the driver's triangles do.
local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

local WIDTH, HEIGHT = 94, 70
-- Each pixel spans as small an angle as in a picture of ordinary size.
local VIEW = { position = { 6, 12, 42 }, target = { 0, 0, 0 }, fov = 8 }
local range = lepida.range

-- Returns the image, and the number of particles that were not drawn as triangles.
local function draw(scene, options)
  local renderer = pictures.renderer()
  local settings = {
    width = WIDTH, height = HEIGHT, samples = 1, compute = true, rasterizer = "cpu",
    transparent = false,
  }
  for name, value in pairs(pictures.with(settings, options)) do
    renderer[name] = value
  end
  renderer:draw(scene)
  local sprites = 0
  for _, level in ipairs(renderer:stats().levels) do
    sprites = sprites + (level.compute and level.drawn or 0)
  end
  return renderer:read(), sprites
end

-- A colour counts by its alpha.
local function premultiplied(bytes, i)
  return bytes:byte(i) * (i % 4 == 0 and 1 or bytes:byte(i - i % 4 + 4) / 255)
end

local function decibels(a, b)
  local first, second, squares = a:bytes(), b:bytes(), 0
  for i = 1, #first do
    squares = squares + (premultiplied(first, i) - premultiplied(second, i)) ^ 2
  end
  return 10 * math.log(255 ^ 2 * #first / squares, 10)
end

local function swarm(material, options, start)
  material = pictures.with({ shading = "unlit", texture = lepida.texture.glow() }, material)
  material.texture = material.texture or nil
  return lepida.particles(pictures.with({
    material = lepida.material(material),
    align = "camera",
    bursts = { { time = 0, count = 600 } },
    shape = lepida.shape.sphere { radius = 2.5 },
    start = pictures.with({
      lifetime = range(1, 3), speed = range(0.2, 1), size = range(0.1, 0.7),
      color = range("#ff3010", "#20a0ff"),
    }, start),
  }, options))
end

-- The swarms surround a ball, and sink into the ground.
local function scene_of(nodes, options, camera)
  local scene = lepida.scene(pictures.with({ seed = 3, background = "#101018" }, options))
  scene.camera = lepida.camera(pictures.with(VIEW, camera))
  local grey = lepida.material { shading = "unlit", color = "#303830" }
  scene:add(lepida.object { mesh = lepida.mesh.sphere { radius = 1.2 }, material = grey })
  scene:add(lepida.object {
    mesh = lepida.mesh.plane { size = 8 }, material = grey, position = { 0, -1.5, 0 },
  })
  for _, node in ipairs(nodes) do
    scene:add(node)
  end
  scene:seek(0.5)
  return scene
end

local function assert_like_triangles(scene, options, least_sprites, least_decibels)
  local image, sprites = draw(scene, options)
  local reference, none = draw(scene, pictures.with(options or {}, { compute = false }))
  assert.equal(0, none)
  assert.is_true(sprites >= (least_sprites or 500), sprites .. " sprites")
  local found = decibels(image, reference)
  assert.is_true(found >= (least_decibels or 38), found .. " dB")
end

local function sheet()
  return pictures.texture(32, 32, function(x, y)
    return math.floor(x / 16) * 255, math.floor(y / 16) * 255, x % 16 * 16, 40 + y % 16 * 14
  end)
end

describe("sprites", function()
  teardown(function()
    pictures.shared = nil
  end)

  local CASES = {
    ["with no texture"] = { { texture = false, color = "#ffffff60" } },
    ["when stretched"] = { {}, { align = "stretch", stretch = 0.8 } },
    ["when they tumble"] = {
      { two_sided = true }, { align = "none" },
      { rotation = range({ 0, 0, 0 }, { 360, 360, 360 }) },
    },
    ["with a flipbook"] = { { texture = sheet() }, { flipbook = { columns = 2, rows = 2 } } },
    ["with a choice of textures"] = { { texture = lepida.choice { sheet(), pictures.disc(32) } } },
    ["with a soft edge"] = { { soft_edge = 1 } },
    ["with emission"] = { { emissive = "#204000" } },
    ["in fog"] = {
      scene = { fog = lepida.fog { half_distance = 3, start = 40, color = "#406080" } },
    },
    ["in gamma space"] = { scene = { color_space = "gamma" } },
    ["in HDR"] = { { brightness = 8 }, scene = { post = lepida.post {} }, decibels = 35 },
    ["without perspective"] = { { soft_edge = 0.5 }, camera = { ortho_height = 6 } },
    ["with depth of field"] = { camera = { f_stop = 0.02, focus = 43 } },
    ["with 4 samples"] = { { soft_edge = 0.3 }, renderer = { samples = 4 } },
    ["over a transparent background"] = { renderer = { transparent = true } },
  }
  for name, case in pairs(CASES) do
    for _, blend in ipairs { "additive", "alpha" } do
      it(("look like %s triangles %s"):format(blend, name), function()
        local nodes = { swarm(pictures.with(case[1] or {}, { blend = blend }), case[2], case[3]) }
        local scene = scene_of(nodes, case.scene, case.camera)
        assert_like_triangles(scene, case.renderer, nil, case.decibels)
      end)
    end
  end

  it("are lit and shadowed", function()
    local scene = scene_of {
      swarm({ blend = "alpha", shading = "lambert" }, {}, { size = 0.25, color = "#ffffff" }),
      lepida.light.sun { direction = { -0.3, -0.5, -1 }, shadows = true },
    }
    assert_like_triangles(scene, nil, nil, 36)
  end)

  it("look like triangles under motion blur", function()
    local folder = support.folder()
    local images = {}
    for i, detail in ipairs { "auto", "full" } do
      local many = { bursts = { { time = 0, count = 3000 } }, capacity = 3000, detail = detail }
      local path = ("%s/%s.png"):format(folder.path, detail)
      lepida.render {
        scene = scene_of { swarm({ blend = "alpha" }, many) }, output = path, time = 0.5, fps = 2,
        width = WIDTH, height = HEIGHT, samples = 1, motion_blur = 3,
      }
      images[i] = lepida.texture.load(path)
    end
    assert.is_true(decibels(images[1], images[2]) >= 38)
  end)

  it("are hidden by opaque splats", function()
    local opaque = swarm({ blend = "none", texture = false, color = "#404040" }, {}, { size = 0.3 })
    local scene = scene_of { opaque, swarm { blend = "additive" } }
    assert_like_triangles(scene, nil, 1200)
  end)

  it("keep their order among other swarms, large particles and a pane", function()
    local pane = pictures.object(
      { shading = "unlit", blend = "alpha", color = "#00ff00a0", two_sided = true },
      { scale = 6, position = { 0, 0.3, 0 } }
    )
    local few = { bursts = { { time = 0, count = 150 } } }
    local large = swarm({ blend = "alpha" }, { bursts = { { time = 0, count = 3 } } }, { size = 6 })
    local scene = scene_of {
      swarm({ blend = "alpha", texture = false }, few), swarm({ blend = "additive" }, few), pane,
      large,
    }
    assert_like_triangles(scene, nil, 250, 36)
  end)

  for _, sort in ipairs { "distance", "none", "oldest_in_front" } do
    for _, blend in ipairs { "additive", "alpha" } do
      it(("leave large %s particles to triangles, with sort = %s"):format(blend, sort), function()
        local particles = swarm({ blend = blend }, { sort = sort })
        local scene = scene_of { particles }
        for _, id in ipairs { 100, 101, 350, 590 } do
          particles:set(id, { size = 7 })
        end
        assert_like_triangles(scene)
        assert.is_true(select(2, draw(scene)) <= 596)
      end)
    end
  end

  it("keep the mean light of sparks that are smaller than a pixel", function()
    local count, size, alpha, side = 40000, 0.01, 0.1, 64
    local scene = pictures.stage {
      background = "#000000",
      color_space = "gamma",
      pictures.particle({ shading = "unlit", blend = "additive", color = { 1, 1, 1, alpha } }, {
        bursts = { { time = 0, count = count } },
        capacity = count,
        shape = lepida.shape.box { size = { 1.8, 0, 1.8 } },
        start = { lifetime = math.huge, size = size, speed = 0 },
      }),
    }
    local image, sprites = draw(scene, { width = side, height = side })
    assert.equal(count, sprites)
    local light = pictures.area(image, function(r)
      return r / 255
    end)
    support.near(count * size ^ 2 * alpha, light, 0.02, "light")
  end)

  it("are the same bytes at any thread count and SIMD level", function()
    finally(function()
      lepida.configure {}
    end)
    local many = { bursts = { { time = 0, count = 9000 } }, capacity = 9000 }
    local expected
    for threads, simd in ipairs(lepida.info().simd_levels) do
      lepida.configure { threads = threads, simd = simd }
      local scene = scene_of {
        swarm({ blend = "alpha", soft_edge = 0.2 }, many),
        swarm({ blend = "additive", color = "#ffffff10" }, many),
      }
      local image, sprites = draw(scene)
      assert.is_true(sprites > 15000)
      expected = expected or image:bytes()
      assert.is_true(expected == image:bytes(), simd)
    end
  end)

  it("stay in bounds at any size, and around the camera", function()
    local camera = { position = { 0, 0, 3 }, fov = 170, near = 1e-3 }
    for _, size in ipairs { 1e-20, 1e-3, 0.05 } do
      local particles = swarm({ blend = "additive" }, { position = { 0, 0, 3 } }, { size = size })
      local scene = scene_of({ particles }, nil, camera)
      particles:set(1, { size = 1e9 })
      assert_like_triangles(scene, nil, 100)
    end
  end)

  it("are chosen automatically for a dense swarm, but only on a software driver", function()
    local many = { bursts = { { time = 0, count = 3000 } }, capacity = 3000 }
    local scene = scene_of { swarm({ blend = "additive" }, many) }
    local _, sprites = draw(scene, { rasterizer = "auto" })
    local driver = pictures.renderer().driver
    if driver:find "^llvmpipe" then
      assert.equal(3000, sprites)
    elseif driver:find "NVIDIA" then
      assert.equal(0, sprites)
    end
  end)

  it("are not chosen automatically for a few hundred particles", function()
    local scene = scene_of { swarm { blend = "additive" } }
    assert.equal(0, select(2, draw(scene, { rasterizer = "auto" })))
  end)
end)
