-- Writes values as the Lua that makes them, with the options that have their defaults left out.
local layout = require "lepida.repl.layout"
local lepida = require "lepida"
local values = require "lepida.repl.values"

local literal = {}

---@class lepida.repl.Style
---@field exact? boolean numbers keep every bit
---@field inner fun(value: any): lepida.repl.Piece writes a value that is inside another

---@param number number
---@param exact? boolean
---@return string
function literal.number(number, exact)
  if math.abs(number) == math.huge then
    return number > 0 and "math.huge" or "-math.huge"
  elseif math.type(number) == "integer" then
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

---What follows a table to index it: `.name` or `[1]`.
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
---@param style lepida.repl.Style
---@return string
local function lanes(vector, count, style)
  local numbers = {}
  for lane = 1, count do
    numbers[lane] = literal.number(vector[lane], style.exact)
  end
  return table.concat(numbers, ", ")
end

---@param key any
---@param piece lepida.repl.Piece
---@param style lepida.repl.Style
---@return lepida.repl.Piece
function literal.entry(key, piece, style)
  local name = values.is_name(key) and key or ("[%s]"):format(layout.flat(style.inner(key)) or "?")
  return layout.prefix(name .. " = ", piece)
end

---@param block lepida.repl.Block
---@param container any a table or a collection
---@param style lepida.repl.Style
---@param most? integer items to write
---@return lepida.repl.Block
function literal.add_items(block, container, style, most)
  local keys, listed = values.keys(container), 0
  for i, key in ipairs(keys) do
    if most and i > most then
      block[#block + 1] = { comment = ("and %d more"):format(#keys - most) }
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
---@param usual any what a new object has in its place
---@return boolean
local function is_usual(value, usual)
  local kind = values.kind(value)
  if kind == "collection" then
    return #values.keys(value) == 0
  elseif value == usual or kind ~= values.kind(usual) then
    return value == usual
  elseif kind == "mesh" then
    return same_mesh(value, usual)
  elseif not values.is_record(value) then
    return false
  elseif lepida.describe(value).name ~= lepida.describe(usual).name then
    return false
  end
  for _, row in ipairs(values.fields(value)) do
    if not is_usual(value[row.name], usual[row.name]) then
      return false
    end
  end
  return true
end

---@param record any
---@param style lepida.repl.Style
---@return lepida.repl.Block
function literal.record(record, style)
  local description = lepida.describe(record)
  local is_group = description.family == "group"
  local block = { open = is_group and "{" or ("lepida.%s {"):format(description.name), close = "}" }
  if description.family == "effect" and not values.constructor(description.name) then
    block.open = description.name:match "%.(.*)" .. " {"
  end
  -- A node starts with a mesh, a material and groups, of which the rows' defaults say nothing.
  local fresh = description.family == "node" and values.constructor(description.name) {}
  for _, row in ipairs(description.fields) do
    local value, usual = record[row.name], row.default
    if fresh then
      usual = fresh[row.name]
    end
    if value ~= nil and not is_usual(value, usual) then
      block[#block + 1] = literal.entry(row.name, style.inner(value), style)
    end
  end
  return block
end

---@type table<string, fun(value: any, style: lepida.repl.Style): lepida.repl.Piece>
local writers = { string = literal.string, boolean = tostring, ["nil"] = tostring }

function writers.number(number, style)
  return literal.number(number, style.exact)
end

function writers.vector(vector, style)
  return ("{ %s }"):format(lanes(vector, #vector, style))
end

function writers.color(color, style)
  local count, hex = color[4] == 1 and 3 or 4, "#"
  for lane = 1, count do
    local byte = math.floor(color[lane] * 255 + 0.5)
    if byte / 255 ~= color[lane] then
      return ("lepida.color(%s)"):format(lanes(color, count, style))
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
---@param style lepida.repl.Style
---@return lepida.repl.Piece? piece nil for what no constructor can say: a function, mesh or texture
function literal.write(value, style)
  local writer = writers[values.kind(value)] or values.is_record(value) and literal.record
  return writer and writer(value, style) or nil
end

return literal
