-- Scatters plants over a rectangle as instanced swarms, and moves them in the wind.
local Random = require "lepida.plants.random"
local lepida = require "lepida"
local plant = require "lepida.plants.plant"
local tables = require "lepida.tables"

local vec3 = lepida.vec3

-- The wind is two waves that travel along Z and move the plants along X. Waves of that form are
-- what `effect.wobble` makes, so a built-in effect can move the perches in step with the heads.
local WAVES = {
  { share = 0.7, speed = 1.3, frequency = 1.7 },
  { share = 0.3, speed = 3.1, frequency = -5.3 },
}

-- `swing` is how far a point 1 above the root moves, in the mesh's space.
local wind = lepida.effect.define {
  name = "plant_wind",
  uniforms = { height_squared = 1 },
  custom = { swing = vec3(0), phases = lepida.vec2(0) },
  clocks = { slow = WAVES[1].speed, fast = WAVES[2].speed },
  reach = { "swing", "height_squared" },
  vertex = ([[
    void deform(inout Vertex v) {
      float wave = dot(vec2(%f, %f), sin(vec2(slow, fast) + phases));
      v.position += swing * (wave * v.position.y * v.position.y);
    }
  ]]):format(WAVES[1].share, WAVES[2].share),
}

-- Each species is built once in each of these stages, with different seeds.
local STAGES = { "mature", "young", "mature", "aged", "mature", "mature" }
local GRASS_STAGES = { "mature", "young", "mature", "young", "aged", "young", "mature" }
local TREE_STAGES = { "mature", "mature", "young" }

local scatter = {}

---A plant's place in the patch.
---@class lepida.plants.Placement
---@field position lepida.Vector
---@field rotation lepida.Vector
---@field size number
---@field color number[]

---Returns a function that gives random points in the rectangle, gathered in clumps.
---@param random lepida.plants.Random
---@return fun(): lepida.Vector, number # a position, and a vigour from -1 to 1 that a clump shares
local function clumped_points(random, size, count, clumping)
  local clumps = {}
  for i = 1, math.ceil(math.sqrt(count) / 1.5) do
    clumps[i] = { x = random(), z = random(), vigour = random(-1, 1) }
  end
  local radius = 0.45 * math.sqrt(size[1] * size[2] / #clumps)
  return function()
    local clump = random:pick(clumps)
    local x, z, vigour = random(), random(), random:spread(1)
    if random() < clumping then
      x = (clump.x + random:spread(radius) / size[1]) % 1
      z = (clump.z + random:spread(radius) / size[2]) % 1
      vigour = (vigour + 2 * clump.vigour) / 3
    end
    return vec3((x - 0.5) * size[1], 0, (z - 0.5) * size[2]), vigour
  end
end

---Returns +X in the space of a mesh that has these Euler angles, with none about Z.
---@param rotation lepida.Vector
local function x_axis_in(rotation)
  local pitch, yaw = math.rad(rotation.x), math.rad(rotation.y)
  return vec3(math.cos(yaw), math.sin(yaw) * math.sin(pitch), math.sin(yaw) * math.cos(pitch))
end

---Returns the Z of a point after the same kind of rotation.
---@param rotation lepida.Vector
---@param point lepida.Vector
local function z_after(rotation, point)
  local pitch, yaw = math.rad(rotation.x), math.rad(rotation.y)
  local z = point.y * math.sin(pitch) + point.z * math.cos(pitch)
  return z * math.cos(yaw) - point.x * math.sin(yaw)
end

---Adds the swarm that draws one mesh in all its places.
---@param variant { name: string, plant: lepida.plants.Plant, places: lepida.plants.Placement[] }
local function add_swarm(scene, variant, material, options, scale)
  local swarm = scene:add(lepida.particles {
    name = variant.name, align = "none", detail = "full",
    mesh = variant.plant.mesh, material = material,
    cast_shadows = options.cast_shadows, receive_shadows = options.receive_shadows,
    start = { lifetime = math.huge },
    custom = { swing = vec3(0), phases = lepida.vec2(0) },
  })
  local columns = {}
  local function append(attribute, values)
    local column = columns[attribute] or {}
    for i = 1, #values do
      column[#column + 1] = values[i]
    end
    columns[attribute] = column
  end
  local top = variant.plant.top or vec3(0, variant.plant.height, 0)
  -- A camera usually looks along -Z, and what it draws first hides the rest before they are shaded.
  table.sort(variant.places, function(a, b) return a.position.z > b.position.z end)
  for _, place in ipairs(variant.places) do
    local z = (place.position.z + place.size * z_after(place.rotation, top)) / scale
    append("position", place.position)
    append("rotation", place.rotation)
    append("size", { place.size })
    append("color", place.color)
    local swing = options.wind * scale / (place.size * top.y ^ 2)
    append("custom.swing", x_axis_in(place.rotation) * swing)
    append("custom.phases", { WAVES[1].frequency * z, WAVES[2].frequency * z })
  end
  swarm:emit { count = #variant.places }
  for _, attribute in ipairs(tables.keys(columns)) do
    swarm:set_all(attribute, columns[attribute])
  end
  return swarm
end

---Returns one hidden object with the perches of all the open flowers, or nil if there are none.
local function merge_perches(variants, amplitude, scale)
  local positions, indices = {}, {}
  for _, variant in ipairs(variants) do
    for _, place in ipairs(variant.is_open and variant.places or {}) do
      local data = variant.plant.perch:transformed {
        position = place.position, rotation = place.rotation, scale = place.size,
      }:data()
      for _, index in ipairs(data.indices) do
        indices[#indices + 1] = #positions + index
      end
      -- In the object's own space, the waves travel along X and move the mesh along Y.
      for _, position in ipairs(data.positions) do
        positions[#positions + 1] = { position[3], position[1], position[2] }
      end
    end
  end
  local effects = {}
  for i, wave in ipairs(WAVES) do
    effects[i] = lepida.effect.wobble {
      amplitude = amplitude * scale * wave.share, speed = wave.speed,
      frequency = wave.frequency / scale,
    }
  end
  return positions[1] and lepida.object {
    name = "perches", rotation = { -90, -90, 0 }, visible = false,
    mesh = lepida.mesh.new { positions = positions, indices = indices },
    material = lepida.material { effects = effects },
  }
end

---Builds the variants of a species, and deals `count` places among them.
local function add_variants(variants, random, species, count, options)
  local stages = species == "grass" and GRASS_STAGES or species == "tree" and TREE_STAGES or STAGES
  local next_point = clumped_points(random, options.size, count, options.clumping)
  local own = {}
  for i = 1, math.min(count, #stages) do
    local built = plant.build {
      species = species, seed = math.floor(random(0, 1e9)), detail = options.detail,
      stage = stages[i], height = options.height,
    }
    own[i] = {
      name = ("%s_%d"):format(species, #variants + 1), plant = built, places = {},
      is_open = built.perch and stages[i] == "mature",
    }
    variants[#variants + 1] = own[i]
  end
  for i = 1, count do
    local variant = own[(i - 1) % #own + 1]
    local position, vigour = next_point()
    -- Flowers turn to the light, so most of a patch face one way.
    local yaw = variant.plant.facing and random:spread(140) or random(-180, 180)
    local pitch = random:spread(species == "tree" and 3 or 12)
    local size = 1 + 0.3 * vigour
    -- Lush foliage is darker and bluer.
    local lush = variant.plant.perch and 0 or (1 + vigour) / 2
    local color = (1 - vec3(0.34, 0.22, 0.18) * lush) * random(0.92, 1)
    table.insert(variant.places, {
      position = options.position + position, rotation = vec3(pitch, yaw, 0), size = size,
      color = { color.x, color.y, color.z, 1 },
    })
  end
end

---@param scene lepida.Scene
---@param options table those of `plants.scatter`, checked and with their defaults
---@param new_material fun(options: table): lepida.Material
---@return lepida.plants.Patch
function scatter.add(scene, options, new_material)
  local random, variants, kinds = Random.new(options.seed), {}, #options.species
  local scale = 1 -- of the wind, whose lengths are in metres
  for i, species in ipairs(options.species) do
    scale = math.max(scale, plant.scale(species, options.height))
    local count = math.floor(options.count * i / kinds)
      - math.floor(options.count * (i - 1) / kinds)
    add_variants(variants, random:fork(), species, count, options)
  end
  local tallest = 0
  for _, variant in ipairs(variants) do
    tallest = math.max(tallest, select(2, variant.plant.mesh:bounds()).y)
  end
  local material = new_material {
    shading = options.shading, normals = "rest",
    effects = { wind { height_squared = tallest ^ 2 } },
  }
  local patch = { material = material, swarms = {} }
  for i, variant in ipairs(variants) do
    patch.swarms[i] = add_swarm(scene, variant, material, options, scale)
  end
  patch.perch = merge_perches(variants, options.wind, scale)
  if patch.perch then
    scene:add(patch.perch)
  end
  return patch
end

return scatter
