-- The API fuzzer: makes random calls generated from the property tables. A call may fail, but must
-- not crash, hang, leak, or change state when it fails. The same seed gives the same calls.
local lepida = require "lepida"
local support = require "support"
local values = require "api_fuzz.values"

local random, pick, chance = math.random, values.pick, values.chance

-- After each round, all objects are released and the fuzzer checks for leaks.
local CALLS_PER_ROUND = 2500
-- Probabilities that thin out the slow calls, which compile shaders or generate textures.
local RARE = { draw = 0.1, vertices = 0.1, renderer = 0.1, render = 0.02, export = 0.02 }
RARE["texture.butterfly"] = 0.05
local COMMON = { "particles", "particles", "particles", "object", "material", "renderer" }
local COLLECTOR_COMMANDS = support.is_luajit and { "collect", "step" }
  or { "collect", "step", "step", "incremental", "generational" }

local function constructors()
  local found = {}
  for name, value in pairs(lepida) do
    for inner in pairs(type(value) == "table" and value or {}) do
      found[#found + 1] = name .. "." .. inner
    end
    found[#found + 1] = type(value) == "function" and name or nil
  end
  table.sort(found)
  return found
end

local function new_world(folder, stats)
  local world = { folder = folder, objects = { lepida.scene() }, schemas = {}, files = {} }
  local names, depth = constructors(), 0
  world.kinds = {}
  for _, name in ipairs(lepida.describe()) do
    world.schemas[name] = lepida.describe(name)
  end
  for _, name in ipairs { "obj/house.obj", "gltf/triangle.gltf", "stl/text.stl", "obj" } do
    world.files[#world.files + 1] = "../fuzz/seeds/" .. name -- relative to this file
  end
  world.files[#world.files + 1] = folder .. "/saved.png"

  local function index_by_kind(kind, object)
    local recent = world.kinds[kind] or {}
    recent[math.min(random(4), #recent + 1)], world.kinds[kind] = object, recent
  end
  local function keep(object)
    local description = type(object) == "userdata" and lepida.describe(object)
    if description then
      index_by_kind(description.name, object)
      index_by_kind(description.family, object)
    end
    if type(object) == "userdata" then
      world.objects[math.min(random(40), #world.objects + 1)] = object
    end
  end
  function world.any_of(kind)
    local object
    for _ = 1, 3 do -- prefer an object that is not closed
      object = lepida.describe(object) and object or world.kinds[kind] and pick(world.kinds[kind])
    end
    return object
  end
  local generators = require "api_fuzz.arguments"(world)

  local function report(name, message)
    stats.failures[#stats.failures + 1] = ("call %d, %s: %s"):format(stats.calls, name, message)
  end
  local function attempt(name, call, ...)
    stats.calls = stats.calls + 1
    if stats.trace then
      io.stderr:write(("%d %s%s\n"):format(stats.calls, ("  "):rep(depth), name))
    end
    local ok, result
    if stats.fail_allocation and depth == 0 and chance(0.2) then
      local nth = math.ceil(60 ^ random())
      ok, result = select(2, stats.fail_allocation(pick { "core", "core", "lua" }, nth, call, ...))
    else
      ok, result = pcall(call, ...)
    end
    if ok then
      stats.passed[name] = (stats.passed[name] or 0) + 1
      keep(result)
    elseif type(result) == "string" and result:find "attempt to" then
      report(name, result) -- a Lua runtime error, not a deliberate one
    end
    return ok, result
  end
  local function corrupt(...)
    local arguments = table.pack(...)
    if chance(0.1) then
      local index = random(arguments.n + 1)
      arguments[index], arguments.n = values.invalid(world), math.max(index, arguments.n)
    end
    return table.unpack(arguments, 1, arguments.n)
  end
  local function arguments_of(name, self)
    local ok, arguments = pcall(function()
      return table.pack((generators[name] or function() end)(self))
    end)
    return corrupt(table.unpack(ok and arguments or {}, 1, ok and arguments.n or 0))
  end

  local function construct(name)
    local group, inner = name:match "^(%w+)%.(.*)"
    local make = group and lepida[group][inner] or lepida[name]
    local schema = world.schemas[name] or lepida.describe(make)
    if not chance(RARE[name] or 1) then
      return
    elseif not schema then
      return attempt(name, make, arguments_of(name))
    end
    local options = values.options(world, schema.fields)
    if name == "particles" then
      rawset(options, "capacity", 60)
      rawset(options, "rate", rawget(options, "rate") or 40)
      rawset(options, "sub_emitters", chance(0.3) and rawget(options, "sub_emitters") or nil)
      rawset(options, "mesh", rawget(options, "mesh") or world.any_of "mesh")
    elseif name == "texture.butterfly" then
      rawset(options, "size", 16)
    elseif name == "render" or name == "export" then
      rawset(options, "output", folder .. (name == "render" and "/out.png" or "/out.glb"))
      rawset(options, "duration", name == "export" and 0.05 or nil)
    end
    if name == "render" or name == "renderer" then
      rawset(options, "width", random(24))
      rawset(options, "height", random(24))
      return attempt(name, make, options)
    end
    local made, node = attempt(name, make, corrupt(options))
    if made and schema.family == "node" and chance(0.9) then
      attempt("scene:add", function()
        (chance(0.8) and world.kinds.scene[1] or world.any_of "scene"):add(node)
      end)
    end
  end

  local function read(object, key)
    return object[key]
  end
  local function assign(object, key, value)
    object[key] = value
  end
  local function use_field(object, description)
    local row = pick(description.fields)
    local readable, before = pcall(read, object, row.name)
    local value, calls = values.for_row(world, row), stats.calls
    if not readable or row.name == "capacity" and value == nil then
      return
    elseif row.item then
      local key = pick { 1, 2, 3, "phase", chance(0.2) and values.invalid(world) or 1 }
      attempt("item", read, before, key)
      attempt("item=", assign, before, key, chance(0.8) and values.for_row(world, row.item) or nil)
      attempt("list=", assign, object, row.name, chance(0.9) and value or before)
    elseif not attempt("field=", assign, object, row.name, value) and stats.calls == calls + 1 then
      local _, after = pcall(read, object, row.name)
      if after ~= before and not stats.has_handlers then
        report(row.name, "a failed assignment changed it")
      end
    end
    keep(before)
  end

  local function use(object)
    local description = lepida.describe(object)
    if not description or chance(0.03) then
      local a, b = object, values.invalid(world)
      local operator = pick { read, assign, pcall, tostring, lepida.pairs, world.binary_op }
      attempt("operator", operator, a, b, b)
    elseif #description.methods > 0 and chance(0.8) then
      local name = pick(description.methods)
      local found, method = pcall(read, object, name)
      if found and chance(RARE[name] or 1) then
        local self = chance(0.02) and pick(world.objects) or object
        attempt(description.name .. ":" .. name, method, self, arguments_of(name, object))
      end
    elseif #description.readings > 0 and chance(0.2) then
      attempt("reading", read, object, pick(description.readings))
    elseif #description.fields > 0 then
      use_field(object, description)
    end
  end
  function world.binary_op(a, b)
    local operator = pick { "+", "-", "*", "/", "==" }
    return select(2, pcall(load(("local a, b = ... return a %s b"):format(operator)), a, b))
  end

  function world.random_call()
    local roll = random()
    if roll < 0.25 then
      local name = pick(chance(0.3) and COMMON or names)
      name = not lepida.describe(world.any_of "scene") and "scene" or name
      stats.has_handlers = stats.has_handlers or name:find "^on_"
      construct(name)
    elseif roll < (depth > 0 and 0.28 or 0.255) then
      local object = chance(0.5) and world.current or pick(world.objects)
      attempt("close", function()
        return object.close and object:close()
      end)
    elseif roll > 0.997 then
      collectgarbage(pick(COLLECTOR_COMMANDS))
    else
      local kind = pick { "scene", "scene", "particles", "particles", "renderer", "any" }
      world.current = world.any_of(kind) or pick(world.objects)
      use(world.current)
    end
  end
  function world.reenter()
    if depth < 2 and not world.is_finished and chance(0.3) then
      depth = depth + 1
      pcall(world.random_call)
      depth = depth - 1
    end
  end
  return world
end

local function memory()
  lepida.on_edit(nil)
  lepida.on_warning(function() end)
  lepida.configure { threads = 2 }
  support.tune_collector(200, 100, 13)
  support.collect()
  return lepida.info().memory
end

local function run_round(folder, stats, calls)
  local world = new_world(folder, stats)
  local last = stats.calls + calls
  stats.has_handlers = false
  -- In some rounds the collector runs almost constantly, so finalizers run during most calls.
  support.tune_collector(chance(0.3) and 100 or 200, 100, 10)
  while stats.calls < last do
    world.random_call()
  end
  world.is_finished = true
  -- A birth function that reached its own swarm would never be collected.
  world.objects, world.kinds, world.current = { 0 }, {}, nil
end

-- Takes { seed, calls, folder, fail_allocation, trace }. To make some allocations fail, pass the
-- module "lepida.alloc_failure" as `fail_allocation`.
-- Returns { calls, passed = { [name] = count }, failures }.
return function(options)
  local stats = { calls = 0, passed = {}, failures = {}, trace = options.trace }
  stats.fail_allocation = options.fail_allocation
  local before, seed = memory(), options.seed
  while stats.calls < options.calls do
    math.randomseed(seed)
    run_round(options.folder, stats, math.min(CALLS_PER_ROUND, options.calls - stats.calls))
    local after = memory()
    if after ~= before then
      table.insert(stats.failures, ("seed %d leaked %d bytes"):format(seed, after - before))
    end
    before, seed = after, seed + 1
  end
  return stats
end
