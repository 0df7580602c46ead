local lepida = require "lepida"
local models = require "models"
local support = require "support"

local near = support.near

models.set_up(before_each, after_each)

local HEADER = [[
ply
format %s 1.0
comment a square
element vertex 4
property double x
property float y
property short z
property float confidence
property float s
property float t
property uchar red
property uchar green
property uchar blue
element face 1
property list uchar int vertex_indices
end_header
]]
local VERTICES = {
  { 0, 0, -2, 9, 0, 0, 255, 51, 0 }, { 1.5, 0, -2, 9, 1, 0, 1, 1, 1 },
  { 1.5, 1, -2, 9, 1, 0.25, 0, 0, 0 }, { 0, 1, -2, 9, 0, 1, 0, 0, 0 },
}

local function square(format)
  local order = ({ binary_little_endian = "<", binary_big_endian = ">" })[format]
  local bytes = HEADER:format(format)
  for _, vertex in ipairs(VERTICES) do
    bytes = bytes .. (order and support.pack_bytes(order .. "dfi2fffBBB", table.unpack(vertex))
      or table.concat(vertex, " ") .. "\n")
  end
  return bytes .. (order and support.pack_bytes(order .. "Bi4i4i4i4", 4, 0, 1, 2, 3)
    or "4 0 1 2 3\n")
end

local TEXT = square "ascii"
local XYZ = "property float x\nproperty float y\nproperty float z\n"
local POINTS = "0 0 0\n1 0 0\n0 1 0\n1 1 0\n"

local function ascii(header, body)
  return "ply\nformat ascii 1.0\n" .. header .. "end_header\n" .. body
end

local function mesh_of(bytes)
  return models.load("a.PLY", { ["a.PLY"] = bytes })[1].mesh:data()
end

describe("a PLY file", function()
  it("has positions, UVs and colours, and normals from its winding", function()
    local data = mesh_of(TEXT)
    assert.same({ 1, 2, 3, 1, 3, 4 }, data.indices)
    near({ 1.5, 1, -2 }, data.positions[3])
    near({ 1, 0.25 }, data.uvs[3])
    near({ 1, 0.2, 0, 1 }, data.colors[1])
    near({ 1 / 255, 1 / 255, 1 / 255, 1 }, data.colors[2])
    near({ 0, 0, 1 }, data.normals[1])
  end)

  it("is the same however it is saved", function()
    local little = square "binary_little_endian"
    for _, bytes in ipairs {
      little, square "binary_big_endian", little .. "\n",
      (little:gsub("^.*end_header\n", function(header) return (header:gsub("\n", "\r\n")) end)),
      "\239\187\191" .. TEXT:gsub("\n", " \r\n"), TEXT:sub(1, -2), (TEXT:gsub(" 9 ", " nan ")),
    } do
      assert.same(mesh_of(TEXT), mesh_of(bytes))
    end
  end)

  it("may have UVs and colours in its faces, and a texture, as MeshLab writes", function()
    local part = models.load("a.ply", {
      ["a b.png"] = models.png(7),
      ["a.ply"] = ascii("comment TextureFile a b.png\nelement vertex 4\n" .. XYZ
        .. "element face 2\nproperty list uchar int vertex_index\n"
        .. "property list uchar float texcoord\n"
        .. "property float red\nproperty float green\nproperty float blue\n",
        POINTS .. "3 0 1 2 6 0 0 1 0 0 1 1 0 0\n3 2 1 3 6 0 1 0.5 0 1 1 0 0.5 0\n"),
    })[1]
    local data = part.mesh:data()
    near({ 1, 0 }, data.uvs[data.indices[2]])
    near({ 0.5, 0 }, data.uvs[data.indices[5]])
    near({ 1, 0, 0, 1 }, data.colors[data.indices[2]])
    near({ 0, 0.5, 0, 1 }, data.colors[data.indices[5]])
    assert.equal(7, (part.material.texture:pixel(0, 0)))
  end)

  it("may have strips, other elements, and its vertices last", function()
    local data = mesh_of(ascii("element tristrips 1\nproperty list int int vertex_indices\n"
      .. "element edge 1\nproperty int a\nelement vertex 4\n" .. XYZ,
      "5 0 1 2 3 -1\n7\n" .. POINTS))
    assert.same({ 1, 2, 3, 3, 2, 4 }, data.indices)
  end)

  it("is rejected wherever it is cut off", function()
    for _, whole in ipairs { TEXT:sub(1, -2), square "binary_big_endian" } do
      for size = 3, #whole - 1 do
        models.rejects("a.ply", whole:sub(1, size), "cut off")
      end
    end
    local twelve = ascii("element vertex 12\n" .. XYZ
      .. "element face 1\nproperty list uchar int vertex_indices\n", POINTS:rep(3) .. "3 0 2 11\n")
    assert.equal(3, #mesh_of(twelve).indices)
    models.rejects("a.ply", twelve:sub(1, -3), "cut off in its last index")
  end)

  it("is rejected with the cause when it is damaged", function()
    for cause, change in pairs {
      ["line 21: 'face' 1 of 1: an index is out of range"] = { "2 3\n", "2 4\n" },
      ["line 18: 'vertex' 2 of 4: a coordinate is NaN"] = { "1%.5 0", "nan 0" },
      ["fewer values"] = { " 51 0", " 51" },
      ["more values"] = { " 51 0", " 51 0 0" },
      ["more data than its header"] = { "face 1", "face 0" },
      ["cut off"] = { "face 1", "face 4000000000" },
      ["'half' is not a PLY type"] = { "short", "half" },
      ["no x, y and z"] = { "short z", "short w" },
      ["line 14: 'element??face' is not a PLY statement"] = { "element face", "element\u{A0}face" },
      ["not PLY"] = { "^ply", "OFF" },
    } do
      models.rejects("a.ply", TEXT:gsub(change[1], change[2]) .. "", cause)
    end
    models.rejects("a.ply", ascii("element vertex 4\n" .. XYZ, POINTS), "no faces")
  end)

  it("loads from other programs", function()
    if not support.samples then
      return pending "LEPIDA_SAMPLES is not set"
    end
    local function load(name)
      return lepida.mesh.load(support.samples .. "/models/ply/" .. name .. ".ply")
    end
    for _, name in ipairs { "cube", "cube_binary", "cube_uv" } do
      assert.equal(12, load(name).triangle_count)
      near({ 1, 1, 1 }, select(2, load(name):bounds()), 1e-5)
    end
    near({ 1, 1 }, load("cube_uv"):data().uvs[3])
    near({ 0, 0, 1, 1 }, load("float-color"):data().colors[1])
  end)
end)
