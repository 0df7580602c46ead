-- Finds a path, such as `scene:find("swarm").material`, to each thing that a scene holds.
local literal = require "lepida.repl.literal"
local values = require "lepida.repl.values"

local places = {}

---@class lepida.repl.Place
---@field path string
---@field collections table<string, table> copies of its lists and maps, by field

---@param name string
---@return string
function places.by_name(name)
  return ("scene:find(%s)"):format(literal.string(name))
end

---@param scene lepida.Scene
---@return table<any, lepida.repl.Place>
function places.survey(scene)
  local found, queue = {}, {}
  ---@param value any
  ---@param path string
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
  for i, node in ipairs(scene:nodes()) do
    local is_first = node.name and not names[node.name]
    names[node.name or false] = true
    note(node, is_first and places.by_name(node.name) or ("scene:nodes()[%d]"):format(i))
  end
  -- Breadth first, so that what is shared gets its shortest path.
  for _, owner in ipairs(queue) do
    for _, row in ipairs(values.fields(owner)) do
      local value = values.capture(owner, row.name)
      local path = found[owner].path .. literal.index(row.name)
      if type(value) == "table" then
        found[owner].collections[row.name] = value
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

return places
