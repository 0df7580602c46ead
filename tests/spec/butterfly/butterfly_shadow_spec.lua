-- How much a butterfly shades, and what shades it, at each level of detail.
local lepida = require "lepida"
local pictures = require "pictures"
local presets = require "lepida.presets"
local support = require "support"

describe("the shadows of butterflies", function()
  -- The camera is under the swarm, and sees only the ground.
  local function shade(detail, shadow_size)
    local scene = pictures.stage {
      color_space = "gamma",
      presets.butterflies {
        count = 400, size = 0.05, species = "monarch", detail = detail,
        mesh = lepida.mesh.butterfly {},
        material = lepida.material {
          shading = "unlit", texture = lepida.texture.butterfly { size = 128 }, cutoff = 0.5,
        },
        region = lepida.shape.box { size = { 1.6, 0.2, 1.6 }, position = { 0, 1, 0 } },
      },
      lepida.light.sun {
        direction = { 0, -1, 0 }, intensity = 1, shadows = true, shadow_size = shadow_size,
      },
      pictures.object({}, { scale = 2, cast_shadows = false }),
    }
    scene.camera.position = { 0, 0.5, 0 }
    local bytes, sum = pictures.draw(scene, 128):bytes(), 0
    for at = 2, #bytes, 4 do
      sum = sum + 255 - bytes:byte(at)
    end
    return sum
  end

  it("are as large at two texels across as at thirty, for the model and for its card", function()
    local sharp = shade("full", 1024)
    support.near(1, shade("full", 64) / sharp, 0.06)
    support.near(1, shade("auto", 64) / sharp, 0.06)
  end)
end)

describe("a butterfly that is about to become its model", function()
  local function draw(compute)
    local preset = presets.butterflies { species = "cabbage_white", texture_size = 128 }
    local scene = pictures.stage {
      ambient = 0.4,
      lepida.particles {
        mesh = preset.mesh, material = preset.material, bursts = { { count = 1 } }, align = "none",
        start = { lifetime = math.huge, size = 2 * 39 / 48, rotation = { 0, 0, 80 } },
        custom = { hold = 1, hold_angle = 86 },
      },
      lepida.light.sun { direction = { 0.3, -1, 0.4 }, shadows = true, shadow_size = 512 },
    }
    local renderer = support.closing(
      lepida.renderer { width = 48, height = 48, rasterizer = "cpu", compute = compute })
    renderer:draw(scene)
    local bytes, light, area = renderer:read():bytes(), 0, 0
    for at = 1, #bytes, 4 do
      light = light + bytes:byte(at + 1) * bytes:byte(at + 3)
      area = area + bytes:byte(at + 3)
    end
    return light / area, renderer:stats()
  end

  it("is splatted, and is not shaded by a finer level of itself", function()
    local splatted, stats = draw(true)
    for _, level in ipairs(stats.levels) do
      assert.is_true(level.drawn == 0 or level.compute)
    end
    support.near(1, splatted / draw(false), 0.03)
  end)
end)
