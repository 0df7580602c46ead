local lepida = require "lepida"
local presets = require "lepida.presets"
local support = require "support"

local near, range, choice = support.near, lepida.range, lepida.choice

local DOWN = { 0, -1, 0 }

-- Returns a texture that is opaque where the rows of text have a "#".
local function mask(...)
  local texels = { ["#"] = "\255\255\255\255", ["."] = "\255\255\255\0" }
  local pixels = table.concat({ ... }):gsub(".", texels)
  return lepida.texture.new { width = #(...), height = select("#", ...), pixels = pixels }
end

local function still(options)
  options.align, options.start = "none", { speed = 0, size = 1 }
  return lepida.scene():add(lepida.particles(options))
end

describe("pick", function()
  it("gives the first hit ahead, and its distance in world units", function()
    local swarm = still { space = "local", scale = 2 }
    for _, y in ipairs { -1, 3, 7 } do
      swarm:emit { position = { 0, y, 0 } }
    end
    local id, distance = swarm:pick({ 0.9, 2 * 3 + 4, 0 }, { 0, -50, 0 })
    assert.equal(2, id)
    near(4, distance, 1e-5)
    assert.is_nil(swarm:pick({ 1.1, 10, 0 }, DOWN))
    swarm.visible = false
    assert.is_nil(swarm:pick({ 0, 10, 0 }, DOWN))
  end)

  it("hits a back face only if it is drawn", function()
    local swarm = still { bursts = { { count = 1 } } }
    assert.is_nil(swarm:pick({ 0, -1, 0 }, { 0, 1, 0 }))
    swarm.material.two_sided = true
    assert.same({ 1, 1 }, { swarm:pick({ 0, -1, 0 }, { 0, 1, 0 }) })
  end)

  it("passes through a hole, to the particle behind", function()
    local material = lepida.material { texture = mask "#..#", cutoff = 0.5 }
    local swarm = still { material = material }
    swarm:emit { position = { 0, 0, 0 } }
    swarm:emit { position = { 0.4, -1, 0 } }
    assert.equal(2, (swarm:pick({ 0, 1, 0 }, DOWN)))
    material.cutoff = nil
    assert.equal(1, (swarm:pick({ 0, 1, 0 }, DOWN)))
    material.blend = "alpha"
    assert.equal(2, (swarm:pick({ 0, 1, 0 }, DOWN)))
  end)

  it("takes a mesh as it is before a custom vertex effect", function()
    local lift = lepida.effect.define {
      name = "lift", vertex = "void deform(inout Vertex v) { v.position.y += 0.5; }",
    }
    local swarm = still {
      bursts = { { count = 1 } }, material = lepida.material { effects = { lift {} } },
    }
    assert.same({ 1, 2 }, { swarm:pick({ 0, 2, 0 }, DOWN) })
  end)
end)

describe("pick hits the pixels that are drawn of", function()
  local SIZE, STRIDE = 256, 4
  local renderer
  setup(function() renderer = lepida.renderer { width = SIZE, height = SIZE, samples = 1 } end)
  teardown(function() renderer:close() end)

  -- Fails if more than `tolerance` of the covered pixels differ.
  local function compare(swarm, tolerance, camera_position)
    local scene = lepida.scene { background = "#00000000", seed = 3 }
    scene.camera = camera_position
      and lepida.camera { position = camera_position, target = { 0, 0, 0 }, fov = 40 }
    scene:add(swarm)
    scene:seek(0.31)
    renderer:draw(scene)
    local image, covered, wrong = renderer:read(), 0, 0
    for y = 0, SIZE - 1, STRIDE do
      for x = 0, SIZE - 1, STRIDE do
        local is_drawn = select(4, image:pixel(x, y)) > 127
        local is_hit = swarm:pick(renderer:ray(scene, x + 0.5, y + 0.5)) ~= nil
        covered = covered + (is_drawn and 1 or 0)
        wrong = wrong + (is_drawn ~= is_hit and 1 or 0)
      end
    end
    assert.is_true(covered > 100 and covered < (SIZE / STRIDE) ^ 2 / 2, "covered: " .. covered)
    assert.is_true(wrong <= tolerance * covered, ("%d of %d differ"):format(wrong, covered))
  end

  local function cloud(options)
    options.bursts = { { count = options.count or 5 } }
    options.count = nil
    options.shape = lepida.shape.sphere { radius = 0.8 }
    options.start = options.start or { speed = 0.5, size = 0.7 }
    return lepida.particles(options)
  end

  -- Picking reads no mipmaps, so the textures are smaller than the particles are on screen.
  local function wings(effect)
    return lepida.material {
      shading = "unlit", texture = lepida.texture.butterfly { size = 64 }, cutoff = 0.5,
      two_sided = true, effects = { effect },
    }
  end

  it("cards that flight flaps", function()
    compare(cloud {
      material = wings(lepida.effect.wings {}),
      behaviors = { lepida.behavior.flight { speed = 0.3 } },
    }, 0.02, { 1, 3, 2 })
  end)

  it("cards with their own phases and rates", function()
    compare(cloud {
      material = wings(lepida.effect.flap { speed = 5 }),
      custom = { phase = range(0, 6), speed_offset = range(0, 9) },
      detail = "full",
    }, 0.04, { 1, 3, 2 })
  end)

  it("the preset's models", function()
    local material = wings(lepida.effect.wings {})
    local swarm = presets.butterflies {
      count = 2, size = 1, texture_size = 64, species = { "monarch", "swallowtail" },
      region = lepida.shape.sphere { radius = 0.3 },
    }
    material.texture, swarm.material = swarm.material.texture, material
    compare(swarm, 0.04, { 0.4, 1.6, 0.8 })
  end)

  it("a choice of scaled meshes, under a mirroring parent", function()
    compare(cloud {
      count = 8,
      mesh = choice { lepida.mesh.torus { radius = 0.4, tube_radius = 0.1 }, lepida.mesh.plane() },
      material = lepida.material { shading = "unlit" },
      parent = lepida.object { scale = { -1, 1, 0.7 }, rotation = { 0, 30, 0 } },
      space = "local",
      detail = "full",
      start = { speed = 0.5, size = 0.6, scale = { 1, 2, 0.5 }, spin = { 90, 0, 200 } },
    }, 0.01, { 1, 3, 2 })
  end)

  local function sprites()
    return lepida.material {
      shading = "unlit", cutoff = 0.5, texture_filter = "nearest",
      texture = choice {
        mask("#.##", "##.#", ".#..", "##.#"), mask("..#.", "#.##", "###.", "...#"),
      },
    }
  end

  it("stretched billboards with a choice of flipbooks", function()
    compare(cloud {
      material = sprites(), align = "stretch", stretch = 0.6, detail = "full",
      flipbook = { columns = 2, rows = 2, frame = range(0, 4), rate = 5 },
    }, 0.02, { 1, 3, 2 })
  end)

  it("billboards in a scene without a camera", function()
    compare(cloud { material = sprites(), align = "camera", detail = "full" }, 0.02)
  end)
end)
