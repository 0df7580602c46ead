local lepida = require "lepida"
local models = require "models"
local pictures = require "pictures"
local support = require "support"

models.set_up(before_each, after_each)

local function flat(red)
  return pictures.texture(2, 2, function() return red, 128, 255, 255 end)
end

local function export_and_load(node)
  lepida.export { scene = pictures.stage { node }, output = models.path "a.glb", duration = 0.1 }
  return models.load "a.glb"
end

describe("an exported PBR material", function()
  it("loads again with the same factors and maps", function()
    local factors = {
      metallic = 0.25, roughness = 0.75, normal_scale = 2, occlusion_strength = 0.5,
      iridescence = 0.5, iridescence_ior = 1.5, iridescence_thickness = 300, translucency = 0.6,
    }
    local reds = {
      texture = 10, metallic_roughness_texture = 20, normal_texture = 30, occlusion_texture = 40,
      iridescence_texture = 50,
    }
    local options = pictures.with(factors, { shading = "pbr" })
    for name, red in pairs(reds) do
      options[name] = flat(red)
    end
    local material = export_and_load(pictures.object(options))[1].material
    assert.equal("pbr", material.shading)
    for name, value in pairs(factors) do
      support.near(value, material[name], 1e-5)
    end
    for name, red in pairs(reds) do
      assert.equal(red, (material[name]:pixel(0, 0)))
    end
    assert.same({}, models.warnings)
  end)

  it("keeps each particle's maps with its texture", function()
    local parts = export_and_load(pictures.particle({
      shading = "pbr",
      texture = lepida.choice { flat(10), flat(20) },
      normal_texture = lepida.choice { flat(11), flat(21) },
    }, { bursts = { { count = 20 } } }))
    local seen = {}
    for _, part in ipairs(parts) do
      seen[part.material.texture:pixel(0, 0)] = part.material.normal_texture:pixel(0, 0)
    end
    assert.same({ [10] = 11, [20] = 21 }, seen)
  end)

  it("drops the linked maps that a new texture leaves out, with their metal and film", function()
    local function linked(red) return lepida.choice { link = "kind", flat(red), flat(red + 1) } end
    local material = export_and_load(pictures.particle {
      shading = "pbr", two_sided = true, metallic = 1, iridescence = 1, texture = flat(5),
      back_texture = linked(10), normal_texture = linked(20),
      metallic_roughness_texture = linked(30), iridescence_texture = linked(40),
    })[1].material
    assert.same({ 0, 0 }, { material.metallic, material.iridescence })
    assert.is_nil(material.normal_texture)
    assert.is_nil(material.metallic_roughness_texture)
    assert.same({}, models.warnings)
  end)

  it("warns that a back texture is left out", function()
    export_and_load(pictures.object { two_sided = true, texture = flat(1), back_texture = flat(2) })
    assert.matches("no back texture", models.warnings[1])
  end)
end)
