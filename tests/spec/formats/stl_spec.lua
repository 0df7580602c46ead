local models = require "models"
local support = require "support"

models.set_up(before_each, after_each)

local FACET = [[
facet normal 0 0 0
 outer loop
  vertex 0 0 0
  vertex 2.5 0 0
  vertex 0 1 0
 endloop
endfacet
]]
local TEXT = "solid left wing\n" .. FACET .. "endsolid left wing\n"

local function binary(header, x)
  return support.pack_bytes("<c80I4", header, 1)
    .. support.pack_bytes("<ffffffffffffI2", 0, 0, 0, 0, 0, 0, x, 0, 0, 0, 1, 0,
    0)
end

local function mesh_of(bytes)
  return models.load("a.STL", { ["a.STL"] = bytes })[1].mesh:data()
end

describe("an STL file", function()
  it("has a part for each solid, with normals from the counter-clockwise winding", function()
    local parts = models.load("a.stl", {
      ["a.stl"] = TEXT .. "solid\n" .. FACET:rep(2) .. "endsolid",
    })
    assert.same({ "left wing", "default", 2 },
      { parts[1].name, parts[2].name, parts[2].mesh.triangle_count })
    local data = parts[1].mesh:data()
    assert.same({ 2.5, 1 }, { data.positions[2].x, data.normals[1].z })
  end)

  it("is the same however it is saved", function()
    for _, bytes in ipairs {
      "\239\187\191" .. TEXT:gsub("\n", " \r\n\t"), TEXT:upper(), (TEXT:gsub("2%.5", "+.25E1")),
      (TEXT:gsub("normal 0", "normal nan")), binary("", 2.5), binary("solid, but binary", 2.5),
      binary("", 2.5) .. "\n",
    } do
      assert.same(mesh_of(TEXT), mesh_of(bytes))
    end
    assert.same(mesh_of(TEXT), models.with_decimal_comma(function() return mesh_of(TEXT) end))
  end)

  it("is rejected wherever it is cut off", function()
    for _, whole in ipairs { TEXT:match "^.*endsolid", binary("solid", 2.5) } do
      for size = 1, #whole - 1 do
        models.rejects("a.stl", whole:sub(1, size))
      end
    end
    models.rejects("a.stl", TEXT:match "^.*endfacet\n", "line 9", "cut off")
    models.rejects("a.stl", binary("", 1):sub(1, 100), "cut off")
  end)

  it("is rejected with NaN, in UTF-16, or with facets beyond its count", function()
    models.rejects("a.stl", TEXT:gsub("2%.5", "NaN") .. "", "line 5", "NaN")
    models.rejects("a.stl", binary("", 0 / 0), "facet 1", "NaN")
    models.rejects("a.stl", models.utf16(TEXT), "UTF-16")
    models.rejects("a.stl", binary("", 1) .. ("\0"):rep(50), "too long for its 1 facets")
  end)
end)
