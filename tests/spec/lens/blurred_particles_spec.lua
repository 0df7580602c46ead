-- Depth of field for what the depth buffer does not show: blended surfaces, and splats.
local lens = require "lens_support"
local pictures = require "pictures"
local support = require "support"

for _, blend in ipairs { "additive", "alpha" } do
  describe(("a surface with blend = %q"):format(blend), function()
    it("is sharp in focus, in front of a blurred background", function()
      local card = lens.card(lens.FOCUS, 0, 0, 6, 6, { blend = blend, color = "#ff000080" })
      local scene = lens.scene({ card }, "#204060")
      local pinhole = lens.draw(scene)
      scene.camera.f_stop = lens.f_stop(20, 1e9)
      assert.equal(0, pictures.differing(pinhole, lens.draw(scene), 2))
    end)

    for _, distance in ipairs { 0.5, 1.5 } do
      it(("has the circle of its own distance, %g m"):format(distance), function()
        local glow = lens.glow(32, { blend = blend, color = "#00000080" })
        local scene = lens.blurring(9, distance, lens.card(distance, 1, 2, 2, 2, glow))
        local behind = distance < lens.FOCUS and lens.FOCUS or 50
        scene:add(lens.card(behind, 0, 0, 400, 400, { color = "#000000" }))
        local sum, radius = lens.spot(lens.draw(scene))
        support.near(9, radius, 0.8)
        support.near(1, sum / (4 * 32 * 128 / 255), 0.08)
      end)
    end
  end)
end

for _, rasterizer in ipairs(pictures.RASTERIZERS) do
  pictures.describe_with(rasterizer)(("a small particle (%s)"):format(rasterizer), function()
    it("has the circle of its distance", function()
      local is_splat = rasterizer ~= "triangles"
      local options = { compute = is_splat, rasterizer = is_splat and rasterizer or "auto" }
      for _, distance in ipairs { 0.5, 1.5 } do
        local swarm = pictures.particle(lens.glow(16), {
          position = { 0, 0, -distance },
          align = "camera",
          start = { lifetime = math.huge, size = 2 * lens.pixel(distance) },
        })
        local image, stats = lens.draw(lens.blurring(9, distance, swarm), options)
        local sum, radius = lens.spot(image)
        assert.equal(is_splat, stats.levels[1].compute)
        support.near(9, radius, 0.8)
        support.near(1, sum / (4 * 16), 0.08)
      end
    end)
  end)
end

it("glows in front of the focus and behind it stay blurred where they overlap", function()
  local glow = lens.glow(8, { blend = "additive" })
  local scene = lens.blurring(9, 2, lens.card(2, 1, 2, 2, 2, glow))
  scene:add(lens.card(2 / 3, 1, 2, 2, 2, glow)) -- 1 / distance is as far from the focus's
  support.near(9, select(2, lens.spot(lens.draw(scene))), 0.8)
end)
