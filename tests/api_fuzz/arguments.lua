-- Generates plausible arguments for the calls that have no property table. Others get no arguments.
local lepida = require "lepida"
local values = require "api_fuzz.values"

local random, pick, chance = math.random, values.pick, values.chance

local ATTRIBUTES = {
  "position", "velocity", "size", "color", "age", "lifetime", "forward", "state",
}
local VEC3 = { kind = "vector", width = 3 }

return function(world)
  local any_of = world.any_of
  local function callback()
    return values.callback(world)
  end
  local function options(name)
    return values.options(world, world.schemas[name].fields)
  end
  local function list(count, row)
    local items = {}
    for i = 1, count do
      items[i] = values.for_row(world, row)
    end
    return items
  end
  local function node_of(scene)
    local ok, nodes = pcall(function()
      return scene:nodes()
    end)
    return ok and #nodes > 0 and pick(nodes) or any_of "node"
  end
  local function seconds()
    return chance(0.05) and 1e9 or random() ^ 4 * 2
  end
  local function id()
    return random(0, 6)
  end
  local function components()
    return table.unpack(list(random(4), { kind = "number", min = 0, max = 1 }))
  end
  local function keys()
    return { { 0, values.for_row(world, VEC3) }, { random(), values.for_row(world, VEC3) } }
  end
  local function file()
    return pick(world.files)
  end

  return {
    add = function() return any_of(chance(0.6) and "particles" or "node") end,
    remove = node_of, find = function() return "a" end,
    step = seconds, seek = seconds, view = seconds,
    at = function() return seconds(), callback() end,
    on_step = callback, on_edit = callback, on_warning = callback,
    on_events = function()
      return pick { "birth", "death", "collision", "landing", "takeoff" }, callback()
    end,
    value = function() return any_of "node", pick { "position", "visible", "custom", "rate" } end,
    emit = function() return options "particles:emit" end,
    set = function() return id(), options "particles:set" end,
    startle = function() return options "particles:startle" end,
    stats = function() return options "stats" end,
    transformed = function() return options "mesh:transformed" end,
    get = id, kill = id,
    within = function() return values.for_row(world, VEC3), 4 * random() end,
    nearest = function() return values.for_row(world, VEC3) end,
    pick = function() return { random(), 5, random() }, chance(0.8) and { 0, -1, 0 } or VEC3 end,
    get_all = function() return pick(ATTRIBUTES) end,
    set_all = function(swarm)
      local name = pick(ATTRIBUTES)
      local ok, all = pcall(swarm.get_all, swarm, name)
      if ok and #all > 0 then
        all[random(#all)] = values.invalid(world)
      end
      return name, chance(0.5) and all or values.for_row(world, VEC3)
    end,
    teleport = function() return values.for_row(world, VEC3) end,
    draw = function() return any_of "scene", chance(0.2) and any_of "camera" or nil end,
    ray = function()
      if chance(0.5) then
        return random(), random(), 2, 1, chance(0.5) and seconds() or nil -- a camera's
      end
      return any_of "scene", random(), random()
    end,
    vertices = function()
      local scene = any_of "scene"
      return scene, node_of(scene), chance(0.5) and id() or nil
    end,
    pixel = function() return id(), id() end,
    light = function() return id(), id() end,
    compare = function() return any_of "texture", chance(0.5) and id() or nil end,
    save = function() return world.folder .. "/saved.png" end,
    restore = function(scene)
      local ok, bytes = pcall(scene.save, chance(0.8) and scene or any_of "scene")
      local earlier = world.saved
      world.saved = ok and bytes or earlier
      return chance(0.5) and earlier or world.saved
    end,
    vec2 = components, vec3 = components, vec4 = components, color = components,
    curve = function() return chance(0.1) and callback() or keys() end,
    gradient = function() return { { 0, "#ff8000" }, { random(), { components() } } } end,
    range = function() return table.unpack(list(2, VEC3)) end,
    choice = function() return list(random(0, 4), VEC3) end,
    describe = function() return pick(world.objects) end,
    pairs = function() return pick(world.objects) end,
    ["mesh.load"] = file, ["model.load"] = file, ["texture.load"] = file,
    ["mesh.new"] = function()
      return {
        positions = list(3, VEC3),
        normals = chance(0.3) and list(3, VEC3) or nil,
        uvs = chance(0.5) and list(3, { kind = "vector", width = 2 }) or nil,
        indices = { 1, 2, random(4) },
      }
    end,
    ["texture.new"] = function()
      return { width = random(2), height = 2, pixels = ("\200\0\90\255"):rep(2 * random(2)) }
    end,
    ["effect.define"] = function()
      local definition = {
        name = "odd",
        uniforms = { amount = 1, tint = lepida.color(1, 0, 0), map = any_of "texture" },
        custom = { phase = 0 },
        clocks = { beat = { "amount", "phase" } },
        reach = { 1, "amount" },
        crease = random(),
        vertex = "void deform(inout Vertex v) { v.position.x += amount * sin(beat); }",
      }
      local within = pick { definition, definition.uniforms, definition.custom, definition.clocks }
      within[pick { "name", "reach", "clocks", "fragment", "amount", "x" }] = values.invalid(world)
      return definition
    end,
  }
end
