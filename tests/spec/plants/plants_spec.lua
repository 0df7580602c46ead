local lepida = require "lepida"
local plants = require "lepida.plants"
local presets = require "lepida.presets"
local support = require "support"

local vec3 = lepida.vec3

-- The diameter of the head and the height in metres, as floras give them.
local FLOWERS = {
  buttercup = { across = { 0.015, 0.03 }, height = { 0.3, 1 } },
  coneflower = { across = { 0.07, 0.15 }, height = { 0.5, 1.2 } },
  cornflower = { across = { 0.02, 0.045 }, height = { 0.3, 0.9 } },
  cosmos = { across = { 0.05, 0.1 }, height = { 0.6, 2 } },
  daisy = { across = { 0.025, 0.06 }, height = { 0.2, 0.8 } },
  poppy = { across = { 0.05, 0.1 }, height = { 0.2, 0.8 } },
}

local function assert_within(limits, value)
  assert.near((limits[1] + limits[2]) / 2, value, (limits[2] - limits[1]) / 2)
end

---Returns the least distance from a point to any of a list.
local function nearest(point, points)
  local least = math.huge
  for _, other in ipairs(points) do
    least = math.min(least, (point - other):length())
  end
  return least
end

describe("a plant", function()
  it("is the same for the same seed, and differs for the next", function()
    local function build(seed)
      return plants.new { species = "daisy", detail = "low", seed = seed }.mesh:data().positions
    end
    assert.same(build(4), build(4))
    assert.are_not.same(build(4), build(5))
  end)

  it("leaves math.random alone", function()
    math.randomseed(1)
    local expected = math.random()
    math.randomseed(1)
    plants.new { species = "grass", detail = "low" }
    assert.equal(expected, math.random())
  end)

  for name, size in pairs(FLOWERS) do
    it("has the size of a living " .. name, function()
      local plant = plants.new { species = name, detail = "medium", tilt = 0 }
      local radius = 0
      for _, position in ipairs(plant.mesh:data().positions) do
        local offset = vec3(position) - plant.top
        if offset:length() < size.across[2] and offset.y > -0.4 * size.across[2] then
          radius = math.max(radius, (offset * { 1, 0, 1 }):length())
        end
      end
      assert_within(size.across, 2 * radius)
      assert_within(size.height, plant.top.y)
    end)
  end

  for _, name in ipairs(plants.species) do
    it("keeps its shape, with more triangles at each detail: " .. name, function()
      local last
      for _, detail in ipairs { "low", "medium", "high", "macro" } do
        local plant = plants.new { species = name, detail = detail, seed = 2 }
        assert.near(0, plant.mesh:bounds().y, 0.05 * plant.height)
        if last then
          assert.is_true(plant.mesh.triangle_count > 1.5 * last.mesh.triangle_count)
          assert.equal(last.top, plant.top)
        end
        last = plant
      end
    end)

    it("has three different stages: " .. name, function()
      local function build(stage)
        return plants.new { species = name, detail = "low", stage = stage }.mesh:data()
      end
      assert.are_not.same(build "young", build "mature")
      assert.are_not.same(build "aged", build "mature")
    end)
  end

  it("holds its head at the height and the tilt that are asked for", function()
    local plant = plants.new { species = "cosmos", detail = "low", height = 0.3, tilt = 90 }
    assert.near(0.3, plant.top.y, 1e-6)
    assert.near(0, (plant.facing - { 0, 0, 1 }):length(), 1e-6)
  end)

  it("has a perch that lies on its florets, and faces outwards", function()
    local plant = plants.new { species = "coneflower" }
    local perch, florets = plant.perch:data(), plant.mesh:data().positions
    for i, position in ipairs(perch.positions) do
      assert.is_true(nearest(vec3(position), florets) < 0.003)
      assert.is_true(plant.facing:dot(perch.normals[i]) > 0)
    end
  end)
end)

describe("a patch", function()
  local function roots(patch)
    local points = {}
    for _, swarm in ipairs(patch.swarms) do
      for _, id in ipairs(swarm:ids()) do
        points[#points + 1] = swarm:get(id).position
      end
    end
    return points
  end

  it("has its count of plants in its rectangle, also after a seek back", function()
    local scene = support.closing(lepida.scene {})
    local patch = plants.scatter(scene, {
      species = { "grass", "daisy", "poppy" }, detail = "low", count = 101,
      size = { 4, 1 }, position = { 10, 2, -5 },
    })
    scene:seek(1)
    scene:seek(0)
    assert.equal(101, #roots(patch))
    for _, root in ipairs(roots(patch)) do
      assert_within({ 8, 12 }, root.x)
      assert.equal(2, root.y)
      assert_within({ -5.5, -4.5 }, root.z)
    end
  end)

  -- Clark and Evans (1954): the nearest of random points is 0.5 / sqrt(density) away on average.
  it("is random without clumping, and closer together with it", function()
    local function spacing_ratio(clumping)
      local scene = support.closing(lepida.scene {})
      local points = roots(plants.scatter(scene,
        { species = "daisy", detail = "low", count = 400, size = 20, clumping = clumping }))
      local sum = 0
      for i, point in ipairs(points) do
        points[i] = vec3(1e3)
        sum, points[i] = sum + nearest(point, points), point
      end
      return sum / 400 / 0.5
    end
    assert.near(1, spacing_ratio(0), 0.1)
    assert.is_true(spacing_ratio(1) < 0.8)
  end)

  it("sways with its roots still, and its perches stay on the heads", function()
    local scene = support.closing(lepida.scene {})
    local renderer = support.closing(lepida.renderer { width = 16, height = 16 })
    local patch = plants.scatter(scene,
      { species = "coneflower", detail = "low", count = 1, wind = 0.03, position = { 1, 0, 2 } })
    local first, travel = renderer:vertices(scene, patch.swarms[1], 1), 0
    for time = 1, 4 do
      scene:seek(time)
      local drawn = renderer:vertices(scene, patch.swarms[1], 1)
      assert.near(0, (drawn[1] - first[1]):length(), 1e-4)
      travel = math.max(travel, (drawn[#drawn] - first[#drawn]):length())
      -- The last vertex of both meshes is the top of the cone.
      local perch = renderer:vertices(scene, patch.perch)
      assert.near(0, (perch[#perch] - drawn[#drawn]):length(), 0.003)
    end
    assert_within({ 0.015, 0.065 }, travel)
  end)

  it("lets butterflies land on its flowers", function()
    local scene = support.closing(lepida.scene {})
    local patch = plants.scatter(scene, { species = "daisy", detail = "low", count = 12, size = 1 })
    local swarm = scene:add(presets.butterflies {
      count = 3, size = 0.08, species = "cabbage_white",
      region = lepida.shape.box { size = 1.4, position = { 0, 0.7, 0 } },
      behaviors = {
        lepida.behavior.perch { on = patch.perch, flight_time = 1, rest_time = math.huge },
      },
    })
    scene:seek(40)
    local renderer = support.closing(lepida.renderer { width = 16, height = 16 })
    local drawn = {}
    for _, flowers in ipairs(patch.swarms) do
      for _, id in ipairs(flowers:ids()) do
        local vertices = renderer:vertices(scene, flowers, id)
        table.move(vertices, 1, #vertices, #drawn + 1, drawn)
      end
    end
    for id = 1, 3 do
      assert.equal("resting", swarm:get(id).state)
      assert.is_true(nearest(swarm:get(id).position, drawn) < 0.02)
    end
  end)

  it("passes on its shading and shadow options", function()
    local scene = support.closing(lepida.scene {})
    local swarm = plants.scatter(scene, {
      species = "grass", detail = "low", count = 1, shading = "pbr", receive_shadows = false,
    }).swarms[1]
    assert.equal("pbr", swarm.material.shading)
    assert.is_not_nil(swarm.material.normal_texture)
    assert.same({ true, false }, { swarm.cast_shadows, swarm.receive_shadows })
  end)

  it("names its swarms after their species", function()
    local scene = support.closing(lepida.scene {})
    local swarms = plants.scatter(scene, {
      species = { "grass", "daisy" }, detail = "low", count = 2,
    }).swarms
    assert.same({ "grass_1", "daisy_2" }, { swarms[1].name, swarms[2].name })
  end)

  it("has no perch without flowers, and may be empty", function()
    local scene = support.closing(lepida.scene {})
    assert.is_nil(plants.scatter(scene, { species = "grass", detail = "low", count = 2 }).perch)
    assert.same({}, plants.scatter(scene, { species = "daisy", count = 0 }).swarms)
  end)
end)

describe("the material", function()
  it("takes options, and outlives a texture that a script closed", function()
    plants.material().texture:close()
    local material = plants.material { translucency = 0.25 }
    assert.equal(0.25, material.translucency)
    assert.is_true(material.texture.width > 0)
  end)

  it("reports a bad option at the line that gave it", function()
    local _, message = pcall(function() plants.material { colour = "#ffffff" } end)
    assert.matches("plants_spec.lua:%d+: material: unknown option 'colour'", message)
  end)
end)

describe("bad options raise an error that names the cause:", function()
  for message, options in pairs {
    ["unknown option 'sed'; did you mean 'seed'?"] = { species = "daisy", sed = 1 },
    ['"poppy", "grass", "tree", not rose'] = { species = "rose" },
    ["species must be one of"] = {},
    ["seed must be an integer"] = { species = "daisy", seed = 0.5 },
    ["height must be a number from 0.05 to 100"] = { species = "daisy", height = 0 / 0 },
    ['detail must be one of "low"'] = { species = "daisy", detail = 3 },
    ["the options must be a table, not a string"] = "daisy",
  } do
    it(message, function()
      assert.error_matches(function() plants.new(options) end, message, 1, true)
    end)
  end

  it("and add nothing to the scene", function()
    local scene = support.closing(lepida.scene {})
    for message, options in pairs {
      ["or a list of them, not rose"] = { species = { "daisy", "rose" } },
      ["not an empty list"] = { species = {} },
      ["size must be one or two positive lengths"] = { species = "daisy", size = { 1, 0 } },
      ["position must be a vec3"] = { species = "daisy", position = "here" },
      ["count must be an integer from 0"] = { species = "daisy", count = -1 },
      ["cast_shadows must be true or false"] = { species = "daisy", cast_shadows = 1 },
    } do
      assert.error_matches(function() plants.scatter(scene, options) end, message, 1, true)
    end
    assert.error_matches(function() plants.scatter { species = "daisy" } end, "must be a scene")
    assert.equal(0, #scene:nodes())
  end)
end)
