-- Table helpers that standard Lua lacks.
local lepida = require "lepida"

local tables = {}

---Returns the sorted keys of a table or a collection: numbers first, then strings.
---@param container any
---@return any[]
function tables.keys(container)
  local keys = {}
  for key in lepida.pairs(container) do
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

---Returns a list of `transform(item)` for each item, leaving out results that are nil.
---@param list any a list, a vector or a colour
---@param transform function
---@param count? integer defaults to the list's length
---@return any[]
function tables.map(list, transform, count)
  local results = {}
  for i = 1, count or #list do
    results[#results + 1] = transform(list[i])
  end
  return results
end

---Splits text at white space.
---@param text string
---@return string[]
function tables.words(text)
  local words = {}
  for word in text:gmatch "%S+" do
    words[#words + 1] = word
  end
  return words
end

---@param list any[]
---@return table<any, true>
function tables.set(list)
  local set = {}
  for _, item in ipairs(list) do
    set[item] = true
  end
  return set
end

return tables
