-- The largest splatted particles have no cracks between their cells, and keep their outlines.
local lepida = require "lepida"
local pictures = require "pictures"

-- A particle's side is 50 pixels.
local SIZE = 100

-- Returns the image of a plane whose height is `height`, seen from above at a slant.
local function draw(height, rasterizer)
  local effect = lepida.effect.define {
    name = "warp",
    reach = 0.5,
    vertex = "void deform(inout Vertex v) { v.position.y = " .. height .. "; }",
  }
  pictures.use_rasterizer(rasterizer)
  local image, stats = pictures.draw(
    pictures.stage {
      pictures.particle({ shading = "unlit", two_sided = true, effects = { effect {} } }, {
        start = { lifetime = math.huge, speed = 0, rotation = { 20, 25, 15 } },
      }),
    },
    SIZE,
    4
  )
  assert.equal(rasterizer == "cpu", stats.draw_calls == 0)
  return image
end

describe("a large splatted plane", function()
  teardown(function()
    pictures.shared = nil
  end)

  it("has no cracks where it twists", function()
    local saddle = "0.5 * v.position.x * v.position.z"
    local image, triangles = draw(saddle, "cpu"), draw(saddle, "triangles")
    local inner, holes = 0, 0
    for i = 0, (SIZE - 4) * (SIZE - 4) - 1 do
      local x, y = 2 + i % (SIZE - 4), 2 + math.floor(i / (SIZE - 4))
      local is_inner = true
      for corner = 0, 3 do
        local alpha =
          select(4, triangles:pixel(x - 2 + corner % 2 * 4, y - 2 + math.floor(corner / 2) * 4))
        is_inner = is_inner and alpha == 255
      end
      inner = inner + (is_inner and 1 or 0)
      holes = holes + (is_inner and select(4, image:pixel(x, y)) < 255 and 1 or 0)
    end
    assert.is_true(inner > 1500)
    assert.equal(0, holes)
  end)

  it("covers the area that its triangles do", function()
    local expected = pictures.area(draw("0.0", "triangles"))
    assert.near(expected, pictures.area(draw("0.0", "cpu")), 0.005 * expected)
  end)
end)
