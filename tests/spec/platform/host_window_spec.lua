local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

describe("the example host", function()
  it("shows Lepida's butterflies beside its own pillar, in a GLX window", function()
    support.not_on_windows "the example host is a Linux program"
    local folder = support.folder()
    local shot = folder.path .. "/shot.png"
    -- While the third frame is drawn, the second is on the screen.
    local script = support.write(folder.path .. "/watched.lua", ([[
      package.cpath = %q
      local draw, frames = dofile "scripts/examples/host/plugin.lua", 0
      return function(...)
        frames = frames + 1
        assert(frames ~= 3 or os.execute %q)
        draw(...)
      end
    ]]):format(support.build .. "/?.so", "import -window 'A host' png32:" .. shot))
    local status, _, errors =
      support.shell(("timeout 100 %s/tests/host %s 3"):format(support.build, script))
    assert.same({ 0, "" }, { status, errors })
    local picture = lepida.texture.load(shot)
    assert.is_true(pictures.sum(picture, function(r, g, b) return r == g and g == b end) > 20000)
    assert.is_true(pictures.sum(picture, function(r, _, b) return r > b + 100 end) > 500)
  end)
end)
