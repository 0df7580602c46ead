-- Rendering of particle scale, stretched billboards, flipbooks, mesh and texture choices, trails.
local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"
local swarms = require "swarms"

local near, stage, particle = support.near, pictures.stage, pictures.particle
local draw, area, at = pictures.draw, pictures.area, pictures.at
local UNLIT = { shading = "unlit" }

local function fill(r, g, b, size)
  return pictures.texture(size, size, function() return r, g, b, 255 end)
end

describe("a scale", function()
  for _, detail in ipairs(pictures.DETAILS) do
    for _, size in ipairs { 1, 0.1 } do
      it(("applies per axis in %s detail, at size %g"):format(detail, size), function()
        local start = { size = size, scale = { 0.5, 1, 1.5 } }
        local image = draw(stage { particle(UNLIT, { detail = detail, start = start }) }, 160, 4)
        near(0.75, area(image) / size ^ 2, 0.02)
        assert.same({ 255, 0 }, { at(image, 0, 0.6 * size)[4], at(image, 0.4 * size, 0)[4] })
      end)
    end
  end

  it("transforms normals in the same way as an object's scale", function()
    local options = { mesh = lepida.mesh.sphere { segments = { 5, 4 } }, scale = { 1, 2, 3 } }
    local object = lepida.object(options)
    local swarm = particle({}, { mesh = options.mesh, start = { scale = options.scale } })
    local scene = stage { object, swarm }
    local positions, normals = pictures.renderer():vertices(scene, object)
    local particle_positions, particle_normals = pictures.renderer():vertices(scene, swarm, 1)
    for i = 1, #positions do
      near(positions[i], particle_positions[i])
      near(normals[i], particle_normals[i])
    end
  end)

  it("is included in a particle's culling bounds", function()
    local swarm = particle(UNLIT, { position = { 0, 0, 5 }, start = { scale = { 1, 1, 10 } } })
    near(1, area((draw(stage { swarm }))), 0.02)
  end)
end)

describe("a stretched billboard", function()
  local function streak(velocity)
    local swarm = particle(UNLIT, { bursts = {}, align = "stretch", stretch = 0.1 })
    local scene = stage { swarm }
    swarm:emit { size = 0.2, velocity = velocity, rotation = { 0, 70, 0 } }
    swarm:set(1, { position = { velocity[1] / 20, 0, velocity[3] / 20 } })
    return draw(scene, 128, 4), swarm:get(1)
  end

  it("faces the camera and stretches along its screen velocity, ignoring its rotation", function()
    local image, drawn = streak { 6, 50, 8 }
    near(0.2 * 1.2, area(image), 0.005)
    near({ 0.6, 0, 0.8 }, drawn.forward)
    near({ 0, 1, 0 }, drawn.up)
    assert.same({ 255, 0 }, { at(image, 0.3, 0.4)[4], at(image, -0.3, 0.4)[4] })
    assert.same({ 255, 0 }, { at(image, -0.3, -0.4)[4], at(image, 0.42, 0.56)[4] })
  end)

  it("is square at rest, and when moving towards the camera", function()
    near({ 0.04, 0.04 }, { area((streak { 0, 0, 0 })), area((streak { 0, 9, 0 })) }, 0.002)
  end)
end)

describe("a small flipbook", function()
  it("shows nothing of the frames around its own", function()
    local sheet = pictures.texture(96, 128, function(x, y)
      local is_shown = math.floor(x / 32) == 1 and math.floor(y / 32) == 1
      return is_shown and 255 or 0, is_shown and 0 or 255, 0, 255
    end)
    for _, size in ipairs { 0.4, 0.13, 0.04 } do
      local image = draw(stage { particle({ shading = "unlit", texture = sheet }, {
        flipbook = { columns = 3, rows = 4, rate = 0, frame = 4 }, start = { size = size },
      }) })
      assert.is_true(area(image) > 0)
      assert.equal(0, pictures.sum(image, function(_, g) return g > 2 end))
    end
  end)
end)

describe("a flipbook", function()
  -- Three columns and two rows, where each frame's red value is 40 times its index.
  local sheet = pictures.texture(24, 16, function(x, y)
    return 40 * (math.floor(x / 8) + math.floor(y / 8) * 3), 0, 0, 255
  end)

  local function shown(flipbook, time, detail)
    flipbook.columns, flipbook.rows = 3, 2
    local swarm = particle({ shading = "unlit", texture = sheet },
      { flipbook = flipbook, start = { lifetime = 6 }, detail = detail })
    local scene = stage { color_space = "gamma", swarm }
    scene:seek(time)
    local image = draw(scene)
    local red = at(image, 0, 0)[1]
    near(1, area(image, function(r, _, _, a) return a > 0 and r == red end), 0)
    assert.equal(math.floor((red + 1) / 40), swarm:get(1).frame)
    return red / 40
  end

  it("plays once over life from the top left, without bleeding between frames", function()
    assert.same({ 0, 2, 3, 5 }, {
      shown({}, 0.9), shown({}, 2), shown({}, 3.5, "tessellate"), shown({}, 5.99),
    })
  end)

  it("follows the frames, cycles, rate and frame options", function()
    assert.equal(1, shown({ frames = 4, cycles = 3 }, 2.6))
    assert.equal(3, shown({ rate = 10, frame = 1 }, 0.8))
    assert.equal(5, shown({ rate = -1 }, 0.5))
    assert.equal(4, shown({ rate = 0, frame = swarms.line(1, 6, 0) }, 1.5))
  end)

  it("cross-fades between frames, and ends on the last", function()
    near({ 2.25, 5 }, { shown({ crossfade = true }, 2.25), shown({ crossfade = true }, 5.9) }, 0.03)
  end)

  it("rejects more frames than cells", function()
    support.raises(function()
      lepida.particles { flipbook = { columns = 2, frames = 3 } }
    end, "flipbook: frames is 3")
  end)
end)

describe("a choice", function()
  for _, size in ipairs { 0.4, 0.05 } do
    it(("gives each particle of size %g its texture, whatever their sizes"):format(size), function()
      local textures = { fill(255, 0, 0, 2), fill(0, 255, 0, 16), fill(0, 0, 255, 5) }
      local swarm = particle({ shading = "unlit", texture = lepida.choice(textures) }, {
        bursts = { { count = 12 } },
        start = { size = size },
        shape = lepida.shape.circle { radius = 0.9, emit_from = "edge", order = "even" },
      })
      local scene = support.closing(stage { swarm })
      local image, seen = draw(scene, 256), {}
      for id = 1, 12 do
        local drawn = swarm:get(id)
        near({ drawn.texture:pixel(0, 0) }, at(image, drawn.position.x, drawn.position.z), 1)
        seen[drawn.texture] = true
      end
      assert.is_true(seen[textures[1]] and seen[textures[2]] and seen[textures[3]])
    end)
  end

  it("of textures gives an object the first", function()
    local texture = lepida.choice { fill(255, 0, 0, 2), fill(0, 255, 0, 2) }
    local image = draw(stage { pictures.object { shading = "unlit", texture = texture } })
    assert.same({ 255, 0, 0, 255 }, at(image, 0, 0))
  end)

  it("draws each particle once, as its own mesh", function()
    local small, large = lepida.mesh.plane { size = 0.1 }, lepida.mesh.box { size = 0.2 }
    local swarm = particle(UNLIT, {
      mesh = lepida.choice { small, large },
      bursts = { { count = 12 } },
      shape = lepida.shape.circle { radius = 0.8, emit_from = "edge", order = "even" },
    })
    local scene, expected = stage { swarm }, 0
    local image, stats = draw(scene, 256, 4)
    for id = 1, 12 do
      local mesh = swarm:get(id).mesh
      expected = expected + (mesh == small and 0.01 or 0.04)
      assert.equal(mesh.vertex_count, #pictures.renderer():vertices(scene, swarm, id))
    end
    assert.is_true(expected > 0.13 and expected < 0.47)
    near(expected, area(image), 0.005)
    assert.same({ 12, 0 }, { stats.drawn, stats.culled })
  end)
end)

describe("a trail", function()
  -- Returns a scene with an invisible particle that moves up from the bottom edge at speed 1.
  local function trail_scene(trail, options)
    local swarm = particle(UNLIT, pictures.with({
      position = { 0, 0, -1 },
      shape = lepida.shape.cone { angle = 0, rotation = { 90, 0, 0 } },
      start = { size = 0.25, speed = 1 },
      trail = trail,
    }, options))
    swarm.mesh = nil
    return stage { swarm }, swarm
  end

  local function render_at(time, scene)
    scene:seek(time)
    return (draw(scene, 128, 4))
  end

  it("extends back to the spawn point until it reaches its length, at any time", function()
    for _, segments in ipairs { 1, 7, 64 } do
      local scene = trail_scene { length = 0.8, segments = segments }
      for _, time in ipairs { 0, 0.31, 0.8, 1.234, 1.9 } do
        near(0.25 * math.min(time, 0.8), area(render_at(time, scene)), 0.004)
      end
    end
  end)

  it("stays visible when its particle is off screen, and disappears on a clear", function()
    local scene, swarm = trail_scene { length = 2 }
    near(0.25, area(render_at(3, scene)), 0.004)
    swarm:clear()
    assert.equal(0, area(render_at(3, scene)))
  end)

  it("evaluates its width and colour curves along its length", function()
    local image = render_at(1.5, trail_scene {
      length = 1,
      width = swarms.line(1, 4, 0),
      color = lepida.gradient { { 0, "#ff0000" }, { 1, "#0000ff" } },
    })
    near(0.5, area(image), 0.005)
    near({ 191, 0, 64 }, at(image, 0, 0.25), 4)
  end)

  it("follows a curved path, and is the same after a seek back", function()
    local scene = trail_scene({ length = 2, segments = 32, width = 0.4 }, {
      position = { 0, 0, 0.7 }, forces = { lepida.force.orbit { grip = math.huge } },
    })
    local image = render_at(2, scene)
    near(math.pi * 0.7 * 0.1, area(image), 0.005)
    assert.same({ 255, 0 }, { at(image, 0.7, 0)[4], at(image, -0.7, 0)[4] })
    scene:seek(9)
    assert.equal(0, pictures.differing(image, render_at(2, scene)))
  end)

  it("can use its own material, with the top of the texture at the particle", function()
    local texture = pictures.texture(1, 8, function(_, y) return y < 4 and 255 or 0, 0, 0, 255 end)
    local material = lepida.material { shading = "unlit", texture = texture }
    local image = render_at(1.5, trail_scene { length = 1, material = material })
    assert.same({ 255, 0 }, { at(image, 0, 0.3)[1], at(image, 0, -0.3)[1] })
  end)

  it("keeps its brightness and has no gaps when blended and thinner than a pixel", function()
    local material = lepida.material { shading = "unlit", blend = "alpha" }
    for _, width in ipairs { 1, 0.02 } do
      local image = render_at(1.5, trail_scene { length = 1, width = width, material = material })
      near(1, area(image) / (0.25 * width / 2), 0.1) -- its soft sides halve it
    end
  end)

  it("restarts when a script moves its particle", function()
    local scene, swarm = trail_scene { length = 5 }
    scene:seek(1)
    swarm:set(1, { position = { 0.5, 0, -0.5 } })
    near(0.25 * 0.5, area(render_at(1.5, scene)), 0.004)
  end)
end)
