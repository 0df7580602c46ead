-- Choices of constants are sampled a block at a time, and those of curves one particle at a time.
local lepida = require "lepida"
local pictures = require "pictures"

describe("a choice of numbers and ranges", function()
  local function draw(number, link)
    local size = lepida.choice {
      lepida.range(number(0.5), number(1.5)), number(3), lepida.range(number(2), number(2.5)),
      link = link,
    }
    return (pictures.draw(pictures.stage {
      pictures.particle({ shading = "unlit" }, {
        bursts = { { time = 0, count = 40 } },
        shape = lepida.shape.box { size = { 1.8, 1, 1.8 } },
        start = { lifetime = 1, size = 0.08 },
        over_life = { size = size },
        detail = "full",
      }),
    }, 128))
  end

  it("gives each particle what the same choice of flat curves does", function()
    local function constant(value) return value end
    local function flat(value) return lepida.curve { { 0, value }, { 1, value } } end
    assert.equal(0, pictures.differing(draw(flat), draw(constant)))
    assert.equal(0, pictures.differing(draw(flat, "kind"), draw(constant, "kind")))
    assert.is_true(pictures.differing(draw(constant), draw(constant, "kind")) > 100)
  end)
end)
