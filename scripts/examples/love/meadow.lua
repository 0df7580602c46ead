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
  scene.post = lepida.post { exposure = -0.1, bloom = 0.08, vignette = 0.5 }
  scene.camera = lepida.camera {
    position = { 0, 1.5, 1.9 }, target = { 0, 0.76, 0 }, focal_length = 66, f_stop = f_stop,
    sensor_fit = "horizontal",
  }
  scene:add(lepida.light.sun { direction = { 0.7, -0.6, 0.1 }, color = "#ffe4bc", intensity = 3 })
  return scene
end

---Returns the scene that is played in, and the flowers' heads, to land on.
---@return lepida.Scene, lepida.Object
function meadow.foreground()
  local scene = new_scene()
  plants.scatter(scene, { species = "grass", count = 24, size = { 1.4, 0.2 }, height = 0.4 })
  local flowers = plants.scatter(scene, {
    species = { "coneflower", "coneflower", "daisy", "poppy" }, count = 26, size = { 1.15, 0.2 },
    height = 0.58, seed = 6, clumping = 0.1,
  })
  return scene, flowers.perch
end

---@return lepida.Scene
function meadow.backdrop()
  local scene = new_scene(0.9)
  local function fill(species, count, height)
    plants.scatter(scene, {
      species = species, count = count, seed = count, height = height, detail = "low",
      size = { 4, 5 }, position = { 0, 0, -2.9 },
    })
  end
  fill("grass", 500, 0.3)
  fill({ "daisy", "daisy", "poppy", "cornflower", "buttercup", "cosmos" }, 300, 0.36)
  scene:add(lepida.object {
    mesh = lepida.mesh.plane { size = 50 }, material = lepida.material { color = "#24401c" },
  })
  scene.post.exposure = -0.4 -- so that the butterflies stand out
  return scene
end

return meadow
