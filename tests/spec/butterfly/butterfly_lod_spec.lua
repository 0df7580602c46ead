-- The butterfly's model, its levels of detail and its card.
local lepida = require "lepida"
local pictures = require "pictures"
local presets = require "lepida.presets"
local support = require "support"

local near = support.near
local SPECIES = { "monarch", "blue_morpho", "swallowtail", "cabbage_white" }

local function triangles_of(stats, field)
  for _, level in ipairs(stats.levels) do
    if level[field or "drawn"] > 0 then
      return level.triangles
    end
  end
end

local function mean_difference(a, b)
  local first, second, sum = a:bytes(), b:bytes(), 0
  for i = 1, #first do
    sum = sum + math.abs(first:byte(i) - second:byte(i))
  end
  return sum / #first
end

describe("mesh.butterfly", function()
  for index, species in ipairs(SPECIES) do
    it("shows the whole outline of its texture at every level: " .. species, function()
      local texture = lepida.texture.butterfly { species = species, seed = index, size = 256 }
      local function draw(mesh)
        local material = { texture = texture, cutoff = 0.5, shading = "unlit" }
        local node = pictures.object(material, { mesh = mesh, scale = 2 })
        return pictures.draw(pictures.stage { node }, 128)
      end
      local card = draw(lepida.mesh.plane {})
      for level = 1, 4 do
        local model = draw(lepida.mesh.butterfly { species = species, seed = index, level = level })
        local lost = 0
        for y = 0, 127 do
          for x = 78, 127 do -- beside the antennae
            lost = lost + (select(4, card:pixel(x, y)) > select(4, model:pixel(x, y)) and 1 or 0)
          end
        end
        assert.is_true(lost <= 4, lost .. " pixels are lost at level " .. level)
        near(1, pictures.area(model) / pictures.area(card), 0.03)
      end
    end)
  end

  it("has a body that keeps its own colours and lets no light through", function()
    local white = pictures.texture(1, 1, function() return 255, 255, 255, 0 end)
    local function brightest(sun)
      local scene = pictures.stage {
        pictures.object({ texture = white, cutoff = 0.5, two_sided = true, translucency = 1 }, {
          mesh = lepida.mesh.butterfly { species = "cabbage_white", level = 2 }, scale = 8,
          rotation = { 0, 0, 180 },
        }),
        lepida.light.sun { direction = { 0, sun, 0 } },
      }
      return pictures.at(pictures.draw(scene), 0, 0.35)
    end
    near({ 0xe0, 0xe0, 0xcc, 255 }, brightest(-1), 12) -- the belly of a cabbage white
    assert.same({ 0, 0, 0, 255 }, brightest(1))
  end)

  it("is drawn as its card under a picture that its wings would cut short", function()
    local node = pictures.object({ texture = pictures.disc(64), cutoff = 0.5 },
      { mesh = lepida.mesh.butterfly {}:transformed { scale = 2 } })
    near(math.pi, pictures.area((pictures.draw(pictures.stage { node }, 128))), 0.03)
  end)

  it("rejects a picture without wings", function()
    local empty = pictures.texture(8, 8, function() return 0, 0, 0, 0 end)
    support.raises(function() lepida.mesh.butterfly { texture = empty } end, "no wings")
  end)
end)

describe("a butterfly's change of level", function()
  local preset = presets.butterflies { species = "monarch" }

  local function draw(pixels, factor, pose, shift)
    local size = math.min(math.floor(1.2 * pixels), 128)
    local swarm = lepida.particles {
      mesh = preset.mesh, material = preset.material, bursts = { { count = 1 } }, align = "none",
      start = { lifetime = math.huge, size = 2 * pixels * factor / size, rotation = pose.rotation },
      custom = pose.custom, position = { 2 * shift / size, 0, 2 * shift / size },
    }
    local sun = lepida.light.sun {
      direction = { 0.3, -1, 0.4 }, shadows = true, shadow_size = 512,
    }
    local scene = pictures.stage { swarm, sun, ambient = 0.4, background = "#90b0d0" }
    return pictures.draw(scene, size, 4)
  end

  for name, pose in pairs {
    ["from above"] = { rotation = { 0, 0, 0 }, custom = { phase = 3 } },
    ["on the upstroke"] = { rotation = { 20, 30, -70 }, custom = { phase = 1.2 } },
    ["at rest"] = {
      rotation = { 0, 0, 80 }, custom = { hold = 1, hold_angle = 86, leg_reach = 1 },
    },
  } do
    it("changes the image less than moving by a pixel does, " .. name, function()
      for _, pixels in ipairs { 40, 80, 170, 340, 680 } do
        local coarse, before = draw(pixels, 0.9999, pose, 0)
        local fine, after = draw(pixels, 1.0001, pose, 0)
        assert.is_true(triangles_of(after) > triangles_of(before))
        local moved = draw(pixels, 0.9999, pose, 1)
        local ratio = mean_difference(coarse, fine) / mean_difference(coarse, moved)
        assert.is_true(ratio < 1, ("%.2f at %d pixels"):format(ratio, pixels))
        assert.is_true(triangles_of(before, "shadows") <= triangles_of(before))
      end
    end)
  end
end)

describe("a choice of butterflies", function()
  local function draw(size, options)
    local scene = pictures.stage { ambient = 1, presets.butterflies(pictures.with({
      count = 200, size = size, texture_size = 64, region = lepida.shape.box { size = 1.5 },
    }, options)) }
    return pictures.draw(scene, 128)
  end

  it("takes no more draw calls than one mesh while they are cards", function()
    local image, stats = draw(0.1)
    local planes, one = draw(0.1, { mesh = lepida.mesh.plane {} })
    assert.equal(200, stats.drawn)
    assert.is_true(stats.draw_calls <= one.draw_calls)
    near(1, pictures.area(image) / pictures.area(planes), 0.1)
  end)

  it("gives each its own species' model when they are large", function()
    local _, stats = draw(1.8, { count = 40, species = { "monarch", "swallowtail" } })
    local levels = 0
    for _, level in ipairs(stats.levels) do
      levels = levels + (level.drawn > 0 and 1 or 0)
    end
    assert.same({ 40, 2 }, { stats.drawn, levels }) -- one has four legs, and the other six
  end)
end)
