-- The measurements of `lepida bench` that draw nothing. Times are in seconds.
local lepida = require "lepida"
local time_memcpy = require "lepida.bench.memcpy"
local timing = require "lepida.bench.timing"

local simulation = {}

-- What a step rewrites of each particle: its position and its velocity.
local BYTES_STEPPED = 6 * 4

---@return lepida.Force[]
local function usual_forces()
  return {
    lepida.force.noise { strength = 2, octaves = 2 },
    lepida.force.vortex { strength = 3, pull = 1 },
    lepida.force.drag { amount = 0.5 },
  }
end

---The swarm of the plain step: under noise, a vortex and drag.
---@param count integer particles
---@return lepida.Particles
function simulation.swarm(count)
  return lepida.particles {
    bursts = { { time = 0, count = count } },
    shape = lepida.shape.sphere { radius = 20 },
    start = { lifetime = 1000, speed = 1 },
    forces = usual_forces(),
  }
end

---The plain step.
---@param count integer particles
---@param steps integer
---@return number fast as it is
---@return number plain unvectorised, on one thread
---@return number copy a memcpy of the bytes that it rewrites
function simulation.step(count, steps)
  local scene <close> = lepida.scene {}
  scene:add(simulation.swarm(count))
  local function step()
    scene:step(timing.DT)
  end
  lepida.configure { threads = 1, simd = "scalar" }
  local plain = timing.typical(steps, step)
  lepida.configure {}
  local copies = {}
  for i = 1, steps do
    copies[i] = time_memcpy(count * BYTES_STEPPED)
  end
  return timing.typical(steps, step), plain, timing.median(copies)
end

---@class lepida.bench.Seeks
---@field replay number from 0 to the end, without checkpoints
---@field slowest number of the seeks, each taken as the median of three
---@field agree boolean every seek gave the hash that playing did
---@field memory integer that the checkpoints take

---Seeks back and forth in a swarm that is being born and dying all the time.
---@param count integer particles
---@param seconds integer
---@return lepida.bench.Seeks
function simulation.seeks(count, seconds)
  local scene <close> = lepida.scene { checkpoint_megabytes = 0 }
  scene:add(lepida.particles {
    material = lepida.material { effects = { lepida.effect.flap {} } },
    rate = count / 6,
    prewarm = 8,
    shape = lepida.shape.sphere { radius = 10 },
    start = { lifetime = lepida.range(4, 8), speed = 1, size = lepida.range(0.1, 0.2) },
    custom = { phase = lepida.range(0, 2 * math.pi), speed_offset = lepida.range(0, 4) },
    forces = usual_forces(),
  })
  scene:seek(seconds)
  local result = { replay = timing.once(scene.replay, scene), slowest = 0, agree = true }

  collectgarbage()
  local held = lepida.info().memory
  scene.checkpoint_megabytes = lepida.scene({}).checkpoint_megabytes
  scene:seek(0)
  local stops = {}
  for frame = 1, seconds * 60 do
    scene:step(timing.DT)
    if frame % 59 == 0 then -- so that they fall at every distance from a checkpoint
      table.insert(stops, { time = scene.time, hash = scene:hash() })
    end
  end
  result.memory = lepida.info().memory - held

  for _, stop in ipairs(stops) do
    local times = {}
    for i, from in ipairs { seconds, 2, seconds } do
      scene:seek(from)
      times[i] = timing.once(scene.seek, scene, stop.time)
      result.agree = result.agree and scene:hash() == stop.hash
    end
    result.slowest = math.max(result.slowest, timing.median(times))
  end
  return result
end

return simulation
