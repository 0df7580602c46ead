local compat = require "lepida.compat"
local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"
local swarms = require "swarms"

local all, share, near, raises = swarms.all, swarms.share, support.near, support.raises
local shape = lepida.shape

local function sample(emitter, count)
  local _, swarm = swarms.burst(count or 8000, { shape = emitter, start = { speed = 1 } })
  return swarms.vectors(swarm, "position"), swarms.vectors(swarm, "velocity"), swarm
end

local function radius_xz(p)
  return math.sqrt(p.x ^ 2 + p.z ^ 2)
end

local function azimuth(p)
  return math.deg(compat.atan2(p.x, p.z)) % 360
end

describe("an analytic shape", function()
  it("fills a hemisphere uniformly", function()
    local points = sample(shape.hemisphere { radius = 2 })
    all(points, function(p) return p.y >= 0 and p:length() <= 2.0001 end)
    share(1 / 8, points, function(p) return p:length() < 1 end)
    share(5 / 16, points, function(p) return p.y > 1 end) -- a cap's share of the volume
  end)

  it("covers a sphere's surface uniformly, and emits along its normal", function()
    local points, directions = sample(shape.sphere { radius = 2, emit_from = "surface" })
    all(points, function(p) return math.abs(p:length() - 2) < 1e-5 end)
    share(1 / 4, points, function(p) return p.x > 1 end)
    near(points[7] / 2, directions[7])
  end)

  it("fills a shell by volume", function()
    local points = sample(shape.sphere { thickness = 0.5 })
    all(points, function(p) return p:length() >= 0.4999 end)
    share((0.75 ^ 3 - 1 / 8) / (7 / 8), points, function(p) return p:length() < 0.75 end)
  end)

  it("covers a circle by area, or only its edge", function()
    local points = sample(shape.circle { radius = 2 })
    all(points, function(p) return p.y == 0 end)
    share(1 / 4, points, function(p) return radius_xz(p) < 1 end)
    all(sample(shape.circle { emit_from = "edge" }), function(p)
      return math.abs(radius_xz(p) - 1) < 1e-5
    end)
  end)

  it("covers a line", function()
    local points = sample(shape.line { length = 4 })
    all(points, function(p) return math.abs(p.x) <= 2 and p.y == 0 and p.z == 0 end)
    share(1 / 4, points, function(p) return p.x > 1 end)
  end)

  it("spawns more on the outside of a torus", function()
    local surface = sample(shape.torus { radius = 1, tube_radius = 0.8, emit_from = "surface" })
    all(surface, function(p) return math.abs((radius_xz(p) - 1) ^ 2 + p.y ^ 2 - 0.64) < 1e-4 end)
    -- By Pappus, each half counts by the distance of its centroid from the axis.
    share(0.5 + 0.8 / math.pi, surface, function(p) return radius_xz(p) > 1 end)
    share(0.5 + 1.6 / (3 * math.pi), sample(shape.torus { tube_radius = 0.8 }), function(p)
      return radius_xz(p) > 1
    end)
  end)

  it("covers a box's faces by area, and its edges by length", function()
    local faces = sample(shape.box { size = { 1, 2, 3 }, emit_from = "surface" })
    share(6 / 11, faces, function(p) return math.abs(p.x) == 0.5 end)
    local edges = sample(shape.box { size = { 1, 2, 3 }, emit_from = "edge" })
    share(3 / 6, edges, function(p) return math.abs(p.x) == 0.5 and math.abs(p.y) == 1 end)
  end)

  for _, name in ipairs { "sphere", "hemisphere", "circle", "torus", "cone" } do
    it("limits a " .. name .. " to its arc", function()
      local points = sample(shape[name] { radius = 1, arc = 90 })
      all(points, function(p) return p.x >= 0 and p.z >= 0 end)
      share(1 / 3, points, function(p) return azimuth(p) < 30 end)
    end)
  end

  it("spaces a burst evenly", function()
    local ring = sample(shape.circle { emit_from = "edge", order = "even" }, 8)
    local row = sample(shape.line { length = 4, order = "even" }, 5)
    near({ 45, 90, 315 }, { azimuth(ring[2]), azimuth(ring[3]), azimuth(ring[8]) }, 1e-3)
    near({ -2, -1, 2 }, { row[1].x, row[2].x, row[5].x })
  end)

  it("sweeps by each particle's spawn time", function()
    local scene, swarm = swarms.scene {
      rate = 100, shape = shape.circle { emit_from = "edge", order = "loop", sweep_speed = 2 },
    }
    scene:seek(0.2)
    near(0.13 * 720, azimuth(swarm:get(13).position), 1e-2)
    swarm.shape.order = "ping_pong"
    scene:seek(0.7)
    near(360 - 0.1 * 720, azimuth(swarm:get(60).position), 1e-2)
  end)

  it("has a position and a rotation of its own, within the node's", function()
    local _, swarm = swarms.burst(1, {
      position = { 10, 0, 0 },
      scale = 2,
      shape = shape.cone { angle = 0, position = { 0, 1, 0 }, rotation = { 90, 0, 0 } },
      start = { speed = 3 },
    })
    near({ 10, 2, 0 }, swarm:get(1).position)
    near({ 0, 0, 3 }, swarm:get(1).velocity)
  end)

  it("spreads directions over a cap, and jitters positions within a ball", function()
    local points, directions = sample(shape.point { direction = "up", spread = 60, jitter = 2 })
    all(directions, function(v) return v.y >= 0.4999 end)
    share(1 / 2, directions, function(v) return v.y > 0.75 end)
    share(1 / 8, points, function(p) return p:length() < 1 end)
  end)
end)

describe("shape.mesh", function()
  local two = lepida.mesh.new {
    positions = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 5 }, { 0, 0, 8 }, { 0, 1, 5 } },
  }

  it("is uniform by area", function()
    local points, directions = sample(shape.mesh { mesh = two })
    share(3 / 4, points, function(p) return p.z >= 5 end)
    share(1 / 4, points, function(p) return p.y > 0.5 end)
    near(points[1].z >= 5 and { -1, 0, 0 } or { 0, 0, 1 }, directions[1])
  end)

  it("uses the scaled areas of an object", function()
    local object = lepida.object { mesh = two, scale = { 3, 1, 1 } }
    share(1 / 2, sample(shape.mesh { object = object }), function(p) return p.z >= 5 end)
  end)

  it("follows an object and its wobble, wherever the emitter is", function()
    local scene, swarm = swarms.scene { position = { 50, 0, 0 } }
    swarm.shape = shape.mesh {
      object = scene:add(lepida.object {
        mesh = lepida.mesh.plane { size = 4, segments = 100 },
        position = swarms.line(1, { 0, 0, 0 }, { 0, 2, 0 }),
        material = lepida.material {
          effects = { lepida.effect.wobble { amplitude = 0.5, frequency = 2, speed = 3 } },
        },
      }),
    }
    swarm.bursts = { { time = 0.5, count = 500 } }
    scene:seek(0.5)
    all(swarms.vectors(swarm, "position"), function(p)
      return math.abs(p.y - 1 - 0.5 * math.sin(2 * p.x + 1.5)) < 1e-3
    end)
  end)

  it("samples a texture's colours, and avoids a cutout's holes", function()
    local object = pictures.object { texture = pictures.disc(64), cutoff = 0.5 }
    local points, _, swarm = sample(shape.mesh { object = object, use_colors = true })
    all(points, function(p) return radius_xz(p) < 0.52 end)
    near({ 1, 0, 0, 1 }, swarm:get(1).color)
  end)

  it("rejects a missing mesh and a user-defined effect", function()
    raises(function() shape.mesh() end, "either mesh or object")
    raises(function() shape.mesh { object = lepida.object {} } end, "has no mesh")
    local custom = lepida.effect.define { name = "own", vertex = "void deform(inout Vertex v) {}" }
    local object = pictures.object { effects = { custom {} } }
    raises(function() shape.mesh { object = object } end, "'own'", "only built-in effects")
  end)

  it("rejects a reference cycle through its own swarm", function()
    local object = pictures.object {}
    local swarm = lepida.particles { shape = shape.mesh { object = object } }
    raises(function() object.parent = swarm end, "cycle")
  end)
end)

describe("shape.image", function()
  local flag = pictures.texture(4, 2, function(x, y)
    local is_opaque = (x == 0 and y == 0) or (x > 0 and y == 1)
    return y == 0 and 255 or 0, 0, y == 1 and 255 or 0, is_opaque and 255 or 100
  end)

  it("is uniform over the opaque pixels, upright and unstretched", function()
    local points = sample(shape.image { texture = flag, size = 4 })
    all(points, function(p) return (p.x <= -1) == (p.y >= 0) and math.abs(p.y) <= 1 end)
    share(1 / 4, points, function(p) return p.y > 0 end)
  end)

  it("samples colours only with use_colors", function()
    local points, _, swarm = sample(shape.image { texture = flag, use_colors = true }, 20)
    for id, p in ipairs(points) do
      near(p.y > 0 and { 1, 0, 0 } or { 0, 0, 1 }, swarm:get(id).color)
    end
    near({ 1, 1, 1 }, select(3, sample(shape.image { texture = flag }, 1)):get(1).color)
  end)

  it("rejects a missing or fully transparent texture", function()
    local clear = pictures.texture(1, 1, function() return 0, 0, 0, 0 end)
    raises(function() shape.image {} end, "texture must be given")
    raises(function() shape.image { texture = clear } end, "no pixel")
  end)
end)
