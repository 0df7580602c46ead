-- Ready-made swarms, built with the public API, so you can copy one and adapt it.
local lepida = require "lepida"
local suggest = require "lepida.suggest"

local presets = {}

-- `span` is the wingspan relative to a monarch's, and `beat` the real wingbeat frequency in hertz.
local SPECIES = {
  monarch = { span = 1, beat = 10, glide_time = 0.7 },
  blue_morpho = { span = 1.3, beat = 7, glide_time = 0.6 },
  swallowtail = { span = 1.1, beat = 9, glide_time = 0.5 },
  cabbage_white = { span = 0.65, beat = 13, glide_time = 0.1 },
}

local ALL_SPECIES = { "monarch", "blue_morpho", "swallowtail", "cabbage_white" }

-- The models' own level of detail, which an export gets. LOD draws finer and coarser ones.
local LEVEL = 2

-- Wingbeats are slowed by this factor, because the real frequency aliases at 30 frames per second.
local BEAT_SLOWDOWN = 0.42

---@class lepida.presets.Species
---@field texture lepida.Texture From above, head at the top, on a transparent background.
---@field back_texture? lepida.Texture The underside, with the same outline. Default `texture`.
---@field span? number The picture's width, relative to a monarch's wingspan. Default 1.
---@field beat? number Real wingbeats per second. Default 10.
---@field glide_time? number Mean seconds of a glide. Default 0.5.

---@alias lepida.presets.AnySpecies string|lepida.presets.Species

---@class lepida.presets.Butterflies
---@field count? integer Default 100.
---@field species? lepida.presets.AnySpecies|lepida.presets.AnySpecies[] Default all four.
---@field texture_size? integer Pixels across the built-in species' textures. Default 512.
---@field size? number A monarch's wingspan. Default 0.3.
---@field region? lepida.Shape A sphere or box to stay in. The default is sized to fit `count`.
---@field true_beat? boolean Use the real wingbeat frequencies. Default false.
---@field behaviors? lepida.Behavior[] Added after the flight behaviour.
---@field start? table Merged into the preset's start values.
---@field [string] any Any other option of `lepida.particles`.

-- The options that the preset handles itself, with their allowed types.
local OPTION_TYPES = {
  count = "number", size = "number", species = "string or table", region = "userdata",
  true_beat = "boolean", behaviors = "table", start = "table", texture_size = "number",
}

---Raises at the preset's caller. Only a function that the preset calls directly may use it.
---@param format string
local function fail(format, ...)
  error("presets.butterflies: " .. format:format(...), 4)
end

---Raises at the preset's caller if one of the preset's own options is misspelt or of a wrong type.
---`lepida.particles` checks the rest.
---@param options any
local function check_options(options)
  if type(options) ~= "table" then
    fail("the options must be a table, not a %s", type(options))
  end
  local pixels = options.texture_size
  if type(pixels) == "number" and not (pixels % 1 == 0 and pixels >= 16 and pixels <= 4096) then
    fail("texture_size must be a whole number from 16 to 4096, not %s", pixels)
  end
  local own_names, all_names, is_known = {}, {}, {}
  for name, types in pairs(OPTION_TYPES) do
    local actual = type(options[name])
    if actual ~= "nil" and not types:find(actual) then
      fail("%s must be a %s, not a %s", name, types, actual)
    end
    own_names[#own_names + 1], all_names[#all_names + 1], is_known[name] = name, name, true
  end
  for _, field in ipairs(lepida.describe("particles").fields) do
    all_names[#all_names + 1], is_known[field.name] = field.name, true
  end
  for name in pairs(options) do
    local hint = type(name) == "string" and not is_known[name] and suggest.hint(name, own_names)
    if hint and hint ~= "" and hint == suggest.hint(name, all_names) then
      fail("unknown option '%s'%s", name, hint)
    end
  end
end

local SPECIES_FIELDS = { "texture", "back_texture", "span", "beat", "glide_time" }

---@param value any
local function is_texture(value)
  return type(value) == "userdata" and tostring(value):find "texture" ~= nil
end

---Returns what is wrong with a field of a user's own species, or nil.
---@param name any
---@param value any
---@return string?
local function field_problem(name, value)
  if name == "texture" or name == "back_texture" then
    if not is_texture(value) then
      return "must be a texture, as from lepida.texture.load"
    end
    return tostring(value):find "closed" and "is closed" or nil
  elseif name == "span" or name == "beat" then
    local is_valid = type(value) == "number" and value > 0 and value < math.huge
    return not is_valid and "must be a number above 0" or nil
  elseif name == "glide_time" then
    return not (type(value) == "number" and value >= 0) and "must be a number, 0 or more" or nil
  end
  return "is unknown" .. suggest.hint(tostring(name), SPECIES_FIELDS)
end

---Returns the list of species, with their defaults filled in. A built-in one has a `name`.
---@param species any the option
---@return table[]
local function list_species(species)
  local is_list = type(species) == "table" and species[1] ~= nil
  if is_list and species.texture then
    fail("in a list, each species needs a table of its own: { { texture = picture } }")
  end
  local list = {}
  for index, given in ipairs(is_list and species or { species }) do
    local label = is_list and ("species[%d]"):format(index) or "species"
    local kind = { span = 1, beat = 10, glide_time = 0.5 }
    if type(given) == "string" then
      if not SPECIES[given] then
        fail("unknown species '%s'%s", given, suggest.hint(given, ALL_SPECIES))
      end
      kind.name = given
    elseif type(given) ~= "table" then
      fail("%s must be a name or a table with a texture, not a %s", label, type(given))
    end
    for name, value in pairs(SPECIES[given] or given) do
      local problem = field_problem(name, value)
      if problem then
        fail("%s.%s %s", label, tostring(name), problem)
      end
      kind[name] = value
    end
    if not kind.name and not kind.texture then
      fail("%s needs a name or a texture", label)
    end
    list[index] = kind
  end
  return list
end

-- Textures, meshes and choices, which all swarms share: they are immutable, and slow to make.
local shared = {}

---Returns the value that `make` returned for this key before, unless a script has closed it.
---@param key string
---@param make fun(): any
---@return any
local function share(key, make)
  if not shared[key] or tostring(shared[key]):find "closed" then
    shared[key] = make()
  end
  return shared[key]
end

---Returns a choice with a value per species. The link makes a butterfly pick the same in each.
---@param kinds table[]
---@param value fun(species: table, index: integer): any
local function by_species(kinds, value)
  local values = { link = "species" }
  for index, species in ipairs(kinds) do
    values[index] = value(species, index)
  end
  return lepida.choice(values)
end

-- The material's maps. `plain` is the one texel that a user's species gets, and a map without
-- fine detail is half the size of the others, up to `largest`.
local MAPS = {
  texture = { map = "color" },
  back_texture = { map = "underside" },
  normal_texture = { map = "normal", plain = "\128\128\255\255" },
  metallic_roughness_texture = {
    map = "metallic_roughness", plain = "\255\170\0\255", largest = 1024,
  },
  iridescence_texture = { map = "iridescence", plain = "\0\0\0\255", largest = 512 },
}

---Returns the choice of textures for one of the material's maps.
---@param kinds table[]
---@param option string the material's
---@param size integer in pixels
local function textures_for(kinds, option, size)
  local about, textures, keys, is_builtin = MAPS[option], {}, {}, true
  for index, species in ipairs(kinds) do
    if species.name then
      keys[index] = ("%s %s %d %d"):format(option, species.name, index, size)
      textures[index] = share(keys[index], function()
        return lepida.texture.butterfly {
          species = species.name, seed = index - 1, map = about.map,
          size = about.largest and math.min(math.max(math.floor(size / 2), 16), about.largest)
            or size,
        }
      end)
    else
      is_builtin = false
      textures[index] = about.plain
        and lepida.texture.new { width = 1, height = 1, pixels = about.plain }
        or species[option] or species.texture
    end
  end
  local function choose()
    return by_species(kinds, function(_, index) return textures[index] end)
  end
  -- A renderer uploads each choice of textures once, so the choice is shared too.
  return is_builtin and share("choice of " .. table.concat(keys, ", "), choose) or choose()
end

---@param kinds table[]
---@param texture_size integer
---@return lepida.Material
local function new_material(kinds, texture_size)
  local material = {
    shading = "pbr",
    cutoff = 0.5,
    two_sided = true,
    translucency = 0.7,
    roughness = 1,
    metallic = 1,
    back_metallic = 0,
    iridescence = 1,
    iridescence_thickness = 410,
    back_iridescence = 0,
    effects = { lepida.effect.wings {} },
  }
  for option in pairs(MAPS) do
    material[option] = textures_for(kinds, option, texture_size)
  end
  return lepida.material(material)
end

---Returns the choice of models.
---@param kinds table[]
local function new_meshes(kinds)
  local meshes = {}
  for index, species in ipairs(kinds) do
    if species.name then
      meshes[index] = share(("mesh %s %d"):format(species.name, index), function()
        return lepida.mesh.butterfly { species = species.name, seed = index - 1, level = LEVEL }
      end)
    else
      local ok, mesh = pcall(lepida.mesh.butterfly, { texture = species.texture, level = LEVEL })
      if not ok then
        fail("species[%d]: %s", index, (tostring(mesh):gsub("^mesh%.butterfly: ", "")))
      end
      meshes[index] = mesh
    end
  end
  return by_species(kinds, function(_, index) return meshes[index] end)
end

---Returns a swarm of butterflies that fly indefinitely.
---@param options? lepida.presets.Butterflies
---@return lepida.Particles swarm whose first behaviour is its flight
function presets.butterflies(options)
  options = options or {}
  check_options(options)
  local count, size = options.count or 100, options.size or 0.3
  local kinds = list_species(options.species or ALL_SPECIES)
  local width = size * (4 + 2.2 * math.max(count, 0) ^ (1 / 3))
  local region = options.region or lepida.shape.box { size = { 1.5 * width, 0.6 * width, width } }
  local flight = lepida.behavior.flight {
    region = region,
    speed = lepida.range(3.2 * size, 4.8 * size),
    beat = by_species(kinds, function(species)
      local beat = species.beat * (options.true_beat and 1 or BEAT_SLOWDOWN)
      return lepida.range(0.88 * beat, 1.12 * beat)
    end),
    glide_time = by_species(kinds, function(species) return species.glide_time end),
    bob = options.true_beat and 0.06 or 0.11,
  }

  local swarm = {
    material = options.material or new_material(kinds, options.texture_size or 512),
    -- Another material's picture has no species, so it gets the default plane.
    mesh = not (options.mesh or options.material) and new_meshes(kinds) or nil,
    bursts = { { count = count } },
    space = "local", -- so that the region moves with the node
    shape = region,
    start = {
      lifetime = math.huge,
      size = by_species(kinds, function(species)
        return lepida.range(0.85 * size * species.span, 1.1 * size * species.span)
      end),
    },
    behaviors = { flight },
  }
  for index, behavior in ipairs(options.behaviors or {}) do
    swarm.behaviors[index + 1] = behavior
  end
  for name, value in pairs(options.start or {}) do
    swarm.start[name] = value
  end
  for name, value in pairs(options) do
    if not OPTION_TYPES[name] then
      swarm[name] = value
    end
  end
  return lepida.particles(swarm)
end

return presets
