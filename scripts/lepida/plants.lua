-- Procedural grass, wild flowers and trees, at true scale in metres.
local atlas = require "lepida.plants.atlas"
local compat = require "lepida.compat"
local flowers = require "lepida.plants.flowers"
local foliage = require "lepida.plants.foliage"
local lepida = require "lepida"
local plant = require "lepida.plants.plant"
local scatter = require "lepida.plants.scatter"
local suggest = require "lepida.suggest"
local tables = require "lepida.tables"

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
plants.species = tables.keys(flowers)
table.move(tables.keys(foliage), 1, 2, #plants.species + 1, plants.species)

local DETAILS = { "low", "medium", "high", "macro" }

-- Each check returns the value to use, or nil and what the option must be.

local function one_of(names)
  local is_known, description = tables.set(names), table.concat(names, '", "')
  return function(value)
    return is_known[value] and value or nil, ('one of "%s"'):format(description)
  end
end

local function number_in(low, high)
  return function(value)
    local is_valid = type(value) == "number" and value >= low and value <= high
    return is_valid and value or nil, ("a number from %g to %g"):format(low, high)
  end
end

local function integer_in(low, high)
  return function(value)
    value = number_in(low, high)(value)
    return value and compat.tointeger(value), ("an integer from %d to %d"):format(low, high)
  end
end

local function vector_in(make, low, high, description)
  return function(value)
    local is_valid, vector = pcall(make, value)
    for i = 1, is_valid and #vector or 0 do
      is_valid = is_valid and vector[i] >= low and vector[i] <= high
    end
    return is_valid and vector or nil, description
  end
end

local function boolean(value)
  if type(value) == "boolean" then
    return value
  end
  return nil, "true or false"
end

local a_species = one_of(plants.species)

local function some_species(value)
  local names = type(value) == "table" and value or { value }
  for i = 1, math.max(#names, 1) do
    local name, expected = a_species(names[i])
    if not name then
      return nil, expected .. ", or a list of them", #names == 0 and "an empty list" or names[i]
    end
  end
  return names
end

local function detail(value)
  for level, name in ipairs(DETAILS) do
    if name == value then
      return level
    end
  end
  return one_of(DETAILS)(value)
end

local NEW = {
  species = { a_species, required = true },
  seed = { integer_in(-1e9, 1e9), default = 0 },
  detail = { detail, default = "high" },
  stage = { one_of { "young", "mature", "aged" }, default = "mature" },
  height = { number_in(0.05, 100) },
  tilt = { number_in(0, 160) },
}

local SCATTER = {
  species = { some_species, required = true },
  seed = NEW.seed,
  detail = { detail, default = "medium" },
  height = NEW.height,
  count = { integer_in(0, 100000), default = 100 },
  size = { vector_in(lepida.vec2, 1e-3, 1e6, "one or two positive lengths"), default = 2 },
  position = { vector_in(lepida.vec3, -1e9, 1e9, "a vec3"), default = 0 },
  clumping = { number_in(0, 1), default = 0.7 },
  wind = { number_in(0, 1), default = 0.015 },
  cast_shadows = { boolean, default = true },
  receive_shadows = { boolean, default = true },
  shading = { one_of { "lambert", "pbr" }, default = "lambert" },
}

---Returns the options with their defaults, or raises at the caller of the function `caller`.
---@param caller string
---@param schema table<string, table>
---@param options any
---@return table
local function check(caller, schema, options)
  local function fail(format, ...)
    error(("plants.%s: "):format(caller) .. format:format(...), 4)
  end
  if type(options) ~= "table" then
    fail("the options must be a table, not a %s", type(options))
  end
  local names, checked = tables.keys(schema), {}
  for name in pairs(options) do
    if not schema[name] then
      fail("unknown option '%s'%s", name, suggest.hint(tostring(name), names))
    end
  end
  for _, name in ipairs(names) do
    local value = options[name]
    if value == nil then
      value = schema[name].default
    end
    if value ~= nil or schema[name].required then
      local result, expected, culprit = schema[name][1](value)
      if result == nil then
        fail("%s must be %s, not %s", name, expected, culprit or value)
      end
      checked[name] = result
    end
  end
  return checked
end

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
  return plant.build(check("new", NEW, options))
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
  return scatter.add(scene, check("scatter", SCATTER, options), plants.material)
end

return plants
