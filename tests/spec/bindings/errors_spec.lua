local lepida = require "lepida"
local support = require "support"

local PRELUDE = "local lepida = ...; local nan, scene = 0 / 0, lepida.scene {}\n"
  .. "local swarm = scene:add(lepida.particles { name = 'bees', bursts = { { count = 1 } } })\n"

-- Each case is line 3 of a script, followed by strings that the error message must contain.
local function describe_errors(title, cases)
  describe(title, function()
    for _, case in ipairs(cases) do
      it("is reported with its cause and line: " .. case[1], function()
        if case[1]:find "^return .*%)$" then
          support.only_on("lua5.4", "LuaJIT keeps no frame for a function that ends in a tail call")
        end
        local script = assert(load(PRELUDE .. case[1], "@script.lua"))
        local message = support.raises(function() script(lepida) end, table.unpack(case, 2))
        assert.matches("^script%.lua:3: ", message)
      end)
    end
  end)
end

describe_errors("a wrong type", {
  { "lepida.camera { fov = 'wide' }", "camera", "fov", "a number", '"wide"' },
  { "lepida.camera { fov = '60' }", "fov", "a number" },
  { "lepida.camera(60)", "camera", "a table of options" },
  { "return lepida.camera(60)", "camera", "a table of options" },
  { "lepida.object { position = { 1, 2 } }", "position", "vector of 3", "vector of 2" },
  { "lepida.object { position = { x = 1, y = 2, z = 3 } }", "position", "vector of 3" },
  { "lepida.object { visible = 1 }", "visible", "true or false" },
  { "lepida.object { name = 1 }", "name", "a string" },
  { "lepida.object { mesh = lepida.material {} }", "mesh must be a mesh", "a material" },
  { "lepida.object { mesh = lepida.mesh.box }", "mesh", "call it" },
  { "lepida.object { lepida.mesh.box {} }", "by name", "a mesh" },
  { "lepida.object { scale = lepida.range(1, 2) }", "scale", "range" },
  { "lepida.material { color = '#12345' }", "color", '"#12345"' },
  { "lepida.material { effects = { lepida.effect.flap } }", "effects[1]", "call it" },
  { "lepida.material { effects = lepida.effect.flap {} }", "effects", "a list" },
  { "lepida.particles { start = { size = true } }", "start.size", "a boolean" },
  { "lepida.particles { bursts = { time = 0, count = 1 } }", "bursts", "a list" },
  { "lepida.particles { bursts = { { count = 'x' } } }", "bursts[1].count" },
  { "lepida.particles { forces = { nil, lepida.force.drag {} } }", "forces", "nil" },
  { "lepida.particles { custom = { mood = 'sad' } }", "custom.mood", '"sad"' },
  { "swarm.capacity = lepida.curve { { 0, 1 } }", "capacity", "curve" },
  { "swarm.rate = lepida.gradient { { 0, '#ffffff' } }", "rate", "a colour" },
  { "swarm.forces[1] = lepida.shape.box {}", "forces[1]", "a force" },
  { "swarm:get 'first'", "id", "a number" },
  { "swarm:set(1, 2)", "particles:set", "a table" },
  { "swarm:set(1)", "particles:set", "a table" },
  { "scene:add(lepida.mesh.box {})", "a node", "a mesh" },
  { "scene.step(1)", "colon" },
  { "scene:step()", "dt", "nil" },
  { "scene.camera = lepida.object {}", "camera", "an object" },
  { "lepida.curve { 0, 1 }", "key 1", "{ time, value }" },
  { "lepida.curve { { 0, 1 }, { 1, { 1, 2, 3 } } }", "key 2", "a vector of 3" },
  { "lepida.curve(function() end)", "function's value", "nil" },
  { "lepida.range(1, '#ffffff')", "range", "a number", "a colour" },
  { "lepida.range(1)", "range", "two values" },
  { "lepida.mesh.load()", "mesh.load", "a string" },
})

describe_errors("an unknown name", {
  { "lepida.camera { postion = { 0, 0, 0 } }", "'postion'", "'position'" },
  { "lepida.scene { colour_space = 'gamma' }", "'colour_space'", "'color_space'" },
  { "lepida.scene { xyzzy = 1 }", "scene", "'xyzzy'" },
  { "lepida.particles { start = { life_time = 1 } }", "start", "'life_time'", "'lifetime'" },
  { "lepida.effect.flap { sped = 1 }", "flap", "'sped'", "'speed'" },
  { "lepida.material { shading = 'fong' }", "shading", '"fong"', '"phong"' },
  { "lepida.mesh.plane { segmets = 2 }", "'segmets'", "'segments'" },
  { "lepida.mesh.new { position = {} }", "'position'", "'positions'" },
  { "lepida.curve { { 0, 1 }, warp = 'loop' }", "'warp'", "'wrap'" },
  { "lepida.curve { { 0, 1, inslope = 1 } }", "'inslope'", "'in_slope'" },
  { "lepida.curve { { 0, 1 }, interpolation = 'in_qaud' }", '"in_qaud"', "'in_quad'" },
  { "swarm.rat = 1", "'rat'", "'rate'" },
  { "swarm.start.sise = 1", "'sise'", "'size'" },
  { "return swarm.cuont", "'cuont'", "'count'" },
  { "swarm:emit { velocty = { 0, 0, 0 } }", "'velocty'", "'velocity'" },
  { "scene:seak(1)", "'seak'", "'seek'" },
  { "scene:value(swarm, 'rat')", "'rat'", "'rate'" },
})

describe_errors("a NaN", {
  { "lepida.camera { fov = nan }", "fov", "NaN" },
  { "swarm.position = { 0, nan, 0 }", "position", "NaN" },
  { "swarm.position = lepida.vec3(0) / 0", "position", "NaN" },
  { "swarm.start.color = { 1, 1, 1, nan }", "color", "NaN" },
  { "swarm.custom.mood = nan", "custom.mood", "NaN" },
  { "swarm:set(1, { velocity = { nan, 0, 0 } })", "velocity", "NaN" },
  { "scene:step(nan)", "dt", "NaN" },
  { "lepida.curve { { 0, 0 }, { nan, 1 } }", "key 2", "NaN" },
  { "lepida.curve { { 0, 0, in_slope = nan } }", "in_slope", "NaN" },
  { "lepida.curve(function(t) return t / t end)", "value at 0", "NaN" },
  { "lepida.range(0, nan)", "range", "NaN" },
  { "lepida.mesh.new { positions = { { 0, 0, 0 }, { 1, 0, 0 }, { nan, 1, 0 } } }", "[3]", "NaN" },
})

describe_errors("a value out of range", {
  { "swarm.rate = -1", "rate", "-1" },
  { "swarm.rate = math.huge", "rate", "inf" },
  { "swarm.rate = lepida.curve { { 0, 1 }, { 1, -2 } }", "rate", "key 2", "-2" },
  { "swarm.capacity = 1.5", "capacity", "whole" },
  { "swarm.forces[2] = lepida.force.drag {}", "forces", "[2]" },
  { "scene:step(-1)", "dt", "-1" },
  { "scene:seek(2e9)", "seek", "2000000000" },
  { "lepida.light.sun { direction = { 0, 0, 0 } }", "direction", "zero" },
  { "lepida.camera { near = 5, far = 2 }", "near", "far" },
  { "lepida.curve {}", "curve", "keys" },
  { "lepida.curve { { 1, 0 }, { 0, 1 } }", "key 2", "order" },
  { "lepida.choice {}", "choice", "nothing" },
  { "lepida.mesh.new { positions = { { 0, 0, 0 } }, indices = { 1, 1, 0 } }", "indices[3]" },
  { "lepida.texture.new { width = 2, height = 1, pixels = 'rgba' }", "4 bytes", "8" },
  { "lepida.texture.new { width = 1, height = 1, pixels = 'rgba' }:pixel(1, 0)", "pixel: x" },
})

describe_errors("an invalid operation", {
  { "scene.time = 1", "time", "read-only" },
  { "lepida.mesh.box {}.vertex_count = 1", "mesh", "immutable" },
  { "scene:add(swarm)", "'bees'", "already" },
  { "lepida.scene {}:add(swarm)", "'bees'", "another scene" },
  { "scene:remove(lepida.object { name = 'stray' })", "'stray'", "not in this scene" },
  { "lepida.particles {}:emit {}", "add the swarm to a scene" },
  { "swarm:set(2, { size = 1 })", "id 2" },
})

describe_errors("a missing file", {
  { "lepida.mesh.load 'absent.obj'", "absent.obj", "No such file" },
  { "lepida.texture.load 'absent.png'", "absent.png", "No such file" },
  { "lepida.texture.load '.'", "directory" },
  { "lepida.texture.butterfly { size = 16 }:save 'absent/a.png'", "absent/a.png", "No such file" },
})

describe_errors("a use after close", {
  { "scene:close(); scene:step(1)", "scene is closed" },
  { "local step = scene.step; scene:close(); step(scene, 1)", "scene is closed" },
  { "swarm:close(); swarm.rate = 1", "is closed" },
  { "local node = lepida.object {}; node:close(); scene:add(node)", "is closed" },
  { "local forces = swarm.forces; swarm:close(); return #forces", "is closed" },
  { "local mesh = lepida.mesh.box {}; mesh:close(); swarm.mesh = mesh", "a closed mesh" },
  { "local curve = lepida.curve { { 0, 1 } }; curve:close(); curve(0)", "curve is closed" },
})

local function at_birth(body)
  return ("swarm.custom.mood = function(id) %s end; scene:step(1)"):format(body)
end

describe("in a birth function,", function()
  setup(function() lepida.on_warning(function() end) end)
  teardown(function() lepida.on_warning(nil) end)

  describe_errors("an error", {
    { at_birth "error 'no luck'", "'bees'", "custom.mood", "no luck" },
    { at_birth "return nan", "custom.mood", "NaN" },
    { at_birth "", "custom.mood", "nil" },
    { at_birth "scene:step(1)", "may not touch the scene" },
    { at_birth "swarm.rate = 1", "may not touch the scene" },
    { at_birth "swarm:emit {}", "may not touch the scene" },
    { at_birth "swarm:close()", "may not touch the scene" },
  })
end)

describe("an option that belongs in a nested table", function()
  it("gets a suggestion with the full path", function()
    support.raises(function() lepida.particles { lifetime = 3 } end, "mean 'start.lifetime'?")
    support.raises(function() lepida.particles({}).size = 3 end, "did you mean 'start.size'?")
  end)
end)

describe("an unknown name in the module", function()
  it("raises an error that suggests the closest name", function()
    support.raises(function() return lepida.particle end, "lepida has no 'particle'", "'particles'")
    support.raises(function() return lepida.shape.spere end, "lepida.shape has no", "'sphere'")
  end)
end)
