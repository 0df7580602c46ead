local lepida = require "lepida"
local swarms = require "swarms"

local mesh = lepida.mesh
local SCALE = { 1, 0.8, 1.2 }

-- Each `extent` is 1 on the smooth surface, which encloses the mesh to within 0.1%.
local function sphere_extent(x, y, z)
  return math.sqrt(x * x + y * y + z * z) / 3
end

local function torus_extent(x, y, z)
  return math.sqrt((math.sqrt(x * x + z * z) - 3) ^ 2 + y * y) / 1.5
end

local function box_extent(x, y, z)
  return math.max(math.abs(x), math.abs(y), math.abs(z)) / 2
end

local containers = {
  { "a coarse sphere", mesh.sphere, { radius = 3, segments = 8 }, sphere_extent },
  { "a sphere of slivers", mesh.sphere, { radius = 3, segments = { 256, 24 } }, sphere_extent },
  { "a torus", mesh.torus, { radius = 3, tube_radius = 1.5, segments = 128 }, torus_extent },
  { "a box", mesh.box, { size = 4, segments = { 64, 2 } }, box_extent },
}

describe("a closed mesh collider", function()
  for _, container in ipairs(containers) do
    local name, make, options, extent = table.unpack(container)
    for _, offset in ipairs { 0, 40 } do
      it(("keeps points that slide in %s at x = %d"):format(name, offset), function()
        local scene = lepida.scene { checkpoint_megabytes = 0 }
        local object = scene:add(lepida.object {
          mesh = make(options), position = { offset, 0, 0 }, scale = SCALE,
        })
        local swarm = scene:add(lepida.particles {
          position = { offset + 1.8, 0, 0 },
          bursts = { { count = 300 } },
          shape = lepida.shape.sphere { radius = 0.1 },
          start = { lifetime = math.huge, speed = lepida.range(0, 20) },
          forces = { lepida.force.gravity {}, lepida.force.noise { strength = 8 } },
          colliders = { lepida.collider.mesh { object = object, bounce = 0, friction = 0.05 } },
          collision_radius = 0,
        })
        scene:seek(3)
        local positions = swarms.vectors(swarm, "position")
        local escaped = 0
        for _, p in ipairs(positions) do
          local is_inside = extent(p.x - offset, p.y / SCALE[2], p.z / SCALE[3]) < 1.001
          escaped = escaped + (is_inside and 0 or 1)
        end
        assert.equal(300, #positions)
        assert.equal(0, escaped)
      end)
    end
  end
end)
