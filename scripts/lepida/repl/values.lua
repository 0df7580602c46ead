-- Tells Lepida's values apart, and finds what is inside them.
local lepida = require "lepida"

local values = {}

local KEYWORDS = {}
for word in ([[and break do else elseif end false for function goto if in local nil not or repeat
  return then true until while]]):gmatch "%S+" do
  KEYWORDS[word] = true
end
values.keywords = KEYWORDS

---@param text any
---@return boolean
function values.is_name(text)
  return type(text) == "string" and text:find "^[%a_][%w_]*$" ~= nil and not KEYWORDS[text]
end

---"vector", "color", "collection", "closed", a resource's family such as "mesh", or a Lua type.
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

---The rows of the options that can be read from a value; none, if it is not made of options.
---@param value any
---@return table[]
function values.fields(value)
  local description = type(value) == "userdata" and lepida.describe(value)
  return description and description.family ~= "effect definition" and description.fields or {}
end

---Options like those of `value` have an identity: to share one is not the same as to copy it.
---@param value any
---@return boolean
function values.is_record(value)
  local kind = values.kind(value)
  return #values.fields(value) > 0 or kind == "effect" or kind == "shape" or kind == "force"
end

---Numbers come first and in order, then names.
---@param container any a table or a collection
---@return any[]
function values.keys(container)
  local keys = {}
  for key in pairs(container) do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b)
    if type(a) == "number" and type(b) == "number" then
      return a < b
    end
    return type(a) .. tostring(a) < type(b) .. tostring(b)
  end)
  return keys
end

---A field's value now. A collection is a live view, so it is copied to a table.
---@param owner any
---@param field string
---@return any
function values.capture(owner, field)
  local value = owner[field]
  if values.kind(value) ~= "collection" then
    return value
  end
  local copy = {}
  for key, item in pairs(value) do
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

---Describes an object, or what a constructor makes.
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
