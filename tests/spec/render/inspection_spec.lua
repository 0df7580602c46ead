local lepida = require "lepida"
local support = require "support"

local function render(renderer, scene)
  renderer:draw(scene)
  return renderer:read()
end

-- Returns a scene with a white square that covers the middle 32 pixels of 64, seen from above.
local function square(options)
  local scene = lepida.scene {}
  scene.camera =
    lepida.camera { position = { 0, 5, 0 }, rotation = { -90, 0, 0 }, ortho_height = 2 }
  options = options or {}
  options.mesh = lepida.mesh.plane { segments = 1 }
  options.material = options.material or lepida.material { shading = "unlit" }
  scene:add(lepida.object(options))
  return scene
end

local function lit_in_row(image, y)
  local count = 0
  for x = 0, image.width - 1 do
    count = count + (image:pixel(x, y) > 0 and 1 or 0)
  end
  return count
end

describe("stats without waiting", function()
  it("are zeros before any frame, and those of the last frame once it has finished", function()
    local renderer = support.closing(lepida.renderer { width = 64, height = 64 })
    assert.equal(0, renderer:stats { wait = false }.triangles)
    for _ = 1, 5 do
      renderer:draw(lepida.scene {})
    end
    renderer:draw(square())
    renderer:finish()
    assert.equal(2, renderer:stats { wait = false }.triangles)
    assert.same(renderer:stats(), renderer:stats { wait = false })
  end)
end)

it("a steady frame and its stats allocate nothing in C", function()
  local renderer = support.closing(lepida.renderer { width = 64, height = 64 })
  local scene, counts = square(), {}
  for frame = 1, 4 do
    renderer:draw(scene)
    renderer:stats()
    counts[frame] = lepida.info().allocations
  end
  assert.equal(counts[2], counts[4])
end)

describe("wireframe", function()
  it("draws a square as its sides and a diagonal, until it is turned off", function()
    local renderer = support.closing(lepida.renderer { width = 64, height = 64, samples = 1 })
    local solid = render(renderer, square())
    assert.equal(32, lit_in_row(solid, 24))
    renderer.wireframe = true
    assert.equal(3, lit_in_row(render(renderer, square()), 24))
    renderer.wireframe = false
    assert.equal(solid:bytes(), render(renderer, square()):bytes())
  end)

  it("shows the edges that a cutout would hide, also with anti-aliasing", function()
    local clear = lepida.texture.new { width = 1, height = 1, pixels = "\0\0\0\0" }
    local scene =
      square { material = lepida.material { shading = "unlit", texture = clear, cutoff = 0.5 } }
    local renderer = support.closing(lepida.renderer { width = 64, height = 64, wireframe = true })
    local count = lit_in_row(render(renderer, scene), 24)
    assert.is_true(count >= 3 and count <= 9, count .. " pixels are lit")
  end)
end)

describe("level_colors", function()
  it("colours the coarsest LOD blue, and a finer one differently", function()
    local renderer =
      support.closing(lepida.renderer { width = 64, height = 64, level_colors = true })
    local blue = { 51, 102, 255, 255 }
    support.near(blue, { render(renderer, square()):pixel(32, 32) }, 1)
    local material = lepida.material { effects = { lepida.effect.ripple { amplitude = 0 } } }
    local refined = render(renderer, square { detail = "auto", material = material })
    assert.is_true(renderer:stats().triangles > 2)
    assert.are_not.same(blue, { refined:pixel(32, 32) })
    renderer.level_colors = false
    assert.same({ 255, 255, 255, 255 }, { render(renderer, square()):pixel(32, 32) })
  end)
end)

describe("renderer:ray", function()
  local renderer
  setup(function()
    renderer = lepida.renderer { width = 80, height = 40, samples = 1 }
  end)

  it("diverges from a perspective camera", function()
    local scene = lepida.scene { camera = lepida.camera { position = { 1, 2, 3 }, fov = 90 } }
    local origin, direction = renderer:ray(scene, 80, 0)
    support.near({ 1, 2, 3 }, origin)
    support.near(lepida.vec3(2, 1, -1) / math.sqrt(6), direction)
  end)

  it("is parallel for an orthographic camera passed as an argument", function()
    local camera = lepida.camera { position = { 5, 0, 0 }, target = { 0, 0, 0 }, ortho_height = 4 }
    local origin, direction = renderer:ray(lepida.scene {}, 0, 30, camera)
    support.near({ 5, -1, 4 }, origin)
    support.near({ -1, 0, 0 }, direction)
  end)

  it("hits what is drawn at that pixel, with an animated camera", function()
    local path = lepida.curve { { 0, { 0, 0, 5 } }, { 1, { 3, 4, 2 } } }
    local scene = lepida.scene { camera = lepida.camera { position = path, target = { 0, 0, 0 } } }
    scene:seek(1)
    local origin, direction = renderer:ray(scene, 60.5, 10.5)
    scene:add(lepida.object {
      mesh = lepida.mesh.sphere {},
      material = lepida.material { shading = "unlit" },
      position = origin + direction * 6,
      scale = 0.1,
    })
    local image = render(renderer, scene)
    assert.equal(255, (image:pixel(60, 10)))
    assert.equal(1, lit_in_row(image, 10))
  end)

  it("reports a coordinate that is not a number", function()
    support.raises(function()
      renderer:ray(lepida.scene {}, 1)
    end, "renderer:ray: y")
  end)
end)
