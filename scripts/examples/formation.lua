-- Six thousand white butterflies gather into a monarch, take its colours, and scatter.
local lepida = require "lepida"
local presets = require "lepida.presets"

local scene = lepida.scene { sky = lepida.sky { ambient = 0.9 } }
scene.camera = lepida.camera { position = { 0, 2, 17 }, target = { 0, 8, 0 }, fov = 45 }
scene:add(lepida.light.sun { direction = { -0.3, -0.4, -1 }, color = "#fff2dc", intensity = 0.9 })

local picture = lepida.shape.image {
  texture = lepida.texture.butterfly(),
  size = 17,
  position = { 0, 8, 0 },
  rotation = { 15, 0, 0 },
  jitter = 0.05,
  use_colors = true,
}

-- Each is called at its own moment between these two curves, so they stream in and peel off.
---@param from number
---@param to number
local function called(from, to)
  return lepida.curve {
    { 0, 0 }, { from, 0 }, { from + 0.5, 1 }, { to, 1 }, { to + 0.2, 0 }, { 14, 0 }, wrap = "loop",
  }
end

scene:add(presets.butterflies {
  count = 6000,
  species = "cabbage_white",
  size = 0.6,
  region = lepida.shape.box { size = { 30, 18, 14 }, position = { 0, 8, 0 } },
  behaviors = {
    lepida.behavior.gather {
      shape = picture,
      strength = lepida.range(called(0.1, 9), called(1.5, 9.4)),
      speed = 6,
    },
  },
})

return scene
