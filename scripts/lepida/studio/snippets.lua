-- Writes the Lua that puts a dropped file in the scene, where the view shows it and at a good size.
local compat = require "lepida.compat"
local lepida = require "lepida"
local literal = require "lepida.inspect.literal"
local syntax = require "lepida.studio.syntax"
local tables = require "lepida.tables"
local text_edits = require "lepida.studio.text_edits"
local values = require "lepida.inspect.values"

local snippets = {}

local KINDS = { lua = "module" }
for kind, extensions in pairs {
  model = "obj stl ply gltf glb fbx", picture = "png jpg jpeg tga bmp hdr exr",
} do
  for _, extension in ipairs(tables.words(extensions)) do
    KINDS[extension] = kind
  end
end

-- It is put this far along the way from the camera to its target, in front of what is there.
local DEPTH = 0.7
local HEIGHT = 0.5 -- as a share of the picture's

local MODEL = [[
local $variable = $scene:add($lepida.object { position = $position, scale = $scale })
for _, part in ipairs($lepida.model.load($file$origin)) do
  $scene:add($lepida.object {
    name = part.name, parent = $variable, mesh = part.mesh, material = part.material,
  })
end
]]

local PICTURE = [[
local $variable = $scene:add($lepida.object {
  position = $position,
  rotation = $rotation,
  mesh = $lepida.mesh.plane { size = $size },
  material = $lepida.material {
    texture = $lepida.texture.load($file), shading = "unlit", cutoff = 0.5, two_sided = true,
  },
})
]]

local SKY = "$scene.sky = $lepida.sky { texture = $lepida.texture.load($file) }\n"

---@param number number
---@param size number it is rounded to about a thousandth of this
---@return string
local function rounded(number, size)
  local unit = 10 ^ (math.floor(math.log(size) / math.log(10)) - 2)
  return ("%.12g"):format(math.floor(number / unit + 0.5) * unit + 0.0)
end

---@param vector any
---@param size number
---@return string
local function vector_text(vector, size)
  local parts = tables.map(vector, function(number) return rounded(number, size) end)
  return ("{ %s }"):format(table.concat(parts, ", "))
end

---@param camera lepida.Camera with a target and no curves
---@return { center: lepida.Vector, size: number, backward: lepida.Vector }
local function find_place(camera)
  local distance = DEPTH * (camera.target - camera.position):length()
  local origin, direction = camera:ray(0.5, 0.5, 1, 1)
  local top_origin, top_direction = camera:ray(0.5, 0, 1, 1)
  local center = origin + direction * distance
  local size = 2 * HEIGHT * (top_origin + top_direction * distance - center):length()
  return { center = center, size = size, backward = -direction }
end

---@param path string
---@param place table
---@return table<string, string>
local function model_fields(path, place)
  local low, high = lepida.mesh.load(path):bounds()
  local middle, width = (low + high) / 2, math.max((high - low):length(), 1e-30)
  local scale = tonumber(rounded(place.size / width, place.size / width))
  local is_far = middle:length() > 100 * width
  return {
    scale = ("%.12g"):format(scale),
    position = vector_text(place.center - middle * (is_far and 0 or scale), place.size),
    origin = is_far and (", { origin = %s }"):format(vector_text(middle, width)) or "",
  }
end

---@param path string
---@param place table
---@return table<string, string>
local function picture_fields(path, place)
  local texture, backward = lepida.texture.load(path), place.backward
  local scale = place.size / math.max(texture.width, texture.height)
  local yaw = math.deg(compat.atan2(backward.x, backward.z))
  local pitch = math.deg(math.asin(math.max(-1, math.min(backward.y, 1))))
  return {
    position = vector_text(place.center, place.size),
    rotation = vector_text({ pitch - 90, yaw + 180, 0 }, 100),
    size = vector_text({ texture.width * scale, texture.height * scale }, place.size / 10),
  }
end

---Returns whether the script, or a model that names its textures, already uses a file.
---@param file { name: string, source: string, folder: string, others: string[] }
---@param tokens lepida.studio.Token[]
---@return boolean
local function is_used(file, tokens)
  for _, token in ipairs(tokens) do
    if token.kind == "string" and token.text:sub(2, -2) == file.name then
      return true
    end
  end
  for _, other in ipairs(file.others) do
    local names_files = other:lower():find "%.mtl$" or other:lower():find "%.gltf$"
    local text = names_files and other ~= file.name
      and compat.using(assert(io.open(file.folder .. other, "rb")), function(opened)
        return opened:read "*a"
      end)
    if text and text:find(file.name:match "[^/]*$", 1, true) then
      return true
    end
  end
  return false
end

---Raises if the file cannot be loaded.
---@param file { name: string, source: string, folder: string, others: string[] }
---@param camera lepida.Camera the view, with a target and no curves
---@param exit? integer the index of the `return` that ends the script, if that is known
---@return { kind: string, snippet: string, changes: lepida.studio.Change[] }
function snippets.use(file, camera, exit)
  local stem, extension = file.name:match "([^/]*)%.(%w+)$"
  local kind = KINDS[(extension or ""):lower()] or "other"
  local text = { source = file.source, tokens = syntax.tokenize(file.source) }
  if kind ~= "model" and kind ~= "picture" or is_used(file, text.tokens) then
    return { kind = kind, snippet = "", changes = {} }
  end
  local read_fields = kind == "model" and model_fields or picture_fields
  local fields, snippet = read_fields(file.folder .. file.name, find_place(camera)), ""
  local variable = stem:lower():gsub("[^%w_]+", "_"):match "^_?(.-)_?$"
  local is_usable = values.is_name(variable) and rawget(_G, variable) == nil
    and variable ~= "part" and variable ~= "scene"
  fields.variable = text_edits.free_name(text, is_usable and variable or kind)
  fields.file, fields.lepida = literal.string(file.name), text_edits.module_name(text)
  local is_sky = extension:lower() == "hdr" or extension:lower() == "exr"
  local changes = text_edits.add_statements(text, exit, function(scene_name)
    fields.scene = scene_name
    snippet = (kind == "model" and MODEL or is_sky and SKY or PICTURE):gsub("%$(%a+)", fields)
    return "\n" .. snippet
  end)
  return { kind = kind, snippet = snippet, changes = changes }
end

return snippets
