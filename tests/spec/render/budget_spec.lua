local lepida = require "lepida"
local adaptive_budget = require "lepida.player.adaptive_budget"
local pictures = require "pictures"

local function crowd()
  local scene = lepida.scene { seed = 2 }
  scene.camera = lepida.camera { position = { 0, 3, 5 }, target = { 0, 0, 0 } }
  scene:add(lepida.light.sun { shadows = true, shadow_size = 256 })
  scene:add(lepida.particles {
    material = lepida.material { two_sided = true, effects = { lepida.effect.flap {} } },
    bursts = { { time = 0, count = 600 } },
    shape = lepida.shape.sphere { radius = 3 },
    start = { lifetime = math.huge, speed = 0.1, size = lepida.range(0.1, 1.2) },
  })
  return scene
end

-- The CPU splats particles twice as large, so its image is larger, to leave as many as triangles.
local function draw(scene, budget, rasterizer)
  pictures.renderer().triangle_budget = budget
  pictures.use_rasterizer(rasterizer or "triangles")
  return pictures.draw(scene, rasterizer == "cpu" and 512 or 256)
end

describe("the LOD statistics", function()
  it("account for every particle and every triangle, coarsest first", function()
    local _, stats = draw(crowd(), nil, "cpu")
    local drawn, triangles, shadow_triangles, paths = 0, 0, 0, {}
    for i, level in ipairs(stats.levels) do
      assert.is_true(i == 1 or level.triangles >= stats.levels[i - 1].triangles)
      drawn, paths[level.compute] = drawn + level.drawn, true
      triangles = triangles + (level.compute and 0 or level.drawn * level.triangles)
      shadow_triangles = shadow_triangles + (level.compute and 0 or level.shadows * level.triangles)
    end
    assert.same({ [true] = true, [false] = true }, paths)
    assert.same({ 600, stats.drawn }, { drawn + stats.culled, drawn })
    assert.same({ stats.triangles, stats.shadow_triangles },
      { triangles + shadow_triangles, shadow_triangles })
  end)
end)

describe("a triangle budget", function()
  for _, rasterizer in ipairs(pictures.RASTERIZERS) do
    it("is met and mostly used, and drops no particle, with " .. rasterizer, function()
      local scene = crowd()
      local _, unlimited = draw(scene, nil, rasterizer)
      for _, fraction in ipairs { 0.9, 0.6, 0.3, 0.15 } do
        local _, stats = draw(scene, unlimited.triangles * fraction, rasterizer)
        assert.is_true(stats.triangles <= unlimited.triangles * fraction)
        assert.is_true(stats.triangles > 0.8 * unlimited.triangles * fraction)
        assert.equal(unlimited.drawn, stats.drawn)
      end
    end)
  end

  it("has no effect when it is large enough, and does not depend on earlier frames", function()
    local scene = crowd()
    local unlimited, stats = draw(scene)
    local tight = draw(scene, stats.triangles / 4)
    assert.equal(unlimited:bytes(), draw(scene, stats.triangles):bytes())
    assert.equal(tight:bytes(), draw(scene, stats.triangles / 4):bytes())
    assert.are_not.equal(unlimited:bytes(), tight:bytes())
  end)

  it("that cannot be met gives the coarsest LOD, and does not affect full detail", function()
    local scene = crowd()
    scene:nodes()[1].shadows = false
    local _, stats = draw(scene, 0)
    assert.equal(4 * stats.drawn, stats.triangles)
    scene:nodes()[2].detail = "full"
    assert.equal(200 * stats.drawn, select(2, draw(scene, 0)).triangles)
  end)
end)

describe("the player's adaptive budget", function()
  -- Simulates a machine whose load, in target frame times, is `fixed` + 1 per 100,000 triangles.
  local function run(budget, frames, wanted, fixed)
    local load
    for _ = 1, frames do
      local triangles = math.max(math.min(budget or wanted, wanted), 5000)
      load = fixed + triangles / 100000
      local next_budget = adaptive_budget.next_budget(budget, triangles, load)
      local next_triangles = math.max(math.min(next_budget or wanted, wanted), 5000)
      assert.near(1, next_triangles / triangles, 0.16)
      budget = next_budget
    end
    return budget, load
  end

  it("converges in small steps to just under the target frame time", function()
    local _, load = run(nil, 80, 1e6, 0.3)
    assert.near(0.925, load, 0.08)
  end)

  it("restores detail when the scene becomes cheap again", function()
    local lowered = run(nil, 200, 1e6, 2)
    assert.is_true(lowered <= 5000)
    assert.is_nil((run(lowered, 60, 30000, 0.1)))
  end)
end)
