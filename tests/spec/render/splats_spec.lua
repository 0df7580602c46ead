-- Small particles, drawn by each rasteriser of splats and by the triangle fallback.
local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

local SIZE = 192
local monarch = lepida.texture.butterfly { size = 128 }

local function flapping(changes)
  return lepida.material(pictures.with({
    texture = monarch,
    cutoff = 0.5,
    two_sided = true,
    effects = { lepida.effect.flap { speed = 12, y_amplitude = 0.2, y_frequency = 3 } },
  }, changes))
end

-- Returns a scene of butterflies 3 to 12 pixels wide, over a floor that receives their shadows.
local function meadow(changes)
  local scene = lepida.scene { seed = 5, background = "#00000000", ambient = 0.3 }
  scene.camera = lepida.camera { position = { 0, 5, 9 }, target = { 0, 1, 0 } }
  scene:add(lepida.light.sun { shadows = true, shadow_size = 256 })
  local floor = scene:add(pictures.object({ color = "#0000ff" }, { scale = 14 }))
  local swarm = scene:add(lepida.particles(pictures.with({
    material = flapping(),
    position = { 0, 2, 0 },
    bursts = { { time = 0, count = 1500 } },
    shape = lepida.shape.box { size = { 8, 3, 8 }, direction = "random" },
    start = { lifetime = math.huge, speed = 0.1, size = lepida.range(0.2, 0.45) },
    custom = { phase = lepida.range(0, 2 * math.pi) },
  }, changes)))
  scene:seek(0.3)
  return scene, swarm, floor
end

local function splat_count(stats, pass)
  local count = 0
  for _, level in ipairs(stats.levels) do
    count = count + (level.compute and level[pass] or 0)
  end
  return count
end

-- Returns the PSNR over 8x8 blocks, and the sum of each channel in both images.
local function compare(image, reference)
  local a, b, blocks = image:bytes(), reference:bytes(), {}
  local sums = { { 0, 0 }, { 0, 0 }, { 0, 0 } }
  for pixel = 0, SIZE * SIZE - 1 do
    for channel = 1, 3 do
      local value, other = a:byte(4 * pixel + channel), b:byte(4 * pixel + channel)
      local block = (math.floor(math.floor(pixel / SIZE) / 8) * SIZE
        + math.floor(pixel % SIZE / 8)) * 3 + channel
      blocks[block] = (blocks[block] or 0) + (value - other) / 64
      sums[channel][1], sums[channel][2] = sums[channel][1] + value, sums[channel][2] + other
    end
  end
  local squares = 0
  for _, difference in pairs(blocks) do
    squares = squares + difference ^ 2
  end
  return 10 * math.log(255 ^ 2 / (squares / (3 * math.floor(SIZE / 8) ^ 2)), 10), sums
end

local function assert_like_full_detail(scene, swarm, samples)
  local image, stats = pictures.draw(scene, SIZE, samples)
  swarm.detail = "full"
  local decibels, sums = compare(image, (pictures.draw(scene, SIZE, samples)))
  assert.is_true(decibels >= 32, decibels)
  for channel, sum in ipairs(sums) do
    assert.near(sum[2], sum[1], 0.05 * sum[2], "channel " .. channel)
  end
  return stats
end

local curl = lepida.effect.define {
  name = "curl",
  custom = { phase = 0 },
  reach = 1,
  vertex = [[
    void deform(inout Vertex v) {
      v.position += vec3(sin(phase), 0.5 * v.position.z * v.position.z, 0.0);
      v.color.g = 0.5 + 0.5 * cos(phase);
    }
  ]],
}

local CASES = {
  ["flap"] = {},
  ["a stacked custom effect"] = {
    material = flapping { effects = { lepida.effect.flap {}, curl {} } },
  },
  ["Phong with additive tint"] = {
    material = flapping { shading = "phong", shininess = 4, tint = "add", color = "#40000000" },
    start = { lifetime = math.huge, size = 0.3, color = lepida.range("#ff0000", "#00ff00") },
  },
  ["one side, and rest normals"] = { material = flapping { two_sided = false, normals = "rest" } },
  ["a mirrored local space"] = {
    material = flapping { two_sided = false },
    space = "local",
    scale = { -1, 1, 1 },
  },
  ["billboards"] = { align = "camera", material = flapping { effects = {} }, custom = {} },
  ["a closed mesh of triangles"] = {
    mesh = lepida.mesh.new {
      positions = { { 0, 0.5, 0 }, { -0.4, -0.2, 0.3 }, { 0.4, -0.2, 0.3 }, { 0, -0.2, -0.5 } },
      colors = { "#ff0000", "#ff8000", "#ff8000", "#ffff00" },
      indices = { 1, 2, 3, 1, 3, 4, 1, 4, 2, 2, 4, 3 },
    },
    material = lepida.material { shading = "unlit" },
    custom = {},
  },
}

for _, rasterizer in ipairs(pictures.RASTERIZERS) do
  local compute = rasterizer ~= "triangles"
  local describe = pictures.describe_with(rasterizer)
  describe("with " .. rasterizer, function()
    before_each(function()
      pictures.use_rasterizer(rasterizer)
    end)

    for name, changes in pairs(CASES) do
      it("small particles match full detail: " .. name, function()
        local scene, swarm = meadow(changes)
        local stats = assert_like_full_detail(scene, swarm, 1)
        assert.equal(compute, splat_count(stats, "drawn") > 1000)
        assert.equal(compute, splat_count(stats, "shadows") > 1000)
      end)
    end

    it("small particles match full detail with MSAA and an orthographic camera", function()
      local scene, swarm = meadow()
      scene.camera.ortho_height = 12
      assert.equal(compute, splat_count(assert_like_full_detail(scene, swarm, 4), "drawn") > 1000)
    end)

    it("small particles have smooth edges with anti-aliasing", function()
      local scene, _, floor = meadow()
      floor.visible = false
      local function partly_covered(samples)
        return pictures.sum(pictures.draw(scene, SIZE, samples), function(_, _, _, a)
          return a > 0 and a < 255
        end)
      end
      assert.equal(0, partly_covered(1))
      assert.is_true(partly_covered(4) > 2000)
    end)

    it("vertex colours blend across a small particle", function()
      local swarm = lepida.particles {
        mesh = lepida.mesh.new {
          positions = { { -0.5, 0, -0.5 }, { -0.5, 0, 0.5 }, { 0.5, 0, 0.5 } },
          colors = { "#ff0000", "#00ff00", "#0000ff" },
        },
        material = lepida.material { color = "#ffc080" },
        align = "none",
        start = { lifetime = math.huge, size = 0.25 },
      }
      local scene = pictures.stage { swarm, lepida.light.sun { intensity = 0.5 } }
      swarm:emit { position = { 0.013, 0, 0.004 } }
      local image, stats = pictures.draw(scene)
      assert.equal(compute and 1 or 0, splat_count(stats, "drawn"))
      swarm.detail = "full"
      assert.equal(0, (image:compare(pictures.draw(scene), 3)))
    end)

    it("a small particle whose UVs lie on one texel of a palette has its colour", function()
      local uv = { 100.5 / 256, 100.5 / 256 }
      local swarm = pictures.particle({
        shading = "unlit",
        texture = pictures.texture(256, 256, function(x, y)
          local is_red = x == 100 and (y == 100 or y == 155)
          return is_red and 255 or 0, 0, is_red and 0 or 255, 255
        end),
      }, {
        mesh = lepida.mesh.new {
          positions = { { -1, 0, -1 }, { 0, 0, 1 }, { 1, 0, -1 } }, uvs = { uv, uv, uv },
        },
        start = { lifetime = math.huge, size = 0.1 },
      })
      local image, stats = pictures.draw(pictures.stage { swarm })
      assert.equal(compute and 1 or 0, splat_count(stats, "drawn"))
      assert.same({ 255, 0, 0, 255 }, pictures.at(image, 0, 0))
    end)

    it("a wall hides the small particles behind it, and only those", function()
      local swarm = lepida.particles {
        material = lepida.material { shading = "unlit", color = "#ff0000" },
        align = "none",
        start = { lifetime = math.huge, size = 0.1 },
      }
      local scene = pictures.stage { pictures.object({ shading = "unlit" }, { scale = 4 }), swarm }
      swarm:emit { position = { 0.5, 0.02, 0 } }
      swarm:emit { position = { -0.5, -0.02, 0 } }
      for _, height in ipairs { pictures.SPAN, false } do
        scene.camera.ortho_height, scene.camera.fov = height or nil, 2 * math.deg(math.atan(0.1))
        local image, stats = pictures.draw(scene)
        assert.equal(compute and 2 or 0, splat_count(stats, "drawn"))
        assert.same({ 255, 0, 0, 255 }, pictures.at(image, 0.5, 0))
        assert.same({ 255, 255, 255, 255 }, pictures.at(image, -0.5, 0))
      end
    end)

    it("a small particle that an effect makes huge is drawn whole", function()
      local grow = lepida.effect.define {
        name = "grow",
        reach = 100,
        vertex = "void deform(inout Vertex v) { v.position *= 100.0; }",
      }
      local swarm = pictures.particle({ shading = "unlit", effects = { grow {} } }, {
        start = { lifetime = math.huge, size = 0.025 },
      })
      local image = pictures.draw(pictures.stage { swarm }, SIZE, 4)
      assert.is_true(image:bytes() == ("\255"):rep(4 * SIZE * SIZE))
    end)

    it("a particle that an effect enlarges is drawn whole under a triangle budget", function()
      local grow = lepida.effect.define {
        name = "grow",
        reach = 3.5,
        vertex = "void deform(inout Vertex v) { v.position *= 5.9; }",
      }
      local swarm = pictures.particle({ shading = "unlit", effects = { grow {} } }, {
        start = { lifetime = math.huge, size = 0.2 },
      })
      local renderer = support.closing(lepida.renderer {
        width = 512, height = 512, samples = 1, triangle_budget = 1,
      })
      pictures.use_rasterizer(rasterizer, renderer)
      renderer:draw(pictures.stage { swarm })
      assert.near((0.2 * 5.9) ^ 2, pictures.area(renderer:read()), 0.02)
    end)

    it("there is no LOD popping as the camera moves away through every level", function()
      -- Worst case: all particles have the same size and distance, so they switch LOD together.
      -- The CPU splats them up to twice the size.
      local scale = rasterizer == "cpu" and 2 or 1
      local scene, swarm, floor = meadow {
        shape = lepida.shape.box { size = { 9, 0, 9 }, direction = "level" },
        bursts = { { time = 0, count = math.floor(250 / scale) } },
        start = { lifetime = math.huge, speed = 0.1, size = 0.6 * scale },
      }
      floor.visible = false
      swarm.cast_shadows = false
      local renderer = support.closing(lepida.renderer { width = 640, height = 640, samples = 1 })
      pictures.use_rasterizer(rasterizer, renderer)
      local last, seen = nil, {}
      for step = 0, 9 + 4 * scale do
        local height = 10 * 1.2 ^ step
        scene.camera = lepida.camera { position = { 0, 2 + height, 0 }, target = { 0, 2, 0 } }
        local side = math.min(640, 2 * math.ceil(3400 / height))
        scene.camera.fov = 2 * math.deg(math.atan(side / 640 * math.tan(math.rad(30))))
        renderer.width, renderer.height = side, side
        renderer:draw(scene)
        for _, level in ipairs(renderer:stats().levels) do
          seen[level.triangles .. tostring(level.compute)] = true
        end
        -- Total brightness times distance squared must stay constant.
        local light = height ^ 2 * pictures.sum(renderer:read(), function(r, _, _, a)
          return a > 0 and pictures.decode(r / 255)
        end)
        assert.near(1, light / (last or light), 0.04, "at height " .. height)
        last = light
      end
      assert.is_true(seen[rasterizer == "cpu" and "160false" or "60false"])
      assert.is_true(seen["4" .. tostring(compute)])
    end)
  end)
end

describe("on OpenGL 4.1", function()
  it("small particles are drawn by the CPU, and otherwise as triangles", function()
    pictures.needs "compute" -- to compare with
    local folder = support.folder()
    local script = support.write(folder.path .. "/a.lua", [[
      local lepida = require "lepida"
      local scene = lepida.scene {}
      scene.camera = lepida.camera { position = { 0, 20, 0 }, target = { 0, 0, 0 } }
      scene:add(lepida.particles { bursts = { { count = 7 } } })
      local renderer = lepida.renderer { width = 64, height = 64, rasterizer = ... }
      renderer:draw(scene)
      local stats = renderer:stats()
      print(stats.levels[1].compute, stats.triangles, renderer:read():pixel(32, 32) > 0)
    ]])
    local command = support.lua_command() .. " " .. script
    assert.equal("true\t0\ttrue\n", select(2, support.shell(command .. " compute")))
    command = "MESA_GL_VERSION_OVERRIDE=4.1 " .. command
    assert.equal("true\t0\ttrue\n", select(2, support.shell(command .. " auto")))
    assert.equal("false\t14\ttrue\n", select(2, support.shell(command .. " compute")))
  end)
end)
