-- `lepida new`: copies scripts/starter/, and fills in where Lepida is on this machine.
local folders = require "lepida.folders"

local starter = {}

local FILES = {
  "scene.lua",
  "spec/scene_spec.lua",
  "spec/pictures/scene.png",
  "spec/pictures/.gitignore",
  ".busted",
  ".luarc.json",
}

local NEXT = [[
Wrote a scene, its spec and editor settings in %s. Next:

  cd %s
  lepida run scene.lua     # play it; it reloads when you save
  lepida repl scene.lua    # tune it at a prompt
  busted                   # test it]]

---@param text string
---@return string
local function json_string(text)
  return '"' .. text:gsub('[%c"\\]', function(character)
    return ("\\u%04x"):format(character:byte())
  end) .. '"'
end

---@param data string
---@return table<string, table<string, string>> blanks for each file, the text for each "@NAME@"
local function find_blanks(data)
  local module = assert(package.searchpath("lepida", package.cpath))
  return {
    [".busted"] = { MODULE_PATH = ("%q"):format((module:gsub("lepida(%.%w+)$", "?%1"))) },
    [".luarc.json"] = { TYPES = json_string(data .. "/types"), DATA = json_string(data) },
  }
end

---@param dir string
local function refuse_to_overwrite(dir)
  local taken = {}
  for _, name in ipairs(FILES) do
    if folders.has(dir .. "/" .. name) then
      table.insert(taken, name)
    end
  end
  if #taken > 0 then
    error(("'%s' already has %s, so nothing was written"):format(dir, table.concat(taken, ", ")), 0)
  end
end

---@param from string
---@param to string
---@param blanks? table<string, string>
local function copy(from, to, blanks)
  local source <close> = assert(io.open(from, "rb"))
  local bytes = assert(source:read "a")
  folders.make_for(to)
  local target = assert(io.open(to, "wb"))
  local written, problem = target:write(blanks and bytes:gsub('"@([%u_]+)@"', blanks) or bytes)
  local closed, late_problem = target:close()
  if not (written and closed) then
    error(("%s: %s"):format(to, problem or late_problem), 0)
  end
end

---Writes a new project, unless any of its files is there already.
---@param dir string is made if need be
---@param data string the folder that holds starter/ and types/
function starter.write(dir, data)
  if dir == "" then
    error("the folder's name is empty; for the current one, say `lepida new .`", 0)
  end
  refuse_to_overwrite(dir)
  local blanks = find_blanks(data)
  for _, name in ipairs(FILES) do
    copy(data .. "/starter/" .. name, dir .. "/" .. name, blanks[name])
  end
  print(NEXT:format(dir, folders.quote(dir)))
end

return starter
