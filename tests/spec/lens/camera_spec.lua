-- The field of view and the shift that a camera's lens gives, in rays and in images.
local lens = require "lens_support"
local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

-- Returns the slopes of the rays through the image's top right corner.
local function corner(options, width, height)
  local renderer = pictures.renderer()
  renderer.width, renderer.height = width, height
  local _, direction = renderer:ray(lepida.scene(), width, 0, lepida.camera(options))
  return { direction.x / -direction.z, direction.y / -direction.z }
end

describe("a focal length", function()
  it("spans the sensor's width over the image's longer side", function()
    support.near({ 18 / 85, 9 / 85 }, corner({ focal_length = 85 }, 200, 100), 1e-5)
    support.near({ 6 / 50, 12 / 50 }, corner({ focal_length = 50, sensor_width = 24 }, 100, 200))
  end)

  it("spans the side that sensor_fit names", function()
    local wide = corner({ focal_length = 50, sensor_fit = "horizontal" }, 100, 200)
    support.near({ 18 / 50, 36 / 50 }, wide)
    local high = corner({ focal_length = 50, sensor_fit = "vertical" }, 200, 100)
    support.near({ 24 / 50, 12 / 50 }, high)
  end)

  it("overrides fov", function()
    support.near({ 1, 1 }, corner({ focal_length = 18, fov = 10 }, 64, 64), 1e-5)
  end)

  it("gives the image of the same fov, with the same depth of field", function()
    local scene = lens.blurring(8, 2, lens.card(2, 10, 5, 30, 20))
    local by_length = lens.draw(scene)
    scene.camera.focal_length, scene.camera.fov = nil, math.deg(2 * math.atan(18 / 50))
    assert.equal(0, pictures.differing(by_length, lens.draw(scene), 1))
  end)
end)

describe("shift", function()
  it("is in lengths of the fitted side, to the right and up", function()
    local slopes = corner({ focal_length = 36, shift = { 0.1, 0.2 } }, 200, 100)
    support.near({ 0.5 + 0.1, 0.25 + 0.2 }, slopes, 1e-5)
  end)

  it("shows what is outside the unshifted view, and moves it without distortion", function()
    local outside = lens.card(2, lens.SIZE, lens.SIZE / 4, 30, 20)
    local shifted = lens.scene { shift = { 1, 0.25 }, outside }
    local centered = lens.draw(lens.scene { lens.card(2, 0, 0, 30, 20) })
    assert.equal(1, lens.light(centered, 0.5, 0.5))
    assert.equal(0, pictures.differing(centered, lens.draw(shifted), 0))
  end)

  it("moves an orthographic view", function()
    local camera = lepida.camera { ortho_height = 4, shift = { 0.25, 0 } }
    local renderer = pictures.renderer()
    renderer.width, renderer.height = 200, 100
    support.near({ 2, 0, 0 }, renderer:ray(lepida.scene(), 100, 50, camera), 1e-5)
  end)
end)

it("scene:view keeps the lens and what it focuses on", function()
  local subject = lens.card(2, 0, 0, 20, 20)
  local scene = lens.scene {
    f_stop = 0.1, focus = subject, shift = { 0.1, 0 }, subject, lens.card(4, 30, 30, 20, 20),
  }
  local before = lens.draw(scene)
  scene.camera = scene:view(1)
  assert.equal(subject, scene.camera.focus)
  assert.equal(0, pictures.differing(before, lens.draw(scene), 1))
end)

it("bad options of a lens are refused with their cause", function()
  for cause, options in pairs {
    ["focus must be a number or a node"] = { focus = lepida.material() },
    ["focus must be from"] = { focus = 0 },
    ["f_stop must be from"] = { f_stop = 0 },
    ["orthographic camera has no depth of field"] = { f_stop = 2, ortho_height = 1 },
  } do
    support.raises(function() lepida.camera(options) end, cause)
  end
end)
