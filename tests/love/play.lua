-- Plays the example game through LÖVE's event queue, at a fixed frame rate, and saves its picture.
local lepida = require "lepida"
local lepida_love = require "lepida.love"

function love.errorhandler(message)
  io.stderr:write(debug.traceback(message), "\n")
  os.exit(1)
end

return function(scene, game)
  local butterflies, net = scene:find "butterflies", scene:find "net"
  local update, draw = love.update, love.draw
  love.draw = nil
  love.math.setRandomSeed(1)
  love.window.setVSync(0)

  local function wait(seconds)
    coroutine.yield() -- for the events
    for _ = 1, seconds * 30 do
      update(1 / 30)
    end
  end

  -- The ray through the top left corner gives the field of view.
  local function pixel_of(position)
    local eye, corner = lepida_love.ray(scene, 0, 0)
    local forward = (scene.camera.target - eye):normalized()
    local right = forward:cross { 0, 1, 0 }
    local function across(direction, axis) return direction:dot(axis) / direction:dot(forward) end
    local function fraction(axis) return 1 - across(position - eye, axis) / across(corner, axis) end
    local width, height = love.graphics.getDimensions()
    return fraction(right) * width / 2, fraction(right:cross(forward)) * height / 2
  end

  local function mean_count_near(point)
    local sum = 0
    for _ = 1, 60 do
      wait(0.5)
      sum = sum + #butterflies:within(point, 0.17)
    end
    return sum / 60
  end

  local function screenshot()
    local image
    love.draw = draw
    love.graphics.captureScreenshot(function(captured) image = captured end)
    coroutine.yield()
    love.draw = nil
    return image
  end

  local function play()
    local center = lepida.vec3(0, 0.85, 0)
    local undisturbed = mean_count_near(center)
    love.event.push("mousemoved", pixel_of(center))
    wait(2)
    assert((net.position - center):length() < 0.005, "the net is not under the cursor")
    local disturbed = mean_count_near(center)
    assert(undisturbed > 0.5 and disturbed < undisturbed / 3,
      ("the butterflies do not flee: %g, then %g"):format(undisturbed, disturbed))

    love.event.push("mousepressed", 0, love.graphics.getHeight() - 1, 1)
    wait(3)
    assert(game.score == 0, "a miss has scored")
    for catch = 1, 7 do
      local id = butterflies:nearest { 0.25 - 0.02 * catch, 0.9, 0 }
      local x, y = pixel_of(butterflies:get(id).position)
      love.event.push("mousepressed", x, y, 1)
      wait(catch < 7 and 1 or 0.35)
      assert(game.score == catch and butterflies.count == 18, "a click has not scored")
    end
    assert(butterflies.born == 18 + 7)

    -- Hiding the butterflies must change the picture where they are, and not elsewhere.
    local shown = screenshot()
    butterflies.visible = false
    local hidden = screenshot()
    local function difference(x, y)
      local most = 0
      for i = 0, 80 do
        local at_x, at_y = x + i % 9 - 4, y + math.floor(i / 9) - 4
        local r, g, b = shown:getPixel(at_x, at_y)
        local r2, g2, b2 = hidden:getPixel(at_x, at_y)
        most = math.max(most, math.abs(r - r2) + math.abs(g - g2) + math.abs(b - b2))
      end
      return most
    end
    local drawn = 0
    for _, id in ipairs(butterflies:ids()) do
      local x, y = pixel_of(butterflies:get(id).position)
      local is_inside = math.min(x, y, shown:getWidth() - x, shown:getHeight() - y) > 5
      drawn = drawn + (is_inside and difference(x, y) > 0.1 and 1 or 0)
    end
    assert(drawn >= 12 and difference(10, shown:getHeight() - 10) < 0.03, drawn .. " are drawn")
    local file = assert(io.open(os.getenv "PICTURE", "wb"))
    assert(file:write(shown:encode("png"):getString()) and file:close())
    print(("%s: the net leaves %.2f of %.2f butterflies near it, and catches %d"):format(
      love.graphics.getRendererInfo(), disturbed, undisturbed, game.score))
    love.event.quit()
  end

  love.update = coroutine.wrap(play)
end
