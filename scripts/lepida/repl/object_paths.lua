-- Finds an expression, such as `scene:find("swarm").material`, for each object in a scene.
local initial_state = require "lepida.repl.initial_state"
local literal = require "lepida.inspect.literal"
local tables = require "lepida.tables"
local values = require "lepida.inspect.values"

local object_paths = {}

---@class lepida.repl.PathEntry
---@field path string
---@field collections table<string, { items: table, keys: any[] }> its lists and maps, by field

---@alias lepida.repl.Paths table<any, lepida.repl.PathEntry>

---@class lepida.repl.NodeEntry
---@field node lepida.Node
---@field order integer increases with every `scene:add`
---@field ordinal integer a swarm's position among all swarms ever added; 0 for other nodes

---@param name string
---@return string
function object_paths.by_name(name)
  return ("scene:find(%s)"):format(literal.string(name))
end

---Returns the nodes that the scene has before any callback runs, in order.
---@param scene lepida.Scene
---@return lepida.repl.NodeEntry[]
---@return integer swarm_count the number of swarms ever added
function object_paths.initial_nodes(scene)
  local entries, swarm_count = initial_state.nodes(scene)
  table.sort(entries, function(a, b) return a.order < b.order end)
  return entries, swarm_count
end

---Returns the paths of all that `read` leads to from a scene and these nodes.
---@param scene lepida.Scene
---@param nodes lepida.Node[]
---@param read fun(owner: any, field: string): any, any[]?
---@return lepida.repl.Paths
function object_paths.find(scene, nodes, read)
  local found, queue = {}, {}
  local function visit(value, path)
    local kind = values.kind(value)
    local is_plain = kind == "vector" or kind == "color"
    if (type(value) == "userdata" or kind == "function") and not is_plain and not found[value] then
      found[value] = { path = path, collections = {} }
      queue[#queue + 1] = value
    end
  end

  visit(scene, "scene")
  local names = {}
  for i, node in ipairs(nodes) do
    local name = read(node, "name")
    local is_findable = name and not names[name]
    visit(node, is_findable and object_paths.by_name(name) or ("scene:nodes()[%d]"):format(i))
    names[name or false] = true
  end
  -- Search breadth first, so that a shared object gets its shortest path.
  for _, owner in ipairs(queue) do
    for _, row in ipairs(values.fields(owner)) do
      local value, keys = read(owner, row.name)
      local path = found[owner].path .. literal.index(row.name)
      if type(value) == "table" then
        found[owner].collections[row.name] = { items = value, keys = keys }
        for _, key in ipairs(tables.keys(value)) do
          visit(value[key], path .. literal.index(key))
        end
      else
        visit(value, path)
      end
    end
  end
  return found
end

---Returns the paths that are valid now.
---@param scene lepida.Scene
---@return lepida.repl.Paths
function object_paths.current(scene)
  return object_paths.find(scene, scene:nodes(), values.capture)
end

---Returns the paths that are valid at the end of the script, before any callback has run.
---@param scene lepida.Scene
---@return lepida.repl.Paths
function object_paths.initial(scene)
  local nodes = tables.map(object_paths.initial_nodes(scene), function(entry) return entry.node end)
  return object_paths.find(scene, nodes, function(owner, field)
    return initial_state.field(scene, owner, field)
  end)
end

return object_paths
