-- What `help` prints.
local layout = require "lepida.repl.layout"
local lepida = require "lepida"
local literal = require "lepida.repl.literal"
local show = require "lepida.repl.show"
local values = require "lepida.repl.values"

local help = {}

help.overview = [[
Type Lua. `lepida` and `scene` are in scope, and an expression prints its value.
  help(x)       the fields of an object or a constructor: help(scene)
  edits()       what you have changed, as Lua to paste into the script
  pause()       stop the clock; scene:seek(t) and scene:step(dt) still move it
  play()        start it again
  reload()      run the script again, and return to the same time
  snap "x.png"  save a picture of the scene
Tab completes, Ctrl-R searches the history, Ctrl-C stops, and Ctrl-D leaves.]]

-- Limits this wide only keep floats finite.
local UNLIMITED = 1e9
local CURVES = {
  scene = "a curve over time",
  cycle = "a curve over the cycle",
  age = "a curve over life",
  speed = "a curve over speed",
  trail = "a curve along the trail",
}

---@param row table
---@return string
local function limits(row)
  local has_min, has_max = row.min and row.min > -UNLIMITED, row.max and row.max < UNLIMITED
  if row.kind == "color" or not has_min and not has_max then
    return ""
  elseif row.item then
    return (", at most %d"):format(row.max)
  elseif has_min and has_max then
    return (" from %s to %s"):format(literal.number(row.min, true), literal.number(row.max, true))
  end
  return has_min and " from " .. literal.number(row.min) or " up to " .. literal.number(row.max)
end

---What a field takes, such as `number from 0, or a curve over time`.
---@param row table
---@return string
local function takes(row)
  local forms = {}
  for i, choice in ipairs(row.choices or {}) do
    forms[i] = literal.string(choice)
  end
  if row.choices then
    return table.concat(forms, " | ")
  elseif row.item then
    return ("%s of (%s)%s"):format(row.kind, takes(row.item), limits(row))
  end
  local nouns = {
    number = row.whole and "whole number",
    vector = ("vector of %s"):format(row.width),
    quantity = "number, vector or color",
    resource = row.family,
    group = "table of options",
  }
  forms[1] = (nouns[row.kind] or row.kind) .. limits(row)
  forms[#forms + 1] = row.spreads and "one number" or nil
  forms[#forms + 1] = row.or_boolean and "a boolean" or nil
  forms[#forms + 1] = CURVES[row.axis]
  forms[#forms + 1] = row.per_particle and (row.family and "a choice" or "a range or choice") or nil
  forms[#forms + 1] = row.at_birth and "a function" or nil
  return table.concat(forms, ", or ")
end

---@param text string
---@param columns integer
---@param indent string
---@return string
local function paragraph(text, columns, indent)
  local words = {}
  for word in text:gmatch "%S+" do
    words[#words + 1] = word
  end
  return layout.fill(words, columns, indent, " ")
end

---@param row table
---@param value any
---@param columns integer
---@return string
local function field(row, value, columns)
  local facts = takes(row)
  if row.default ~= nil and row.default ~= value then
    facts = ("%s; default %s"):format(facts, show.brief(row.default, columns))
  end
  local text = ("%s [%s%s]"):format(row.help or "", facts, row.fixed and "; fixed once made" or "")
  local shown = value == nil and row.schema and ("<%s>"):format(row.schema)
    or show.brief(value, columns - #row.name - 6)
  return ("  %s = %s\n%s"):format(row.name, shown, paragraph(text, columns, "      "))
end

---@param description table
---@param object any nil for a type, whose fields then show their defaults
---@param columns integer
---@return string
local function describe(description, object, columns)
  local title = description.name .. (description.help and ": " .. description.help or "")
  local lines = { paragraph(title, columns, "") }
  for _, row in ipairs(description.fields) do
    local value = row.default
    if object then
      value = object[row.name]
    end
    lines[#lines + 1] = field(row, value, columns)
  end
  for _, name in ipairs(description.readings) do
    local value = object and " = " .. show.brief(object[name], columns - #name - 18) or ""
    lines[#lines + 1] = ("  %s%s (read-only)"):format(name, value)
  end
  if description.methods[1] then
    local methods = "Methods: :" .. table.concat(description.methods, " :")
    lines[#lines + 1] = paragraph(methods, columns, "")
  end
  return table.concat(lines, "\n")
end

---@param container any a table or a collection
---@param columns integer
---@return string
local function list_members(container, columns)
  local lines = {}
  for _, key in ipairs(values.keys(container)) do
    local member = container[key]
    local description = not values.is_record(member) and values.describe(member)
    local about = description and description.help or show.brief(member, 3 * columns)
    if type(member) == "table" then
      local names = {}
      for i, name in ipairs(values.keys(member)) do
        names[i] = tostring(name)
      end
      about = table.concat(names, ", ")
    end
    local text = paragraph(about, columns, (" "):rep(16))
    lines[#lines + 1] = ("  %-13s %s"):format(tostring(key), text:sub(17))
  end
  return lines[1] and table.concat(lines, "\n") or "It is empty."
end

---@param subject any an object, a constructor, a type's name, or a table such as `lepida.force`
---@param columns integer
---@return string
function help.about(subject, columns)
  local kind = values.kind(subject)
  local description = kind == "string" and lepida.describe(subject) or values.describe(subject)
  if description then
    local is_object = type(subject) == "userdata" and kind ~= "effect definition"
    return describe(description, is_object and subject or nil, columns)
  elseif kind == "table" or kind == "collection" then
    return list_members(subject, columns)
  end
  local text = "%s has no fields to describe. Try an object, as in help(scene), or help(lepida)."
  return paragraph(text:format(show.brief(subject, columns)), columns, "")
end

return help
