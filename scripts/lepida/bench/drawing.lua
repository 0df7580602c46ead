-- The rendering benchmarks. Times are in seconds.
local fidelity = require "lepida.bench.fidelity"
local lepida = require "lepida"
local peers = require "lepida.bench.peers"
local storm = require "lepida.bench.storm"
local system = require "lepida.os"
local timing = require "lepida.bench.timing"

local drawing = {}

local print_row, print_time = timing.print_row, timing.print_time

local VARIANT_PARTICLES, MESH_PARTICLES = 100000, 20000
-- Above this count, the picture at full detail takes minutes.
local MAX_FIDELITY_COUNT = 1000000
local MAX_BROWSER_COUNT = 200000

---@param scene lepida.Scene
---@param renderer lepida.Renderer
---@param count integer frames
---@return number seconds
local function median_frame_time(scene, renderer, count)
  return timing.repeated(count, function() storm.frame(scene, renderer) end)
end

---@class lepida.bench.Frames
---@field frame number
---@field step number
---@field cpu number
---@field cull number
---@field shadow number
---@field color number
---@field first_frame_end number when the first frame finished, by `lepida.now`
---@field stats lepida.Stats
---@field lua_bytes number allocated within `step` and `draw`, over all frames
---@field allocations integer made by Lepida's C, over all frames
---@field peak_memory number

---@param scene lepida.Scene
---@param renderer lepida.Renderer
---@param count integer
---@return lepida.bench.Frames
local function profile_frames(scene, renderer, count)
  local times = { frame = {}, step = {}, cpu = {}, cull = {}, shadow = {}, color = {} }
  local result = { lua_bytes = 0, allocations = 0 }
  collectgarbage "stop"
  for frame = 1 - timing.WARM_UP, count do
    local allocations = lepida.info().allocations
    local kilobytes = collectgarbage "count"
    local start_time = lepida.now()
    scene:step(timing.DT)
    local step_end = lepida.now()
    renderer:draw(scene)
    renderer:finish()
    local end_time = lepida.now()
    kilobytes = collectgarbage "count" - kilobytes
    result.stats, result.first_frame_end = renderer:stats(), result.first_frame_end or end_time
    if frame > 0 then
      result.lua_bytes = result.lua_bytes + kilobytes * 1024
      result.allocations = result.allocations + lepida.info().allocations - allocations
      times.frame[frame], times.step[frame] = end_time - start_time, step_end - start_time
      times.cpu[frame] = result.stats.cpu_time
      times.cull[frame] = result.stats.cull_time
      times.shadow[frame] = result.stats.shadow_time
      times.color[frame] = result.stats.color_time
    end
  end
  collectgarbage "restart"
  for name, values in pairs(times) do
    result[name] = timing.median(values)
  end
  result.peak_memory = system.peak_memory()
  return result
end

---@param frames lepida.bench.Frames
---@param count integer how many were timed
local function print_profile(frames, count)
  local stats = frames.stats
  for _, part in ipairs { "step", "cull", "shadow", "color" } do
    print_time("  " .. part, frames[part])
  end
  print_time("CPU in draw", frames.cpu)
  print_row("uploaded", "%9.1f MB", stats.uploaded_bytes / 1e6)
  local computed = 0
  for _, level in ipairs(stats.levels) do
    computed = computed + (level.compute and level.drawn or 0)
  end
  print_row("triangles", "%9d      %d of them for shadows", stats.triangles, stats.shadow_triangles)
  print_row("drawn", "%9d      %d of them as splats; %d culled", stats.drawn, computed,
    stats.culled)
  print_row("peak memory", "%9.0f MB", frames.peak_memory / 1e6)
  print_row("allocations", "%9d      in C, and %d bytes in Lua, over %d frames",
    frames.allocations, frames.lua_bytes, count)
end

---Measures one storm, and frees it before the next storm or a peer runs.
---@param count integer butterflies
---@param frames integer
---@param wing lepida.Texture
---@return lepida.bench.Frames
---@return lepida.bench.Fidelity?
local function measure_storm(count, frames, wing)
  collectgarbage()
  system.reset_peak_memory()
  local scene, swarm = storm.build(count, wing)
  local renderer = storm.renderer()
  local profile = profile_frames(scene, renderer, frames)
  local quality = count <= MAX_FIDELITY_COUNT and fidelity.measure(scene, swarm, renderer) or nil
  renderer:close()
  scene:close()
  return profile, quality
end

---@param options lepida.bench.Options
---@param wing lepida.Texture
---@param start_time number
function drawing.storms(options, wing, start_time)
  local default_counts = options.peer and { 10000, 100000, 1000000 } or { 100000 }
  local last_count, last
  for _, count in ipairs(#options.count > 0 and options.count or default_counts) do
    print(("\nThe storm, %d butterflies"):format(count))
    local frames, quality = measure_storm(count, options.frames, wing)
    if last then
      print_time("frame", frames.frame, "%.1fx the time and %.1fx the memory, for %gx as many",
        frames.frame / last.frame, frames.peak_memory / last.peak_memory, count / last_count)
    else
      print_time("first picture", frames.first_frame_end - start_time, "since the command started")
      print_time("frame", frames.frame)
    end
    last_count, last = count, frames
    print_profile(frames, options.frames)
    if quality then
      fidelity.print(quality)
    else
      print_row("fidelity", "not measured above %d butterflies", MAX_FIDELITY_COUNT)
    end
    if options.peer then
      peers.compare(count, frames.frame, options)
      if count <= MAX_BROWSER_COUNT then
        peers.compare_in_browser(count, options)
      end
    end
  end
  if options.peer then
    print "\nGodot's times include presenting each frame under Xvfb, which matters most at 10,000."
  end
end

---Times variants of the storm, with and without splats.
---@param frames integer
---@param wing lepida.Texture
function drawing.variants(frames, wing)
  local close_up = lepida.camera { position = { 0, 6, 4 }, target = { 0, 5.2, 0 }, fov = 30 }
  for _, variant in ipairs {
    { name = "close up", camera = close_up },
    { name = "as monarchs", texture = lepida.texture.butterfly() },
    { name = "with 4 samples", samples = 4 },
    { name = "as the preset", build = storm.build_preset },
    { name = "as the preset, with 4 samples", build = storm.build_preset, samples = 4 },
  } do
    print(("\nThe storm of %d, %s"):format(VARIANT_PARTICLES, variant.name))
    local scene, swarm = (variant.build or storm.build)(VARIANT_PARTICLES, variant.texture or wing)
    local renderer = storm.renderer(variant.samples)
    scene.camera = variant.camera or scene.camera
    renderer.compute = false
    local without = median_frame_time(scene, renderer, frames)
    renderer.compute = true
    local with = median_frame_time(scene, renderer, frames)
    print_time("as triangles", without)
    print_time("frame", with, "%.1fx as fast", without / with)
    fidelity.print(fidelity.measure(scene, swarm, renderer))
    renderer:close()
    scene:close()
  end
end

---Times the storm with each butterfly replaced by a mesh, scaled to the same diagonal.
---@param mesh lepida.Mesh
---@param frames integer
---@param wing lepida.Texture
function drawing.mesh(mesh, frames, wing)
  print(("\n%d particles of %d triangles"):format(MESH_PARTICLES, mesh.triangle_count))
  local scene, swarm = storm.build(MESH_PARTICLES, wing)
  local renderer = storm.renderer()
  local low, high = mesh:bounds()
  local size = (high - low):length()
  swarm.mesh = mesh:transformed { scale = math.sqrt(2) / size }
  swarm.custom = { phase = swarm.custom.phase }
  swarm.material = lepida.material {
    color = "#f08030",
    effects = { lepida.effect.wobble { amplitude = 0.05, frequency = 6 } },
  }
  local frame = median_frame_time(scene, renderer, frames)
  local quality = fidelity.measure(scene, swarm, renderer)
  print_time("full detail", quality.full_time)
  print_time("frame", frame, "%.1fx as fast", quality.full_time / frame)
  fidelity.print(quality)
  renderer:close()
  scene:close()
end

return drawing
