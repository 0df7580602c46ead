local support = require "support"

describe("picking with a custom effect in a host", function()
  it("leaves the host's GLX context current", function()
    support.not_on_windows "the example host is a Linux program"
    local folder = support.folder()
    -- The example's renderer refuses to draw unless that context is current.
    local script = support.write(folder.path .. "/picking.lua", ([[
      package.cpath = %q
      local lepida, draw = require "lepida", dofile "scripts/examples/host/plugin.lua"
      local lift = lepida.effect.define {
        name = "lift", vertex = "void deform(inout Vertex v) { v.position.y += 0.5; }",
      }
      local swarm = lepida.scene():add(lepida.particles {
        bursts = { { count = 1 } }, align = "none", start = { speed = 0, size = 1 },
        material = lepida.material { effects = { lift {} } },
      })
      return function(...)
        io.write(("%%d %%.1f "):format(swarm:pick({ 0, 2, 0 }, { 0, -1, 0 })))
        draw(...)
      end
    ]]):format(support.build .. "/?.so"))
    assert.same({ 0, "1 1.5 1 1.5 ", "" },
      { support.shell(("timeout 100 %s/tests/host %s 2"):format(support.build, script)) })
  end)
end)
