function love.conf(t)
  t.version = "11.4"
  t.gammacorrect = true
  t.window.title = "Butterfly net"
  t.window.width, t.window.height = 960, 540
  t.window.resizable = true
  t.modules.audio, t.modules.sound = false, false
end
