-- The list of a scene's nodes. Each has an id that it keeps when the script is edited.
local arguments = require "lepida.studio.arguments"
local lepida = require "lepida"
local tables = require "lepida.tables"

local outline = {}

---@class lepida.studio.Entry
---@field value any the scene, its camera or a node
---@field id string
---@field label string
---@field type string
---@field line? integer
---@field keys (string|false)[] what it is recognised by, most reliable first

---@class lepida.studio.Outline
---@field script lepida.studio.Script
---@field entries lepida.studio.Entry[]
---@field by_id table<string, lepida.studio.Entry>
---@field by_value table<any, lepida.studio.Entry>

local KEY_COUNT = 4

---@param scene lepida.Scene
---@return any[]
local function list_values(scene)
  local nodes, camera = scene:nodes(), scene.camera
  local list = { scene, camera and not tables.set(nodes)[camera] and camera or nil }
  return table.move(nodes, 1, #nodes, #list + 1, list)
end

---@param script lepida.studio.Script
---@param value any
---@param known? lepida.studio.Entry its entry in the last outline of the same scene
---@return lepida.studio.Entry
local function new_entry(script, value, known)
  if known then
    return known
  end
  local kind, variable = lepida.describe(value).name, script.names[value]
  local name, origin = kind ~= "scene" and value.name, arguments.origin(script, value)
  local site = origin and origin.site
  return {
    value = value,
    id = kind == "scene" and "scene" or nil,
    label = kind ~= "scene" and (variable or name) or kind,
    type = kind,
    line = site and site.line,
    keys = { variable or false, name or false, site and site.text or false, "" },
  }
end

---Gives each entry the id of the first old entry that has the same type and key.
---@param entries lepida.studio.Entry[]
---@param old_entries lepida.studio.Entry[]
---@param taken table<string, lepida.studio.Entry>
local function inherit_ids(entries, old_entries, taken)
  for level = 1, KEY_COUNT do
    local function key_of(entry)
      return entry.keys[level] and entry.type .. " " .. entry.keys[level]
    end
    local waiting = {}
    for i = #old_entries, 1, -1 do
      local key = not taken[old_entries[i].id] and key_of(old_entries[i])
      if key then
        waiting[key] = waiting[key] or {}
        table.insert(waiting[key], old_entries[i].id)
      end
    end
    for _, entry in ipairs(entries) do
      local ids = not entry.id and waiting[key_of(entry)]
      if ids and ids[1] then
        entry.id = table.remove(ids)
        taken[entry.id] = entry
      end
    end
  end
end

---Returns the outline of a script's scene as it is now, which is `old` if that is still right.
---@param script lepida.studio.Script
---@param old? lepida.studio.Outline
---@param may_be_renamed? boolean
---@return lepida.studio.Outline
function outline.update(script, old, may_be_renamed)
  local list = list_values(script.scene)
  local known = old and old.script == script and not may_be_renamed and old.by_value or {}
  local is_same = old and #list == #old.entries
  for i, value in ipairs(list) do
    is_same = is_same and known[value] == old.entries[i] ---@diagnostic disable-line: need-check-nil
  end
  if is_same then
    return old --[[@as lepida.studio.Outline]]
  end
  local entries, by_id, by_value, counts = {}, {}, {}, {}
  for i, value in ipairs(list) do
    local entry = new_entry(script, value, known[value])
    entries[i], by_value[value] = entry, entry
    if entry.id then
      by_id[entry.id] = entry
    end
  end
  inherit_ids(entries, old and old.entries or {}, by_id)
  for _, entry in ipairs(entries) do
    while not entry.id do
      counts[entry.label] = (counts[entry.label] or 0) + 1
      local id = ("%s#%d"):format(entry.label, counts[entry.label])
      entry.id = not (by_id[id] or old and old.by_id[id]) and id or nil
    end
    by_id[entry.id] = entry
  end
  return { script = script, entries = entries, by_id = by_id, by_value = by_value }
end

---@param current lepida.studio.Outline
---@return table[]
function outline.data(current)
  return tables.map(current.entries, function(entry)
    return { id = entry.id, label = entry.label, type = entry.type, line = entry.line }
  end)
end

return outline
