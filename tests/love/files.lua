local lepida_love = require "lepida.love"
local support = require "support"

-- Its left pixel is orange, and its right one a translucent green.
local function new_image(format)
  local image = love.image.newImageData(2, 1, format)
  image:setPixel(0, 0, 1, 128 / 255, 0, 1)
  image:setPixel(1, 0, 0, 1, 0, 0.2)
  return image
end

local function expect_image(texture)
  support.near({ 255, 128, 0, 255 }, { texture:pixel(0, 0) }, 1)
  support.near({ 0, 255, 0, 51 }, { texture:pixel(1, 0) }, 1)
end

return function(test)
  test("copies an ImageData of any format", function()
    expect_image(lepida_love.texture(new_image "rgba8"))
    expect_image(lepida_love.texture(new_image "rgba32f"))
    support.raises(function() lepida_love.texture(love.graphics.newCanvas()) end, "an ImageData")
  end)

  test("loads a model with its materials and textures", function()
    love.filesystem.createDirectory "models"
    new_image():encode("png", "wing.png")
    love.filesystem.write("models/a.mtl", "newmtl a\nmap_Kd ../wing.png\n")
    love.filesystem.write("models/a.obj",
      "mtllib ./a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")
    expect_image(lepida_love.model("models/a.obj")[1].material.texture)
    expect_image(lepida_love.texture "wing.png")
    support.raises(function() lepida_love.texture "../wing.png" end, "no such file")
  end)

  test("loads from inside the .love file", function()
    local path = "tests/fuzz/seeds/fbx/instances.fbx"
    assert(love.filesystem.getRealDirectory(path):find "%.love$")
    assert(lepida_love.mesh(path).triangle_count > 0)
  end)
end
