-- Finds and runs scene scripts.
local compat = require "lepida.compat"
local errors = require "lepida.errors"
local filesystem = require "lepida.filesystem"
local tables = require "lepida.tables"

local scenes = {}

---The bundled examples, simplest first.
scenes.examples = {
  "torus", "ripple", "butterfly", "detail", "swarm", "flag", "fish", "dissolve",
  "fountain", "fireflies", "fireworks", "leaves", "perching", "formation", "meadow", "closeup",
  "storm",
}

---@param name string a path, or the name of an example
---@param data string the folder that holds examples/
---@return string path
function scenes.find(name, data)
  local kind, cause = filesystem.kind(name)
  if kind == "file" or kind == "stream" then
    return name
  elseif tables.set(scenes.examples)[name] then
    return ("%s/examples/%s.lua"):format(data, name)
  end
  cause = cause or kind == "folder" and "Is a directory" or "No such file or directory"
  error(("%s: %s; it is not one of the examples either: %s"):format(name, cause,
    table.concat(scenes.examples, ", ")), 0)
end

---Returns a scene's file name without its folder and extension, for naming output files.
---@param path string
---@return string
function scenes.name(path)
  return (filesystem.name(path):gsub("%.[Ll][Uu][Aa]$", ""))
end

---Moves a folder to the front of `package.path`, without duplicating it.
---@param folder string
local function prepend_module_path(folder)
  local templates = ("%s?.lua;%s?/init.lua;"):format(folder, folder)
  local others = (";" .. package.path):gsub(";" .. templates:gsub("%p", "%%%0"), ";")
  package.path = templates .. others:sub(2)
end

---Wraps script parameters to track which of them the script reads.
---@param parameters table<string, any>
---@return table proxy
---@return table<string, true> unread
local function track_reads(parameters)
  local unread = tables.set(tables.keys(parameters))
  local function read(_, name)
    unread[name] = nil
    return parameters[name]
  end
  local function read_next(proxy, last)
    local name = next(parameters, last)
    return name, name and read(proxy, name)
  end
  local metatable = { __index = read, __pairs = function(proxy) return read_next, proxy end }
  return setmetatable({}, metatable), unread
end

---Windows PowerShell writes UTF-16 by default, with a byte order mark.
---@param path string
---@return boolean
local function is_utf16(path)
  local file = filesystem.kind(path) == "file" and io.open(path, "rb")
  local mark = file and compat.using(file, function() return file:read(2) end)
  return mark == "\xFF\xFE" or mark == "\xFE\xFF"
end

---Runs a scene script. It can `require` the modules beside it.
---@param name string a path, or the name of an example
---@param data string the folder that holds examples/
---@param parameters? table<string, any> passed to the script as `...`; it must read them all
---@return lepida.Scene
function scenes.load(name, data, parameters)
  local path = scenes.find(name, data)
  local script, err = loadfile(path, "t")
  if not script then
    error(is_utf16(path) and path .. " is UTF-16 text; save it as UTF-8" or err, 0)
  end
  prepend_module_path(filesystem.folder(path))
  local proxy, unread = track_reads(parameters or {})
  local scene = script(proxy)
  if next(unread) then
    errors.raise("%s does not read the parameter '%s'", path, next(unread))
  elseif type(scene) ~= "userdata" or not tostring(scene):find "^lepida%.scene:" then
    errors.raise("%s must end with `return scene`, but it returns %s", path, scene)
  end
  return scene
end

return scenes
