local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

-- Runs the command in a folder, with no display.
local function command(folder, arguments)
  return support.shell(("cd %s && env -u DISPLAY -u WAYLAND_DISPLAY timeout 250 %s %s"):format(
    support.quote(folder.path), support.quote(support.module_folder .. "/lepida"), arguments))
end

local function succeeds(folder, arguments)
  local status, output, errors = command(folder, arguments)
  assert.equal(0, status, errors)
  assert.is_nil(errors:lower():find "lepida", errors)
  return output
end

describe("lepida render", function()
  local _, listing = support.shell "ls scripts/examples"
  for example in listing:gmatch "([%w_]+)%.lua" do
    it("draws the example " .. example .. " to a file named after it #slow", function()
      local folder = support.folder()
      local output = succeeds(folder, "render " .. example .. " --size 64x36 --time 0.1")
      assert.equal(example .. ".png\n", output)
      local picture = lepida.texture.load(("%s/%s.png"):format(folder.path, example))
      assert.same({ 64, 36 }, { picture.width, picture.height })
      local seen = {}
      assert.is_true(pictures.sum(picture, function(r, g, b)
        local color = (r * 256 + g) * 256 + b
        local is_new = not seen[color]
        seen[color] = true
        return is_new
      end) > 50)
    end)
  end

  it("renders a scene file at a given time, with the assets and modules beside it", function()
    local home = support.folder()
    local elsewhere = support.folder()
    pictures.disc(16):save(home.path .. "/disc.png")
    support.write(home.path .. "/sky.lua", 'return { { 0, "#000000" }, { 2, "#0000ff" } }')
    local script = support.write(home.path .. "/a scene.lua", [[
      local lepida = require "lepida"
      local scene = lepida.scene { background = lepida.gradient((require "sky")) }
      local texture = lepida.texture.load "disc.png"
      local material = lepida.material { shading = "unlit", texture = texture }
      scene:add(lepida.object { mesh = lepida.mesh.plane {}, material = material })
      return scene
    ]])
    succeeds(elsewhere, "render " .. support.quote(script) .. " -o out.png --time 2 --size 90x60")
    local picture = lepida.texture.load(elsewhere.path .. "/out.png")
    support.near({ 255, 0, 0, 255 }, { picture:pixel(45, 30) }, 8, "the middle")
    assert.same({ 0, 0, 255, 255 }, { picture:pixel(0, 0) })
  end)
end)

describe("lepida", function()
  it("prints its version, its help and system information", function()
    local folder = support.folder()
    assert.equal("lepida " .. lepida.version .. "\n", succeeds(folder, "--version"))
    for arguments, words in pairs {
      ["--help"] = { "run", "render", "bench", "info", "storm" },
      ["render --help"] = { "--time", "--size", "--output" },
      info = { lepida.version, support.is_luajit and "LuaJIT 2.1" or "Lua 5.4", "OpenGL",
        lepida.info().simd, "threads" },
    } do
      local output = succeeds(folder, arguments)
      for _, word in ipairs(words) do
        assert.matches(word, output, 1, true)
      end
    end
  end)

  it("prints the benchmark's table", function()
    local folder = support.folder()
    local output = succeeds(folder, "bench --count 2000 --frames 1")
    assert.matches("2000 butterflies", output)
    for _, row in ipairs { "step", "cull", "shadow", "color", "triangles", "memory", "fidelity" } do
      assert.matches(row .. " +%d", output)
    end
  end)

  for _, case in ipairs {
    { "", "command" },
    { "rendre torus", "rendre" },
    { "render missing.lua", "missing.lua: No such file" },
    { "render .", "Is a directory" },
    { "render torus --size 640", "WIDTHxHEIGHT" },
    { "render torus --size 0x10", "width" },
    { "render torus --time soon", "--time" },
    { "render torus --size 8x8 -o nowhere/out.png", "nowhere/out.png" },
    { "bench --count 1.5", "--count" },
    { "run torus", "cannot open a window" },
    { "render s.lua", "s.lua:2:", script = "\nlocal = 1" },
    { "render s.lua", "return scene", script = "return 5" },
    { "render s.lua", "s.lua:1:", script = 'return (require "lepida".scene { sed = 1 })' },
  } do
    it(("fails on stderr with '%s' for `%s`"):format(case[2], case[1]), function()
      if case[1] == "run torus" then
        support.not_on_windows "Windows always has a display"
      end
      local folder = support.folder()
      support.write(folder.path .. "/s.lua", case.script or "")
      local status, output, errors = command(folder, case[1])
      assert.same({ 1, "" }, { status, output })
      assert.matches(case[2], errors, 1, true)
      assert.is_nil(errors:find "traceback")
    end)
  end
end)
