local gl_state = require "state"
local lepida = require "lepida"
local lepida_love = require "lepida.love"
local support = require "support"

local graphics = love.graphics
local expect, picture = support.expect, support.picture
local BLUE, RED, GREEN, GREY, YELLOW = "0000ff", "ff0000", "00ff00", "808080", "ffff00"

-- Returns a scene with a billboard or a square. From the top left: red, green, grey and yellow.
local function sprite_scene(position, size, faces_z)
  local rows = {}
  for y = 1, 16 do
    rows[y] = y <= 8 and ("\255\0\0\255"):rep(8) .. ("\0\255\0\255"):rep(8)
      or ("\128\128\128\255"):rep(8) .. ("\255\255\0\255"):rep(8)
  end
  local texture = lepida.texture.new { width = 16, height = 16, pixels = table.concat(rows) }
  local scene = lepida.scene { background = "#804020" }
  scene:add(lepida.particles {
    position = position, align = faces_z and "none" or "camera", bursts = { { count = 1 } },
    start = { size = size, rotation = faces_z and { -90, 180, 0 } or nil },
    material = lepida.material { texture = texture, shading = "unlit" },
  })
  return scene
end

-- The sprite is 20 wide, around (x, y).
local function expect_sprite(image, x, y)
  expect(image, x - 6, y - 6, RED)
  expect(image, x + 5, y - 6, GREEN)
  expect(image, x - 6, y + 5, GREY)
  expect(image, x + 5, y + 5, YELLOW)
  for _, offset in ipairs { -12, 11 } do
    expect(image, x + offset, y, BLUE)
    expect(image, x, y + offset, BLUE)
  end
end

-- With a field of view of 90 degrees, at a distance of 3, a unit is 10 of the 60 pixels. So this
-- sprite is at (50, 20).
local solid = sprite_scene({ 1, 1, 0 }, 2, true)
solid.camera = lepida.camera { position = { 0, 0, 3 }, fov = 90, near = 1, far = 9 }
local VIEW_ROWS = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, -3, 0, 0, 0, 1 }
local PROJECTION_ROWS = { 0.75, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1.25, -2.25, 0, 0, -1, 0 }
local flat = sprite_scene({ 50, -20, 0 }, 20, true)

-- Calls `check(target, scale)` for the screen and for each kind of canvas. A unit of the target is
-- `scale` pixels.
local function on_each_target(check)
  check(nil, 1)
  for _, settings in ipairs { {}, { msaa = 4 }, { format = "rgba16f" }, { dpiscale = 2 } } do
    local scale = settings.dpiscale or 1
    local canvas = graphics.newCanvas(80 / scale, 60 / scale, settings)
    assert(canvas:getMSAA() == (settings.msaa or 0))
    check({ canvas, depth = true }, scale)
  end
end

-- Draws a rectangle in LÖVE's coordinates, whose clip coordinates have this depth.
local function draw_wall(depth, ...)
  graphics.push "all"
  graphics.setShader(graphics.newShader(([[
    vec4 position(mat4 to_clip, vec4 vertex) { return vec4((to_clip * vertex).xy, %f, 1.0); }
  ]]):format(depth)))
  graphics.setDepthMode("less", true)
  graphics.rectangle("fill", ...)
  graphics.pop()
end

return function(test)
  test("draws upright in 3D and in 2D, with the scene's colours", function()
    on_each_target(function(target, scale)
      expect_sprite(picture(target, function() lepida_love.draw(solid) end), 50, 20)
      expect_sprite(picture(target, function()
        graphics.scale(1 / scale)
        lepida_love.draw_2d(flat)
      end), 50, 20)
    end)
  end)

  test("takes matrices by rows, by columns and as Transforms", function()
    local transform = love.math.newTransform():setMatrix(PROJECTION_ROWS)
    for _, options in ipairs {
      { view = VIEW_ROWS, projection = PROJECTION_ROWS, layout = "row" },
      { view = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -3, 1 }, projection = transform },
    } do
      local target = { graphics.newCanvas() }
      expect_sprite(picture(target, function() lepida_love.draw(solid, options) end), 50, 20)
    end
  end)

  -- The sprite's depth is (3.75 - 2.25) / 3 = 0.5.
  test("tests and writes the depth buffer, unless it is told not to", function()
    on_each_target(function(target, scale)
      local function draw(options)
        return picture(target, function()
          graphics.scale(1 / scale)
          draw_wall(0.49, 40, 10, 10, 10)
          draw_wall(0.51, 50, 10, 10, 10)
          lepida_love.draw(solid, options)
          draw_wall(0.49, 40, 20, 10, 10)
          draw_wall(0.51, 50, 20, 10, 10)
        end)
      end
      local image = draw()
      expect(image, 44, 14, "ffffff")
      expect(image, 55, 14, GREEN)
      expect(image, 44, 25, "ffffff")
      expect(image, 55, 25, YELLOW)
      image = draw { depth_test = false }
      expect(image, 44, 14, RED)
      expect(image, 55, 25, "ffffff")
    end)
  end)

  test("follows the transform in 2D, on each plane, and with y up", function()
    local ground = sprite_scene({ 50, 7, 20 }, 20)
    local billboard = sprite_scene({ 50, -20, 0 }, 20)
    local on_screen = sprite_scene({ 50, 20, 0 }, 20)
    local far_away = sprite_scene({ 10000, -20000, 0 }, 40)
    for _, case in ipairs {
      { ground, 50, 20, love.math.newTransform(), { plane = "top" } },
      { on_screen, 50, 20, love.math.newTransform(), { plane = "screen" } },
      { on_screen, 50, 40, love.math.newTransform(0, 60, 0, 1, -1), { plane = "screen" } },
      { billboard, 20, 40, love.math.newTransform(40, -10, math.pi / 2) },
      { far_away, 30, 25, love.math.newTransform(30, 25, 0, 0.5, 0.5, 10000, 20000) },
    } do
      expect_sprite(picture(nil, function()
        graphics.replaceTransform(case[4])
        lepida_love.draw_2d(case[1], case[5])
      end), case[2], case[3])
    end
    graphics.scale(0)
    assert(lepida_love.draw_2d(flat) == nil)
  end)

  test("mirrors a 2D scene as the transform mirrors a picture", function()
    for _, scene in ipairs { flat, sprite_scene({ 50, -20, 0 }, 20) } do
      local image = picture(nil, function()
        graphics.replaceTransform(love.math.newTransform(0, 60, 0, 1, -1))
        lepida_love.draw_2d(scene)
        graphics.replaceTransform(love.math.newTransform(70, 0, 0, -1, 1))
        lepida_love.draw_2d(scene)
      end)
      expect(image, 44, 45, RED)
      expect(image, 55, 34, YELLOW)
      expect(image, 25, 14, RED)
      expect(image, 14, 25, YELLOW)
    end
  end)

  test("lights a 2D scene from the top left, and under a sky from above", function()
    local scene = lepida.scene()
    scene:add(lepida.object {
      mesh = lepida.mesh.sphere { radius = 20 }, position = lepida_love.position(40, 30),
    })
    local image = picture({ graphics.newCanvas() }, function() lepida_love.draw_2d(scene) end)
    assert(image:getPixel(40, 16) > image:getPixel(40, 43) + 0.2)
    assert(image:getPixel(26, 30) > image:getPixel(53, 30) + 0.15)
    scene.sky = lepida.sky()
    image = picture(nil, function() lepida_love.draw_2d(scene) end)
    assert(image:getPixel(40, 16) > image:getPixel(40, 43) + 0.1)
  end)

  test("draws in order with LÖVE's batches, and within the scissor", function()
    on_each_target(function(target, scale)
      local image = picture(target, function()
        graphics.scale(1 / scale)
        graphics.setScissor(0, 0, 80 / scale, 20 / scale)
        graphics.rectangle("fill", 30, 0, 20, 60)
        lepida_love.draw(solid)
        graphics.rectangle("fill", 50, 0, 20, 60)
      end)
      expect(image, 44, 14, RED)
      expect(image, 55, 14, "ffffff")
      expect(image, 44, 25, BLUE)
    end)
  end)

  test("draws the background only when asked", function()
    local options = { background = true }
    expect(picture(nil, function() lepida_love.draw(solid, options) end), 5, 5, "804020")
    expect(picture(nil, function() lepida_love.draw(solid) end), 5, 5, BLUE)
  end)

  test("leaves the state as it was, even after an error", function()
    local broken = lepida.scene()
    local effect = lepida.effect.define {
      name = "bad", vertex = "void deform(inout Vertex v) { nonsense; }",
    }
    broken:add(lepida.object {
      mesh = lepida.mesh.box(), material = lepida.material { effects = { effect {} } },
    })
    local shader =
      graphics.newShader "vec4 effect(vec4 c, Image i, vec2 t, vec2 p) { return c.gbra; }"
    local function draw(target, between)
      return picture(target, function()
        graphics.setShader(shader)
        graphics.setColor(0.9, 0.6, 0.3)
        graphics.setBlendMode "subtract"
        graphics.setColorMask(false, true, true, true)
        graphics.setMeshCullMode "front"
        graphics.setDepthMode("gequal", false)
        graphics.setScissor(1, 2, 38, 27)
        graphics.print("A", 2, 2)
        graphics.flushBatch()
        between()
        graphics.setColorMask()
        graphics.print("B", 9, 9)
      end)
    end
    on_each_target(function(target)
      local image = draw(target, function()
        local before = gl_state()
        lepida_love.draw(solid)
        lepida_love.draw_2d(flat)
        support.raises(function() lepida_love.draw(broken) end, "nonsense")
        support.raises(function() lepida_love.draw_2d(flat, { wirefram = true }) end, "wireframe")
        for name, value in pairs(gl_state()) do
          assert(value == before[name], name)
        end
      end)
      local expected = draw(target, function() end)
      for i = 0, 30 * 30 - 1 do
        local x, y = i % 30, math.floor(i / 30)
        support.near({ expected:getPixel(x, y) }, { image:getPixel(x, y) }, 0)
      end
    end)
  end)

  test("gives rays and points", function()
    local origin, direction = lepida_love.ray(solid, 70, 30)
    support.near({ 0, 0, 3 }, origin, 1e-5)
    support.near({ 0.5 ^ 0.5, 0, -0.5 ^ 0.5 }, direction, 1e-5)
    support.near({ 1, 1, 0 }, lepida_love.point(solid, 50, 20, { normal = { 0, 0, 1 } }), 1e-5)
    local floor = { origin = { 0, -1, 0 }, canvas = graphics.newCanvas(20, 20) }
    support.near({ 0, -1, 1 }, lepida_love.point(solid, 10, 15, floor), 1e-5)
    assert(lepida_love.point(solid, 10, 5, floor) == nil)
    graphics.translate(10, 4)
    graphics.scale(2)
    origin, direction = lepida_love.ray_2d(flat, 30, 44)
    support.near({ 10, -20 }, origin, 1e-3)
    support.near({ 0, 0, -1 }, direction, 1e-5)
    assert(origin.z > 100)
    support.near({ 3, 0, 4 }, lepida_love.position(3, 4, { plane = "top" }), 0)
    support.raises(function() lepida_love.position(3, 4, { plane = "xy" }) end, '"side", "top"')
  end)

  test("keeps a renderer for each of the targets that take turns", function()
    local targets, used = { graphics.newCanvas(8, 8), graphics.newCanvas(9, 9) }, {}
    for i = 1, 10 do
      targets[i % 2 + 1]:renderTo(function() used[i] = lepida_love.draw(solid) end)
    end
    assert(used[7] == used[9] and used[8] == used[10] and used[9] ~= used[10])
  end)

  test("shares the thread with a renderer that has its own context", function()
    local before = gl_state()
    local renderer = lepida.renderer { width = 80, height = 60, samples = 1 }
    renderer:draw(solid)
    support.near({ 255, 0, 0 }, { renderer:read():pixel(44, 14) }, 0)
    renderer:close()
    local output = love.filesystem.getSaveDirectory() .. "/own.png"
    love.filesystem.write("own.png", "")
    lepida.render { scene = solid, output = output, width = 80, height = 60 }
    expect(love.image.newImageData "own.png", 55, 14, GREEN)
    for name, value in pairs(gl_state()) do
      assert(value == before[name], name)
    end
    expect_sprite(picture(nil, function() lepida_love.draw(solid) end), 50, 20)
  end)

  test("renders and exports a live scene from its own time", function()
    local scene = lepida.scene { live = true, camera = solid.camera }
    local box = scene:add(lepida.object {
      mesh = lepida.mesh.box(), material = lepida.material { shading = "unlit", color = "#ff0000" },
    })
    scene:step(0.125)
    box.position = { 1, 1, 0 }
    love.filesystem.write("live.png", "")
    local stem = love.filesystem.getSaveDirectory() .. "/live"
    lepida.render { scene = scene, output = stem .. ".png", width = 80, height = 60 }
    expect(love.image.newImageData "live.png", 50, 20, RED)
    lepida.export { scene = scene, output = stem .. ".glb", duration = 0.5 }
    assert(love.filesystem.read("live.glb", 4) == "glTF")
    support.near({ 0.625 }, { scene.time }, 1e-6)
    expect_sprite(picture(nil, function() lepida_love.draw(solid) end), 50, 20)
  end)

  test("goes on in a new window, of another size and with MSAA", function()
    love.window.setMode(100, 60, { msaa = 4, vsync = 0 })
    expect_sprite(picture(nil, function() lepida_love.draw(solid) end), 60, 20)
  end)

  test("runs the manual's first program", function()
    local callbacks = setmetatable({}, { __index = love })
    local globals = setmetatable({ love = callbacks }, { __index = _G })
    setfenv(love.filesystem.load "manual.lua", globals)()
    callbacks.update(0.1)
    local image, covered = picture(nil, callbacks.draw), 0
    image:mapPixel(function(_, _, r, g, b)
      covered = covered + (b < 0.9 and 1 or 0)
      return r, g, b
    end)
    assert(covered > 20, covered)
  end)
end
