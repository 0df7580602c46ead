-- Writes an edit log as Lua source that repeats the edits when pasted at the end of the script.
local initial_state = require "lepida.repl.initial_state"
local inspect = require "lepida.inspect"
local layout = require "lepida.inspect.layout"
local lepida = require "lepida"
local literal = require "lepida.inspect.literal"
local object_paths = require "lepida.repl.object_paths"
local tables = require "lepida.tables"
local values = require "lepida.inspect.values"

local edit_writer = {}

local COLUMNS = 100

---@class lepida.repl.Writer
---@field edits lepida.repl.EditLog
---@field present lepida.repl.Paths the objects that the scene holds now
---@field style lepida.inspect.Style
---@field head string[] declarations of locals, which must run before anything changes
---@field body string[]
---@field names table<any, string> the local that holds each value
---@field counts table<string, integer> the number of locals with each name stem
---@field stale table<string, boolean> paths that no longer lead to their original object
---@field uses table<any, integer> how often each new object has been written
---@field previous_uses table<any, integer> `uses` from the first pass
local Writer = {}
Writer.__index = Writer

---@param piece lepida.inspect.Piece
function Writer:write(piece)
  self.body[#self.body + 1] = layout.render(piece, COLUMNS)
end

---@param value any
---@return string
function Writer:new_local(value)
  local description = type(value) == "userdata" and lepida.describe(value)
  local stem = description and description.name:match "[%a_][%w_]*$" or "value"
  self.counts[stem] = (self.counts[stem] or 0) + 1
  self.names[value] = ("%s_%d"):format(stem, self.counts[stem])
  return self.names[value]
end

---@param path string
---@return boolean
function Writer:is_stale(path)
  for boundary in (path .. "."):gmatch "()[.[]" do
    if self.stale[path:sub(1, boundary - 1)] then
      return true
    end
  end
  return false
end

---Returns an expression for an object that the script created.
---@param value any
---@return string
function Writer:expression(value)
  local path = self.edits.paths[value].path
  if not self.names[value] and self:is_stale(path) then
    self.head[#self.head + 1] = ("local %s = %s"):format(self:new_local(value), path)
  end
  return self.names[value] or path
end

---@param value any
---@return lepida.inspect.Piece
function Writer:value(value)
  local kind = values.kind(value)
  if self.edits.paths[value] and kind ~= "group" then
    return self:expression(value)
  elseif self.names[value] then
    self.uses[value] = self.uses[value] + 1
    return self.names[value]
  end
  local is_user_effect = kind == "effect" and not values.constructor(lepida.describe(value).name)
  local piece = not is_user_effect and literal.write(value, self.style)
  if not piece then
    local what = is_user_effect and inspect.brief(value, COLUMNS) or inspect.summary(value)
    return { comment = what .. " was made at the prompt, and cannot be written" }
  elseif values.is_record(value) then
    self.uses[value] = (self.uses[value] or 0) + 1
    if kind ~= "group" and (self.previous_uses[value] or 0) > 1 then
      self:write(layout.prefix(("local %s = "):format(self:new_local(value)), piece))
      return self.names[value]
    end
  end
  return piece
end

---@param owner any
---@param suffix string such as `.custom.phase`
---@param value any
function Writer:assign(owner, suffix, value)
  self:write(layout.prefix(self:expression(owner) .. suffix .. " = ", self:value(value)))
  self.stale[self.edits.paths[owner].path .. suffix] = true
end

---Returns whether setting and clearing items one by one leaves the keys in this order, given that a
---new key goes last. The order matters because a swarm's hash depends on it.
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
function Writer:assign_collection(owner, field, items, keys)
  local loaded, suffix = self.edits.paths[owner].collections[field], literal.index(field)
  local written = loaded.items
  if not can_change_in_place(keys, items, loaded) then
    -- An assigned table is stored in sorted key order, so keys out of that order are set later.
    written = {}
    for i, key in ipairs(keys) do
      if i > 1 and key < keys[i - 1] then
        break
      end
      written[key] = items[key]
    end
    self:assign(owner, suffix, written)
  end
  for _, key in ipairs(tables.keys(written)) do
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
function Writer:assignment(owner, field)
  local value, keys = initial_state.field(self.edits.scene, owner, field)
  if keys then
    return self:assign_collection(owner, field, value, keys)
  end
  self:assign(owner, literal.index(field), value)
  local path = self.edits.paths[owner].path
  if field == "name" and values.kind(owner) == "node" then
    self.stale[path] = self.stale[path] or path:find "^scene:find" ~= nil
    self.stale[value and object_paths.by_name(value) or ""] = true
  end
end

---@param node lepida.Node
function Writer:add(node)
  local piece = layout.prefix("scene:add(", self:value(node))
  if type(piece) == "string" then
    return self:write(piece .. ")")
  end
  piece.close = piece.close .. ")"
  self:write(piece)
end

---@param node lepida.Node a node that the script added
function Writer:remove(node)
  self:write(("scene:remove(%s)"):format(self:expression(node)))
end

---Writes the calls that add and remove nodes.
function Writer:nodes()
  local loaded, is_kept, swarm_count = {}, {}, self.edits.swarm_count
  local is_live = self.edits.scene.live
  for _, entry in ipairs(self.edits.nodes) do
    loaded[entry.node] = entry.order
    is_kept[entry.node] = is_live and values.kind(entry.node) == "node"
      and initial_state.removed_by_callback(entry.node)
  end
  for _, entry in ipairs((object_paths.initial_nodes(self.edits.scene))) do
    local node = entry.node
    is_kept[node] = true
    -- A swarm's random stream depends on how many swarms were added before it. A live scene also
    -- counts those of its callbacks, so its streams cannot be kept.
    for _ = swarm_count + 2, is_live and 0 or entry.ordinal do
      self:write "scene:remove(scene:add(lepida.particles {})) -- keeps the next swarm's randomness"
    end
    swarm_count = math.max(swarm_count, entry.ordinal)
    if loaded[node] and loaded[node] ~= entry.order then
      self.stale[self.edits.paths[node].path], self.stale["scene:nodes()"] = true, true
      self:remove(node)
    end
    if loaded[node] ~= entry.order then
      self:add(node)
    end
  end
  -- Remove in reverse order, so that the indices of the remaining nodes stay valid.
  for i = #self.edits.nodes, 1, -1 do
    if not is_kept[self.edits.nodes[i].node] then
      self:remove(self.edits.nodes[i].node)
    end
  end
end

---Writes a comment for each change that cannot be written as Lua.
---@param assignments lepida.repl.Assignment[]
function Writer:comment_on_omissions(assignments)
  for _, assignment in ipairs(assignments) do
    local owner = assignment.owner
    if self.present[owner] and not self.edits.paths[owner] and not self.uses[owner] then
      local path = self.present[owner].path .. literal.index(assignment.field)
      local value = inspect.brief(owner[assignment.field], COLUMNS)
      local text = "%s = %s cannot be written: its owner was added by a callback"
      self:write { comment = text:format(path, value) }
    end
  end
  for _, entry in ipairs(self.edits.calls) do
    self:write { comment = "This call is not an edit, and cannot be written:" }
    for line in entry:gmatch "[^\r\n]+" do
      self:write { comment = "  " .. line }
    end
  end
end

---@param edits lepida.repl.EditLog
---@param previous_uses table<any, integer>
---@return lepida.repl.Writer
local function run_pass(edits, previous_uses)
  local self = setmetatable({ edits = edits, previous_uses = previous_uses }, Writer)
  self.head, self.body, self.names, self.counts, self.stale, self.uses = {}, {}, {}, {}, {}, {}
  self.present = object_paths.current(edits.scene)
  setmetatable(self.present, { __index = object_paths.initial(edits.scene) })
  self.style = { exact = true, inner = function(value) return self:value(value) end }
  -- Assignments to objects created at the REPL are skipped: those are written in their final state.
  local assignments = edits:sorted_assignments()
  for _, assignment in ipairs(assignments) do
    if edits.paths[assignment.owner] and self.present[assignment.owner] then
      self:assignment(assignment.owner, assignment.field)
    end
  end
  self:nodes()
  self:comment_on_omissions(assignments)
  return self
end

---@param edits lepida.repl.EditLog
---@return string? source nil if nothing has changed
function edit_writer.write(edits)
  if values.kind(edits.scene) == "closed" then
    return nil
  end
  -- The first pass finds the new objects that are used more than once, and so need a local.
  local written = run_pass(edits, run_pass(edits, {}).uses)
  local lines = table.move(written.body, 1, #written.body, #written.head + 1, written.head)
  return lines[1] and table.concat(lines, "\n")
end

return edit_writer
