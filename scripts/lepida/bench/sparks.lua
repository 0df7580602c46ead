-- Times a million small blended particles, against the same frame drawn as triangles.
local fidelity = require "lepida.bench.fidelity"
local lepida = require "lepida"
local timing = require "lepida.bench.timing"

local sparks = {}

local COUNT, WIDTH, HEIGHT = 1000000, 1280, 720
-- Triangles take most of a second a frame on a software driver.
local MAX_FRAMES = 5

---Returns a cloud of glowing sparks, mostly 2 to 5 pixels wide, which sinks into the ground.
---@param count integer
---@param blend "additive"|"alpha"
---@return lepida.Scene
function sparks.scene(count, blend)
  local scene = lepida.scene { seed = 1, background = "#080a14" }
  scene.camera = lepida.camera { position = { 0, 8, 42 }, target = { 0, 7, 0 }, fov = 45 }
  scene:add(lepida.object {
    mesh = lepida.mesh.plane { size = 200 },
    material = lepida.material { shading = "unlit", color = "#181c24" },
  })
  scene:add(lepida.particles {
    material = lepida.material {
      shading = "unlit",
      blend = blend,
      texture = lepida.texture.glow(),
      -- Sparks that added up to white would hide any error.
      brightness = blend == "additive" and 0.3 or 1,
    },
    align = "camera",
    capacity = count,
    bursts = { { time = 0, count = count } },
    shape = lepida.shape.sphere { radius = 17, position = { 0, 7, 0 } },
    start = {
      lifetime = lepida.range(20, 60),
      speed = lepida.range(0, 0.5),
      size = lepida.range(0.1, 0.2),
      color = lepida.range("#ff4008", "#ffd080"),
    },
    over_life = { color = lepida.gradient { { 0, "#ffffff80" }, { 1, "#ff800000" } } },
  })
  scene:seek(1)
  return scene
end

---@param blend "additive"|"alpha"
---@param frames integer
local function compare(blend, frames)
  local scene = sparks.scene(COUNT, blend)
  local automatic = lepida.renderer { width = WIDTH, height = HEIGHT, samples = 1 }
  local triangles =
    lepida.renderer { width = WIDTH, height = HEIGHT, samples = 1, compute = false }
  local images, works = {}, {}
  for i, renderer in ipairs { automatic, triangles } do
    works[i] = function()
      renderer:draw(scene)
      images[i] = renderer:read()
    end
  end
  local times = timing.alternating(math.min(frames, MAX_FRAMES), works)
  local decibels = fidelity.decibels(images[1], images[2])
  timing.print_time(blend, times[1], "%.1f times as fast, %.1f dB", times[2] / times[1], decibels)
  timing.print_time("  as triangles", times[2])
  automatic:close()
  triangles:close()
  scene:close()
end

---@param frames integer
function sparks.run(frames)
  print(("\n%d sparks, %dx%d"):format(COUNT, WIDTH, HEIGHT))
  compare("additive", frames)
  compare("alpha", frames)
end

return sparks
