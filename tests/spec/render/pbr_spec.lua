-- The metallic-roughness model, against the formulas of the glTF specification.
local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

local function lit_stage(options)
  local scene = pictures.stage(options)
  scene:add(lepida.light.sun { intensity = 0 }) -- or the scene would get a default sun
  return scene
end

-- Returns the light in the middle of a scene.
local function light_of(scene)
  local pixel = pictures.at(pictures.draw(scene, 8), 0, 0)
  return { pictures.decode(pixel[1] / 255), pictures.decode(pixel[2] / 255),
    pictures.decode(pixel[3] / 255) }
end

local function look_from(scene, degrees)
  local angle = math.rad(degrees)
  scene.camera.position = { 10 * math.sin(angle), 10 * math.cos(angle), 0 }
end

-- Returns D * V of appendix B, and V.H, for the normal +Y.
local function microfacets(roughness, view, light)
  local half = (view + light):normalized()
  local a2 = roughness ^ 4
  local distribution = a2 / (math.pi * (half.y ^ 2 * (a2 - 1) + 1) ^ 2)
  local visibility = 0.5 / (light.y * math.sqrt(view.y ^ 2 * (1 - a2) + a2)
    + view.y * math.sqrt(light.y ^ 2 * (1 - a2) + a2))
  return distribution * visibility, view:dot(half)
end

local function direction(degrees, azimuth)
  local angle, turn = math.rad(degrees), math.rad(azimuth or 0)
  return lepida.vec3(math.sin(angle) * math.cos(turn), math.cos(angle),
    math.sin(angle) * math.sin(turn))
end

-- Calls `visit(light, solid_angle)` over the hemisphere.
local function integrate(rings, spokes, visit)
  local sum = 0
  for ring = 0.5, rings do
    local degrees = 90 * ring / rings
    local solid_angle = math.sin(math.rad(degrees)) * math.pi ^ 2 / (rings * spokes)
    for spoke = 0.5, spokes do
      sum = sum + visit(direction(degrees, 180 * spoke / spokes)) * solid_angle
    end
  end
  return sum
end

local function single_scattering_albedo(roughness, view)
  return integrate(40, 30, function(light)
    return microfacets(roughness, view, light) * light.y
  end)
end

describe("a white furnace", function()
  for name, extra in pairs {
    ["a plain surface"] = {},
    ["a translucent film"] = { translucency = 0.7, iridescence = 1, iridescence_ior = 2.2 },
  } do
    it("neither loses nor gains on " .. name .. ", at any angle", function()
      local ball = pictures.object(pictures.with({ shading = "pbr" }, extra),
        { mesh = lepida.mesh.sphere {}, scale = 1.9 })
      local scene = lit_stage { ambient = 0.5, ball }
      for _, metallic in ipairs { 0, 0.5, 1 } do
        for _, roughness in ipairs { 0, 0.3, 0.6, 1 } do
          ball.material.metallic, ball.material.roughness = metallic, roughness
          local image = pictures.draw(scene, 32)
          assert.is_true(pictures.area(image) > 2)
          assert.equal(0, pictures.sum(image, function(r, g, b, a)
            local low, high = math.min(r, g, b) / 255, math.max(r, g, b) / 255
            return a > 0 and (pictures.decode(low) < 0.49 or pictures.decode(high) > 0.51)
          end))
        end
      end
    end)
  end
end)

describe("a PBR surface under a sun", function()
  local plane = pictures.object({ shading = "pbr" }, { scale = 20 })
  local sun = lepida.light.sun {}
  local scene = pictures.stage { plane, sun }
  local material = plane.material

  local function light_with(options, view, light, intensity)
    for name, value in pairs(options) do
      material[name] = value
    end
    look_from(scene, view)
    sun.direction, sun.intensity = -light, intensity
    return light_of(scene)[1] / intensity
  end

  it("is a dielectric as glTF defines it", function()
    for _, case in ipairs { { 0.5, 0, 0 }, { 0.3, 30, -35 }, { 0.8, 45, 20 }, { 0.5, 50, -50 } } do
      local roughness, view, light = case[1], case[2], direction(case[3])
      local lobe, cosine = microfacets(roughness, direction(view), light)
      local fresnel = 0.04 + 0.96 * (1 - cosine) ^ 5
      local expected = ((1 - fresnel) * pictures.decode(0.5) + math.pi * fresnel * lobe) * light.y
      local actual = light_with({ color = { 0.5, 0.5, 0.5 }, metallic = 0, roughness = roughness },
        view, light, 0.6)
      assert.near(expected, actual, 0.035 * expected)
    end
  end)

  it("is a metal that regains the light that its microfacets mask", function()
    for _, case in ipairs { { 0.4, 20, -25 }, { 0.7, 0, 40 }, { 1, 0, 30 }, { 1, 70, -20 } } do
      local roughness, view, light = case[1], direction(case[2]), direction(case[3])
      local expected = math.pi * microfacets(roughness, view, light) * light.y
        / single_scattering_albedo(roughness, view)
      local actual = light_with({ color = "#ffffff", metallic = 1, roughness = roughness },
        case[2], light, 0.5 / expected)
      assert.near(expected, actual, 0.04 * expected)
    end
  end)

  it("mirrors the radiance of the sun's disc", function()
    for _, degrees in ipairs { 4, 10 } do
      sun.angle = degrees
      local expected = 1 / math.tan(math.rad(degrees / 2)) ^ 2
      local actual = light_with({ color = "#ffffff", metallic = 1, roughness = 0 }, 0,
        direction(0), 0.5 / expected)
      assert.near(expected, actual, 0.03 * expected)
    end
    sun.angle = 0
  end)

  it("glows when it is translucent and lit from behind, unless it is a metal", function()
    local options = { color = "#ffffff", metallic = 0, roughness = 0.5, translucency = 0.6 }
    assert.near(0.6 * 0.96, light_with(options, 0, direction(180), 1), 0.015)
    assert.equal(0, light_with({ metallic = 1 }, 0, direction(180), 1))
  end)
end)

describe("a thin film", function()
  local plane = pictures.object({ shading = "pbr", roughness = 0, iridescence = 1 }, { scale = 20 })
  local scene = lit_stage { ambient = 1, plane }
  local material = plane.material

  -- Airy's formula at normal incidence, on glass.
  local function reflectance(ior, thickness, wavelength)
    local top, bottom = (1 - ior) / (1 + ior), (ior - 1.5) / (ior + 1.5)
    local cross = 2 * top * bottom * math.cos(4 * math.pi * ior * thickness / wavelength)
    return (top ^ 2 + bottom ^ 2 + cross) / (1 + (top * bottom) ^ 2 + cross)
  end

  it("reflects green as Airy's formula says", function()
    material.color = "#000000"
    for _, case in ipairs { { 1.225, 110 }, { 1.225, 220 }, { 2, 67 }, { 2, 135 }, { 1.8, 40 } } do
      material.iridescence_ior, material.iridescence_thickness = case[1], case[2]
      local expected = reflectance(case[1], case[2], 540)
      assert.near(expected, light_of(scene)[2], 0.004 + 0.08 * expected)
    end
  end)

  it("turns a blue metal from cyan towards violet as the view tilts", function()
    material.color, material.metallic = "#2189ef", 1
    material.iridescence_ior, material.iridescence_thickness = 1.3, 410
    local facing = light_of(scene)
    look_from(scene, 60)
    local tilted = light_of(scene)
    assert.is_true(tilted[2] / tilted[3] < 0.8 * facing[2] / facing[3])
    assert.is_true(tilted[1] > 1.5 * facing[1])
  end)
end)

describe("a fragment hook", function()
  local function effect(glsl, uniforms)
    return lepida.effect.define { name = "hook", uniforms = uniforms, fragment = glsl } {}
  end

  it("gets the unit vector towards the eye", function()
    local show = effect "void shade(inout Surface s) { s.color.rgb = s.view; }"
    local scene = pictures.stage {
      color_space = "gamma",
      pictures.object({ shading = "unlit", effects = { show } }, { scale = 20 }),
    }
    look_from(scene, 30)
    support.near({ 127.5, 255 * math.cos(math.rad(30)), 0, 255 },
      pictures.at(pictures.draw(scene, 8), 0, 0), 1)
  end)

  it("changes roughness, metallic and emission, and may have those names itself", function()
    local change = effect([[
      const vec3 emission = vec3(0.0, 0.0, 0.25);
      float view() { return 2.0; }
      void shade(inout Surface s) {
        s = Surface(s.color, s.uv, s.normal, s.position);
        float metallic = 0.75;
        s.roughness = roughness * s.roughness;
        s.metallic += metallic;
        s.emission = s.emission * view() + emission;
      }]], { roughness = 0.5 })
    local function light_with(options)
      options.shading, options.color = "pbr", "#c08040"
      return light_of(pictures.stage {
        pictures.object(options), lepida.light.sun { direction = { 0.3, -1, 0 }, intensity = 0.2 },
      })
    end
    local expected = light_with { roughness = 0.4, metallic = 1 }
    support.near({ expected[1], expected[2] + 0.2, expected[3] + 0.25 }, light_with {
      roughness = 0.8, metallic = 0.25, emissive = "#00ff00", emissive_strength = 0.1,
      effects = { change },
    }, 0.012)
  end)
end)

describe("a highlight that is smaller than a pixel", function()
  it("does not flicker as the surface moves", function()
    local ball = pictures.object({ shading = "pbr", metallic = 1, roughness = 0 },
      { mesh = lepida.mesh.sphere {}, scale = 0.8, detail = "full" })
    local scene = pictures.stage {
      ball, lepida.light.sun { direction = { 0, -1, 0 }, intensity = 0.004 },
    }
    local low, high = math.huge, 0
    for step = 0, 5 do
      ball.position = { step / 160, 0, step / 160 }
      local sum = pictures.sum(pictures.draw(scene, 32), function(r)
        return pictures.decode(r / 255)
      end)
      low, high = math.min(low, sum), math.max(high, sum)
    end
    assert.is_true(low > 0.5 * high, low .. " to " .. high)
  end)
end)
