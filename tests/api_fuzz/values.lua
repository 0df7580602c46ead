-- Generates random values for the API fuzzer: valid ones for a property, and invalid ones.
-- `world` holds the objects created so far; `world.reenter()` may make a nested API call.
local lepida = require "lepida"
local support = require "support"

local random = math.random
local values = {}

function values.pick(list)
  return list[random(#list)]
end
local pick = values.pick

function values.chance(probability)
  return random() < probability
end
local chance = values.chance

local NUMBERS = {
  0, -0.0, 1, -1, 0.5, 2, 3, 1e-320, 1e-45, 1e-30, 1e-9, 1e9, -1e9, 1e9 + 1, 1e30, 3.5e38, 1e308,
  -1e308, 0x80000000, 0x100000000, 0x20000000000000, 0x7fffffffffffffff, -0x7fffffffffffffff - 1,
  math.huge, -math.huge, 0 / 0,
}
local STRINGS = {
  "", "a", "phase", "position", "1", "#", "#ff8000", "#12345", "%s%n%d", "a\0b", "\xff\xfe", "나비",
  ("long"):rep(2000),
}

-- Run time grows with these options, so the fuzzer caps their valid values.
local CAPS = {
  count = 40, capacity = 60, segments = 6, width = 24, height = 24, size = 32, shadow_size = 32,
  prewarm = 1, threads = 3, step_rate = 200, motion_blur = 2, loop = 2, samples = 4,
}

local function reentrant_metatable(world)
  local metatable = {}
  for _, name in ipairs { "__index", "__newindex", "__len", "__pairs", "__tostring", "__eq" } do
    metatable[name] = function()
      world.reenter()
      return chance(0.3) and error "injected" or name == "__tostring" and "text" or pick(NUMBERS)
    end
  end
  metatable.__call, metatable.finalizer = metatable.__index, support.finalized_by(world.reenter)
  return metatable
end

function values.callback(world)
  return function()
    world.reenter()
    return chance(0.02) and error(chance(0.5) and "injected" or {})
      or chance(0.05) and values.invalid(world)
      or random()
  end
end

-- Returns a table with 62 entries whose length operator gives 2^61 on Lua 5.4.
local function sparse()
  local items = {}
  for i = 0, 61 do
    items[i + 1] = ("[%.0f] = 1"):format(2 ^ i)
  end
  return load(("return { %s }"):format(table.concat(items, ",")))()
end

function values.invalid(world, depth)
  local kind = random(depth and 7 or 12)
  if kind <= 2 then
    return pick(NUMBERS)
  elseif kind == 3 then
    return pick(STRINGS)
  elseif kind <= 5 then
    return pick(world.objects)
  elseif kind == 6 then
    return pick { true, false, type, io.stdout, coroutine.create(type), lepida.vec3(1, 2, 3) }
  elseif kind == 7 then
    return nil
  elseif kind == 8 then
    return chance(0.3) and sparse() or values.callback(world)
  end
  local list = {}
  for i = 1, random(0, 5) do
    list[chance(0.8) and i or pick(STRINGS)] = chance(0.1) and list or values.invalid(world, 1)
  end
  return kind == 9 and setmetatable(list, reentrant_metatable(world)) or list
end

local function number(row)
  local low, high = row.min or -1e9, row.max or 1e9
  local cap = (row.whole or row.name ~= "size" and row.name ~= "width") and CAPS[row.name]
  high = math.min(high, cap or high)
  local value = chance(0.06) and pick { low, high, 0, 1e-30 }
    or chance(0.3) and random()
    or random() * (cap or 6) - (low < 0 and 3 or 0)
  value = math.max(low, math.min(high, row.whole and math.floor(value) or value))
  return row.endless and chance(0.05) and math.huge or value
end

local function constant(row, width)
  if width == 1 then
    return number(row)
  end
  local components = {}
  for i = 1, width do
    components[i] = number(row)
  end
  return components
end

local function quantity(world, row, width)
  if row.axis and chance(0.15) then
    local keys = { wrap = pick { "clamp", "loop", "ping_pong" } }
    keys.interpolation = pick { "linear", "smooth", "step" }
    local spacing = pick { 0.5, 0.5, 1, 1e-30, 3e8 }
    for i = 1, random(3) do
      keys[i] = { (i - 1) * spacing, constant(row, width) }
    end
    return select(2, pcall(row.kind == "color" and lepida.gradient or lepida.curve, keys))
  elseif row.per_particle and chance(0.2) then
    local a, b = quantity(world, row, width), quantity(world, row, width)
    return select(2, pcall(chance(0.5) and lepida.range or function()
      return lepida.choice { a, b }
    end, a, b))
  elseif row.at_birth and chance(0.2) then
    return values.callback(world)
  end
  return constant(row, width)
end

function values.options(world, fields)
  local options = {}
  local probability = math.min(0.7, random(8) / #fields)
  for _, row in ipairs(fields) do
    local is_common = row.kind == "resource" and row.name ~= "parent" or row.name == "points"
    if chance(is_common and 0.7 or row.kind == "list" and 0.4 or probability) then
      options[row.name] = values.for_row(world, row)
    end
  end
  return chance(0.02) and setmetatable(options, reentrant_metatable(world)) or options
end

function values.for_row(world, row)
  local kind = row.kind
  if chance(0.015) then
    local value = values.invalid(world)
    return not (CAPS[row.name] and value == 1e9) and value or nil
  elseif kind == "boolean" then
    return chance(0.5)
  elseif kind == "enum" then
    return pick(row.choices)
  elseif kind == "string" then
    return pick(STRINGS)
  elseif kind == "resource" then
    local one, other = world.any_of(row.family), world.any_of(row.family)
    return row.per_particle and chance(0.1) and select(2, pcall(lepida.choice, { one, other }))
      or one
  elseif kind == "group" then
    return values.options(world, world.schemas[row.schema].fields)
  elseif kind == "list" or kind == "map" then
    local items = {}
    for i = 1, random(0, 3) do
      items[kind == "list" and i or pick { "phase", "speed_offset", "a" }] =
        values.for_row(world, row.item)
    end
    return items
  end
  return quantity(world, row, row.width or kind == "color" and 4 or 1)
end

return values
