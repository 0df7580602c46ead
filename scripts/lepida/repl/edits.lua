-- Keeps what has been changed at the prompt since a scene was loaded.
local places = require "lepida.repl.places"

local edits = {}

local CHANGING_METHODS = {
  "emit", "set", "set_all", "kill", "clear", "play", "stop", "startle", "at", "on_step",
  "on_events", "cancel",
}

---@class lepida.repl.Assignment
---@field owner any
---@field field string
---@field turn integer

---@class lepida.repl.Edits
---@field scene lepida.Scene
---@field places table<any, lepida.repl.Place> as the script left them
---@field cast lepida.repl.Member[] likewise
---@field swarms integer that the script had added
---@field assignments table<any, table<string, lepida.repl.Assignment>> the last to each field
---@field turns integer
---@field commands string[] entries that may have changed the scene in other ways
local Edits = {}
Edits.__index = Edits

---@param scene lepida.Scene
---@return lepida.repl.Edits
function edits.new(scene)
  local cast, swarms = places.cast(scene)
  return setmetatable({
    scene = scene,
    places = places.at_start(scene),
    cast = cast,
    swarms = swarms,
    assignments = {},
    turns = 0,
    commands = {},
  }, Edits)
end

---@param owner any
---@param field string
function Edits:note_assignment(owner, field)
  self.turns = self.turns + 1
  self.assignments[owner] = self.assignments[owner] or {}
  self.assignments[owner][field] = { owner = owner, field = field, turn = self.turns }
end

---Methods report nothing, so these are known only by their names.
---@param entry string Lua that has run
function Edits:note_entry(entry)
  for _, method in ipairs(CHANGING_METHODS) do
    if entry:find(":%s*" .. method .. "%s*[({]") then
      self.commands[#self.commands + 1] = entry
      break
    end
  end
end

---@return lepida.repl.Assignment[]
function Edits:in_order()
  local list = {}
  for _, fields in pairs(self.assignments) do
    for _, assignment in pairs(fields) do
      list[#list + 1] = assignment
    end
  end
  table.sort(list, function(a, b)
    return a.turn < b.turn
  end)
  return list
end

return edits
