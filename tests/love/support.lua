local support = {}

---Returns what `draw` draws over blue, on the screen or else with these arguments of setCanvas.
---@param target? table
---@param draw function
---@return userdata # an ImageData
function support.picture(target, draw)
  love.graphics.setCanvas(target)
  love.graphics.clear(0, 0, 1, 1)
  love.graphics.push "all"
  draw()
  love.graphics.pop()
  love.graphics.setCanvas()
  if target then -- as it looks on the screen, with a pixel for each of its own
    love.graphics.clear()
    love.graphics.draw(target[1], 0, 0, 0, target[1]:getDPIScale())
  end
  local image
  love.graphics.captureScreenshot(function(captured) image = captured end)
  coroutine.yield()
  return image
end

---@param expected number[]
---@param actual any a list or a vector
---@param tolerance number
function support.near(expected, actual, tolerance, what)
  for i = 1, #expected do
    local is_near = math.abs(expected[i] - actual[i]) <= tolerance
    if not is_near then
      error(("%s: number %d is %g, not %g"):format(what or "a value", i, actual[i], expected[i]), 2)
    end
  end
end

---@param image userdata
---@param color string such as "ff8000"
function support.expect(image, x, y, color)
  local expected = {}
  for byte in color:gmatch ".." do
    expected[#expected + 1] = tonumber(byte, 16) / 255
  end
  support.near(expected, { image:getPixel(x, y) }, 2.5 / 255, ("pixel %d, %d"):format(x, y))
end

function support.raises(action, cause)
  local ok, message = pcall(action)
  assert(not ok and message:find(cause, 1, true), message or "there was no error")
end

return support
