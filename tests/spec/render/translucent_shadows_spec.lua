local lepida = require "lepida"
local pictures = require "pictures"

local SHEET = {
  shading = "pbr", color = "#ff8000", roughness = 1, two_sided = true, translucency = 0.6,
}

-- Returns the red and green of a sheet that is lit from below, with a caster `gap` under it.
local function glow(sheet, gap, angle)
  local sun = lepida.light.sun {
    direction = { 0, 1, 0 }, shadows = true, shadow_size = 256, angle = angle,
  }
  local scene = pictures.stage { sheet, sun, color_space = "gamma" }
  if gap then
    scene:add(pictures.object(SHEET, { position = { 0, -gap, 0 }, scale = 2 }))
  end
  local pixel = pictures.at(pictures.draw(scene), 0.01, 0.01)
  scene:remove(sheet)
  return pixel[1], pixel[2]
end

for _, angle in ipairs { 0, 4 } do
  describe(("a backlit translucent sheet, under a sun of %g degrees,"):format(angle), function()
    for _, size in ipairs { 1, 0.2, 0.08 } do
      it(("of size %g is lit through a near layer, and not a far one"):format(size), function()
        local sheet = pictures.particle(SHEET, { start = { lifetime = math.huge, size = size } })
        local red, green = glow(sheet, nil, angle)
        assert.is_true(red > 128)
        local layered = { glow(sheet, 0.4 * size, angle) }
        assert.near(0.6 * red, layered[1], 3)
        assert.near(0.6 * 0.5 * green, layered[2], 3)
        assert.equal(0, glow(sheet, 1.2 * size, angle))
      end)
    end

    it("is in full shadow with Lambert shading", function()
      local sheet = pictures.object(pictures.with(SHEET, { shading = "lambert" }))
      assert.equal(0, glow(sheet, 0.1, angle))
    end)
  end)
end
