-- OpenGL 3.3 and OpenGL ES 3.0. .ci/older-gl also runs all the picture specs on them.
local lepida = require "lepida"
local pictures = require "pictures"
local stand_ins = require "stand_ins"
local support = require "support"

-- The stand-in holds OpenGL ES to the rules of WebGL 2.
local function run(environment, code)
  local head = ("package.path = %q local pictures = require 'pictures' "):format(package.path)
  return stand_ins.run({ "webgl" }, environment, head .. code)
end

local PRINT_DRIVER = "print(pictures.renderer().driver)"

describe("a renderer's API", function()
  it("is the option's, or else that of LEPIDA_API", function()
    local output = run("LEPIDA_API=gles",
      PRINT_DRIVER .. "print(lepida.renderer { api = 'gl' }.driver)")
    assert.matches("OpenGL ES 3.*\n.*OpenGL %d", output)
    assert.matches("LEPIDA_API must be auto, gl or gles, not 'es'",
      run("LEPIDA_API=es", PRINT_DRIVER))
  end)

  it("is OpenGL ES if the driver has no OpenGL 3.3", function()
    assert.matches("OpenGL ES 3", run("MESA_GL_VERSION_OVERRIDE=3.2 LEPIDA_API=", PRINT_DRIVER))
    assert.matches("no driver offers OpenGL 3.3 through EGL",
      run("MESA_GL_VERSION_OVERRIDE=3.2 LEPIDA_API=gl", PRINT_DRIVER), 1, true)
  end)

  it("cannot be chosen for a host", function()
    support.raises(function() lepida.renderer { context = "host", api = "gles" } end,
      "takes no api")
  end)
end)

describe("on OpenGL ES", function()
  local gles
  local function open()
    support.not_on_windows "Wine's WGL has no OpenGL ES"
    gles = gles or lepida.renderer { api = "gles", width = 64, height = 64, samples = 1 }
  end
  local arch = lepida.effect.define {
    name = "arch",
    reach = 1,
    vertex = [[
      #define POWER 2
      void deform(inout Vertex v) {
        for (int i = 1; i <= 2; i++) v.position.z += i * pow(abs(v.position.x), POWER) / (7 / 2);
      }
    ]],
  }

  it("an effect may mix ints and floats, as in desktop GLSL", function()
    open()
    local node = pictures.object { effects = { arch {} } }
    for _, position in ipairs((gles:vertices(pictures.stage { node }, node))) do
      assert.near(0.5, math.abs(position.z - position.x ^ 2), 1e-6)
    end
  end)

  it("subdivision stands in for tessellation", function()
    open()
    assert.is_false(gles.capabilities.tessellation)
    gles:draw(pictures.stage {
      pictures.object({ effects = { arch {} }, shading = "unlit" }, { detail = "tessellate" }),
    })
    -- The edges are z = x^2 - 0.5 and z = x^2 + 0.5. The four corners alone would be 0.25 up.
    local image = gles:read()
    assert.same({ 255, 0 }, { pictures.at(image, 0, -0.45)[4], pictures.at(image, 0, 0.55)[4] })
  end)

  it("a mistake in an effect is reported at its line", function()
    open()
    local broken = lepida.effect.define {
      name = "broken", vertex = "void deform(inout Vertex v) {\n v.uv *= 2;\n" .. "v.uv = oops; }",
    }
    support.raises(function()
      gles:draw(pictures.stage { pictures.object { effects = { broken {} } } })
    end, "effect 'broken', vertex line 3", "oops")
  end)

  it("MSAA covers the samples that it does on OpenGL, which can take turns with it", function()
    open()
    local gl = support.closing(lepida.renderer { api = "gl", width = 64, height = 64 })
    local scene = pictures.stage {
      pictures.object({ shading = "unlit" }, { rotation = { 0, 20, 0 } }),
    }
    gles.samples = 4
    gles:draw(scene)
    gl:draw(scene)
    gles:draw(scene)
    local edges = pictures.sum(gles:read(), function(_, _, _, a) return a > 0 and a < 255 end)
    assert.is_true(edges > 60)
    assert.is_true(pictures.differing(gl:read(), gles:read()) <= 2)
  end)
end)

describe("on the least that a driver may have", function()
  it("a plain scene needs no float targets, and what does need them says so", function()
    local output = run("LEPIDA_API=gles STAND_IN_LACKS=GL_EXT_color_buffer_float", [[
      local quad, sun = pictures.object {}, lepida.light.sun { shadows = true, shadow_size = 16 }
      local scene = pictures.stage { quad, sun }
      print(pictures.area((pictures.draw(scene, 16, 4))) == 1)
      sun.angle = 5
      print(pcall(pictures.draw, scene))
      quad.material.blend = "alpha"
      print(pcall(pictures.draw, scene))
      scene.post = lepida.post {}
      print(pcall(pictures.draw, scene))
    ]])
    assert.matches("^true\n.*soft shadows needs EXT_color_buffer_float.*\n"
      .. ".*blended material needs EXT_.*\n.*scene.post needs EXT_", output)
  end)

  it("blending and accumulation need no blending of 32-bit floats", function()
    local output = run("LEPIDA_API=gles STAND_IN_LACKS=GL_EXT_float_blend", [[
      local material = { shading = "unlit", blend = "additive", color = { 0.2, 0.2, 0.2 } }
      local scene = pictures.stage {
        color_space = "gamma", background = "#000000",
        pictures.object(material), pictures.object(material),
      }
      pictures.renderer().accumulate = 4
      print(pictures.at(pictures.draw(scene, 8), 0, 0)[1])
    ]])
    assert.equal("102\n", output)
  end)

  it("OpenGL 3.3 anti-aliases a cutout without gl_SampleMask", function()
    local output = run("LEPIDA_API=gl MESA_GL_VERSION_OVERRIDE=3.3 MESA_GLSL_VERSION_OVERRIDE=330 "
      .. "MESA_EXTENSION_OVERRIDE=-GL_ARB_sample_shading", [[
      local disc = pictures.object { shading = "unlit", texture = pictures.disc(64), cutoff = 0.5 }
      local image = pictures.draw(pictures.stage { disc }, 32, 4)
      print(pictures.renderer().capabilities.multisample_textures,
        math.abs(pictures.area(image) - math.pi / 4) < 0.02,
        pictures.sum(image, function(_, _, _, a) return a > 0 and a < 255 end) > 20)
    ]])
    assert.equal("false\ttrue\ttrue\n", output)
  end)
end)
