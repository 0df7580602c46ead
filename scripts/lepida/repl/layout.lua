-- Lays nested tables out as Lua: on one line where they fit, and otherwise an item to a line.
local layout = {}

---@class lepida.repl.Block
---@field [integer] lepida.repl.Piece its items
---@field open string such as `size = lepida.curve {`
---@field close string

---@class lepida.repl.Comment
---@field comment string

---@alias lepida.repl.Piece string|lepida.repl.Block|lepida.repl.Comment

---@param text string
---@return integer characters
function layout.width(text)
  return utf8.len(text) or #text
end

---@param text string
---@param piece lepida.repl.Piece which is changed
---@return lepida.repl.Piece
function layout.prefix(text, piece)
  if type(piece) == "string" then
    return text .. piece
  elseif piece.comment then
    return { comment = text .. piece.comment }
  end
  piece.open = text .. piece.open
  return piece
end

---@param piece lepida.repl.Piece
---@return string? line nil if there is a comment in it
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

---@param piece lepida.repl.Piece
---@param columns integer
---@param indent? string of the line that it starts on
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
    -- A long list of plain values reads better as a paragraph.
    local joined = lines[#lines] .. " " .. text
    if tonumber(item) and tonumber(piece[i - 1]) and #joined < columns then
      lines[#lines] = joined
    else
      lines[#lines + 1] = inner .. text
    end
  end
  return table.concat(lines, "\n") .. "\n" .. indent .. piece.close
end

---Fills lines with the words.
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
