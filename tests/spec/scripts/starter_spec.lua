local json = require "dkjson"
local support = require "support"

local quote = support.quote

local function new(folder, arguments)
  local command = quote(support.module_folder .. "/lepida")
  return support.shell(("cd %s && %s new %s"):format(quote(folder.path), command, arguments))
end

local function list_files(path)
  return (select(2, support.shell(("cd %s && find . ! -type d | sort"):format(quote(path)))))
end

-- Runs busted as a user would, so that only the project's own settings locate the module.
local function busted(project)
  local clean = "env -u LUA_CPATH -u LUA_CPATH_5_4 -u LEPIDA_UPDATE_PICTURES"
  local status, output, errors = support.shell(("cd %s && %s busted"):format(quote(project), clean))
  return status, output .. errors
end

describe("lepida new", function()
  it("writes every file of the starter, in folders that it makes", function()
    local folder = support.folder()
    assert.equal(0, (new(folder, "a/b")))
    assert.equal(list_files "scripts/starter", list_files(folder.path .. "/a/b"))
    assert.equal(0, (new(folder, "c/d/")))
    assert.equal(list_files "scripts/starter", list_files(folder.path .. "/c/d"))
  end)

  it("writes a spec that passes at once, and fails when the scene changes", function()
    local folder = support.folder()
    new(folder, quote "my 'first' scene")
    local project = folder.path .. "/my 'first' scene"
    local status, output = busted(project)
    assert.matches("3 successes / 0 failures / 0 errors", output, 1, true)
    assert.equal(0, status)

    local scene = project .. "/scene.lua"
    support.write(scene, (support.read(scene):gsub("seed = %d+", "seed = 1000")))
    status, output = busted(project)
    assert.matches("spec[/\\]scene_spec.lua:%d+: the picture differs", output)
    assert.not_equal(0, status)
  end)

  it("accepts any folder name, and prints a correctly quoted `cd`", function()
    local names = support.is_windows and { "two words", "-p", "$(x); `y` & echo ^z", "%s é %OS%" }
      or { "two words", [[it's "x"]], "-p", "$(touch x); `touch y` *", "%s é" }
    for _, name in ipairs(names) do
      local folder = support.folder()
      local status, output = new(folder, "-- " .. quote(name))
      assert.equal(0, status)
      assert.equal(name .. "\n", (select(2, support.shell("ls -A " .. quote(folder.path)))))
      -- Windows's two shells quote differently, so there it prints only the name.
      local cd = support.is_windows and "cd ./" .. quote(output:match "settings in (.-)%. Next")
        or output:match "\n  (cd [^\n]*)"
      local command = ("cd %s && %s && test -f scene.lua"):format(quote(folder.path), cd)
      assert.equal(0, (support.shell(command)))
    end
  end)

  it("writes nothing if one of its files is there", function()
    local folder = support.folder()
    support.write(folder.path .. "/.luarc.json", "mine")
    local status, _, errors = new(folder, ".")
    assert.equal(1, status)
    assert.equal("lepida: '.' already has .luarc.json, so nothing was written\n", errors)
    assert.equal("./.luarc.json\n", list_files(folder.path))
    assert.equal("mine", support.read(folder.path .. "/.luarc.json"))
  end)

  it("keeps the other files in an existing folder", function()
    local folder = support.folder()
    support.write(folder.path .. "/wing.png", "mine")
    assert.equal(0, (new(folder, ".")))
    assert.equal("mine", support.read(folder.path .. "/wing.png"))
  end)

  it("says why a name cannot be a folder", function()
    local folder = support.folder()
    support.write(folder.path .. "/file", "mine")
    for name, cause in pairs { file = "Not a directory", [""] = "name is empty" } do
      local status, _, errors = new(folder, quote(name))
      assert.equal(1, status)
      assert.matches(cause, errors, 1, true)
    end
    assert.equal("./file\n", list_files(folder.path))
  end)

  it("points the settings at Lepida, whatever its folder is called", function()
    local folder = support.folder()
    local home = folder.path .. (support.is_windows and "/a 'b' ]] %1 é" or [[/a "b" \c %1 é]])
    local script = support.write(folder.path .. "/new.lua", [[
      require "lepida"
      require("lepida.starter").write(...)
    ]])
    local steps = "mkdir HOME && cp -r scripts/starter MODULE HOME && LUA SCRIPT PROJECT HOME"
    assert.equal(0, (support.shell((steps:gsub("%u+", {
      HOME = quote(home),
      LUA = support.lua_command(home),
      MODULE = quote(support.module_folder .. "/" .. support.module_file),
      SCRIPT = quote(script),
      PROJECT = quote(folder.path),
    })))))
    assert.equal(support.cpath(home), dofile(folder.path .. "/.busted")._all.cpath)
    local settings = assert(json.decode(support.read(folder.path .. "/.luarc.json")))
    assert.equal(support.is_luajit and "LuaJIT" or "Lua 5.4", settings["runtime.version"])
    assert.equal(home .. "/types", settings["workspace.library"][1])
  end)
end)
