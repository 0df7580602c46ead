local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

it("a window can have an OpenGL ES context", function()
  support.not_on_windows "Wine's WGL has no OpenGL ES"
  local window = support.closing(
    lepida.renderer { window = true, api = "gles", width = 32, height = 32 })
  assert.matches("OpenGL ES 3", window.driver)
  local scene = pictures.stage { pictures.object { shading = "unlit" } }
  for _ = 1, 2 do -- a draw would raise any GL error that the swap had left
    window:draw(scene)
    window:swap()
  end
  assert.equal(1, pictures.area(window:read()))
end)
