-- A panorama as the background, and its diffuse and glossy light against brute-force integrals.
local lepida = require "lepida"
local panoramas = require "panoramas"
local pictures = require "pictures"
local support = require "support"

local unit, close = panoramas.unit, panoramas.close
local surface, background = panoramas.surface, panoramas.background

-- The poles, the seam, and some others.
local DIRECTIONS = {
  { 0, 1, 0 }, { 0, -1, 0 }, { 0, 0, 1 }, { 0, 0, -1 }, { 1, 0, 0 }, unit { -1, 2, 1 },
  unit { 1, 1, -1 }, unit { -2, -1, -1 },
}

local function scene_of(texture, sky, options)
  local settings = pictures.with({ texture = texture }, sky)
  return lepida.scene(pictures.with({ sky = lepida.sky(settings) }, options))
end

local function metal(roughness)
  return { shading = "pbr", metallic = 1, roughness = roughness }
end

-- GGX times the cosine, for a view along the normal.
local function ggx(roughness)
  return function(cosine)
    return cosine / ((1 + cosine) / 2 * (roughness ^ 4 - 1) + 1) ^ 2
  end
end

-- Red, green and blue grow along X, Y and Z.
local axes = panoramas.new(64, function(d)
  return 0.5 + 0.4 * d[1], 0.5 + 0.4 * d[2], 0.5 + 0.4 * d[3]
end)

-- A dim sky and a dark ground, and one texel that gives most of the light.
local to_sun
local sunny = panoramas.new(256, function(d, x, y)
  if x == 160 and y == 38 then
    to_sun = d
    return 4000, 3000, 2000
  end
  return d[2] > 0 and 0.05 or 0.02, d[2] > 0 and 0.1 or 0.03, d[2] > 0 and 0.2 or 0.01
end)
local sunny_mean = panoramas.integrator(sunny)

describe("a panorama's background", function()
  it("has -Z in its middle, +X to the right of that, and no seam or hole at a pole", function()
    for _, d in ipairs(DIRECTIONS) do
      close({ 0.5 + 0.4 * d[1], 0.5 + 0.4 * d[2], 0.5 + 0.4 * d[3] },
        background(scene_of(axes), d), 0.045)
    end
  end)

  it("turns as a node does, with its light, and scales with its intensity", function()
    -- A quarter turn about Y takes +X to -Z.
    local scene = scene_of(axes, { rotation = 90, intensity = 0.5 })
    close({ 0.45, 0.25, 0.25 }, background(scene, { 0, 0, -1 }), 0.02)
    close({ 0.25 + 0.2 * 2 / 3, 0.25, 0.25 }, surface(scene, { 0, 0, -1 }), 0.02)
    close({ 0.45, 0.25, 0.25 }, surface(scene, { 0, 0, -1 }, metal(0)), 0.02)
  end)

  it("may be an 8-bit image of any size, in either colour space", function()
    local texture = lepida.texture.new { width = 1, height = 1, pixels = "\200\100\50\255" }
    local color = { pictures.decode(200 / 255), pictures.decode(100 / 255), 0.0319 }
    for _, space in ipairs { "linear", "gamma" } do
      local scene = scene_of(texture, {}, { color_space = space })
      close(color, background(scene, { 0, 0, 1 }), 0.02, space)
      close(color, surface(scene, { 0, 1, 0 }), 0.02, space)
    end
  end)

  it("averages the texels that a pixel covers", function()
    local stripes = pictures.texture(1024, 512, function(x)
      return x % 2 * 255, 0, 0, 255
    end)
    local image = panoramas.view(scene_of(stripes), { 0, 0, -1 }, 30, 16)
    for x = 0, 15 do
      support.near(0.5, image:light(x, 8), 0.02)
    end
  end)

  it("is what fog fades into, even on unlit surfaces", function()
    local scene = scene_of(axes, {}, { fog = lepida.fog { half_distance = 1 } })
    local black = { shading = "unlit", color = "#000000" }
    -- Half of the light, which is slightly blurred.
    support.near({ 0.05, 0.25, 0.25 }, surface(scene, { 1, 0, 0 }, black), 0.025)
    support.near({ 0.45, 0.25, 0.25 }, surface(scene, { -1, 0, 0 }, black), 0.025)
  end)

  it("is left out of a transparent image, and by a sky with another model", function()
    pictures.renderer().transparent = true
    local alpha = select(4, panoramas.view(scene_of(axes), { 0, 0, 1 }):pixel(1, 1))
    pictures.renderer().transparent = false
    assert.equal(0, alpha)
    local scene = scene_of(axes, { model = "gradient", zenith = "#0000ff", halo = 0 })
    close({ 0, 0, 1 }, background(scene, { 0, 1, 0 }), 0.01)
  end)
end)

describe("a panorama's diffuse light", function()
  it("is the cosine-weighted integral, with no default sun, though one texel is the sun", function()
    for _, normal in ipairs { to_sun, unit { -to_sun[1], -to_sun[2], -to_sun[3] },
      table.unpack(DIRECTIONS) } do
      close(sunny_mean(normal), surface(scene_of(sunny), normal), 0.025)
    end
  end)

  it("is the same on every draw path", function()
    for _, case in ipairs {
      { 1, "triangles" }, { 0.09, "triangles" }, { 0.09, "compute" }, { 0.09, "cpu" },
    } do
      pictures.use_rasterizer(case[2])
      local particle = pictures.particle({}, { start = { lifetime = math.huge, size = case[1] } })
      local scene = pictures.stage { particle, sky = lepida.sky { texture = sunny } }
      close(sunny_mean { 0, 1, 0 }, panoramas.light((pictures.draw(scene))), 0.03)
    end
  end)

  it("does not ring round the large and small lamps of a studio", function()
    local side = unit { 2, 0.5, 1 }
    local studio = panoramas.new(128, function(d)
      return d[2] > 0.9 and 4 or 0, panoramas.dot(d, side) > 0.99 and 40 or 0,
        d[3] < -0.998 and 200 or 0
    end)
    local scene, mean = scene_of(studio), panoramas.integrator(studio)
    -- Each lamp gives about 0.8, which spherical harmonics alone would miss by up to 0.075.
    for i = 1, 40 do
      local slope = math.tan((i / 41 - 0.5) * math.pi)
      local normal = unit { math.cos(2.4 * i), slope, math.sin(2.4 * i) }
      support.near(mean(normal), surface(scene, normal), 0.025, "normal " .. i)
    end
  end)
end)

describe("a panorama's glossy light", function()
  it("is the integral of the GGX lobe, at the poles and the seam too", function()
    local patches = panoramas.new(128, function(d)
      return d[1] > 0.2 and 0.9 or 0.1, d[2] > 0.8 and 0.9 or 0.1, d[3] > 0.9 and 0.9 or 0.1
    end)
    local mean = panoramas.integrator(patches)
    for _, roughness in ipairs { 0.23, 0.41, 0.5, 0.66, 1 } do
      for _, normal in ipairs(DIRECTIONS) do
        local light = surface(scene_of(patches), normal, metal(roughness))
        support.near(mean(normal, ggx(roughness)), light, 0.035, "roughness " .. roughness)
      end
    end
  end)

  it("spreads a sun of one texel as the lobe does", function()
    for _, roughness in ipairs { 0.3, 0.6, 1 } do
      for _, offset in ipairs { 0, 0.15, 0.5 } do
        local normal = unit { to_sun[1], to_sun[2] - offset, to_sun[3] }
        local expected = sunny_mean(normal, ggx(roughness))
        local intensity = 0.8 / expected[1]
        close({ 0.8, intensity * expected[2], intensity * expected[3] },
          surface(scene_of(sunny, { intensity = intensity }), normal, metal(roughness)), 0.04)
      end
    end
  end)

  it("gives a Phong surface the highlights of all its texels", function()
    local phong = { shading = "phong", color = "#000000", specular_color = "#ffffff" }
    -- The integral of the lobe over the hemisphere is 2 pi / (n + 1).
    close({ 0.25, 0.25 + 0.2 * 4 / 5, 0.25 },
      surface(scene_of(axes), { 0, 1, 0 }, pictures.with(phong, { shininess = 3 })), 0.05)
  end)
end)

describe("a sun that is from_sky", function()
  local function lit(rotation)
    local scene = scene_of(sunny, { rotation = rotation })
    scene:add(lepida.light.sun { from_sky = true, shadows = true })
    return scene
  end

  it("gives the panorama's sunlight once", function()
    for _, normal in ipairs(DIRECTIONS) do
      close(sunny_mean(normal), surface(lit(0), normal), 0.025)
    end
  end)

  it("casts its shadows away from the panorama's sun, as that turns", function()
    for rotation, towards in pairs { [0] = to_sun, [90] = { to_sun[3], to_sun[2], -to_sun[1] } } do
      local scene = lit(rotation)
      scene:add(lepida.object {
        mesh = lepida.mesh.sphere(),
        position = { 3 * towards[1], 3 * towards[2] - 1, 3 * towards[3] },
      })
      close({ 0.05, 0.1, 0.2 }, surface(scene, { 0, 1, 0 }), 0.04)
    end
  end)

  it("is dark under a panorama without a sun", function()
    local scene = scene_of(axes)
    scene:add(lepida.light.sun { from_sky = true, shadows = true })
    close({ 0.5, 0.5 + 0.4 * 2 / 3, 0.5 }, surface(scene, { 0, 1, 0 }), 0.02)
  end)
end)

describe("a photographed panorama", function()
  (support.samples and it or pending)("lights a surface as its integral does", function()
    local park = lepida.texture.load(support.samples .. "/environments/park.hdr")
    local mean = panoramas.integrator(park, 4)
    for _, normal in ipairs(DIRECTIONS) do
      local expected = mean(normal)
      local intensity = 0.8 / math.max(table.unpack(expected))
      support.near({ intensity * expected[1], intensity * expected[2], intensity * expected[3] },
        surface(scene_of(park, { intensity = intensity }), normal), 0.05)
    end
  end)
end)
