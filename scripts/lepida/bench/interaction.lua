-- Times a swarm's queries against the Lua loops that they replace, and steps with targets.
local lepida = require "lepida"
local presets = require "lepida.presets"
local timing = require "lepida.bench.timing"

local interaction = {}

local COUNT, ROUNDS = 100000, 9

---@param swarm lepida.Particles
---@param center number[]
---@param radius number
---@return integer[]
local function within_in_lua(swarm, center, radius)
  local p, ids, found = swarm:get_all "position", swarm:ids(), {}
  local cx, cy, cz = center[1], center[2], center[3]
  for i = 1, #ids do
    local x, y, z = p[3 * i - 2] - cx, p[3 * i - 1] - cy, p[3 * i] - cz
    if x * x + y * y + z * z <= radius * radius then
      found[#found + 1] = ids[i]
    end
  end
  return found
end

---@param swarm lepida.Particles
---@param point number[]
---@return integer?
local function nearest_in_lua(swarm, point)
  local p, ids, best, least = swarm:get_all "position", swarm:ids(), nil, math.huge
  local px, py, pz = point[1], point[2], point[3]
  for i = 1, #ids do
    local x, y, z = p[3 * i - 2] - px, p[3 * i - 1] - py, p[3 * i] - pz
    local squared = x * x + y * y + z * z
    if squared < least then
      best, least = ids[i], squared
    end
  end
  return best
end

---Tests only bounding spheres, and only a ray along -Z, which flatters it.
---@param swarm lepida.Particles
---@param origin number[]
---@return integer?
local function pick_in_lua(swarm, origin)
  local p, sizes, ids = swarm:get_all "position", swarm:get_all "size", swarm:ids()
  local ox, oy, best, front = origin[1], origin[2], nil, -math.huge
  for i = 1, #ids do
    local x, y, z = p[3 * i - 2] - ox, p[3 * i - 1] - oy, p[3 * i]
    if 4 * (x * x + y * y) <= sizes[i] * sizes[i] and z > front then
      best, front = ids[i], z
    end
  end
  return best
end

---@param swarm lepida.Particles
local function time_queries(swarm)
  -- There are several, as the cost of a pick depends on what the ray passes. They are made in
  -- advance: a table made in a query's turn can start collecting the Lua loop's garbage.
  local points, direction = {}, { 0, 0, -1 }
  for i = 1, 4 do
    points[i] = { outside = { i, i - 2, 100 }, inside = { i, i - 2, 0 } }
  end
  local function compare(name, in_c, in_lua)
    local function at_each(query)
      return function()
        for _, point in ipairs(points) do
          query(point.outside, point.inside)
        end
      end
    end
    local times = timing.alternating(ROUNDS, { at_each(in_c), at_each(in_lua) }, { warm_up = 1 })
    timing.print_time(name, times[1] / #points, "%.0fx as fast as a Lua loop", times[2] / times[1])
  end
  compare("within", function(_, inside) swarm:within(inside, 2) end,
    function(_, inside) within_in_lua(swarm, inside, 2) end)
  compare("nearest", function(_, inside) swarm:nearest(inside) end,
    function(_, inside) nearest_in_lua(swarm, inside) end)
  compare("pick", function(outside) swarm:pick(outside, direction) end,
    function(outside) pick_in_lua(swarm, outside) end)
end

---@param target_count? integer of the swarm to avoid; 0 for a node, or nil to avoid nothing
---@return lepida.Scene, lepida.Particles
local function build(target_count)
  local scene = lepida.scene { checkpoint_megabytes = 0 }
  local swarm = scene:add(presets.butterflies { count = COUNT, texture_size = 128 })
  if target_count then
    local target = target_count == 0 and lepida.object {} or lepida.particles {
      bursts = { { count = target_count } },
      shape = swarm.shape,
      start = { lifetime = math.huge, speed = 1 },
    }
    swarm.behaviors[2] = lepida.behavior.avoid { target = scene:add(target), radius = 1 }
  end
  scene:seek(0.11)
  return scene, swarm
end

function interaction.run()
  print(("\nQueries of %d butterflies, and a step in which they avoid a target"):format(COUNT))
  local labels, scenes = { "no target", "a node", "a swarm of 10", "a swarm of 10000" }, {}
  local swarm
  scenes[1], swarm = build()
  time_queries(swarm)
  for i, target_count in ipairs { 0, 10, 10000 } do
    scenes[i + 1] = build(target_count)
  end
  local times = timing.alternating(ROUNDS, scenes, {
    measure = function(scene) return timing.once(scene.step, scene, timing.DT) end,
  })
  for i, scene in ipairs(scenes) do
    timing.print_time(labels[i], times[i], "%.2fx the time of flight alone", times[i] / times[1])
    scene:close()
  end
end

return interaction
