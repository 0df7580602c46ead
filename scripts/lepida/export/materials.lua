-- Captures the appearance of each baked batch, and converts it to the closest glTF material.
local colors = require "lepida.export.colors"
local compat = require "lepida.compat"
local native = require "lepida.export.native"

local materials = {}

local FILTERS = { linear = { 9729, 9987 }, nearest = { 9728, 9984 } } -- to magnify, and to minify
local WRAPS = { ["repeat"] = 10497, clamp = 33071, mirror = 33648 }

---What differs between the particles of a batch.
---@class lepida.export.Look
---@field color lepida.Color|number[]
---@field frame integer of the flipbook

---@class lepida.export.Appearance
---@field name string the node's name
---@field texture? lepida.Texture
---@field color lepida.Color
---@field brightness number
---@field cutoff? number
---@field shininess number
---@field shading string
---@field blend string
---@field tint string
---@field texture_wrap string
---@field texture_wrap_v string
---@field texture_filter string
---@field two_sided boolean
---@field emissive? lepida.Color
---@field emissive_strength number
---@field emissive_texture? lepida.Texture
---@field metallic number
---@field roughness number
---@field metallic_roughness_texture? lepida.Texture
---@field normal_texture? lepida.Texture
---@field normal_scale number
---@field occlusion_texture? lepida.Texture
---@field occlusion_strength number
---@field iridescence number
---@field iridescence_ior number
---@field iridescence_thickness number
---@field iridescence_texture? lepida.Texture
---@field translucency number
---@field columns integer of its flipbook, or 1
---@field rows integer
---@field warnings string[] about what glTF cannot represent

---@param node any
---@return boolean
local function is_swarm(node)
  return tostring(node):find "^lepida%.particles" ~= nil
end

---@param node any
---@param material any
---@param has_back boolean whether it has a back texture
---@param has_fragment_glsl boolean
---@return string[] warnings one for each feature of the node that glTF cannot represent
local function unsupported_features(node, material, has_back, has_fragment_glsl)
  local function varies(color)
    return tostring(color):find "^lepida%.%a+:" ~= nil
  end
  local warnings = {}
  for _, feature in ipairs {
    { has_fragment_glsl, "its effects' fragment GLSL is left out" },
    { material.blend == "additive", "it blends by alpha, as glTF has no additive blending" },
    { is_swarm(node) and node.trail.length > 0, "its trails are left out" },
    {
      is_swarm(node) and node.flipbook.columns * node.flipbook.rows > 1,
      "its flipbook does not play",
    },
    {
      material.two_sided and has_back,
      "its back looks like its front, as glTF has no back texture",
    },
    { material.tint == "add", 'glTF can only multiply colours, so tint = "add" may look wrong' },
    {
      varies(material.color) or varies(material.brightness) or varies(material.emissive)
        or varies(material.emissive_strength),
      "its material keeps the colour of its first visible frame",
    },
    {
      is_swarm(node) and (varies(node.over_life.color) or varies(node.by_speed.color)),
      "each particle keeps one colour",
    },
  } do
    warnings[#warnings + 1] = feature[1] and feature[2] or nil
  end
  return warnings
end

---Captures a batch's appearance at the scene's current time.
---@param scene lepida.Scene
---@param bake userdata
---@param batch integer
---@return lepida.export.Appearance
function materials.capture(scene, bake, batch)
  local node, material, overrides, has_fragment_glsl = native.sources(bake, batch)
  local name = node.name or tostring(node):match "^lepida%.(%a+)"
  -- JSON must be valid UTF-8.
  name = compat.utf8_length(name) and name or name:gsub("[\128-\255]", "?")
  local flipbook = is_swarm(node) and node.flipbook or { columns = 1, rows = 1 }
  local has_back = overrides.back_texture ~= nil
  local appearance = {
    name = name,
    columns = flipbook.columns,
    rows = flipbook.rows,
    warnings = unsupported_features(node, material, has_back, has_fragment_glsl),
  }
  for _, field in ipairs {
    "color", "brightness", "cutoff", "shininess", "shading", "blend", "tint", "texture_wrap",
    "texture_wrap_v", "texture_filter", "two_sided", "emissive", "emissive_strength", "metallic",
    "roughness", "normal_scale", "occlusion_strength", "iridescence", "iridescence_ior",
    "iridescence_thickness", "translucency",
  } do
    appearance[field] = scene:value(material, field)
  end
  for field, value in pairs(overrides) do
    appearance[field] = value
  end
  return appearance
end

---@param document lepida.export.Document
---@param appearance lepida.export.Appearance
---@param uvs_repeat boolean whether any of the mesh's UVs is outside 0 to 1
---@return integer
local function add_sampler(document, appearance, uvs_repeat)
  local s = WRAPS[appearance.texture_wrap] or WRAPS[uvs_repeat and "repeat" or "clamp"]
  local t, filters = WRAPS[appearance.texture_wrap_v] or s, FILTERS[appearance.texture_filter]
  return document:add_once("samplers", table.concat({ s, t, filters[1] }, " "), function()
    return { magFilter = filters[1], minFilter = filters[2], wrapS = s, wrapT = t }
  end)
end

---@param document lepida.export.Document
---@param appearance lepida.export.Appearance
---@param texture? lepida.Texture
---@param uvs_repeat boolean
---@param frame integer of the flipbook
---@return table? info what a material refers to the texture by
local function add_texture(document, appearance, texture, uvs_repeat, frame)
  if not texture then
    return nil
  end
  local source = document:add_once("images", texture, function()
    return { mimeType = "image/png", bufferView = document:buffer_view(native.png(texture)) }
  end)
  local sampler = add_sampler(document, appearance, uvs_repeat)
  local info = { index = document:add_once("textures", source .. " " .. sampler, function()
    return { source = source, sampler = sampler }
  end) }
  local columns, rows = appearance.columns, appearance.rows
  if columns * rows > 1 then
    document:extend(info, "KHR_texture_transform", {
      offset = { frame % columns / columns, math.floor(frame / columns) / rows },
      scale = { 1 / columns, 1 / rows },
    })
  end
  return info
end

---Adds how a lit material reflects and transmits light.
---@param document lepida.export.Document
---@param appearance lepida.export.Appearance
---@param material table
---@param texture_info fun(texture?: lepida.Texture): table?
local function add_shading(document, appearance, material, texture_info)
  local pbr = material.pbrMetallicRoughness
  if appearance.shading == "phong" then
    -- Phong's exponent is a quarter of Blinn's, which Walter et al. 2007 convert to a roughness.
    pbr.roughnessFactor = (2 / (4 * appearance.shininess + 2)) ^ 0.25
  elseif appearance.shading == "pbr" then
    pbr.metallicFactor, pbr.roughnessFactor = appearance.metallic, appearance.roughness
    pbr.metallicRoughnessTexture = texture_info(appearance.metallic_roughness_texture)
  end
  material.normalTexture = texture_info(appearance.normal_texture)
  if material.normalTexture then
    material.normalTexture.scale = appearance.normal_scale
  end
  material.occlusionTexture = texture_info(appearance.occlusion_texture)
  if material.occlusionTexture then
    material.occlusionTexture.strength = appearance.occlusion_strength
  end
  if appearance.shading == "pbr" and appearance.iridescence > 0 then
    document:extend(material, "KHR_materials_iridescence", {
      iridescenceFactor = appearance.iridescence,
      iridescenceIor = appearance.iridescence_ior,
      iridescenceThicknessMaximum = appearance.iridescence_thickness,
      iridescenceTexture = texture_info(appearance.iridescence_texture),
    })
  end
  if appearance.shading == "pbr" and appearance.translucency > 0 then
    document:extend(material, "KHR_materials_diffuse_transmission", {
      diffuseTransmissionFactor = appearance.translucency / (1 + appearance.translucency),
      diffuseTransmissionColorFactor = { compat.unpack(pbr.baseColorFactor, 1, 3) },
      diffuseTransmissionColorTexture = texture_info(appearance.texture),
    })
  end
end

---@param document lepida.export.Document
---@param appearance lepida.export.Appearance
---@param look lepida.export.Look
---@param primitive table from `native.geometry` or `native.vat`
---@return integer
function materials.add(document, appearance, look, primitive)
  local factors = colors.factors(appearance, look.color, primitive.attributes.COLOR_0)
  local key = ("%s %d %s %s %s"):format(appearance, look.frame, table.concat(factors.base, " "),
    table.concat(factors.emissive or {}, " "), factors.strength)
  local function texture_info(texture)
    return add_texture(document, appearance, texture, primitive.repeats, look.frame)
  end
  return document:add_once("materials", key, function()
    local is_masked = appearance.blend == "none" and appearance.cutoff ~= nil
    local material = {
      name = appearance.name,
      pbrMetallicRoughness = {
        baseColorFactor = factors.base,
        baseColorTexture = texture_info(appearance.texture),
        metallicFactor = 0,
        roughnessFactor = 1,
      },
      emissiveFactor = factors.emissive,
      emissiveTexture = texture_info(factors.texture),
      alphaMode = appearance.blend ~= "none" and "BLEND" or is_masked and "MASK" or "OPAQUE",
      alphaCutoff = is_masked and appearance.cutoff or nil,
      doubleSided = appearance.two_sided,
    }
    if appearance.shading ~= "unlit" then
      add_shading(document, appearance, material, texture_info)
    end
    if factors.strength > 1 then
      document:extend(material, "KHR_materials_emissive_strength",
        { emissiveStrength = factors.strength })
    elseif appearance.shading == "unlit" and not factors.emissive then
      document:extend(material, "KHR_materials_unlit", {})
    end
    appearance.warnings[#appearance.warnings + 1] = factors.warning
    return material
  end)
end

return materials
