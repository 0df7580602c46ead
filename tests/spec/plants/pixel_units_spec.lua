local lepida = require "lepida"
local plants = require "lepida.plants"
local support = require "support"

describe("plants in a scene whose unit is a pixel", function()
  it("have heads that grow without a jump as the height does", function()
    local function head_width(growth)
      local daisy = plants.new { species = "daisy", detail = "low", height = 0.55 * growth }
      local low, high = daisy.perch:bounds()
      return high.x - low.x
    end
    for growth, scale in pairs { [3.99] = 1, [4.01] = 1, [8] = 4, [15.99] = 16, [16.01] = 16 } do
      assert.near(1, head_width(growth) / (scale * head_width(1)), 0.01)
    end
  end)

  for species, metres in pairs { daisy = 0.55, grass = 0.4, tree = 9 } do
    it("look and sway as they do in metres: " .. species, function()
      local renderer = support.closing(lepida.renderer { width = 1, height = 1, samples = 1 })
      local function vertices(unit)
        local scene = support.closing(lepida.scene {})
        local patch = plants.scatter(scene, {
          species = species, count = 1, detail = "low", height = metres * unit, size = unit,
          wind = 0.1,
        })
        scene:seek(1)
        local all = renderer:vertices(scene, patch.swarms[1], 1)
        for _, vertex in ipairs(patch.perch and renderer:vertices(scene, patch.perch) or {}) do
          all[#all + 1] = vertex
        end
        return all
      end
      local unit = 200 / metres
      local small, large = vertices(1), vertices(unit)
      assert.equal(#small, #large)
      for i, vertex in ipairs(small) do
        assert.near(0, (vertex * unit - large[i]):length(), 0.01)
      end
    end)
  end
end)
