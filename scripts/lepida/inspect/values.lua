-- Reflection: classifies Lepida's values, and lists their fields.
local lepida = require "lepida"
local tables = require "lepida.tables"

local values = {}

values.keywords = tables.set(tables.words [[and break do else elseif end false for function goto if
  in local nil not or repeat return then true until while]])

---@param text any
---@return boolean
function values.is_name(text)
  return type(text) == "string" and text:find "^[%a_][%w_]*$" ~= nil and not values.keywords[text]
end

---Returns "vector", "color", "collection", "closed", a family such as "mesh", or a Lua type name.
---@param value any
---@return string
function values.kind(value)
  local name = type(value) == "userdata" and getmetatable(value)
  if name == "lepida.resource" then
    local description = lepida.describe(value)
    return description and description.family or "closed"
  end
  return type(name) == "string" and name:match "^lepida%.(%a+)$" or type(value)
end

---Returns the property rows of a value, or an empty list if it has no properties.
---@param value any
---@return table[]
function values.fields(value)
  local description = type(value) == "userdata" and lepida.describe(value)
  return description and description.family ~= "effect definition" and description.fields or {}
end

---Returns whether a value is a mutable object, for which sharing differs from copying.
---@param value any
---@return boolean
function values.is_record(value)
  local kind = values.kind(value)
  return #values.fields(value) > 0 or kind == "effect" or kind == "shape" or kind == "force"
end

---Returns a field's current value. A collection is a live view, so it is copied into a table.
---@param owner any
---@param field string
---@return any
function values.capture(owner, field)
  local value = owner[field]
  if values.kind(value) ~= "collection" then
    return value
  end
  local copy = {}
  for key, item in lepida.pairs(value) do
    copy[key] = item
  end
  return copy
end

---@param name string of a type, such as "force.drag"
---@return any? constructor
function values.constructor(name)
  local group, member = name:match "^([^.]+)%.(.+)$"
  if not group then
    return rawget(lepida, name)
  end
  local holder = rawget(lepida, group)
  return type(holder) == "table" and rawget(holder, member) or nil
end

---Returns the description of an object, or of the type that a constructor creates.
---@param value any
---@return table? description
function values.describe(value)
  if type(value) ~= "function" then
    return type(value) == "userdata" and lepida.describe(value) or nil
  end
  for _, name in ipairs(lepida.describe()) do
    if values.constructor(name) == value then
      return lepida.describe(name)
    end
  end
  return nil
end

---@param description table?
---@param name string
---@return table? row
function values.row(description, name)
  for _, row in ipairs(description and description.fields or {}) do
    if row.name == name then
      return row
    end
  end
  return nil
end

return values
