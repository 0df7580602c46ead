-- The native rasteriser puts every particle where its effects' formula says, whether it shares a
-- pose or has its own.
local lepida = require "lepida"
local pictures = require "pictures"

local TAU = 2 * math.pi
-- Each particle is a cube of 4 pixels, alone in a tile of the picture.
local TILES, TILE, CUBE = 28, 16, 4
local SIZE, COUNT = TILES * TILE, TILES * TILES
-- Coverage is found to an eighth of a pixel, and a shared pose is within a quarter for each input.
local TOLERANCE = 0.5

local renderer = lepida.renderer { width = SIZE, height = SIZE, samples = 4, rasterizer = "cpu" }

-- A number from 0 to 1 that is spread evenly over the particles, differently for each `n`.
local function spread(i, n)
  return (i * math.sqrt(({ 2, 3, 5, 7 })[n])) % 1
end

-- `options_of(i)` gives the options that particle `i` is emitted with.
local function tiled(effects, options_of, options)
  local scene = lepida.scene(pictures.with({ background = "#00000000" }, options))
  scene.camera = lepida.camera {
    position = { 0, 0, 10 }, target = { 0, 0, 0 }, ortho_height = TILES,
  }
  local swarm = scene:add(lepida.particles {
    mesh = lepida.mesh.box(),
    material = lepida.material { shading = "unlit", effects = effects },
    rate = 0,
    start = { lifetime = math.huge, size = CUBE / TILE, speed = 0 },
    align = "none",
  })
  for i = 0, COUNT - 1 do
    local x, y = i % TILES - (TILES - 1) / 2, (TILES - 1) / 2 - math.floor(i / TILES)
    swarm:emit(pictures.with({ count = 1, position = { x, y, 0 } }, options_of(i)))
  end
  return scene, swarm
end

local function draw_natively(scene)
  renderer:draw(scene)
  local stats = renderer:stats()
  assert.equal(COUNT, stats.drawn)
  assert.equal(0, stats.draw_calls)
  return renderer:read()
end

-- Checks how far each cube has risen, in its own units.
local function assert_heights(image, height_of)
  local bytes = image:bytes()
  for i = 0, COUNT - 1 do
    local total, moment = 0, 0
    for row = 0, TILE - 1 do
      local pixel =
        (math.floor(i / TILES) * TILE + row) * SIZE + i % TILES * TILE + math.floor(TILE / 2)
      local alpha = bytes:byte(4 * pixel + 4)
      total, moment = total + alpha, moment + alpha * (TILE / 2 - row - 0.5)
    end
    assert.near(CUBE * height_of(i), moment / total, TOLERANCE, "particle " .. i)
  end
end

local function lifting(expression, definition)
  return lepida.effect.define(pictures.with({
    name = "lift", reach = 1.2, custom = { a = 0 },
    vertex = ("void deform(inout Vertex v) { v.position.y += %s; }"):format(expression),
  }, definition))
end

local function with_a(i)
  return { custom = { a = spread(i, 1) } }
end

describe("a natively drawn particle", function()
  it("wobbles by the formula", function()
    local wobble = lepida.effect.wobble { amplitude = 1, frequency = 0, speed = 3 }
    local scene = tiled({ wobble }, function(i)
      return { custom = { phase = 40 * spread(i, 1) } }
    end)
    for _, time in ipairs { 0.1, 0.75 } do
      scene:step(time - scene.time)
      assert_heights(draw_natively(scene), function(i)
        return math.sin(3 * time + 40 * spread(i, 1))
      end)
    end
  end)

  it("follows its own clock, phase and amplitude, and the time", function()
    local swim = lifting("amount * sin(beat + phase) + 0.2 * time", {
      custom = { amount = 1, phase = 0, offset = 0 }, clocks = { beat = { 5, "offset" } },
    })
    local scene = tiled({ swim {} }, function(i)
      return {
        custom = { amount = spread(i, 1), phase = TAU * spread(i, 2), offset = 9 * spread(i, 3) },
      }
    end)
    scene:step(0.9)
    assert_heights(draw_natively(scene), function(i)
      return spread(i, 1) * math.sin((5 + 9 * spread(i, 3)) * 0.9 + TAU * spread(i, 2)) + 0.18
    end)
  end)

  it("follows its age and velocity", function()
    local scene = tiled({ lifting("velocity.z * age", { custom = {} }) {} }, function(i)
      return { velocity = { 0, 0, 4 * spread(i, 1) - 2 } }
    end)
    scene:step(0.5)
    assert_heights(draw_natively(scene), function(i) return 2 * spread(i, 1) - 1 end)
  end)

  for expression, formula in pairs {
    ["step(0.37, a)"] = function(a) return a < 0.37 and 0 or 1 end,
    ["sin(900.0 * a)"] = function(a) return math.sin(900 * a) end,
    ["float(int(a * 4096.0) % 3 - 1)"] = function(a) return math.floor(a * 4096) % 3 - 1 end,
  } do
    it("follows " .. expression, function()
      local function a_of(i) return (math.floor(spread(i, 1) * 4096) + 0.5) / 4096 end
      local scene = tiled({ lifting(expression) {} }, function(i)
        return { custom = { a = a_of(i) } }
      end)
      assert_heights(draw_natively(scene), function(i) return formula(a_of(i)) end)
    end)
  end

  it("may be unlike all the others", function()
    local function a_of(i) return i == 401 and -1 or 0.3 * spread(i, 1) end
    local scene = tiled({ lifting "a" {} }, function(i) return { custom = { a = a_of(i) } } end)
    assert_heights(draw_natively(scene), a_of)
  end)

  it("follows each change of an option, a texture or its data", function()
    local function flat(alpha)
      return pictures.texture(1, 1, function() return 0, 0, 0, alpha end)
    end
    local plain = lifting("is_on ? gain * a * float(mode + 1) : 0.0", {
      uniforms = { gain = 0.5, is_on = true, mode = { "once", "twice" } },
    }) {}
    local scene, swarm = tiled({ plain }, with_a)
    local function assert_gain(gain)
      assert_heights(draw_natively(scene), function(i) return gain * spread(i, 1) end)
    end
    assert_gain(0.5)
    plain.gain = -0.5
    assert_gain(-0.5)
    plain.mode = "twice"
    assert_gain(-1)
    plain.is_on = false
    assert_gain(0)
    local mapped = lifting("a * textureLod(map, vec2(0.5), 0.0).a", {
      uniforms = { map = flat(255) },
    }) {}
    swarm.material.effects = { mapped }
    assert_gain(1)
    mapped.map = flat(51)
    assert_gain(0.2)
    swarm.material.effects = { lifting "a" {} }
    assert_gain(1)
    scene:step(0.05)
    swarm.custom = { a = -1 }
    scene:step(0.05)
    assert_heights(draw_natively(scene), function() return -1 end)
    swarm.material.effects = {}
    assert_gain(0)
  end)

  it("takes the colour that an effect gives it", function()
    local paint = lifting("0.0; v.color.rgb = vec3(a, 1.0 - a, 0.0)")
    local image = draw_natively(tiled({ paint {} }, with_a, { color_space = "gamma" }))
    for i = 0, COUNT - 1 do
      local r, g = image:pixel(i % TILES * TILE + math.floor(TILE / 2),
        math.floor(i / TILES) * TILE + math.floor(TILE / 2))
      assert.near(255 * spread(i, 1), r, 2)
      assert.near(255 - 255 * spread(i, 1), g, 2)
    end
  end)
end)

local function cloud(count, effect, custom, mesh)
  local scene = lepida.scene { seed = 2, background = "#00000000" }
  scene.camera = lepida.camera { position = { 0, 5, 16 }, target = { 0, 0, 0 } }
  scene:add(lepida.light.sun { shadows = not mesh, shadow_size = 256 })
  scene:add(lepida.particles {
    mesh = mesh or lepida.mesh.plane(),
    material = lepida.material { two_sided = true, effects = { effect } },
    bursts = { { time = 0, count = count } },
    shape = lepida.shape.box { size = { 16, 12, 16 }, direction = "level" },
    start = { lifetime = math.huge, speed = 0.5, size = mesh and 0.04 or 0.2 },
    custom = custom,
  })
  scene:seek(0.4)
  return scene
end

local function draw_with(rasterizer, scene)
  pictures.renderer().rasterizer = rasterizer
  return pictures.draw(scene, 256)
end

describe("pose tables", function()
  local FLAP = {
    phase = lepida.range(0, TAU), speed_offset = lepida.range(0, 4),
    amplitude_scale = lepida.range(0.6, 1.2),
  }

  local HELD = pictures.with(FLAP, { hold = lepida.range(-2, 1), hold_angle = lepida.range(0, 90) })

  for name, custom in pairs { flap = FLAP, wings = HELD } do
    it("give the outlines that the compute shader gives for " .. name, function()
      local scene = cloud(6000, lepida.effect[name] {}, custom)
      local image, stats = draw_with("compute", scene)
      if not stats.levels[1].compute then
        return pending "the driver has no compute shaders"
      end
      local shared, exact = draw_with("cpu", scene):bytes(), image:bytes()
      local covered, differing = 0, 0
      for alpha = 4, #exact, 4 do
        covered = covered + math.floor(exact:byte(alpha) / 255)
        differing = differing + (exact:byte(alpha) ~= shared:byte(alpha) and 1 or 0)
      end
      assert.is_true(differing < 0.05 * covered)
    end)
  end

  it("do not depend on earlier frames", function()
    local scene = cloud(3000, lepida.effect.flap { speed = 12 }, FLAP)
    draw_with("cpu", cloud(5000, lepida.effect.wings {}, FLAP))
    draw_with("cpu", scene)
    scene:step(0.05)
    local fresh = lepida.renderer { width = 256, height = 256, samples = 1, rasterizer = "cpu" }
    fresh:draw(scene)
    assert(fresh:read():bytes() == draw_with("cpu", scene):bytes(), "the pictures differ")
    fresh:close()
  end)

  it("leave an effect that moves UVs to the driver, but not one that reads them", function()
    local _, moved = draw_with("cpu", cloud(50, lifting "0.0; v.uv.x += a" {}))
    local _, read = draw_with("cpu", cloud(50, lifting "v.uv.x * a" {}))
    assert.is_true(moved.draw_calls > 0)
    assert.equal(0, read.draw_calls)
  end)

  it("leave a swarm to the driver if its poses would take too much memory", function()
    local hashed = lifting "fract(sin(a * 12.9898) * 43758.5)" {}
    local scene = cloud(80000, hashed, { a = lepida.range(0, 1) }, lepida.mesh.torus())
    local image, stats = draw_with("cpu", scene)
    assert.is_true(stats.draw_calls > 0)
    assert(image:bytes() == draw_with("compute", scene):bytes(), "the pictures differ")
  end)
end)
