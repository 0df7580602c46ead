local lepida = require "lepida"
local stand_ins = require "stand_ins"
local support = require "support"

-- Returns the device that a renderer gets on a machine with two GPUs, or the error.
local function device(environment, options)
  return stand_ins.run({ "egl" }, environment, ([[
    local ok, result = pcall(lepida.renderer, { width = 1, height = 1, %s })
    io.write(ok and result.driver:match "[^,]*" or result)
  ]]):format(options or ""))
end

describe("a machine with two GPUs", function()
  it("lists those that work, and then the software driver, whatever is picked", function()
    for _, environment in ipairs { "", "LIBGL_ALWAYS_SOFTWARE=1 LEPIDA_DEVICE=9" } do
      assert.equal("first GPU|second GPU|software",
        stand_ins.run({ "egl" }, environment, 'io.write(table.concat(lepida.devices(), "|"))'))
    end
  end)

  it("has them in `lepida info`, even if the one that is picked does not exist", function()
    assert.matches("1: first GPU\n[^\n]*2: second GPU\n[^\n]*3: software\n",
      stand_ins.run({ "egl" }, "LEPIDA_DEVICE=9", 'require("lepida.cli").main({ "info" }, ".")'))
  end)

  it("draws on the first GPU, unless LIBGL_ALWAYS_SOFTWARE is true", function()
    assert.equal("first GPU", device "")
    for value, expected in pairs { ["1"] = "software", True = "software", ["0"] = "first GPU" } do
      assert.equal(expected, device("LIBGL_ALWAYS_SOFTWARE=" .. value), value)
    end
  end)

  it("obeys the option, then LEPIDA_DEVICE, then LIBGL_ALWAYS_SOFTWARE", function()
    assert.equal("software", device("LEPIDA_DEVICE=2", "device = 3"))
    assert.equal("second GPU", device "LEPIDA_DEVICE=2 LIBGL_ALWAYS_SOFTWARE=1")
  end)

  it("refuses a device that it does not have", function()
    assert.matches("device is 4, but `lepida info` lists only 3", device("", "device = 4"))
    assert.matches("LEPIDA_DEVICE is 4, but", device "LEPIDA_DEVICE=4")
    assert.matches("LEPIDA_DEVICE must be a number .* not '2nd'", device "LEPIDA_DEVICE=2nd")
  end)
end)

describe("this machine", function()
  it("can draw on each device that it lists", function()
    local names = lepida.devices()
    assert.is_true(#names > 0)
    for index, name in ipairs(names) do
      local renderer = support.closing(lepida.renderer { width = 1, height = 1, device = index })
      assert.equal(name, renderer.driver:sub(1, #name))
      renderer:draw(lepida.scene { background = "#ff0000" })
      assert.same({ 255, 0, 0, 255 }, { renderer:read():pixel(0, 0) })
    end
  end)

  it("lists nothing if it has no driver", function()
    support.not_on_windows "Wine cannot be left without one"
    assert.equal("0",
      stand_ins.run({}, "__EGL_VENDOR_LIBRARY_FILENAMES=/none", "io.write(#lepida.devices())"))
  end)

  it("refuses a device for a window", function()
    support.raises(function() lepida.renderer { window = true, device = 1 } end, "DRI_PRIME")
  end)
end)
