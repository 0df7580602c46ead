-- Real-time depth of field, against the thin-lens formula and the geometry of a disc.
local lens = require "lens_support"
local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

local NEAR, FAR = 0.5, 3

for _, distance in ipairs { NEAR, FAR } do
  describe(("at %g m"):format(distance), function()
    for _, radius in ipairs { 4, 9, 16, 30 } do
      it(("a point is a disc of radius %d that has all its light"):format(radius), function()
        local point = lens.card(distance, 1, 2, 2, 2, lens.glow(radius ^ 2 / 4))
        local sum, measured = lens.spot(lens.draw(lens.blurring(radius, distance, point)))
        support.near(1, measured / radius, 0.08, "the radius")
        support.near(1, sum / radius ^ 2, 0.06, "the light")
      end)
    end

    it("a large disc is round, even and free of rings", function()
      local radius = 40
      local point = lens.card(distance, 0, 0, 2, 2, lens.glow(math.pi * radius ^ 2 / 8))
      local image = lens.draw(lens.blurring(radius, distance, point))
      for degrees = 0, 359, 7 do
        local x, y = math.cos(math.rad(degrees)), math.sin(math.rad(degrees))
        for from_center = 0, 25, 5 do
          support.near(0.5, lens.light(image, x * from_center, y * from_center), 0.03, "inside")
        end
        support.near(0.25, lens.light(image, x * radius, y * radius), 0.06, "the rim")
        support.near(0, lens.light(image, x * 55, y * 55), 0.005, "outside")
      end
    end)

    it("an edge spreads over what is behind it as a disc's segment grows", function()
      local radius = 16
      local scene = lens.blurring(radius, distance, lens.card(distance, -200, 0, 400, 400))
      if distance == NEAR then
        scene:add(lens.card(lens.FOCUS, 0, 0, 400, 400, { color = "#000000" }))
      end
      local image = lens.draw(scene)
      for x = -24.5, 25 do
        support.near(lens.segment(x / radius), lens.light(image, x, 0.5), 0.06, "x = " .. x)
      end
    end)
  end)
end

it("the blur grows from nothing without a jump", function()
  for radius = 0.5, 13, 0.5 do
    local scene = lens.blurring(radius, NEAR, lens.card(NEAR, 200, 0, 400, 400))
    support.near(radius, lens.edge_radius(lens.draw(scene)), 0.6 + 0.06 * radius)
  end
end)

it("a cutout in focus keeps its anti-aliased edge, and has no halo", function()
  local scene = lens.scene {
    lens.card(lens.FOCUS, 0, 0, 70, 70, { texture = pictures.disc(256), cutoff = 0.5 }),
    lens.card(FAR, 0, 0, 400, 400, { color = "#2040ff" }),
  }
  local pinhole = lens.draw(scene)
  for _, radius in ipairs { 8, 30 } do
    scene.camera.f_stop = lens.f_stop(radius, FAR)
    assert.equal(0, pictures.differing(pinhole, lens.draw(scene), 3))
  end
end)

it("a thin line in focus shows none of the sharp background", function()
  local stripes = pictures.texture(2, 128, function(_, y)
    return 255 * (math.floor(y / 2) % 2), 0, 0, 255
  end)
  local image = lens.draw(lens.scene {
    f_stop = lens.f_stop(16, FAR),
    lens.card(lens.FOCUS, 0.25, 0, 0.5, 200, { color = "#00ff00" }),
    lens.card(FAR, 0, 0, 128, 128, { texture = stripes }),
  })
  local background = lens.light(image, 20.5, 0.5)
  for y = -9.5, 10 do
    support.near(0.5, lens.light(image, 0.5, y, 2), 0.02, "the line")
    support.near(background / 2, lens.light(image, 0.5, y), 0.02, "the background")
  end
end)

it("a thin foreground is a faint veil over all that is behind it", function()
  local radius, width = 24, 4
  local image = lens.draw(lens.scene {
    f_stop = lens.f_stop(radius, NEAR),
    lens.card(NEAR, 0, 0, width, 400, { color = "#ff0000" }),
    lens.card(lens.FOCUS, 0, 0, 400, 400, { color = "#00ff00" }),
  })
  for x = -15.5, 16 do
    local veil = lens.segment((x - width / 2) / radius) - lens.segment((x + width / 2) / radius)
    support.near(veil, lens.light(image, x, 0.5), 0.015, "red")
    support.near(1 - veil, lens.light(image, x, 0.5, 2), 0.02, "green")
  end
end)

it("a floor of one colour shows no seam through every size of blur", function()
  local floor = pictures.object({ shading = "unlit", color = "#808080" }, { scale = 400 })
  local scene = lens.scene({
    f_stop = lens.f_stop(40, 1e9), position = { 0, 0.5, 0 }, rotation = { -30, 0, 0 }, floor,
  }, "#ffffff")
  assert.equal(0, pictures.sum(lens.draw(scene), function(r, _, _, a)
    return math.abs(r - 128) > 1 or a < 255
  end))
end)

it("transparent output has blurred alpha, and keeps its colour at the edge", function()
  for _, distance in ipairs { NEAR, FAR } do
    local card = lens.card(distance, -200, 0, 400, 400, { color = "#ff8000" })
    local image = lens.draw(lens.blurring(16, distance, card), { transparent = true })
    for x = -8, 8, 4 do
      local r, g, _, a = image:pixel(math.floor(lens.SIZE / 2) + x, 10)
      support.near(lens.segment((x + 0.5) / 16), a / 255, 0.06, "alpha")
      support.near({ 255, 128 }, { r, g }, 2)
    end
  end
end)

describe("the focus", function()
  -- Returns the blur of a card at 2 m.
  local function blur(options, time)
    local scene = lens.blurring(9, 2, lens.card(2, 200, 0, 400, 400))
    scene.camera.focus, scene.camera.target = options.focus, options.target
    scene:seek(time or 0)
    return lens.edge_radius(lens.draw(scene))
  end

  it("is the target unless it is set", function()
    support.near(0, blur { target = { 0, 0, -2 } }, 0.1)
    support.near(9, blur { target = { 0, 0, -2 }, focus = 1 }, 1)
  end)

  it("follows a curve", function()
    local focus = lepida.curve { { 0, 1 }, { 1, 2 } }
    support.near(9, blur({ focus = focus }, 0), 1)
    support.near(0, blur({ focus = focus }, 1), 0.1)
  end)

  it("is the plane through a node, however far that is from the axis", function()
    local parent = lepida.object { position = { 0, 0, -1 } }
    local node = lepida.object { position = { 5, 0, -1 }, parent = parent }
    support.near(0, blur { focus = node }, 0.1)
  end)

  it("follows a swarm's particles, not its origin", function()
    local swarm = pictures.particle({}, { position = { 9, 0, -1 } })
    swarm.bursts = {}
    local scene = lens.blurring(9, 2, lens.card(2, 200, 0, 400, 400))
    scene.camera.focus = scene:add(swarm)
    support.near(9, lens.edge_radius(lens.draw(scene)), 1, "without particles")
    swarm:emit { position = { 9, 0, -0.5 }, velocity = { 0, 0, -1 } }
    swarm:emit { position = { 9, 0, -1.5 }, velocity = { 0, 0, -1 } }
    scene:seek(1)
    support.near(0, lens.edge_radius(lens.draw(scene)), 0.1)
  end)
end)
