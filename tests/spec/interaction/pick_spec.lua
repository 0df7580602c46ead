local lepida = require "lepida"
local presets = require "lepida.presets"
local stand_ins = require "stand_ins"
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

  it("skips the killed, and finds what has moved, grown or bobbed since the step", function()
    local scene = lepida.scene { step_rate = 10 }
    local swarm = scene:add(lepida.particles {
      bursts = { { count = 20 } }, align = "none", shape = lepida.shape.sphere { radius = 50 },
      start = { speed = 5, size = 0.02 }, over_life = { size = 5, speed = 3 },
      behaviors = { lepida.behavior.flight { speed = 5, bob = 8 } },
    })
    scene:seek(0.25)
    for id = 1, 20 do
      local above = swarm:get(id).position + lepida.vec3(-0.96, 1, 0)
      assert.equal(id, (swarm:pick(above, { 1, -1, 0 })))
      swarm:kill(id)
      assert.is_nil(swarm:pick(above, { 1, -1, 0 }))
    end
  end)
end)

describe("pick, with a custom vertex effect,", function()
  local function lift(reach)
    return lepida.effect.define {
      name = "lift", uniforms = { amount = 0.5 }, custom = { gain = 1 }, reach = reach,
      vertex = "void deform(inout Vertex v) { v.position.y += amount * gain; }",
    } {}
  end

  local function one(effect)
    return still { bursts = { { count = 1 } }, material = lepida.material { effects = { effect } } }
  end

  it("hits the mesh where the effect has it now", function()
    local effect = lift { "amount", "gain" }
    local swarm = one(effect)
    assert.same({ 1, 1.5 }, { swarm:pick({ 0, 2, 0 }, DOWN) })
    effect.amount = 9
    assert.same({ 1, 1 }, { swarm:pick({ 0, 10, 0 }, DOWN) })
    assert.is_nil(swarm:pick({ 0, 2, 0 }, DOWN))
  end)

  it("finds one of thousands that its custom data moves far, with or without a reach", function()
    for _, effect in ipairs { lift { "amount", "gain" }, lift() } do
      local swarm = still {
        bursts = { { count = 3000 } }, custom = { gain = 0 },
        material = lepida.material { effects = { effect } },
      }
      swarm:set(2999, { custom = { gain = 100 } })
      local id, distance = swarm:pick({ -1, 51, 0 }, { 1, -1, 0 })
      assert.equal(2999, id)
      near(math.sqrt(2), distance, 1e-4)
    end
  end)

  it("measures a bulge between the mesh's own vertices", function()
    local swarm = one(lepida.effect.define {
      name = "ridge",
      vertex = "void deform(inout Vertex v) { v.position.y += 20.0 * sin(3.14159 * v.uv.x); }",
    } {})
    assert.equal(1, (swarm:pick({ -3, 15, 0.1 }, { 1, 0, 0 })))
  end)

  it("raises the error of GLSL that does not compile, and works afterwards", function()
    local swarm = one(lepida.effect.define {
      name = "typo", vertex = "void deform(inout Vertex v) { v.position.y += hieght; }",
    } {})
    support.raises(function() swarm:pick({ 0, 2, 0 }, DOWN) end, "effect 'typo'", "hieght")
    swarm.material.effects = { lift() }
    assert.same({ 1, 1.5 }, { swarm:pick({ 0, 2, 0 }, DOWN) })
  end)

  it("keeps nothing of the swarms and effects that are gone", function()
    local function memory_after_picks(count)
      for _ = 1, count do
        support.collect()
        assert.equal(1, (one(lift()):pick({ 0, 2, 0 }, DOWN)))
      end
      support.collect()
      return lepida.info().memory
    end
    assert.equal(memory_after_picks(2), memory_after_picks(4))
  end)

  it("says so if there is no GL, which other effects do not need", function()
    support.not_on_windows "Wine cannot be left without GL"
    local output = stand_ins.run({}, "__EGL_VENDOR_LIBRARY_FILENAMES=/none", [[
      local function pick(effect, x)
        local swarm = lepida.scene():add(lepida.particles {
          bursts = { { count = 1 } }, align = "none", start = { speed = 0, size = 1 },
          material = lepida.material { effects = { effect {} } },
        })
        print((select(2, pcall(swarm.pick, swarm, { x, 2, 0 }, { 0, -1, 0 }))))
      end
      pick(lepida.effect.wings, 0.01)
      pick(lepida.effect.define { name = "a", fragment = "void shade(inout Surface s) {}" }, 0)
      local vertex = "void deform(inout Vertex v) {}"
      pick(lepida.effect.define { name = "b", vertex = vertex, reach = 0 }, 9)
    ]])
    assert.matches("^1\n1\n.*custom vertex effect needs GL to run: no driver offers", output)
  end)
end)

describe("pick hits the pixels that are drawn of", function()
  local SIZE, STRIDE = 256, 4
  local renderer
  setup(function() renderer = lepida.renderer { width = SIZE, height = SIZE, samples = 1 } end)
  teardown(function() renderer:close() end)

  -- Fails if more than `tolerance` of the covered pixels differ.
  local function compare(swarm, tolerance, camera_position, view, stride)
    stride = stride or STRIDE
    local scene = lepida.scene { background = "#00000000", seed = 3 }
    scene.camera = camera_position
      and lepida.camera { position = camera_position, target = { 0, 0, 0 }, fov = 40 }
    scene:add(swarm)
    scene:seek(0.31)
    renderer:draw(scene, view)
    local image, covered, wrong = renderer:read(), 0, 0
    for y = 0, SIZE - 1, stride do
      for x = 0, SIZE - 1, stride do
        local is_drawn = select(4, image:pixel(x, y)) > 127
        local is_hit = swarm:pick(renderer:ray(scene, x + 0.5, y + 0.5, view)) ~= nil
        covered = covered + (is_drawn and 1 or 0)
        wrong = wrong + (is_drawn ~= is_hit and 1 or 0)
      end
    end
    assert.is_true(covered > 100 and covered < (SIZE / stride) ^ 2 / 2, "covered: " .. covered)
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
  local function wings(...)
    return lepida.material {
      shading = "unlit", texture = lepida.texture.butterfly { size = 64 }, cutoff = 0.5,
      two_sided = true, effects = { ... },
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

  local function raise(reach)
    return lepida.effect.define {
      name = "raise", custom = { height = 1, rate = 0 }, clocks = { beat = { "rate" } },
      reach = reach,
      vertex = [[
        void deform(inout Vertex v) {
          v.position.y += height * cos(beat + time) * 4.0 * v.position.x * v.position.x;
        }
      ]],
    } {}
  end

  it("wings that a custom effect lifts by custom data, with or without a reach", function()
    for _, effect in ipairs { raise "height", raise() } do
      compare(cloud {
        material = wings(effect), custom = { height = range(0.3, 0.8), rate = range(0, 9) },
      }, 0.04, { 1, 2.5, 2 }, nil, 6)
    end
  end)

  it("a choice of meshes, with a custom effect after a built-in one", function()
    compare(cloud {
      mesh = choice { lepida.mesh.plane(), lepida.mesh.butterfly() },
      material = wings(lepida.effect.wings {}, raise "height"), custom = { height = 0.6 },
      behaviors = { lepida.behavior.flight { speed = 0.3 } },
      parent = lepida.object { scale = { -1, 1, 1 } }, space = "local",
    }, 0.04, { 1, 2.5, 2 }, nil, 6)
  end)

  it("cutouts whose UVs and alpha a custom effect changes", function()
    local material = wings(lepida.effect.define {
      name = "slide", reach = 0,
      vertex = "void deform(inout Vertex v) { v.color.a = 2.0 * v.uv.y; v.uv.x *= 0.6; }",
    } {})
    compare(cloud { material = material }, 0.04, { 1, 2, 1.5 }, nil, 5)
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

  it("billboards under a host's matrices, with or without a camera in the scene", function()
    local rolled = { 0.6, 0.8, 0, 0, -0.8, 0.6, 0, 0, 0, 0, 1, 0, 0, 0, -3, 1 }
    local perspective = { 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1, -1, 0, 0, -0.2, 0 }
    local flat = { 0.7, 0, 0, 0, 0, 0.7, 0, 0, 0, 0, -0.1, 0, 0, 0, 0, 1 }
    for _, projection in ipairs { perspective, flat } do
      for _, has_camera in ipairs { false, true } do
        compare(cloud { material = sprites(), align = "camera", detail = "full" }, 0.02,
          has_camera and { 3, 1, 0 } or nil, { view = rolled, projection = projection })
      end
    end
  end)

  it("billboards of the scene's camera, after a draw from elsewhere", function()
    local swarm = cloud { count = 1, align = "camera" }
    local scene = lepida.scene { camera = lepida.camera { position = { 0, 0, 5 } } }
    local origin = lepida.vec3(0, 0, 5)
    scene:add(swarm)
    local direction = swarm:get(1).position - origin + lepida.vec3(0.25, 0, 0)
    renderer:draw(scene, lepida.camera { position = { -9, 0, 0 }, target = { 0, 0, 0 } })
    assert.equal(1, (swarm:pick(origin, direction)))
  end)

  it("billboards in a scene without a camera", function()
    compare(cloud { material = sprites(), align = "camera", detail = "full" }, 0.02)
  end)
end)
