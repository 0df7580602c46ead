-- The player without a window.
local compat = require "lepida.compat"
local lepida = require "lepida"
local input = require "lepida.input"
local text_panel = require "lepida.player.text_panel"
local support = require "support"

local function open(folder, script)
  return require("lepida.player").open {
    scene = script and support.write(folder.path .. "/scene.lua", script),
    data = "scripts",
    time = 2,
    size = { 16, 8 },
    samples = 1,
  }
end

local FROM_MODULE = [[return (require("lepida").scene { seed = require("settings").seed })]]

describe("player:reload", function()
  after_each(function() package.loaded.settings = nil end)

  it("runs modules again, keeps the time and closes the old scene", function()
    local folder = support.folder()
    support.write(folder.path .. "/settings.lua", "return { seed = 1 }")
    local player = support.closing(open(folder, FROM_MODULE))
    local old = player.scene
    support.write(folder.path .. "/settings.lua", "return { seed = 2 }")
    assert.is_true(player:reload())
    assert.equal(2, player.scene.seed)
    assert.equal(2, player.scene.time)
    assert.matches("closed", tostring(old))
  end)

  it("does not grow package.path or compat.searchers()", function()
    local folder = support.folder()
    local searchers = #compat.searchers()
    local player = support.closing(open(folder,
      [[package.path = package.path .. ";x/?.lua" return require("lepida").scene {}]]))
    local path = package.path
    assert.is_true(player:reload())
    assert.equal(path, package.path)
    assert.equal(searchers, #compat.searchers())
  end)

  it("keeps the last good scene and its modules when the script fails", function()
    local folder = support.folder()
    support.write(folder.path .. "/settings.lua", "return { seed = 1 }")
    local player = support.closing(open(folder, FROM_MODULE))
    local scene, settings = player.scene, package.loaded.settings
    support.write(folder.path .. "/settings.lua", "return { seed = 'two' }")
    local ok, err = player:reload()
    assert.is_nil(ok)
    assert.matches("scene.lua:1:.*seed", err)
    assert.equal(scene, player.scene)
    assert.equal(1, scene.seed)
    assert.equal(settings, package.loaded.settings)
    support.write(folder.path .. "/settings.lua", "return { seed = 3 }")
    assert.is_true(player:reload())
    assert.equal(3, player.scene.seed)
  end)

  it("replaces a scene that was closed", function()
    local folder = support.folder()
    local player = support.closing(open(folder, [[return require("lepida").scene {}]]))
    player.scene:close()
    assert.is_true(player:reload())
    assert.equal(2, player.scene.time)
  end)

  it("does not mistake a script's own error for Ctrl-C", function()
    local folder = support.folder()
    local player = support.closing(open(folder, [[return require("lepida").scene {}]]))
    player.options.command = "run"
    support.write(folder.path .. "/scene.lua", "error 'interrupted!'")
    assert.matches("scene.lua:1: interrupted!$", (select(2, player:reload())))
  end)

  it("returns an error when there is no script", function()
    local player = support.closing(open())
    assert.same({ nil, "there is no script to reload" }, { player:reload() })
  end)
end)

describe("player:snap", function()
  it("creates the renderer on first use, and draws the assigned scene", function()
    local folder = support.folder()
    local player = support.closing(open())
    assert.is_nil(player.renderer)
    player.scene = lepida.scene { background = "#ff0000" }
    player:snap(folder.path .. "/a.png")
    assert.equal(("\xff\0\0\xff"):rep(16 * 8), lepida.texture.load(folder.path .. "/a.png"):bytes())
  end)
end)

describe("scenes.load", function()
  it("puts the script's folder first on the module path, once", function()
    local load = require("lepida.scenes").load
    local one = support.folder()
    local other = support.folder()
    local paths = {}
    for i, folder in ipairs { other, one, other, one } do
      load(support.write(folder.path .. "/a.lua", "return require('lepida').scene {}"), "scripts")
      assert.equal(folder.path .. "/?.lua", package.path:match "^[^;]*")
      paths[i] = package.path
    end
    assert.equal(paths[2], paths[4])
  end)
end)

describe("lepida.input", function()
  it("is idle without a window", function()
    assert.is_false(input.down "mouse_left")
    assert.is_false(input.pressed "é")
    assert.is_nil((input.pointer()))
    assert.is_nil((input.ray()))
  end)

  it("has no effect on the manual's example in a render", function()
    local example = support.read("docs/guide/player.md"):match "```lua\n(local lepida.-)```"
    local scene = assert(load(example))()
    scene:seek(1)
    support.near({ 0, 0, 0 }, scene:nodes()[1].position)
    support.near({ 1, 1, 1 }, scene:nodes()[1].scale)
  end)

  it("rejects an unknown key name, at the script's line", function()
    for _, name in ipairs { "spaec", "W", " ", 5 } do
      support.raises(function()
        input.down(name)
      end, "player_spec.lua:", ("no key is named '%s'"):format(name), "space")
    end
  end)
end)

describe("the player of a live scene", function()
  it("goes forward and reloads, and says that it cannot go back", function()
    local script = [[return require("lepida").scene { live = true }]]
    local player = support.closing(open(support.folder(), script))
    player:seek(1)
    assert.same({ 2, "a live scene cannot go back" }, { player.scene.time, player.note })
    player.note = nil
    player:seek(3)
    assert.same({ 3 }, { player.scene.time, player.note })
    assert.is_true(player:reload())
    assert.equal(3, player.scene.time)
  end)
end)

describe("a text panel", function()
  local style = { foreground = "\xff\xff\xff\xff", background = "\0\0\0\xff" }
  local function paint(text, width, height)
    return text_panel.paint(text, style, width or 1000, height or 1000)
  end

  it("has a different glyph for each ASCII character, and one box for the rest", function()
    local seen = {}
    for code = 32, 126 do
      local bytes = paint(string.char(code)):bytes()
      assert.is_nil(seen[bytes], string.char(code))
      seen[bytes] = true
    end
    assert.is_nil(seen[paint("é"):bytes()])
    assert.equal(paint("é"):bytes(), paint("\xff"):bytes())
  end)

  it("breaks lines at spaces or within long words, and ends in dots when full", function()
    local six_columns, two_rows = 6 * 6 + 8, 2 * 11 + 4
    assert.equal(paint("ab cd\nefghij\nk"):bytes(), paint("ab cd efghijk", six_columns):bytes())
    assert.equal(
      paint("ab cd\nefg..."):bytes(),
      paint("ab cd efghijk", six_columns, two_rows):bytes()
    )
  end)
end)
