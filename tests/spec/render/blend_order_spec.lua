-- Blended particles, objects and triangles are drawn back to front, whatever they belong to.
local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

local near, draw, at = support.near, pictures.draw, pictures.at
local RED, BLUE = { 1, 0, 0, 0.5 }, { 0, 0, 1, 0.5 }
local RED_OVER_BLUE, BLUE_OVER_RED = { 0.5, 0, 0.25 }, { 0.25, 0, 0.5 }
local GLASS = { shading = "unlit", blend = "alpha", two_sided = true }

local function stage(nodes)
  return pictures.stage(pictures.with(nodes, { background = "#000000", color_space = "gamma" }))
end

local function light(image, x, z)
  local pixel = at(image, x, z or 0)
  return { pixel[1] / 255, pixel[2] / 255, pixel[3] / 255 }
end

local function swarm(material, options)
  return pictures.particle(pictures.with(GLASS, material),
    pictures.with({ bursts = {}, start = { speed = 0, size = 0.5 } }, options))
end

-- Red is above blue at x = -0.5, and below it at x = 0.5.
local function crossed(red, blue)
  local scene = stage { red, blue }
  for _, x in ipairs { -0.5, 0.5 } do
    red:emit { position = { x, -x, 0 }, color = RED }
    blue:emit { position = { x, x, 0 }, color = BLUE }
  end
  return scene
end

describe("two blended swarms", function()
  it("interleave by distance", function()
    local image = draw(crossed(swarm(), swarm()))
    near(RED_OVER_BLUE, light(image, -0.5), 0.01)
    near(BLUE_OVER_RED, light(image, 0.5), 0.01)
  end)

  it("interleave if one is additive", function()
    local image = draw(crossed(swarm { blend = "additive" }, swarm()))
    near({ 0.5, 0, 0.5 }, light(image, -0.5), 0.01)
    near({ 0.25, 0, 0.5 }, light(image, 0.5), 0.01)
  end)

  it("follow draw_order first", function()
    local image = draw(crossed(swarm({}, { draw_order = 1 }), swarm()))
    near(RED_OVER_BLUE, light(image, -0.5), 0.01)
    near(RED_OVER_BLUE, light(image, 0.5), 0.01)
  end)

  it("take a bounded number of draw calls, and two if they are apart or additive", function()
    local function draw_calls(blend, height)
      local nodes = {}
      for i = 1, 2 do
        nodes[i] = swarm({ blend = blend }, {
          bursts = { { count = 5120 } }, shape = lepida.shape.box {}, detail = "full",
          start = { size = 0.01, speed = 0 }, position = { 0, i * height, 0 },
        })
      end
      return select(2, draw(stage(nodes), 8)).draw_calls
    end
    assert.equal(2, draw_calls("alpha", 3))
    assert.equal(2, draw_calls("additive", 0))
    assert.is_true(draw_calls("alpha", 0) <= 1024)
  end)
end)

describe("a swarm with trails", function()
  it("takes few draw calls", function()
    local scene = stage { swarm({}, {
      bursts = { { count = 500 } }, start = { size = 0.01, speed = 1 }, trail = { segments = 2 },
    }) }
    scene:seek(0.5)
    assert.is_true(select(2, draw(scene, 8)).draw_calls <= 2 * 16 + 2)
  end)
end)

describe("the meshes of one swarm", function()
  for _, sort in ipairs { "distance", "youngest_in_front", "oldest_in_front" } do
    it("interleave by " .. sort, function()
      local meshes = { lepida.mesh.plane { segments = 1 }, lepida.mesh.plane { segments = 2 } }
      local node = swarm({}, { mesh = lepida.choice(meshes), sort = sort })
      local scene = stage { node }
      for i = 0, 15 do
        local x, z = i % 4 / 2 - 0.75, math.floor(i / 4) / 2 - 0.75
        node:emit { position = { x, 1, z }, color = RED }
        node:emit { position = { x, 0, z }, color = BLUE }
      end
      local image = draw(scene)
      for i = 0, 15 do
        near(sort == "youngest_in_front" and BLUE_OVER_RED or RED_OVER_BLUE,
          light(image, i % 4 / 2 - 0.75, math.floor(i / 4) / 2 - 0.75), 0.01)
      end
    end)
  end
end)

describe("a blended object among particles", function()
  it("covers those behind it, even where they are nearer than its centre", function()
    local pane = pictures.object(pictures.with(GLASS, { color = BLUE }),
      { scale = 4, rotation = { 0, 0, 45 } })
    local node = swarm({}, { start = { size = 0.2, speed = 0 } })
    local scene = stage { pane, node }
    for _, x in ipairs { -0.6, 0.6 } do
      node:emit { position = { x, x + 0.2, 0.5 }, color = RED }
      node:emit { position = { x, x - 0.2, -0.5 }, color = RED }
    end
    local image = draw(scene)
    for _, x in ipairs { -0.6, 0.6 } do
      near(RED_OVER_BLUE, light(image, x, 0.5), 0.01)
      near(BLUE_OVER_RED, light(image, x, -0.5), 0.01)
    end
  end)

  it("has those inside it between its two sides", function()
    local ball = pictures.object(pictures.with(GLASS, { color = BLUE }),
      { mesh = lepida.mesh.sphere { radius = 1 } })
    local node = swarm()
    local scene = stage { ball, node }
    node:emit { position = { 0, 0.4, 0 }, color = RED }
    near({ 0.25, 0, 0.625 }, light(draw(scene), 0), 0.01)
  end)
end)

describe("the triangles of a blended mesh", function()
  local TORUS = lepida.mesh.torus { radius = 0.6, tube_radius = 0.3 }
  for _, kind in ipairs { "object", "particle" } do
    local function torus(material, rotation)
      return pictures[kind](material, kind == "object" and { mesh = TORUS, rotation = rotation }
        or { mesh = TORUS, start = { speed = 0, rotation = rotation } })
    end

    it("look opaque at an alpha of 1, on one " .. kind, function()
      local function picture(blend, alpha)
        return (draw(stage {
          torus({ two_sided = true, blend = blend, color = { 1, 1, 1, alpha } }, { 65, 0, 0 }),
          lepida.light.sun { direction = { 1, -2, 1 } },
        }))
      end
      assert.equal(0, pictures.differing(picture("none", 1), picture("alpha", 1), 2))
      assert.is_true(pictures.differing(picture("none", 1), picture("alpha", 0.999), 2) <= 4)
    end)

    it("show the far side behind the near side, on one " .. kind, function()
      -- The half with u under 0.5, on the side of -X, is red. A ray crosses each half twice.
      local texture = pictures.texture(2, 1, function(x) return 255 - 255 * x, 0, 255 * x, 255 end)
      local material = pictures.with(GLASS, { texture = texture, color = { 1, 1, 1, 0.5 } })
      for angle, expected in pairs { [-90] = { 0.75, 0, 0.1875 }, [90] = { 0.1875, 0, 0.75 } } do
        near(expected, light(draw(stage { torus(material, { 0, 0, angle }) }), 0.02, 0.02), 0.02)
      end
    end)
  end
end)
