-- Lays out nested tables as Lua source: on one line if they fit, otherwise one item per line.
local compat = require "lepida.compat"

local layout = {}

---@class lepida.inspect.Block
---@field [integer] lepida.inspect.Piece its items
---@field open string such as `size = lepida.curve {`
---@field close string

---@class lepida.inspect.Comment
---@field comment string

---@alias lepida.inspect.Piece string|lepida.inspect.Block|lepida.inspect.Comment

---@param text string
---@return integer characters
function layout.width(text)
  return compat.utf8_length(text) or #text
end

---@param text string
---@param piece lepida.inspect.Piece a block is modified in place
---@return lepida.inspect.Piece
function layout.prefix(text, piece)
  if type(piece) == "string" then
    return text .. piece
  elseif piece.comment then
    return { comment = text .. piece.comment }
  end
  piece.open = text .. piece.open
  return piece
end

---@param piece lepida.inspect.Piece
---@return string? line nil if the piece contains a comment
function layout.flat(piece)
  if type(piece) == "string" then
    return piece
  elseif piece.comment then
    return nil
  end
  local items = {}
  for i, item in ipairs(piece) do
    items[i] = layout.flat(item)
    if not items[i] then
      return nil
    end
  end
  local space = #items > 0 and piece.open:sub(-1) == "{" and " " or ""
  return piece.open .. space .. table.concat(items, ", ") .. space .. piece.close
end

---@param piece lepida.inspect.Piece
---@param columns integer
---@param indent? string the indentation of the line on which the piece starts
---@return string
function layout.render(piece, columns, indent)
  indent = indent or ""
  if type(piece) == "string" then
    return piece
  elseif piece.comment then
    return "-- " .. piece.comment:gsub("[\r\n]+", " ")
  end
  local line = layout.flat(piece)
  if line and (#piece == 0 or #indent + layout.width(line) < columns) then
    return line
  end
  local lines, inner = { piece.open }, indent .. "  "
  local is_call = piece.open:sub(-1) == "("
  for i, item in ipairs(piece) do
    local comma = (item.comment or is_call and i == #piece) and "" or ","
    local text = layout.render(item, columns, inner) .. comma
    -- Pack runs of numbers onto shared lines.
    local joined = lines[#lines] .. " " .. text
    if tonumber(item) and tonumber(piece[i - 1]) and #joined < columns then
      lines[#lines] = joined
    else
      lines[#lines + 1] = inner .. text
    end
  end
  return table.concat(lines, "\n") .. "\n" .. indent .. piece.close
end

---Joins words into lines shorter than `columns`.
---@param words string[]
---@param columns integer
---@param indent string
---@param gap string between words
---@return string
function layout.fill(words, columns, indent, gap)
  local lines = {}
  for _, word in ipairs(words) do
    local joined = lines[1] and lines[#lines] .. gap .. word
    if joined and layout.width(joined) < columns then
      lines[#lines] = joined
    else
      lines[#lines + 1] = indent .. word
    end
  end
  return table.concat(lines, "\n")
end

return layout
