-- Helpers shared by the specs of file formats.
local compat = require "lepida.compat"
local lepida = require "lepida"
local support = require "support"

local models = { warnings = {} }

local folder

-- Gives each test of the calling spec an empty folder and an empty list of warnings.
function models.set_up(before_each, after_each)
  before_each(function()
    folder, models.warnings = support.folder(), {}
    lepida.on_warning(function(message) table.insert(models.warnings, message) end)
  end)
  after_each(function()
    folder:close()
  end)
end

function models.path(name)
  return folder.path .. "/" .. name
end

-- Writes a table of files, keyed by relative path, and creates their folders.
function models.write(files)
  for name, bytes in pairs(files) do
    if name:find "/" then
      support.shell("mkdir -p " .. support.quote(models.path(name):match "^.*/"))
    end
    support.write(models.path(name), bytes)
  end
end

function models.load(name, files)
  models.write(files or {})
  return lepida.model.load(models.path(name))
end

-- Returns a one-pixel PNG, which a test identifies by its red channel.
function models.png(red)
  local path = models.path "pixel.tmp.png"
  lepida.texture.new { width = 1, height = 1, pixels = string.char(red, 0, 0, 255) }:save(path)
  return support.read(path)
end

-- Returns a model's names, meshes and materials as plain values, for comparison.
function models.describe(parts)
  local described = {}
  for i, part in ipairs(parts) do
    local material = {}
    for _, field in ipairs(lepida.describe("material").fields) do
      local value = field.kind ~= "list" and part.material[field.name] or nil
      material[field.name] = field.name == "texture" and value and value:bytes() or value
    end
    described[i] = { name = part.name, mesh = part.mesh:data(), material = material }
  end
  return described
end

function models.rejects(name, bytes, ...)
  models.write { [name] = bytes }
  support.raises(function() lepida.mesh.load(models.path(name)) end, models.path(name), ...)
  support.raises(function() lepida.model.load(models.path(name)) end, models.path(name), ...)
end

-- Returns an ASCII FBX file of one triangle (id 1) in one node (2) with one material (3). The
-- options give the properties of `model` and `material`, and more `objects` and `connections`.
function models.fbx(options)
  local defaults = { creator = "Maya", vertices = "0,0,0,1,0,0,0,1,0" }
  return (([[
FBXHeaderExtension: {
  FBXVersion: 7400
  Creator: "$creator"
}
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *9 {
      a: $vertices
    }
    PolygonVertexIndex: *3 {
      a: 0,1,-3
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
  Model: 2, "Model::node", "Mesh" {
    Properties70: {
      $model
    }
  }
  Material: 3, "Material::", "" {
    Properties70: {
      $material
    }
  }
  $objects
}
Connections: {
  ; A comment may hold a brace: }
  C: "OO",1,2
  C: "OO",2,0
  C: "OO",3,2
  $connections
}
]]):gsub("%$(%a+)", function(name) return options[name] or defaults[name] or "" end))
end

function models.utf16(text)
  return "\255\254" .. text:gsub(".", "%0\0")
end

-- Calls a function under a locale with a decimal comma. CMake builds the locale.
function models.with_decimal_comma(call)
  local name = support.is_windows and "German" or "de_DE.UTF-8"
  assert(os.setlocale(name), "the locale is missing; run this through ctest")
  assert(tostring(lepida.vec2(0.5, 0)) == "vec2(0,5, 0)") -- LuaJIT's own formats ignore the locale
  return compat.using(function() os.setlocale "C" end, call)
end

return models
