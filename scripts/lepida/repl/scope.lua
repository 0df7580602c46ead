-- Compiles REPL entries so that a top-level `local` in one entry stays in scope in the next.
--
-- Each entry gets an epilogue that creates a closure for every name in it. A closure that captured
-- a local is joined to later entries with `debug.upvaluejoin`, so they all share one variable.
local compat = require "lepida.compat"
local tables = require "lepida.tables"
local values = require "lepida.inspect.values"

local scope = {}

---@class lepida.repl.Scope
---@field globals table the REPL's own globals, which scene scripts do not see
---@field setters table<string, function> for names that stand for outside state, such as `scene`
---@field locals table<string, function> closures whose first upvalue is the variable
local Scope = {}
Scope.__index = Scope

---@param globals table
---@param setters table<string, function>
---@return lepida.repl.Scope
function scope.new(globals, setters)
  return setmetatable({ globals = globals, setters = setters, locals = {} }, Scope)
end

---@param text string
---@return string[]
local function names_in(text)
  local names = {}
  for word in text:gmatch "[%w_]+" do
    names[word] = values.is_name(word) and word ~= "_ENV" or nil
  end
  return tables.keys(names)
end

---Stores the locals that an entry declared.
---@param readers table<string, function> for each name, a closure that returns its value
function Scope:capture_locals(readers)
  for name, reader in pairs(readers) do
    local upvalue = debug.getupvalue(reader, 1)
    local is_global = upvalue == "_ENV" or compat.is_luajit and not upvalue
    if not is_global and self.setters[name] then
      self.setters[name](reader())
    elseif upvalue == name then
      self.locals[name] = reader
    elseif not upvalue and not is_global then -- the compiler has folded a <const>
      local value = reader()
      self.locals[name] = function() return value end
    end
  end
end

---Compiles code with the stored locals in scope and the epilogue appended.
---@param code string known to be valid Lua
---@param chunk_name string
---@return function?
---@return string? err
function Scope:wrap(code, chunk_name)
  local declared, readers = { "_CAPTURE" }, {}
  for i, name in ipairs(names_in(code)) do
    declared[#declared + 1] = self.locals[name] and name or nil
    readers[i] = ("%s = function() return %s end"):format(name, name)
  end
  local names = table.concat(declared, ", ")
  local head = ("local %s = ...; return function(...) %s\n"):format(names, code)
  local tail = ("do _CAPTURE { %s } end end"):format(table.concat(readers, ", "))
  local factory, err = load(head .. tail, chunk_name, "t", self.globals)
  if not factory then -- nothing can follow a `return`
    factory, err = load(head .. "end", chunk_name, "t", self.globals)
  end
  if not factory then
    return nil, err
  end
  local chunk = factory(function(found) self:capture_locals(found) end)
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
---@return string? err
---@return boolean? is_unfinished whether more lines could complete the entry
function Scope:compile(text, name, first_line)
  local chunk_name, padding = "=" .. name, ("\n"):rep(first_line - 1)
  local err, is_unfinished
  for _, code in ipairs { padding .. "return " .. text, padding .. text } do
    local chunk, syntax_error = load(code, chunk_name, "t")
    if chunk then
      return self:wrap(code, chunk_name)
    end
    -- `load` gives no error code, so look for "<eof>" as the standard interpreter does.
    -- A quoted string continues on the next line only after a backslash.
    err = syntax_error or ""
    local is_broken_string = err:find "unfinished string" and not text:find "\\z?$"
    is_unfinished = is_unfinished or err:find "<eof>'?$" ~= nil and not is_broken_string
  end
  return nil, err, is_unfinished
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

---Returns every variable's value by name, falling back to Lua's own globals.
---@return table<string, any>
function Scope:variables()
  local variables = setmetatable({}, { __index = _G })
  for name, value in pairs(self.globals) do
    variables[name] = value
  end
  for name in pairs(self.setters) do
    variables[name] = self.globals[name]
  end
  for name, reader in pairs(self.locals) do
    variables[name] = reader()
  end
  return variables
end

return scope
