-- Normal, occlusion and metallic-roughness maps, back textures, and choices of them.
local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

local function solid(r, g, b, a)
  return pictures.texture(1, 1, function() return r, g, b, a or 255 end)
end

local function middle(scene)
  return pictures.at(pictures.draw(scene, 16), 0, 0)
end

local function checks(a, b)
  return pictures.texture(256, 256, function(x, y)
    return table.unpack((x + y) % 2 == 0 and a or b)
  end)
end

describe("a normal map", function()
  -- In the image, 0.48 to the right and 0.6 up.
  local tilted = solid(189, 204, 209)

  -- Returns the normal that lights an object: each channel has a sun along one axis.
  local function normal_of(material, options)
    local object = pictures.object(pictures.with({ normal_texture = tilted, two_sided = true },
      material), options)
    local suns = {
      lepida.light.sun { color = "#ff0000" }, lepida.light.sun { color = "#00ff00" },
      lepida.light.sun { color = "#0000ff" },
    }
    local scene = pictures.stage { color_space = "gamma", object, table.unpack(suns) }
    local normal = { 0, 0, 0 }
    for sign = -1, 1, 2 do
      suns[1].direction, suns[2].direction = { -sign, 0, 0 }, { 0, -sign, 0 }
      suns[3].direction = { 0, 0, -sign }
      local pixel = middle(scene)
      for axis = 1, 3 do
        normal[axis] = normal[axis] + sign * pixel[axis] / 255
      end
    end
    return normal
  end

  local function deform(glsl)
    return { lepida.effect.define {
      name = "change", vertex = ("void deform(inout Vertex v) { %s }"):format(glsl),
    } {} }
  end

  it("points right with red and up with green", function()
    support.near({ -0.48, 0.64, 0.6 }, normal_of {}, 0.01)
  end)

  it("has its slopes multiplied by normal_scale", function()
    local length = math.sqrt(0.24 ^ 2 + 0.64 ^ 2 + 0.3 ^ 2)
    support.near({ -0.24 / length, 0.64 / length, 0.3 / length },
      normal_of { normal_scale = 0.5 }, 0.01)
  end)

  it("follows a mirroring transform", function()
    support.near({ 0.48, 0.64, 0.6 }, normal_of({}, { scale = { -1, 1, 1 } }), 0.01)
  end)

  it("is reversed on a back face", function()
    -- Half a turn about Z takes the front's normal to (0.48, -0.64, 0.6).
    support.near({ -0.48, 0.64, -0.6 }, normal_of({}, { rotation = { 0, 0, 180 } }), 0.01)
  end)

  it("follows a deformation with mirrored UVs", function()
    local effects = deform "v.uv.y = 1.0 - v.uv.y; v.position.xz = v.position.zx * vec2(1, -1);"
    support.near({ -0.6, 0.64, 0.48 }, normal_of { effects = effects }, 0.01)
  end)

  it("leaves the normal alone where the UVs have no area", function()
    support.near({ 0, 1, 0 }, normal_of { effects = deform "v.uv = vec2(0.5);" }, 0.01)
  end)

  it("roughens a mirror where its detail is smaller than a pixel", function()
    local bumps = checks({ 128 + 32, 128, 251, 0 }, { 127 - 32, 127, 251, 255 })
    local scene = pictures.stage {
      color_space = "gamma",
      pictures.object { shading = "pbr", metallic = 1, roughness = 0, normal_texture = bumps },
      lepida.light.sun { direction = { 0, -1, 0 }, intensity = 0.1 },
    }
    -- The peak of GGX gives 1 / (4 alpha^2), and alpha^2 is the variance of the normals.
    local expected = 255 * 0.1 / (4 * (32.5 / 127.5) ^ 2)
    assert.near(expected, middle(scene)[1], 0.12 * expected)
  end)
end)

describe("an occlusion map", function()
  for _, shading in ipairs { "lambert", "pbr" } do
    it("dims only ambient light under " .. shading .. ", and is not a colour", function()
      local object = pictures.object {
        shading = shading, cutoff = 0.5,
        occlusion_texture = checks({ 0, 9, 9, 255 }, { 204, 9, 9, 0 }),
      }
      local sun = lepida.light.sun { direction = { 0, -1, 0 }, intensity = 0 }
      local scene = pictures.stage { ambient = 1, object, sun }
      assert.near(255 * pictures.encode(0.4), middle(scene)[1], 1)
      object.material.occlusion_strength = 0.5
      assert.near(255 * pictures.encode(0.7), middle(scene)[1], 1)
      scene.ambient, sun.intensity = 0, 0.5
      local with_map = middle(scene)
      object.material.occlusion_strength = 0
      assert.same(middle(scene), with_map)
    end)
  end
end)

describe("maps of factors", function()
  local function shade(options, rotation)
    return middle(pictures.stage {
      ambient = 0.4,
      pictures.object(pictures.with({ shading = "pbr", color = "#80a0c0", two_sided = true },
        options), { rotation = rotation }),
      lepida.light.sun { direction = { 0.2, -1, 0 }, intensity = 0.3 },
    })
  end
  local PLAIN = { roughness = 0.4, metallic = 0.6, iridescence = 0.8 }

  it("multiply roughness by green, metallic by blue and iridescence by red", function()
    support.near(shade(PLAIN), shade {
      roughness = 0.5, metallic = 1, iridescence = 1,
      metallic_roughness_texture = solid(0, 204, 153),
      iridescence_texture = pictures.texture(3, 5, function() return 204, 0, 0, 0 end),
    }, 1)
  end)

  it("may differ on the back", function()
    local sided = { roughness = 0.4, metallic = 0.1, back_metallic = 0.6, back_iridescence = 0.8 }
    support.near(shade(PLAIN), shade(sided, { 0, 0, 180 }), 1)
    support.near(shade { roughness = 0.4, metallic = 0.1, iridescence = 1e-6 }, shade(sided), 1)
  end)
end)

describe("a back texture", function()
  local function draw(options, turn)
    return pictures.draw(pictures.stage {
      pictures.object(pictures.with({ shading = "unlit", two_sided = true, cutoff = 0.5 }, options),
        { rotation = { 0, 0, turn }, scale = 2 }),
    }, 32)
  end

  it("colours back faces, within the front's outline", function()
    local options = { texture = pictures.disc(64), back_texture = solid(0, 0, 255) }
    local front, back = draw(options, 0), draw(options, 180)
    assert.same({ 255, 0, 0, 255 }, pictures.at(front, 0, 0))
    assert.same({ 0, 0, 255, 255 }, pictures.at(back, 0, 0))
    assert.near(math.pi, pictures.area(back), 0.08)
  end)

  it("has the front's UVs, and needs no texture there", function()
    local halves = pictures.texture(8, 1, function(x) return x < 4 and 255 or 0, 0, 0, 255 end)
    assert.same({ 255, 255, 255, 255 }, pictures.at(draw({ back_texture = halves }, 0), 0.5, 0))
    local back = draw({ back_texture = halves }, 180)
    assert.same({ 255, 0, 0, 255 }, pictures.at(back, -0.5, 0))
    assert.same({ 0, 0, 0, 255 }, pictures.at(back, 0.5, 0))
  end)
end)

describe("a flipbook", function()
  it("shows the same frame of the back and of each map, with MSAA", function()
    local function frames(first, second)
      return pictures.texture(16, 8, function(x) return table.unpack(x < 8 and first or second) end)
    end
    local swarm = pictures.particle({
      two_sided = true, cutoff = 0.5,
      texture = frames({ 255, 0, 0, 0 }, { 255, 0, 0, 255 }),
      back_texture = frames({ 0, 255, 0, 255 }, { 0, 0, 255, 255 }),
      occlusion_texture = frames({ 50, 0, 0, 255 }, { 150, 0, 0, 255 }),
    }, {
      flipbook = { columns = 2, rows = 1, frame = 1 },
      start = { lifetime = math.huge, rotation = { 0, 0, 180 } },
    })
    local scene = pictures.stage {
      color_space = "gamma", ambient = 1, swarm, lepida.light.sun { intensity = 0 },
    }
    assert.same({ 0, 0, 150, 255 }, pictures.at(pictures.draw(scene, 16, 4), 0, 0))
  end)
end)

describe("light that crosses a surface with a back texture", function()
  local function backlit(options)
    return middle(pictures.stage {
      color_space = "gamma",
      pictures.object(pictures.with({
        shading = "pbr", two_sided = true, translucency = 1, back_metallic = 0,
        texture = solid(204, 51, 102), back_texture = solid(51, 204, 102),
      }, options)),
      lepida.light.sun { direction = { 0, 1, 0 } },
    })
  end

  it("has the geometric mean of the two colours", function()
    support.near({ 0.96 * 102, 0.96 * 102, 0.96 * 102 }, backlit {}, 2)
  end)

  it("is the back's colour, less what a metal front reflects", function()
    support.near({ 0.2 * 51, 0.8 * 204, 0.6 * 102 }, backlit { metallic = 1 }, 2)
  end)
end)

describe("choices of maps", function()
  local function colors_of(material)
    local swarm = pictures.particle(material, {
      bursts = { { time = 0, count = 30 } },
      shape = lepida.shape.box { size = { 1.8, 1, 1.8 } },
      start = { lifetime = math.huge, size = 0.2 },
      detail = "full",
    })
    local scene = pictures.stage {
      color_space = "gamma", ambient = 1, swarm, lepida.light.sun { intensity = 0 },
    }
    local colors = {}
    pictures.sum(pictures.draw(scene), function(r, g, b, a)
      colors[("%d %d %d"):format(r, g, b)] = a > 0 or nil
    end)
    colors["0 0 0"] = nil
    return colors
  end
  local red, green = solid(255, 0, 0), solid(0, 255, 0)

  it("follow the pick of the texture", function()
    assert.same({ ["51 0 10"] = true, ["0 204 20"] = true }, colors_of {
      texture = lepida.choice { red, green },
      occlusion_texture = lepida.choice { solid(51, 0, 0), solid(204, 0, 0) },
      emissive_texture = lepida.choice { solid(0, 0, 10), solid(0, 0, 20) },
    })
  end)

  it("may be mixed with single maps", function()
    assert.same({ ["51 0 10"] = true, ["0 51 10"] = true }, colors_of {
      texture = lepida.choice { red, green },
      occlusion_texture = solid(51, 0, 0),
      emissive_texture = solid(0, 0, 10),
    })
  end)

  it("must be as long as the choice of textures", function()
    support.raises(function()
      colors_of { texture = red, normal_texture = lepida.choice { red, green } }
    end, "normal_texture is a choice of 2, so its texture must be a choice of 2")
  end)

  it("are left out if the texture does not share their link", function()
    local dark = lepida.choice { solid(51, 0, 0), solid(51, 0, 0), link = "kind" }
    assert.same({ ["255 0 0"] = true }, colors_of { texture = red, occlusion_texture = dark })
  end)
end)
