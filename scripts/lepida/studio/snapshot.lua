-- A scene's options as its script left them, to tell whether two scripts build the same scene.
local initial_state = require "lepida.repl.initial_state"
local inspect = require "lepida.inspect"
local layout = require "lepida.inspect.layout"
local lepida = require "lepida"
local literal = require "lepida.inspect.literal"
local object_paths = require "lepida.repl.object_paths"
local tables = require "lepida.tables"
local values = require "lepida.inspect.values"

local snapshot = {}

---@class lepida.studio.Snapshot
---@field scene lepida.Scene
---@field nodes lepida.Node[]
---@field fields table<any, table<string, any>> by owner; a list or map is a table
---@field paths lepida.repl.Paths

---Returns a script's snapshot. Call it before the first edit, and before a live scene's first step.
---@param script lepida.studio.Script
---@return lepida.studio.Snapshot
function snapshot.of(script)
  if not script.snapshot then
    local scene, fields = script.scene, {}
    local nodes = tables.map(object_paths.initial_nodes(scene), function(it) return it.node end)
    local paths = object_paths.find(scene, nodes, function(owner, field)
      fields[owner] = fields[owner] or {}
      fields[owner][field] = initial_state.field(scene, owner, field)
      return fields[owner][field]
    end)
    script.snapshot = { scene = scene, nodes = nodes, fields = fields, paths = paths }
  end
  return script.snapshot
end

---Describes a value that has no fields. A mesh's size may have been worked out from an option.
---@param value any
---@return string
local function summary(value)
  local text = inspect.summary(value)
  return values.kind(value) == "mesh" and ("%s %s %s"):format(text, value:bounds()) or text
end

---Returns all of a snapshot as text, perhaps with another value in one field.
---@param taken lepida.studio.Snapshot
---@param change? { owner: any, field: string, value: any }
---@return string
function snapshot.text(taken, change)
  local read_fields = {}
  local paths = object_paths.find(taken.scene, taken.nodes, function(owner, field)
    local value
    if change and owner == change.owner and field == change.field then
      value = change.value
    elseif taken.fields[owner] then
      value = taken.fields[owner][field]
    else
      value = values.capture(owner, field)
    end
    read_fields[owner] = read_fields[owner] or {}
    read_fields[owner][field] = value
    return value
  end)
  local style, lines = { exact = true }, {}
  function style.inner(value)
    return read_fields[value] and paths[value].path or literal.write(value, style)
      or summary(value)
  end
  for owner, fields in pairs(read_fields) do
    local head = ("%s %s "):format(paths[owner].path, lepida.describe(owner).name)
    lines[#lines + 1] = head .. layout.render(style.inner(fields), math.huge)
  end
  table.sort(lines)
  return table.concat(lines, "\n")
end

return snapshot
