-- How a part of a bake looks, and the glTF material that comes nearest to that.
local native = require "lepida.export.native"

local looks = {}

local LINEAR, TRILINEAR, REPEAT, CLAMP = 9729, 9987, 10497, 33071

---@class lepida.export.Look
---@field name string of the node
---@field texture? lepida.Texture
---@field color lepida.Color
---@field brightness number
---@field cutoff? number
---@field shininess number
---@field shading string
---@field blend string
---@field tint string
---@field texture_wrap string
---@field two_sided boolean

---@param node any
---@param material any
---@param is_shaded boolean
---@return string[] what the node has that glTF has not
local function omissions_of(node, material, is_shaded)
  local is_swarm = tostring(node):find "^lepida%.particles"
  local function varies(color)
    return tostring(color):find "^lepida%.%a+:" ~= nil
  end
  local omissions = {}
  for _, feature in ipairs {
    { is_shaded, "its effects' fragment GLSL is left out" },
    { material.blend == "additive", "it blends by alpha, as glTF has no additive blending" },
    { is_swarm and node.trail.length > 0, "its trails are left out" },
    { is_swarm and node.flipbook.columns * node.flipbook.rows > 1, "its flipbook does not play" },
    { material.tint == "add", "glTF can only multiply colours, so tint = \"add\" may look wrong" },
    { varies(material.color), "its material keeps the colour that it is first seen with" },
    {
      is_swarm and (varies(node.over_life.color) or varies(node.by_speed.color)),
      "each particle keeps one colour",
    },
  } do
    omissions[#omissions + 1] = feature[1] and feature[2] or nil
  end
  return omissions
end

---Takes a part's look as it is now.
---@param scene lepida.Scene
---@param bake userdata
---@param part integer
---@return lepida.export.Look
---@return string[] omissions
function looks.take(scene, bake, part)
  local node, material, texture, is_shaded = native.sources(bake, part)
  local name = node.name or tostring(node):match "^lepida%.(%a+)"
  -- JSON is UTF-8, and a script need not be.
  local look = {
    name = utf8.len(name) and name or name:gsub("[\128-\255]", "?"), texture = texture,
  }
  for _, field in ipairs {
    "color", "brightness", "cutoff", "shininess", "shading", "blend", "tint", "texture_wrap",
    "two_sided",
  } do
    look[field] = scene:value(material, field)
  end
  return look, omissions_of(node, material, is_shaded)
end

---@param look lepida.export.Look
---@param color lepida.Color|number[]
---@return number[] factor in linear light, to four places
local function color_factor(look, color)
  local function linear(value, channel)
    local curved = value <= 0.04045 and value / 12.92 or ((value + 0.055) / 1.055) ^ 2.4
    return channel == 4 and value or curved
  end
  local factor = {}
  for channel = 1, 4 do
    local own = linear(look.color[channel], channel) * (channel == 4 and 1 or look.brightness)
    local tint = linear(color[channel], channel)
    local value = look.tint == "add" and own + tint or own * tint
    factor[channel] = math.floor(math.min(value, 1) * 1e4 + 0.5) / 1e4
  end
  return factor
end

---@param document lepida.export.Document
---@param texture lepida.Texture
---@param repeats boolean
---@return integer
local function add_texture(document, texture, repeats)
  local source = document:share("images", texture, function()
    return { mimeType = "image/png", bufferView = document:view(native.png(texture)) }
  end)
  local sampler = document:share("samplers", repeats, function()
    local wrap = repeats and REPEAT or CLAMP
    return { magFilter = LINEAR, minFilter = TRILINEAR, wrapS = wrap, wrapT = wrap }
  end)
  return document:share("textures", source .. " " .. sampler, function()
    return { source = source, sampler = sampler }
  end)
end

---@param document lepida.export.Document
---@param look lepida.export.Look
---@param color lepida.Color|number[] of a particle
---@param leaves_picture boolean whether the mesh's UVs do
---@return integer
function looks.add_material(document, look, color, leaves_picture)
  local factor = color_factor(look, color)
  return document:share("materials", tostring(look) .. table.concat(factor, " "), function()
    local repeats = look.texture_wrap == "repeat" or look.texture_wrap == "auto" and leaves_picture
    local is_masked = look.blend == "none" and look.cutoff ~= nil
    local unlit = look.shading == "unlit" and "KHR_materials_unlit" or nil
    if unlit then
      document.root.extensionsUsed = { unlit }
    end
    return {
      name = look.name,
      pbrMetallicRoughness = {
        baseColorFactor = factor,
        baseColorTexture = look.texture and {
          index = add_texture(document, look.texture, repeats),
        },
        metallicFactor = 0,
        -- Phong's exponent is a quarter of Blinn's, for which Walter et al. 2007 give the slope.
        roughnessFactor = look.shading == "phong" and (2 / (4 * look.shininess + 2)) ^ 0.25 or 1,
      },
      alphaMode = look.blend ~= "none" and "BLEND" or is_masked and "MASK" or "OPAQUE",
      alphaCutoff = is_masked and look.cutoff or nil,
      doubleSided = look.two_sided,
      extensions = unlit and { [unlit] = {} },
    }
  end)
end

return looks
