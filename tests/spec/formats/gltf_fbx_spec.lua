local json = require "dkjson"
local lepida = require "lepida"
local models = require "models"
local pictures = require "pictures"
local support = require "support"

local near = support.near

models.set_up(before_each, after_each)

local function buffer(x, index)
  return support.pack_bytes("<" .. ("f"):rep(24) .. "I4I4I4",
    0, 0, 0, x or 1, 0, 0, 0, 1, 0, 0, 0.25, 1, 0, 0, 1, 0.214, 0, 1, 1, 1, 1, 1, 1, 1, 0, 1,
    index or 2)
end

-- A triangle with UVs and colours, instanced by two nodes.
local function document(changes)
  local function accessor(offset, kind, component)
    return {
      bufferView = 0, byteOffset = offset, count = 3, type = kind, componentType = component,
    }
  end
  return json.encode(pictures.with({
    asset = { version = "2.0" },
    scene = 0,
    scenes = { { nodes = { 0 } } },
    nodes = {
      { name = "나비", mesh = 0, translation = { 0, 0, 5 }, children = { 1 } },
      { name = "mirrored", mesh = 0, scale = { -2, 1, 1 } },
    },
    meshes = { { primitives = { {
      attributes = { POSITION = 0, TEXCOORD_0 = 1, COLOR_0 = 2 }, indices = 3, material = 0,
    } } } },
    materials = { {
      pbrMetallicRoughness = {
        baseColorFactor = { 0.214, 1, 0, 0.5 }, baseColorTexture = { index = 0 },
      },
      alphaMode = "MASK", alphaCutoff = 0.25, doubleSided = true,
    } },
    textures = { { source = 0 } },
    images = { { uri = "a%20wing.png" } },
    accessors = {
      accessor(0, "VEC3", 5126), accessor(36, "VEC2", 5126), accessor(60, "VEC3", 5126),
      accessor(96, "SCALAR", 5125),
    },
    bufferViews = { { buffer = 0, byteLength = 108 } },
    buffers = { { uri = "나비%20data.bin", byteLength = 108 } },
  }, changes), { indent = true })
end

local function write_buffer_and_texture(bytes)
  models.write { ["나비 data.bin"] = bytes or buffer(), ["a wing.png"] = models.png(7) }
end

local function load_gltf(text)
  write_buffer_and_texture()
  return models.load("a.GLTF", { ["a.GLTF"] = text })
end

describe("a glTF model", function()
  it("has a part for each node, in world space and in Lepida's conventions", function()
    local first, second = table.unpack(load_gltf(document()))
    assert.same({ "나비", "mirrored" }, { first.name, second.name })
    local data = first.mesh:data()
    near({ 1, 0, 5 }, data.positions[2])
    near({ 0, 0.75 }, data.uvs[1])
    near({ 0.5, 0, 1, 1 }, data.colors[1], 1e-3)
    near({ -2, 0, 5 }, (second.mesh:bounds()))
    near({ 0, 0, 1 }, second.mesh:data().normals[1])
    local material = first.material
    assert.equal(material, second.material)
    near({ 0.5, 1, 0, 0.5 }, material.color, 1e-3)
    assert.same({ 7, 0.25, true, "none" },
      { material.texture:pixel(0, 0), material.cutoff, material.two_sided, material.blend })
    assert.equal(2, lepida.mesh.load(models.path "a.GLTF").triangle_count)
    assert.same({}, models.warnings)
  end)

  it("applies KHR_texture_transform", function()
    local transform = { KHR_texture_transform = { offset = { 0.5, 0.25 }, scale = { 2, 2 } } }
    local texture = { index = 0, extensions = transform }
    local uvs = load_gltf(document {
      extensionsUsed = { "KHR_texture_transform" },
      materials = { { pbrMetallicRoughness = { baseColorTexture = texture } } },
    })[1].mesh:data().uvs
    near({ 0.5, 1 - 0.75 }, uvs[1])
    near({ 2.5, 1 - 0.25 }, uvs[2])
  end)

  it("is the same with a byte-order mark, CRLF, or a decimal comma in the host", function()
    local text = document()
    local clean = models.describe(load_gltf(text))
    assert.same(clean, models.describe(load_gltf("\239\187\191" .. text:gsub("\n", "\r\n"))))
    assert.same(clean,
      models.describe(models.with_decimal_comma(function() return load_gltf(text) end)))
  end)

  it("round-trips through an export, with its embedded texture", function()
    local texture = pictures.disc(8)
    local object = pictures.object({ texture = texture, shading = "unlit", blend = "alpha" }, {
      name = "disc", position = { 0.5, 2, 3 },
    })
    models.with_decimal_comma(function()
      lepida.export {
        scene = pictures.stage { object }, output = models.path "a.glb", duration = 0,
      }
    end)
    local part = models.load("a.glb")[1]
    assert.same({ "disc", "unlit", "alpha", "clamp", texture:bytes() }, {
      part.name, part.material.shading, part.material.blend, part.material.texture_wrap,
      part.material.texture:bytes(),
    })
    assert.same(object.mesh:transformed { position = object.position }:data(), part.mesh:data())
    local whole = support.read(models.path "a.glb")
    for size = 4, #whole - 1, 97 do
      models.rejects("b.glb", whole:sub(1, size), "cut off")
    end
  end)

  it("loads with a warning when its texture is missing", function()
    assert.is_nil(load_gltf(document { images = { { uri = "gone.png" } } })[1].material.texture)
    assert.equal(1, #models.warnings)
    assert.matches("gone.png': No such file", models.warnings[1])
  end)

  it("is rejected with the cause", function()
    local text = document()
    models.rejects("a.gltf", text, "나비 data.bin': No such file")
    for cause, bytes in pairs {
      NaN = buffer(0 / 0), ["out of range"] = buffer(1, 3), ["cut off"] = buffer():sub(1, 50),
    } do
      write_buffer_and_texture(bytes)
      models.rejects("a.gltf", text, cause)
    end
    write_buffer_and_texture()
    models.rejects("a.gltf", text:match(("[^\n]*\n"):rep(8)), "line 9", "cut off")
    models.rejects("a.gltf", document {
      extensionsRequired = { "EXT_unheard_of" },
    }, "EXT_unheard_of")
    models.rejects("a.gltf", document { nodes = { { mesh = 1 } } }, "meshes is out of range")
    models.rejects("a.gltf", ("["):rep(1e6), "depth")
    models.rejects("a.gltf", models.utf16(text), "UTF-16")
    models.rejects("a.gltf", document { nodes = { { mesh = 0, children = { 0 } } } }, "not a tree")
    models.rejects("a.glb", support.pack_bytes("<c4I4I4", "glTF", 1, 12), "only 2 is read")
  end)

  it("may have strips, fans, morph weights and integer components, in a data URI", function()
    -- Four vertices of three position bytes, then a v coordinate of 0, 255, 51 and 102.
    local uri = "data:application/octet-stream;base64,AAAAAAEAAP8AAQAzAQEAZg=="
    local function part(mode)
      return load_gltf(document {
        nodes = { { mesh = 0 } },
        meshes = { { weights = { 0.5 }, primitives = { {
          attributes = { POSITION = 0, NORMAL = 0, TEXCOORD_0 = 1 }, mode = mode,
          targets = { { POSITION = 0 } },
        } } } },
        accessors = {
          { bufferView = 0, count = 4, type = "VEC3", componentType = 5120 },
          { bufferView = 0, byteOffset = 2, count = 4, type = "VEC2", componentType = 5121,
            normalized = true },
        },
        bufferViews = { { buffer = 0, byteLength = 16, byteStride = 4 } },
        buffers = { { uri = uri, byteLength = 16 } },
      })[1].mesh:data()
    end
    assert.same({ 1, 2, 3, 2, 4, 3 }, part(5).indices)
    assert.same({ 2, 3, 1, 3, 4, 1 }, part(6).indices)
    near({ 1.5, 1.5, 0 }, part(5).positions[4])
    near({ 0, 1 - 0.4 }, part(5).uvs[4])
    support.raises(function() part(4) end, "4 indices do not make triangles")
    support.raises(function() part(1) end, "no faces")
  end)

  it("is positioned by its skin's joints, and ignores its node's transform", function()
    local part = load_gltf(document {
      scenes = { { nodes = { 0, 1 } } },
      nodes = { { mesh = 0, skin = 0, translation = { 9, 9, 9 } }, { translation = { 0, 0, 2 } } },
      skins = { { joints = { 1 } } },
    })[1]
    near({ 0, 0, 2 }, (part.mesh:bounds()))
  end)

  it("blends its joints by their weights", function()
    local skinned = json.decode(document {
      scenes = { { nodes = { 0, 1, 2 } } },
      nodes = {
        { mesh = 0, skin = 0 }, { translation = { 0, 0, 2 } }, { translation = { 0, 0, 6 } },
      },
      skins = { { joints = { 1, 2 } } },
    })
    skinned.buffers[2] = { uri = "skin.bin", byteLength = 24 }
    skinned.bufferViews[2] = { buffer = 1, byteLength = 24 }
    for i, name in ipairs { "JOINTS_0", "WEIGHTS_0" } do
      skinned.meshes[1].primitives[1].attributes[name] = 3 + i
      skinned.accessors[4 + i] = {
        bufferView = 1, byteOffset = 12 * (i - 1), count = 3, type = "VEC4", componentType = 5121,
      }
    end
    local weights = "\1\0\0\0" .. "\0\1\0\0" .. "\3\1\0\0"
    models.write { ["skin.bin"] = ("\0\1\0\0"):rep(3) .. weights }
    local positions = load_gltf(json.encode(skinned))[1].mesh:data().positions
    near({ 2, 6, 3 }, { positions[1].z, positions[2].z, positions[3].z })
    -- A second set of joints and weights: the last vertex gains a weight of 1 for joint 1.
    local attributes = skinned.meshes[1].primitives[1].attributes
    attributes.JOINTS_1, attributes.WEIGHTS_1 = 4, 4
    near((3 * 2 + 2 * 6) / 5, load_gltf(json.encode(skinned))[1].mesh:data().positions[3].z)
    attributes.JOINTS_1, attributes.WEIGHTS_1 = nil, nil
    models.write { ["skin.bin"] = ("\0\2\0\0"):rep(3) .. weights }
    models.rejects("a.gltf", json.encode(skinned), "the joint 2 is out of range")
  end)

  it("has a copy of its mesh for each GPU instance, in the space of its node", function()
    local function instanced(attributes)
      return document { nodes = { {
        mesh = 0, translation = { 0, 0, 5 },
        extensions = { EXT_mesh_gpu_instancing = { attributes = attributes } },
      } } }
    end
    -- The positions serve as translations, and the colours as scales; the last two are 1.
    local parts = load_gltf(instanced { TRANSLATION = 0, SCALE = 2 })
    local data = parts[1].mesh:data()
    assert.same({ 1, 3, {} }, { #parts, parts[1].mesh.triangle_count, models.warnings })
    near({ 0.214, 0, 5 }, data.positions[data.indices[2]])
    near({ 2, 0, 5 }, data.positions[data.indices[5]])
    near({ 0, 2, 5 }, data.positions[data.indices[9]])
    models.rejects("a.gltf", instanced { ROTATION = 0 }, "ROTATION is of the wrong type")
  end)

  it("is rejected if a few bytes ask for too many vertices, parts or morph targets", function()
    local function oversized(vertices, primitives, targets)
      local primitive = { attributes = { POSITION = 0 }, targets = {} }
      local mesh = { primitives = {}, weights = {} }
      for i = 1, targets do
        primitive.targets[i], mesh.weights[i] = { POSITION = 0 }, 1
      end
      for i = 1, primitives do
        mesh.primitives[i] = primitive
      end
      return document {
        meshes = { mesh }, accessors = {
          { count = vertices, type = "VEC3", componentType = 5126 },
        },
      }
    end
    write_buffer_and_texture()
    models.rejects("a.gltf", oversized(3e6, 12, 0), "over the limits")
    models.rejects("a.gltf", oversized(3, 32769, 0), "at most 65536 parts")
    models.rejects("a.gltf", oversized(3e4, 1, 5000), "far too large")
  end)
end)

local FBX = [[
; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *12 {
      a: 0,0,0,1,0,0,1,1,0,0,1,0
    }
    PolygonVertexIndex: *4 {
      a: 0,1,2,-4
    }
    LayerElementMaterial: 0 {
      MappingInformationType: "AllSame"
      ReferenceInformationType: "IndexToDirect"
      Materials: *1 {
        a: 0
      }
    }
    Layer: 0 {
      LayerElement: {
        Type: "LayerElementMaterial"
        TypedIndex: 0
      }
    }
  }
  Model: 2, "Model::left wing", "Mesh" {
    Properties70: {
      P: "Lcl Translation", "Lcl Translation", "", "A",0,0,2.5
    }
  }
  Material: 3, "Material::silk", "" {
    ShadingModel: "lambert"
    Properties70: {
      P: "DiffuseColor", "Color", "", "A",0.5,0.25,1
      P: "Opacity", "double", "Number", "",0.5
    }
  }
  Texture: 4, "Texture::scales", "" {
    RelativeFilename: "maps\wing.png"
  }
}
Connections: {
  C: "OO",1,2
  C: "OO",2,0
  C: "OO",3,2
}
]]

describe("an FBX model", function()
  it("has its nodes' names and transforms, and their materials", function()
    local part = models.load("a.fbx", { ["a.fbx"] = FBX })[1]
    assert.same({ "left wing", 2 }, { part.name, part.mesh.triangle_count })
    near({ 0, 0, 2.5 }, (part.mesh:bounds()))
    assert.same({ lepida.color(0.5, 0.25, 1, 0.5), "alpha" }, {
      part.material.color, part.material.blend,
    })
    local saved = "\239\187\191" .. FBX:gsub("\n", "\r\n")
    assert.same(models.describe { part },
      models.describe(models.load("b.FBX", { ["b.FBX"] = saved })))
  end)

  it("finds its texture", function()
    local textured = FBX:gsub("}\n$", 'C: "OP",4,3, "DiffuseColor"\n}\n')
    local part = models.load("a.fbx", {
      ["a.fbx"] = textured, ["maps/wing.png"] = models.png(7),
    })[1]
    assert.equal(7, (part.material.texture:pixel(0, 0)))
  end)

  it("keeps a concave face concave", function()
    local outline = "*24 {\na: 0,2,0,0,1,0,0,0,0,1,0,0,2,0,0,2,1,0,1,1,0,1,2,0"
    local text = FBX:gsub("%*12 {%s*a: [%d,]+", outline)
    text = text:gsub("%*4 {%s*a: 0,1,2,%-4", "*8 {\na: 0,1,2,3,4,5,6,-8")
    local data, area = models.load("a.fbx", { ["a.fbx"] = text })[1].mesh:data(), 0
    for i = 1, #data.indices, 3 do
      local a, b, c = data.indices[i], data.indices[i + 1], data.indices[i + 2]
      local corner = data.positions[a]
      area = area + (data.positions[b] - corner):cross(data.positions[c] - corner):length() / 2
    end
    near(3, area)
  end)

  it("is rotated to have +Y up", function()
    local settings = ""
    for name, value in pairs { UpAxis = 2, FrontAxis = 1, FrontAxisSign = -1 } do
      settings = settings .. ('P: "%s", "int", "Integer", "",%d\n'):format(name, value)
    end
    local text = FBX .. "GlobalSettings: {\nProperties70: {\n" .. settings .. "}\n}\n"
    local low, high = models.load("a.fbx", { ["a.fbx"] = text })[1].mesh:bounds()
    near({ 0, 2.5, -1 }, low)
    near({ 1, 2.5, 0 }, high)
  end)

  it("is never read as another format", function()
    models.rejects("a.fbx", "ply\nformat ascii 1.0\nelement vertex 9\n", "not FBX")
    local obj = "# FBXHeaderExtension:\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
    models.rejects("a.fbx", obj, "damaged")
  end)

  it("cannot crash the host, however deep it nests", function()
    models.rejects("a.fbx", FBX .. ("A: {\n"):rep(5e5) .. ("}\n"):rep(5e5), "assimp crashed")
    assert.equal(1, #models.load("a.fbx", { ["a.fbx"] = FBX }))
  end)

  it("is rejected when it is cut off, or an index is out of range", function()
    for size = 1, #FBX - 3, 13 do
      models.rejects("a.fbx", FBX:sub(1, size))
    end
    models.rejects("a.fbx", FBX:gsub("2,%-4", "9,-4") .. "", "out of range")
  end)
end)
