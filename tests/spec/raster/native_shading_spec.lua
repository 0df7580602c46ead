-- The native rasteriser's C lights a patch as the GLSL does. The cards here have plain textures and
-- no cutout, so that the two pictures can be compared pixel by pixel.
local lepida = require "lepida"
local panoramas = require "panoramas"
local pictures = require "pictures"
local presets = require "lepida.presets"
local support = require "support"

local SIZE = 128

local function solid(r, g, b)
  return pictures.texture(1, 1, function() return r, g, b, 255 end)
end

local function panorama()
  local sun = panoramas.unit { 0.5, 0.6, -0.3 }
  return lepida.sky {
    rotation = 50,
    texture = panoramas.new(64, function(v)
      local glare = panoramas.dot(v, sun) > 0.995 and 60 or 0
      return 0.5 + 0.45 * v[1] + glare, 0.5 + 0.45 * v[2] + glare, 0.5 + 0.45 * v[3] + glare
    end),
  }
end

local MAPS = {
  shading = "pbr", two_sided = true, metallic = 1, roughness = 1, translucency = 0.7,
  iridescence = 1, iridescence_ior = 2.2, iridescence_thickness = 260, back_metallic = 0.2,
  texture = lepida.choice { solid(200, 170, 120), solid(230, 60, 90) },
  back_texture = lepida.choice { solid(60, 120, 220), solid(90, 220, 60) },
  normal_texture = solid(189, 204, 209), occlusion_texture = solid(120, 0, 0),
  metallic_roughness_texture = lepida.choice { solid(0, 120, 150), solid(0, 60, 250) },
  iridescence_texture = solid(220, 0, 0),
}

local CASES = {
  {
    name = "unlit, with emission and coloured fog",
    material = { shading = "unlit", color = "#805030", emissive = "#002060", two_sided = true },
    scene = { fog = lepida.fog { color = "#60c060", start = 7, half_distance = 3 } },
  },
  {
    name = "translucent Lambert, with cascades and a gradient's fog",
    material = { texture = MAPS.texture, translucency = 0.6, two_sided = true },
    scene = { sky = lepida.sky {}, fog = lepida.fog { half_distance = 30 } },
    sun = { shadows = true, shadow_size = 256, shadow_cascades = 2, shadow_distance = 12 },
  },
  {
    name = "Phong in gamma space, lit at rest by a point light and a panorama",
    material = {
      shading = "phong", shininess = 6, color = "#a06040",
      ambient_color = "#203040", specular_color = "#505050",
      two_sided = true, back_normal = "keep", normals = "rest",
      effects = { lepida.effect.flap { speed = 0 } },
    },
    scene = { color_space = "gamma", sky = panorama() },
    sun = { intensity = 0.4 },
    point = { position = { 1, 2, 1 }, range = 5, color = "#40ff80" },
  },
  {
    name = "every map, with hard shadows under a gradient",
    material = MAPS,
    scene = { sky = lepida.sky {} },
    sun = { shadows = true, shadow_size = 256 },
  },
  {
    name = "every map, with soft shadows, fog and occlusion under the physical sky",
    material = MAPS,
    scene = {
      sky = lepida.sky {}, fog = lepida.fog { half_distance = 40 },
      post = lepida.post { ambient_occlusion = 1 },
    },
    sun = { shadows = true, shadow_size = 256, angle = 12, intensity = 2 },
  },
  {
    name = "polished metal under a panorama",
    material = { shading = "pbr", metallic = 0.8, roughness = 0.25, color = "#e0c090" },
    scene = { sky = panorama(), fog = lepida.fog { half_distance = 40 } },
    sun = { intensity = 0 },
  },
}

-- Two slabs cast shadows on the cards: one from among them, and one from far above.
local function scene_of(case)
  local scene = lepida.scene(pictures.with({ seed = 5 }, case.scene))
  scene.camera = lepida.camera { position = { 0, 6, 8 }, target = { 0, 0, 0 } }
  scene:add(lepida.light.sun(pictures.with({ direction = { -0.4, -1, 0.3 } }, case.sun)))
  if case.point then
    scene:add(lepida.light.point(case.point))
  end
  for _, position in ipairs { { -2, 0.8, 0 }, { 5, 9, -2 } } do
    scene:add(pictures.object({}, { position = position, scale = 3 }))
  end
  scene:add(lepida.particles {
    mesh = lepida.mesh.plane { segments = 1 },
    material = lepida.material(case.material),
    cast_shadows = false,
    bursts = { { time = 0, count = 1500 } },
    shape = lepida.shape.box { size = { 9, 2, 9 }, direction = "random" },
    start = {
      lifetime = math.huge, speed = 0.1, size = lepida.range(0.25, 0.45),
      color = lepida.range("#ffffff", "#a0c0e0"),
    },
  })
  scene:seek(0.3)
  return scene
end

local function draw(scene, rasterizer)
  pictures.renderer().rasterizer = rasterizer
  local image, stats = pictures.draw(scene, SIZE)
  local splatted = 0
  for _, level in ipairs(stats.levels) do
    splatted = splatted + (level.compute and level.drawn or 0)
  end
  assert.is_true(splatted > 1000)
  return image
end

describe("the native rasteriser's shading", function()
  local defaults = lepida.info()
  after_each(function()
    pictures.renderer().rasterizer = "auto"
    lepida.configure { simd = defaults.simd, threads = defaults.threads }
  end)

  for _, case in ipairs(CASES) do
    it("matches the compute shader's at every SIMD level: " .. case.name, function()
      pictures.needs "compute"
      local scene = scene_of(case)
      local native, computed = draw(scene, "cpu"), draw(scene, "compute")
      local differing = pictures.differing(native, computed, 3)
      assert.is_true(differing < 0.01 * SIZE ^ 2, differing .. " pixels differ")
      for threads, simd in ipairs(defaults.simd_levels) do
        lepida.configure { simd = simd, threads = threads }
        assert.is_true(draw(scene, "cpu"):bytes() == native:bytes(), simd)
      end
    end)
  end

  it("gives the preset's wings the colour of splats and the area of triangles", function()
    pictures.needs "compute"
    local scene = lepida.scene { seed = 2, background = "#00000000" }
    scene.camera = lepida.camera { position = { 0, 6, 8 }, target = { 0, 0, 0 } }
    scene:add(lepida.light.sun { direction = { -0.4, -1, 0.3 } })
    local swarm = scene:add(presets.butterflies {
      mesh = lepida.mesh.plane {},
      count = 1500, size = 0.3, texture_size = 64, region = lepida.shape.box { size = { 9, 2, 9 } },
    })
    scene:seek(0.3)
    local native, computed = draw(scene, "cpu"), draw(scene, "compute")
    for channel = 1, 3 do
      local function value(...) return (select(channel, ...)) end
      support.near(1, pictures.sum(native, value) / pictures.sum(computed, value), 0.04)
    end
    swarm.detail = "full"
    support.near(1, pictures.area(native) / pictures.area((pictures.draw(scene, SIZE))), 0.02)
  end)
end)
