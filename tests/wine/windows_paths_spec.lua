-- Paths that only Windows has. Wine's drive Z: is Linux's root.
local lepida = require "lepida"
local filesystem = require "lepida.filesystem"
local hot_reload = require "lepida.player.hot_reload"
local models = require "models"
local scenes = require "lepida.scenes"
local support = require "support"
local testing = require "lepida.testing"

models.set_up(before_each, after_each)

local HOME = "蝶 и 🦋/"
local TRIANGLE = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n"

local function on_drive(name)
  return "Z:" .. models.path(name):gsub("/", "\\")
end

it("a root is never split, and a path that has one follows no folder", function()
  for path, parts in pairs {
    [ [[C:\a\b.lua]] ] = { [[C:\a\]], "b.lua" },
    ["c:/b"] = { "c:/", "b" },
    ["C:b"] = { "C:", "b" },
    [ [[\b]] ] = { [[\]], "b" },
    [ [[\\server\share]] ] = { [[\\server\share]], "" },
    [ [[\\server\share\b]] ] = { [[\\server\share\]], "b" },
    [ [[\\?\C:\b]] ] = { [[\\?\C:\]], "b" },
  } do
    assert.same(parts, { filesystem.split(path) })
    assert.is_true(filesystem.has_root(path), path)
  end
  for _, path in ipairs { [[a\b]], "1:2", "" } do
    assert.is_false(filesystem.has_root(path), path)
  end
end)

describe("a script on a drive", function()
  it("finds its modules and assets, by relative and absolute paths", function()
    models.write {
      [HOME .. "seed.lua"] = "return 5",
      [HOME .. "maps/a.png"] = models.png(10),
      ["b.png"] = models.png(20),
      [HOME .. "My Scene.LUA"] = ([[
        local lepida = require "lepida"
        local a, b = lepida.texture.load "maps\\a.png", lepida.texture.load %q
        return lepida.scene { seed = require "seed" + a:pixel(0, 0) + b:pixel(0, 0) }
      ]]):format(on_drive "b.png"),
    }
    local path = on_drive(HOME .. "My Scene.LUA")
    assert.equal(35, testing.load(path).seed)
    assert.equal("My Scene", scenes.name(path))
  end)

  it("is reloaded after a save of the same length", function()
    local script = "return require('lepida').scene { seed = %d }"
    models.write { [HOME .. "a.lua"] = script:format(1) }
    local sources, seed = hot_reload.new(on_drive(HOME .. "a.lua"), ""), nil
    local function keep(scene) seed = scene.seed end
    assert.is_true((sources:load(keep)))
    assert.is_false(sources:poll_changes())
    models.write { [HOME .. "a.lua"] = script:format(2) }
    assert.same({ false, true }, { sources:poll_changes(), sources:poll_changes() })
    assert.is_true((sources:load(keep)))
    assert.equal(2, seed)
  end)
end)

describe("a model on a drive", function()
  local function red_of(texture_name)
    models.write {
      [HOME .. "a.obj"] = TRIANGLE,
      [HOME .. "a.mtl"] = "newmtl a\r\nmap_Kd " .. texture_name .. "\r\n",
      [HOME .. "maps/крыло.png"] = models.png(10),
      [HOME .. "wing.png"] = models.png(20),
      ["elsewhere/wing.png"] = models.png(30),
    }
    return (lepida.model.load(on_drive(HOME .. "a.obj"))[1].material.texture:pixel(0, 0))
  end

  it("has the textures that it names, or else those beside it", function()
    assert.equal(10, red_of [[maps\крыло.png]])
    assert.equal(30, red_of(on_drive "elsewhere/wing.png"))
    assert.equal(20, red_of [[Q:\an artist's\wing.png]])
  end)

  it("finds a texture beside it whose path has more than 260 bytes", function()
    -- Wine shortens a path of this length unless it starts at a drive.
    local folder = on_drive(("蝶"):rep(45) .. "/" .. ("ж"):rep(65) .. "/")
    filesystem.make_parents(folder .. "a.obj")
    support.write(folder .. "a.mtl", "newmtl a\nmap_Kd Q:/wing.png\n")
    support.write(folder .. "wing.png", models.png(20))
    local model = lepida.model.load(support.write(folder .. "a.obj", TRIANGLE))
    local texture = model[1].material.texture
    assert.equal(20, (texture:pixel(0, 0)))
  end)

  it("cannot name a path of the kind that reaches the network", function()
    local path = [[\\.\]] .. on_drive "elsewhere/wing.png"
    assert.equal(20, red_of(path))
    assert.equal(30, (lepida.texture.load(path):pixel(0, 0))) -- a script can
  end)
end)

describe("a render to a drive", function()
  local function render(output, color, frames)
    lepida.render {
      scene = lepida.scene { background = color }, output = output, frames = frames,
      width = 4, height = 4,
    }
  end

  it("creates the folders, numbers only the file, and replaces an earlier one", function()
    for _, color in ipairs { "#100000", "#200000" } do
      render(on_drive(HOME .. "%02d/%d.png"), color, { 1, 1 })
    end
    assert.equal(0x20, (lepida.texture.load(models.path(HOME .. "%02d/1.png")):pixel(0, 0)))
    support.raises(function() render(on_drive(HOME .. "%02d/a.png"), nil, { 1, 1 }) end,
      "is one picture")
  end)

  it("may have a path of more than 260 characters", function()
    local name = (("a"):rep(100) .. "/"):rep(3)
    render(on_drive(name .. "%d.png"), "#300000", { 0, 0 })
    assert.equal(0, (support.shell("test -s " .. models.path(name .. "0.png"))))
  end)

  it("says so if there is no such drive, or if Windows forbids the name", function()
    support.raises(function() render([[Q:\a\%d.png]], nil, { 0, 0 }) end, "the folder 'Q:'")
    support.raises(function() render(on_drive "a?.png") end, "cannot save", "a?.png")
    support.raises(function() render(on_drive "at 12:30.png") end, "cannot save", "no colon")
  end)

  it("names the textures of an export without their folder", function()
    local scene = lepida.scene {}
    local material = lepida.material { effects = { lepida.effect.wobble() } }
    scene:add(lepida.object { mesh = lepida.mesh.box(), material = material })
    lepida.export { scene = scene, output = on_drive "蝶.glb", vat = true, duration = 0.1 }
    assert.matches('"positions": ?"蝶.positions.png"', support.read(models.path "蝶.json"))
  end)
end)
