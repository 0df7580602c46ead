local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

-- Draws 100 instances scaled by `size`. Returns the covered area and the triangle count.
local function swarm(mesh, detail, size)
  local node = pictures.particle({ shading = "unlit" },
    { mesh = mesh, detail = detail, bursts = {} })
  local scene = pictures.stage { node }
  for i = 0, 99 do
    node:emit { position = { (i % 10 - 4.5) * 0.187, 0, (math.floor(i / 10) - 4.5) * 0.187 },
      size = size }
  end
  local picture, stats = pictures.draw(scene, 128, 4)
  return pictures.area(picture), stats.triangles
end

local function assert_cheaper_and_as_large(mesh, size, gain)
  local full_area, full_triangles = swarm(mesh, "full", size)
  local area, triangles = swarm(mesh, "auto", size)
  assert.is_true(triangles < full_triangles / gain)
  assert.near(1, area / full_area, 0.05)
end

describe("a mesh that is not a primitive", function()
  it("is drawn with fewer triangles when small, and covers the same area", function()
    local ball = lepida.mesh.new(lepida.mesh.sphere { radius = 1, segments = { 48, 24 } }:data())
    assert_cheaper_and_as_large(ball, 0.03, 4)
    assert_cheaper_and_as_large(ball, 0.015, 32)
  end)

  it("still folds at its crease when simplified", function()
    local wing = lepida.mesh.new(lepida.mesh.plane { segments = 21 }:data())
    local flap = lepida.effect.flap { x_amplitude = 0, y_frequency = 0 }
    local node = pictures.particle({ two_sided = true, effects = { flap } },
      { mesh = wing, edge_length = 100 })
    local scene = pictures.stage { node, lepida.light.sun { direction = { 1, -2, 0 } } }
    scene:seek(math.pi / 2)
    scene.camera.position = { 0, 5, -5 }
    local simple, stats = pictures.draw(scene)
    assert.is_true(stats.triangles <= 16)
    node.detail = "full"
    local full, full_stats = pictures.draw(scene)
    assert.equal(2 * 21 * 21 + 4 * 21, full_stats.triangles)
    assert.near(0, pictures.differing(full, simple, 8), 8)
  end)

  it("has LODs when it is loaded from a file", function()
    if not support.samples then
      return pending "LEPIDA_SAMPLES is not set"
    end
    local spot = lepida.mesh.load(support.samples .. "/models/spot/spot_triangulated.obj")
    assert_cheaper_and_as_large(spot, 0.04, 4)
  end)
end)
