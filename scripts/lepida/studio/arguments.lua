-- The options of the calls that leave no record of them: presets, generated meshes and textures.
-- They are read from the call, and only the script's text can change them.
local lepida = require "lepida"
local native = require "lepida.studio.native"
local tables = require "lepida.tables"
local values = require "lepida.inspect.values"

local arguments = {}

---@class lepida.studio.Arguments
---@field description table as from `lepida.describe`
---@field origin lepida.studio.Origin
local Arguments = {}
Arguments.__index = Arguments

---Describes `presets.butterflies`, whose own options come before those of a swarm.
---@return table description
---@return integer own_count
function arguments.describe_butterflies()
  local description = lepida.describe(native.butterfly_options())
  local species = values.row(description, "species") --[[@as table]]
  local names = values.row(lepida.describe "mesh.butterfly", "species").choices
  species.item, species.max = { kind = "enum", choices = names, default = names[1] }, 16
  return description, #description.fields - #values.fields(lepida.particles {})
end

---@param callee any
---@return table? description
local function describe(callee)
  local presets, plants = package.loaded["lepida.presets"], package.loaded["lepida.plants"]
  if presets and callee == presets.butterflies then
    local description, own_count = arguments.describe_butterflies()
    description.fields = table.move(description.fields, 1, own_count, 1, {})
    return description
  elseif plants and callee == plants.scatter then
    return require("lepida.plants.options").describe_scatter()
  end
  local description = type(callee) == "function" and values.describe(callee)
  return description and description.family == "options" and description or nil
end

---Returns the origin of a value. That of a patch of plants also counts for its nodes.
---@param script lepida.studio.Script
---@param value any
---@return lepida.studio.Origin?
function arguments.origin(script, value)
  local made, plants = script.origins.made, package.loaded["lepida.plants"]
  if made[value] or not plants then
    return made[value]
  end
  for patch, origin in pairs(made) do
    if origin.callee == plants.scatter
      and (rawequal(patch.perch, value) or tables.set(patch.swarms or {})[value]) then
      return origin
    end
  end
  return nil
end

---@param script lepida.studio.Script
---@param value any a swarm, a mesh or a texture
---@return lepida.studio.Arguments? arguments if the options are written in the call that made it
function arguments.of(script, value)
  local origin = arguments.origin(script, value)
  if not origin then
    return nil
  end
  local has_none = script.tokens[origin.site.open].close == origin.site.open + 1
  local description = (origin.arguments or has_none) and describe(origin.callee)
  return description and setmetatable({ description = description, origin = origin }, Arguments)
    or nil
end

---@param value any
---@return boolean
function arguments.is(value)
  return getmetatable(value) == Arguments
end

---Returns an option in the form that a record's field would have.
---@param row table
---@return any value
---@return boolean is_given
function Arguments:get(row)
  local value = (self.origin.arguments or {})[row.name]
  if value == nil then
    return row.item and {} or row.default, false
  elseif row.item and (type(value) ~= "table" or value[1] == nil) then
    return { value }, true
  elseif row.kind == "color" then
    return lepida.color(value), true
  elseif row.kind == "vector" and type(value) == "table" then
    return lepida["vec" .. row.width](value), true
  end
  return value, true
end

return arguments
