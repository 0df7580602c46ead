-- Adds the batches of a bake to a glTF document as meshes, nodes and animation channels.
local materials = require "lepida.export.materials"
local native = require "lepida.export.native"

local nodes = {}

---@param document lepida.export.Document
---@param appearance lepida.export.Appearance
---@param primitive table from `native.geometry` or `native.vat`
---@param targets? table<string, lepida.export.Array>[]
---@return fun(look: lepida.export.Look): integer # returns the mesh for a particle
local function mesh_factory(document, appearance, primitive, targets)
  local attributes = document:attributes(primitive.attributes)
  local indices = document:accessor(primitive.indices, "indices")
  local morphs = targets and targets[1] and {}
  for i, target in ipairs(targets or {}) do
    morphs[i] = document:attributes(target)
  end
  return function(look)
    local material = materials.add(document, appearance, look, primitive)
    return document:add_once("meshes", material, function()
      return { name = appearance.name, primitives = {
        { attributes = attributes, indices = indices, targets = morphs, material = material },
      } }
    end)
  end
end

---@param document lepida.export.Document
---@param node table
---@return integer
local function add_node(document, node)
  document.root.scene = document:add_once("scenes", true, function() return { nodes = {} } end)
  local index = document:add("nodes", node)
  table.insert(document.root.scenes[1].nodes, index)
  return index
end

---@param document lepida.export.Document
---@param node integer
---@param path string
---@param times lepida.export.Array
---@param values lepida.export.Array
local function add_channel(document, node, path, times, values)
  document:add_once("animations", true, function()
    return { name = "lepida", channels = {}, samplers = {} }
  end)
  if path == "weights" then -- glTF stores morph weights as scalars
    values = { bytes = values.bytes, count = values.count * values.width, width = 1 }
  end
  local animation = document.root.animations[1]
  table.insert(animation.channels,
    { sampler = #animation.samplers, target = { node = node, path = path } })
  table.insert(animation.samplers,
    { input = document:accessor(times), output = document:accessor(values) })
end

---Adds a node for the object or for each particle, with a channel for each property that changes.
---@param document lepida.export.Document
---@param bake userdata
---@param batch integer
---@param appearance lepida.export.Appearance
---@param frame_seconds number
function nodes.add_animated(document, bake, batch, appearance, frame_seconds)
  local mesh_for = mesh_factory(document, appearance, native.geometry(bake, batch))
  for _, track in ipairs(native.tracks(bake, batch, frame_seconds)) do
    ---@type table<string, any>
    local node = { name = appearance.name, mesh = mesh_for(track) }
    if track.id > 0 then
      node.name, node.extras = appearance.name .. "_" .. track.id, { id = track.id }
    end
    local index = add_node(document, node)
    for _, path in ipairs { "translation", "rotation", "scale", "weights" } do
      local values = track[path]
      if values then
        node[path] = values.first
        if values.bytes ~= values.bytes:sub(1, 4 * values.width):rep(values.count) then
          add_channel(document, index, path, track.times, values)
        end
      end
    end
  end
end

---Adds a single node whose vertices are animated by a vertex animation texture.
---@param document lepida.export.Document
---@param primitive table from `native.geometry` or `native.vat`
---@param appearance lepida.export.Appearance
function nodes.add_vat(document, primitive, appearance)
  local look = { color = { 1, 1, 1, 1 }, frame = primitive.frame }
  local mesh = mesh_factory(document, appearance, primitive)(look)
  local extras = { vat = true, ids = primitive.ids[1] > 0 and primitive.ids or nil }
  add_node(document, { name = appearance.name, mesh = mesh, extras = extras })
end

return nodes
