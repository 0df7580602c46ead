-- A user's own species, material and mesh in the butterfly preset.
local lepida = require "lepida"
local pictures = require "pictures"
local presets = require "lepida.presets"
local support = require "support"
local swarms = require "swarms"

local near, raises = support.near, support.raises

-- Two red ellipses beside a blue body, with thin green antennae. Lengths are in picture widths.
local function picture(width, height)
  return pictures.texture(width, height, function(column, row)
    local x, z = math.abs((column + 0.5) / width - 0.5), (height / 2 - row - 0.5) / width
    if x < 0.04 and math.abs(z) < 0.15 then
      return 0, 0, 255, 255
    elseif ((x - 0.25) / 0.24) ^ 2 + (z / 0.2) ^ 2 < 1 then
      return 255, 0, 0, 255
    end
    return 0, 255, 0, z > 0.24 and z < 0.3 and math.abs(z - 0.15 - x) < 0.012 and 255 or 0
  end)
end

-- Draws the first species with its wings flat, 200 pixels and 2 units wide.
local function draw(swarm, rotation)
  swarm.material.shading = "unlit"
  swarm.material.effects = {}
  local node = lepida.object {
    mesh = swarm.mesh.values[1], material = swarm.material, scale = 2, rotation = rotation,
    detail = "auto",
  }
  return (pictures.draw(pictures.stage { node }, 200))
end

describe("a user's own species", function()
  for _, size in ipairs { { 128, 128 }, { 150, 97 }, { 61, 200 } } do
    it(("keeps its wings and loses its painted body, at %dx%d"):format(size[1], size[2]), function()
      local image = draw(presets.butterflies { species = { texture = picture(size[1], size[2]) } })
      local function area(channel)
        return pictures.area(image, function(...) return select(channel, ...) > 128 end) / 4
      end
      near(2 * math.pi * 0.24 * 0.2, area(1), 0.015)
      assert.equal(0, area(2))
      near(0.011, area(3), 0.005) -- the model's body in its colour; the painted one covers 0.024
    end)
  end

  it("has no slivers, which would crease, where its outline jumps", function()
    local stepped = pictures.texture(64, 64, function(column, row)
      local x, z = math.abs(column - 31.5), math.abs(row - 31.5)
      return 255, 0, 0, (x < 22 and z < 28 or x < 30 and z < 6) and 255 or 0
    end)
    local data = lepida.mesh.butterfly { texture = stepped }:data()
    local longest = 0
    for i = 1, #data.indices, 3 do
      local a, b, c = table.unpack(data.indices, i, i + 2)
      a, b, c = data.positions[a], data.positions[b], data.positions[c]
      if a.x > 0.3 then
        longest = math.max(longest, (b - a):length(), (c - b):length(), (a - c):length())
      end
    end
    assert.is_true(longest > 0 and longest < 0.15, longest) -- the jump is 0.34
  end)

  it("has its back_texture underneath", function()
    local back = pictures.texture(2, 2, function() return 255, 255, 0, 255 end)
    local species = { texture = picture(64, 64), back_texture = back }
    local swarm = presets.butterflies { species = species }
    assert.same({ 255, 255, 0, 255 }, pictures.at(draw(swarm, { 0, 0, 180 }), 0.5, 0))
  end)

  it("mixes with built-in ones, with its own span and beat", function()
    local own, scene = picture(40, 30), lepida.scene {}
    local swarm = scene:add(presets.butterflies {
      count = 200, size = 1, true_beat = true, texture_size = 32,
      species = { "monarch", { texture = own, span = 3, beat = 5 } },
    })
    swarm.behaviors[1].effort = 0
    scene:seek(1)
    local samples = swarms.follow(scene, swarm, 0.02, 0.02)
    for _, p in ipairs(samples) do
      local is_own = p.after.texture == own
      near(1, p.after.size / (is_own and 3 or 1), 0.151)
      local hertz = (p.after.beat - p.before.beat) % (2 * math.pi) / (2 * math.pi * 0.02)
      near(1, hertz / (is_own and 5 or 10), 0.121)
      assert.equal(swarm.mesh.values[is_own and 2 or 1], p.after.mesh)
    end
    swarms.share(0.5, samples, function(p) return p.after.texture == own end)
    assert.is_true(select(2, pictures.draw(scene)).drawn > 0)
  end)

  for call, words in pairs {
    ["{ species = { 'monarch', {} } }"] = "species[2] needs a name or a texture",
    ["{ species = {} }"] = "species needs a name or a texture",
    ["{ species = { 7 } }"] = "species[1] must be a name or a table",
    ["{ species = { texture = 'wing.png' } }"] = "species.texture must be a texture",
    ["{ species = { { texture = ok, spam = 2 } } }"] = "did you mean 'span'?",
    ["{ species = { { texture = ok, beat = 0 } } }"] = "species[1].beat must be a number above 0",
    ["{ species = { 'monarch', { texture = empty } } }"] = "species[2]: the texture shows no wings",
    ["{ species = { 'monarch', texture = ok } }"] = "each species needs a table of its own",
    ["{ texture_size = 8 }"] = "texture_size must be a whole number from 16 to 4096",
  } do
    it("names the user's line and the cause: " .. call, function()
      local source = "local presets, ok, empty = ...\npresets.butterflies " .. call
      local script = assert(load(source, "@my.lua"))
      local empty = pictures.texture(4, 4, function() return 0, 0, 0, 0 end)
      local message = raises(function() script(presets, picture(16, 16), empty) end, words)
      assert.matches("^my%.lua:2: ", message)
    end)
  end
end)

describe("a user's own material", function()
  local material = lepida.material { texture = pictures.disc(64), cutoff = 0.5, shading = "unlit" }
  local function covered(options, change)
    local swarm = presets.butterflies(pictures.with({ count = 0, align = "none" }, options))
    local scene = pictures.stage { swarm }
    swarm.behaviors = {}
    change(swarm)
    swarm:emit { position = { 0, 0, 0 }, size = 2 }
    return pictures.area((pictures.draw(scene, 128)))
  end

  it("shows its whole picture, whether it is passed to the preset or assigned later", function()
    near(math.pi, covered({ material = material }, function() end), 0.03)
    near(math.pi, covered({}, function(swarm) swarm.material = material end), 0.03)
  end)
end)
