-- A blurred foreground is drawn only in the cells of 64 pixels that it reaches. Four of them meet
-- at the centre of the image.
local lens = require "lens_support"
local pictures = require "pictures"
local support = require "support"

local NEAR, FAR = 0.5, 3

local function point(radius, x, y)
  return lens.blurring(radius, NEAR, lens.card(NEAR, x, y, 2, 2, lens.glow(radius ^ 2 / 4)))
end

for _, radius in ipairs { 4, 9, 30 } do
  it(("a point in one cell spreads a disc of radius %d into the next"):format(radius), function()
    local sum, measured = lens.spot(lens.draw(point(radius, -3, 3), { samples = 1 }))
    support.near(1, measured / radius, 0.08, "the radius")
    support.near(1, sum / radius ^ 2, 0.06, "the light")
  end)
end

it("a foreground leaves no trace in the next frame", function()
  local function with_speck_at(x)
    local scene = point(16, x, 40)
    scene:add(lens.card(FAR, 0, 0, 400, 400, { color = "#0000ff" }))
    return lens.draw(scene, { samples = 1 })
  end
  assert.is_true(lens.light(with_speck_at(-40), -40, 40) > 0.2)
  assert.equal(0, pictures.sum(with_speck_at(1000), function(r, _, b) return r > 1 or b < 254 end))
end)
