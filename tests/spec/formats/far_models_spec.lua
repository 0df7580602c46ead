-- Models whose coordinates are too large for single precision, as in survey data.
local lepida = require "lepida"
local models = require "models"
local support = require "support"

local near = support.near

models.set_up(before_each, after_each)

local FAR = { "5000000 0 0", "5000000.1 0 0", "5000000 0.1 0" }

local function obj(points)
  return "v " .. table.concat(points, "\nv ") .. "\nf -3 -2 -1\n"
end

local function ply(format, body)
  return ("ply\nformat %s 1.0\nelement vertex 3\nproperty double x\nproperty double y\n"
    .. "property double z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n")
    :format(format) .. body
end

local function binary_stl(x, width)
  return support.pack_bytes("<c80I4ffffffffffffI2", "", 1, 0, 0, 0, x, 0, 0, x + width, 0, 0, x,
    width, 0, 0)
end

local FILES = {
  ["a.obj"] = obj(FAR),
  ["a.stl"] = "solid\nfacet\nouter loop\nvertex " .. table.concat(FAR, "\nvertex ")
    .. "\nendloop\nendfacet\nendsolid\n",
  ["a.ply"] = ply("ascii", table.concat(FAR, "\n") .. "\n3 0 1 2\n"),
  ["binary.ply"] = ply("binary_little_endian",
    support.pack_bytes("<dddddddddBi4i4i4", 5e6, 0, 0, 5e6 + 0.1, 0, 0, 5e6, 0.1, 0, 3, 0, 1, 2)),
  ["a.fbx"] = models.fbx {
    vertices = "0,0,0,0.1,0,0,0,0.1,0",
    model = 'P: "Lcl Translation", "Lcl Translation", "", "A",5e6,0,0',
  },
}

describe("a triangle 0.1 wide at x = 5,000,000", function()
  for name, bytes in pairs(FILES) do
    it("is rejected in " .. name .. ", and keeps its shape with the suggested origin", function()
      models.rejects(name, bytes, "single precision", "{ origin = { 5000000, 0, 0 } }")
      local path = models.path(name)
      local low, high = lepida.mesh.load(path, { origin = { 5000000, 0, 0 } }):bounds()
      near({ 0, 0, 0 }, low, 1e-7)
      near({ 0.1, 0.1, 0 }, high, 1e-7)
      local part = lepida.model.load(path, { origin = { 5000000.05, 1, 0 } })[1]
      near({ -0.05, -1, 0 }, (part.mesh:bounds()), 1e-7)
    end)
  end

  it("is rejected in glTF, and keeps its shape with the suggested origin", function()
    models.write { ["a.bin"] = support.pack_bytes("<fffffffff", 0, 0, 0, 0.1, 0, 0, 0, 0.1, 0) }
    models.rejects("a.gltf", [[{
      "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }],
      "nodes": [
        { "translation": [5e6, 0, 0], "children": [1] }, { "mesh": 0, "translation": [0.1, 0, 0] }
      ],
      "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
      "accessors": [{ "bufferView": 0, "count": 3, "type": "VEC3", "componentType": 5126 }],
      "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
      "buffers": [{ "uri": "a.bin", "byteLength": 36 }]
    }]], "{ origin = { 5000000, 0, 0 } }")
    local low, high = lepida.mesh.load(models.path "a.gltf", { origin = { 5e6, 0, 0 } }):bounds()
    near({ 0.1, 0.2 }, { low.x, high.x }, 1e-7)
  end)

  it("is rejected where it is read in single precision, which no origin can undo", function()
    models.rejects("a.stl", binary_stl(5e6, 0.1), "single precision", "program that wrote it")
    models.rejects("a.fbx", models.fbx { vertices = table.concat(FAR, ","):gsub(" ", ",") },
      "single precision", "program that wrote it")
  end)

  it("is rejected beside a large triangle, and however tall it is", function()
    models.rejects("a.obj", obj(FAR) .. obj { "5e6 0 0", "5000100 0 0", "5e6 100 0" }, "origin =")
    models.rejects("a.obj", obj { "-5e6 0 0", "-5000000.1 0 0", "-5e6 100 0" }, "origin =")
  end)
end)

describe("a model is not too far", function()
  it("if single precision holds it exactly", function()
    models.write { ["a.obj"] = obj { "5e6 0 0", "5e6 0.1 0", "5e6 0 0.1" } }
    assert.equal(1, lepida.mesh.load(models.path "a.obj").triangle_count)
    models.write { ["a.stl"] = binary_stl(5e6, 1) }
    local mesh = lepida.mesh.load(models.path "a.stl", { origin = { 5e6, 0, 0 } })
    near({ 1, 1, 0 }, select(2, mesh:bounds()))
  end)

  it("if it is large, and only slivers and specks are distorted", function()
    local ground = obj { "-9000 0 -9000", "9000 0 9000", "9000 0 -9000" }
    local sliver = obj { "8000 0 0", "8000.0001 0 0", "8000 5 0" }
    local speck = obj { "8000 0 0", "8000.0001 0 0", "8000 0.0001 0" }
    models.write { ["a.obj"] = ground .. sliver:rep(3) .. speck:rep(3) }
    assert.equal(7, lepida.mesh.load(models.path "a.obj").triangle_count)
  end)
end)

describe("a small triangle that is far away along Y and Z", function()
  it("is rejected with an origin, even if rounding only distorts it", function()
    for _, width in ipairs { 0.1, 0.7 } do
      local far = 5e6 + width
      models.rejects("a.obj", obj { "0 5e6 5e6", "0 " .. far .. " 5e6", "0 5e6 " .. far },
        "{ origin = { 0, 5000000, 5000000 } }")
    end
  end)

  it("is moved by an origin that is no float", function()
    models.rejects("a.fbx", models.fbx {
      vertices = "0,0,0,0.1,0,0,0,0.1,0",
      model = 'P: "Lcl Translation", "Lcl Translation", "", "A",5e6,5e6,5e6',
    }, "{ origin = { 5000000, 5000000, 5000000 } }")
    local origin = { 5000000.05, 5000000.05, 5000000.05 }
    local low = lepida.mesh.load(models.path "a.fbx", { origin = origin }):bounds()
    near({ -0.05, -0.05, -0.05 }, low, 1e-7)
  end)
end)
