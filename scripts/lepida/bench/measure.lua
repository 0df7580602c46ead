-- The measurements of `lepida bench`. Times are medians, in seconds.
local fidelity = require "lepida.bench.fidelity"
local lepida = require "lepida"
local storm = require "lepida.bench.storm"

local measure = {}

local WARM_UP = 3
local DT = 1 / 60

---@param values number[]
---@return number
local function median(values)
  table.sort(values)
  return (values[(#values + 1) // 2] + values[#values // 2 + 1]) / 2
end

---@return number bytes the most that the process has held so far, the GL driver's included
local function peak_memory()
  local status <close> = assert(io.open "/proc/self/status")
  return tonumber(status:read("a"):match "VmHWM:%s*(%d+)") * 1024
end

---@class lepida.bench.Frames
---@field frame number
---@field step number
---@field cull number
---@field shadow number
---@field color number
---@field stats lepida.Stats
---@field lua_bytes number allocated within `step` and `draw`, over all frames
---@field allocations integer made by Lepida's C, over all frames
---@field peak_memory number

---@param scene lepida.Scene
---@param renderer lepida.Renderer
---@param count integer
---@return lepida.bench.Frames
local function time_frames(scene, renderer, count)
  local times = { frame = {}, step = {}, cull = {}, shadow = {}, color = {} }
  local result = { lua_bytes = 0, allocations = 0 }
  collectgarbage "stop"
  for frame = 1 - WARM_UP, count do
    local allocations = lepida.info().allocations
    local kilobytes = collectgarbage "count"
    local began = lepida.now()
    scene:step(DT)
    local stepped = lepida.now()
    renderer:draw(scene)
    renderer:finish()
    local ended = lepida.now()
    kilobytes = collectgarbage "count" - kilobytes
    result.stats = renderer:stats()
    if frame > 0 then
      result.lua_bytes = result.lua_bytes + kilobytes * 1024
      result.allocations = result.allocations + lepida.info().allocations - allocations
      times.frame[frame], times.step[frame] = ended - began, stepped - began
      times.cull[frame] = result.stats.cull_time
      times.shadow[frame] = result.stats.shadow_time
      times.color[frame] = result.stats.color_time
    end
  end
  collectgarbage "restart"
  for name, values in pairs(times) do
    result[name] = median(values)
  end
  result.peak_memory = peak_memory()
  return result
end

---@param scene lepida.Scene
---@param swarm lepida.Particles
---@param renderer lepida.Renderer
---@return lepida.bench.Fidelity
local function measure_fidelity(scene, swarm, renderer)
  ---@return lepida.Texture
  local function draw()
    renderer:draw(scene)
    return renderer:read()
  end

  -- The empty scene, with the sun and without, gives the colours of the sky and the ground.
  local sun = assert(scene:find "sun")
  swarm.visible = false
  local sky = { draw():pixel(0, 0) }
  local _, lit = draw():pixel(storm.width // 2, storm.height - 1)
  sun.visible = false
  local _, dark = draw():pixel(storm.width // 2, storm.height - 1)
  sun.visible, swarm.visible = true, true

  local fast = fidelity.survey(draw(), { lit = lit, dark = dark }, sky)
  swarm.detail = "full"
  return fidelity.compare(fast, fidelity.survey(draw(), { lit = lit, dark = dark }, sky))
end

---@param count integer butterflies
---@param frames integer
---@param folder string that holds wing.png
---@return lepida.bench.Frames
---@return lepida.bench.Fidelity
function measure.storm(count, frames, folder)
  local scene <close>, swarm = storm.build(count, lepida.texture.load(folder .. "/wing.png"))
  local renderer <close> = lepida.renderer {
    width = storm.width,
    height = storm.height,
    samples = 1,
  }
  return time_frames(scene, renderer, frames), measure_fidelity(scene, swarm, renderer)
end

---@return lepida.Force[]
local function usual_forces()
  return {
    lepida.force.noise { strength = 2, octaves = 2 },
    lepida.force.vortex { strength = 3, pull = 1 },
    lepida.force.drag { amount = 0.5 },
  }
end

---A step under noise, a vortex and drag: as it is, and unvectorised on one thread.
---@param count integer particles
---@param steps integer
---@return number fast
---@return number plain
function measure.step(count, steps)
  local scene <close> = lepida.scene {}
  scene:add(lepida.particles {
    bursts = { { time = 0, count = count } },
    shape = lepida.shape.sphere { radius = 20 },
    start = { lifetime = 1000, speed = 1 },
    forces = usual_forces(),
  })

  ---@param options { threads?: integer, simd?: string }
  ---@return number
  local function time_steps(options)
    lepida.configure(options)
    local times = {}
    for step = 1 - WARM_UP, steps do
      local began = lepida.now()
      scene:step(DT)
      times[math.max(step, 1)] = lepida.now() - began
    end
    return median(times)
  end

  local plain = time_steps { threads = 1, simd = "scalar" }
  return time_steps {}, plain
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
function measure.seeks(count, seconds)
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
  local began = lepida.now()
  scene:replay()
  local result = { replay = lepida.now() - began, slowest = 0, agree = true }

  local held = lepida.info().memory
  scene.checkpoint_megabytes = lepida.scene({}).checkpoint_megabytes
  scene:seek(0)
  local stops = {}
  for frame = 1, seconds * 60 do
    scene:step(DT)
    if frame % 59 == 0 then -- so that they fall at every distance from a checkpoint
      table.insert(stops, { time = scene.time, hash = scene:hash() })
    end
  end
  result.memory = lepida.info().memory - held

  for _, stop in ipairs(stops) do
    local times = {}
    for i, from in ipairs { seconds, 2, seconds } do
      scene:seek(from)
      began = lepida.now()
      scene:seek(stop.time)
      times[i] = lepida.now() - began
      result.agree = result.agree and scene:hash() == stop.hash
    end
    result.slowest = math.max(result.slowest, median(times))
  end
  return result
end

---Runs the storm in Godot.
---@param count integer
---@param grid string such as "10x10"
---@param folder string that holds run-godot
---@return number seconds a frame
function measure.peer(count, grid, folder)
  local program = "'" .. (folder .. "/run-godot"):gsub("'", [['\'']]) .. "'"
  local pipe <close> = assert(io.popen(("COUNT=%d GRID=%s %s"):format(count, grid, program)))
  local milliseconds = pipe:read("a"):match "ms_per_frame (%S+)"
  if not milliseconds then
    error("Godot gave no time; --peer needs Debian's godot3, xvfb and xauth", 0)
  end
  return tonumber(milliseconds) / 1000
end

return measure
