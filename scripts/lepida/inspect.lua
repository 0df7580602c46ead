-- Pretty-prints values, including Lepida's objects, for the REPL and the help text.
local layout = require "lepida.inspect.layout"
local lepida = require "lepida"
local literal = require "lepida.inspect.literal"
local tables = require "lepida.tables"
local values = require "lepida.inspect.values"

local inspect = {}

local MAX_ITEMS, MAX_DEPTH = 100, 4

---Returns a short label for a value, such as `<particles "swarm">`.
---@param value any
---@return string
function inspect.summary(value)
  local kind = values.kind(value)
  local description = type(value) == "userdata" and lepida.describe(value)
  if kind == "mesh" then
    return ("<mesh of %d triangles>"):format(value.triangle_count)
  elseif kind == "texture" then
    return ("<texture of %dx%d>"):format(value.width, value.height)
  elseif description and kind == "node" and value.name then
    return ("<%s %s>"):format(description.name, literal.string(value.name))
  elseif description and kind == "effect definition" then
    return ("<definition of %s>"):format(description.name)
  elseif description or kind == "function" then
    return ("<%s>"):format(description and description.name or kind)
  end
  return kind == "collection" and ("<%d items>"):format(#tables.keys(value)) or tostring(value)
end

---@param root any the value being printed; other nodes and scenes inside it are only summarised
---@return lepida.inspect.Style
local function new_style(root)
  local style, open, depth = {}, {}, 0
  function style.inner(value)
    local kind, metatable = values.kind(value), type(value) == "table" and debug.getmetatable(value)
    local has_tostring = metatable and rawget(metatable, "__tostring") ~= nil
    if has_tostring or (kind == "node" or kind == "scene") and value ~= root then
      return inspect.summary(value)
    elseif kind ~= "table" then
      return literal.write(value, style) or inspect.summary(value)
    elseif open[value] or depth >= MAX_DEPTH then
      return open[value] and "<cycle>" or "{ ... }"
    end
    open[value], depth = true, depth + 1
    local block = literal.add_items({ open = "{", close = "}" }, value, style, MAX_ITEMS)
    open[value], depth = nil, depth - 1
    return block
  end
  return style
end

---Appends comments with an object's read-only fields, and a scene's nodes.
---@param block lepida.inspect.Block
---@param record any
local function add_state(block, record)
  local readings = {}
  for _, name in ipairs(lepida.describe(record).readings) do
    local ok, reading = pcall(function() return record[name] end)
    readings[#readings + 1] = ok and ("%s = %s"):format(name, inspect.brief(reading, 60)) or nil
  end
  block[#block + 1] = readings[1] and { comment = table.concat(readings, ", ") }
  for i, node in ipairs(values.kind(record) == "scene" and record:nodes() or {}) do
    if i > MAX_ITEMS then
      block[#block + 1] = { comment = "and more, in scene:nodes()" }
      break
    end
    block[#block + 1] = { comment = ("node %d: %s"):format(i, inspect.summary(node)) }
  end
end

---Formats a value on one line, or returns its summary if that line would be too long.
---@param value any
---@param columns integer
---@return string
function inspect.brief(value, columns)
  local line = layout.flat(new_style(nil).inner(value))
  return line and layout.width(line) <= columns and line or inspect.summary(value)
end

---@param value any
---@param columns integer
---@return string
function inspect.full(value, columns)
  local kind = values.kind(value)
  if kind == "string" or kind == "number" or kind == "vector" then
    return tostring(value)
  end
  local piece = new_style(value).inner(value)
  if values.is_record(value) then
    add_state(piece --[[@as lepida.inspect.Block]], value)
  end
  return layout.render(piece, columns)
end

---Serialises everything readable in a scene and its nodes, so that two scenes can be compared.
---@param scene lepida.Scene
---@return string
function inspect.fingerprint(scene)
  local style = { exact = true }
  function style.inner(value)
    return literal.write(value, style) or inspect.summary(value)
  end
  return layout.render(style.inner { scene, scene:nodes() }, math.huge)
end

return inspect
