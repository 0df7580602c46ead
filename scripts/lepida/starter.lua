-- `lepida new`: copies scripts/starter/, and fills in the paths of this installation.
local compat = require "lepida.compat"
local errors = require "lepida.errors"
local filesystem = require "lepida.filesystem"
local json = require "dkjson"
local tables = require "lepida.tables"

local starter = {}

local FILES = {
  "scene.lua", "spec/scene_spec.lua", "spec/pictures/scene.png", "spec/pictures/.gitignore",
  ".busted", ".luarc.json",
}

local NEXT_STEPS = [[
Wrote a scene, its spec and editor settings in %s. Next:

  cd %s
  lepida run scene.lua     # play it; it reloads when you save
  lepida repl scene.lua    # tune it at a prompt
  busted                   # test it]]

-- cmd.exe and PowerShell share no way to quote every name, nor to write a comment.
local NEXT_STEPS_ON_WINDOWS = [[
Wrote a scene, its spec and editor settings in %s. Next, in that folder:

  To play it, reloading when you save:  lepida run scene.lua
  To tune it at a prompt:               lepida repl scene.lua
  To test it, with busted installed:    busted

If `lepida` is not found there, add the folder of lepida.exe to your PATH.]]

---@param from string
---@param to string
---@param replacements? table<string, string> the text that replaces each "@NAME@"
local function copy(from, to, replacements)
  local bytes = assert(compat.using(assert(io.open(from, "rb")), function(source)
    return source:read "a"
  end))
  filesystem.make_parents(to)
  local target = assert(io.open(to, "wb"))
  local written, err = target:write(replacements and bytes:gsub('"@([%u_]+)@"', replacements)
    or bytes)
  local closed, close_err = target:close()
  if not (written and closed) then
    errors.raise("%s: %s", to, err or close_err)
  end
end

---Writes a new project. Raises, and writes nothing, if any of its files already exists.
---@param dir string created if it is missing
---@param data string the folder that holds starter/ and types/
function starter.write(dir, data)
  if dir == "" then
    errors.raise "the folder's name is empty; for the current folder, use `lepida new .`"
  end
  local existing = tables.map(FILES, function(name)
    return filesystem.exists(dir .. "/" .. name) and name or nil
  end)
  if #existing > 0 then
    errors.raise("'%s' already has %s, so nothing was written", dir, table.concat(existing, ", "))
  end
  local module = assert(package.searchpath("lepida", package.cpath))
  local replacements = {
    [".busted"] = {
      LUA = compat.is_luajit and '"luajit"' or '"lua5.4"',
      MODULE_PATH = ("%q"):format((module:gsub("lepida(%.%w+)$", "?%1"))),
    },
    [".luarc.json"] = {
      RUNTIME = compat.is_luajit and '"LuaJIT"' or '"Lua 5.4"',
      TYPES = json.encode(data .. "/types"),
      DATA = json.encode(data),
    },
  }
  for _, name in ipairs(FILES) do
    copy(data .. "/starter/" .. name, dir .. "/" .. name, replacements[name])
  end
  print(filesystem.is_windows and NEXT_STEPS_ON_WINDOWS:format(dir)
    or NEXT_STEPS:format(dir, filesystem.quote(dir)))
end

return starter
