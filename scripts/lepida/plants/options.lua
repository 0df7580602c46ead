-- The options of `plants.new` and `plants.scatter`, and their checks.
local compat = require "lepida.compat"
local flowers = require "lepida.plants.flowers"
local foliage = require "lepida.plants.foliage"
local lepida = require "lepida"
local suggest = require "lepida.suggest"
local tables = require "lepida.tables"

local plant_options = {}

plant_options.species = tables.keys(flowers)
table.move(tables.keys(foliage), 1, 2, #plant_options.species + 1, plant_options.species)

local DETAILS = { "low", "medium", "high", "macro" }

-- Each check returns the value to use, or nil and what the option must be.

---What each check accepts, in the terms of a property table.
local accepted = {}

local function accepting(row, check)
  accepted[check] = row
  return check
end

local function one_of(names)
  local is_known, description = tables.set(names), table.concat(names, '", "')
  return accepting({ kind = "enum", choices = names }, function(value)
    return is_known[value] and value or nil, ('one of "%s"'):format(description)
  end)
end

local function number_in(low, high)
  return accepting({ kind = "number", min = low, max = high }, function(value)
    local is_valid = type(value) == "number" and value >= low and value <= high
    return is_valid and value or nil, ("a number from %g to %g"):format(low, high)
  end)
end

local function integer_in(low, high)
  local number = number_in(low, high)
  return accepting({ kind = "number", min = low, max = high, whole = true }, function(value)
    value = number(value)
    return value and compat.tointeger(value), ("an integer from %d to %d"):format(low, high)
  end)
end

local function vector_in(make, low, high, description)
  local row = { kind = "vector", width = #make(0), min = low, max = high, spreads = true }
  return accepting(row, function(value)
    local is_valid, vector = pcall(make, value)
    for i = 1, is_valid and #vector or 0 do
      is_valid = is_valid and vector[i] >= low and vector[i] <= high
    end
    return is_valid and vector or nil, description
  end)
end

local function boolean(value)
  if type(value) == "boolean" then
    return value
  end
  return nil, "true or false"
end

local a_species = one_of(plant_options.species)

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

local a_detail = one_of(DETAILS)

local function detail(value)
  for level, name in ipairs(DETAILS) do
    if name == value then
      return level
    end
  end
  return a_detail(value)
end

accepted[boolean], accepted[detail] = { kind = "boolean" }, accepted[a_detail]
accepted[some_species] = { kind = "list", item = accepted[a_species], max = 16 }

local NEW = {
  species = { a_species, required = true },
  seed = { integer_in(-1e9, 1e9), default = 0 },
  detail = { detail, default = "high" },
  stage = { one_of { "young", "mature", "aged" }, default = "mature" },
  height = { number_in(0.05, 1e4) },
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
---@param caller "new"|"scatter"
---@param options any
---@return table
function plant_options.check(caller, options)
  local schema = caller == "new" and NEW or SCATTER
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

local SCATTER_HELP = {
  { "species", "The species. List one twice to double its share." },
  { "count", "Number of plants." },
  { "size", "Size of the rectangle, along X and Z." },
  { "position", "Position of its centre." },
  { "seed", "Picks the plants and their places." },
  { "detail", "How fine the meshes are." },
  { "height", "Height of the plants, each then scaled by up to 30%. By default, the species'." },
  { "clumping", "The share of the plants that grow in clumps." },
  { "wind", "How far their tops swing to each side." },
  { "cast_shadows", "Whether they cast shadows." },
  { "receive_shadows", "Whether shadows fall on them." },
  { "shading", "Their material's shading model." },
}

---Describes the options of `plants.scatter`, as `lepida.describe` would.
---@return table
function plant_options.describe_scatter()
  local fields = tables.map(SCATTER_HELP, function(entry)
    local option = SCATTER[entry[1]]
    local row = { name = entry[1], help = entry[2], default = option.default }
    return setmetatable(row, { __index = accepted[option[1]] })
  end)
  return {
    name = "plants.scatter", family = "options", fields = fields,
    help = "Adds a patch of plants to a scene, as swarms that sway in the wind.",
  }
end

return plant_options
