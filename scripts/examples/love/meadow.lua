-- The scenery: flowers in focus, and a blurred backdrop that is drawn only once.
local lepida = require "lepida"
local plants = require "lepida.plants"

local meadow = {}

---Returns a scene with the evening light and the camera.
---@param f_stop? number
---@return lepida.Scene
local function new_scene(f_stop)
  local scene = lepida.scene { live = true, seed = 4 }
  scene.sky = lepida.sky { haze = 0.3, intensity = 1.9 }
  scene.post = lepida.post { exposure = 0.4, bloom = 0.08, vignette = 0.5 }
  scene.camera = lepida.camera {
    position = { 0, 0.92, 2.4 }, target = { 0, 0.76, 0 }, focal_length = 70, f_stop = f_stop,
    sensor_fit = "horizontal",
  }
  scene:add(lepida.light.sun { direction = { 0.6, -0.45, 0.4 }, color = "#ffe9cc", intensity = 3 })
  return scene
end

---Returns the scene that is played in, and the flowers' heads, to land on.
---@return lepida.Scene, lepida.Object
function meadow.foreground()
  local scene = new_scene()
  plants.scatter(scene, { species = "grass", count = 30, size = { 1.4, 0.3 }, height = 0.5 })
  local flowers = plants.scatter(scene, {
    species = { "coneflower", "coneflower", "daisy", "poppy" }, count = 26, size = { 1.2, 0.16 },
    height = 0.56, seed = 6, clumping = 0.1,
  })
  return scene, flowers.perch
end

---@return lepida.Scene
function meadow.backdrop()
  local scene = new_scene(1.6)
  local function fill(species, count, near, far, height)
    plants.scatter(scene, {
      species = species, count = count, seed = count, height = height, detail = "low",
      size = { 1.4 + 0.55 * far, far - near }, position = { 0, 0, -(near + far) / 2 },
    })
  end
  fill("grass", 420, 0.3, 5, 0.45)
  fill({ "daisy", "daisy", "poppy", "cornflower", "buttercup", "cosmos" }, 520, 0.5, 7, 0.5)
  fill("tree", 16, 8, 16, 1.3) -- as shrubs
  fill("tree", 26, 60, 100, 13)
  scene:add(lepida.object {
    mesh = lepida.mesh.plane { size = 2000 }, material = lepida.material { color = "#66763a" },
  })
  return scene
end

return meadow
