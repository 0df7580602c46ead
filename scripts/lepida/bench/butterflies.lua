-- What behaviours cost. Times are in seconds.
local lepida = require "lepida"
local presets = require "lepida.presets"
local simulation = require "lepida.bench.simulation"
local storm = require "lepida.bench.storm"
local timing = require "lepida.bench.timing"

local butterflies = {}

-- In the open there are so many in a cubic unit: about 36 within the flock's usual radius.
local DENSITY = 5

local TURNS, STEPS = 5, 5

---@param count integer
---@param is_crowded boolean they are all in one spot, and not spread evenly
---@return lepida.Scene
local function build_flock(count, is_crowded)
  local scene = lepida.scene { checkpoint_megabytes = 0 }
  local swarm = scene:add(lepida.particles {
    bursts = { { count = count } },
    shape = lepida.shape.box { size = is_crowded and 0.1 or (count / DENSITY) ^ (1 / 3) },
    start = { lifetime = math.huge, size = 0.4 },
    behaviors = { lepida.behavior.flight {}, lepida.behavior.flock {} },
  })
  -- A crowd would soon burst, so it is held where it is.
  swarm.over_life.speed = is_crowded and 1e-3 or 1
  return scene
end

---Steps of fliers that flock, and the plain step. The scenes take turns, so that a change in the
---machine's speed tells on all.
---@param counts integer[]
---@param is_crowded boolean
---@param plain_count integer
---@return number[] steps one for each count, and then the plain one
function butterflies.flocks(counts, is_crowded, plain_count)
  local scenes, times = {}, {}
  for i, count in ipairs(counts) do
    scenes[i] = build_flock(count, is_crowded)
  end
  table.insert(scenes, lepida.scene { checkpoint_megabytes = 0 })
  scenes[#scenes]:add(simulation.swarm(plain_count))
  for turn = 1, TURNS do
    for i, scene in ipairs(scenes) do
      times[i] = times[i] or {}
      times[i][turn] = timing.typical(STEPS, function() scene:step(timing.DT) end)
    end
  end
  local steps = {}
  for i, scene in ipairs(scenes) do
    steps[i] = timing.median(times[i])
    scene:close()
  end
  return steps
end

---The preset in the place of the storm's swarm, with its camera, sun and ground.
---@param count integer
---@param wing lepida.Texture
---@return lepida.Scene
function butterflies.preset(count, wing)
  local scene, swarm = storm.build(count, wing)
  scene:remove(swarm)
  scene:add(presets.butterflies {
    count = count,
    size = 0.15,
    region = lepida.shape.box { size = { 48, 12, 48 }, position = { 0, 6.5, 0 } },
  })
  return scene
end

return butterflies
