-- Proposes changes to a script that give a field a new value. The caller runs them in order, and
-- takes the first that builds the intended scene.
local errors = require "lepida.errors"
local layout = require "lepida.inspect.layout"
local lepida = require "lepida"
local literal = require "lepida.inspect.literal"
local snapshot = require "lepida.studio.snapshot"
local syntax = require "lepida.studio.syntax"
local tables = require "lepida.tables"
local text_edits = require "lepida.studio.text_edits"
local values = require "lepida.inspect.values"

local write_back = {}

local COLUMNS = 100

---@class lepida.studio.Edit
---@field script lepida.studio.Script
---@field steps lepida.studio.Step[]
---@field value any
---@field made table<any, string> the constructor of each new resource in the value
---@field is_reset boolean whether leaving the option out would do as well

local exported

---Returns the test for the names in a script that lead to one of `lepida`'s functions.
---@param script lepida.studio.Script
---@return fun(parts: string[]): boolean
local function constructor_test(script)
  if not exported then
    exported = {}
    for _, value in pairs(lepida) do
      for _, member in pairs(type(value) == "table" and value or { value }) do
        exported[member] = true
      end
    end
  end
  return function(parts)
    local value = script.variables[parts[1]]
    for i = 2, #parts do
      value = type(value) == "table" and rawget(value, parts[i]) or nil
    end
    return exported[value] or values.kind(value) == "effect definition"
  end
end

---Writes a value with the script's own names, such as `range` for `lepida.range`.
---@param edit lepida.studio.Edit
---@return lepida.inspect.Piece
local function piece_of(edit)
  local style, module = { exact = true }, text_edits.module_name(edit.script)
  local function rename(name)
    local group, member = name:match "^([^.]+)(%..+)$"
    local holder = group and edit.script.names[rawget(lepida, group)]
    return edit.script.names[values.constructor(name)] or holder and holder .. member
      or module .. "." .. name
  end
  function style.inner(value)
    local piece = edit.made[value] and ("lepida.%s {}"):format(edit.made[value])
      or literal.write(value, style) or errors.raise("%s cannot be written as Lua", value)
    if type(piece) == "string" then
      return (piece:gsub("^lepida%.([%w_.]+)", rename))
    end
    piece.open = piece.open:gsub("^lepida%.([%w_.]+)", rename)
    return piece
  end
  return style.inner(edit.value)
end

---@param tokens lepida.studio.Token[]
---@param open integer
---@param key string|integer
---@return lepida.studio.Field? field the last that has the key
---@return integer count of the fields without a name
local function find_field(tokens, open, key)
  local found, count = nil, 0
  for _, field in ipairs(syntax.fields(tokens, open)) do
    found = field.key == key and field or found
    count = count + (type(field.key) == "number" and 1 or 0)
  end
  return found, count
end

---Returns the field of a table constructor that sets `keys[first]` and the keys after it.
---@return lepida.inspect.Piece? piece nil if that would leave a gap in a list
local function nested_field(edit, keys, first)
  local piece = piece_of(edit)
  for i = #keys, first, -1 do
    if type(keys[i]) == "string" then
      piece = literal.entry(keys[i], piece, { inner = literal.string })
    elseif i > first and keys[i] ~= 1 then
      return nil
    end
    piece = i > first and { open = "{", close = "}", piece } or piece
  end
  return piece
end

---Sets an option in a call, or in the tables inside it.
---@param edit lepida.studio.Edit
---@param site lepida.studio.Site
---@param keys any[]
---@return lepida.studio.Change[]?
local function change_in_call(edit, site, keys)
  local script, tokens, open = edit.script, edit.script.tokens, site.options
  if not open then
    local piece = tokens[site.open].close == site.open + 1 and nested_field(edit, keys, 1)
    local at = tokens[site.open].to + 1
    return piece and (edit.is_reset and {} or {
      { from = at, to = at, insert = layout.flat { open = "{", close = "}", piece } },
    }) or nil
  end
  for depth, key in ipairs(keys) do
    local field, count = find_field(tokens, open, key)
    if not field then
      local piece = (type(key) == "string" or key == count + 1) and nested_field(edit, keys, depth)
      return edit.is_reset and {} or piece and text_edits.add_field(script, open, piece) or nil
    elseif depth == #keys then
      if syntax.literal_end(tokens, field.value, constructor_test(script)) ~= field.last then
        return nil
      end
      return edit.is_reset and text_edits.remove_field(script, field)
        or text_edits.replace(script, field.value, field.last, piece_of(edit))
    elseif tokens[field.value].text ~= "{" or tokens[field.value].close ~= field.last then
      return nil
    end
    open = field.value
  end
end

---Changes the call that made the field's owner, or made the record that has it as a group.
---@param edit lepida.studio.Edit
---@return lepida.studio.Change[]?
local function change_constructor(edit)
  local keys, origins = {}, edit.script.origins
  for i = #edit.steps, 1, -1 do
    local step = edit.steps[i]
    local is_assigned = not step.key and (origins.assigned[step.owner] or {})[step.row.name]
    if is_assigned or i < #edit.steps and (step.row.item or step.row).kind ~= "group" then
      return nil
    end
    keys = table.move(keys, 1, #keys, step.key and 3 or 2, { step.row.name, step.key })
    local origin = origins.made[step.owner]
    if origin then
      return origin.site.runs == 1 and change_in_call(edit, origin.site, keys) or nil
    end
  end
end

---@param step lepida.studio.Step
---@return string
local function suffix_of(step)
  return literal.index(step.row.name) .. (step.key and literal.index(step.key) or "")
end

---Changes the last statement that assigned a literal to the field.
---@param edit lepida.studio.Edit
---@return lepida.studio.Change[]?
local function change_assignment(edit)
  local script, step = edit.script, edit.steps[#edit.steps]
  local tokens, suffix = script.tokens, suffix_of(step)
  local lines = (script.origins.assigned[step.owner] or {})[step.row.name]
  for at = lines and #tokens or 0, 2, -1 do
    local stop = tokens[at - 1].to
    if tokens[at].text == "=" and script.source:sub(stop - #suffix + 1, stop) == suffix then
      local last = syntax.literal_end(tokens, at + 1, constructor_test(script))
      -- Lua 5.4 and LuaJIT may each give another line of a long statement.
      for line = tokens[at].line, last and tokens[last].line or 0 do
        if lines[line] then
          return text_edits.replace(script, at + 1, last --[[@as integer]], piece_of(edit))
        end
      end
    end
  end
end

---Returns the expression for a record that starts with the nearest variable.
---@param script lepida.studio.Script
---@param owner any
---@param scene_name string
---@return string
local function expression_for(script, owner, scene_name)
  local paths = snapshot.of(script).paths
  local path, name, length = paths[owner].path, scene_name, #"scene"
  for value, variable in pairs(script.names) do
    local start = paths[value] and paths[value].path
    if start and #start > length and path:sub(1, #start) == start
      and not path:find("^[%w_]", #start + 1) then
      name, length = variable, #start
    end
  end
  return name .. path:sub(length + 1)
end

---@param edit lepida.studio.Edit
---@return lepida.studio.Change[]
local function add_assignment(edit)
  local step = edit.steps[#edit.steps]
  return text_edits.add_statements(edit.script, edit.script.origins.exit, function(scene_name)
    local target = expression_for(edit.script, step.owner, scene_name) .. suffix_of(step)
    return layout.render(layout.prefix(target .. " = ", piece_of(edit)), COLUMNS) .. "\n"
  end)
end

---The ways to change a record's field, best first. Each returns nil where it does not apply.
---@type (fun(edit: lepida.studio.Edit): lepida.studio.Change[]?)[]
write_back.proposals = { change_assignment, change_constructor, add_assignment }

---Returns why an option of a call cannot be changed, if it cannot.
---@param script lepida.studio.Script
---@param step lepida.studio.Step whose owner is a lepida.studio.Arguments
---@return string?
function write_back.obstacle(script, step)
  local site = step.owner.origin.site
  local field = site.options and find_field(script.tokens, site.options, step.row.name)
  local last = field and syntax.literal_end(script.tokens, field.value, constructor_test(script))
  if field and last ~= field.last and not values.is_record((step.owner:get(step.row))) then
    return ("The script works this out, so change it on line %d."):format(
      script.tokens[field.first].line)
  end
end

---Changes an option of a lepida.studio.Arguments. For an item, it writes the whole list.
---@param edit lepida.studio.Edit
---@return lepida.studio.Change[]
function write_back.change_argument(edit)
  local step = edit.steps[#edit.steps]
  if step.key then
    local items = tables.map(step.owner:get(step.row), function(item) return item end)
    if edit.value == nil then
      table.remove(items, math.min(step.key, #items))
    else
      items[step.key] = edit.value
    end
    edit.value, edit.is_reset = items, #items == 0
  end
  local site = step.owner.origin.site
  local changes = change_in_call(edit, site, { step.row.name })
  if not changes then
    errors.raise("the script works out %s, so change it near line %d", step.row.name, site.line)
  end
  return changes --[[@as lepida.studio.Change[] ]]
end

return write_back
