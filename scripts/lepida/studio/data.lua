-- Converts values and property rows to the plain data of web/studio/engine/protocol.ts, and back.
local compat = require "lepida.compat"
local errors = require "lepida.errors"
local inspect = require "lepida.inspect"
local lepida = require "lepida"
local property_text = require "lepida.property_text"
local tables = require "lepida.tables"
local values = require "lepida.inspect.values"

local data = {}

local MAX_ITEMS, UNLIMITED = 512, 1e9

---Gives the data of a value that has fields or none at all, such as a material or a mesh.
---@alias lepida.studio.Describer fun(value: any): table?

local function opaque(value)
  return { type = "opaque", label = inspect.summary(value):match "^<?(.-)>?$" }
end

---@type table<string, fun(value: any, other?: lepida.studio.Describer): table?>
local encoders = {}

---@param value any
---@param other? lepida.studio.Describer
---@return table
function data.encode(value, other)
  local kind = values.kind(value)
  if kind == "nil" or kind == "boolean" or kind == "number" or kind == "string" then
    return { type = kind, value = value }
  elseif encoders[kind] then
    return encoders[kind](value, other) or opaque(value)
  end
  return other and other(value)
    or values.is_record(value) and { type = "record", name = lepida.describe(value).name }
    or opaque(value)
end

function encoders.vector(vector)
  return { type = "vector", value = { compat.unpack(vector) } }
end

function encoders.color(color)
  return { type = "color", value = { compat.unpack(color, 1, 4) } }
end

function encoders.curve(curve)
  local keys = curve.keys
  return #keys <= MAX_ITEMS and {
    type = "curve",
    gradient = lepida.describe(curve).name == "gradient",
    interpolation = curve.interpolation,
    wrap = curve.wrap,
    keys = tables.map(keys, function(key)
      return {
        time = key[1],
        value = data.encode(key[2]),
        inSlope = key.in_slope and data.encode(key.in_slope),
        outSlope = key.out_slope and data.encode(key.out_slope),
      }
    end),
  } or nil
end

function encoders.range(random)
  local items = tables.map(random.values, data.encode)
  for _, item in ipairs(items) do
    if item.type == "opaque" or #items > MAX_ITEMS then
      return nil
    end
  end
  local kind = values.kind(random)
  return { type = kind, values = items, weights = random.weights, link = random.link }
end
encoders.choice = encoders.range

function encoders.collection(collection, other)
  local keys = tables.keys(collection)
  return #keys <= MAX_ITEMS and {
    type = "list",
    items = tables.map(keys, function(key)
      return { key = key, value = data.encode(collection[key], other) }
    end),
  } or nil
end
encoders.table = encoders.collection

---Returns help text without its links, which lead to files that a page does not have.
---@param help? string
---@return string
function data.plain_text(help)
  return ((help or ""):gsub(" ?See %[[^]]*%]%b()%.", ""):gsub("%[([^]]*)%]%b()", "%1"))
end

---@param row table from `lepida.describe`
---@return table
function data.property(row)
  return {
    name = row.name or "",
    kind = row.kind,
    help = data.plain_text(row.help),
    accepts = property_text.type(row),
    default = data.encode(row.default),
    defaultText = property_text.default(row),
    min = row.min and row.min > -UNLIMITED and row.min or nil,
    max = row.max and row.max < UNLIMITED and row.max or nil,
    width = row.width,
    choices = row.choices,
    axis = row.axis,
    family = row.family,
    schema = row.schema,
    item = row.item and data.property(row.item),
    whole = row.whole or false,
    spreads = row.spreads or false,
    perParticle = row.per_particle or false,
    endless = row.endless or false,
    orBoolean = row.or_boolean or false,
    fixed = row.fixed or false,
  }
end

---@type table<string, fun(given: table, made: table<any, string>): any>
local decoders = {}

---Returns a value that can be assigned. A vector is a table, as a script would write it.
---@param given table
---@param made table<any, string> receives the name of the constructor of each new resource
---@return any
function data.decode(given, made)
  local decoder = decoders[given.type]
  if given.type == "opaque" then
    errors.raise("%s cannot be written as Lua", given.label)
  elseif decoder then
    return decoder(given, made)
  end
  return given.value
end

function decoders.color(given)
  return lepida.color(compat.unpack(given.value))
end

function decoders.curve(given, made)
  ---@type table
  local keys = tables.map(given.keys, function(key)
    return {
      key.time,
      data.decode(key.value, made),
      in_slope = key.inSlope and data.decode(key.inSlope, made),
      out_slope = key.outSlope and data.decode(key.outSlope, made),
    }
  end)
  keys.interpolation, keys.wrap = given.interpolation, given.wrap
  return (given.gradient and lepida.gradient or lepida.curve)(keys)
end

function decoders.range(given, made)
  return lepida.range(data.decode(given.values[1], made), data.decode(given.values[2], made))
end

function decoders.choice(given, made)
  ---@type table
  local items = tables.map(given.values, function(item) return data.decode(item, made) end)
  items.weights, items.link = given.weights, given.link
  return lepida.choice(items)
end

function decoders.list(given, made)
  local items = {}
  for _, item in ipairs(given.items) do
    items[item.key] = data.decode(item.value, made)
  end
  return items
end

function decoders.record(given, made)
  local description = lepida.describe(given.name)
  if description and description.family == "group" then
    return {}
  end
  local constructor = values.constructor(given.name)
  local is_asset = given.name:find "^mesh%." or given.name:find "^texture%."
  local is_record = description and description.family ~= "options"
    and description.family ~= "renderer" or values.kind(constructor) == "effect definition"
  if not (constructor and (is_record or description and is_asset)) then
    errors.raise("the inspector cannot make a %s", given.name)
  end
  local value = constructor {}
  made[value] = given.name
  return value
end

return data
