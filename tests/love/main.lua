-- Runs the tests of lepida.love. Each is a coroutine within love.draw, and yields to end a frame.
local tests = {}
for _, file in ipairs { "drawing", "files" } do
  require(file)(function(name, body) tests[#tests + 1] = { name = name, body = body } end)
end

local api = love.graphics.getRendererInfo()
local failures, current, running = 0, 0, nil

function love.errorhandler(message)
  io.stderr:write(debug.traceback(message), "\n")
  os.exit(1)
end

assert((api == "OpenGL ES") == (os.getenv "LOVE_GRAPHICS_USE_OPENGLES" == "1"), api)
assert(love.graphics.isGammaCorrect() == (os.getenv "GAMMA_CORRECT" == "1"), "gamma")

function love.draw()
  if not running or coroutine.status(running) == "dead" then
    current = current + 1
    if not tests[current] then
      print(("%s, gamma-correct %s: %d tests, %d failed"):format(api,
        love.graphics.isGammaCorrect(), #tests, failures))
      return love.event.quit(failures)
    end
    running = coroutine.create(tests[current].body)
  end
  local ok, message = coroutine.resume(running)
  if not ok then
    failures = failures + 1
    io.stderr:write(api, ": ", tests[current].name, ": ", debug.traceback(running, message), "\n")
  end
  love.graphics.reset()
end
