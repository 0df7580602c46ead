-- What `lepida render` refuses, how it names and fills its files, and what it makes of ffmpeg.
local lepida = require "lepida"
local support = require "support"

local quote, raises, read = support.quote, support.raises, support.read
local RENDER = quote(support.module_folder .. "/lepida") .. " render scene.lua --size 32x32 "

-- An orange square in the middle of the view, and a swarm that keeps the simulation busy.
local SCRIPT = [[
local lepida = require "lepida"
local scene = lepida.scene { loop = (... or {}).loop }
scene.camera = lepida.camera {
  position = { 0, 10, 0 }, target = { 0, 0, 0 }, up = { 0, 0, 1 }, ortho_height = 2,
}
scene:add(lepida.object {
  mesh = lepida.mesh.plane(), material = lepida.material { shading = "unlit", color = "#f08020" },
})
scene:add(lepida.particles {
  rate = 20, visible = (... or {}).visible or false, position = { 0, 1, 0 },
  shape = lepida.shape.sphere {}, start = { lifetime = 1, speed = 1, size = 0.1 },
})
return scene
]]

local folder
before_each(function()
  folder = support.folder()
  support.write(folder.path .. "/scene.lua", SCRIPT)
end)
after_each(function() folder:close() end)

local function shell(command)
  return support.shell(("cd %s && %s"):format(quote(folder.path), command))
end

local function succeeds(command)
  local status, output, errors = shell(command)
  assert(status == 0, errors)
  return output, errors
end

describe("a render that cannot finish", function()
  for name, case in pairs {
    ["an endless video"] = { "at most 1000000 frames", { output = "a.mov", duration = 1e9 } },
    ["an endless sequence"] = { "at most", { output = "%d.png", frames = { 0, 1e9 } } },
    ["an endless simulation"] = {
      "too much work", { output = "a.png", sheet = { 16, 16 }, duration = 1e6 },
    },
    ["a picture in a missing folder"] = { "no/a.png': No such file", { output = "no/a.png" } },
    ["a sheet in a missing folder"] = { "No such", { output = "no/a.png", sheet = { 2, 2 } } },
    ["a picture under a file"] = { "Not a directory", { output = "scene.lua/a.png" } },
  } do
    it("is refused before the first step: " .. name, function()
      local options = case[2]
      options.scene, options.output = lepida.scene {}, folder.path .. "/" .. options.output
      options.scene:on_step(function() error "it has begun" end)
      options.time, options.width, options.height = 1, 8, 8
      raises(function() lepida.render(options) end, case[1])
      assert.equal("scene.lua\n", (succeeds "ls"))
    end)
  end
end)

describe("a long seek before the first frame", function()
  local function on_terminal(arguments)
    support.not_on_windows "it needs a terminal"
    return "timeout 60 script -qec " .. quote(RENDER .. arguments) .. " /dev/null"
  end

  it("shows its progress on a terminal, and gives the same picture", function()
    local arguments = "--time 20.123 --set visible=true -o "
    assert.matches("seeking to 20.123 s: %d+%%", (succeeds(on_terminal(arguments .. "a.png"))))
    assert.equal("", select(2, succeeds(RENDER .. arguments .. "b.png")))
    assert.equal(read(folder.path .. "/b.png"), read(folder.path .. "/a.png"))
  end)

  it("is still refused if it would take days", function()
    assert.matches("too much work", (select(2, shell(on_terminal "--time 1e8"))))
  end)
end)

describe("a percent sign in a name", function()
  local function render(name, options)
    options.scene, options.output = lepida.scene { loop = 1 }, folder.path .. "/" .. name
    options.width, options.height, options.fps = 8, 8, 2
    lepida.render(options)
    return (succeeds "LC_ALL=C ls *.png")
  end

  for _, name in ipairs { "100%done.png", "my%20dog.png", "a%5b1%5d.png", "plan%20d.png" } do
    it("is literal in " .. name, function()
      assert.equal(name .. "\n", render(name, {}))
    end)
  end

  it("is literal beside a frame number", function()
    assert.equal("00-100%done.png\n01-100%done.png\n", render("%02d-100%done.png", {}))
  end)

  it("is not a frame number even with a duration", function()
    raises(function() render("100%done.png", { duration = 1 }) end, "is one picture")
    raises(function() render("big%20d20.png", { duration = 1 }) end, "is one picture")
  end)
end)

describe("a transparent image", function()
  for name, arguments in pairs { picture = "", sheet = "--sheet 2x2", blur = "--motion-blur 2" } do
    it("has its neighbours' colours under alpha 0: " .. name, function()
      succeeds(RENDER .. "--transparent -o a.png " .. arguments)
      local image = lepida.texture.load(folder.path .. "/a.png")
      for x = 0, image.width - 1 do
        local is_inside = x % 32 >= 8 and x % 32 < 24
        support.near({ 0xf0, 0x80, 0x20, is_inside and 255 or 0 }, { image:pixel(x, 16) }, 3)
      end
    end)
  end
end)

describe("ffmpeg", function()
  -- Renders over an earlier file, with a script in place of ffmpeg. $out is its last argument.
  local function render_with(body, name)
    succeeds "mkdir bin"
    support.write(folder.path .. "/bin/ffmpeg", "#!/bin/sh\nfor out; do :; done\n" .. body)
    support.write(folder.path .. "/" .. name, "earlier")
    local status, _, errors =
      shell("chmod +x bin/ffmpeg; PATH=$PWD/bin:$PATH " .. RENDER .. "--frames 0:1 -o " .. name)
    assert.equal(name .. "\nbin\nscene.lua\n", (succeeds "ls"))
    return status, errors, read(folder.path .. "/" .. name)
  end

  it("may warn and still succeed", function()
    local status, errors, bytes =
      render_with('cat >/dev/null; echo "no libva" >&2; printf film >"${out#file:}"', "a.mp4")
    assert.same({ 0, "film" }, { status, bytes })
    assert.matches("warning: ffmpeg: no libva", errors)
  end)

  it("has failed if it writes nothing", function()
    local status, errors, bytes = render_with("cat >/dev/null", "a.mp4")
    assert.same({ 1, "earlier" }, { status, bytes })
    assert.matches("ffmpeg wrote nothing", errors)
  end)

  for name, encoder in pairs { ["a.mp4"] = "libx264", ["a.webm"] = "libvpx-vp9" } do
    it("is said to lack " .. encoder, function()
      local status, errors, bytes = render_with([[
        case "$*" in *-crf*) ;; *) echo "Unknown encoder" >&2; exit 1;; esac
        echo "Unrecognized option 'crf'." >&2; exit 1]], name)
      assert.same({ 1, "earlier" }, { status, bytes })
      assert.matches("lacks the encoder " .. encoder, errors, 1, true)
    end)
  end
end)
