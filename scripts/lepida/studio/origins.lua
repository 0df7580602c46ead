-- Finds out which call in a script made each value, which lines assigned to it, and which variables
-- hold it. For that, the script is run with its calls wrapped. Its lines keep their numbers.
local lepida = require "lepida"
local syntax = require "lepida.studio.syntax"

local origins = {}

-- What is recorded is kept alive, so there are limits: for each call, and for all assignments.
local MAX_RESULTS, MAX_OWNERS = 200, 10000

local PROLOGUE = 'local _STUDIO = require("lepida.studio.origins").recorder; '

---A call in the script that may make something.
---@class lepida.studio.Site
---@field line integer
---@field text string the whole call
---@field open integer the index of the bracket after the function's name
---@field options? integer that of its last argument's brace, if that is a table constructor
---@field runs integer
---@field last_arguments? table

---@class lepida.studio.Origin
---@field site lepida.studio.Site
---@field callee any
---@field arguments? table the options, if they are written in the call

---@class lepida.studio.Origins
---@field sites lepida.studio.Site[]
---@field made table<any, lepida.studio.Origin> by result
---@field assigned table<any, table<string, table<integer, true>>> lines, by owner and field
---@field exit? integer the index of the `return` that ended the script
---@field locals { name: string, value: any }[] those in scope at that `return`

local constructor_names

---@param name string the last part of a function's name
---@return boolean
local function may_construct(name)
  if not constructor_names then
    constructor_names = { butterflies = true, scatter = true }
    for _, type_name in ipairs(lepida.describe()) do
      constructor_names[type_name:match "[^.]*$"] = true
    end
    constructor_names.load = nil -- it names the options of several functions
  end
  return constructor_names[name] or false
end

---@param tokens lepida.studio.Token[]
---@param first integer
---@return lepida.studio.Site? site if a call that is worth wrapping starts at that token
---@return string? callee
local function find_site(tokens, first)
  local before = syntax.text(tokens, first - 1)
  local parts, last = syntax.dotted_name(tokens, first)
  local bracket = parts[1] and syntax.text(tokens, last + 1)
  local is_start = before ~= "." and before ~= ":" and before ~= "function"
  if not is_start or bracket ~= "{" and bracket ~= "(" then
    return nil
  end
  local site = { line = tokens[first].line, open = last + 1, options = last + 1, runs = 0 }
  if bracket == "(" then
    local arguments = syntax.fields(tokens, site.open)
    local final = arguments[#arguments]
    local is_table = final and tokens[final.first].text == "{"
      and tokens[final.first].close == final.last
    site.options = is_table and final.first or nil
  end
  -- A tail call must stay one, as a script may loop that way.
  if may_construct(parts[#parts]) or site.options and before ~= "return" then
    return site, table.concat(parts, ".")
  end
  return nil
end

---@param source string valid Lua
---@param tokens lepida.studio.Token[]
---@return string source with its calls wrapped
---@return lepida.studio.Site[]
function origins.instrument(source, tokens)
  local sites, before, after = {}, {}, {}
  for first = 1, #tokens do
    local site, callee = find_site(tokens, first)
    if site then
      sites[#sites + 1] = site
      local last = tokens[site.open].close --[[@as integer]]
      site.text = source:sub(tokens[first].from, tokens[last].to)
      before[first], after[last] = ("_STUDIO.made(%d, %s, "):format(#sites, callee), ")"
      if site.options then
        local close, is_bare = tokens[site.options].close or last, site.options == site.open
        before[site.options] = ("%s_STUDIO.given(%d, "):format(is_bare and "(" or "", #sites)
        after[close] = is_bare and ")))" or ")"
      end
    end
  end
  for _, index in ipairs(syntax.returns(tokens)) do
    before[index] = (" _STUDIO.finish(%d) "):format(index)
  end
  local start = syntax.start(source)
  local changes = { { from = start, to = start, insert = PROLOGUE } }
  for i, token in ipairs(tokens) do
    if before[i] or after[i] then
      local text = (before[i] or "") .. token.text .. (after[i] or "")
      changes[#changes + 1] = { from = token.from, to = token.to + 1, insert = text }
    end
  end
  return syntax.apply(source, changes), sites
end

---@param found lepida.studio.Origins
---@return table recorder the functions that the wrapped script calls
local function new_recorder(found)
  local recorder = { is_on = true }
  function recorder.given(index, arguments)
    found.sites[index].last_arguments = arguments
    return arguments
  end
  function recorder.made(index, callee, ...)
    local site, result = found.sites[index], ...
    if recorder.is_on then
      site.runs = site.runs + 1
      local is_object = type(result) == "userdata" or type(result) == "table"
      -- The innermost call returns first, and is the one that made the value.
      if is_object and site.runs <= MAX_RESULTS and not found.made[result] then
        found.made[result] = { site = site, callee = callee, arguments = site.last_arguments }
      end
    end
    return ...
  end
  function recorder.finish(index)
    found.exit = index
    for i = 2, math.huge do -- the first is the recorder
      local name, value = debug.getlocal(2, i)
      if not name then
        break
      end
      -- Lua's own, such as a loop's state, have names in brackets.
      found.locals[#found.locals + 1] = name:find "^[^(]" and { name = name, value = value } or nil
    end
  end
  return recorder
end

---Records what the next wrapped script to run does, until the second result is called.
---@param sites lepida.studio.Site[]
---@param path string the script's
---@return lepida.studio.Origins
---@return function
function origins.record(sites, path)
  local found, owners = { sites = sites, made = {}, assigned = {}, locals = {} }, 0
  local recorder = new_recorder(found)
  origins.recorder = recorder
  lepida.on_edit(function(owner, field)
    if not found.assigned[owner] and owners < MAX_OWNERS then
      found.assigned[owner], owners = {}, owners + 1
    end
    local fields, caller = found.assigned[owner], debug.getinfo(3, "Sl")
    if fields and caller then
      fields[field] = fields[field] or {}
      fields[field][caller.source == "@" .. path and caller.currentline or 0] = true
    end
  end)
  return found, function()
    recorder.is_on, origins.recorder = false, nil
    lepida.on_edit(nil)
  end
end

return origins
