-- Writes values as the Lua source that constructs them, omitting options that have their defaults.
local layout = require "lepida.inspect.layout"
local lepida = require "lepida"
local tables = require "lepida.tables"
local values = require "lepida.inspect.values"

local literal = {}

---@class lepida.inspect.Style
---@field exact? boolean write numbers with enough digits to round-trip
---@field inner fun(value: any): lepida.inspect.Piece writes a nested value

---@param number number
---@param exact? boolean
---@return string
function literal.number(number, exact)
  if math.abs(number) == math.huge then
    return number > 0 and "math.huge" or "-math.huge"
  elseif tostring(number):find "^%-?%d+$" then -- an integer
    return tostring(number)
  end
  for digits = 15, 17 do
    local text = ("%." .. (exact and digits or 7) .. "g"):format(number)
    if not exact or tonumber(text) == number then
      return text
    end
  end
  return "0 / 0"
end

---@param text string
---@return string
function literal.string(text)
  return (("%q"):format(text):gsub("\n", "n"))
end

---Returns the suffix that indexes a table by a key: `.name` or `[1]`.
---@param key string|integer
---@return string
function literal.index(key)
  if values.is_name(key) then
    return "." .. key
  end
  return ("[%s]"):format(type(key) == "string" and literal.string(key) or key)
end

---@param vector any a vector or a colour
---@param count integer
---@param style lepida.inspect.Style
---@return string
local function components(vector, count, style)
  return table.concat(tables.map(vector, style.inner, count), ", ")
end

---@param key any
---@param piece lepida.inspect.Piece
---@param style lepida.inspect.Style
---@return lepida.inspect.Piece
function literal.entry(key, piece, style)
  local name = values.is_name(key) and key or ("[%s]"):format(layout.flat(style.inner(key)) or "?")
  return layout.prefix(name .. " = ", piece)
end

---@param block lepida.inspect.Block
---@param container any a table or a collection
---@param style lepida.inspect.Style
---@param max_items? integer
---@return lepida.inspect.Block
function literal.add_items(block, container, style, max_items)
  local keys, listed = tables.keys(container), 0
  for i, key in ipairs(keys) do
    if max_items and i > max_items then
      block[#block + 1] = { comment = ("and %d more"):format(#keys - max_items) }
      break
    end
    local piece = style.inner(container[key])
    local is_next = key == listed + 1
    listed = is_next and key or listed
    block[#block + 1] = is_next and piece or literal.entry(key, piece, style)
  end
  return block
end

---@param a lepida.Mesh
---@param b lepida.Mesh
---@return boolean
local function same_mesh(a, b)
  if a.vertex_count ~= b.vertex_count or a.triangle_count ~= b.triangle_count then
    return false
  end
  local other = b:data()
  for name, list in pairs(a:data()) do
    for i, item in ipairs(list) do
      if item ~= other[name][i] then
        return false
      end
    end
  end
  return true
end

---@param value any
---@param default any the same field's value in a new object
---@return boolean
function literal.is_default(value, default)
  local kind = values.kind(value)
  if kind == "collection" then
    return #tables.keys(value) == 0
  elseif value == default or kind ~= values.kind(default) then
    return value == default
  elseif kind == "mesh" then
    return same_mesh(value, default)
  elseif not values.is_record(value) then
    return false
  elseif lepida.describe(value).name ~= lepida.describe(default).name then
    return false
  end
  for _, row in ipairs(values.fields(value)) do
    if not literal.is_default(value[row.name], default[row.name]) then
      return false
    end
  end
  return true
end

---@param record any
---@param style lepida.inspect.Style
---@return lepida.inspect.Block
function literal.record(record, style)
  local description = lepida.describe(record)
  local is_group = description.family == "group"
  local block = { open = is_group and "{" or ("lepida.%s {"):format(description.name), close = "}" }
  if description.family == "effect" and not values.constructor(description.name) then
    block.open = description.name:match "%.(.*)" .. " {"
  end
  -- A new node gets a mesh, a material and option groups that the rows' defaults do not list.
  local fresh = description.family == "node" and values.constructor(description.name) {}
  for _, row in ipairs(description.fields) do
    local value, default = record[row.name], row.default
    if fresh then
      default = fresh[row.name]
    end
    if value ~= nil and not literal.is_default(value, default) then
      block[#block + 1] = literal.entry(row.name, style.inner(value), style)
    end
  end
  return block
end

---@type table<string, fun(value: any, style: lepida.inspect.Style): lepida.inspect.Piece>
local writers = { string = literal.string, boolean = tostring, ["nil"] = tostring }

function writers.number(number, style)
  return literal.number(number, style.exact)
end

function writers.vector(vector, style)
  return ("{ %s }"):format(components(vector, #vector, style))
end

function writers.color(color, style)
  local count, hex = color[4] == 1 and 3 or 4, "#"
  for channel = 1, count do
    local byte = math.floor(color[channel] * 255 + 0.5)
    if byte / 255 ~= color[channel] then
      return ("lepida.color(%s)"):format(components(color, count, style))
    end
    hex = hex .. ("%02x"):format(byte)
  end
  return literal.string(hex)
end

function writers.table(container, style)
  return literal.add_items({ open = "{", close = "}" }, container, style)
end
writers.collection = writers.table

function writers.curve(curve, style)
  local name = lepida.describe(curve).name
  local contents = curve.keys
  if curve.interpolation ~= (name == "gradient" and "linear" or "smooth") then
    contents.interpolation = curve.interpolation
  end
  contents.wrap = curve.wrap ~= "clamp" and curve.wrap or nil
  return layout.prefix(("lepida.%s "):format(name), style.inner(contents))
end

function writers.range(range, style)
  return literal.add_items({ open = "lepida.range(", close = ")" }, range.values, style)
end

function writers.choice(choice, style)
  local contents = choice.values
  contents.weights, contents.link = choice.weights, choice.link
  return layout.prefix("lepida.choice ", style.inner(contents))
end

---@param value any
---@param style lepida.inspect.Style
---@return lepida.inspect.Piece? piece nil for a value with no literal: a function, mesh or texture
function literal.write(value, style)
  local writer = writers[values.kind(value)] or values.is_record(value) and literal.record
  return writer and writer(value, style) or nil
end

return literal
