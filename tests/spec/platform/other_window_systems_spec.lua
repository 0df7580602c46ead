local stand_ins = require "stand_ins"
local support = require "support"

describe("a window on a high-DPI display", function()
  local LOOP = [[
    local renderer = lepida.renderer { width = 40, height = 20, samples = 1, window = true }
    local scene = lepida.scene {}
    local function play(edit)
      for frame = 1, 4 do
        renderer:poll()
        edit(frame)
        renderer:draw(scene)
        renderer:swap()
      end
      renderer:poll()
      io.write(renderer.width, "x", renderer.height, " ")
    end
    play(function(frame) renderer.triangle_budget = 1000 * frame end)
    play(function() renderer.width, renderer.height = 120, 60 end)
  ]]

  for scale, size in pairs { [1] = "40x20", [1.5] = "60x30", [2] = "80x40" } do
    it("keeps its size as options are assigned, and is resized in pixels: x" .. scale, function()
      assert.equal(size .. " 120x60 ", stand_ins.run({ "glfw" }, "STAND_IN_SCALE=" .. scale, LOOP))
    end)
  end
end)

describe("a window that cannot have an EGL context", function()
  local HEAD = [[
    local scene = lepida.scene { background = "#ff0000" }
    scene:add(lepida.object { mesh = lepida.mesh.box() })
    scene:add(lepida.light.sun { shadows = true, shadow_size = 64 })
    local function open(window)
      return lepida.renderer { width = 32, height = 32, window = window, title = "GLX" }
    end
    local function use(renderer)
      renderer:draw(scene)
      io.write((renderer:read():pixel(0, 0)), " ")
      if renderer.window then
        renderer:swap()
        renderer:poll()
      end
    end
  ]]

  it("opens and shows its frame, if EGL has no driver at all", function()
    support.not_on_windows "Windows has no EGL"
    local environment = "__EGL_VENDOR_LIBRARY_FILENAMES=/none"
    assert.equal("255 255 FF0000", stand_ins.run({}, environment, HEAD .. [[
      local window = open(true)
      use(window)
      use(window)
      io.write(io.popen "import -window GLX -depth 8 txt:-":read "a":match "#(%x%x%x%x%x%x)")
      window:close()
    ]]))
  end)

  for _, libraries in ipairs { { "glfw" }, { "glfw", "egl" } } do
    it("takes turns with headless renderers, under " .. table.concat(libraries, " and "), function()
      assert.equal(("255 "):rep(7), stand_ins.run(libraries, "STAND_IN_NO_EGL=1", HEAD .. [[
        local before = open(false)
        use(before)
        local window = open(true)
        use(window)
        local after = open(false)
        use(after)
        use(before)
        before:close()
        use(window)
        window:close()
        use(after)
        use(open(true))
        after:close()
      ]]))
    end)
  end
end)
