-- How the wings effect and a perch move the butterfly's model.
local compat = require "lepida.compat"
local lepida = require "lepida"
local pictures = require "pictures"
local presets = require "lepida.presets"
local support = require "support"
local swarms = require "swarms"

local near = support.near
local SPECIES = { "monarch", "blue_morpho", "swallowtail", "cabbage_white" }

local function posed(mesh, custom)
  local node = pictures.object({ effects = { lepida.effect.wings {} } },
    { mesh = mesh, custom = custom })
  local scene = pictures.stage { node }
  return pictures.renderer():vertices(scene, node), scene, node
end

-- Returns the forewing and the hindwing on the side of +X, as lists of triangles.
local function wings_of(mesh)
  local data, piece_of, pieces = mesh:data(), {}, {}
  for i = 1, #data.indices, 3 do
    local a, b, c = table.unpack(data.indices, i, i + 2)
    if math.abs(data.uvs[a].x - 0.5) > 0.011 then
      local piece = piece_of[a] or piece_of[b] or piece_of[c] or { z = 0, x = data.positions[a].x }
      pieces[#pieces + 1] = #piece == 0 and piece.x > 0 and piece or nil
      piece_of[a], piece_of[b], piece_of[c], piece[#piece + 1] = piece, piece, piece, { a, b, c }
      piece.z = piece.z + data.positions[a].z
    end
  end
  assert.equal(2, #pieces)
  table.sort(pieces, function(a, b) return a.z > b.z end)
  return pieces[1], pieces[2]
end

-- Returns how far along `direction` a triangle is from `origin`, or nil if the line misses it.
local function distance_along(origin, direction, a, b, c)
  local across = direction:cross(c - a)
  local determinant = (b - a):dot(across)
  local other = (origin - a):cross(b - a)
  local u, v = (origin - a):dot(across) / determinant, direction:dot(other) / determinant
  return u >= -1e-3 and v >= -1e-3 and u + v <= 1.001 and (c - a):dot(other) / determinant or nil
end

describe("a butterfly's hindwing", function()
  for _, species in ipairs(SPECIES) do
    it("stays below the forewing throughout a beat and at rest: " .. species, function()
      local mesh = lepida.mesh.butterfly { species = species, level = 2 }
      local fore, hind = wings_of(mesh)
      local poses = { { hold = 1, hold_angle = 86, leg_reach = 1 }, { hold = 1, leg_reach = 1 } }
      for eighth = 1, 8 do
        poses[#poses + 1] = { phase = eighth * math.pi / 4 }
      end
      local overlaps = 0
      for _, custom in ipairs(poses) do
        local p = posed(mesh, custom)
        for _, upper in ipairs(fore) do
          local a, b, c = p[upper[1]], p[upper[2]], p[upper[3]]
          for _, lower in ipairs(hind) do
            local height = distance_along((a + b + c) / 3, (b - a):cross(c - a):normalized(),
              p[lower[1]], p[lower[2]], p[lower[3]])
            overlaps = overlaps + (height and 1 or 0)
            assert.is_true(not height or height < -0.002)
          end
        end
      end
      assert.is_true(overlaps > 20)
    end)
  end

  it("trails the forewing on the upstroke, and does not rise as far", function()
    local mesh = lepida.mesh.butterfly { level = 2 }
    local fore, hind = wings_of(mesh)
    local function peak(wing)
      local highest, when = -math.huge, nil
      for degrees = 0, 355, 5 do
        local tip = posed(mesh, { phase = math.rad(degrees) })[wing[#wing][2]]
        if compat.atan2(tip.y, tip.x) > highest then
          highest, when = compat.atan2(tip.y, tip.x), degrees
        end
      end
      return math.deg(highest), when
    end
    local fore_angle, fore_phase = peak(fore)
    local hind_angle, hind_phase = peak(hind)
    assert.is_true(hind_angle < fore_angle - 5 and hind_phase > fore_phase)
  end)
end)

describe("closed wings", function()
  it("stand upright, each on its own side", function()
    for _, species in ipairs(SPECIES) do
      local mesh = lepida.mesh.butterfly { species = species, level = 3 }
      local p = posed(mesh, { hold = 1, hold_angle = 90, leg_reach = 1 })
      for _, wing in ipairs { wings_of(mesh) } do
        swarms.all(wing, function(triangle)
          return p[triangle[3]].x > 0.001 and p[triangle[3]].x < 0.06
        end)
      end
    end
  end)
end)

describe("the CPU's wings effect", function()
  it("puts a butterfly's surface where the GPU does", function()
    local mesh = lepida.mesh.butterfly { species = "swallowtail", level = 3 }
    local p, scene, node = posed(mesh,
      { phase = 1, hold = 0.7, hold_angle = 88, leg_reach = 0.6, proboscis_reach = 0.8 })
    local swarm = scene:add(lepida.particles {
      bursts = { { count = 1500 } }, shape = lepida.shape.mesh { object = node },
      start = { speed = 0 },
    })
    local planes, indices = {}, mesh:data().indices
    for i = 1, #indices, 3 do
      local a, b, c = p[indices[i]], p[indices[i + 1]], p[indices[i + 2]]
      local n = (b - a):cross(c - a)
      if n:length() > 1e-9 then
        n = n / n:length()
        planes[#planes + 1] = { n.x, n.y, n.z, n:dot(a), normal = n, corners = { a, b, c } }
      end
    end
    swarms.all(swarms.vectors(swarm, "position"), function(point)
      local x, y, z = point.x, point.y, point.z
      for _, plane in ipairs(planes) do
        if math.abs(plane[1] * x + plane[2] * y + plane[3] * z - plane[4]) < 2e-5
          and distance_along(point, plane.normal, table.unpack(plane.corners)) then
          return true
        end
      end
    end)
  end)
end)

describe("a butterfly that lands", function()
  local function land(species, size, feed)
    local scene = lepida.scene {}
    local swarm = scene:add(presets.butterflies {
      count = 0, species = species, size = size, texture_size = 16,
      region = lepida.shape.sphere { radius = 10 * size },
      behaviors = { lepida.behavior.perch {
        on = lepida.object { mesh = lepida.mesh.plane { size = size / 100 } },
        flight_time = 0, rest_time = math.huge, feed = feed,
      } },
    })
    local id = swarm:emit { position = { -4 * size, 1.5 * size, 0 }, velocity = { 4 * size, 0, 0 } }
    return scene, swarm, id
  end

  for species, feet in pairs { monarch = 4, blue_morpho = 4, swallowtail = 6, cabbage_white = 6 } do
    it(("stands on the perch on %d feet: %s"):format(feet, species), function()
      local scene, swarm, id = land(species, 2)
      scene:seek(8)
      local particle, found = swarm:get(id), {}
      assert.equal("resting", particle.state)
      for _, p in ipairs((pictures.renderer():vertices(scene, swarm, id))) do
        local is_new = p.y < 0.002 * particle.size
        assert.is_true(p.y > -0.002 * particle.size)
        for _, foot in ipairs(found) do
          is_new = is_new and (p - foot):length() > 0.01 * particle.size
        end
        found[#found + 1] = is_new and p or nil
      end
      assert.equal(feet, #found)
    end)
  end

  it("reaches out its legs smoothly, and tucks them in again when it leaves", function()
    local scene, swarm, id = land("monarch", 0.1)
    scene:at(6, function() swarm:startle() end)
    local last, states = 0, {}
    for frame = 1, 6.5 * 200 do
      scene:seek(frame / 200)
      local p = swarm:get(id)
      near(last, p.leg_reach, 0.02) -- the faster of the two movements takes 0.3 s
      assert.is_true(p.state ~= "resting" or p.leg_reach == 1)
      last, states[p.state] = p.leg_reach, true
    end
    assert.is_true(states.resting)
    assert.equal(0, last)
  end)

  it("uncoils its proboscis down to a perch that it feeds on", function()
    for _, feed in ipairs { false, true } do
      local scene, swarm, id = land("monarch", 1, feed)
      swarm.mesh = lepida.mesh.butterfly { level = 3 }
      scene:seek(8)
      local uvs, lowest = swarm.mesh:data().uvs, math.huge
      for i, p in ipairs((pictures.renderer():vertices(scene, swarm, id))) do
        lowest = uvs[i] and math.abs(uvs[i].x - 0.51) < 1e-4 and math.min(lowest, p.y) or lowest
      end
      assert.equal(feed and 1 or 0, swarm:get(id).proboscis_reach)
      near(feed and 0 or 0.1, lowest, 0.015)
    end
  end)

  it("has its legs against its body in flight", function()
    local lowest = 0
    for _, p in ipairs((posed(lepida.mesh.butterfly { level = 2 }, { hold = 1 }))) do
      lowest = math.min(lowest, p.y)
    end
    near(-0.055, lowest, 0.015) -- the thorax reaches 0.05 below the wings, and standing legs 0.1
  end)
end)
