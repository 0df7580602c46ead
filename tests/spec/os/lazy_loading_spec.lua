-- GLFW, libedit and assimp are needed only by scripts that use them.
local support = require "support"

local LOAD_FBX = 'print(require("lepida").mesh.load("tests/spec/os/triangle.fbx").triangle_count)'

-- Runs Lua code in a new process, with the module in `folder`. Returns all that it prints.
local function run(folder, code, environment)
  local _, output, errors = support.shell(("%s %s -e %s"):format(
    environment or "", support.lua_command(folder), support.quote(code)))
  return output .. errors
end

-- Runs code with an empty file in place of a library, which makes the library fail to load.
local function run_without(library, code)
  local folder = support.folder()
  for version = 0, 9 do
    support.write(("%s/%s.so.%d"):format(folder.path, library, version), "")
  end
  return run(support.module_folder, code, "LD_LIBRARY_PATH=" .. support.quote(folder.path))
end

local function copy(name, folder)
  local source = support.quote(support.module_folder .. "/" .. name)
  assert.equal(0, (support.shell(("cp %s %s"):format(source, support.quote(folder.path)))))
end

describe("the module", function()
  it("loads no window system, line editor or assimp, even to read FBX", function()
    support.not_on_windows "it lists Linux's libraries"
    local maps =
      run(support.module_folder, LOAD_FBX .. 'print(io.input("/proc/self/maps"):read "a")')
    assert.matches("^1\n.*/lepida%.so", maps)
    for _, library in ipairs { "libX11", "libglfw", "libedit", "libassimp" } do
      assert.is_nil(maps:find(library, 1, true), library)
    end
  end)

  it("names the library that a window, the line editor or FBX lacks", function()
    support.not_on_windows "the zip has GLFW and assimp, and Windows uses no libedit"
    assert.matches("cannot open a window: cannot load the library libglfw",
      run_without("libglfw", 'require("lepida").renderer { window = true }'))
    assert.matches("cannot start the line editor: cannot load the library libedit",
      run_without("libedit", 'require "lepida"; require("lepida.terminal").editor()'))
    assert.matches("cannot start the FBX reader: .*libassimp", run_without("libassimp", LOAD_FBX))
  end)
end)

describe("the FBX helper", function()
  it("is found beside a copy of the module, and named if it is missing", function()
    local folder = support.folder()
    copy(support.module_file, folder)
    assert.matches("the program " .. support.program_pattern "lepida%-fbx" .. ", which is missing",
      run(folder.path, LOAD_FBX))
    copy("lepida-fbx" .. support.program_extension, folder)
    assert.equal("1\n", run(folder.path, LOAD_FBX))
  end)

  it("is found by the variant of the module that the tests build", function()
    assert.equal("1\n", run(support.module_folder .. "/tests/alloc_failure", LOAD_FBX))
  end)

  it("is stopped at its time limit, even if the host ignores the alarm signal", function()
    support.not_on_windows "Windows has no signals, and a shell script cannot stand for an .exe"
    -- A wrapper passes on the 40-byte request but not the file, so the helper waits for ever.
    local folder = support.folder()
    copy(support.module_file, folder)
    local helper = support.write(folder.path .. "/lepida-fbx", ([[
#!/bin/sh
trap '' ALRM
mkfifo "$0.input"
exec 3<>"$0.input"
head -c 40 >&3
exec %s <&3
]]):format(support.quote(support.module_folder .. "/lepida-fbx")))
    support.shell("chmod +x " .. support.quote(helper))
    assert.matches("assimp took too long", run(folder.path, LOAD_FBX))
  end)
end)
