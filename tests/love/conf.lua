function love.conf(t)
  t.identity = "lepida-tests-" .. os.getenv "LOVE_GRAPHICS_USE_OPENGLES"
  t.gammacorrect = os.getenv "GAMMA_CORRECT" == "1"
  t.window.width, t.window.height, t.window.depth, t.window.vsync = 80, 60, 24, 0
  t.modules.audio, t.modules.sound = false, false
end
