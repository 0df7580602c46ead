-- Ready-made swarms. They use nothing but the public API, so copy one and make it your own.
local lepida = require "lepida"

local presets = {}

-- The span is a multiple of the monarch's, and the beat is the true one, in hertz.
local SPECIES = {
  monarch = { span = 1, beat = 10, glide_time = 0.7 },
  blue_morpho = { span = 1.3, beat = 7, glide_time = 0.6 },
  swallowtail = { span = 1.1, beat = 9, glide_time = 0.5 },
  cabbage_white = { span = 0.65, beat = 13, glide_time = 0.1 },
}

-- A true beat strobes at 30 frames a second.
local SLOWED = 0.42

---@class lepida.presets.Butterflies
---@field count? integer 100
---@field species? string|string[] all four; name one twice to have twice as many of it
---@field size? number a monarch's span: 0.3
---@field region? lepida.Shape a sphere or a box that they stay in; else one that suits the count
---@field true_beat? boolean false
---@field behaviors? lepida.Behavior[] besides flight
---@field start? table
---@field [string] any any other option of `lepida.particles`; `start` adds to the preset's

-- The preset's own options, and the types that each may have.
local OWN = {
  count = "number", size = "number", species = "string or table", region = "userdata",
  true_beat = "boolean", behaviors = "table", start = "table",
}

---Butterflies that fly about for ever.
---@param options? lepida.presets.Butterflies
---@return lepida.Particles swarm whose first behaviour is its flight
function presets.butterflies(options)
  options = options or {}
  for name, types in pairs(OWN) do
    local given = type(options[name])
    if given ~= "nil" and not types:find(given) then
      error(("presets.butterflies: %s must be a %s, not a %s"):format(name, types, given), 2)
    end
  end
  local count, size = options.count or 100, options.size or 0.3
  local names = options.species or { "monarch", "blue_morpho", "swallowtail", "cabbage_white" }
  names = type(names) == "table" and names or { names }

  ---One value for each species. They are linked, so a butterfly has all of its own kind's.
  ---@param value fun(name: string, kind: table, index: integer): any
  local function by_species(value)
    local values = { link = "species" }
    for index, name in ipairs(names --[[@as string[] ]]) do
      values[index] = value(name, SPECIES[name], index)
    end
    return lepida.choice(values)
  end

  local texture = by_species(function(name, _, index)
    return lepida.texture.butterfly { species = name, seed = index - 1 }
  end)
  local width = size * (4 + 2.2 * math.max(count, 0) ^ (1 / 3))
  local region = options.region or lepida.shape.box { size = { 1.5 * width, 0.6 * width, width } }
  local flight = lepida.behavior.flight {
    region = region,
    speed = lepida.range(3.2 * size, 4.8 * size),
    beat = by_species(function(_, kind)
      local beat = kind.beat * (options.true_beat and 1 or SLOWED)
      return lepida.range(0.88 * beat, 1.12 * beat)
    end),
    glide_time = by_species(function(_, kind) return kind.glide_time end),
    bob = options.true_beat and 0.06 or 0.11,
  }

  local swarm = {
    material = lepida.material {
      texture = texture,
      cutoff = 0.5,
      two_sided = true,
      translucency = 0.7,
      effects = { lepida.effect.wings {} },
    },
    bursts = { { count = count } },
    prewarm = 1,
    space = "local", -- so that the region moves with the node
    shape = region,
    start = {
      lifetime = math.huge,
      size = by_species(function(_, kind)
        return lepida.range(0.85 * size * kind.span, 1.1 * size * kind.span)
      end),
    },
    behaviors = { flight, table.unpack(options.behaviors or {}) },
  }
  for name, value in pairs(options.start or {}) do
    swarm.start[name] = value
  end
  for name, value in pairs(options) do
    if not OWN[name] then
      swarm[name] = value
    end
  end
  return lepida.particles(swarm)
end

return presets
