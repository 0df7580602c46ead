local lepida = require "lepida"
local swarms = require "swarms"

describe("a mesh collider", function()
  for _, count in ipairs { 1, 2, 3, 4, 5, 6, 7, 8, 9, 17, 32, 100, 513 } do
    it(("with %d triangles stops a particle on each, and none between"):format(count), function()
      local positions, heights = {}, {}
      for i = 1, count do
        local x, y, z = i % 23 * 2, i * 7 % 5, math.floor(i / 23) * 2
        table.move({ { x, y, z }, { x + 1, y, z }, { x, y, z + 1 } }, 1, 3, 3 * i - 2, positions)
        heights[i] = y
      end
      local mesh = lepida.mesh.new { positions = positions }
      local scene, swarm = swarms.scene {
        colliders = { lepida.collider.mesh { mesh = mesh, bounce = 0 } }, collision_radius = 0,
      }
      for i = 1, count do
        for _, offset in ipairs { 0.3, 0.7 } do -- the second hits only the triangle's box
          swarm:emit {
            position = { i % 23 * 2 + offset, 6, math.floor(i / 23) * 2 + offset },
            velocity = { 0, -100, 0 },
            lifetime = math.huge,
          }
        end
      end
      scene:seek(0.25)
      local ends = swarms.vectors(swarm, "position")
      for i = 1, count do
        assert.near(heights[i], ends[2 * i - 1].y, 1e-3)
        assert.near(6 - 100 * 0.25, ends[2 * i].y, 1e-3)
      end
    end)
  end
end)
