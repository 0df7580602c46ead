-- The files in tests/gltf are an export of the torus and box below. gltfpack compressed meshopt.glb
-- with `-cc -kn`, and meshopt_float.glb with `-vpf -vtf` too. glTF-Transform wrote draco.glb.
local json = require "dkjson"
local lepida = require "lepida"
local models = require "models"
local support = require "support"

local near = support.near

models.set_up(before_each, after_each)

local function corners(mesh)
  local data, triangles = mesh:data(), {}
  for i, index in ipairs(data.indices) do
    local triangle = triangles[math.floor((i + 2) / 3)] or { center = lepida.vec3(0, 0, 0) }
    triangles[math.floor((i + 2) / 3)] = triangle
    triangle.center = triangle.center + data.positions[index]
    table.insert(triangle, {
      position = data.positions[index], normal = data.normals[index], uv = data.uvs[index],
      color = data.colors and data.colors[index],
    })
  end
  return triangles
end

local function nearest(list, field, point)
  local best = 1
  for i, item in ipairs(list) do
    best = (item[field] - point):length() < (list[best][field] - point):length() and i or best
  end
  return best
end

-- Compression reorders triangles and rotates their corners, but keeps their winding.
local function assert_same_surface(expected, actual, compare)
  local triangles = corners(actual)
  assert.equal(expected.triangle_count, #triangles)
  for _, triangle in ipairs(corners(expected)) do
    local match = triangles[nearest(triangles, "center", triangle.center)]
    local first = nearest(match, "position", triangle[1].position)
    for i, corner in ipairs(triangle) do
      local found = match[(first + i - 2) % 3 + 1]
      near(corner.position, found.position, 1e-3)
      near(corner.normal, found.normal, 0.02)
      compare(corner, found)
    end
  end
end

local function read(name)
  return support.read("tests/gltf/" .. name .. ".glb")
end

-- Returns a .glb with its document changed by `edit`, which may return another binary chunk.
local function edited(name, edit)
  local text, at = support.unpack_bytes("<s4", (read(name):sub(13):gsub("^(....)JSON", "%1")))
  local document = json.decode(text)
  local binary = read(name):sub(at + 16 + 8)
  binary = edit(document, binary) or binary
  text = json.encode(document)
  return support.pack_bytes("<c4I4I4I4c4", "glTF", 2, 28 + #text + #binary, #text, "JSON") .. text
    .. support.pack_bytes("<I4c4", #binary, "BIN") .. binary
end

for _, name in ipairs { "draco", "meshopt", "meshopt_float" } do
  describe(name .. ".glb", function()
    it("loads as the meshes that were compressed", function()
      local parts = {}
      for _, part in ipairs(lepida.model.load("../../gltf/" .. name .. ".glb")) do
        parts[part.name] = part
      end
      local torus = lepida.mesh.torus { segments = { 8, 6 } }
      assert_same_surface(torus, parts.torus.mesh, function(expected, actual)
        near(expected.uv, actual.uv, 1e-3)
        near({ expected.uv.x, expected.uv.y, 1, 1 }, actual.color, 0.02)
      end)
      local box = lepida.mesh.box {}:transformed { position = { 3, 0, 0 } }
      assert_same_surface(box, parts.box.mesh, function() end)
      assert.equal(255, (parts.torus.material.texture:pixel(0, 0)))
      assert.same({}, models.warnings)
    end)

    it("loads or is rejected, whichever byte of its data is damaged", function()
      local whole, rejected = read(name), 0
      local start = 29 + support.unpack_bytes("<I4", whole, 13)
      for at = start, #whole, 23 do
        local byte = string.char(255 - whole:byte(at))
        models.write { ["a.glb"] = whole:sub(1, at - 1) .. byte .. whole:sub(at + 1) }
        local ok, message = pcall(lepida.mesh.load, models.path "a.glb")
        assert.is_true(ok or message:find("a.glb", 1, true) ~= nil)
        rejected = rejected + (ok and 0 or 1)
      end
      assert.is_true(rejected > 0)
    end)
  end)
end

describe("meshopt data is rejected with the cause", function()
  for cause, changes in pairs {
    ["damaged or cut off"] = { byteLength = 40 },
    ["cannot hold 1000000000 items"] = { count = 1e9 },
    ["no mode 'ATTRIBUTES'"] = { byteStride = 6 },
    ["no mode 'TRIANGLES'"] = { mode = "TRIANGLES", byteStride = 4, count = 4 },
    ["no filter 'QUATERNION'"] = { filter = "QUATERNION", byteStride = 4 },
    ["out of range"] = { byteOffset = 1e6 },
  } do
    it(cause, function()
      models.rejects("a.glb", edited("meshopt", function(document)
        local positions = document.meshes[1].primitives[1].attributes.POSITION
        local view = document.bufferViews[document.accessors[positions + 1].bufferView + 1]
        for field, value in pairs(changes) do
          view.extensions.EXT_meshopt_compression[field] = value
        end
      end), cause)
    end)
  end
end)

describe("Draco data", function()
  local function first_primitive(document)
    local primitive = document.meshes[1].primitives[1]
    local extension = primitive.extensions.KHR_draco_mesh_compression
    return primitive, extension, document.bufferViews[extension.bufferView + 1]
  end

  it("decides the counts, and may be shared by nodes", function()
    models.write { ["a.glb"] = edited("draco", function(document)
      document.accessors[first_primitive(document).attributes.POSITION + 1].count = 5
      document.nodes[2].mesh = 0
    end) }
    assert.equal(2 * 2 * 8 * 6, lepida.mesh.load(models.path "a.glb").triangle_count)
  end)

  it("is rejected if it is cut off, or lacks an attribute", function()
    models.rejects("a.glb", edited("draco", function(document)
      select(3, first_primitive(document)).byteLength = 100
    end), "Draco data", "damaged")
    models.rejects("a.glb", edited("draco", function(document)
      select(2, first_primitive(document)).attributes.NORMAL = 9
    end), "lacks the attribute NORMAL")
  end)

  it("is rejected if a few bytes ask for gigabytes", function()
    support.not_on_windows "Wine does not enforce the helper's memory limit"
    -- An Edgebreaker header with 2^28 vertices, faces and symbols, as varints.
    local count = "\128\128\128\128\1"
    local stream = "DRACO\2\2\1\1\0\0\0" .. count .. count .. "\0" .. count .. ("\0"):rep(16)
    models.rejects("a.glb", edited("draco", function(document, binary)
      local view = select(3, first_primitive(document))
      view.byteOffset, view.byteLength = #binary, #stream
      return binary .. stream
    end), "Draco data", "damaged")
  end)

  it("loads from Khronos's sample", function()
    if not support.samples then
      return pending "it needs LEPIDA_SAMPLES"
    end
    local box = lepida.mesh.load(support.samples .. "/models/draco/Box_Draco.glb")
    assert.equal(12, box.triangle_count)
    near({ -0.5, -0.5, -0.5 }, (box:bounds()), 1e-3)
  end)
end)
