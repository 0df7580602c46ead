-- Follows the inspector's paths, and lists the rows of what they lead to.
local arguments = require "lepida.studio.arguments"
local data = require "lepida.studio.data"
local errors = require "lepida.errors"
local lepida = require "lepida"
local literal = require "lepida.inspect.literal"
local scripts = require "lepida.studio.scripts"
local snapshot = require "lepida.studio.snapshot"
local tables = require "lepida.tables"
local values = require "lepida.inspect.values"
local write_back = require "lepida.studio.write_back"

local inspector = {}

local PRESET = { name = "preset", kind = "group", help = "The options of the call that made it." }

---One field on the way along a path, or one item of it.
---@class lepida.studio.Step
---@field owner any a record, or a lepida.studio.Arguments
---@field row table
---@field key? any an index, or a name in a map

---@param owner any
---@return table? description
local function describe(owner)
  if arguments.is(owner) then
    return owner.description
  end
  return values.is_record(owner) and lepida.describe(owner) or nil
end

---@param step lepida.studio.Step
---@return any
local function read_field(step)
  if arguments.is(step.owner) then
    return (step.owner:get(step.row))
  end
  return step.owner[step.row.name]
end

---Returns what has the rows of a step's value: the value, or the arguments that made it.
---@param script lepida.studio.Script
---@param step lepida.studio.Step
---@return any
local function enter(script, step)
  if step.row == PRESET then
    return arguments.of(script, step.owner)
  end
  local value = read_field(step)
  value = step.key and value[step.key] or not step.key and value
  return values.is_record(value) and value or value and arguments.of(script, value)
end

---@param nodes lepida.studio.Outline
---@param path any[]
---@return lepida.studio.Step[]? steps nil if there is no such path
local function follow(nodes, path)
  local entry, steps, at = nodes.by_id[path[1]], {}, 2
  local owner = entry and entry.value
  while owner and path[at] do
    local row = values.row(describe(owner), path[at]) or path[at] == PRESET.name and PRESET
    if not row then
      return nil
    end
    steps[#steps + 1] = { owner = owner, row = row, key = row.item and path[at + 1] or nil }
    at = at + (row.item and 2 or 1)
    owner = not path[at] or enter(nodes.script, steps[#steps])
  end
  return owner and steps or nil
end

---Returns the steps to the field or item that a path names, or raises.
---@param nodes lepida.studio.Outline
---@param path any[]
---@return lepida.studio.Step[]
function inspector.steps(nodes, path)
  local steps = follow(nodes, path)
  if not steps or not steps[1] or steps[#steps].row == PRESET then
    errors.raise("the scene has no %s", table.concat(tables.map(path, tostring), "."))
  end
  return steps --[[@as lepida.studio.Step[] ]]
end

---@param nodes lepida.studio.Outline
---@param owner any
---@param row table
---@param fresh? any a new node of the owner's type, which has defaults that the rows do not list
---@return table
local function row_data(nodes, owner, row, fresh)
  local script, step = nodes.script, { owner = owner, row = row }
  local function describe_value(value)
    local entry = nodes.by_value[value]
    local given = not entry and not values.is_record(value) and arguments.of(script, value)
    return entry and { type = "opaque", label = entry.label, node = entry.id }
      or given and { type = "record", name = given.description.name } or nil
  end
  local value, property = read_field(step), data.property(row)
  local result = { property = property, value = data.encode(value, describe_value) }
  if arguments.is(owner) then
    property.fixed, result.changed = true, select(2, owner:get(row))
    result.locked = write_back.obstacle(script, step)
  else
    local default = scripts.default_of(row)
    if fresh then
      default = fresh[row.name]
    end
    result.changed = not literal.is_default(value, default)
  end
  return result
end

---@param nodes lepida.studio.Outline
---@param path any[]
---@return table? record as RecordInfo in protocol.ts
function inspector.inspect(nodes, path)
  local script, steps = nodes.script, follow(nodes, path)
  local owner = steps and (steps[1] and enter(script, steps[#steps])
    or not steps[1] and nodes.by_id[path[1]].value)
  local description = owner and describe(owner)
  if not description then
    return nil
  end
  local fresh = description.family == "node" and values.constructor(description.name) {}
  local rows = tables.map(description.fields, function(row)
    return row_data(nodes, owner, row, fresh)
  end)
  local is_call = arguments.is(owner)
  local origin = is_call and owner.origin or arguments.origin(script, owner)
  local preset = not is_call and arguments.of(script, owner)
  if preset then
    local value = { type = "record", name = preset.description.name }
    PRESET.schema = value.name
    table.insert(rows, 1, { property = data.property(PRESET), value = value, changed = true })
  end
  local is_from_callback = not is_call and not snapshot.of(script).paths[owner]
  for _, row in ipairs(is_from_callback and rows or {}) do
    row.locked = "A callback or the console made it, so it cannot be written into the script."
  end
  return {
    name = description.name,
    help = data.plain_text(description.help),
    line = origin and origin.site.line,
    rows = rows,
  }
end

return inspector
