-- These specs run on their own X server, with no window manager.
local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

-- A cube that is red in front and green at the sides, on an animated blue background.
local SCENE = [[
  local lepida = require "lepida"
  local sky = lepida.gradient { { 0, "#000040" }, { 7, "#0000ff" }, wrap = "loop" }
  local scene = lepida.scene { background = sky }
  scene.camera = lepida.camera { position = { 0, 0, 4 }, target = { 0, 0, 0 } }
  local faces = lepida.effect.define {
    name = "faces",
    fragment = "void shade(inout Surface s) { s.color.rgb = abs(s.normal.zxy) * vec3(1, 1, 0); }",
  }
  local material = lepida.material { shading = "unlit", effects = { faces {} } }
  scene:add(lepida.object { mesh = lepida.mesh.box {}, material = material })
  return scene
]]

local function eventually(what, probe)
  local deadline = lepida.now() + 30
  repeat
    local result = probe()
    if result then
      return result
    end
    support.shell "sleep 0.02"
  until lepida.now() > deadline
  error("timed out waiting until " .. what, 2)
end

local function xdotool(arguments, ...)
  local status, output = support.shell("timeout 10 xdotool " .. arguments:format(...))
  return status == 0 and output:match "[^\n]*"
end

local function find(title)
  return eventually("the window opens", function()
    return xdotool("search --onlyvisible --name %s", support.quote(title))
  end)
end

-- Waits until the window shows an image that passes the test, and returns that image.
local function wait_for_image(window, what, test)
  local folder = support.folder()
  return eventually(what, function()
    local path = folder.path .. "/window.png"
    local import = ("timeout 10 import -silent -window %s %s"):format(window, support.quote(path))
    local image = support.shell(import) == 0 and lepida.texture.load(path)
    return image and test(image) and image
  end)
end

local function count(image, channel)
  return pictures.sum(image, function(...)
    return select(channel, ...) > 200
  end)
end

-- Returns whether the front face, a unit square, has the area in pixels that this distance gives.
local function is_face_at(image, distance)
  local side = image.height / (2 * math.tan(math.rad(30)) * distance)
  return math.abs(math.sqrt(count(image, 1)) - side) < 1.5
end

describe("lepida run", function()
  local folder, process, finish, pid, window

  before_each(function()
    folder = support.folder()
    local script = support.write(folder.path .. "/cube.lua", SCENE)
    process, finish = support.start(("sh -c %s %s %s"):format(
      support.quote 'echo $$; exec timeout 120 "$0" run "$1" --size 160x120 --samples 1',
      support.quote(support.module_folder .. "/lepida"), support.quote(script)))
    pid = process:read "l"
    window = find(script)
    xdotool("mousemove --window %s 80 60 windowfocus %s key o", window, window) -- no overlay
    wait_for_image(window, "it draws the cube", function(image)
      return image.width == 160 and image.height == 120 and is_face_at(image, 3.5)
    end)
  end)

  after_each(function()
    folder:close()
    if pid then
      support.shell("kill " .. pid)
      finish()
    end
  end)

  it("orbits while the pointer is dragged", function()
    -- Dragging by the window's height orbits 180 degrees. This is 90, so only a green side shows.
    xdotool("mousedown 1 mousemove --window %s 140 60 mouseup 1", window)
    xdotool("mousemove --window %s 110 60 click 4", window)
    wait_for_image(window, "the side faces the camera", function(image)
      return count(image, 1) == 0 and count(image, 2) > 1100
    end)
  end)

  it("zooms with the mouse wheel", function()
    xdotool "click 4 click 4"
    wait_for_image(window, "the cube is nearer", function(image)
      return count(image, 1) > 1400
    end)
    xdotool "click 5 click 5"
    wait_for_image(window, "the cube is back", function(image)
      return is_face_at(image, 3.5)
    end)
  end)

  it("pauses and resumes on Space", function()
    local function sky(image)
      return (select(3, image:pixel(0, 0)))
    end
    -- A visible zoom proves that frames are still being drawn.
    local function sky_after_zoom(button, distance)
      xdotool("click %d", button)
      return sky(wait_for_image(window, "it has zoomed", function(image)
        return is_face_at(image, distance)
      end))
    end
    xdotool "key space"
    find "paused"
    local paused = sky_after_zoom(4, 4 * 0.88 - 0.5)
    for _ = 1, 2 do
      assert.equal(paused, sky_after_zoom(5, 3.5))
      assert.equal(paused, sky_after_zoom(4, 4 * 0.88 - 0.5))
    end
    xdotool "key space"
    wait_for_image(window, "the sky changes", function(image)
      return sky(image) ~= paused
    end)
  end)

  it("fills a resized window, without stretching", function()
    xdotool("windowsize %s 150 240", window)
    wait_for_image(window, "it has the new size", function(image)
      return image.width == 150 and image.height == 240 and is_face_at(image, 3.5)
        and select(3, image:pixel(149, 0)) > 0 and select(3, image:pixel(0, 239)) > 0
    end)
  end)

  it("quits with status 0 on Escape", function()
    xdotool "key Escape"
    pid = nil
    assert.equal(0, (finish()))
  end)
end)

-- Windows keeps a window wide enough for the buttons of its title bar.
describe("a window", function()
  local function show(renderer, scene, test)
    return wait_for_image(find(renderer.title), "it shows the scene", function(image)
      renderer:poll()
      renderer:draw(scene)
      renderer:swap()
      return test(image)
    end)
  end

  it("matches an offscreen renderer, which still works after the window closes", function()
    local quad = pictures.object({ texture = pictures.disc(8) }, { position = { 0.2, 0, 0.4 } })
    local scene = pictures.stage { quad, background = "#204060" }
    local expected = pictures.draw(scene, 160, 4)
    local renderer = lepida.renderer { window = true, title = "same", width = 160, height = 160 }
    show(renderer, scene, function(image)
      assert.equal(0, pictures.differing(expected, (pictures.draw(scene, 160, 4))))
      return pictures.differing(expected, image, 2) == 0
    end)
    assert.equal(0, pictures.differing(expected, renderer:read(), 2))
    renderer:close()
    assert.equal(0, pictures.differing(expected, (pictures.draw(scene, 160, 4))))
  end)

  it("takes the size that a script assigns", function()
    local renderer = support.closing(lepida.renderer { window = true, title = "sized", width = 64 })
    renderer.width, renderer.height = 192, 48
    show(renderer, lepida.scene { background = "#ff0000" }, function(image)
      return image.width == 192 and count(image, 1) == 192 * 48
    end)
  end)
end)
