-- How values print at the prompt.
local layout = require "lepida.repl.layout"
local lepida = require "lepida"
local literal = require "lepida.repl.literal"
local values = require "lepida.repl.values"

local show = {}

local MOST_ITEMS, MOST_TABLES_DEEP = 100, 4

---A value in a few words, such as `<particles "swarm">`.
---@param value any
---@return string
function show.summary(value)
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
  return kind == "collection" and ("<%d items>"):format(#values.keys(value)) or tostring(value)
end

---@param value any
---@return boolean
local function prints_itself(value)
  local metatable = debug.getmetatable(value)
  return type(value) == "table" and metatable ~= nil and rawget(metatable, "__tostring") ~= nil
end

---@param top any the value that was asked for
---@return lepida.repl.Style
local function new_style(top)
  local style, open, depth = {}, {}, 0
  function style.inner(value)
    local kind = values.kind(value)
    if prints_itself(value) or (kind == "node" or kind == "scene") and value ~= top then
      return show.summary(value)
    elseif kind ~= "table" then
      return literal.write(value, style) or show.summary(value)
    elseif open[value] or depth >= MOST_TABLES_DEEP then
      return open[value] and "<cycle>" or "{ ... }"
    end
    open[value], depth = true, depth + 1
    local block = literal.add_items({ open = "{", close = "}" }, value, style, MOST_ITEMS)
    open[value], depth = nil, depth - 1
    return block
  end
  return style
end

---Adds what an object has besides its options.
---@param block lepida.repl.Block
---@param record any
local function add_state(block, record)
  local readings = {}
  for _, name in ipairs(lepida.describe(record).readings) do
    local ok, reading = pcall(function()
      return record[name]
    end)
    readings[#readings + 1] = ok and ("%s = %s"):format(name, show.brief(reading, 60)) or nil
  end
  block[#block + 1] = readings[1] and { comment = table.concat(readings, ", ") }
  for i, node in ipairs(values.kind(record) == "scene" and record:nodes() or {}) do
    if i > MOST_ITEMS then
      block[#block + 1] = { comment = "and more, in scene:nodes()" }
      break
    end
    block[#block + 1] = { comment = ("node %d: %s"):format(i, show.summary(node)) }
  end
end

---A value on one line, or its summary if that would be too long.
---@param value any
---@param columns integer
---@return string
function show.brief(value, columns)
  local line = layout.flat(new_style(nil).inner(value))
  return line and layout.width(line) <= columns and line or show.summary(value)
end

---@param value any
---@param columns integer
---@return string
function show.full(value, columns)
  local kind = values.kind(value)
  if kind == "string" or kind == "number" or kind == "vector" then
    return tostring(value)
  end
  local piece = new_style(value).inner(value)
  if values.is_record(value) then
    add_state(piece --[[@as lepida.repl.Block]], value)
  end
  return layout.render(piece, columns)
end

---Everything that can be read from a scene and its nodes, to compare with another's.
---@param scene lepida.Scene
---@return string
function show.fingerprint(scene)
  local style = { exact = true }
  function style.inner(value)
    return literal.write(value, style) or show.summary(value)
  end
  return layout.render(style.inner { scene, scene:nodes() }, math.maxinteger)
end

return show
