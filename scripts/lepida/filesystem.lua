-- Path and folder operations that standard Lua lacks.
local errors = require "lepida.errors"
local native = require "lepida.os"

local filesystem = {}

---@type boolean
filesystem.is_windows = package.config:sub(1, 1) == "\\"

---Returns a path's folder with its last separator, or "" if it has none, and then the name.
---@type fun(path: string): string, string
filesystem.split = native.split

---Returns whether a path starts at a root or a drive, so that it cannot follow a folder's.
---@type fun(path: string): boolean
filesystem.has_root = native.has_root

---Returns what is at a path, or nil and the cause if that cannot be told.
---@type fun(path: string): ("missing"|"folder"|"file"|"stream")?, string?
filesystem.kind = native.kind

---Raises unless a file can be saved at this path. Nothing is written.
---@type fun(path: string)
filesystem.check_writable = native.check_writable

---Returns a path's folder with its last separator, to which a name can be appended.
---@param path string
---@return string
function filesystem.folder(path)
  local folder = native.split(path)
  return folder == "" and "./" or folder
end

---@param path string
---@return string
function filesystem.name(path)
  return (select(2, native.split(path)))
end

---Quotes a path as one word for a POSIX shell, which no program takes for an option.
---@param path string
---@return string
function filesystem.quote(path)
  local word = path:gsub("^%-", "./-")
  return word:find "^[%w_./-]+$" and word or "'" .. word:gsub("'", [['\'']]) .. "'"
end

---Creates the folders that lead to a file.
---@param path string
function filesystem.make_parents(path)
  local folder = native.split(path)
  if folder == "" or native.kind(folder) == "folder" then
    return
  end
  -- A root, such as a drive that does not exist, is its own folder.
  if folder ~= path or path:find "[/\\]$" then
    filesystem.make_parents(folder:sub(1, -2))
  end
  native.create_folder(folder)
end

---Returns whether a file or folder exists. Raises on any error other than "not found".
---@param path string
---@return boolean
function filesystem.exists(path)
  local kind, cause = native.kind(path)
  if not kind then
    errors.raise("%s: %s", path, cause)
  end
  return kind ~= "missing"
end

return filesystem
