-- Small changes to a script's text, laid out like the text around them. None removes a comment.
local errors = require "lepida.errors"
local layout = require "lepida.inspect.layout"
local syntax = require "lepida.studio.syntax"

local text_edits = {}

local COLUMNS = 100

---@class lepida.studio.Text
---@field source string
---@field tokens lepida.studio.Token[]

---@param text lepida.studio.Text
---@param at integer a byte
---@return string before what precedes it on its line
local function line_before(text, at)
  local start = at
  while start > 1 and text.source:byte(start - 1) ~= 10 do
    start = start - 1
  end
  return text.source:sub(start, at - 1)
end

---@param text lepida.studio.Text
---@return lepida.studio.Change
local function change(text, from, to, insert)
  local newline = text.source:match "\r?\n" or "\n"
  return { from = from, to = to, insert = (insert:gsub("\n", newline)) }
end

---Lays out a piece that starts at a byte, or on a new line with the indentation of that byte's.
---@param text lepida.studio.Text
---@param piece lepida.inspect.Piece
---@param at integer
---@param is_new_line? boolean
---@return string
local function render(text, piece, at, is_new_line)
  local before = line_before(text, at)
  local indent, line = before:match "^[ \t]*", layout.flat(piece)
  local width = (is_new_line and #indent or #before) + #(line or "")
  if line and (width < COLUMNS or #line < COLUMNS / 2) then
    return line
  end
  -- It is too long for this line, even if it would fit after the indentation alone.
  return layout.render(piece, math.min(COLUMNS, #indent + #(line or "")), indent)
end

---@param text lepida.studio.Text
---@param first integer a token's index
---@param last integer
---@param piece lepida.inspect.Piece
---@return lepida.studio.Change[]
function text_edits.replace(text, first, last, piece)
  local from = text.tokens[first].from
  return { change(text, from, text.tokens[last].to + 1, render(text, piece, from)) }
end

---Adds a field at the end of a table constructor.
---@param text lepida.studio.Text
---@param open integer the index of its brace
---@param piece lepida.inspect.Piece
---@return lepida.studio.Change[]
function text_edits.add_field(text, open, piece)
  local tokens, fields = text.tokens, syntax.fields(text.tokens, open)
  local close, final = tokens[tokens[open].close], fields[#fields]
  local previous = tokens[tokens[open].close - 1]
  local after = previous.to + 1
  local comma = final and tokens[final.last] == previous and "," or ""
  local indent = line_before(text, close.from)
  if indent:find "%S" then -- the brace does not start a line
    local padding = close.from == after and not final and " " or ""
    return { change(text, after, after, comma .. " " .. render(text, piece, after) .. padding) }
  end
  local at = close.from - #indent
  local inner = final and line_before(text, tokens[final.first].from):match "^[ \t]*" or ""
  inner = #inner > #indent and inner or indent .. "  "
  local line = change(text, at, at, inner .. layout.render(piece, COLUMNS, inner) .. ",\n")
  return comma == "" and { line } or { change(text, after, after, comma), line }
end

---Removes a field and its separator, and its line if nothing else is on that.
---@param text lepida.studio.Text
---@param field lepida.studio.Field
---@return lepida.studio.Change[]? changes nil if a comment is in the way
function text_edits.remove_field(text, field)
  local tokens, first, last = text.tokens, field.first, field.last
  local has_separator = tokens[last + 1].text ~= "}"
  last = has_separator and last + 1 or last
  if syntax.has_comment(tokens, first, last) then
    return nil
  end
  local from, to = tokens[first].from, select(2, text.source:find("^[ \t]*", tokens[last].to + 1))
  local before, line_end = line_before(text, from), select(2, text.source:find("^\r?\n", to + 1))
  if line_end and not before:find "%S" then
    from, to = from - #before, line_end
  elseif line_end then
    from = from - #before:match "[ \t]*$"
  elseif not has_separator and tokens[first - 1].line == tokens[first].line
    and not tokens[first].follows_comment then
    local is_only = tokens[first - 1].text == "{"
    from, to = tokens[first - 1].to + (is_only and 1 or 0), is_only and to or tokens[last].to
  end
  return { change(text, from, to + 1, "") }
end

---Returns a name that the script does not use.
---@param text lepida.studio.Text
---@param stem string
---@return string
function text_edits.free_name(text, stem)
  local used, name, count = {}, stem, 1
  for i, token in ipairs(text.tokens) do
    local before = syntax.text(text.tokens, i - 1)
    used[token.text] = used[token.text] or before ~= "." and before ~= ":"
  end
  while used[name] do
    count = count + 1
    name = ("%s_%d"):format(stem, count)
  end
  return name
end

---Returns the expression by which the script can reach the `lepida` module.
---@param text lepida.studio.Text
---@return string
function text_edits.module_name(text)
  local tokens = text.tokens
  for i, token in ipairs(tokens) do
    local is_call = syntax.text(tokens, i + 1) == "("
    local module = token.text == "require" and syntax.text(tokens, is_call and i + 2 or i + 1)
    if module and module:find "^.lepida.$" and i > 2 and tokens[i - 1].text == "="
      and syntax.text(tokens, i - 3) ~= "," and syntax.text(tokens, i - 3) ~= "."
      and syntax.text(tokens, is_call and i + 4 or i + 2) ~= "." then
      return tokens[i - 2].text
    end
  end
  return 'require("lepida")'
end

---Returns the name of the variable that a `return` gives, if it gives just that.
---@param tokens lepida.studio.Token[]
---@param index integer the index of its keyword
---@param last integer that of its last token
---@return string?
local function returned_name(tokens, index, last)
  local first = index + 1
  last = tokens[last].text == ";" and last - 1 or last
  while tokens[first].text == "(" and tokens[first].close == last do
    first, last = first + 1, last - 1
  end
  return first == last and tokens[last].kind == "name" and tokens[last].text or nil
end

---Adds statements before the `return` that gives the script's scene.
---@param text lepida.studio.Text
---@param index? integer that of the keyword, if the script has been run; by default the last one's
---@param write fun(scene: string): string gives whole lines, from the name of the scene's variable
---@return lepida.studio.Change[]
function text_edits.add_statements(text, index, write)
  local tokens = text.tokens
  index = index or table.remove(syntax.returns(tokens)) or #tokens
  local last = syntax.return_end(tokens, index)
  if last == index or tokens[index + 1].text == ";" then
    errors.raise "the script must end with `return scene`"
  end
  local keyword, name = tokens[index], returned_name(tokens, index, last)
  local before = line_before(text, keyword.from)
  local indent = before:match "^[ \t]*"
  local function indented(lines)
    return (lines:gsub("[^\n]+", indent .. "%0"))
  end
  if name and before:find "%S" then
    local at, lines = keyword.from - #before:match "[ \t]*$", indented(write(name))
    return { change(text, at, keyword.from, "\n" .. lines .. indent) }
  elseif name then
    -- They go above the blank line that usually comes before the `return`.
    local at = keyword.from - #before
    local above = line_before(text, at - 1)
    at = not above:find "%S" and math.max(at - 1 - #above, 1) or at
    return { change(text, at, at, indented(write(name))) }
  end
  name = text_edits.free_name(text, "scene")
  local lines, at = indented(write(name) .. "return " .. name), tokens[last].to + 1
  if last == #tokens then -- any comments stay where they are
    lines, at = (text.source:find "\n$" and "" or "\n") .. lines .. "\n", #text.source + 1
  else
    lines = "\n" .. lines
  end
  return {
    change(text, keyword.from, keyword.to + 1, ("local %s ="):format(name)),
    change(text, at, at, lines),
  }
end

return text_edits
