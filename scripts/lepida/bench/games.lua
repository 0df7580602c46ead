-- The benchmarks of a live scene: adding a swarm in the middle of a game, saving and restoring.
local lepida = require "lepida"
local presets = require "lepida.presets"
local timing = require "lepida.bench.timing"

local games = {}

local BUTTERFLIES, MINUTES = 1000, 10

---@param rounds integer
function games.run(rounds)
  print(("\nAdding %d butterflies %d minutes into a live scene, at 640x360"):format(BUTTERFLIES,
    MINUTES))
  local renderer = lepida.renderer { width = 640, height = 360 }
  local scene = lepida.scene { live = true, camera = lepida.camera { position = { 0, 2, 14 } } }
  scene:add(lepida.light.sun {})
  scene:seek(60 * MINUTES)
  local swarm, bytes
  local function add()
    swarm = scene:add(presets.butterflies { count = BUTTERFLIES })
    scene:step(timing.DT)
  end
  local function draw()
    renderer:draw(scene)
    renderer:finish()
  end
  local times = timing.alternating(rounds, {
    add,
    draw,
    function() scene:step(timing.DT) end,
    draw,
    function() bytes = scene:save() end,
    function() scene:restore(bytes) end,
    function() scene:remove(swarm) end,
  })
  timing.print_time("add and step", times[1], "%.2f of a frame at 60 fps", times[1] / timing.DT)
  timing.print_time("first draw", times[2], "%.2fx a later one", times[2] / times[4])
  timing.print_time("save", times[5], "%.0f KB", #bytes / 1000)
  timing.print_time("restore", times[6])
  scene:close()
  renderer:close()
end

return games
