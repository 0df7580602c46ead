-- GLSL in files and in scripts, and the locations that compile errors report.
local lepida = require "lepida"
local support = require "support"

local renderer = lepida.renderer { width = 8, height = 8, samples = 1 }

local LIFT = "// Up.\n#define HEIGHT \\\n  2.0\nvoid deform(inout Vertex v) {\n"
  .. "  v.position.y += HEIGHT;\n}\n"
local TYPO = "/* One,\n   two. */\nvoid deform(inout Vertex v) {\n  v.position.y += hieght;\n}\n"

local function new_scene(definition, detail, before)
  local scene = lepida.scene {}
  scene.camera = lepida.camera { position = { 0, 9, 0.1 }, target = { 0, 0, 0 }, ortho_height = 1 }
  local effects = before and { before, definition {} } or { definition {} }
  local material = lepida.material { shading = "unlit", effects = effects }
  local mesh = lepida.mesh.plane { segments = 1 }
  return scene, scene:add(lepida.object { mesh = mesh, material = material, detail = detail })
end

local function height(definition)
  return renderer:vertices(new_scene(definition))[1].y
end

-- The first line of the error message must contain each of the strings.
local function fails_to_compile(definition, ...)
  local parts = { ... }
  for _, detail in ipairs { "full", "tessellate" } do
    local scene = new_scene(definition, detail, lepida.effect.twist {})
    local message = support.raises(function() renderer:draw(scene) end)
    for _, part in ipairs(parts) do
      assert.matches(part, message:match "[^\n]*", 1, true)
    end
  end
end

local function with_crlf_and_bom(text)
  return "\xEF\xBB\xBF" .. text:gsub("\n", "\r\n")
end

local folder

local function write(name, text)
  return support.write(folder.path .. "/" .. name, text)
end

local function from_file(text, field)
  return lepida.effect.define { name = "own", [field or "vertex_file"] = write("own.glsl", text) }
end

before_each(function()
  folder = support.folder()
end)

after_each(function()
  folder:close()
end)

describe("GLSL in a file", function()
  it("is found beside the script that names it", function()
    write("lift.glsl", LIFT)
    local script = [[
      return require("lepida").effect.define { name = "x", vertex_file = "lift.glsl" }
    ]]
    assert.near(2, height(dofile(write("scene.lua", script))), 1e-6)
  end)

  it("may have a byte-order mark and CRLF", function()
    assert.near(2, height(from_file(with_crlf_and_bom(LIFT))), 1e-6)
  end)

  it("may end in a comment without a line end", function()
    assert.near(2, height(from_file(LIFT .. "// the end")), 1e-6)
  end)

  it("is read again by each definition", function()
    local first, second = from_file(LIFT), from_file((LIFT:gsub("2%.0", "3.0")))
    support.near({ 2, 3 }, { height(first), height(second) })
  end)

  it("may hold both hooks, with helpers that only one stage could compile", function()
    local path = write("both.glsl", [[
      #define SHARED half_of(1.0)
      struct Pair { float a, b; };
      float half_of(float x) { return x / 2.0; }
      void cut(float u);
      float slope(float x) { return dFdx(x); }
      highp vec2 slope(vec2 x) { return vec2(slope(x.x), fwidth(x.y)); }
      void shade(inout Surface s) {
      #if 1
        cut(s.uv.x + 0.0 * slope(s.uv).x);
      #endif
        s.color.rgb = vec3(0.0, 2.0 * SHARED, 0.0);
      }
      void cut(float u) { if (u < 0.5) { discard; } }
      void deform(inout Vertex v) { v.position.y = Pair(SHARED, 0.0).a; }
    ]])
    local both = lepida.effect.define { name = "both", vertex_file = path, fragment_file = path }
    assert.near(0.5, height(both), 1e-6)
    for _, detail in ipairs { "full", "auto", "tessellate" } do
      local scene = new_scene(both, detail)
      scene.background = "#0000ff"
      renderer:draw(scene)
      assert.same({ 0, 255, 0, 255 }, { renderer:read():pixel(2, 4) })
      assert.same({ 0, 0, 255, 255 }, { renderer:read():pixel(6, 4) })
    end
  end)

  it("is rejected with its path and the cause", function()
    local function load(path)
      return function() lepida.effect.define { name = "x", fragment_file = path } end
    end
    support.raises(load(folder.path .. "/none.glsl"), "/none.glsl", "No such file")
    support.raises(load(folder.path), folder.path, "directory")
    support.raises(load(write("wide.glsl", "\xFF\xFEv\0o\0")), "/wide.glsl", "UTF-8")
    support.raises(load(write("empty.glsl", "")), "/empty.glsl", "void shade(inout Surface s)")
    support.raises(load(7), "fragment_file must be a string")
  end)

  it("cannot be given together with a string for the same hook", function()
    support.raises(function()
      lepida.effect.define { name = "x", vertex = LIFT, vertex_file = write("lift.glsl", LIFT) }
    end, "vertex or vertex_file")
  end)
end)

describe("a compile error", function()
  local OPEN = "void deform(inout Vertex v) {\n"
  local mistakes = {
    { "an unknown name", TYPO, 4, "`hieght'" },
    { "a file with a byte-order mark and CRLF", with_crlf_and_bom(TYPO), 4 },
    { "bad syntax", OPEN .. "\n  v.position = = 1.0;\n}\n", 3 },
    { "a wrong type", OPEN .. "  v.position = v.uv;\n}\n", 2 },
    { "a directive", "\n#error stop\n" .. OPEN .. "}\n", 2 },
    { "a line after a continued one", LIFT .. "float x = y;\n", 7 },
    { "a brace left open at the end", OPEN .. "  v.position.y = 1.0;\n\n", 2 },
    { "a brace left open before the hook", "float one() {\n  return 1.0;\n" .. OPEN .. "}\n", 3 },
    { "a comment left open", OPEN .. "}\n/* and\n", 3 },
    { "a wrong signature", "\nvoid deform(inout vec3 p) {}\n", 2, "deform" },
    { "what follows warnings", OPEN .. ("{ float a; v.uv.x = a; }\n"):rep(5) .. "b; }", 7 },
  }
  for _, mistake in ipairs(mistakes) do
    it("names the file and line of " .. mistake[1], function()
      local location = ("%s/own.glsl:%d:"):format(folder.path, mistake[3])
      fails_to_compile(from_file(mistake[2]), "effect 'own'", location, mistake[4])
    end)
  end

  it("names the line in the last of eight effects", function()
    local scene, node = new_scene(from_file(TYPO))
    local effects = { node.material.effects[1] }
    for _ = 1, 7 do
      table.insert(effects, 1, from_file(LIFT) {})
    end
    node.material.effects = effects
    local message = support.raises(function() renderer:draw(scene) end)
    assert.matches("/own.glsl:4:", message, 1, true)
  end)

  it("counts the lines of the other hook in a file that holds both", function()
    local both = LIFT .. "void shade(inout Surface s) {\n  s.colour.r = 1.0;\n}"
    fails_to_compile(from_file(both, "fragment_file"), "/own.glsl:8:")
  end)

  local SCRIPT = 'local lepida = require "lepida"\n\nreturn lepida.effect.define {\n'
    .. '  name = "x",\n  vertex = [[\n' .. TYPO .. "]],\n}\n"

  it("names the script's own line for a string in it", function()
    fails_to_compile(dofile(write("scene.lua", SCRIPT)), folder.path .. "/scene.lua:9:")
    fails_to_compile(dofile(write("scene.lua", with_crlf_and_bom(SCRIPT))), "/scene.lua:9:")
  end)

  it("skips an earlier copy of the string", function()
    local script = "--[[\n" .. TYPO .. "]]\n" .. SCRIPT
    fails_to_compile(dofile(write("scene.lua", script)), "/scene.lua:16:")
  end)

  it("finds a string that was passed to a function in another file", function()
    local maker = [[return function(glsl)
      return require("lepida").effect.define { name = "x", vertex = glsl }
    end]]
    local script = "local make = ...\nlocal glsl = [[" .. TYPO .. "]]\nreturn (make(glsl))"
    local definition = loadfile(write("scene.lua", script))(dofile(write("maker.lua", maker)))
    fails_to_compile(definition, "/scene.lua:5:")
  end)

  it("names the line within a string that was concatenated, or is in no file", function()
    local joined = SCRIPT:gsub("%]%]", ']] .. "// more"')
    fails_to_compile(dofile(write("scene.lua", joined)), "effect 'x', vertex line 4:")
    fails_to_compile(load(SCRIPT)(), "effect 'x', vertex line 4:")
  end)
end)
