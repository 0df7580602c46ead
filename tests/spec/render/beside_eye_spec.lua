-- The LOD of a particle that passes close by the camera.
local lepida = require "lepida"
local pictures = require "pictures"

describe("a particle near the eye", function()
  -- It is 1 wide, and the camera's half-angle has a tangent of 1/4.
  local function triangles_at(x, depth)
    local scene = lepida.scene {}
    scene.camera = lepida.camera {
      position = { 0, 0, 0 }, target = { 0, 0, -1 }, fov = 2 * math.deg(math.atan(0.25)),
    }
    scene:add(lepida.particles {
      position = { x, 0, -depth },
      mesh = lepida.mesh.plane {},
      material = lepida.material { shading = "unlit", effects = { lepida.effect.flap {} } },
      bursts = { { count = 1 } },
      start = { lifetime = math.huge, size = 1 },
    })
    local _, stats = pictures.draw(scene, 32)
    assert.equal(1, stats.drawn)
    for _, level in ipairs(stats.levels) do
      if level.drawn > 0 then
        return level.triangles
      end
    end
  end

  it("has the LOD of its depth wherever its centre is in view", function()
    assert.equal(triangles_at(0, 0.2), triangles_at(0.049, 0.2))
  end)

  it("has the LOD of its depth plus four times its distance from the frustum", function()
    local outside = (0.3 - 0.2 * 0.25) / math.sqrt(1 + 0.25 ^ 2)
    assert.equal(triangles_at(0, 0.2 + 4 * outside), triangles_at(0.3, 0.2))
    assert.is_true(4 * triangles_at(0.3, 0.2) < triangles_at(0, 0.2))
  end)
end)
