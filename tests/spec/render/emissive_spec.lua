local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

local near = support.near

local halves = pictures.texture(2, 1, function(x)
  return 255 * (1 - x), 255 * x, 0, 255
end)

local function stage(node, ambient)
  return pictures.stage { node, lepida.light.sun { intensity = 0 }, ambient = ambient }
end

-- Returns a scene of 64 particles, each two pixels wide in an image of 64.
local function specks(material)
  local swarm = pictures.particle(material, { bursts = {} })
  local scene = stage(swarm, 0.25)
  for i = 0, 63 do
    swarm:emit { position = { i % 8 / 8, 0, math.floor(i / 8) / 8 }, size = 1 / 16 }
  end
  return scene
end

describe("emissive light", function()
  for _, shading in ipairs { "lambert", "phong", "unlit" } do
    it("is added to the colour of " .. shading .. " objects and small particles", function()
      local material = {
        shading = shading, color = { 0.5, 0, 0 }, emissive = { 0.4, 0.5, 0 }, emissive_strength = 2,
      }
      local lit = pictures.decode(0.5) * (shading == "unlit" and 1 or 0.25)
      local expected = {
        255 * pictures.encode(lit + 2 * pictures.decode(0.4)),
        255 * pictures.encode(2 * pictures.decode(0.5)), 0, 255,
      }
      local scene = stage(pictures.object(material), 0.25)
      near(expected, pictures.at(pictures.draw(scene), 0, 0), 1)
      near(expected, pictures.at(pictures.draw(specks(material)), 0.01, 0.01), 8)
    end)
  end

  it("follows its texture at any size, in white unless it has a colour", function()
    local material = { color = "#000000", emissive_texture = halves, texture_filter = "nearest" }
    for _, scene in ipairs { stage(pictures.object(material)), specks(material) } do
      local image = pictures.draw(scene, 128)
      near({ 255, 0, 0, 255 }, pictures.at(image, 0.02, 0.01), 1)
      near({ 0, 255, 0, 255 }, pictures.at(image, -0.02, 0.01), 1)
    end
  end)

  it("plays a flipbook", function()
    local scene = stage(pictures.particle({ emissive_texture = halves }, {
      flipbook = { columns = 2 }, start = { lifetime = 1 },
    }), 0)
    scene:seek(0.75)
    near({ 0, 255, 0, 255 }, pictures.at(pictures.draw(scene), 0.4, 0), 1)
  end)
end)

describe("the nearest filter", function()
  it("stays sharp in a choice of textures of different sizes", function()
    local large = pictures.texture(8, 8, function(x)
      return x < 4 and 255 or 0, x < 4 and 0 or 255, 0, 255
    end)
    local image = pictures.draw(specks {
      shading = "unlit", texture = lepida.choice { halves, large }, texture_filter = "nearest",
    }, 256)
    assert.equal(0, pictures.sum(image, function(r, g) return r > 0 and g > 0 end))
  end)
end)
