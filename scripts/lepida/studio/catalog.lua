-- All of the API, for the editor's completion and help. It is what the reference is made from.
local arguments = require "lepida.studio.arguments"
local data = require "lepida.studio.data"
local native = require "lepida.studio.native"
local tables = require "lepida.tables"

local catalog = {}

---@param entry lepida.reference.Entry
---@return table
local function member(entry)
  return { name = entry[1], signature = entry[2], help = data.plain_text(entry[3]) }
end

---@param description table a type of the reference, or as from `lepida.describe`
---@param module? string
---@return table
local function type_data(description, module)
  return {
    name = description.name,
    family = description.family or description.name,
    constructible = description.constructor ~= nil or module ~= nil,
    module = module,
    help = data.plain_text(description.help),
    properties = tables.map(description.fields, data.property),
    members = tables.map(description.members or {}, member),
  }
end

---@param curve lepida.reference.Type
---@param name string
---@param default string
---@return table
local function curve_data(curve, name, default)
  local interpolations, wraps = native.curve_modes()
  local help = {}
  for _, entry in ipairs(curve.members) do
    help[entry[1]] = entry[3]
  end
  local function row(option, choices, first)
    return { name = option, kind = "enum", choices = choices, default = first, help = help[option] }
  end
  return type_data {
    name = name, family = "curve", constructor = name, help = curve.help, members = curve.members,
    fields = { row("interpolation", interpolations, default), row("wrap", wraps, wraps[1]) },
  }
end

---@param folder string holds api.lua and catalog.lua of scripts/tools/reference
---@return table # Catalog in protocol.ts
function catalog.build(folder)
  local module_path = package.path
  package.path = folder .. "/?.lua"
  local reference, api = require "catalog", require "api"
  package.path = module_path
  local types = {}
  for _, description in ipairs(reference.types()) do
    if description.name == "curve" then
      types[#types + 1] = curve_data(description, "curve", "smooth")
      types[#types + 1] = curve_data(description, "gradient", "linear")
    else
      types[#types + 1] = type_data(description)
    end
  end
  types[#types + 1] = type_data(arguments.describe_butterflies(), "lepida.presets")
  types[#types + 1] =
    type_data(require("lepida.plants.options").describe_scatter(), "lepida.plants")
  return { types = types, functions = tables.map(api.functions, member) }
end

return catalog
