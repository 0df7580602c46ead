-- Tab completion. It only reads fields and looks up nodes, so it has no side effects.
local compat = require "lepida.compat"
local lepida = require "lepida"
local literal = require "lepida.inspect.literal"
local tables = require "lepida.tables"
local values = require "lepida.inspect.values"

local complete = {}

---@class lepida.repl.Line
---@field tokens string[] the tokens before the word being typed; strings keep their quotes
---@field scope table<string, any>

---@param text string
---@param start integer position of the opening quote
---@return integer? stop position of the closing quote
local function find_closing_quote(text, start)
  local at = start + 1
  while at <= #text and text:byte(at) ~= text:byte(start) do
    at = at + (text:sub(at, at) == "\\" and 2 or 1)
  end
  return at <= #text and at or nil
end

---@param text string
---@return string[] tokens
---@return string word the name or unterminated string at the end of the text, or ""
local function tokenize(text)
  local tokens, at = {}, text:find "%S"
  while at do
    local _, stop = text:find("^[%w_]+", at)
    if text:find("^[\"']", at) then
      stop = find_closing_quote(text, at)
      if not stop then
        return tokens, text:sub(at)
      end
    elseif stop == #text then
      return tokens, text:sub(at)
    end
    stop = stop or select(2, text:find("^[=~]=", at)) or select(2, text:find("^%.%.", at)) or at
    tokens[#tokens + 1] = text:sub(at, stop)
    at = text:find("%S", stop + 1)
  end
  return tokens, ""
end

---@param token string?
---@return string|integer|nil
local function constant(token)
  if token and token:find "^[\"']" then
    local chunk = load("return " .. token)
    return chunk and chunk()
  end
  return token and compat.tointeger(tonumber(token))
end

---Returns the tables that indexing a value would search, in order, without running metamethods.
---@param value any
---@return table[]
local function lookup_chain(value)
  local chain = { type(value) == "table" and value or nil }
  for _ = 1, 8 do
    local metatable = debug.getmetatable(value)
    value = metatable and rawget(metatable, "__index")
    if type(value) ~= "table" then
      break
    end
    chain[#chain + 1] = value
  end
  return chain
end

---@param value any
---@param key any
---@return any
local function index(value, key)
  if values.kind(value) == "collection" or values.row({ fields = values.fields(value) }, key) then
    return value[key]
  end
  for _, holder in ipairs(lookup_chain(value)) do
    if rawget(holder, key) ~= nil then
      return rawget(holder, key)
    end
  end
  return nil
end

---Evaluates the expression whose last token is at `last`.
---@param line lepida.repl.Line
---@param last integer
---@return any
local function resolve(line, last)
  local tokens = line.tokens
  if values.is_name(tokens[last]) then
    local is_field = tokens[last - 1] == "."
    return index(is_field and resolve(line, last - 2) or not is_field and line.scope, tokens[last])
  elseif tokens[last] == "]" and tokens[last - 2] == "[" then
    return index(resolve(line, last - 3), constant(tokens[last - 1]) or resolve(line, last - 1))
  end
  -- The only calls evaluated are `:nodes()`, `:find("name")` and `:find "name"`.
  local colon = tokens[last] ~= ")" and last - 2 or tokens[last - 1] == "(" and last - 3 or last - 4
  local scene = tokens[colon] == ":" and resolve(line, colon - 1)
  if values.kind(scene) ~= "scene" then
    return nil
  end
  local name = constant(tokens[tokens[last] == ")" and last - 1 or last])
  return tokens[colon + 1] == "nodes" and scene:nodes()
    or tokens[colon + 1] == "find" and type(name) == "string" and scene:find(name)
    or nil
end

---Finds the innermost bracket that is still open after the token at `last`.
---@param tokens string[]
---@param last integer
---@return integer?
local function find_open_bracket(tokens, last)
  local depth = 0
  for at = last, 1, -1 do
    depth = depth + (tokens[at]:find "^[])}]" and 1 or tokens[at]:find "^[[({]" and -1 or 0)
    if depth < 0 then
      return at
    end
  end
  return nil
end

local enclosing_options

---Returns the property row of the field or option named by the token at index `name`.
---@param line lepida.repl.Line
---@param name integer
---@return table?
local function find_row(line, name)
  local owner = line.tokens[name - 1] == "." and values.describe(resolve(line, name - 2))
  return values.row(owner or enclosing_options(line, name), line.tokens[name])
end

---Describes the table of options that is open after the token at `last`.
---@param line lepida.repl.Line
---@param last integer
---@return table? description
function enclosing_options(line, last)
  local tokens = line.tokens
  local brace = find_open_bracket(tokens, last)
  if not brace or tokens[brace] ~= "{" then
    return nil
  elseif tokens[brace - 1] == "=" then
    local row = find_row(line, brace - 2)
    return row and row.kind == "group" and lepida.describe(row.schema) or nil
  end
  local callee = tokens[brace - 1] == "(" and brace - 2 or brace - 1
  if tokens[callee - 1] == ":" then
    local owner = values.describe(resolve(line, callee - 2))
    return owner and lepida.describe(owner.name .. ":" .. tokens[callee])
  end
  return values.describe(resolve(line, callee))
end

---@param value any
---@param is_call boolean whether the member follows a colon
---@return string[]
local function members(value, is_call)
  local kind, names = values.kind(value), {}
  local description = type(value) == "userdata" and lepida.describe(value)
  if description and is_call then
    return { "close", compat.unpack(description.methods) }
  elseif description then
    names = tables.map(values.fields(value), function(row) return row.name end)
    return table.move(description.readings, 1, #description.readings, #names + 1, names)
  elseif kind == "vector" then
    return is_call and { "cross", "dot", "length", "normalized" }
      or { compat.unpack({ "x", "y", "z", "w" }, 1, #value) }
  elseif kind == "color" or kind == "collection" then
    names = kind == "color" and { "r", "g", "b", "a" } or tables.keys(value)
    return is_call and {} or names
  end
  for _, holder in ipairs(lookup_chain(value)) do
    for key, member in next, holder do
      names[#names + 1] = (not is_call or type(member) == "function") and key or nil
    end
  end
  return names
end

---Returns the strings that are valid next: an enum's values, or the names of nodes.
---@param line lepida.repl.Line
---@return string[]?
local function string_candidates(line)
  local tokens, last = line.tokens, #line.tokens
  if tokens[last] == "=" or tokens[last] == "==" or tokens[last] == "~=" then
    local row = find_row(line, last - 1)
    return row and row.choices
  end
  local method = tokens[last] == "(" and last - 1 or last
  local scene = tokens[method] == "find" and tokens[method - 1] == ":" and resolve(line, method - 2)
  if values.kind(scene) == "scene" then
    return tables.map(scene:nodes(), function(node) return node.name end)
  end
end

---@param line lepida.repl.Line
---@param word string
---@return string[]
local function all_candidates(line, word)
  local last, found = line.tokens[#line.tokens], {}
  local quote = word:match "^[\"']"
  local choices = (quote or word == "") and string_candidates(line)
  if quote or choices then
    for i, choice in ipairs(choices or {}) do
      found[i] = literal.string(choice)
      found[i] = quote == "'" and ("'%s'"):format(found[i]:sub(2, -2):gsub("'", "\\'")) or found[i]
    end
    return found
  end
  local options = (last == "{" or last == ",") and enclosing_options(line, #line.tokens)
  if options and options.fields[1] then
    return tables.map(options.fields, function(row) return row.name .. " = " end)
  end
  local is_member = last == "." or last == ":"
  local owner = is_member and resolve(line, #line.tokens - 1) or not is_member and line.scope
  for _, name in ipairs(members(owner, last == ":")) do
    found[#found + 1] = values.is_name(name) and name or nil
  end
  for keyword in pairs(not is_member and word ~= "" and values.keywords or {}) do
    found[#found + 1] = keyword
  end
  return found
end

---@param text string the entry, up to the cursor
---@param scope table<string, any> the variables
---@return string addition the text that all candidates have in common after the cursor
---@return string[] candidates sorted
function complete.at_end_of(text, scope)
  local tokens, word = tokenize(text)
  local matches = {}
  for _, candidate in ipairs(all_candidates({ tokens = tokens, scope = scope }, word)) do
    matches[candidate] = candidate:sub(1, #word) == word or nil
  end
  local candidates = tables.keys(matches)
  local first, last, length = candidates[1] or word, candidates[#candidates] or word, #word
  while length < #first and first:byte(length + 1) == last:byte(length + 1) do
    length = length + 1
  end
  -- Do not stop in the middle of a UTF-8 character.
  while length > #word and first:find("^[\x80-\xBF]", length + 1) do
    length = length - 1
  end
  return first:sub(#word + 1, length), candidates
end

return complete
