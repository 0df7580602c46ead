local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

local function red_above_blue()
  local texture = pictures.texture(1, 16, function(_, y)
    return y < 8 and 255 or 0, 0, y < 8 and 0 or 255, 255
  end)
  local material = { shading = "unlit", texture = texture }
  return pictures.stage { pictures.object(material, { scale = { 1000, 1, 2 } }) }
end

-- Returns a scene with shadows and enough particles to fill several blocks.
local function storm()
  local swarm = pictures.particle({
    texture = pictures.disc(16), cutoff = 0.5, two_sided = true,
    effects = { lepida.effect.flap {} },
  }, {
    bursts = { { count = 3000 } },
    shape = lepida.shape.sphere { radius = 1.5 },
    start = { lifetime = math.huge, size = lepida.range(0.02, 0.2), speed = 0.01 },
    custom = { phase = lepida.range(0, 6) },
    align = "velocity",
  })
  return pictures.stage { swarm, lepida.light.sun { shadows = true, shadow_size = 128 } }
end

-- Runs a script in a separate process, and returns its output.
local function run(script, environment)
  local folder = support.folder()
  local head = 'local lepida, pictures = require "lepida", require "pictures"\n'
  local status, output, errors = support.shell(
    ("%s LUA_PATH='tests/?.lua' %s %s"):format(environment or "", support.lua_command(),
      support.quote(support.write(folder.path .. "/script.lua", head .. script))))
  assert.equal(0, status, errors)
  return output
end

describe("a renderer", function()
  it("reads back at any width, top row first and without shear", function()
    for _, width in ipairs { 1, 333, 1366 } do
      for _, samples in ipairs { 1, 4 } do
        local renderer =
          support.closing(lepida.renderer { width = width, height = 16, samples = samples })
        renderer:draw(red_above_blue())
        local image = renderer:read()
        assert.same({ width, 16 }, { image.width, image.height })
        local expected = pictures.texture(width, 16, function(_, y)
          return y < 8 and 255 or 0, 0, y < 8 and 0 or 255, 255
        end)
        assert.equal(0, pictures.differing(expected, image, 2))
      end
    end
  end)

  it("shows an empty scene's background colour unchanged", function()
    for _, samples in ipairs { 1, 4 } do
      local image = pictures.draw(lepida.scene { background = "#80b3e6" }, 4, samples)
      assert.same({ 0x80, 0xb3, 0xe6, 255 }, { image:pixel(3, 3) })
    end
  end)

  it("frames and lights a scene with no camera or light, of any size and anywhere", function()
    for _, scale in ipairs { 0.01, 1, 5000 } do
      local scene = lepida.scene { background = "#00000000", ambient = 0 }
      local mesh = lepida.mesh.sphere {}
      scene:add(lepida.object { mesh = mesh, scale = scale, position = { 9 * scale, 0, 0 } })
      local image = pictures.draw(scene)
      assert.is_true(image:pixel(32, 32) > 128)
      assert.is_true(pictures.area(image) > 0.6)
      for _, edge in ipairs { { 0, 32 }, { 63, 32 }, { 32, 0 }, { 32, 63 } } do
        assert.equal(0, select(4, image:pixel(edge[1], edge[2])))
      end
    end
  end)

  it("draws through a camera that looks straight down with up = +Y", function()
    local scene = pictures.stage { pictures.object {} }
    scene.camera = lepida.camera { position = { 0, 1, 0 }, target = { 0, 0, 0 }, fov = 90 }
    local image = pictures.draw(scene)
    assert.near(1, pictures.area(image), 0.02)
    assert.is_true(image:pixel(32, 32) > 128)
  end)

  it("draws the same image on 1 and 2 threads", function()
    finally(function()
      lepida.configure {}
    end)
    lepida.configure { threads = 1 }
    local single_threaded = pictures.draw(storm())
    lepida.configure { threads = 2 }
    assert.is_true(pictures.area(single_threaded) > 2)
    assert.equal(0, pictures.differing(single_threaded, (pictures.draw(storm()))))
  end)

  it("allocates nothing in Lua, nor in C once the scene is steady", function()
    local scene = storm()
    local renderer = support.closing(lepida.renderer { width = 32, height = 32 })
    local function frames()
      for _ = 1, 5 do
        scene:step(1 / 60)
        renderer:draw(scene)
      end
    end
    collectgarbage()
    collectgarbage "stop"
    support.stop_compiler()
    finally(function()
      collectgarbage "restart"
    end)
    frames()
    local in_c = lepida.info().allocations
    local in_lua = collectgarbage "count"
    frames()
    in_lua = collectgarbage "count" - in_lua
    assert.same({ 0, 0 }, { in_lua, lepida.info().allocations - in_c })
  end)

  it("needs no more than OpenGL 4.1", function()
    local output = run([[
      local material = { cutoff = 0.5, effects = { lepida.effect.flap { x_amplitude = 0 } } }
      for _, detail in ipairs(pictures.DETAILS) do
        local swarm = pictures.particle(material, { detail = detail })
        local sun = lepida.light.sun { shadows = true, shadow_size = 64 }
        local scene = pictures.stage { swarm, sun }
        assert(pictures.area((pictures.draw(scene, 16, 4))) == 1)
        assert(#pictures.renderer():vertices(scene, swarm, 1) == 4)
      end
      print(pictures.renderer().driver)
    ]], "LEPIDA_API=gl MESA_GL_VERSION_OVERRIDE=4.1 MESA_GLSL_VERSION_OVERRIDE=410")
    assert.matches(output:find "Mesa" and "OpenGL 4%.1" or "OpenGL", output)
  end)

  it("reports the cause of an invalid call", function()
    local renderer, scene = lepida.renderer { width = 4, height = 4 }, pictures.stage {}
    local function rejects(method, cause, ...)
      local arguments = { ... }
      support.raises(function()
        renderer[method](renderer, table.unpack(arguments))
      end, cause)
    end
    rejects("draw", "scene", {})
    rejects("swap", "no window")
    rejects("vertices", "not in", scene, pictures.object {})
    rejects("vertices", "no mesh", scene, scene:add(lepida.object {}))
    rejects("vertices", "no living particle", scene, scene:add(pictures.particle {}), 2)
    renderer:close()
    renderer:close()
    rejects("draw", "closed", scene)
  end)
end)

describe("lifetimes:", function()
  it("a swarm keeps its mesh and texture alive", function()
    local scene = storm()
    local before = pictures.draw(storm())
    collectgarbage()
    collectgarbage()
    assert.equal(0, pictures.differing(before, (pictures.draw(scene))))
  end)

  it("two renderers share a scene, and one outlives the other", function()
    local scene = storm()
    local first = lepida.renderer { width = 64, height = 64, samples = 1 }
    first:draw(scene)
    local expected = pictures.draw(scene)
    assert.equal(0, pictures.differing(expected, first:read()))
    first:close()
    assert.equal(0, pictures.differing(expected, (pictures.draw(scene))))
  end)

  it("a texture collected after its renderer closed leaves a second renderer intact", function()
    assert.equal("255\t0\t0\t255\n", run [[
      local function disc()
        return pictures.stage { pictures.object { shading = "unlit", texture = pictures.disc(8) } }
      end
      local first, old, new = lepida.renderer { width = 8, height = 8 }, disc(), disc()
      first:draw(old)
      first:close()
      pictures.draw(new)
      old = nil
      collectgarbage()
      collectgarbage()
      print(pictures.draw(new):pixel(32, 32))
    ]])
  end)

  it("textures that are drawn and then released do not accumulate", function()
    local quad = pictures.object {}
    local scene, pixels = pictures.stage { quad }, ("\255"):rep(4 * 256 * 256)
    collectgarbage()
    local before, peak = lepida.info().memory, 0
    for _ = 1, 400 do
      quad.material.texture = lepida.texture.new { width = 256, height = 256, pixels = pixels }
      pictures.draw(scene, 4)
      peak = math.max(peak, lepida.info().memory - before)
    end
    assert.is_true(peak < 400 * #pixels / 2, peak)
  end)
end)
