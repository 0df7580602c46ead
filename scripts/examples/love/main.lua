-- Butterfly net: the butterflies flee the cursor, and a click catches the one under it.
local lepida = require "lepida"
local lepida_love = require "lepida.love"
local presets = require "lepida.presets"
local meadow = require "meadow"

local COUNT, NET_RADIUS = 18, 0.06
local FLIGHT_PLANE = { normal = { 0, 0, 1 } } -- z = 0

local scene, flowers = meadow.foreground()
local net = scene:add(lepida.object { name = "net", position = { 0, 9, 0 } })
local butterflies = scene:add(presets.butterflies {
  name = "butterflies", count = COUNT, size = 0.105, texture_size = 256, prewarm = 5,
  species = { "monarch", "monarch", "blue_morpho", "swallowtail" },
  region = lepida.shape.box { size = { 1, 0.4, 0.14 }, position = { 0, 0.83, 0 } },
  behaviors = {
    lepida.behavior.avoid { target = net, radius = 0.26 },
    lepida.behavior.flock { alignment = 0, cohesion = 0, spacing = 0.13 },
    lepida.behavior.perch { on = flowers, spacing = 0.15, flight_time = 9, startled_by = { net } },
  },
})
local sparkles = scene:add(lepida.particles {
  align = "camera",
  material = lepida.material {
    texture = lepida.texture.glow { sharpness = 9 },
    blend = "additive", shading = "unlit", brightness = 12,
  },
  shape = lepida.shape.sphere { radius = 0.015 },
  start = {
    lifetime = lepida.range(0.5, 1.3), speed = lepida.range(0.05, 0.35),
    size = lepida.range(0.005, 0.016), color = lepida.range("#ff9820", "#ffe0a0"),
  },
  forces = { lepida.force.drag { amount = 2.5 } },
  over_life = { size = lepida.curve { { 0, 1 }, { 1, 0 } } },
})

local game = { score = 0, swing = 0 }
local scenery = meadow.backdrop()
local backdrop, frame, fonts -- made for the window's size
love.mouse.setVisible(false)

function love.resize()
  backdrop = nil
end

function love.mousemoved(x, y)
  game.x, game.y = x, y
  net.position = lepida_love.point(scene, x, y, FLIGHT_PLANE) or net.position
end

function love.mousepressed(x, y)
  love.mousemoved(x, y)
  game.swing = 1
  local id = butterflies:pick(lepida_love.ray(scene, x, y))
    or butterflies:within(net.position, NET_RADIUS)[1]
  if id then
    sparkles:emit { count = 70, position = butterflies:get(id).position }
    butterflies:kill(id)
    butterflies:emit { position = { love.math.random() - 0.5, 1.2, 0 } } -- from above the window
    game.score = game.score + 1
  else
    butterflies:startle { position = net.position, radius = 0.4 }
  end
end

function love.keypressed(key)
  if key == "escape" then
    love.event.quit()
  end
end

function love.update(dt)
  scene:step(dt)
  game.swing = math.max(game.swing - 4 * dt, 0)
end

---A hoop with a mesh, on a cane.
local function draw_net(x, y, radius)
  local graphics = love.graphics
  graphics.setColor(1, 1, 1, 0.14)
  graphics.setLineWidth(radius / 50)
  for i = -4, 4 do
    local offset = radius * i / 4.5
    local half = math.sqrt(radius ^ 2 - offset ^ 2)
    graphics.line(x + offset, y - half, x + offset, y + half)
    graphics.line(x - half, y + offset, x + half, y + offset)
  end
  graphics.setColor(0.96, 0.87, 0.68)
  graphics.setLineWidth(radius / 14)
  graphics.circle("line", x, y, radius, 64)
  graphics.line(x + 0.6 * radius, y + 0.8 * radius, x + 2.1 * radius, y + 2.8 * radius)
end

function love.draw()
  local width, height = love.graphics.getDimensions()
  if not backdrop then
    backdrop = love.graphics.newCanvas()
    frame = love.graphics.newCanvas(width, height, { msaa = 4 })
    backdrop:renderTo(function() lepida_love.draw(scenery, { background = true }) end)
    fonts = { love.graphics.newFont(height / 11), love.graphics.newFont(height / 32) }
  end
  love.graphics.setColor(1, 1, 1)
  frame:renderTo(function()
    love.graphics.draw(backdrop)
    lepida_love.draw(scene)
  end)
  love.graphics.draw(frame)
  love.graphics.print(game.score, fonts[1], height / 20, height / 30)
  love.graphics.print(game.score > 0 and "caught" or "Swoop on a butterfly, and click", fonts[2],
    height / 19, height / 7.3)
  if game.x then
    draw_net(game.x, game.y, width * NET_RADIUS * 0.9 * (1 - 0.25 * game.swing))
  end
end
