-- What the specs of particles share.
local assert = require "luassert"
local lepida = require "lepida"

local swarms = {}

-- A scene with one swarm, and the swarm.
function swarms.stage(options, scene_options)
  local scene, swarm = lepida.scene(scene_options), lepida.particles(options)
  return scene, scene:add(swarm)
end

-- The same, with `count` particles at time 0 that live on unless `options` says otherwise.
function swarms.burst(count, options, scene_options)
  options.bursts = { { count = count } }
  options.start = options.start or {}
  options.start.lifetime = options.start.lifetime or math.huge
  return swarms.stage(options, scene_options)
end

-- The same with one particle, whose id is 1.
function swarms.one(options, position, velocity)
  local scene, swarm = swarms.stage(options)
  local lifetime = not (options.start and options.start.lifetime) and math.huge or nil
  swarm:emit { position = position, velocity = velocity, lifetime = lifetime }
  return scene, swarm
end

-- One attribute of every particle, as vectors.
function swarms.vectors(swarm, attribute)
  local numbers, list = swarm:get_all(attribute), {}
  for i = 1, #numbers, 3 do
    list[#list + 1] = lepida.vec3(numbers[i], numbers[i + 1], numbers[i + 2])
  end
  return list
end

-- The mean of `weigh(item)`, where true counts as 1.
function swarms.mean(list, weigh)
  assert(#list > 0, "there is nothing to take the mean of")
  local sum = 0
  for _, item in ipairs(list) do
    local weight = weigh(item)
    sum = sum + (weight == true and 1 or weight or 0)
  end
  return sum / #list
end

-- Every item must pass.
function swarms.all(list, passes)
  assert.equal(1, swarms.mean(list, passes))
end

-- The share of the items that pass must be within four standard errors of `expected`.
function swarms.share(expected, list, passes)
  local margin = 4 * math.sqrt(expected * (1 - expected) / #list)
  assert.near(expected, swarms.mean(list, passes), margin)
end

-- Plays on, and lists each particle's `id`, and what `get` gave `before` and `after` each frame.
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

-- In degrees.
function swarms.angle(a, b)
  return math.deg(math.atan(a:cross(b):length(), a:dot(b)))
end

function swarms.line(last, from, to)
  return lepida.curve { { 0, from }, { last, to }, interpolation = "linear" }
end

return swarms
