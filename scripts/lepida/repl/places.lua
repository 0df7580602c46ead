-- Finds a path, such as `scene:find("swarm").material`, to each thing that a scene holds.
local literal = require "lepida.repl.literal"
local origins = require "lepida.repl.origins"
local values = require "lepida.repl.values"

local places = {}

---@class lepida.repl.Place
---@field path string
---@field collections table<string, { items: table, keys: any[] }> its lists and maps, by field

---@class lepida.repl.Member
---@field node lepida.Node
---@field order integer grows with every `scene:add`
---@field ordinal integer a swarm's place among all that were ever added, or 0

---@param name string
---@return string
function places.by_name(name)
  return ("scene:find(%s)"):format(literal.string(name))
end

---The nodes that the scene has before any callback, in order.
---@param scene lepida.Scene
---@return lepida.repl.Member[]
---@return integer swarms that were ever added
function places.cast(scene)
  local members, swarms = origins.cast(scene)
  table.sort(members, function(a, b)
    return a.order < b.order
  end)
  return members, swarms
end

---@param scene lepida.Scene
---@param nodes lepida.Node[]
---@param read fun(owner: any, field: string): any, any[]?
---@return table<any, lepida.repl.Place>
local function survey(scene, nodes, read)
  local found, queue = {}, {}
  local function note(value, path)
    local kind = values.kind(value)
    local is_plain = kind == "vector" or kind == "color"
    if (type(value) == "userdata" or kind == "function") and not is_plain and not found[value] then
      found[value] = { path = path, collections = {} }
      queue[#queue + 1] = value
    end
  end

  note(scene, "scene")
  local names = {}
  for i, node in ipairs(nodes) do
    local name = read(node, "name")
    note(node, name and not names[name] and places.by_name(name) or ("scene:nodes()[%d]"):format(i))
    names[name or false] = true
  end
  -- Breadth first, so that what is shared gets its shortest path.
  for _, owner in ipairs(queue) do
    for _, row in ipairs(values.fields(owner)) do
      local value, keys = read(owner, row.name)
      local path = found[owner].path .. literal.index(row.name)
      if type(value) == "table" then
        found[owner].collections[row.name] = { items = value, keys = keys }
        for _, key in ipairs(values.keys(value)) do
          note(value[key], path .. literal.index(key))
        end
      else
        note(value, path)
      end
    end
  end
  return found
end

---Paths that hold at the prompt.
---@param scene lepida.Scene
---@return table<any, lepida.repl.Place>
function places.now(scene)
  return survey(scene, scene:nodes(), values.capture)
end

---Paths that hold at the end of the script, where no callback has run yet.
---@param scene lepida.Scene
---@return table<any, lepida.repl.Place>
function places.at_start(scene)
  local nodes = {}
  for i, member in ipairs((places.cast(scene))) do
    nodes[i] = member.node
  end
  return survey(scene, nodes, function(owner, field)
    return origins.field(scene, owner, field)
  end)
end

return places
