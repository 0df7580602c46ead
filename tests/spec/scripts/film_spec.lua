-- Sequences, sheets and videos from `lepida render` and `lepida.render`. ffmpeg decodes the videos.
local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"
local swarms = require "swarms"

local near, raises, quote, read = support.near, support.raises, support.quote, support.read
local LEPIDA = quote(support.module_folder .. "/lepida")

-- An orange quad, one unit wide, that crosses the view at one unit per second.
local SCRIPT = [[
local lepida = require "lepida"
local parameters = ...
local scene = lepida.scene { background = parameters.background or "#2060c0" }
scene.camera = lepida.camera {
  position = { 0, 10, 0 }, target = { 0, 0, 0 }, up = { 0, 0, 1 }, ortho_height = 2,
}
scene:add(lepida.object {
  mesh = lepida.mesh.plane(),
  material = lepida.material { shading = "unlit", color = "#f08020" },
  position = lepida.curve { { 0, { 0, 0, 0 } }, { 9, { -9, 0, 0 } }, interpolation = "linear" },
})
if parameters.fail_at then
  scene:at(parameters.fail_at, function() error "it broke" end)
end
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
  return output
end

local RENDER = LEPIDA .. " render scene.lua --size 64x64 "

local function load(name)
  return lepida.texture.load(folder.path .. "/" .. name)
end

-- Where the quad's trailing edge is, in pixels from the left.
local function edge(picture, left, top)
  for x = 0, 63 do
    if picture:pixel((left or 0) + x, (top or 0) + 32) > 200 then
      return x
    end
  end
end

describe("a sequence", function()
  it("has a numbered file for each frame, at its time", function()
    succeeds(RENDER .. "-o 'new/100%/a%03d.png' --time 0.25 --fps 8 --duration 0.5")
    assert.equal("a000.png\na001.png\na002.png\na003.png\n", succeeds "ls new/100%")
    for frame = 0, 3 do
      assert.equal(24 + 4 * frame, edge(load(("new/100%%/a%03d.png"):format(frame))))
    end
  end)

  it("resumes by rendering only the missing frames", function()
    support.write(folder.path .. "/1.png", "mine")
    succeeds(RENDER .. "-o %d.png --frames 0:2 --skip-existing")
    assert.equal("mine", read(folder.path .. "/1.png"))
    assert.equal(64, load("2.png").width)
  end)

  it("is the same bytes when GNU parallel splits it #slow", function()
    local film = LEPIDA .. " render perching --size 96x54 --time 1.9 --duration 0.3 --motion-blur 2"
    succeeds(film .. " -o whole/%02d.png")
    succeeds("seq 0 4 8 | parallel " .. quote(film .. " -o split/%02d.png --frames {}:$(({} + 3))"))
    assert.equal("9\n", succeeds "ls split | wc -l")
    assert.equal("", succeeds "diff -r whole split")
    assert.are_not.equal(read(folder.path .. "/split/00.png"), read(folder.path .. "/split/08.png"))
  end)
end)

describe("a sheet", function()
  it("has its frames row by row, spread over the duration", function()
    succeeds(RENDER .. "-o a.png --sheet 3x2 --duration 0.75")
    local sheet = load "a.png"
    assert.same({ 192, 128 }, { sheet.width, sheet.height })
    for frame = 0, 5 do
      assert.equal(16 + 4 * frame, edge(sheet, frame % 3 * 64, math.floor(frame / 3) * 64))
    end
  end)
end)

describe("motion blur", function()
  it("is the mean over the shutter, and a clear background does not darken it", function()
    succeeds(RENDER .. "-o a.png --fps 1 --motion-blur 16 --transparent")
    for x = 16, 31 do
      near({ 0xf0, 0x80, 0x20, 255 * (x - 15) / 16 }, { load("a.png"):pixel(x, 32) }, 0.51)
    end
  end)

  it("averages in linear light", function()
    succeeds(RENDER .. "-o a.png --fps 1 --motion-blur 2 --shutter 1 --set background=#000000")
    near(255 * pictures.encode(pictures.decode(0xf0 / 255) / 2), (load("a.png"):pixel(20, 32)),
      0.51)
  end)

  for name, size in pairs { large = 1.5, small = 0.25 } do
    it(("gives a fast %s particle ten times the light at ten times the brightness"):format(name),
      function()
        local function light(brightness)
          local swarm = pictures.particle({ shading = "unlit", brightness = brightness },
            { bursts = {}, start = { lifetime = math.huge, size = size } })
          local scene = pictures.stage { swarm, background = "#000000" }
          swarm:emit { position = { 0, 0, 0 }, velocity = { 64, 0, 0 } }
          local output = folder.path .. "/a.png"
          lepida.render {
            scene = scene, output = output, width = 64, height = 64,
            fps = 1, shutter = 1, motion_blur = 16,
          }
          return pictures.decode(load("a.png"):pixel(32, 32) / 255)
        end
        near(1 / 16, light(1), 0.002)
        near(10 / 16, light(10), 0.01)
      end)
  end
end)

describe("a video", function()
  local function frames_of(name, decoder)
    succeeds(("ffmpeg -v error %s -i %s -vsync 0 -f rawvideo -pix_fmt rgba - >frames"):format(
      decoder or "", quote("file:" .. name)))
    local bytes, frames = read(folder.path .. "/frames"), {}
    for first = 1, #bytes, 64 * 64 * 4 do
      local pixels = bytes:sub(first, first + 64 * 64 * 4 - 1)
      frames[#frames + 1] = lepida.texture.new { width = 64, height = 64, pixels = pixels }
    end
    return frames
  end

  for extension, codec in pairs { mp4 = "h264", webm = "vp9", mov = "prores", gif = "gif" } do
    it("has its frames, rate and colours as ." .. extension, function()
      local name = (support.is_windows and "-a ^b' $c&%d." or [[-a "b' $c:%d.]]) .. extension
      succeeds(RENDER .. "--fps 10 --duration 0.6 --output=" .. quote(name))
      local frames = frames_of(name)
      assert.equal(6, #frames)
      near(32, edge(frames[6]), 1)
      near({ 0xf0, 0x80, 0x20 }, { frames[1]:pixel(32, 32) }, 4)
      near({ 0x20, 0x60, 0xc0 }, { frames[1]:pixel(4, 4) }, 4)
      local facts = succeeds("ffprobe -v error -show_streams " .. quote("file:" .. name))
      assert.matches("codec_name=" .. codec, facts)
      assert.matches("r_frame_rate=10/1", facts)
      for _, tag in ipairs(codec == "gif" and {} or
        { "space=bt709", "primaries=bt709", "transfer=iec61966-2-1", "range=tv" }) do
        assert.matches("color_" .. tag, facts, 1, true)
      end
    end)
  end

  for extension, decoder in pairs { webm = "-c:v libvpx-vp9", mov = "", gif = "" } do
    it("keeps alpha as ." .. extension, function()
      succeeds(RENDER .. "--fps 4 --frames 0:1 --transparent -o a." .. extension)
      local last = frames_of("a." .. extension, decoder)[2]
      near({ 0, 255 }, { select(4, last:pixel(18, 32)), select(4, last:pixel(40, 32)) }, 3)
    end)
  end

  -- Asserts that the command fails with this message, keeps the earlier file and leaves no other.
  local function fails(command, words)
    support.write(folder.path .. "/a.mov", "earlier")
    local status, _, errors = shell(command)
    assert.are_not.equal(0, status)
    assert.matches(words, errors, 1, true)
    assert.equal("earlier", read(folder.path .. "/a.mov"))
    assert.equal("a.mov\n", succeeds "ls | grep mov")
  end
  local LONG = RENDER .. "-o a.mov --duration 9999"

  it("says when ffmpeg is missing, or fails", function()
    fails("mkdir bin; PATH=$PWD/bin " .. LONG,
      "ffmpeg, which is not on the PATH")
    support.write(folder.path .. "/bin/ffmpeg", "#!/bin/sh\necho 'no such codec' >&2\nexit 1\n")
    fails("chmod +x bin/ffmpeg; PATH=$PWD/bin " .. LONG, "'a.mov': ffmpeg failed: no such codec")
  end)

  it("leaves the earlier file after an error, an interrupt, or running out of room", function()
    fails(LONG .. " --set fail_at=1", "it broke")
    for _, command in ipairs { LONG, LONG .. " --time 6e4" } do
      fails(support.interrupted_after("ls *.part && sleep 0.5", command), "interrupted")
    end
    fails("trap '' XFSZ; ulimit -f 64; MESA_SHADER_CACHE_DISABLE=true " .. LONG, "File too large")
  end)

  it("shows its progress on a terminal only", function()
    support.not_on_windows "it needs a terminal"
    local command = RENDER .. "-o a.gif --duration 1"
    assert.matches("%d+ of 30 frames, 0:%d%d left",
      succeeds("script -qec " .. quote(command) .. " /dev/null"))
    assert.equal("", select(3, shell(command)))
  end)
end)

describe("lepida.render", function()
  it("uses no more memory for a longer video, and restores the checkpoint budget", function()
    local scene = swarms.burst(20000, { visible = false, start = { speed = 1 } })
    local function held(duration)
      lepida.render {
        scene = scene, output = folder.path .. "/a.mov", width = 64, height = 64,
        duration = duration,
      }
      support.collect()
      return lepida.info().memory
    end
    assert.equal(held(0.5), held(8))
    assert.equal(512, scene.checkpoint_megabytes)
  end)

  for words, options in pairs {
    ["output must be given"] = {},
    ["must end in .png, .mp4"] = { output = "a.avi" },
    ["a video needs a duration or frames"] = { output = "a.mp4" },
    ["is one picture"] = { output = "a.png", duration = 1 },
    ["even width and height"] = { output = "a.mp4", duration = 1, width = 63 },
    ["an MP4 cannot be transparent"] = { output = "a.mp4", duration = 1, transparent = true },
    ["is after the last"] = { output = "%d.png", frames = { 2, 1 } },
    ["only frames 0 to 29"] = { output = "%d.png", frames = { 30, 40 }, duration = 1 },
    ["two whole numbers"] = { output = "%d.png", frames = { 0.5, 1 } },
    ["the sheet would be 20480x720"] = { output = "a.png", sheet = { 16, 1 } },
  } do
    it("rejects bad options: " .. words, function()
      options.scene = lepida.scene {}
      options.output = options.output and folder.path .. "/" .. options.output
      raises(function() lepida.render(options) end, "film_spec.lua", words)
    end)
  end
end)

describe("--set", function()
  it("passes numbers, booleans and text", function()
    support.write(folder.path .. "/scene.lua", [[
      local p = ...
      print(type(p.n), p.n, p.flag == false, p.text, p.absent)
      return require("lepida").scene {}]])
    assert.matches("number\t3\ttrue\ta=b os.exit()\tnil\n",
      succeeds(RENDER .. "--set n=3 --set flag=false --set 'text=a=b os.exit()'"), 1, true)
  end)

  it("rejects a name that the script does not read", function()
    assert.matches("does not read the parameter 'bakground'",
      select(3, shell(RENDER .. "--set bakground=#000000")))
  end)
end)

describe("a shadow catcher", function()
  it("shows only the shadow, under a sky that is not drawn but still gives light", function()
    local white = lepida.sky { zenith = "#ffffff", horizon = "#ffffff", ambient = 0.25 }
    local scene = pictures.stage {
      sky = white,
      lepida.light.sun { direction = { 1, -1, 0 }, intensity = 0.75 * 2 ^ 0.5, shadows = true },
      pictures.object({ shading = "shadow_catcher" }, { scale = 9 }),
      pictures.object({}, { position = { 0, 0.6, 0 }, scale = 0.4 }),
    }
    local renderer =
      support.closing(lepida.renderer { width = 64, height = 64, transparent = true })
    renderer:draw(scene)
    local picture = renderer:read()
    near({ 0, 0, 0, 0.75 * 255 }, pictures.at(picture, 0.6, 0), 1)
    assert.same({ 0, 255 }, { pictures.at(picture, -0.6, 0)[4], pictures.at(picture, 0, 0)[4] })
  end)
end)
