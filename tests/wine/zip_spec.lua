-- Uses the unzipped Windows build as a user would, with nothing else installed. This file itself
-- runs on Linux, and compares the results with that build's.
local lepida = require "lepida"
local support = require "support"
local window = require "window_support"

local quote = support.quote
local PACKAGE = assert(os.getenv "LEPIDA_PACKAGE")
local LINUX = quote(support.build .. "/lepida")
local PROJECT = "Мои сцены & 蝶 (100%)"

local function on_windows(program, package)
  return "/usr/lib/wine/wine64 " .. quote((package or PACKAGE) .. "/" .. program)
end

local WINDOWS = on_windows "lepida.exe"
local folder = support.folder()
local project = folder.path .. "/" .. PROJECT

local function succeeds(where, command)
  local status, output, errors = support.shell(("cd %s && %s"):format(quote(where), command))
  assert.same({ 0, "" }, { status, errors })
  return (output:gsub("\r\n", "\n"))
end

-- Every test uses the starter, which is then saved as Notepad can save it.
setup(function()
  succeeds(folder.path, WINDOWS .. " new " .. quote(PROJECT))
  local script = support.read(project .. "/scene.lua")
  support.write(project .. "/scene.lua", "\xEF\xBB\xBF" .. script:gsub("\n", "\r\n"))
end)

describe("Windows gives the same", function()
  it("hashes as Linux", function()
    local expected = succeeds(".", support.lua_command() .. " tests/hashes.lua")
    assert.equal(4, select(2, expected:gsub("\n", "")))
    assert.equal(expected, succeeds(".", on_windows "lua.exe" .. " tests/hashes.lua"))
  end)

  it("picture as Linux, within the tolerance for edges", function()
    local options = " --time 2 --size 320x180"
    local script = quote(PROJECT .. "\\scene.lua")
    assert.equal("scene.png\n", succeeds(folder.path, WINDOWS .. " render " .. script .. options))
    succeeds(project, LINUX .. " render scene.lua" .. options)
    local picture = lepida.texture.load(folder.path .. "/scene.png")
    assert.equal(0, (picture:compare(lepida.texture.load(project .. "/scene.png"), 1)))
  end)

  it("exported mesh as Linux", function()
    local options = " export torus --duration 0.2 -o "
    succeeds(project, WINDOWS .. options .. "кольцо.glb")
    succeeds(project, LINUX .. options .. "ring.glb")
    local expected = lepida.mesh.load(project .. "/ring.glb"):data().positions
    local positions = lepida.mesh.load(project .. "/кольцо.glb"):data().positions
    assert.is_true(#expected > 100 and #positions == #expected)
    for i, position in ipairs(positions) do
      support.near(expected[i], position)
    end
  end)
end)

describe("lepida.exe", function()
  it("answers at the REPL through a pipe", function()
    support.write(project .. "/input", 'scene:find("pearl").name .. " 蝶"\r\nsnap "снимок.png"\r\n')
    assert.equal("pearl 蝶\n",
      succeeds(project, "cat input | " .. WINDOWS .. " repl scene.lua --size 32x18"))
    assert.equal(32, lepida.texture.load(project .. "/снимок.png").width)
  end)

  it("says how to get ffmpeg, and then finds it beside itself", function()
    local copy = support.folder().path
    succeeds(copy, ("cp -r %s/. ."):format(quote(PACKAGE)))
    local render = on_windows("lepida.exe", copy) .. " render torus --size 64x64 --frames 0:2 -o "
      .. quote "a & b %PATH% 蝶.mp4"
    local status, _, errors = support.shell(("cd %s && %s"):format(quote(project), render))
    assert.equal(1, status)
    assert.matches("winget install ffmpeg", errors, 1, true)
    succeeds(copy, ("cp %s ."):format(quote(assert(os.getenv "LEPIDA_FFMPEG"))))
    succeeds(project, render)
    assert.matches("nb_frames=3\n", succeeds(project, "ffprobe -v error -show_streams a*.mp4"))
  end)

  it("plays in a window, reloads on a save, and quits on Escape", function()
    local text = 'return require("lepida").scene { background = "%s" }'
    local script = support.write(project .. "/фон.lua", text:format "#ff0000")
    local _, finish = support.start(("cd %s && timeout 100 %s run фон.lua --size 400x200"):format(
      quote(project), WINDOWS))
    local id = window.enter()
    local function await(color)
      window.poll(color, function()
        local import = "import -window %s -depth 8 -format '%%[hex:p{390,100}]' info:"
        return select(2, support.shell(import:format(id))):find("^" .. color)
      end)
    end
    assert.matches("фон", window.xdotool("getwindowname " .. id))
    await "FF0000"
    support.write(script, text:format "#00ff00")
    await "00FF00"
    window.xdotool("windowfocus --sync " .. id .. " key Escape")
    assert.equal(0, (finish()))
  end)
end)
