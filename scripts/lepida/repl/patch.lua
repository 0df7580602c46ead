-- Writes edits as the Lua that makes them again, at the end of the scene's script.
local layout = require "lepida.repl.layout"
local lepida = require "lepida"
local literal = require "lepida.repl.literal"
local origins = require "lepida.repl.origins"
local places = require "lepida.repl.places"
local show = require "lepida.repl.show"
local values = require "lepida.repl.values"

local patch = {}

local COLUMNS = 100

---@class lepida.repl.Patch
---@field edits lepida.repl.Edits
---@field present table<any, lepida.repl.Place> what the scene holds now
---@field style lepida.repl.Style
---@field head string[] locals that must be taken before anything changes
---@field body string[]
---@field names table<any, string> of the values that are in locals
---@field counts table<string, integer> of the locals with each stem
---@field stale table<string, boolean> paths that the body has made lead elsewhere
---@field uses table<any, integer> of each new object
---@field shared table<any, integer> the `uses` of a first pass
local Patch = {}
Patch.__index = Patch

---@param piece lepida.repl.Piece
function Patch:write(piece)
  self.body[#self.body + 1] = layout.render(piece, COLUMNS)
end

---@param value any
---@return string
function Patch:name(value)
  local description = type(value) == "userdata" and lepida.describe(value)
  local stem = description and description.name:match "[%a_][%w_]*$" or "value"
  self.counts[stem] = (self.counts[stem] or 0) + 1
  self.names[value] = ("%s_%d"):format(stem, self.counts[stem])
  return self.names[value]
end

---@param path string
---@return boolean
function Patch:is_stale(path)
  for boundary in (path .. "."):gmatch "()[.[]" do
    if self.stale[path:sub(1, boundary - 1)] then
      return true
    end
  end
  return false
end

---An expression for something that the script made.
---@param value any
---@return string
function Patch:reach(value)
  local path = self.edits.places[value].path
  if not self.names[value] and self:is_stale(path) then
    self.head[#self.head + 1] = ("local %s = %s"):format(self:name(value), path)
  end
  return self.names[value] or path
end

---@param value any
---@return lepida.repl.Piece
function Patch:value(value)
  local kind = values.kind(value)
  if self.edits.places[value] and kind ~= "group" then
    return self:reach(value)
  elseif self.names[value] then
    self.uses[value] = self.uses[value] + 1
    return self.names[value]
  end
  local is_own_effect = kind == "effect" and not values.constructor(lepida.describe(value).name)
  local piece = not is_own_effect and literal.write(value, self.style)
  if not piece then
    local what = is_own_effect and show.brief(value, COLUMNS) or show.summary(value)
    return { comment = what .. " was made at the prompt, and cannot be written" }
  elseif values.is_record(value) then
    self.uses[value] = (self.uses[value] or 0) + 1
    if kind ~= "group" and (self.shared[value] or 0) > 1 then
      self:write(layout.prefix(("local %s = "):format(self:name(value)), piece))
      return self.names[value]
    end
  end
  return piece
end

---@param owner any
---@param suffix string such as `.custom.phase`
---@param value any
function Patch:assign(owner, suffix, value)
  self:write(layout.prefix(self:reach(owner) .. suffix .. " = ", self:value(value)))
  self.stale[self.edits.places[owner].path .. suffix] = true
end

---Whether setting and clearing items one by one gives the keys in this order, on which a swarm's
---hash depends. A new key goes last.
---@param keys any[]
---@param items table
---@param loaded { items: table, keys: any[] }
---@return boolean
local function can_change_in_place(keys, items, loaded)
  local kept = 0
  for _, key in ipairs(loaded.keys) do
    if items[key] ~= nil and key == keys[kept + 1] then
      kept = kept + 1
    elseif items[key] ~= nil or type(key) == "number" then
      return false
    end
  end
  return true
end

---@param owner any
---@param field string
---@param items table
---@param keys any[]
function Patch:assign_collection(owner, field, items, keys)
  local loaded, suffix = self.edits.places[owner].collections[field], literal.index(field)
  local written = loaded.items
  if not can_change_in_place(keys, items, loaded) then
    -- A table is stored in the order of its keys, so any that are out of order must follow it.
    written = {}
    for i, key in ipairs(keys) do
      if i > 1 and key < keys[i - 1] then
        break
      end
      written[key] = items[key]
    end
    self:assign(owner, suffix, written)
  end
  for _, key in ipairs(values.keys(written)) do
    if items[key] == nil then
      self:assign(owner, suffix .. literal.index(key), nil)
    end
  end
  for _, key in ipairs(keys) do
    if items[key] ~= written[key] then
      self:assign(owner, suffix .. literal.index(key), items[key])
    end
  end
end

---@param owner any
---@param field string
function Patch:assignment(owner, field)
  local value, keys = origins.field(self.edits.scene, owner, field)
  if keys then
    return self:assign_collection(owner, field, value, keys)
  end
  self:assign(owner, literal.index(field), value)
  local path = self.edits.places[owner].path
  if field == "name" and values.kind(owner) == "node" then
    self.stale[path] = self.stale[path] or path:find "^scene:find" ~= nil
    self.stale[value and places.by_name(value) or ""] = true
  end
end

---@param node lepida.Node
function Patch:add(node)
  local piece = layout.prefix("scene:add(", self:value(node))
  if type(piece) == "string" then
    return self:write(piece .. ")")
  end
  piece.close = piece.close .. ")"
  self:write(piece)
end

---@param node lepida.Node one of the script's
function Patch:remove(node)
  self:write(("scene:remove(%s)"):format(self:reach(node)))
end

function Patch:nodes()
  local loaded, stays, swarms = {}, {}, self.edits.swarms
  for _, member in ipairs(self.edits.cast) do
    loaded[member.node] = member.order
  end
  for _, member in ipairs((places.cast(self.edits.scene))) do
    local node = member.node
    stays[node] = true
    -- A swarm draws its random numbers by its place among all that were ever added.
    for _ = swarms + 2, member.ordinal do
      self:write "scene:remove(scene:add(lepida.particles {})) -- keeps the next swarm's randomness"
    end
    swarms = math.max(swarms, member.ordinal)
    if loaded[node] and loaded[node] ~= member.order then
      self.stale[self.edits.places[node].path], self.stale["scene:nodes()"] = true, true
      self:remove(node)
    end
    if loaded[node] ~= member.order then
      self:add(node)
    end
  end
  -- From the last, so that no removal moves a node that is still to be removed.
  for i = #self.edits.cast, 1, -1 do
    if not stays[self.edits.cast[i].node] then
      self:remove(self.edits.cast[i].node)
    end
  end
end

---@param assignments lepida.repl.Assignment[]
function Patch:admit_omissions(assignments)
  for _, assignment in ipairs(assignments) do
    local owner = assignment.owner
    if self.present[owner] and not self.edits.places[owner] and not self.uses[owner] then
      local path = self.present[owner].path .. literal.index(assignment.field)
      local value = show.brief(owner[assignment.field], COLUMNS)
      local text = "%s = %s cannot be written: a callback has put its owner there"
      self:write { comment = text:format(path, value) }
    end
  end
  for _, entry in ipairs(self.edits.commands) do
    self:write { comment = "This call is not an edit, and cannot be written:" }
    for line in entry:gmatch "[^\r\n]+" do
      self:write { comment = "  " .. line }
    end
  end
end

---@param edits lepida.repl.Edits
---@param shared table<any, integer>
---@return lepida.repl.Patch
local function compose(edits, shared)
  local self = setmetatable({ edits = edits, shared = shared, head = {}, body = {} }, Patch)
  self.names, self.counts, self.stale, self.uses = {}, {}, {}, {}
  self.present = setmetatable(places.now(edits.scene), { __index = places.at_start(edits.scene) })
  self.style = {
    exact = true,
    inner = function(value)
      return self:value(value)
    end,
  }
  -- An object that was made at the prompt is written as it is now, with its edits in it.
  local assignments = edits:in_order()
  for _, assignment in ipairs(assignments) do
    if edits.places[assignment.owner] and self.present[assignment.owner] then
      self:assignment(assignment.owner, assignment.field)
    end
  end
  self:nodes()
  self:admit_omissions(assignments)
  return self
end

---@param edits lepida.repl.Edits
---@return string? lua nil if nothing has changed
function patch.write(edits)
  if values.kind(edits.scene) == "closed" then
    return nil
  end
  -- Only a first pass can tell which new objects are used twice, and so need a local.
  local written = compose(edits, compose(edits, {}).uses)
  local lines = table.move(written.body, 1, #written.body, #written.head + 1, written.head)
  return lines[1] and table.concat(lines, "\n")
end

return patch
