-- Windows and macOS give a headless renderer a hidden window. So does Linux, if EGL has no driver.
local stand_ins = require "stand_ins"
local support = require "support"

local NO_EGL = "__EGL_VENDOR_LIBRARY_FILENAMES=/none"

describe("a headless renderer in a hidden window", function()
  it("draws at any size, beside other renderers, and shows nothing", function()
    support.not_on_windows "it counts X11 windows, and other specs share Wine's display"
    assert.equal("255 0 255 0 255 hidden: 1, shown: 0", stand_ins.run({}, NO_EGL, [[
      local function use(renderer, background)
        renderer:draw(lepida.scene { background = background })
        io.write((renderer:read():pixel(renderer.width - 1, renderer.height - 1)), " ")
      end
      local function count(options)
        local found = io.popen("xdotool search " .. options .. " --name '^Lepida$'"):read "a"
        return select(2, found:gsub("\n", ""))
      end
      local first = lepida.renderer { width = 1500, height = 8, samples = 1 }
      local second = lepida.renderer { width = 8, height = 8, samples = 1 }
      local window = lepida.renderer { width = 8, height = 8, window = true, title = "Shown" }
      use(first, "#ff0000")
      use(second, "#0000ff")
      use(window, "#ff0000")
      second:close()
      use(first, "#0000ff")
      window:close()
      use(first, "#ff0000")
      io.write("hidden: ", count "", ", shown: ", count "--onlyvisible")
    ]]))
  end)

  it("is the only device", function()
    assert.matches("^1 .*device is 2, but `lepida info` lists only 1$", stand_ins.run({}, NO_EGL, [[
      io.write(#lepida.devices(), " ", select(2, pcall(lepida.renderer, { device = 2 })))
    ]]))
  end)
end)
