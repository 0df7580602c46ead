-- Runs the storm in other engines. Each has a script in bench/ that reads COUNT, GRID and FRAMES
-- from its environment, and prints "ms_per_frame N" and perhaps "driver NAME".
local fidelity = require "lepida.bench.fidelity"
local filesystem = require "lepida.filesystem"
local timing = require "lepida.bench.timing"

local peers = {}

---@class lepida.bench.Peer
---@field name string
---@field script string

---@class lepida.bench.Grid
---@field across integer quads
---@field along integer
---@field max_count integer above this many butterflies, a frame takes too long to wait for

---@type lepida.bench.Peer[]
local PEERS = {
  { name = "Godot", script = "run-godot" },
  { name = "three.js", script = "run-three" },
}

---@type lepida.bench.Grid[]
local GRIDS = {
  { across = 10, along = 10, max_count = 200000 },
  { across = 2, along = 1, max_count = 1000000 },
}

---@type lepida.bench.Peer
local BROWSER = { name = "in the browser", script = "run-browser" }

-- A peer's time goes mostly on vertices, so they decide how many frames it is given.
local VERTICES_PER_RUN, MIN_FRAMES = 20000000, 3

---@class lepida.bench.PeerResult
---@field seconds? number per frame; absent if the script failed
---@field driver? string
---@field output string all that the script printed

---@param peer lepida.bench.Peer
---@param count integer butterflies
---@param grid lepida.bench.Grid
---@param options lepida.bench.Options
---@return lepida.bench.PeerResult
local function run(peer, count, grid, options)
  local vertices = count * (grid.across + 1) * (grid.along + 1)
  local affordable = math.floor(VERTICES_PER_RUN / vertices)
  local frames = math.min(options.frames, math.max(affordable, MIN_FRAMES))
  local command = ("COUNT=%d GRID=%dx%d FRAMES=%d %s 2>&1"):format(count, grid.across, grid.along,
    frames, filesystem.quote(options.data .. "/bench/" .. peer.script))
  local pipe = assert(io.popen(command))
  local output = pipe:read "*a"
  pipe:close()
  local milliseconds = tonumber(("\n" .. output):match "\nms_per_frame (%S+)")
  return {
    seconds = milliseconds and milliseconds / 1000,
    driver = ("\n" .. output):match "\ndriver ([^\n]+)",
    output = output:match "^%s*(.-)%s*$",
  }
end

---Prints a row for each grid. If the peer fails, prints why instead.
---@param peer lepida.bench.Peer
---@param count integer butterflies
---@param seconds number Lepida's time per frame
---@param options lepida.bench.Options
local function compare_with(peer, count, seconds, options)
  local driver
  for _, grid in ipairs(GRIDS) do
    if count <= grid.max_count then
      local result = run(peer, count, grid, options)
      if not result.seconds then
        timing.print_row(peer.name, "gave no time: %s", result.output)
        return
      end
      timing.print_time(("%s %dx%d"):format(peer.name, grid.across, grid.along), result.seconds,
        "Lepida is %.1fx as fast", result.seconds / seconds)
      driver = result.driver
    end
  end
  if driver then
    timing.print_row("  driver", "%s", driver)
  end
end

---Runs a storm in each peer, and prints its times beside Lepida's.
---@param count integer butterflies
---@param seconds number Lepida's time per frame
---@param options lepida.bench.Options
function peers.compare(count, seconds, options)
  for _, peer in ipairs(PEERS) do
    compare_with(peer, count, seconds, options)
  end
end

---Runs a storm as WebAssembly, in turns with three.js's 2x1 grid in the same page.
---@param count integer butterflies
---@param options lepida.bench.Options
function peers.compare_in_browser(count, options)
  local result = run(BROWSER, count, GRIDS[2], options)
  if not result.seconds then
    timing.print_row(BROWSER.name, "gave no time: %s", result.output)
    return
  end
  local function figure(name)
    return assert(tonumber(("\n" .. result.output):match("\n" .. name .. " (%S+)")), name)
  end
  local three_seconds = figure "three_ms_per_frame" / 1000
  timing.print_time(BROWSER.name, result.seconds, "as WebAssembly, on one thread")
  timing.print_time("  three.js 2x1", three_seconds, "Lepida is %.1fx as fast, in the same page",
    three_seconds / result.seconds)
  fidelity.print {
    decibels = figure "decibels",
    butterflies = figure "butterflies",
    shadow = figure "shadow",
    full_time = figure "full_time",
  }
end

return peers
