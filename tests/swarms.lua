-- Helpers for the particle specs.
local assert = require "luassert"
local compat = require "lepida.compat"
local lepida = require "lepida"

local swarms = {}

-- Returns a new scene with one swarm, and that swarm.
function swarms.scene(options, scene_options)
  local scene, swarm = lepida.scene(scene_options), lepida.particles(options)
  return scene, scene:add(swarm)
end

-- Like `scene`, with `count` particles at time 0. Their lifetime defaults to infinite.
function swarms.burst(count, options, scene_options)
  options.bursts = { { count = count } }
  options.start = options.start or {}
  options.start.lifetime = options.start.lifetime or math.huge
  return swarms.scene(options, scene_options)
end

-- Like `scene`, with one particle, whose id is 1.
function swarms.one(options, position, velocity)
  local scene, swarm = swarms.scene(options)
  local lifetime = not (options.start and options.start.lifetime) and math.huge or nil
  swarm:emit { position = position, velocity = velocity, lifetime = lifetime }
  return scene, swarm
end

-- Returns one attribute of every particle, as a list of vectors.
function swarms.vectors(swarm, attribute)
  local numbers, list = swarm:get_all(attribute), {}
  for i = 1, #numbers, 3 do
    list[#list + 1] = lepida.vec3(numbers[i], numbers[i + 1], numbers[i + 2])
  end
  return list
end

-- Returns the mean of `weigh(item)`, where true counts as 1.
function swarms.mean(list, weigh)
  assert(#list > 0, "there is nothing to take the mean of")
  local sum = 0
  for _, item in ipairs(list) do
    local weight = weigh(item)
    sum = sum + (weight == true and 1 or weight or 0)
  end
  return sum / #list
end

-- Asserts that every item passes.
function swarms.all(list, passes)
  assert.equal(1, swarms.mean(list, passes))
end

-- Asserts that the fraction of items that pass is within four standard errors of `expected`.
function swarms.share(expected, list, passes)
  local margin = 4 * math.sqrt(expected * (1 - expected) / #list)
  assert.near(expected, swarms.mean(list, passes), margin)
end

-- Steps the scene, and lists each particle's `id` with its state `before` and `after` each frame.
function swarms.follow(scene, swarm, seconds, dt)
  local samples, last = {}, {}
  for frame = 0, math.floor(seconds / dt + 0.5) do
    scene:step(frame > 0 and dt or 0)
    for _, id in ipairs(swarm:ids()) do
      local now = swarm:get(id)
      samples[#samples + 1] = last[id] and { id = id, before = last[id], after = now }
      last[id] = now
    end
  end
  return samples
end

-- Returns the angle between two vectors, in degrees.
function swarms.angle(a, b)
  return math.deg(compat.atan2(a:cross(b):length(), a:dot(b)))
end

-- Returns a linear curve from `from` at 0 to `to` at `last`.
function swarms.line(last, from, to)
  return lepida.curve { { 0, from }, { last, to }, interpolation = "linear" }
end

return swarms
