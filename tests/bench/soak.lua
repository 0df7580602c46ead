-- Soak test: plays the meadow for an hour of scene time, and prints memory use every five minutes.
-- LUA_CPATH="build/?.so" lua5.4 tests/bench/soak.lua
-- It steps at 30 fps and draws every five seconds. It reloads every ten seconds for the first five
-- minutes, and then only every twenty minutes, because each reload re-simulates from time 0.
local lepida = require "lepida"

local player = require("lepida.player").open {
  scene = "meadow",
  data = "scripts",
  time = 0,
  size = { 320, 180 },
  samples = 1,
}

local function resident()
  local status = assert(io.open "/proc/self/status")
  local kilobytes = status:read("a"):match "VmRSS:%s*(%d+)"
  status:close()
  return kilobytes * 1024
end

print "minutes  reloads  C MB  Lua MB  resident MB"
local reloads = 0
for second = 1, 3600 do
  for _ = 1, 30 do
    player:play(1 / 30)
  end
  if second % (second <= 300 and 10 or 1200) == 0 then
    assert(player:reload())
    reloads = reloads + 1
  elseif second % 5 == 0 then
    player:ensure_renderer():draw(player.scene)
  end
  if second % 300 == 0 then
    collectgarbage()
    print(("%7d %8d %5.0f %7.2f %12.0f"):format(second / 60, reloads, lepida.info().memory / 1e6,
      collectgarbage "count" * 1024 / 1e6, resident() / 1e6))
    io.stdout:flush()
  end
end
