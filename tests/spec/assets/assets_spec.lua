local lepida = require "lepida"
local support = require "support"

local near, raises, vec3 = support.near, support.raises, lepida.vec3

local TRIANGLE = "v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n"

-- Returns the surface area and the signed volume, which is positive if the triangles face outward.
local function measure(mesh)
  local data, area, volume = mesh:data(), 0, 0
  for i = 1, #data.indices, 3 do
    local a, b, c = table.unpack(data.indices, i, i + 2)
    a, b, c = data.positions[a], data.positions[b], data.positions[c]
    area = area + (b - a):cross(c - a):length() / 2
    volume = volume + a:dot(b:cross(c)) / 6
  end
  return area, volume
end

local function assert_bounds(min, max, mesh, tolerance)
  local low, high = mesh:bounds()
  near(min, low, tolerance)
  near(max, high, tolerance)
end

describe("a primitive", function()
  it("plane lies in XZ, faces +Y and has the top of its texture towards +Z", function()
    local mesh = lepida.mesh.plane { size = { 2, 4 }, segments = { 4, 3 } }
    assert.same({ 20, 24 }, { mesh.vertex_count, mesh.triangle_count })
    assert_bounds({ -1, 0, -2 }, { 1, 0, 2 }, mesh)
    local data = mesh:data()
    for i, p in ipairs(data.positions) do
      near({ 0.5 - p.x / 2, 0.5 + p.z / 4 }, data.uvs[i])
      near({ 0, 1, 0 }, data.normals[i])
    end
    -- Lifted by 3, it is the base of a pyramid whose volume is its area.
    near({ 8, 8 }, { measure(mesh:transformed { position = { 0, 3, 0 } }) })
  end)

  it("box has the area and volume of its size", function()
    local mesh = lepida.mesh.box { size = { 1, 2, 3 }, segments = { 3, 2 } }
    near({ 22, 6 }, { measure(mesh) })
    assert_bounds({ -0.5, -1, -1.5 }, { 0.5, 1, 1.5 }, mesh)
    local data = mesh:data()
    for i, p in ipairs(data.positions) do
      near(1, (p / { 0.5, 1, 1.5 }):dot(data.normals[i]))
    end
  end)

  it("sphere is round, closed and faces outward", function()
    local mesh = lepida.mesh.sphere { radius = 2, segments = { 64, 32 } }
    local area, volume = measure(mesh)
    near({ 1, 1 }, { area / (16 * math.pi), volume / (32 / 3 * math.pi) }, 0.005)
    local data = mesh:data()
    for i = 1, #data.positions, 7 do
      near(data.positions[i] / 2, data.normals[i])
    end
  end)

  it("torus has the area and volume given by Pappus's theorem, around Y", function()
    local mesh = lepida.mesh.torus { radius = 2, tube_radius = 0.5, segments = { 64, 64 } }
    local area, volume = measure(mesh)
    near({ 1, 1 }, { area / (4 * math.pi ^ 2), volume / math.pi ^ 2 }, 0.005)
    assert_bounds({ -2.5, -0.5, -2.5 }, { 2.5, 0.5, 2.5 }, mesh)
  end)
end)

describe("a mesh", function()
  local corners = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } }

  it("returns the lists that it was created from", function()
    local lists = {
      positions = { vec3(0, 0, 0), vec3(1, 0, 0), vec3(0, 1, 0) },
      normals = { vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1) },
      uvs = { lepida.vec2(0, 0.5), lepida.vec2(1, 0), lepida.vec2(2, 1) },
      colors = { lepida.color(1, 0, 0), lepida.color(0, 1, 0, 0.5), lepida.color(0, 0, 1) },
      indices = { 3, 1, 2, 1, 3, 2 },
    }
    assert.same(lists, lepida.mesh.new(lists):data())
  end)

  it("needs only positions, and gets normals from their counter-clockwise winding", function()
    local data = lepida.mesh.new { positions = corners }:data()
    assert.same({ 1, 2, 3 }, data.indices)
    assert.same({ vec3(0, 0, 1), lepida.color(1, 1, 1) }, { data.normals[2], data.colors[2] })
  end)

  it("takes indices in threes, and colours of three numbers as opaque", function()
    local lists = { positions = corners, colors = corners, indices = { { 1, 3, 2 } } }
    local data = lepida.mesh.new(lists):data()
    assert.same({ { 1, 3, 2 }, lepida.color(1, 0, 0, 1) }, { data.indices, data.colors[2] })
  end)

  it("is scaled, rotated about Z, X and Y in that order, then translated, as a copy", function()
    local mesh = lepida.mesh.new { positions = corners }
    local moved = mesh:transformed { scale = 2, rotation = { 90, 90, 90 }, position = { 0, 0, 5 } }
    -- +X goes to +Y, +Z and +X; +Y goes to -X, -X and +Z.
    near({ 2, 0, 5 }, moved:data().positions[2])
    near({ 0, 0, 7 }, moved:data().positions[3])
    assert_bounds({ 0, 0, 0 }, { 1, 1, 0 }, mesh)
  end)

  it("keeps its normals perpendicular to the surface under a non-uniform scale", function()
    local normal = vec3(1, 1, 0):normalized()
    local mesh = lepida.mesh.new { positions = corners, normals = { normal, normal, normal } }
    near({ 0.949, 0.316, 0 }, mesh:transformed { scale = { 1, 3, 1 } }:data().normals[1], 1e-3)
  end)

  it("still faces outward when mirrored", function()
    local mesh = lepida.mesh.box {}:transformed { scale = { -1, 1, 1 } }
    near({ 6, 1 }, { measure(mesh) })
    near(0.5, mesh:data().positions[1]:dot(mesh:data().normals[1]))
  end)
end)

describe("a texture", function()
  local PIXELS = "\1\2\3\4" .. "\5\6\7\0" .. "abcd" .. "efgh" .. "ijkl" .. "\255\254\253\252"

  it("counts its pixels from 0 at the top left", function()
    local texture = lepida.texture.new { width = 2, height = 3, pixels = PIXELS }
    assert.same({ 1, 2, 3, 4 }, { texture:pixel(0, 0) })
    assert.same({ 5, 6, 7, 0 }, { texture:pixel(1, 0) })
    assert.same({ 255, 254, 253, 252 }, { texture:pixel(1, 2) })
  end)

  it("survives saving and loading, including the colour of transparent pixels", function()
    local folder = support.folder()
    local path = support.write(folder.path .. "/a.png", "an older file")
    lepida.texture.new { width = 2, height = 3, pixels = PIXELS }:save(path)
    assert.same({ "IHDR", 2, 3, 25 }, { support.unpack_bytes(">c4I4I4", support.read(path), 13) })
    local texture = lepida.texture.load(path)
    assert.same({ 2, 3, PIXELS }, { texture.width, texture.height, texture:bytes() })
  end)

  it("leaves no file when it cannot be saved", function()
    local folder = support.folder()
    local texture = lepida.texture.butterfly { size = 16 }
    raises(function() texture:save(folder.path .. "/a.gif") end, "a.gif", ".png")
    assert.equal("", (select(2, support.shell("ls -A " .. support.quote(folder.path)))))
  end)

  it("is freed when unreferenced, without an explicit collection", function()
    local folder = support.folder()
    local path, size = folder.path .. "/large.png", 1024 * 1024 * 4
    lepida.texture.new { width = 1024, height = 1024, pixels = ("\0"):rep(size) }:save(path)
    local peak = 0
    for _ = 1, 250 do
      lepida.texture.load(path)
      peak = math.max(peak, lepida.info().memory)
    end
    assert.is_true(peak >= size and peak < 25 * size, peak .. " bytes were held")
  end)
end)

describe("the generated butterfly", function()
  it("mirrors about its body, within a transparent border", function()
    for _, size in ipairs { 16, 65, 512 } do
      local texture = lepida.texture.butterfly { size = size }
      local bytes, last = texture:bytes(), size - 1
      local function pixel(x, y)
        return bytes:sub(4 * (y * size + x) + 1, 4 * (y * size + x) + 4)
      end
      for y = 0, last do
        for x = 0, math.floor(last / 2) do
          local is_border = x == 0 or y == 0 or y == last
          if pixel(x, y) ~= pixel(last - x, y) or (is_border and pixel(x, y):byte(4) > 0) then
            error(("at %d, %d of %d"):format(x, y, size))
          end
        end
      end
    end
  end)

  it("is a monarch: orange, black and white", function()
    local bytes, orange, black, white = lepida.texture.butterfly():bytes(), 0, 0, 0
    for i = 1, #bytes, 4 do
      local r, g, b, a = bytes:byte(i, i + 3)
      local share = a == 255 and 4 / #bytes or 0
      orange = orange + (r > 180 and g < r * 0.8 and b < g and share or 0)
      black = black + (math.max(r, g, b) < 60 and share or 0)
      white = white + (math.min(r, g, b) > 200 and share or 0)
    end
    assert.is_true(orange > 0.1 and black > 0.1 and white > 0.002)
  end)
end)

describe("a file", function()
  it("is found beside the script that names it, not its caller", function()
    local folder = support.folder()
    support.write(folder.path .. "/a.obj", TRIANGLE)
    lepida.texture.butterfly { size = 16 }:save(folder.path .. "/a.png")
    local script = support.write(folder.path .. "/script.lua", [[
      local lepida = require "lepida"
      return function() return (lepida.mesh.load "a.obj") end,
        select(2, pcall(lepida.texture.load, "a.png"))
    ]])
    local load_mesh, texture = dofile(script)
    assert_bounds({ 0, 0, 0 }, { 2, 3, 0 }, load_mesh())
    assert.equal(16, texture.width)
  end)

  it("is found beside a module that only returns it", function()
    local folder, path = support.folder(), package.path
    finally(function() package.path, package.loaded.a_mesh = path, nil end)
    package.path = folder.path .. "/?.lua"
    support.write(folder.path .. "/a.obj", TRIANGLE)
    support.write(folder.path .. "/a_mesh.lua", [[return require("lepida").mesh.load "a.obj"]])
    assert_bounds({ 0, 0, 0 }, { 2, 3, 0 }, (require "a_mesh"))
  end)

  it("is found beside a function that names it in a tail call", function()
    support.only_on("lua5.4", "LuaJIT keeps no frame for a function that ends in a tail call")
    local folder = support.folder()
    support.write(folder.path .. "/a.obj", TRIANGLE)
    local script = [[return function() return require("lepida").mesh.load "a.obj" end]]
    local load_mesh = dofile(support.write(folder.path .. "/script.lua", script))
    assert_bounds({ 0, 0, 0 }, { 2, 3, 0 }, load_mesh())
  end)

  it("is saved in the working directory, not beside the script", function()
    local here = support.folder()
    local script = [[require "lepida".texture.butterfly { size = 16 }:save "a.png"]]
    local chunk = ("load(%q, '@elsewhere/script.lua')()"):format(script)
    local status, _, errors = support.shell(("cd %s && %s -e %s"):format(
      support.quote(here.path), support.lua_command(), support.quote(chunk)))
    assert.same({ 0, "" }, { status, errors })
    assert.equal(16, lepida.texture.load(here.path .. "/a.png").width)
  end)

  it("is named in the error when it is damaged, with the line number for an OBJ", function()
    local folder = support.folder()
    local obj, png = folder.path .. "/a.obj", folder.path .. "/a.png"
    support.write(obj, TRIANGLE .. "f 1 2 9")
    raises(function() lepida.mesh.load(obj) end, obj, "line 5")
    lepida.texture.butterfly { size = 32 }:save(png)
    local start = support.read(png):sub(1, 200)
    for bytes, cause in pairs {
      [""] = "empty", GIF89a = "not a PNG or a JPEG", [start] = "cut off",
    } do
      raises(function() lepida.texture.load(support.write(png, bytes)) end, png, cause)
    end
  end)
end)

describe("the sample", function()
  if not support.samples then
    pending "files need LEPIDA_SAMPLES"
    return
  end

  local function for_rows(table_name, check)
    for line in io.lines(support.samples .. "/" .. table_name) do
      local row = {}
      for cell in line:gmatch "[^\t]+" do
        row[#row + 1] = tonumber(cell) or cell
      end
      if row[1] ~= "path" then
        it(row[1] .. " matches the results of an independent reader", function()
          check(support.samples .. "/" .. row[1], row)
        end)
      end
    end
  end

  for_rows("expected-meshes.tsv", function(path, row)
    local mesh = lepida.mesh.load(path)
    local min, max = vec3(table.unpack(row, 4, 6)), vec3(table.unpack(row, 7, 9))
    local allowed = tonumber(row[10]:match "allow ([%d.]+)%%") or 0.01
    assert.equal(row[2], mesh.triangle_count)
    near(row[3], (measure(mesh)), row[3] * allowed / 100)
    assert_bounds(min, max, mesh, 1e-6 * math.max(min:length(), max:length()))
    lepida.on_warning(function() end) -- some name a library that is not among the samples
    local triangles, area = 0, 0
    for _, part in ipairs(lepida.model.load(path)) do
      triangles, area = triangles + part.mesh.triangle_count, area + measure(part.mesh)
    end
    assert.equal(row[2], triangles)
    near(row[3], area, row[3] * allowed / 100)
  end)

  for_rows("expected-images.tsv", function(path, row)
    local texture = lepida.texture.load(path)
    assert.same({ row[2], row[3] }, { texture.width, texture.height })
    local bytes = texture:bytes()
    for channel = 1, 4 do
      local sum = 0
      for i = channel, #bytes, 4 do
        sum = sum + bytes:byte(i)
      end
      near(row[3 + channel], sum / (#bytes / 4), 0.0051)
    end
  end)
end)
