local lepida = require "lepida"
local near = require("support").near
local swarms = require "swarms"

local force = lepida.force

-- A curve that holds one value until a time, and another from then on.
local function switch(time, before, after)
  return lepida.curve { { 0, before }, { time, after }, interpolation = "step" }
end

describe("an edit of a rate", function()
  -- The particle cannot move, so its velocity follows the field at one point.
  local function probe(field, scene_options)
    local forces = { field, force.drag { amount = 100 } }
    local options = { forces = forces, over_life = { speed = 1e-6 }, start = { speed = 0 } }
    options.start.lifetime = scene_options and scene_options.loop
    local scene, swarm = swarms.burst(1, options, scene_options)
    return scene, function() return swarm:get(swarm:ids()[1]).velocity * 1e8 end
  end

  local fields = {
    speed = function(speed) return force.noise { speed = speed, octaves = 4 } end,
    gust_speed = function(speed) return force.wind { gusts = 1, gust_speed = speed } end,
  }
  for name, make in pairs(fields) do
    it("gives the field that a curve of " .. name .. " would", function()
      local field = make(1)
      local edited, actual = probe(field)
      local curved, expected = probe(make(switch(100, 1, 1.02)))
      edited:seek(100)
      field[name] = 1.02
      for _, time in ipairs { 100.1, 103 } do
        edited:seek(time)
        curved:seek(time)
        near(expected(), actual(), 1e-3)
      end
    end)
  end

  it("does not make the field jump in a loop", function()
    local field = fields.speed(1)
    local scene, velocity = probe(field, { loop = 200 })
    scene:seek(100)
    local before = velocity()
    field.speed = 1.02
    scene:step(1 / 60)
    near(before, velocity(), 0.1)
  end)

  it("by a callback is replayed, and one by the script applies from time 0 on replay", function()
    local field = fields.speed(1)
    local scene, actual = probe(field)
    scene:at(10, function() field.speed = 3 end)
    scene:seek(20)
    field.octaves = 4
    scene:replay()
    local curved, expected = probe(fields.speed(switch(10, 1, 3)))
    curved:seek(20)
    near(expected(), actual(), 1e-3)
  end)

  for _, order in ipairs { "loop", "ping_pong" } do
    it("continues a " .. order .. " sweep from where it is", function()
      local function sweep(speed)
        local shape = lepida.shape.line { order = order, sweep_speed = speed }
        return swarms.scene { rate = 10, shape = shape, start = { speed = 0, lifetime = 1 } }
      end
      local edited, actual = sweep(0.13)
      local curved, expected = sweep(switch(100, 0.13, 0.1326))
      edited:seek(100)
      actual.shape.sweep_speed = 0.1326
      edited:seek(102)
      curved:seek(102)
      near(expected:get(1015).position, actual:get(1015).position, 1e-4)
    end)
  end

  it("continues each particle's flipbook from its own frame", function()
    local flipbook = { columns = 16, rows = 16, rate = 1 }
    local options = { rate = 0.02, flipbook = flipbook, start = { lifetime = 999 } }
    local scene, swarm = swarms.scene(options)
    scene:seek(110.5)
    swarm.flipbook.rate = 2
    scene:seek(160.5)
    local frames = swarm:get_all "frame"
    for i, frame in ipairs { 60.5 + 100, 10.5 + 100, 21 } do -- born at 50, 100 and 150 s
      near(math.floor(frame), math.floor((frames[i] + 1e-3)), 0)
    end
  end)

  it("continues each particle along a path from its own place", function()
    local points = { { 0, 0, 0 }, { 30, 0, 0 } }
    local path = force.path { points = points, smooth = false, speed = 0.1, grip = math.huge }
    local options = { rate = 0.02, forces = { path }, start = { lifetime = 999, speed = 0 } }
    local scene, swarm = swarms.scene(options)
    scene:seek(110)
    path.speed = 0.2
    scene:seek(160)
    for id, x in ipairs { 6 + 10, 1 + 10, 2 } do
      near(x, swarm:get(id).position.x, 0.01)
    end
  end)
end)
