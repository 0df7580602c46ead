-- A caster that is a few texels across shades as much as its triangles do, in the same place.
local lepida = require "lepida"
local pictures = require "pictures"

local SIDE, BLOCK = 128, 8

local function mesh_of(positions)
  return lepida.mesh.new {
    positions = positions,
    uvs = { { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 1 }, { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 1 } },
    indices = { 1, 2, 3, 1, 3, 4, 5, 6, 7, 5, 7, 8 },
  }
end

local function left_half()
  return pictures.texture(16, 16, function(x) return 255, 255, 255, x < 8 and 255 or 0 end)
end

local CASTERS = {
  ["a card"] = function() return lepida.mesh.plane { segments = 1 }, {} end,
  ["a card with a cutout"] = function()
    return lepida.mesh.plane { segments = 1 }, { texture = left_half(), cutoff = 0.5 }
  end,
  ["cards with different cutouts"] = function()
    local textures = lepida.choice { left_half(), pictures.disc(16) }
    return lepida.mesh.plane { segments = 1 }, { texture = textures, cutoff = 0.5 }
  end,
  ["a folded card"] = function()
    return mesh_of {
      { 0, 0, -0.5 }, { 0.4, 0.4, -0.5 }, { 0.4, 0.4, 0.5 }, { 0, 0, 0.5 },
      { -0.4, 0.4, -0.5 }, { 0, 0, -0.5 }, { 0, 0, 0.5 }, { -0.4, 0.4, 0.5 },
    }, {}
  end,
  ["two crossed cards"] = function()
    return mesh_of {
      { -0.4, 0, -0.4 }, { 0.4, 0, -0.4 }, { 0.4, 0, 0.4 }, { -0.4, 0, 0.4 },
      { 0, -0.4, -0.4 }, { 0, 0.4, -0.4 }, { 0, 0.4, 0.4 }, { 0, -0.4, 0.4 },
    }, {}
  end,
}

-- The casters are above the camera, so that only their shadows show.
local function scene_of(mesh, material)
  return pictures.stage {
    lepida.light.sun { direction = { 0, -1, 0 }, shadows = true, shadow_size = SIDE },
    pictures.object({}, { scale = pictures.SPAN, cast_shadows = false }),
    pictures.particle(material, {
      mesh = mesh,
      position = { 0, 11, 0 },
      bursts = { { time = 0, count = 2000 } },
      shape = lepida.shape.box { size = { pictures.SPAN, 0.1, pictures.SPAN } },
      start = {
        lifetime = math.huge, speed = 0, size = 2.5 * pictures.SPAN / SIDE,
        rotation = lepida.range({ 0, 0, 0 }, { 360, 360, 360 }),
      },
    }),
  }
end

-- Returns the shaded share of each block of pixels, and of the whole image.
local function shade_of(scene, rasterizer)
  pictures.use_rasterizer(rasterizer)
  local bytes = pictures.draw(scene, SIDE):bytes()
  local blocks, total = {}, 0
  for pixel = 0, SIDE * SIDE - 1 do
    local block = math.floor(pixel / SIDE / BLOCK) * SIDE + math.floor(pixel % SIDE / BLOCK)
    local shade = 1 - pictures.decode(bytes:byte(4 * pixel + 1) / 255)
    blocks[block] = (blocks[block] or 0) + shade / BLOCK ^ 2
    total = total + shade / SIDE ^ 2
  end
  return blocks, total, bytes
end

describe("the shadow of a tiny caster", function()
  local defaults = lepida.info()
  after_each(function() lepida.configure { simd = defaults.simd, threads = defaults.threads } end)

  for name, parts in pairs(CASTERS) do
    it("has the area and the place of its triangles', for " .. name, function()
      local scene = scene_of(parts())
      local expected_blocks, expected = shade_of(scene, "triangles")
      local blocks, total, bytes = shade_of(scene, "cpu")
      assert.is_true(expected > 0.1 and expected < 0.5, expected)
      assert.near(1, total / expected, 0.03)
      local squares = 0
      for block, shade in pairs(blocks) do
        squares = squares + (shade - expected_blocks[block]) ^ 2
      end
      -- With the casters in other places, it would be about 0.1.
      assert.near(0, math.sqrt(squares) * BLOCK / SIDE, 0.04)

      lepida.configure { simd = defaults.simd_levels[1], threads = 3 }
      assert.is_true(select(3, shade_of(scene, "cpu")) == bytes)
    end)
  end

  for name, material in pairs {
    [""] = function() return {} end,
    [", though they have a cutout"] = function()
      local pierced = pictures.texture(64, 64, function(x, y)
        return 255, 255, 255, (x == 8 and y == 8) and 0 or 255
      end)
      return { texture = pierced, cutoff = 0.5 }
    end,
  } do
    it("leaves no gaps between cards that abut" .. name, function()
      local size = 2.3 * pictures.SPAN / SIDE
      local tiles = lepida.particles {
        mesh = lepida.mesh.plane { segments = 1 },
        material = lepida.material(material()),
        start = { lifetime = math.huge, speed = 0, size = size },
      }
      local scene = pictures.stage {
        lepida.light.sun { direction = { 0, -1, 0 }, shadows = true, shadow_size = SIDE },
        pictures.object({}, { scale = pictures.SPAN, cast_shadows = false }),
        tiles,
      }
      for x = -30, 30 do
        for z = -30, 30 do
          tiles:emit { position = { x * size, 11, z * size } }
        end
      end
      assert.near(select(2, shade_of(scene, "triangles")), select(2, shade_of(scene, "cpu")), 0.002)
    end)
  end
end)
