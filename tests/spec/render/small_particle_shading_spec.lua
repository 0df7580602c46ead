-- Splats and per-vertex lighting shade as full detail does.
local lepida = require "lepida"
local pictures = require "pictures"

local SIZE, BLOCK = 160, 8

local function maps(map)
  return lepida.choice {
    lepida.texture.butterfly { species = "monarch", map = map, size = 64 },
    lepida.texture.butterfly { species = "blue_morpho", map = map, size = 64 },
  }
end

local WINGS = {
  shading = "pbr", cutoff = 0.5, two_sided = true, translucency = 0.7,
  roughness = 1, metallic = 1, iridescence = 1, back_metallic = 0, back_iridescence = 0,
  iridescence_thickness = 410,
  texture = maps "color", back_texture = maps "underside", normal_texture = maps "normal",
  metallic_roughness_texture = maps "metallic_roughness", iridescence_texture = maps "iridescence",
  effects = { lepida.effect.wings {} },
}

local function solid(r, g, b)
  return pictures.texture(1, 1, function() return r, g, b, 255 end)
end

-- Flat cards, on which every one of these changes the picture a lot.
local CARDS = {
  shading = "pbr", two_sided = true, metallic = 1, roughness = 1,
  iridescence = 1, iridescence_ior = 2.2, iridescence_thickness = 260,
  texture = solid(200, 170, 120), back_texture = solid(60, 120, 220),
  normal_texture = solid(189, 204, 209), occlusion_texture = solid(90, 0, 0),
  metallic_roughness_texture = solid(0, 120, 150), iridescence_texture = solid(220, 0, 0),
}

local function swarm_of(material)
  local scene = lepida.scene { seed = 5, sky = lepida.sky {} }
  scene.camera = lepida.camera { position = { 0, 6, 8 }, target = { 0, 0, 0 } }
  scene:add(lepida.light.sun { direction = { -0.4, -1, 0.3 } })
  local swarm = scene:add(lepida.particles {
    material = lepida.material(material),
    bursts = { { time = 0, count = 1200 } },
    shape = lepida.shape.box { size = { 8, 3, 8 }, direction = "random" },
    start = { lifetime = math.huge, speed = 0.1, size = lepida.range(0.25, 0.5) },
    custom = material.effects and { phase = lepida.range(0, 2 * math.pi) },
  })
  scene:seek(0.3)
  return scene, swarm
end

-- The benchmark's measure: the peak signal-to-noise ratio of the means of blocks of pixels.
local function decibels(image, reference)
  local a, b, blocks = image:bytes(), reference:bytes(), {}
  for pixel = 0, SIZE * SIZE - 1 do
    local block =
      (math.floor(math.floor(pixel / SIZE) / BLOCK) * SIZE + math.floor(pixel % SIZE / BLOCK)) * 3
    for channel = 1, 3 do
      local difference = a:byte(4 * pixel + channel) - b:byte(4 * pixel + channel)
      blocks[block + channel] = (blocks[block + channel] or 0) + difference / BLOCK ^ 2
    end
  end
  local squares = 0
  for _, difference in pairs(blocks) do
    squares = squares + difference ^ 2
  end
  return 10 * math.log(255 ^ 2 / (squares / (3 * math.floor(SIZE / BLOCK) ^ 2)), 10)
end

describe("small particles with every map", function()
  after_each(function() pictures.renderer().compute = true end)

  for _, case in ipairs { { "wings", WINGS, 32 }, { "cards", CARDS, 40 } } do
    it("look as they do in full detail: " .. case[1], function()
      local scene, swarm = swarm_of(case[2])
      local images = {}
      for _, rasterizer in ipairs(pictures.RASTERIZERS) do
        pictures.use_rasterizer(rasterizer)
        images[rasterizer] = pictures.draw(scene, SIZE)
      end
      swarm.detail = "full"
      local full = pictures.draw(scene, SIZE)
      for name, image in pairs(images) do
        local measured = decibels(image, full)
        assert.is_true(measured >= case[3], name .. ": " .. measured)
      end
    end)
  end
end)
