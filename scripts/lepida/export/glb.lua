-- A glTF 2.0 document, as it is built up, and its binary file.
local json = require "dkjson"
local lepida = require "lepida"

local glb = {}

local FLOAT, UNSIGNED_INT = 5126, 5125
local TARGETS = { vertices = 34962, indices = 34963 }
local TYPES = { "SCALAR", "VEC2", "VEC3", "VEC4" }

---@class lepida.export.Array
---@field bytes string
---@field count integer
---@field width integer
---@field min? number[] indices have none
---@field max? number[]

---@class lepida.export.Document
---@field root table
---@field chunks string[] of the binary buffer
---@field length integer of those
---@field known table<string, table<any, integer>> indices by list, and then by key
local Document = {}
Document.__index = Document

---@return lepida.export.Document
function glb.new()
  local root = { asset = { version = "2.0", generator = "Lepida " .. lepida.version } }
  return setmetatable({ root = root, chunks = {}, length = 0, known = {} }, Document)
end

---Appends to one of the document's lists.
---@param list string
---@param item any
---@return integer index counted from 0
function Document:add(list, item)
  self.root[list] = self.root[list] or {}
  table.insert(self.root[list], item)
  return #self.root[list] - 1
end

---The same, unless something has been added under this key.
---@param list string
---@param key any
---@param make fun(): any
---@return integer
function Document:share(list, key, make)
  self.known[list] = self.known[list] or {}
  local known = self.known[list]
  known[key] = known[key] or self:add(list, make())
  return known[key]
end

---@param bytes string
---@param use? "vertices"|"indices"
---@return integer
function Document:view(bytes, use)
  local view = { buffer = 0, byteOffset = self.length, byteLength = #bytes, target = TARGETS[use] }
  local padding = ("\0"):rep(-#bytes % 4)
  table.insert(self.chunks, bytes .. padding)
  self.length = self.length + #bytes + #padding
  return self:add("bufferViews", view)
end

---Equal arrays are stored once.
---@param array lepida.export.Array
---@param use? "vertices"|"indices"
---@return integer
function Document:accessor(array, use)
  return self:share("accessors", ("%s %d "):format(use, array.width) .. array.bytes, function()
    return {
      bufferView = self:view(array.bytes, use),
      componentType = use == "indices" and UNSIGNED_INT or FLOAT,
      type = TYPES[array.width],
      count = array.count,
      min = array.min,
      max = array.max,
    }
  end)
end

---@param names table<string, any>
---@return string[]
local function sorted(names)
  local list = {}
  for name in pairs(names) do
    table.insert(list, name)
  end
  table.sort(list)
  return list
end

---@param arrays table<string, lepida.export.Array> by the name of an attribute
---@return table<string, integer>
function Document:attributes(arrays)
  local accessors = {}
  for _, name in ipairs(sorted(arrays)) do
    accessors[name] = self:accessor(arrays[name], "vertices")
  end
  return accessors
end

---@param value any
local function order_keys(value)
  if type(value) == "table" then
    for _, item in pairs(value) do
      order_keys(item)
    end
    if #value == 0 then
      setmetatable(value, { __jsontype = "object", __jsonorder = sorted(value) })
    end
  end
end

---The same table always gives the same text. An empty one is an object.
---@param value table
---@param indent? boolean
---@return string
function glb.to_json(value, indent)
  order_keys(value)
  return json.encode(value, { indent = indent }) --[[@as string]]
end

---@return string
function Document:to_bytes()
  self.root.buffers = { { byteLength = self.length } }
  local text = glb.to_json(self.root)
  text = text .. (" "):rep(-#text % 4)
  local size = 28 + #text + self.length
  if size >= 1 << 32 then
    error(("the file would have %d bytes, and a .glb holds 4 GiB"):format(size), 0)
  end
  return ("<c4I4I4I4c4"):pack("glTF", 2, size, #text, "JSON") .. text
    .. ("<I4c4"):pack(self.length, "BIN") .. table.concat(self.chunks)
end

return glb
