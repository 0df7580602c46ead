local json = require "dkjson"
local lepida = require "lepida"
local models = require "models"
local pictures = require "pictures"
local support = require "support"

local near, with = support.near, pictures.with
local NEAREST, CLAMP, MIRROR, REPEAT = 9728, 33071, 33648, 10497
local RED, GREEN, BLUE, WHITE = { 255, 0, 0 }, { 0, 255, 0 }, { 0, 0, 255 }, { 255, 255, 255 }
local BLACK = { 0, 0, 0 }

models.set_up(before_each, after_each)

-- Loads a quad that fills a stage. From its top left corner, glTF's u and v run from 0 to `span`.
-- Each image is a list of four texels, two in a row.
local function load_quad(material, images, sampler, span)
  span = span or 1
  local document = {
    asset = { version = "2.0" },
    scenes = { { nodes = { 0 } } },
    nodes = { { mesh = 0 } },
    meshes = { { primitives = {
      { attributes = { POSITION = 0, TEXCOORD_0 = 1 }, mode = 5, material = 0 },
    } } },
    materials = { material },
    samplers = { with({ name = "" }, sampler) },
    textures = {}, images = {},
    accessors = {
      { bufferView = 0, count = 4, type = "VEC3", componentType = 5126 },
      { bufferView = 0, byteOffset = 48, count = 4, type = "VEC2", componentType = 5126 },
    },
    bufferViews = { { buffer = 0, byteLength = 80 } },
    buffers = { { uri = "a.bin", byteLength = 80 } },
  }
  for i, texels in ipairs(images or {}) do
    pictures.texture(2, 2, function(x, y)
      local texel = texels[2 * y + x + 1]
      return texel[1], texel[2], texel[3], 255
    end):save(models.path(i .. ".png"))
    document.images[i] = { uri = i .. ".png" }
    document.textures[i] = { source = i - 1, sampler = 0 }
  end
  return models.load("a.gltf", {
    ["a.gltf"] = json.encode(document),
    ["a.bin"] = support.pack_bytes("<" .. ("f"):rep(20), 1, 0, 1, 1, 0, -1, -1, 0, 1, -1, 0, -1,
      0, 0, 0, span, span, 0, span, span),
  })[1]
end

local function draw(part, ambient, size)
  local object = lepida.object { mesh = part.mesh, material = part.material }
  local scene = pictures.stage { object, lepida.light.sun { intensity = 0 }, ambient = ambient }
  return (pictures.draw(scene, size))
end

describe("a glTF sampler", function()
  local TEXTURED = { pbrMetallicRoughness = { baseColorTexture = { index = 0 } } }
  local TEXELS = { RED, GREEN, BLUE, WHITE }
  local ORDER = { [REPEAT] = { 0, 1, 0, 1 }, [CLAMP] = { 0, 1, 1, 1 }, [MIRROR] = { 0, 1, 1, 0 } }

  it("wraps each axis in its own mode, and keeps texels sharp if it is NEAREST", function()
    for s, columns in pairs(ORDER) do
      for t, rows in pairs(ORDER) do
        local sampler = { wrapS = s, wrapT = t, magFilter = NEAREST }
        local image = draw(load_quad(TEXTURED, { TEXELS }, sampler, 2), 1, 16)
        for i = 0, 16 * 16 - 1 do
          local x, y = i % 16, math.floor(i / 16)
          near(TEXELS[2 * rows[math.floor(y / 4) + 1] + columns[math.floor(x / 4) + 1] + 1],
            { image:pixel(x, y) }, 1)
        end
      end
    end
  end)

  it("also decides the colours that particles take from a surface", function()
    local part = load_quad(TEXTURED, { TEXELS }, { wrapS = MIRROR, wrapT = CLAMP }, 2)
    local object = lepida.object { mesh = part.mesh, material = part.material }
    local swarm = lepida.particles {
      bursts = { { count = 100 } },
      shape = lepida.shape.mesh { object = object, use_colors = true },
    }
    pictures.stage { object, swarm }:step(0)
    assert.equal(100, swarm.count)
    for _, id in ipairs(swarm:ids()) do
      local particle = swarm:get(id)
      local column = ORDER[MIRROR][math.floor(2 * (1 - particle.position.x)) + 1]
      local row = ORDER[CLAMP][math.floor(2 * (1 - particle.position.z)) + 1]
      local texel = TEXELS[2 * row + column + 1]
      near({ texel[1] / 255, texel[2] / 255, texel[3] / 255 }, particle.color, 1e-3)
    end
  end)

  it("passes Khronos's TextureSettingsTest", function()
    if not support.samples then
      return pending "it needs LEPIDA_SAMPLES"
    end
    local scene = lepida.scene { ambient = 1 }
    scene.camera = lepida.camera { position = { 0, 0, 20 }, ortho_height = 12 }
    local path = support.samples .. "/models/khronos/TextureSettingsTest.glb"
    for _, part in ipairs(lepida.model.load(path)) do
      scene:add(lepida.object { mesh = part.mesh, material = part.material })
    end
    -- Each test that fails shows something red.
    assert.equal(0, pictures.sum(pictures.draw(scene, 256), function(r, g)
      return r > g + 60
    end))
  end)
end)

describe("a glTF material glows in the dark", function()
  local function strength(value)
    return { KHR_materials_emissive_strength = { emissiveStrength = value } }
  end

  it("with its emissive factor times its strength", function()
    local part = load_quad { emissiveFactor = { 0.1, 0.05, 0 }, extensions = strength(4) }
    near({ 255 * pictures.encode(0.4), 255 * pictures.encode(0.2), 0 },
      pictures.at(draw(part, 0), 0, 0), 1)
  end)

  it("where its emissive texture says, through that texture's transform and sampler", function()
    local transform = { KHR_texture_transform = { offset = { 0.5, 0 } } }
    local image = draw(load_quad({
      emissiveFactor = { 1, 1, 0 }, emissiveTexture = { index = 0, extensions = transform },
    }, { { RED, BLACK, BLUE, WHITE } }, { magFilter = NEAREST }), 0, 8)
    near(BLACK, { image:pixel(3, 3) }, 1)
    near(RED, { image:pixel(4, 3) }, 1)
    near({ 255, 255, 0 }, { image:pixel(3, 4) }, 1)
  end)

  it("unless its factor is black, or its texture cannot be used", function()
    local glow = { { WHITE, WHITE, WHITE, WHITE } }
    assert.is_nil(load_quad({ emissiveTexture = { index = 0 } }, glow).material.emissive_texture)
    assert.is_nil(load_quad({
      pbrMetallicRoughness = { baseColorTexture = { index = 0 } },
      emissiveFactor = { 1, 1, 1 }, emissiveTexture = { index = 0, texCoord = 1 },
    }, glow).material.emissive)
    assert.matches("emissive texture .* UVs of its own", models.warnings[1])
  end)
end)

describe("a glTF material is shaded by the metallic-roughness model", function()
  it("with the specification's defaults, unless it is unlit", function()
    local material = load_quad({ name = "" }).material
    assert.same({ "pbr", 1, 1, 0 },
      { material.shading, material.metallic, material.roughness, material.iridescence })
    local unlit = { extensions = { KHR_materials_unlit = { extras = 0 } } }
    assert.equal("unlit", load_quad(unlit).material.shading)
  end)

  it("with each of its factors and maps", function()
    local material = load_quad({
      pbrMetallicRoughness = {
        metallicFactor = 0.25, roughnessFactor = 0.75, metallicRoughnessTexture = { index = 0 },
      },
      normalTexture = { index = 1, scale = 2 },
      occlusionTexture = { index = 2, strength = 0.5 },
      extensions = {
        KHR_materials_iridescence = {
          iridescenceFactor = 0.5, iridescenceIor = 1.5, iridescenceThicknessMaximum = 300,
          iridescenceTexture = { index = 3 },
        },
        KHR_materials_diffuse_transmission = { diffuseTransmissionFactor = 0.2 },
      },
    }, {
      { RED, RED, RED, RED }, { GREEN, RED, RED, RED }, { BLUE, RED, RED, RED },
      { WHITE, RED, RED, RED },
    }).material
    near({ 0.25, 0.75, 2, 0.5, 0.5, 1.5, 300, 0.25 }, {
      material.metallic, material.roughness, material.normal_scale, material.occlusion_strength,
      material.iridescence, material.iridescence_ior, material.iridescence_thickness,
      material.translucency,
    }, 1e-6)
    near(RED, { material.metallic_roughness_texture:pixel(0, 0) })
    near(GREEN, { material.normal_texture:pixel(0, 0) })
    near(BLUE, { material.occlusion_texture:pixel(0, 0) })
    near(WHITE, { material.iridescence_texture:pixel(0, 0) })
    assert.same({}, models.warnings)
  end)

  it("and is no metal if the map that says where cannot be used", function()
    local material = load_quad({ pbrMetallicRoughness = {
      baseColorTexture = { index = 0 }, metallicRoughnessTexture = { index = 0, texCoord = 1 },
    } }, { { RED, RED, RED, RED } }).material
    assert.equal(0, material.metallic)
    assert.matches("metallic%-roughness texture .* UVs of its own", models.warnings[1])
  end)
end)

describe("a specular-glossiness material", function()
  local function load(options, images)
    return load_quad({ extensions = { KHR_materials_pbrSpecularGlossiness = options } }, images)
      .material
  end

  it("has its specular colour if it is a metal, and else its diffuse one", function()
    near({ 1, pictures.encode(0.766), pictures.encode(0.336), 0.5 },
      load { diffuseFactor = { 0, 0, 0, 0.5 }, specularFactor = { 1, 0.766, 0.336 } }.color, 1e-3)
    near({ 0, 0, 0, 1 },
      load { diffuseFactor = { 0, 0, 0, 1 }, specularFactor = { 0.04, 0.04, 0.04 } }.color)
    near({ 0.5, 0, 0, 1 },
      load { diffuseFactor = { 0.214, 0, 0, 1 }, specularFactor = { 0.5, 0.5, 0.5 } }.color, 1e-3)
  end)

  it("is as rough as it is not glossy", function()
    local gold = load {
      diffuseFactor = { 0, 0, 0, 1 }, specularFactor = { 1, 0.766, 0.336 }, glossinessFactor = 0.75,
    }
    local paint = load { specularFactor = { 0.04, 0.04, 0.04 }, glossinessFactor = 0.25 }
    near({ 1, 0.25, 0, 0.75 }, { gold.metallic, gold.roughness, paint.metallic, paint.roughness })
  end)

  it("is a metal texel by texel", function()
    local GOLD, PLASTIC = { 255, 226, 155 }, { 56, 56, 56 }
    local material = load({
      diffuseTexture = { index = 0 }, specularGlossinessTexture = { index = 1 },
      glossinessFactor = 0.8,
    }, { { BLACK, BLUE, BLACK, BLACK }, { GOLD, PLASTIC, PLASTIC, GOLD } })
    local texture = material.texture
    near({ 1, 1 }, { material.metallic, material.roughness })
    near({ 51, 255 }, { select(2, material.metallic_roughness_texture:pixel(0, 0)) }, 1)
    near({ 51, 0 }, { select(2, material.metallic_roughness_texture:pixel(1, 0)) }, 1)
    near(GOLD, { texture:pixel(0, 0) }, 1)
    near(BLUE, { texture:pixel(1, 0) }, 1)
    near(BLACK, { texture:pixel(0, 1) }, 1)
  end)
end)
