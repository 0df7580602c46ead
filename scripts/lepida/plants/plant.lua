-- Assembles one plant from the description of its species.
local Builder = require "lepida.plants.builder"
local Random = require "lepida.plants.random"
local flowers = require "lepida.plants.flowers"
local foliage = require "lepida.plants.foliage"
local lepida = require "lepida"
local organs = require "lepida.plants.organs"

local vec3 = lepida.vec3

local WHITE = Builder.gradient "#ffffff"

-- No flower or grass grows to this many times its usual height.
local MAX_GROWTH = 4

local plant = {}

---Returns the scene's units in a metre: 1, unless the height asked for cannot be in metres. It then
---rises without a jump, until the plant has its usual proportions at MAX_GROWTH² times its height.
---@param name string of a species
---@param height? number
---@return number
function plant.scale(name, height)
  local ratio = height and height / (flowers[name] or foliage[name]).height or 1
  return math.max(1, math.min((ratio / MAX_GROWTH) ^ 2, ratio))
end

---Returns the direction that is `tilt` degrees from upright, towards `heading` radians from +Z.
local function tilted(tilt, heading)
  local out = math.sin(math.rad(tilt))
  return vec3(out * math.sin(heading), math.cos(math.rad(tilt)), out * math.cos(heading))
end

---Adds the side stalks of a plant that has several heads.
---@param species lepida.plants.Species
local function add_branches(builder, random, species, path, height)
  for _ = 1, species.branches or 0 do
    local root, heading = path(random(0.35, 0.55)), random(0, 2 * math.pi)
    local head = {
      position = root + tilted(random(15, 30), heading) * (height * random(0.2, 0.36)),
      axis = tilted(random(0, species.tilt), heading),
    }
    organs.stem(builder, random:fork(), organs.path(random, root, head, 0.03), species.stem)
    species.head(builder, random:fork(), head, random:pick { "young", "mature", "mature" })
  end
end

---@param options { species: string, seed: integer, detail: integer, stage: lepida.plants.Stage,
---  height: number?, tilt: number? }
---@return lepida.plants.Plant
local function build_in_metres(options)
  local builder, random = Builder.new(options.detail), Random.new(options.seed)
  local species = flowers[options.species] or foliage[options.species]
  local height = species.height * random(0.88, 1.12)
  height = options.height or height
  if foliage[options.species] then
    foliage[options.species].build(builder, random, height, options.stage)
    return { mesh = lepida.mesh.new(builder.data), height = height }
  end

  local tilt = species.tilt * random(0.3, 1)
  tilt = options.tilt or options.stage == "young" and species.bud_tilt or tilt
  local head = {
    position = vec3(random:spread(0.1), 1, random(0, 0.12)) * height,
    axis = tilted(tilt, 0),
  }
  local path = organs.path(random, vec3(0), head, height * (0.08 + tilt / 1200))
  organs.stem(builder, random:fork(), path, species.stem)
  organs.leaves(builder, random:fork(), path, species.leaves)
  local top = species.head(builder, random:fork(), head, options.stage)
  add_branches(builder, random, species, path, height)

  local perch = Builder.new(math.min(options.detail, 2))
  organs.dome(perch, head, { radius = top.radius, height = top.height, colors = WHITE })
  return {
    mesh = lepida.mesh.new(builder.data),
    height = height,
    perch = lepida.mesh.new(perch.data),
    top = head.position + head.axis * top.height,
    facing = head.axis,
  }
end

---@param options table as for `build_in_metres`
---@return lepida.plants.Plant
function plant.build(options)
  local scale = plant.scale(options.species, options.height)
  if scale == 1 then
    return build_in_metres(options)
  end
  local built = build_in_metres {
    species = options.species, seed = options.seed, detail = options.detail,
    stage = options.stage, height = options.height / scale, tilt = options.tilt,
  }
  return {
    mesh = built.mesh:transformed { scale = scale },
    height = options.height,
    perch = built.perch and built.perch:transformed { scale = scale },
    top = built.top and built.top * scale,
    facing = built.facing,
  }
end

return plant
