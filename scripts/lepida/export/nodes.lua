-- Puts the parts of a bake into a glTF document.
local looks = require "lepida.export.looks"
local native = require "lepida.export.native"

local nodes = {}

---@param document lepida.export.Document
---@param look lepida.export.Look
---@param primitive table as C gives it
---@param targets? table<string, lepida.export.Array>[]
---@return fun(color: lepida.Color|number[]): integer mesh_in for each colour, one mesh
local function meshes_of(document, look, primitive, targets)
  local attributes = document:attributes(primitive.attributes)
  local indices = document:accessor(primitive.indices, "indices")
  local morphs = targets and targets[1] and {}
  for i, target in ipairs(targets or {}) do
    morphs[i] = document:attributes(target)
  end
  return function(color)
    local material = looks.add_material(document, look, color, primitive.repeats)
    return document:share("meshes", material, function()
      local only = { attributes = attributes, indices = indices, targets = morphs }
      only.material = material
      return { name = look.name, primitives = { only } }
    end)
  end
end

---@param document lepida.export.Document
---@param node table
---@return integer
local function add_node(document, node)
  document.root.scene = document:share("scenes", true, function() return { nodes = {} } end)
  local index = document:add("nodes", node)
  table.insert(document.root.scenes[1].nodes, index)
  return index
end

---@param document lepida.export.Document
---@param node integer
---@param path string
---@param times lepida.export.Array
---@param values lepida.export.Array
local function animate(document, node, path, times, values)
  document:share("animations", true, function()
    return { name = "lepida", channels = {}, samplers = {} }
  end)
  if path == "weights" then -- they are stored one by one
    values = { bytes = values.bytes, count = values.count * values.width, width = 1 }
  end
  local animation = document.root.animations[1]
  table.insert(animation.channels,
    { sampler = #animation.samplers, target = { node = node, path = path } })
  table.insert(animation.samplers,
    { input = document:accessor(times), output = document:accessor(values) })
end

---Adds a node for the object, or for each particle, with a channel for whatever of it changes.
---@param document lepida.export.Document
---@param bake userdata
---@param part integer
---@param look lepida.export.Look
---@param frame_seconds number
function nodes.add_animated(document, bake, part, look, frame_seconds)
  local mesh_in = meshes_of(document, look, native.geometry(bake, part))
  for _, track in ipairs(native.tracks(bake, part, frame_seconds)) do
    local node = { name = look.name, mesh = mesh_in(track.color) } ---@type table<string, any>
    if track.id > 0 then
      node.name, node.extras = look.name .. "_" .. track.id, { id = track.id }
    end
    local index = add_node(document, node)
    for _, path in ipairs { "translation", "rotation", "scale", "weights" } do
      local values = track[path]
      if values then
        local first = { ("<" .. ("f"):rep(values.width)):unpack(values.bytes) }
        table.remove(first) -- where `unpack` stopped
        node[path] = first
        if values.bytes ~= values.bytes:sub(1, 4 * values.width):rep(values.count) then
          animate(document, index, path, track.times, values)
        end
      end
    end
  end
end

---Adds one node, whose vertices a texture is to move.
---@param document lepida.export.Document
---@param primitive table as C gives it
---@param look lepida.export.Look
function nodes.add_textured(document, primitive, look)
  local mesh = meshes_of(document, look, primitive) { 1, 1, 1, 1 }
  local extras = { vat = true, ids = primitive.ids[1] > 0 and primitive.ids or nil }
  add_node(document, { name = look.name, mesh = mesh, extras = extras })
end

return nodes
