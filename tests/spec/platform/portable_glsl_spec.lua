-- What GLSL 4 allows in an effect must compile on OpenGL ES too, and mean the same.
local lepida = require "lepida"
local support = require "support"

-- Each is an expression, and its value by the rules of C's preprocessor and of GLSL 4.
local CASES = {
  { "TWICE(amount)", 3 },
  { "SQUARE(amount) * 2", 4.5 },
  { "lerp(0, 4, amount)", 6 },
  { "amount * SUM", 3.5 },
  { "TWICE(TWICE(7 / 2))", 12 },
  { "HALF(7) + HALF(7.0)", 6.5 },
  { "GUARDED(amount)", 4.5 },
  { "CHOSEN", 2 },
  { "TWICE(\namount // a comment\n) + NOTHING()", 4 },
  { "COMMENTED", 6 },
  { "doubled", 3 },
  { "last[0] + last[1] + later", 8.5 },
  { "counted", 7 },
}

local HEAD = [[
  #define TWICE(x) (x * 2)
  #define SQUARE(x) ((x) * (x))
  #define HALF(x) ((x) / 2)
  #define NOTHING() 1
  #define lerp mix
  #define SUM 1 + 2
  #ifndef GUARDED
  #define GUARDED(x) (x * 3)
  #endif
  #if SUM == 3
  #define CHOSEN 2.0
  #else
  #define CHOSEN 5.0
  #endif
  #define COMMENTED 2 /* a comment of
    two lines */ * 3
  // Here we define float variables.
  float doubled = amount * 2, unset,
    last[2] = float[](doubled, 4);
  highp float later = time;
  float count() { return 7.0; }
  float counted = count();
]]

local function deformed(renderer, glsl)
  local effect = lepida.effect.define { name = "cases", uniforms = { amount = 1.5 }, vertex = glsl }
  local scene = support.closing(lepida.scene {})
  local object = scene:add(lepida.object {
    mesh = lepida.mesh.plane { segments = 3 }, detail = "full",
    material = lepida.material { effects = { effect {} } },
  })
  scene:seek(1.5)
  return renderer:vertices(scene, object)
end

for _, api in ipairs { "gl", "gles" } do
  describe("an effect on " .. api, function()
    local function open()
      if api == "gles" then
        support.not_on_windows "Wine's WGL has no OpenGL ES"
      end
      return support.closing(lepida.renderer { width = 1, height = 1, api = api })
    end

    it("may hide ints in macros, and start globals from its inputs", function()
      local renderer = open()
      local body = ""
      for i, case in ipairs(CASES) do
        body = body .. ("if (abs((%s) - %f) > 1e-4) wrong = %d.0;\n"):format(case[1], case[2], i)
      end
      local glsl = "%s void deform(inout Vertex v) { float wrong = -1.0; %s v.position.y = wrong; }"
      assert.equal(-1, deformed(renderer, glsl:format(HEAD, body))[1].y)
    end)

    it("is told the line of a mistake after them", function()
      local renderer = open()
      local lines = { "#define TWICE(x) (x * 2)", "float a =", "TWICE(amount),", "b[2];",
        "void deform(inout Vertex v) {", "v.position.y = missing;", "}" }
      support.raises(function() deformed(renderer, table.concat(lines, "\n")) end, "line 6:")
    end)
  end)
end

describe("globals whose initialisers cannot all be moved", function()
  it("still start in order", function()
    local renderer = support.closing(lepida.renderer { width = 1, height = 1, api = "gl" })
    local start = "float b = a * 2.0;\n"
    for _, second in ipairs { "#if 1\n" .. start .. "#endif", "#define B " .. start .. "B" } do
      local glsl = "float a = amount;\n%s\nvoid deform(inout Vertex v) { v.position.y = b; }"
      assert.equal(3, deformed(renderer, glsl:format(second))[1].y)
    end
  end)
end)
