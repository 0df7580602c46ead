-- Reads as much of a script's structure as editing it needs: tokens, brackets, tables and literals.
local tables = require "lepida.tables"
local values = require "lepida.inspect.values"

local syntax = {}

---@class lepida.studio.Token
---@field text string
---@field kind "name"|"keyword"|"number"|"string"|"symbol"
---@field from integer its first byte
---@field to integer its last byte
---@field line integer where it starts
---@field close? integer the index of the token that ends the bracket or block that it opens
---@field follows_comment? boolean

---@class lepida.studio.Field
---@field key? string|integer absent if it is computed
---@field first integer the indices of its tokens
---@field value integer
---@field last integer

local OPENERS = tables.set { "(", "[", "{", "function", "if", "do", "repeat" }
local CLOSERS = tables.set { ")", "]", "}", "end", "until" }
local BLOCK_ENDS = tables.set { "end", "until", "else", "elseif" }
local CONSTANTS = tables.set { "true", "false", "nil" }
local TERMINATORS = tables.set { ",", ";", ")", "}", "::" }
local PAIRS = tables.set { "==", "~=", "<=", ">=", "..", "::" }

---@return integer? last the end of the long bracket that starts at `at`, if one does
local function long_bracket_end(source, at)
  local level = source:match("^%[(=*)%[", at)
  return level and (select(2, source:find("]" .. level .. "]", at, true)) or #source)
end

---@return integer last
local function quoted_end(source, at)
  local stops = "[\\" .. source:sub(at, at) .. "]"
  at = source:find(stops, at + 1)
  while at and source:sub(at, at) == "\\" do
    at = source:find(stops, at + 2)
  end
  return at or #source
end

---@return integer last
local function number_end(source, at)
  local exponent = source:find("^0[xX]", at) and "^[pP][+-]" or "^[eE][+-]"
  local last = select(2, source:find("^[%w_.]+", at))
  return source:find(exponent, last) and select(2, source:find("^%w*", last + 2)) or last
end

---@param source string
---@param at integer
---@return string kind
---@return integer last
local function scan(source, at)
  local name = source:match("^[%a_\x80-\xFF][%w_\x80-\xFF]*", at)
  if name then
    return values.keywords[name] and "keyword" or "name", at + #name - 1
  elseif source:find("^%-%-", at) then
    return "comment", long_bracket_end(source, at + 2) or select(2, source:find("^[^\r\n]*", at))
  elseif source:find("^%.?%d", at) then
    return "number", number_end(source, at)
  elseif source:find("^[\"']", at) then
    return "string", quoted_end(source, at)
  end
  local last = long_bracket_end(source, at)
  local width = source:find("^%.%.%.", at) and 3 or PAIRS[source:sub(at, at + 1)] and 2 or 1
  return last and "string" or "symbol", last or at + width - 1
end

---Returns where the code starts: after a byte order mark, and a first line that starts with #.
---@param source string
---@return integer
function syntax.start(source)
  local at = source:find "^\xEF\xBB\xBF" and 4 or 1
  return (select(2, source:find("^#[^\n]*\n?", at)) or at - 1) + 1
end

---Any text has tokens, but only those of valid Lua are sure to be right.
---@param source string
---@return lepida.studio.Token[]
function syntax.tokenize(source)
  local tokens, open, follows_comment = {}, {}, nil
  local line, line_end = 1, source:find("\n", 1, true)
  local at = source:find("%S", syntax.start(source))
  while at do
    while line_end and line_end < at do
      line, line_end = line + 1, source:find("\n", line_end + 1, true)
    end
    local kind, last = scan(source, at)
    if kind ~= "comment" then
      local text = source:sub(at, last)
      tokens[#tokens + 1] = {
        text = text, kind = kind, from = at, to = last, line = line,
        follows_comment = follows_comment,
      }
      if OPENERS[text] then
        open[#open + 1] = tokens[#tokens]
      elseif CLOSERS[text] and open[1] then
        table.remove(open).close = #tokens
      end
    end
    follows_comment, at = kind == "comment" or nil, source:find("%S", last + 1)
  end
  return tokens
end

---@param tokens lepida.studio.Token[]
---@param index integer
---@return string? text nil beyond either end
local function text_at(tokens, index)
  return tokens[index] and tokens[index].text
end
syntax.text = text_at

---Reads a name such as `lepida.force.drag`.
---@param tokens lepida.studio.Token[]
---@param first integer
---@return string[] parts empty unless a name starts there
---@return integer last
function syntax.dotted_name(tokens, first)
  local parts, at = {}, first
  while tokens[at] and tokens[at].kind == "name" do
    parts[#parts + 1] = tokens[at].text
    at = text_at(tokens, at + 1) == "." and at + 2 or 0
  end
  return parts, first + 2 * #parts - 2
end

---Returns the fields of a table constructor, or the arguments of a call.
---@param tokens lepida.studio.Token[]
---@param open integer the index of the bracket
---@return lepida.studio.Field[]
function syntax.fields(tokens, open)
  local fields, count, at, close = {}, 0, open + 1, tokens[open].close
  while at < close do
    local field = { first = at, value = at }
    if tokens[at].text == "[" then
      field.value = tokens[at].close + 2
    elseif tokens[at + 1].text == "=" then
      field.key, field.value = tokens[at].text, at + 2
    else
      count = count + 1
      field.key = count
    end
    while at < close and tokens[at].text ~= "," and tokens[at].text ~= ";" do
      at = (tokens[at].close or at) + 1
    end
    field.last, at = at - 1, at + 1
    fields[#fields + 1] = field
  end
  return fields
end

---@param tokens lepida.studio.Token[]
---@param first integer
---@param last integer
---@return boolean
function syntax.has_comment(tokens, first, last)
  for at = first + 1, last do
    if tokens[at].follows_comment then
      return true
    end
  end
  return false
end

---Returns the end of the expression that starts at `first`, if that is made only of constants,
---tables and calls to constructors, and has no comment in it. Replacing it then loses nothing.
---@param tokens lepida.studio.Token[]
---@param first integer
---@param is_constructor fun(parts: string[]): boolean
---@return integer? last
function syntax.literal_end(tokens, first, is_constructor)
  local at = text_at(tokens, first) == "-" and first + 1 or first
  local parts, name_end = syntax.dotted_name(tokens, at)
  if table.concat(parts, ".") == "math.huge" then
    at = name_end
  else
    at = parts[1] and is_constructor(parts) and name_end + 1 or at
    local token = tokens[at] or {}
    if token.text == "{" or token.text == "(" and parts[1] then
      for _, field in ipairs(syntax.fields(tokens, at)) do
        local last = field.key and syntax.literal_end(tokens, field.value, is_constructor)
        if last ~= field.last then
          return nil
        end
      end
      at = token.close --[[@as integer]]
    elseif not (token.kind == "number" or token.kind == "string" or CONSTANTS[token.text]) then
      return nil
    end
  end
  local after = tokens[at + 1]
  local is_whole = not after or after.kind == "name" or TERMINATORS[after.text]
    or after.kind == "keyword" and after.text ~= "and" and after.text ~= "or"
  return is_whole and not syntax.has_comment(tokens, first, at) and at or nil
end

---Returns the indices of the `return`s that can end the script, which are those outside functions.
---@param tokens lepida.studio.Token[]
---@return integer[]
function syntax.returns(tokens)
  local found, at = {}, 1
  while tokens[at] do
    found[#found + 1] = tokens[at].text == "return" and at or nil
    at = (tokens[at].text == "function" and tokens[at].close or at) + 1
  end
  return found
end

---Returns the index of the last token of a `return` statement, which may be a semicolon.
---@param tokens lepida.studio.Token[]
---@param at integer the index of its keyword
---@return integer
function syntax.return_end(tokens, at)
  while tokens[at + 1] and not BLOCK_ENDS[tokens[at + 1].text] do
    at = tokens[at + 1].close or at + 1
  end
  return at
end

---Replaces the bytes from `from` up to, but not including, `to`.
---@alias lepida.studio.Change { from: integer, to: integer, insert: string }

---@param source string
---@param changes lepida.studio.Change[] in order
---@return string
function syntax.apply(source, changes)
  local pieces, at = {}, 1
  for i, change in ipairs(changes) do
    pieces[i], at = source:sub(at, change.from - 1) .. change.insert, change.to
  end
  return table.concat(pieces) .. source:sub(at)
end

return syntax
