-- Runs the benchmark and prints its table.
local lepida = require "lepida"
local measure = require "lepida.bench.measure"

local report = {}

local STEP_PARTICLES = 1000000
local SEEK_PARTICLES, SEEK_SECONDS = 100000, 60
-- With more, Godot takes most of a minute for each frame of the full grid.
local MOST_FOR_FULL_GRID = 200000

---@param label string
---@param format string
---@param ... any
local function row(label, format, ...)
  print(("  %-18s " .. format):format(label, ...))
  io.stdout:flush()
end

---@param label string
---@param seconds number
---@param note? string
local function time_row(label, seconds, note)
  row(label, "%9.2f ms%s", seconds * 1000, note and "   " .. note or "")
end

---@class lepida.bench.Options
---@field counts integer[]
---@field frames integer
---@field peer? boolean
---@field seeks? boolean
---@field folder string

---@param count integer
---@param options lepida.bench.Options
local function report_storm(count, options)
  print(("\nThe storm, %d butterflies"):format(count))
  local frames, fidelity = measure.storm(count, options.frames, options.folder)
  local stats = frames.stats
  time_row("frame", frames.frame)
  for _, part in ipairs { "step", "cull", "shadow", "color" } do
    time_row("  " .. part, frames[part])
  end
  row("triangles", "%9d      %d of them for shadows", stats.triangles, stats.shadow_triangles)
  row("drawn", "%9d      %d culled", stats.drawn, stats.culled)
  row("peak memory", "%9.0f MB", frames.peak_memory / 1e6)
  row("allocations", "%9d      in C, and %d bytes in Lua, over %d frames",
    frames.allocations, frames.lua_bytes, options.frames)
  row("fidelity", "%9.1f dB   butterflies cover %+.1f%%, their shadows %+.1f%%",
    fidelity.decibels, (fidelity.butterflies - 1) * 100, (fidelity.shadow - 1) * 100)
  for _, grid in ipairs(options.peer and { "10x10", "2x1" } or {}) do
    if grid == "2x1" or count <= MOST_FOR_FULL_GRID then
      local seconds = measure.peer(count, grid, options.folder)
      local ratio = seconds / frames.frame
      time_row("Godot " .. grid, seconds, ("Lepida is %.2fx as fast"):format(ratio))
    end
  end
end

---@param options lepida.bench.Options
function report.run(options)
  local info = lepida.info()
  do
    local renderer <close> = lepida.renderer { width = 1, height = 1 }
    print(("Lepida %s, %s, %d threads"):format(lepida.version, info.simd, info.threads))
    print(renderer.driver)
  end
  -- The peak of memory only ever rises, so the smallest storm goes first.
  table.sort(options.counts)
  for _, count in ipairs(options.counts) do
    report_storm(count, options)
  end
  if options.peer then
    print "\nGodot's times include showing each frame under Xvfb, which tells most at 10,000."
  end

  print(("\nA step of %d particles under noise, vortex and drag"):format(STEP_PARTICLES))
  local fast, plain = measure.step(STEP_PARTICLES, options.frames)
  time_row("scalar, 1 thread", plain)
  time_row(("%s, %d threads"):format(info.simd, info.threads), fast,
    ("%.1fx as fast"):format(plain / fast))

  if options.seeks then
    print(("\nSeeking in %d s of %d particles"):format(SEEK_SECONDS, SEEK_PARTICLES))
    local seeks = measure.seeks(SEEK_PARTICLES, SEEK_SECONDS)
    time_row("replay from 0", seeks.replay)
    time_row("slowest seek", seeks.slowest, ("%.1f%% of that, and %s"):format(
      100 * seeks.slowest / seeks.replay, seeks.agree and "the same hashes" or "OTHER HASHES"))
    row("checkpoints", "%9.0f MB", seeks.memory / 1e6)
  end
end

return report
