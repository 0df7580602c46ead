-- Folders, which standard Lua can make only through the shell.
local folders = {}

---A path as one word of a shell command, which no program takes for an option.
---@param path string
---@return string
function folders.quote(path)
  local word = path:gsub("^%-", "./-")
  return word:find "^[%w_./-]+$" and word or "'" .. word:gsub("'", [['\'']]) .. "'"
end

---Makes the folders that lead to a file.
---@param path string
function folders.make_for(path)
  local folder = path:match "^.*/" or "."
  local mkdir = assert(io.popen(("mkdir -p %s 2>&1"):format(folders.quote(folder))))
  local complaint = mkdir:read "a"
  if not mkdir:close() then
    error(complaint:match "^(.-)\n?$", 0)
  end
end

---Whether there is anything at a path. Raises if that cannot be told.
---@param path string
---@return boolean
function folders.has(path)
  local ENOENT <const> = 2
  local file <close>, problem, code = io.open(path)
  if not file and code ~= ENOENT then
    error(problem, 0)
  end
  return file ~= nil
end

return folders
