-- Fireworks from sub-emitters: rockets shed sparks, and burst into stars that end in glitter.
local lepida = require "lepida"

local range, shape, force = lepida.range, lepida.shape, lepida.force
local curve, gradient = lepida.curve, lepida.gradient

local scene = lepida.scene { seed = 5, background = "#04050e" }
scene.camera = lepida.camera { position = { 0, 10, 75 }, target = { 0, 26, 0 }, fov = 42 }

local glow = lepida.texture.glow()
local fire = lepida.material { shading = "unlit", blend = "additive", texture = glow, brightness = 6 }
local fall = force.gravity { acceleration = { 0, -3.5, 0 } }

local glitter = scene:add(lepida.particles {
  name = "glitter",
  material = fire,
  align = "camera",
  start = { lifetime = range(0.3, 1.1), speed = range(0.2, 1.4), size = range(0.15, 0.35) },
  over_life = {
    size = curve { { 0, 1 }, { 0.1, 0.3 }, { 0.2, 1 }, wrap = "loop" },
    color = gradient { { 0, "#fff0c0" }, { 0.5, "#ffa040c0" }, { 1, "#c0300000" } },
  },
  forces = { fall, force.drag { amount = 2 } },
})

local stars = scene:add(lepida.particles {
  name = "stars",
  material = fire,
  align = "camera",
  start = { lifetime = range(1.7, 2.4), speed = range(22, 26), size = 0.5 },
  over_life = { color = gradient { { 0, "#ffffff" }, { 0.6, "#ffffff" }, { 1, "#ffb08000" } } },
  forces = { fall, force.drag { amount = 1.6 } },
  trail = {
    length = 1.1,
    width = curve { { 0, 0.6 }, { 1, 0.25 } },
    color = gradient { { 0, "#ffffff50" }, { 0.3, "#ffffff20" }, { 1, "#ffc09000" } },
  },
  sub_emitters = { { on = "death", particles = glitter, count = range(0, 5) } },
})

local flash = scene:add(lepida.particles {
  name = "flash",
  material = fire,
  align = "camera",
  start = { lifetime = 1.6, size = 40 },
  over_life = { color = gradient { { 0, "#ffffff06" }, { 0.2, "#ffffff02" }, { 1, "#ffffff00" } } },
})

scene:add(lepida.particles {
  name = "rockets",
  material = fire,
  align = "stretch",
  bursts = { { repeats = math.huge, interval = 0.3, probability = 0.8 } },
  prewarm = 6,
  shape = shape.line { length = 74, spread = 7 },
  start = {
    lifetime = range(1.5, 2),
    speed = range(22, 31),
    size = 0.45,
    color = lepida.choice { "#ff5848", "#ffb050", "#60e880", "#68a0ff", "#e070ff" },
  },
  forces = { force.gravity {} },
  sub_emitters = {
    { on = "life", particles = glitter, rate = 130, inherit_velocity = 0.1 },
    { on = "death", particles = stars, count = range(180, 300), inherit_color = true },
    { on = "death", particles = flash, inherit_color = true },
  },
})

return scene
