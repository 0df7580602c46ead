-- Builds a glTF 2.0 document, and serialises it as a binary .glb file.
local errors = require "lepida.errors"
local json = require "dkjson"
local lepida = require "lepida"
local tables = require "lepida.tables"

local glb = {}

local FLOAT, UNSIGNED_INT = 5126, 5125
local TARGETS = { vertices = 34962, indices = 34963 }
local TYPES = { "SCALAR", "VEC2", "VEC3", "VEC4" }

---@class lepida.export.Array
---@field bytes string
---@field count integer
---@field width integer
---@field min? number[] absent for indices
---@field max? number[]
---@field first? number[] the first item

---@class lepida.export.Document
---@field root table
---@field chunks string[] the pieces of the binary buffer
---@field length integer their total size in bytes
---@field indices table<string, table<any, integer>> for `add_once`, by list and then by key
---@field names table<string, table<string, integer>> by list, the last suffix that a name was given
local Document = {}
Document.__index = Document

---@return lepida.export.Document
function glb.new()
  local root = { asset = { version = "2.0", generator = "Lepida " .. lepida.version } }
  return setmetatable({ root = root, chunks = {}, length = 0, indices = {}, names = {} }, Document)
end

---@param taken table<string, integer>
---@param name string
---@return string # `name`, or if that is taken, the first free one of NAME-2, NAME-3 and so on
local function claim_name(taken, name)
  local free = name
  while taken[free] do
    taken[name] = taken[name] + 1
    free = name .. "-" .. taken[name]
  end
  taken[free] = 1
  return free
end

---Appends an item to one of the document's top-level lists, such as "meshes". Its name is made
---unique within the list, because engines merge items that share one.
---@param list string
---@param item any
---@return integer index counted from 0
function Document:add(list, item)
  self.root[list] = self.root[list] or {}
  if type(item) == "table" and item.name then
    self.names[list] = self.names[list] or {}
    item.name = claim_name(self.names[list], item.name)
  end
  table.insert(self.root[list], item)
  return #self.root[list] - 1
end

---Like `add`, but returns the existing index if an item was already added under `key`.
---@param list string
---@param key any
---@param make fun(): any
---@return integer
function Document:add_once(list, key, make)
  self.indices[list] = self.indices[list] or {}
  local indices = self.indices[list]
  indices[key] = indices[key] or self:add(list, make())
  return indices[key]
end

---Declares an extension, and adds it to an object of the document.
---@param object table
---@param name string
---@param contents table
function Document:extend(object, name, contents)
  self:add_once("extensionsUsed", name, function() return name end)
  object.extensions = object.extensions or {}
  object.extensions[name] = contents
end

---@param bytes string
---@param use? "vertices"|"indices"
---@return integer
function Document:buffer_view(bytes, use)
  local view = { buffer = 0, byteOffset = self.length, byteLength = #bytes, target = TARGETS[use] }
  local padding = ("\0"):rep(-#bytes % 4)
  table.insert(self.chunks, bytes .. padding)
  self.length = self.length + #bytes + #padding
  return self:add("bufferViews", view)
end

---Adds an accessor for an array. Equal arrays share one accessor.
---@param array lepida.export.Array
---@param use? "vertices"|"indices"
---@return integer
function Document:accessor(array, use)
  local key = ("%s %d "):format(use, array.width) .. array.bytes
  return self:add_once("accessors", key, function()
    return {
      bufferView = self:buffer_view(array.bytes, use),
      componentType = use == "indices" and UNSIGNED_INT or FLOAT,
      type = TYPES[array.width],
      count = array.count,
      min = array.min,
      max = array.max,
    }
  end)
end

---@param arrays table<string, lepida.export.Array> by the name of an attribute
---@return table<string, integer>
function Document:attributes(arrays)
  local accessors = {}
  for _, name in ipairs(tables.keys(arrays)) do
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
      setmetatable(value, { __jsontype = "object", __jsonorder = tables.keys(value) })
    end
  end
end

---Encodes a table as JSON with sorted keys, so the output is reproducible. `{}` becomes an object.
---@param value table
---@param indent? boolean
---@return string
function glb.to_json(value, indent)
  order_keys(value)
  return json.encode(value, { indent = indent }) --[[@as string]]
end

---@param number integer
---@return string bytes little-endian
local function uint32(number)
  local function byte(place)
    return math.floor(number / 256 ^ place) % 256
  end
  return string.char(byte(0), byte(1), byte(2), byte(3))
end

---@return string
function Document:to_bytes()
  self.root.buffers = { { byteLength = self.length } }
  local text = glb.to_json(self.root)
  text = text .. (" "):rep(-#text % 4)
  local size = 28 + #text + self.length
  if size >= 2 ^ 32 then
    errors.raise("the file would have %d bytes, but a .glb is limited to 4 GiB", size)
  end
  return "glTF" .. uint32(2) .. uint32(size) .. uint32(#text) .. "JSON" .. text
    .. uint32(self.length) .. "BIN\0" .. table.concat(self.chunks)
end

return glb
