-- Benchmarks each particle module against the same swarm without it. Times are in seconds.
local lepida = require "lepida"
local simulation = require "lepida.bench.simulation"
local timing = require "lepida.bench.timing"

local modules = {}

local force, collider, shape, range = lepida.force, lepida.collider, lepida.shape, lepida.range

-- Spawning and dying vary from step to step, so each run averages enough steps to include a
-- compaction of dead particles. The result is the median of several runs.
local STEPS, RUNS = 45, 3
local COUNT, LIFETIME = simulation.STEP_PARTICLES, 6

---@class lepida.bench.Module
---@field name string
---@field apply fun(swarm: lepida.Particles, scene: lepida.Scene)
---@field needs_churn? boolean it needs particles that are continually spawning and dying
---@field is_drawn? boolean its work happens when the swarm is drawn, not in the step

---@param name string
---@param extra_force lepida.Force
---@return lepida.bench.Module
local function with_force(name, extra_force)
  return { name = name, apply = function(swarm) swarm.forces[#swarm.forces + 1] = extra_force end }
end

---Particles spawn just above the collider, bounce about five times, and then slide on it.
---@param name string
---@param constructor fun(options: table): lepida.Collider
---@param options table
---@return lepida.bench.Module
local function with_collider(name, constructor, options)
  return { name = name, needs_churn = true, apply = function(swarm)
    swarm.forces[#swarm.forces + 1] = force.gravity {}
    swarm.colliders = { constructor(options) }
    swarm.shape = shape.box { size = { 28, 2, 28 }, position = { 0, 1, 0 } }
  end }
end

local PULSE = lepida.curve { { 0, 0.5 }, { 0.5, 2 }, { 1, 1 } }
local PATH = { { 9, 0, 0 }, { 0, 4, 9 }, { -9, 0, 0 }, { 0, -4, -9 } }

---@type lepida.bench.Module[]
local MODULES = {
  with_force("wind", force.wind { gusts = 0.5 }),
  with_force("orbit", force.orbit {}),
  with_force("path", force.path { points = PATH, closed = true, offset = range(0, 1) }),
  with_force("speed limit", force.speed_limit {}),
  with_force("region", force.wind { region = shape.sphere { radius = 10 }, falloff = 5 }),
  with_force("influence", force.gravity { influence = range(0, PULSE) }),
  { name = "plane, all lying", apply = function(swarm)
    swarm.forces[#swarm.forces + 1] = force.gravity {}
    swarm.colliders = { collider.plane { bounce = 0 } }
    swarm.shape = shape.circle { radius = 20 }
  end },
  { name = "trail", apply = function(swarm) swarm.trail.length = 0.5 end },

  with_collider("plane", collider.plane, {}),
  with_collider("plane, lay_flat", collider.plane, { lay_flat = true }),
  with_collider("sphere", collider.sphere, { radius = 100, position = { 0, -100, 0 } }),
  with_collider("box", collider.box, { size = { 80, 2, 80 }, position = { 0, -1, 0 } }),
  with_collider("box, inside", collider.box, { size = 80, position = { 0, 40, 0 }, inside = true }),
  with_collider("mesh", collider.mesh, { mesh = lepida.mesh.plane { size = 80, segments = 50 } }),
  { name = "shape.torus", needs_churn = true, apply = function(swarm)
    swarm.shape = shape.torus { radius = 15, tube_radius = 5, arc = 270, spread = 10 }
  end },
  { name = "shape.image", needs_churn = true, apply = function(swarm)
    swarm.shape = shape.image { texture = lepida.texture.butterfly(), size = 40, use_colors = true }
  end },
  { name = "shape.mesh", needs_churn = true, apply = function(swarm, scene)
    local material = lepida.material { effects = { lepida.effect.wobble {} } }
    local torus = lepida.object { mesh = lepida.mesh.torus(), material = material, scale = 15 }
    swarm.shape = shape.mesh { object = scene:add(torus) }
  end },
  { name = "moving emitter", needs_churn = true, apply = function(swarm)
    swarm.position = lepida.curve {
      { -50, { -50, 0, 0 } }, { 50, { 50, 0, 0 } }, interpolation = "linear",
    }
    swarm.rate, swarm.rate_over_distance, swarm.inherit_velocity = 0, swarm.rate, 1
  end },
  { name = "bursts", needs_churn = true, apply = function(swarm)
    local count = math.floor(swarm.rate / 25)
    swarm.bursts = { { count = count, repeats = math.huge, interval = 0.02, probability = 0.5 } }
    swarm.rate = 0
  end },
  { name = "events", needs_churn = true, apply = function(swarm)
    swarm:on_events("death", function() end)
  end },
  { name = "sub-emitter", needs_churn = true, apply = function(swarm, scene)
    local child = scene:add(lepida.particles { start = { lifetime = 0.5, speed = 1 } })
    swarm.sub_emitters = { { particles = child, on = "death" } }
  end },

  { name = "spin", is_drawn = true, apply = function(swarm) swarm.start.spin = { 90, 0, 45 } end },
  { name = "rotation", is_drawn = true, apply = function(swarm)
    swarm.over_life.rotation = lepida.curve { { 0, { 0, 0, 0 } }, { 1, { 90, 0, 360 } } }
  end },
  { name = "scale", is_drawn = true, apply = function(swarm)
    swarm.start.scale = { 1, 1, 0.5 }
  end },
  { name = "by speed", is_drawn = true, apply = function(swarm)
    local color = lepida.gradient { { 0, "#0000ff" }, { 2, "#ff0000" } }
    swarm.by_speed = { size = PULSE, color = color }
  end },
  { name = "stretch", is_drawn = true, apply = function(swarm) swarm.align = "stretch" end },
  { name = "flipbook", is_drawn = true, apply = function(swarm)
    swarm.flipbook = { columns = 4, rows = 4 }
  end },
  { name = "2 textures", is_drawn = true, apply = function(swarm)
    swarm.material.texture = lepida.choice { lepida.texture.glow(), lepida.texture.butterfly() }
  end },
  { name = "2 meshes", is_drawn = true, apply = function(swarm)
    swarm.mesh = lepida.choice { lepida.mesh.plane(), lepida.mesh.plane { size = 2 } }
  end },
  { name = "sorting", is_drawn = true, apply = function(swarm) swarm.material.blend = "alpha" end },
}

---@param module lepida.bench.Module
---@param is_applied boolean
---@return lepida.Scene
local function build(module, is_applied)
  local scene = lepida.scene { checkpoint_megabytes = 0 }
  local swarm = scene:add(simulation.swarm())
  scene.camera = lepida.camera { position = { 0, 0, 60 } }
  swarm.start.size = 0.01
  if module.needs_churn then
    swarm.bursts, swarm.rate, swarm.start.lifetime = {}, COUNT / LIFETIME, LIFETIME
  end
  if is_applied then
    module.apply(swarm, scene)
  end
  scene:seek(module.needs_churn and LIFETIME or module.is_drawn and 0.1 or 1)
  return scene
end

---@param scene lepida.Scene
---@param renderer? lepida.Renderer
---@return number seconds per step or, with a renderer, of CPU work per frame
local function measure(scene, renderer)
  if renderer then
    renderer:draw(scene)
    return renderer:stats().cull_time
  end
  return timing.once(scene.step, scene, STEPS * timing.DT) / STEPS
end

---@param module lepida.bench.Module
local function compare(module)
  local renderer = module.is_drawn
    and lepida.renderer { width = 64, height = 64, samples = 1 } or nil
  local scenes = { build(module, true), build(module, false) }
  local times = timing.alternating(RUNS, scenes, {
    warm_up = renderer and 1 or 0,
    measure = function(scene) return measure(scene, renderer) end,
  })
  timing.print_time(module.name, times[1], "%.2fx the %.2f ms without it", times[1] / times[2],
    times[2] * 1000)
  for _, object in ipairs { scenes[1], scenes[2], renderer } do
    object:close()
  end
end

function modules.run()
  local heading
  for _, module in ipairs(MODULES) do
    local section = module.is_drawn and "Culling and posing the particles for a frame"
      or module.needs_churn and "The same step, with particles spawning and dying"
      or ("A step of %d particles, with one module added"):format(COUNT)
    if section ~= heading then
      heading = section
      print("\n" .. heading)
    end
    compare(module)
    collectgarbage()
  end
end

return modules
