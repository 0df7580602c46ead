-- Accumulated sub-frames: exact depth of field, soft shadows and anti-aliasing.
local lens = require "lens_support"
local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

it("a blurred edge has the profile of a disc's segment, and the focus stays sharp", function()
  for _, distance in ipairs { 0.5, 3 } do
    local scene = lens.scene {
      f_stop = lens.f_stop(16, distance),
      lens.card(distance, -200, 0, 400, 400, { color = "#ff0000" }),
      lens.card(lens.FOCUS, 40, 40, 10, 10, { color = "#00ff00" }),
    }
    local image = lens.draw(scene, { accumulate = 32 })
    for x = -24.5, 25 do
      support.near(lens.segment(x / 16), lens.light(image, x, 0.5), 0.03, "x = " .. x)
    end
    support.near(0, lens.light(image, 33.5, 40.5, 2), 0.01)
    support.near(1, lens.light(image, 36.5, 40.5, 2), 0.01)
  end
end)

it("the lens sees what a thin foreground hides from its centre", function()
  local image = lens.draw(lens.scene {
    f_stop = lens.f_stop(30, 0.5),
    lens.card(0.5, 0, 0, 6, 400, { color = "#000000" }),
    lens.card(lens.FOCUS, 0, 0, 4, 4),
  }, { accumulate = 32 })
  support.near(2 * lens.segment(3 / 30), lens.light(image, 0.5, 0.5), 0.1)
end)

it("a few sub-frames do not show a point as separate copies", function()
  local point = lens.card(3, 0, 0, 2, 2, lens.glow(math.pi * 30 ^ 2 / 8))
  local image = lens.draw(lens.blurring(30, 3, point), { accumulate = 8 })
  for y = -11.5, 12 do
    for x = -11.5, 12 do
      assert.is_true(lens.light(image, x, y) > 0.45) -- the disc has 0.5
    end
  end
end)

it("the bokeh of a point is as bright all the way round", function()
  local point = lens.card(3, 0, 0, 2, 2, lens.glow(math.pi * 30 ^ 2 / 8))
  local image = lens.draw(lens.blurring(30, 3, point), { accumulate = 12 })
  local least, most = math.huge, 0
  for i = 1, 36 do
    local angle = math.rad(10 * i)
    local x, y = 27 * math.cos(angle), 27 * math.sin(angle)
    local light = lens.light(image, math.floor(x) + 0.5, math.floor(y) + 0.5)
    least, most = math.min(least, light), math.max(most, light)
  end
  assert.is_true(least > 0.6 * most, least / most)
end)

it("an edge covers its share of a pixel, without MSAA", function()
  for _, share in ipairs { 0.15, 0.4, 0.8 } do
    local scene = lens.scene { lens.card(1, share - 30, share - 30, 60, 60) }
    local image = lens.draw(scene, { accumulate = 32, samples = 1 })
    support.near(share, lens.light(image, 0.5, -20.5), 0.05)
    support.near(share, lens.light(image, -20.5, 0.5), 0.05)
  end
end)

it("a shadow's edge has the profile of the sun's disc", function()
  local height, angle = 2, 20
  local scene = pictures.stage {
    lepida.light.sun { direction = { 0, -1, 0 }, shadows = true, shadow_size = 512, angle = angle },
    pictures.object({ color = "#ffffff" }, { scale = 4 }),
    pictures.object({ two_sided = true }, { position = { 2, height, 0 }, scale = 4 }),
  }
  scene.camera.position = { 0, 1, 0 }
  local image = lens.draw(scene, { accumulate = 24, samples = 1 })
  local radius = height * math.tan(math.rad(angle / 2)) * lens.SIZE / pictures.SPAN
  for x = -30.5, 31 do
    support.near(lens.segment(-x / radius), lens.light(image, x, 0.5), 0.04, "x = " .. x)
  end
end)

describe("a film", function()
  local function moving()
    local card = lens.card(3, 0, 0, 20, 20)
    card.position = lepida.curve { { 0, { -0.5, 0, -3 } }, { 1, { 1, 0, -3 } } }
    return lens.blurring(6, 3, card)
  end

  local function render(output, options)
    lepida.render(pictures.with({
      scene = moving(), output = output, width = lens.SIZE, height = lens.SIZE, fps = 2,
      accumulate = 6,
    }, options))
  end

  it("has the frames that a renderer accumulates, unless it blurs motion too", function()
    local folder = support.folder()
    render(folder.path .. "/still.png")
    local still = lepida.texture.load(folder.path .. "/still.png")
    assert.equal(0, pictures.differing(still, lens.draw(moving(), { accumulate = 6 }), 0))
    assert.is_true(pictures.differing(still, lens.draw(moving()), 0) > 0)

    render(folder.path .. "/%d.png", { frames = { 0, 1 }, motion_blur = 2 })
    local blurred = lepida.texture.load(folder.path .. "/0.png")
    support.near(1, lens.spot(blurred) / lens.spot(still), 0.03, "the light")
    assert.is_true(select(2, lens.spot(blurred)) > select(2, lens.spot(still)) + 0.5)

    render(folder.path .. "/alone%d.png", { frames = { 1, 1 }, motion_blur = 2 })
    assert.equal(support.read(folder.path .. "/1.png"), support.read(folder.path .. "/alone1.png"))
  end)
end)
