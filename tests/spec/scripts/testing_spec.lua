local lepida = require "lepida"
local support = require "support"
local testing = require "lepida.testing"

local BLACK, WHITE, RED = "\0\0\0\255", "\255\255\255\255", "\255\0\0\255"

local function paint(color_at, side)
  side = side or 20
  local pixels = {}
  for i = 0, side * side - 1 do
    pixels[i + 1] = color_at(i % side, math.floor(i / side)) or BLACK
  end
  return lepida.texture.new { width = side, height = side, pixels = table.concat(pixels) }
end

local function flat(color, side)
  return paint(function() return color end, side)
end

local function grey(level)
  return string.char(level, level, level, 255)
end

-- A white square on black, from (4, 6).
local function square(side)
  return paint(function(x, y)
    return x >= 4 and x < 4 + side and y >= 6 and y < 6 + side and WHITE
  end)
end

local function exists(path)
  local file = io.open(path)
  return file ~= nil and file:close()
end

describe("texture:compare", function()
  it("counts the pixels that differ, and paints just those red", function()
    local count, difference = flat(BLACK):compare(square(3))
    assert.equal(9, count)
    local expected = square(3):bytes():gsub("....", { [WHITE] = RED })
    assert.equal(expected, difference:bytes())
  end)

  it("says which pixel differs most, if any does", function()
    local spots = paint(function(x, y)
      return x == 13 and y == 5 and grey(200) or x == 2 and grey(100)
    end)
    assert.same({ 13, 5 }, { select(3, spots:compare(flat(BLACK))) })
    assert.equal(2, select("#", spots:compare(spots)))
  end)

  it("lets an edge move by one pixel, but not by three", function()
    local function edge(at)
      return paint(function(x) return x < at and WHITE end)
    end
    assert.equal(0, (edge(10):compare(edge(11))))
    assert.equal(3 * 20, (edge(10):compare(edge(13))))
  end)

  it("sees a thin line, whichever picture has it", function()
    local line = paint(function(x) return x == 19 and WHITE end)
    assert.equal(20, (line:compare(flat(BLACK))))
    assert.equal(20, (flat(BLACK):compare(line)))
  end)

  it("lets fine detail be sharper by half of its contrast", function()
    local function line(level)
      return paint(function(x) return x == 7 and grey(level) end)
    end
    assert.equal(0, (line(100):compare(line(150))))
    assert.equal(20, (line(100):compare(line(151))))
  end)

  it("allows each channel the threshold and no more", function()
    for channel = 1, 4 do
      local channels = { 0, 0, 0, 255 }
      channels[channel] = channel == 4 and 250 or 5
      local off = flat(string.char(table.unpack(channels)))
      assert.equal(0, (flat(BLACK):compare(off, 5)))
      assert.equal(400, (flat(BLACK):compare(off, 4)))
    end
  end)

  it("ignores the colour of clear pixels", function()
    assert.equal(0, (flat("\255\0\0\0"):compare(flat "\0\255\0\0")))
  end)

  it("rejects a different size, a bad threshold and a non-texture", function()
    support.raises(function() flat(BLACK):compare(flat(BLACK, 1)) end, "20x20 and 1x1")
    support.raises(function() flat(BLACK):compare(flat(BLACK), 256) end, "threshold")
    support.raises(function() flat(BLACK):compare "a.png" end, "texture")
  end)
end)

describe("testing.render", function()
  it("draws the scene at the time and size asked for", function()
    local scene = lepida.scene { background = "#0000ff" }
    scene.camera = lepida.camera { position = { 0, 0, 5 }, target = { 0, 0, 0 } }
    scene:add(lepida.object {
      mesh = lepida.mesh.box {},
      material = lepida.material { shading = "unlit", color = "#ff0000" },
      position = lepida.curve { { 0, { 50, 0, 0 } }, { 2, { 0, 0, 0 } } },
    })
    local picture = testing.render(scene, { width = 32, height = 16 })
    assert.same({ 32, 16 }, { picture.width, picture.height })
    assert.same({ 0, 0, 255, 255 }, { picture:pixel(16, 8) })
    assert.same({ 255, 0, 0, 255 }, { testing.render(scene, { time = 2 }):pixel(320, 180) })
    local away = lepida.camera { position = { 0, 0, 5 }, target = { 0, 0, 9 } }
    assert.same({ 0, 0, 255, 255 }, { testing.render(scene, { camera = away }):pixel(320, 180) })
  end)

  it("names a wrong option, value or file at the caller's line", function()
    local function rejects(scene, options, cause)
      local line = debug.getinfo(1, "l").currentline + 1
      local message = support.raises(function() testing.render(scene, options) end, cause)
      assert.matches("^[^:]*testing_spec.lua:" .. line .. ": ", message)
      assert.not_matches("lepida/testing.lua", message)
    end
    rejects(lepida.scene {}, { tiem = 2 }, "no option 'tiem'")
    rejects(lepida.scene {}, 2, "must be a table")
    rejects(lepida.scene {}, { time = -1 }, "time")
    rejects(lepida.scene {}, { width = 0 }, "width")
    rejects(nil, nil, "expected a scene")
    rejects("storm", nil, "no scene file")
  end)
end)

describe("testing.assert_near", function()
  it("passes numbers, vectors and colours within the tolerance", function()
    assert.is_true(testing.assert_near(0.1 + 0.2, 0.3))
    testing.assert_near(lepida.vec3(1, 2, 3), { 1, 2.25, 3 }, 0.25)
    testing.assert_near(lepida.color "#ff0000", { 1, 0, 0, 1 })
    testing.assert_near(math.huge, math.huge)
  end)

  it("fails on any one component, and shows both values", function()
    support.raises(function()
      testing.assert_near(lepida.vec3(1, 2, 3), { 1, 2.001, 3 })
    end, "testing_spec.lua:", "expected { 1, 2.001, 3 } within 0.0001, but got { 1, 2, 3 }")
  end)

  it("fails for NaN, a different length, or a value that is not numeric", function()
    support.raises(function() testing.assert_near(0 / 0, 0, math.huge) end, "nan")
    support.raises(function() testing.assert_near({ 1, 2 }, { 1, 2, 3 }) end, "got { 1, 2 }")
    support.raises(function() testing.assert_near({ 1, 2, 3 }, { 1, 2 }) end, "got { 1, 2, 3 }")
    support.raises(function() testing.assert_near({ x = 1 }, { x = 2 }) end, "the actual value")
    support.raises(function() testing.assert_near(nil, nil) end, "not nil")
    support.raises(function() testing.assert_near(1, "1") end, "the expected value")
    support.raises(function() testing.assert_near(1, 1, -1) end, "the tolerance")
  end)
end)

describe("testing.assert_triangles", function()
  it("passes at the budget, and fails one triangle above it", function()
    local scene, small = lepida.scene {}, { width = 16, height = 16 }
    scene:add(lepida.light.sun { shadows = false })
    scene:add(lepida.object { mesh = lepida.mesh.plane { segments = { 3, 5 } } })
    assert.is_true(testing.assert_triangles(scene, 2 * 3 * 5, small))
    support.raises(function()
      testing.assert_triangles(scene, 29, small)
    end, "testing_spec.lua:", "draws 30 triangles", "the budget is 29")
    support.raises(function() testing.assert_triangles(scene, 0 / 0) end, "the budget must be")
  end)
end)

-- These run in a plain interpreter, away from the spec's folder and with a known environment.
describe("testing.assert_picture", function()
  local SPEC = "it's a spec"
  local CHECK = [[testing.assert_picture("scene.lua", "new/a.png", { width = 20, height = 20 })]]
  local folder, root

  before_each(function()
    folder = support.folder()
    root = folder.path .. "/" .. SPEC .. "/"
    support.shell("mkdir " .. support.quote(root))
  end)

  after_each(function() folder:close() end)

  local function set_background(color)
    local script = ("return require('lepida').scene { background = %q }"):format(color)
    support.write(root .. "scene.lua", script)
  end

  local function run(line, update, environment)
    support.write(root .. "check.lua", 'local testing = require "lepida.testing"\n' .. line)
    local command = "cd %s && LEPIDA_UPDATE_PICTURES=%s %s %s %s"
    local status, _, errors = support.shell(command:format(support.quote(folder.path), update or "",
      environment or "", support.lua_command(), support.quote(SPEC .. "/check.lua")))
    return status, errors
  end

  local function fails(line, ...)
    local status, errors = run(line, "0")
    assert.equal(1, status)
    local interpreter = support.is_windows and "lua.exe" or support.lua
    for _, part in ipairs { interpreter .. ": " .. SPEC .. "/check.lua:2: ", ... } do
      assert.matches(part, errors, 1, true)
    end
  end

  local function bytes(name)
    return lepida.texture.load(root .. name):bytes()
  end

  it("fails without a stored picture, and says how to make one", function()
    set_background "#ff0000"
    fails(CHECK, "no stored picture " .. SPEC .. "/new/a.png", "LEPIDA_UPDATE_PICTURES=1")
    assert.is_false(exists(root .. "new/a.png"))
    assert.equal(RED:rep(400), bytes "new/a.actual.png")
  end)

  it("stores a picture beside the spec when told to, and then passes", function()
    set_background "#ff0000"
    assert.same({ 0, "lepida: stored " .. SPEC .. "/new/a.png\n" }, { run(CHECK, "1") })
    assert.equal(RED:rep(400), bytes "new/a.png")
    assert.same({ 0, "" }, { run(("assert(%s)"):format(CHECK)) })
  end)

  it("keeps the actual and difference pictures of a failure until it passes", function()
    set_background "#000000"
    run(CHECK, "1")
    set_background "#ffffff"
    fails(CHECK, "in 400 pixels", SPEC .. "/new/a.actual.png", SPEC .. "/new/a.difference.png")
    assert.equal(BLACK:rep(400), bytes "new/a.png")
    assert.equal(WHITE:rep(400), bytes "new/a.actual.png")
    assert.equal(RED:rep(400), bytes "new/a.difference.png")
    set_background "#000000"
    assert.equal(0, (run(CHECK)))
    assert.is_false(exists(root .. "new/a.actual.png") or exists(root .. "new/a.difference.png"))
  end)

  it("updates only a picture that fails", function()
    set_background "#000000"
    run(CHECK, "1")
    set_background "#080808"
    assert.same({ 0, "" }, { run(CHECK, "1") })
    assert.equal(BLACK:rep(400), bytes "new/a.png")
    set_background "#090909"
    assert.equal(0, (run(CHECK, "1")))
    assert.equal(grey(9):rep(400), bytes "new/a.png")
  end)

  it("takes a texture, a share of pixels and a threshold", function()
    flat(BLACK):save(root .. "black.png")
    square(2):save(root .. "square.png")
    local check = [[testing.assert_picture(require("lepida").texture.load "square.png", %s)]]
    assert.equal(0, (run(check:format [["black.png", { tolerance = 4 / 400 }]])))
    assert.equal(0, (run(check:format [["black.png", { threshold = 255 }]])))
    fails(check:format [["black.png", { tolerance = 3 / 400 }]], "4 pixels (3 may), most at (4, 6)")
    fails(check:format [["black.png", { tolerance = 5 }]], "tolerance must be a number from 0 to 1")
    fails(check:format [["black.png", { time = 1 }]], "no option 'time'")
    fails(check:format [["black"]], "ends in .png")
  end)

  it("says when the stored picture has another size or is damaged", function()
    set_background "#000000"
    run(CHECK, "1")
    fails(CHECK:gsub("height = 20", "height = 10"), "is 20x10", "a.png is 20x20")
    support.write(root .. "new/a.png", "version https://git-lfs")
    fails(CHECK, "not a PNG", "new/a.actual.png")
  end)

  it("names the line of an error in the scene file too", function()
    support.write(root .. "scene.lua", "\n\nrequire('lepida').scene { sead = 1 }")
    fails(CHECK, "scene.lua:3:", "sead")
  end)

  it("does not guess the spec's folder after a tail call", function()
    set_background "#000000"
    local status, errors = run("return " .. CHECK, "1")
    assert.equal(1, status)
    assert.matches("drop the `return`", errors, 1, true)
  end)

  it("tolerates another GL driver, but detects one missing butterfly #slow", function()
    support.write(root .. "scene.lua", support.read "scripts/starter/scene.lua")
    local check = [[local scene = testing.load "scene.lua"; scene:seek(2); %s ]]
      .. [[testing.assert_picture(scene, "a.png", { samples = 1 })]]
    local mesa = "LIBGL_ALWAYS_SOFTWARE=1 MESA_GL_VERSION_OVERRIDE=4.1 "
      .. "MESA_GLSL_VERSION_OVERRIDE=410 GALLIUM_DRIVER=softpipe"
    assert.equal(0, (run(check:format "", "1", mesa)))
    assert.same({ 0, "" }, { run(check:format "") })
    local own = testing.render(root .. "scene.lua", { time = 2, samples = 1 })
    if own:bytes() == bytes "a.png" then
      pending "there is only one GL driver here"
    end
    fails(check:format [[scene:find("swarm"):kill(60);]], "differs")
  end)
end)
