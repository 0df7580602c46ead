-- Path and folder operations that standard Lua lacks.
local native = require "lepida.film.native"

local filesystem = {}

---Quotes a path as one shell word that no program takes for an option.
---@param path string
---@return string
function filesystem.quote(path)
  local word = path:gsub("^%-", "./-")
  return word:find "^[%w_./-]+$" and word or "'" .. word:gsub("'", [['\'']]) .. "'"
end

---Runs a shell command. LuaJIT does not give a pipe's exit status, so the shell prints it.
---@param command string
---@return boolean ok
---@return string output
function filesystem.run(command)
  local pipe, err = io.popen(command .. '; echo " $?"')
  if not pipe then
    return false, tostring(err)
  end
  local output, status = (pipe:read "a" or ""):match "^(.*) (%d+)\n$"
  pipe:close()
  return status == "0", output or ""
end

---Creates the folders that lead to a file.
---@param path string
function filesystem.make_parents(path)
  local folder = path:match "^.*/" or "."
  local ok, output = filesystem.run(("mkdir -p %s 2>&1"):format(filesystem.quote(folder)))
  if not ok then
    error(output:match "^(.-)\n?$", 0)
  end
end

---Returns whether a file or folder exists. Raises on any error other than "not found".
---@param path string
---@return boolean
function filesystem.exists(path)
  local ENOENT = 2
  local file, err, code = io.open(path)
  if file then
    file:close()
  elseif code ~= ENOENT then
    error(err, 0)
  end
  return file ~= nil
end

---Raises unless a file can be saved at this path. Nothing is written.
---@type fun(path: string)
filesystem.check_writable = native.check_writable

return filesystem
