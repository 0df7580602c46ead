-- What behaviours cost. Times are in seconds.
local lepida = require "lepida"
local presets = require "lepida.presets"
local storm = require "lepida.bench.storm"
local timing = require "lepida.bench.timing"

local butterflies = {}

-- In the open there are so many in a cubic unit: about 36 within the flock's usual radius.
local DENSITY = 5

---A step of fliers that flock.
---@param count integer
---@param is_crowded boolean they are all in one spot, and not spread evenly
---@param steps integer
---@return number
function butterflies.flock(count, is_crowded, steps)
  local scene <close> = lepida.scene { checkpoint_megabytes = 0 }
  local swarm = scene:add(lepida.particles {
    bursts = { { count = count } },
    shape = lepida.shape.box { size = is_crowded and 0.1 or (count / DENSITY) ^ (1 / 3) },
    start = { lifetime = math.huge, size = 0.4 },
    behaviors = { lepida.behavior.flight {}, lepida.behavior.flock {} },
  })
  -- A crowd would soon burst, so it is held where it is.
  swarm.over_life.speed = is_crowded and 1e-3 or 1
  return timing.typical(steps, function() scene:step(timing.DT) end)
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
