-- Turns a property row from `lepida.describe` into text. The REPL's help, the reference page and
-- the LuaCATS annotations all take their wording from here.
local inspect = require "lepida.inspect"
local literal = require "lepida.inspect.literal"
local tables = require "lepida.tables"

local property_text = {}

local UNLIMITED = 1e9 -- a limit this large only keeps floats finite, so it is not shown
local DEFAULT_COLUMNS = 80

local CURVE_AXES = {
  scene = "over time",
  cycle = "over the cycle",
  age = "over life",
  speed = "over speed",
  trail = "along the trail",
}

---Returns the class name of a type: "lepida.NoiseForce" for "force.noise".
---@param name string
---@return string
function property_text.class_name(name)
  local group, member = name:match "^(.*)%.(.*)$"
  local words = group and member .. "_" .. group or name:match "[^:]*$"
  return "lepida." .. ("_" .. words):gsub("_(%a)", string.upper)
end

---@param row table
---@return string
local function limits(row)
  local min = row.min and row.min > -UNLIMITED and " from " .. literal.number(row.min, true)
  local max = row.max and row.max < UNLIMITED and " to " .. literal.number(row.max, true)
  return min and min .. (max or "") or max and " up" .. max or ""
end

---Describes a row's main form, such as a number or a list.
---@param row table
---@param link? fun(type_name: string): string
---@return string words
---@return string luacats
local function main_form(row, link)
  if row.choices then
    local choices = tables.map(row.choices, literal.string)
    return table.concat(choices, " | "), table.concat(choices, "|")
  elseif row.item then
    local words, luacats = property_text.type(row.item, link)
    return ("%s of up to %d (%s)"):format(row.kind, row.max, words),
      (row.kind == "list" and "(%s)[]" or "table<string, %s>"):format(luacats)
  elseif row.kind == "group" then
    local class = property_text.class_name(row.schema)
    return link and link(row.schema) or "table of options", ("%s|%sOptions"):format(class, class)
  elseif row.kind == "resource" then
    return row.family, property_text.class_name(row.family)
  elseif row.kind == "color" then
    return "colour", "lepida.Rgb"
  elseif row.kind == "vector" then
    return "vec" .. row.width .. limits(row), "lepida.Vec"
  elseif row.kind == "quantity" then
    return "number, vector or colour" .. limits(row), "number|lepida.Vec|lepida.Rgb"
  end
  local name = row.whole and "integer" or row.kind
  return name .. limits(row), name
end

---Describes what a property accepts.
---@param row table
---@param link? fun(type_name: string): string formats a link to a nested table of options
---@return string words such as "number from 0, or a curve over time"
---@return string luacats such as "number|lepida.Curve"
function property_text.type(row, link)
  local words, luacats = main_form(row, link)
  for _, form in ipairs {
    { row.spreads, "one number", "number" },
    { row.or_boolean, "a boolean", "boolean" },
    { row.kind == "number" and row.family, ("a %s"):format(row.family),
      property_text.class_name(row.family or "") },
    { row.axis, "a curve " .. (CURVE_AXES[row.axis] or ""), "lepida.Curve" },
    { row.per_particle, row.family and "a choice" or "a range or choice", "lepida.Random" },
    { row.at_birth, "a function", "lepida.BirthFunction" },
  } do
    if form[1] then
      words, luacats = words .. ", or " .. form[2], luacats .. "|" .. form[3]
    end
  end
  return words, luacats
end

---Returns a property's default as Lua source, or nil if it has none.
---@param row table
---@return string?
function property_text.default(row)
  return row.default ~= nil and inspect.brief(row.default, DEFAULT_COLUMNS) or nil
end

---Returns help text with its links resolved. Help names a guide page alone, as in "timeline.md".
---@param help? string
---@param guide_path? string defaults to the path from the root of the repository
---@return string
function property_text.help(help, guide_path)
  return ((help or ""):gsub("%]%(([%w_]+%.md)", "](" .. (guide_path or "docs/guide") .. "/%1"))
end

return property_text
