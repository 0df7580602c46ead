-- Small particles are hidden by exactly what is in front of them.
local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

local function flat(color)
  return lepida.material { shading = "unlit", color = color }
end

local function sheet(color, height, changes)
  return lepida.particles(pictures.with({
    mesh = lepida.mesh.plane { segments = 1 },
    material = flat(color),
    position = { 0, height, 0 },
    align = "none",
    bursts = { { time = 0, count = 20000 } },
    shape = lepida.shape.box { size = { 100, 0, 100 } },
    start = { lifetime = math.huge, speed = 0, size = 0.1 },
  }, changes))
end

local function new_scene(camera)
  local scene = lepida.scene {}
  scene.camera =
    lepida.camera(pictures.with({ position = { 0, 10, 10 }, target = { 0, 0, 0 } }, camera))
  return scene
end

local function red_pixels(scene, samples)
  local image, stats = pictures.draw(scene, 256, samples)
  assert.is_true(stats.levels[1].compute)
  return pictures.sum(image, function(r) return r > 0 end)
end

for _, rasterizer in ipairs { "cpu", "compute" } do
  local describe = pictures.describe_with(rasterizer)
  describe("a sheet of small particles 0.02 from a floor, with " .. rasterizer, function()
    before_each(function() pictures.use_rasterizer(rasterizer) end)

    local SETTINGS = {
      ["alone"] = {},
      ["with MSAA"] = { samples = 4 },
      ["with an orthographic camera"] = { camera = { ortho_height = 20 } },
      ["with a far plane at a million"] = { camera = { far = 1e6 } },
      ["with other swarms next to the camera and far away"] = { others = true },
    }
    for name, settings in pairs(SETTINGS) do
      it("is hidden under it and shows above it, " .. name, function()
        local scene = new_scene(settings.camera)
        local swarm = scene:add(sheet("#ff0000", -0.02))
        local floor = scene:add(lepida.object {
          mesh = lepida.mesh.plane { size = 120, segments = 1 }, material = flat "#0000ff",
        })
        if settings.others then
          scene:add(sheet("#00ff00", 0, { position = { 0, 0, -900 } }))
          scene:add(sheet("#00ff00", 9.9, { start = { lifetime = math.huge, size = 0.001 } }))
        end
        assert.equal(0, red_pixels(scene, settings.samples))

        swarm.position = { 0, 0.02, 0 }
        scene:replay()
        local above = red_pixels(scene, settings.samples)
        floor.visible = false
        assert.is_true(above > 500)
        assert.equal(red_pixels(scene, settings.samples), above)
      end)
    end
  end)

  describe("of two overlapping small particles, with " .. rasterizer, function()
    before_each(function() pictures.use_rasterizer(rasterizer) end)

    it("the nearer shows, in its own colour", function()
      for _, colors in ipairs { { "#ff0000", "#00ffff" }, { "#00ffff", "#ff0000" } } do
        local scene = new_scene { position = { 0, 100, 0 }, up = { 0, 0, 1 }, fov = 1 }
        local one = { bursts = { { time = 0, count = 1 } }, shape = lepida.shape.point {} }
        scene:add(sheet(colors[1], 0.01, one))
        scene:add(sheet(colors[2], 0, one))
        scene:add(sheet("#000000", -500))
        local image, stats = pictures.draw(scene)
        assert.is_true(stats.levels[1].compute)
        local red = colors[1] == "#ff0000" and 255 or 0
        assert.same({ red, 255 - red, 255 - red, 255 }, { image:pixel(32, 32) })
      end
    end)
  end)
end

describe("small particles of two colours in one plane", function()
  it("show one colour or the other under motion blur", function()
    local scene = new_scene { position = { 0, 6, 6 } }
    for _, color in ipairs { "#ff0000", "#00ff00" } do
      scene:add(sheet(color, 0, { shape = lepida.shape.box { size = { 8, 0, 8 } } }))
    end
    scene.background = "#0000ff"
    local folder = support.folder()
    local output = folder.path .. "/a.png"
    lepida.render {
      scene = scene, output = output, width = 64, height = 64, samples = 1, motion_blur = 2,
    }
    local image = lepida.texture.load(output)
    assert.is_true(pictures.sum(image, function(_, _, b) return b == 0 end) > 1000)
    assert.equal(0, pictures.sum(image, function(r, g, b) return r + g + b < 250 end))
  end)
end)
