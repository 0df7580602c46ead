-- Procedural grass, wild flowers and trees, at true scale in metres.
local atlas = require "lepida.plants.atlas"
local lepida = require "lepida"
local plant = require "lepida.plants.plant"
local plant_options = require "lepida.plants.options"
local scatter = require "lepida.plants.scatter"

local plants = {}

---@alias lepida.plants.Name
---| "buttercup"
---| "coneflower"
---| "cornflower"
---| "cosmos"
---| "daisy"
---| "poppy"
---| "grass"
---| "tree"

---@alias lepida.plants.Detail "low"|"medium"|"high"|"macro"
---@alias lepida.plants.Stage "young"|"mature"|"aged"

---The names of the species: the flowers, then "grass" and "tree".
---@type lepida.plants.Name[]
plants.species = plant_options.species

---@class lepida.plants.Options
---@field species lepida.plants.Name
---@field seed? integer Picks the individual. Default 0.
---@field detail? lepida.plants.Detail Default "high".
---@field stage? lepida.plants.Stage Default "mature".
---@field height? number Of a flower's stem, the blades of grass or a tree. Default: the species'.
---@field tilt? number Degrees by which a flower's head turns from upright to +Z. Default random.

---A plant with its root at the origin. Only flowers have `perch`, `top` and `facing`.
---@class lepida.plants.Plant
---@field mesh lepida.Mesh Draw it with `plants.material`.
---@field height number
---@field perch? lepida.Mesh The middle of the head, for `behavior.perch` to land on.
---@field top? lepida.Vector The centre of that surface.
---@field facing? lepida.Vector The unit vector along which the head faces.

---Builds one plant. The same options give the same plant.
---@param options lepida.plants.Options
---@return lepida.plants.Plant
function plants.new(options)
  return plant.build(plant_options.check("new", options))
end

local textures = {}

---Returns a texture that all materials share, and paints it again if a script has closed it.
---@param name "colors"|"normals"|"roughness"
---@return lepida.Texture
local function shared_texture(name)
  if not textures[name] or tostring(textures[name]):find "closed" then
    textures[name] = atlas[name]()
  end
  return textures[name]
end

---Returns a material that suits the mesh of any plant.
---@param options? table options of `lepida.material`, which replace its own
---@return lepida.Material
function plants.material(options)
  if options ~= nil and type(options) ~= "table" then
    error(("plants.material: the options must be a table, not a %s"):format(type(options)), 2)
  end
  local merged = { texture = shared_texture "colors", two_sided = true, translucency = 0.6 }
  if options and options.shading == "pbr" then
    merged.roughness, merged.metallic_roughness_texture = 1, shared_texture "roughness"
    merged.normal_texture, merged.normal_scale = shared_texture "normals", 0.6
  end
  for name, value in pairs(options or {}) do
    merged[name] = value
  end
  local ok, material = pcall(lepida.material, merged)
  if not ok then
    error(material, 2)
  end
  return material
end

---@class lepida.plants.ScatterOptions
---@field species lepida.plants.Name|lepida.plants.Name[] List one twice to double its share.
---@field count? integer Default 100.
---@field size? number|lepida.Vec Of the rectangle, along X and Z. Default 2.
---@field position? lepida.Vec Of its centre. Default the origin.
---@field seed? integer Default 0.
---@field detail? lepida.plants.Detail Default "medium".
---@field height? number As for `plants.new`. Each plant is then scaled by up to 30%.
---@field clumping? number The share of the plants that grow in clumps. Default 0.7.
---@field wind? number How far their tops swing to each side. Default 0.015.
---@field cast_shadows? boolean Default true.
---@field receive_shadows? boolean Default true.
---@field shading? "lambert"|"pbr" Default "lambert".

---@class lepida.plants.Patch
---@field swarms lepida.Particles[] One for each mesh.
---@field material lepida.Material Of all the swarms.
---@field perch? lepida.Object The heads of the open flowers, for `behavior.perch`.

---Adds a patch of plants to a scene, as instanced swarms that sway in the wind.
---@param scene lepida.Scene
---@param options lepida.plants.ScatterOptions
---@return lepida.plants.Patch
function plants.scatter(scene, options)
  if type(scene) ~= "userdata" or not tostring(scene):find "^lepida%.scene:" then
    error(("plants.scatter: the first argument must be a scene, not a %s"):format(type(scene)), 2)
  end
  return scatter.add(scene, plant_options.check("scatter", options), plants.material)
end

return plants
