-- The simulation benchmarks, which draw nothing. Times are in seconds.
local lepida = require "lepida"
local time_memcpy = require "lepida.bench.memcpy"
local timing = require "lepida.bench.timing"

local simulation = { STEP_PARTICLES = 1000000 }

local print_row, print_time = timing.print_row, timing.print_time

local BYTES_STEPPED = 6 * 4 -- a step rewrites each particle's position and velocity
local FLOCK_SIZES, FLOCK_ROUNDS, FLOCK_STEPS = { 10000, 100000, 1000000 }, 5, 5
-- Particles per cubic unit when spread out. That puts about 36 within the default flock radius.
local FLOCK_DENSITY = 5
local SEEK_PARTICLES, SEEK_SECONDS = 100000, 60

---@return lepida.Force[]
local function baseline_forces()
  return {
    lepida.force.noise { strength = 2, octaves = 2 },
    lepida.force.vortex { strength = 3, pull = 1 },
    lepida.force.drag { amount = 0.5 },
  }
end

---Returns the baseline swarm, which has noise, vortex and drag forces.
---@return lepida.Particles
function simulation.swarm()
  return lepida.particles {
    bursts = { { time = 0, count = simulation.STEP_PARTICLES } },
    shape = lepida.shape.sphere { radius = 20 },
    start = { lifetime = 1000, speed = 1 },
    forces = baseline_forces(),
  }
end

---Times a step of the baseline swarm, against scalar code and a memcpy of the bytes it rewrites.
---@param steps integer
function simulation.step(steps)
  local count, info = simulation.STEP_PARTICLES, lepida.info()
  print(("\nA step of %d particles under noise, vortex and drag"):format(count))
  local scene = lepida.scene {}
  scene:add(simulation.swarm())
  local function step()
    scene:step(timing.DT)
  end
  lepida.configure { threads = 1, simd = "scalar" }
  local scalar = timing.repeated(steps, step)
  lepida.configure {}
  local copies = {}
  for i = 1, steps do
    copies[i] = time_memcpy(count * BYTES_STEPPED)
  end
  local fast, copy = timing.repeated(steps, step), timing.median(copies)
  print_time("scalar, 1 thread", scalar)
  local label = ("%s, %d threads"):format(info.simd, info.threads)
  print_time(label, fast, "%.1fx as fast", scalar / fast)
  print_time("memcpy", copy, "of positions and velocities; the step has %.2f of its speed",
    copy / fast)
  scene:close()
end

---@param count integer
---@param is_crowded boolean all particles are in one spot instead of spread evenly
---@return lepida.Scene
local function build_flock(count, is_crowded)
  local scene = lepida.scene { checkpoint_megabytes = 0 }
  local swarm = scene:add(lepida.particles {
    bursts = { { count = count } },
    shape = lepida.shape.box { size = is_crowded and 0.1 or (count / FLOCK_DENSITY) ^ (1 / 3) },
    start = { lifetime = math.huge, size = 0.4 },
    behaviors = { lepida.behavior.flight {}, lepida.behavior.flock {} },
  })
  -- A crowded flock would soon disperse, so slow it almost to a stop.
  swarm.over_life.speed = is_crowded and 1e-3 or 1
  return scene
end

---Times a step of each flock, and the baseline step. Each turn is several steps, so that a small
---flock is in the cache.
---@param layout "spread"|"in one spot"
function simulation.flocks(layout)
  print("\nA step of flight and flocking, " .. layout)
  local scenes = {}
  for i, count in ipairs(FLOCK_SIZES) do
    scenes[i] = build_flock(count, layout == "in one spot")
  end
  table.insert(scenes, lepida.scene { checkpoint_megabytes = 0 })
  scenes[#scenes]:add(simulation.swarm())
  local steps = timing.alternating(FLOCK_ROUNDS, scenes, {
    warm_up = 0,
    measure = function(scene)
      return timing.repeated(FLOCK_STEPS, function() scene:step(timing.DT) end)
    end,
  })
  for _, scene in ipairs(scenes) do
    scene:close()
  end
  for i, count in ipairs(FLOCK_SIZES) do
    print_time(tostring(count), steps[i], "%.2fx the plain step%s", steps[i] / steps[#steps],
      i > 1 and ("; %.1fx the time of a tenth as many"):format(steps[i] / steps[i - 1]) or "")
  end
end

---Times seeks back and forth in a swarm whose particles are continually spawning and dying.
function simulation.seeks()
  print(("\nSeeking in %d s of %d particles"):format(SEEK_SECONDS, SEEK_PARTICLES))
  local scene = lepida.scene { checkpoint_megabytes = 0 }
  scene:add(lepida.particles {
    material = lepida.material { effects = { lepida.effect.flap {} } },
    rate = SEEK_PARTICLES / 6,
    prewarm = 8,
    shape = lepida.shape.sphere { radius = 10 },
    start = { lifetime = lepida.range(4, 8), speed = 1, size = lepida.range(0.1, 0.2) },
    custom = { phase = lepida.range(0, 2 * math.pi), speed_offset = lepida.range(0, 4) },
    forces = baseline_forces(),
  })
  scene:seek(SEEK_SECONDS)
  local replay = timing.once(scene.replay, scene)

  collectgarbage()
  local memory_before = lepida.info().memory
  scene.checkpoint_megabytes = lepida.scene({}).checkpoint_megabytes
  scene:seek(0)
  local targets = {}
  for frame = 1, SEEK_SECONDS * 60 do
    scene:step(timing.DT)
    if frame % 59 == 0 then -- so that the targets fall at every distance from a checkpoint
      table.insert(targets, { time = scene.time, hash = scene:hash() })
    end
  end
  local memory = lepida.info().memory - memory_before

  local slowest, hashes_match = 0, true
  for _, target in ipairs(targets) do
    local times = {}
    for i, from in ipairs { SEEK_SECONDS, 2, SEEK_SECONDS } do
      scene:seek(from)
      times[i] = timing.once(scene.seek, scene, target.time)
      hashes_match = hashes_match and scene:hash() == target.hash
    end
    slowest = math.max(slowest, timing.median(times))
  end
  print_time("replay from 0", replay)
  print_time("slowest seek", slowest, "%.1f%% of that, and %s", 100 * slowest / replay,
    hashes_match and "the same hashes" or "OTHER HASHES")
  print_row("checkpoints", "%9.0f MB", memory / 1e6)
  scene:close()
end

return simulation
