-- Compiles entries so that a top-level `local` of one is in scope in the next.
--
-- An entry ends by handing over a closure for each name in it. Those that have caught a local give
-- it to later entries by `debug.upvaluejoin`, so old functions and new lines share one variable.
local values = require "lepida.repl.values"

local scope = {}

---@class lepida.repl.Scope
---@field globals table the prompt's own, which scripts do not see
---@field bound table<string, function> names that stand for state outside, with their setters
---@field locals table<string, function> closures whose first upvalue is the variable
local Scope = {}
Scope.__index = Scope

---@param globals table
---@param bound table<string, function>
---@return lepida.repl.Scope
function scope.new(globals, bound)
  return setmetatable({ globals = globals, bound = bound, locals = {} }, Scope)
end

---@param text string
---@return string[]
local function names_in(text)
  local names = {}
  for word in text:gmatch "[%w_]+" do
    names[word] = values.is_name(word) and word ~= "_ENV" or nil
  end
  return values.keys(names)
end

---@param readers table<string, function>
function Scope:keep(readers)
  for name, reader in pairs(readers) do
    local upvalue = debug.getupvalue(reader, 1)
    if upvalue ~= "_ENV" and self.bound[name] then
      self.bound[name](reader())
    elseif upvalue == name then
      self.locals[name] = reader
    elseif not upvalue then -- the compiler has folded a <const>
      local value = reader()
      self.locals[name] = function()
        return value
      end
    end
  end
end

---@param code string which is known to compile
---@param chunk_name string
---@return function?
---@return string? problem
function Scope:enclose(code, chunk_name)
  local declared, readers = { "_KEEP" }, {}
  for i, name in ipairs(names_in(code)) do
    declared[#declared + 1] = self.locals[name] and name or nil
    readers[i] = ("%s = function() return %s end"):format(name, name)
  end
  local names = table.concat(declared, ", ")
  local head = ("local %s = ...; return function(...) %s\n"):format(names, code)
  local tail = (";_KEEP { %s } end"):format(table.concat(readers, ", "))
  local maker, problem = load(head .. tail, chunk_name, "t", self.globals)
  if not maker then -- nothing can follow a `return`
    maker, problem = load(head .. "end", chunk_name, "t", self.globals)
  end
  if not maker then
    return nil, problem
  end
  local chunk = maker(function(found)
    self:keep(found)
  end)
  for i = 1, debug.getinfo(chunk, "u").nups do
    local holder = self.locals[debug.getupvalue(chunk, i)]
    if holder then
      debug.upvaluejoin(chunk, i, holder, 1)
    end
  end
  return chunk
end

---Compiles an entry as an expression if it is one, and otherwise as statements.
---@param text string
---@param name string for messages
---@param first_line integer
---@return function? chunk
---@return string? problem
---@return boolean? is_unfinished more lines could mend it
function Scope:compile(text, name, first_line)
  local chunk_name, padding = "=" .. name, ("\n"):rep(first_line - 1)
  local problem, is_unfinished
  for _, code in ipairs { padding .. "return " .. text, padding .. text } do
    local plain, complaint = load(code, chunk_name, "t")
    if plain then
      return self:enclose(code, chunk_name)
    end
    problem = complaint or ""
    -- A quoted string goes on in the next line only after a backslash.
    local is_hopeless = problem:find "unfinished string" and not text:find "\\z?$"
    is_unfinished = is_unfinished or problem:find "<eof>$" ~= nil and not is_hopeless
  end
  return nil, problem, is_unfinished
end

---@param name string
---@param value any
function Scope:set(name, value)
  if self.locals[name] then
    debug.setupvalue(self.locals[name], 1, value)
  else
    self.globals[name] = value
  end
end

---Every variable's value by name, with Lua's own globals behind them.
---@return table<string, any>
function Scope:variables()
  local variables = setmetatable({}, { __index = _G })
  for name, value in pairs(self.globals) do
    variables[name] = value
  end
  for name in pairs(self.bound) do
    variables[name] = self.globals[name]
  end
  for name, reader in pairs(self.locals) do
    variables[name] = reader()
  end
  return variables
end

return scope
