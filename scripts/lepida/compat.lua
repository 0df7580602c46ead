-- What Lua 5.4 and LuaJIT spell differently, for code that runs on both. It changes no global.
-- luacheck: std max
local compat = {}

---Whether the interpreter is LuaJIT.
---@type boolean
compat.is_luajit = _VERSION == "Lua 5.1"

---The interpreter's name and version, such as "Lua 5.4".
---@type string
compat.version = compat.is_luajit and require("jit").version or _VERSION

---`table.pack`
---@param ... any
---@return table
function compat.pack(...)
  return { n = select("#", ...), ... }
end

local unpack_table = table.unpack or unpack ---@diagnostic disable-line: deprecated

---`table.unpack`, which also takes a vector, a colour or one of Lepida's lists.
---@param list any
---@param first? integer
---@param last? integer
---@return any ...
function compat.unpack(list, first, last)
  first, last = first or 1, last or #list
  if type(list) == "table" then
    return unpack_table(list, first, last)
  end
  local copy = {}
  for i = first, last do
    copy[i] = list[i]
  end
  return unpack_table(copy, first, last)
end

---Returns a whole number as an integer, where Lua has those. Returns nil for any other value.
---@param value any
---@return integer?
function compat.tointeger(value)
  local fits = type(value) == "number" and -2 ^ 63 <= value and value < 2 ^ 63
  return fits and value % 1 == 0 and math.floor(value) or nil
end

-- The well-formed sequences, from table 3-7 of the Unicode Standard.
local UTF8_SEQUENCES = {
  "^[^\x80-\xFF]", "^[\xC2-\xDF][\x80-\xBF]", "^\xE0[\xA0-\xBF][\x80-\xBF]",
  "^[\xE1-\xEC\xEE\xEF][\x80-\xBF][\x80-\xBF]", "^\xED[\x80-\x9F][\x80-\xBF]",
  "^\xF0[\x90-\xBF][\x80-\xBF][\x80-\xBF]", "^[\xF1-\xF3][\x80-\xBF][\x80-\xBF][\x80-\xBF]",
  "^\xF4[\x80-\x8F][\x80-\xBF][\x80-\xBF]",
}

---Returns the number of characters, or nil if the text is not valid UTF-8.
---@param text string
---@return integer?
function compat.utf8_length(text)
  if not text:find "[\x80-\xFF]" then
    return #text
  end
  local count, at = 0, 1
  while at <= #text do
    local last
    for _, sequence in ipairs(UTF8_SEQUENCES) do
      last = last or select(2, text:find(sequence, at))
    end
    if not last then
      return nil
    end
    count, at = count + 1, last + 1
  end
  return count
end

---Returns the list of `require`'s searchers.
---@return function[]
function compat.searchers()
  return package.searchers or package.loaders ---@diagnostic disable-line: deprecated
end

---The angle of the point (x, y). LuaJIT's `math.atan` ignores a second argument.
---@type fun(y: number, x: number): number
compat.atan2 = math.atan2 or math.atan ---@diagnostic disable-line: deprecated

local function close_and_return(resource, ok, ...)
  if type(resource) == "function" then
    resource()
  elseif resource then
    resource:close()
  end
  if not ok then
    error(..., 0)
  end
  return ...
end

---Returns `body(resource)`, and closes the resource afterwards, even if that raised. This does the
---job of a `<close>` variable.
---@param resource any anything with a `close` method, or a function to call, or nil
---@param body function
---@return any ...
function compat.using(resource, body)
  return close_and_return(resource, pcall(body, resource))
end

return compat
