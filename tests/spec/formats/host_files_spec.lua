local lepida = require "lepida"
local support = require "support"

describe("a function that reads a host's files", function()
  local png
  setup(function()
    local path = support.folder().path .. "/a.png"
    lepida.texture.new({ width = 1, height = 1, pixels = "\1\2\3\255" }):save(path)
    png = support.read(path)
  end)

  local function reader(files)
    return function(path) return files[path] end
  end

  it("gives a texture, under a path that is not made relative to the script", function()
    local texture = lepida.texture.load("art/a.png", reader { ["art/a.png"] = png })
    assert.same({ 1, 2, 3, 255 }, { texture:pixel(0, 0) })
  end)

  it("gives an OBJ its materials, and a texture that has moved beside it", function()
    local parts = lepida.model.load("art/a.obj", nil, reader {
      ["art/a.obj"] = "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n",
      ["art/a.mtl"] = "newmtl a\nmap_Kd C:\\pictures\\a.png\n",
      ["art/a.png"] = png,
    })
    assert.same({ 1, 2, 3, 255 }, { parts[1].material.texture:pixel(0, 0) })
  end)

  it("gives a glTF its buffer", function()
    local zero, two = "\0\0\0\0", "\0\0\0\64" -- as floats
    local mesh = lepida.mesh.load("a.gltf", nil, reader {
      ["a.gltf"] = [[{ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "uri": "a.bin", "byteLength": 36 }] }]],
      ["a.bin"] = zero:rep(3) .. two .. zero:rep(3) .. two .. zero,
    })
    support.near({ 2, 2, 0 }, (select(2, mesh:bounds())))
  end)

  it("has its failures reported", function()
    for cause, read in pairs {
      ["'a.obj': there is no such file"] = reader {},
      ["the archive is damaged"] = function() error "the archive is damaged" end,
      ["read must return a string or nil, not a number"] = function() return 1 end,
      ["read must be a function"] = "a.zip",
    } do
      support.raises(function() lepida.mesh.load("a.obj", nil, read) end, cause)
    end
  end)
end)
