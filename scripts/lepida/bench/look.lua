-- Measures what realism costs: the preset's 3D model, and the full real-time look.
local fidelity = require "lepida.bench.fidelity"
local lepida = require "lepida"
local storm = require "lepida.bench.storm"
local timing = require "lepida.bench.timing"

local look = {}

local COUNT = 100000
local SPECIES = { "monarch", "blue_morpho", "swallowtail", "cabbage_white" }

-- The parts of the look. Each is given the storm, which already has `post`.
---@type { name: string, add: fun(scene: lepida.Scene) }[]
local PARTS = {
  { name = "environment", add = function(scene) scene.sky = lepida.sky { model = "physical" } end },
  { name = "soft shadows", add = function(scene) assert(scene:find "sun").angle = 2 end },
  { name = "bloom", add = function(scene) scene.post = lepida.post { bloom = 0.05 } end },
  {
    name = "depth of field",
    -- Focused at 2 m, this blurs the distance by 6 pixels, and the nearest butterflies by more.
    add = function(scene) scene.camera.f_stop, scene.camera.focus = 0.7, 2 end,
  },
}

---@param wing lepida.Texture
---@param options? table more of the preset's
local function build_preset(wing, options)
  return storm.build_preset(COUNT, wing, options)
end

---@return table options that draw the preset as flat cards with Lambert shading
local function cards()
  local textures = { link = "species" }
  for index, name in ipairs(SPECIES) do
    textures[index] = lepida.texture.butterfly { species = name, seed = index - 1 }
  end
  return {
    mesh = lepida.mesh.plane {},
    material = lepida.material {
      texture = lepida.choice(textures),
      cutoff = 0.5,
      two_sided = true,
      translucency = 0.7,
      effects = { lepida.effect.wings {} },
    },
  }
end

---Returns the median frame time of each scene, and closes the scenes.
---@param scenes lepida.Scene[]
---@param frames integer
---@param rasterizer? "compute"
---@return number[] seconds
local function time_frames(scenes, frames, rasterizer)
  local renderers, works = {}, {}
  for i, scene in ipairs(scenes) do
    renderers[i] = storm.renderer()
    renderers[i].rasterizer = rasterizer or "auto"
    works[i] = function() storm.frame(scene, renderers[i]) end
  end
  local times = timing.alternating(frames, works)
  for i, scene in ipairs(scenes) do
    renderers[i]:close()
    scene:close()
  end
  return times
end

---@param frames integer
---@param wing lepida.Texture
local function time_model(frames, wing)
  print(("\nThe preset, %d butterflies of four species"):format(COUNT))
  local times = time_frames({ (build_preset(wing, cards())), (build_preset(wing)) }, frames)
  timing.print_time("Lambert cards", times[1])
  timing.print_time("the 3D model", times[2], "%.2fx the cards", times[2] / times[1])
end

---@param scene lepida.Scene
---@param parts { add: fun(scene: lepida.Scene) }[]
---@return lepida.Scene
local function with_parts(scene, parts)
  scene.post = lepida.post { bloom = 0 }
  for _, part in ipairs(parts) do
    part.add(scene)
  end
  return scene
end

---@param frames integer
---@param wing lepida.Texture
local function time_parts(frames, wing)
  print "\nThe preset, with each part of the real-time look"
  local rows = { { name = "tone mapping only" } }
  local all = { name = "all of them" }
  for i, part in ipairs(PARTS) do
    rows[#rows + 1], all[i] = { name = part.name, part }, part
  end
  rows[#rows + 1] = all
  local scenes = { (build_preset(wing)) }
  for i, parts in ipairs(rows) do
    scenes[i + 1] = with_parts(build_preset(wing), parts)
  end
  local times = time_frames(scenes, frames)
  timing.print_time("none", times[1])
  for i, row in ipairs(rows) do
    timing.print_time(row.name, times[i + 1], "%.2fx", times[i + 1] / times[1])
  end
end

---Times the model and the whole look again with compute splats, which a GPU uses.
---@param frames integer
---@param wing lepida.Texture
local function time_compute(frames, wing)
  print "\nThe preset, with the compute rasteriser"
  local times = time_frames({
    (build_preset(wing, cards())), (build_preset(wing)), with_parts(build_preset(wing), PARTS),
  }, frames, "compute")
  timing.print_time("Lambert cards", times[1])
  timing.print_time("the 3D model", times[2], "%.2fx the cards", times[2] / times[1])
  timing.print_time("with the look", times[3], "%.2fx the model", times[3] / times[2])
end

---Compares small particles with the same cards drawn in full, under the preset's material.
---@param wing lepida.Texture
local function compare_shading(wing)
  print "\nSmall particles against large ones, with the preset's material under the physical sky"
  local scene, swarm = build_preset(wing)
  local renderer = storm.renderer()
  swarm.mesh = lepida.mesh.plane { segments = { 10, 10 } }
  with_parts(scene, { PARTS[1], PARTS[2] }):step(0.5)
  renderer:draw(scene)
  local small = renderer:read()
  swarm.detail = "full"
  renderer:draw(scene)
  timing.print_row("fidelity", "%9.1f dB", fidelity.decibels(small, renderer:read()))
  renderer:close()
  scene:close()
end

---@param frames integer
---@param wing lepida.Texture
function look.run(frames, wing)
  time_model(frames, wing)
  time_parts(frames, wing)
  time_compute(frames, wing)
  compare_shading(wing)
end

return look
