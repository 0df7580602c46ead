-- The benchmark scene. scripts/bench/ builds the same scene in Godot and in three.js.
local lepida = require "lepida"
local presets = require "lepida.presets"
local timing = require "lepida.bench.timing"

local storm = { width = 1280, height = 720 }

---@param count integer
---@param wing lepida.Texture
---@return lepida.Scene
---@return lepida.Particles
function storm.build(count, wing)
  local scene = lepida.scene { seed = 1, background = { 0.5, 0.7, 0.9 }, ambient = 0.35 }
  scene.camera = lepida.camera { position = { 0, 6, 26 }, target = { 0, 5, 0 }, far = 200 }
  scene:add(lepida.light.sun {
    name = "sun",
    direction = { -0.4, -1, -0.3 },
    intensity = 0.65,
    shadows = true,
    shadow_size = 1024,
  })
  local swarm = scene:add(lepida.particles {
    position = { 0, 6, 0 },
    mesh = lepida.mesh.plane { segments = { 10, 10 } },
    material = lepida.material {
      texture = wing,
      cutoff = 0.5,
      two_sided = true,
      effects = {
        lepida.effect.flap { speed = 12, x_amplitude = 1, y_amplitude = 0.2, y_frequency = 3 },
      },
    },
    bursts = { { time = 0, count = count } },
    shape = lepida.shape.box { size = { 48, 12, 48 }, direction = "level" },
    start = { lifetime = math.huge, speed = 0.5, size = 0.15 },
    custom = {
      phase = lepida.range(0, 2 * math.pi),
      speed_offset = lepida.range(0, 4),
      amplitude_scale = lepida.range(0.6, 1.2),
    },
  })
  scene:add(lepida.object {
    mesh = lepida.mesh.plane { size = 64, segments = 1 },
    material = lepida.material { color = { 0.3, 0.5, 0.2 } },
    cast_shadows = false,
  })
  return scene, swarm
end

---Returns the storm, with its swarm replaced by the preset.
---@param count integer
---@param wing lepida.Texture
---@param options? table more of the preset's
---@return lepida.Scene
---@return lepida.Particles
function storm.build_preset(count, wing, options)
  local scene, swarm = storm.build(count, wing)
  scene:remove(swarm)
  options = options or {}
  options.count, options.size = count, 0.15
  options.region = lepida.shape.box { size = { 48, 12, 48 }, position = { 0, 6.5, 0 } }
  return scene, scene:add(presets.butterflies(options))
end

---@param samples? integer
---@return lepida.Renderer
function storm.renderer(samples)
  return lepida.renderer { width = storm.width, height = storm.height, samples = samples or 1 }
end

---Takes a step, draws it, and waits for the driver.
---@param scene lepida.Scene
---@param renderer lepida.Renderer
function storm.frame(scene, renderer)
  scene:step(timing.DT)
  renderer:draw(scene)
  renderer:finish()
end

return storm
