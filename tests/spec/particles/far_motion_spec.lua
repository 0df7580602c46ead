local lepida = require "lepida"
local support = require "support"
local near = require("support").near
local swarms = require "swarms"

describe("a slow particle far from the origin", function()
  for _, start in ipairs { 100, 1000, 10000, -10000 } do
    it("moves by its velocity times the time, from " .. start, function()
      for _, step_rate in ipairs { 60, 1000 } do
        local scene, swarm = swarms.one({}, { start, start, start }, { 0.02, -0.02, 5 })
        scene.step_rate = step_rate
        scene:seek(10)
        local position = swarm:get(1).position
        near(0.2, position.x - start, 0.002)
        near(-0.2, position.y - start, 0.002)
      end
    end)
  end

  it("keeps moving after it arrives fast, or is placed there", function()
    local scene, swarm = swarms.one({}, { 0, 0, 0 }, { 6000, 0, 0 })
    scene:at(1, function()
      swarm:set(1, { velocity = { 0.02, 0, 0.02 }, position = { 6000, 0, 9000 } })
    end)
    scene:seek(11)
    near(lepida.vec3(6000.2, 0, 9000.2), swarm:get(1).position, 0.002)
  end)

  it("carries nothing with it when it is placed at the origin", function()
    local scene, swarm = swarms.one({}, { 10000, 0, 0 }, { 0.02, 0, 0 })
    scene:seek(1)
    swarm:set(1, { position = { 0, 0, 0 }, velocity = { 0, 0, 0 } })
    scene:seek(2)
    assert.equal(0, swarm:get(1).position.x)
  end)

  local floors = {
    plane = function() return lepida.collider.plane { friction = 0 } end,
    mesh = function()
      local floor = lepida.object { mesh = lepida.mesh.plane(), scale = 8 }
      floor.position = { 10000, 0, 0 }
      return lepida.collider.mesh { object = floor, friction = 0 }
    end,
  }
  for name, make in pairs(floors) do
    it("slides along a " .. name, function()
      local options = { colliders = { make() }, forces = { lepida.force.gravity {} } }
      local scene, swarm = swarms.one(options, { 10000, 0.6, 0.3 }, { 0.02, 0, 0 })
      scene:seek(10)
      near(0.2, swarm:get(1).position.x - 10000, 0.002)
    end)
  end

  it("gives the same bits at any frame rate, thread count and SIMD level", function()
    finally(function() lepida.configure {} end)
    local function hash(frames)
      local options = { position = { 5000, 0, 0 }, rate = 6000, forces = { lepida.force.noise {} } }
      local scene = support.closing(swarms.scene(options))
      for frame = 1, frames do
        scene:seek(frame / frames)
      end
      return scene:hash()
    end
    local expected = hash(1)
    for i, simd in ipairs(lepida.info().simd_levels) do
      lepida.configure { simd = simd, threads = i }
      assert.equal(expected, hash(72 * i))
    end
  end)

  it("is the only kind that takes more memory", function()
    local function growth(x, speed)
      local options = { position = { x, 0, 0 }, start = { speed = speed } }
      local scene, swarm =
        support.closing(swarms.burst(10000, options, { checkpoint_megabytes = 0 }))
      swarm:set_all("velocity", lepida.vec3(speed, 0, 0))
      scene:hash()
      collectgarbage()
      collectgarbage()
      local before = lepida.info().memory
      scene:seek(1)
      return math.floor((lepida.info().memory - before) / 10000)
    end
    assert.same({ 0, 0, 4 }, { growth(10, 0.02), growth(1000, 50), growth(1000, 0.02) })
  end)
end)
