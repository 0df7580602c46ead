-- Reports the files that scripts read and write with standard Lua, by wrapping its functions.
local compat = require "lepida.compat"
local files = require "lepida.player.files"

local file_access = {}

---@alias lepida.FileObserver fun(path: string, is_written: boolean)

---@type lepida.FileObserver?
local observer

---Each entry is a table, a function's name, and what gives the path and whether it is written.
local FUNCTIONS = {
  { _G, "dofile" },
  { _G, "loadfile" },
  { io, "lines" },
  { io, "input" },
  { io, "open", function(path, mode) return path, tostring(mode):find "[wa+]" ~= nil end },
  { io, "output", function(path) return path, true end },
  { os, "remove", function(path) return path, true end },
  { os, "rename", function(_, path) return path, true end },
}

local is_wrapped = false

-- The wrappers stay in place, because scripts keep these functions in locals.
local function wrap_functions()
  for _, entry in ipairs(FUNCTIONS) do
    local library, name, describe = compat.unpack(entry)
    library[name] = files.wrap(library[name], function(...)
      local path, is_written = ..., false
      if describe then
        path, is_written = describe(...)
      end
      if observer and type(path) == "string" then
        observer(path, is_written)
      end
    end)
  end
end

---Calls `callback` before each access to a file, until the result is called.
---@param callback lepida.FileObserver
---@return function
function file_access.observe(callback)
  if not is_wrapped then
    is_wrapped = true
    wrap_functions()
  end
  local previous = observer
  observer = callback
  return function() observer = previous end
end

return file_access
