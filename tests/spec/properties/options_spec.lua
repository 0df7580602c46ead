local lepida = require "lepida"
local support = require "support"

local near, raises, vec3 = support.near, support.raises, lepida.vec3

local function line(from, to)
  return lepida.curve { { 0, from }, { 2, to }, interpolation = "linear" }
end

local function flapping()
  return lepida.material { effects = { lepida.effect.flap {} } }
end

local function memory_in_use()
  collectgarbage()
  collectgarbage()
  return lepida.info().memory
end

describe("a field", function()
  it("has its documented default", function()
    local object, material, swarm = lepida.object {}, lepida.material {}, lepida.particles {}
    assert.same(
      { true, true, "full", 5, "auto", 0, "world", "velocity" },
      { object.cast_shadows, object.receive_shadows, object.detail, object.edge_length,
        swarm.detail, swarm.rate, swarm.space, swarm.align }
    )
    assert.same(
      { "lambert", "flip", "multiply", "deformed" },
      { material.shading, material.back_normal, material.tint, material.normals }
    )
    local effect = lepida.effect
    local wobble, ripple, flap = effect.wobble {}, effect.ripple {}, effect.flap {}
    near({ 1.2, 1, 3 }, { wobble.amplitude, wobble.frequency, wobble.speed })
    near({ 0.1, 2 * math.pi, 3 }, { ripple.amplitude, ripple.frequency, ripple.speed })
    near({ 1, 1, 1, 1 }, { flap.speed, flap.x_amplitude, flap.y_amplitude, flap.y_frequency })
    assert.same({ 60, 1 }, { lepida.scene {}.step_rate, lepida.light.point {}.intensity })
  end)

  it("reads back what the constructor or a write gave it", function()
    local camera = lepida.camera { name = "eye", fov = 0.1, position = { 1, 2, 3 }, scale = 2 }
    assert.same({ "eye", 0.1 }, { camera.name, camera.fov })
    assert.same({ vec3(1, 2, 3), vec3(2, 2, 2) }, { camera.position, camera.scale })
    camera.position, camera.visible = camera.position * 2, false
    assert.same({ vec3(2, 4, 6), false }, { camera.position, camera.visible })
    assert.equal("7", tostring(lepida.scene { seed = 7 }.seed)) -- an integer, not 7.0
  end)

  it("is cleared by nil only if it is optional", function()
    local camera = lepida.camera { target = { 0, 0, 0 } }
    camera.target = nil
    assert.is_nil(camera.target)
    raises(function() camera.fov = nil end, "fov", "nil")
  end)

  it("copies the table that it was given", function()
    local position, forces = { 1, 2, 3 }, { lepida.force.drag {} }
    local swarm = lepida.particles { position = position, forces = forces }
    position[1], forces[1] = 9, nil
    assert.same({ 1, 1 }, { swarm.position.x, #swarm.forces })
  end)

  it("returns the same resource that it was given", function()
    local mesh, material, curve = lepida.mesh.box {}, flapping(), line(1, 2)
    local scene = lepida.scene {}
    local node = lepida.object { name = "a", mesh = mesh, material = material, scale = curve }
    assert.is_true(rawequal(node, scene:add(node)) and rawequal(node, scene:find "a"))
    assert.is_true(rawequal(mesh, node.mesh) and rawequal(curve, node.scale))
    assert.is_true(rawequal(material.effects[1], node.material.effects[1]))
    scene:remove(node)
    assert.is_nil(scene:find "a")
  end)

  it("is not shared between two nodes that took the default", function()
    local a, b = lepida.particles {}, lepida.particles {}
    a.start.size, a.shape.direction = 3, "up"
    assert.same({ 1, "random" }, { b.start.size, b.shape.direction })
  end)
end)

describe("a nested write", function()
  local scene, swarm
  before_each(function()
    scene = lepida.scene {}
    swarm = scene:add(lepida.particles {
      material = flapping(),
      bursts = { { count = 1 } },
      start = { size = 2, lifetime = 9 },
      custom = { phase = 1 },
    })
    assert.equal(1, swarm.count)
  end)

  it("reaches the particles through a group", function()
    swarm.start.size = 3
    assert.same({ 3, 9 }, { swarm:get(1).size, swarm:get(1).lifetime })
  end)

  it("reaches them through a list", function()
    swarm.bursts[1].count = 4
    swarm.bursts[2] = { count = 2 }
    assert.equal(6, swarm.count)
    swarm.forces[#swarm.forces + 1] = lepida.force.gravity {}
    swarm.forces[1].acceleration = { 2, 0, 0 }
    scene:step(1)
    near({ 2, 0, 0 }, swarm:get(1).velocity)
  end)

  it("reaches live particles through custom", function()
    scene:step(1)
    swarm.custom.speed_offset = 5
    assert.same({ phase = 1, speed_offset = 5 }, swarm:get(1).custom)
    swarm.custom.phase = nil
    assert.same({ speed_offset = 5 }, swarm:get(1).custom)
  end)

  it("is overridden by assigning a whole table, which resets the other options", function()
    swarm.start, swarm.custom = { speed = 1 }, { speed_offset = 2 }
    assert.same({ 1, 1 }, { swarm.start.size, swarm.start.speed })
    assert.same({ speed_offset = 2 }, swarm:get(1).custom)
  end)

  it("does not reach a swarm that copied the table", function()
    local copy = lepida.particles {
      material = swarm.material, start = swarm.start, bursts = swarm.bursts, custom = swarm.custom,
    }
    swarm.start.size, swarm.bursts[1].count, swarm.custom.phase = 7, 7, 7
    assert.same({ 2, 1, 1 }, { copy.start.size, copy.bursts[1].count, copy.custom.phase })
  end)

  it("works with the table library and with pairs", function()
    support.only_on("lua5.4", "LuaJIT's table library and pairs take only tables")
    local force = lepida.force
    local drag, gravity, noise = force.drag {}, force.gravity {}, force.noise {}
    swarm.forces = { drag, gravity }
    table.insert(swarm.forces, 1, noise)
    assert.equal(drag, table.remove(swarm.forces, 2))
    assert.same({ noise, gravity }, { table.unpack(swarm.forces) })
    local seen = {}
    for name, value in pairs(swarm.custom) do
      seen[name] = value
    end
    assert.same({ phase = 1 }, seen)
  end)

  it("changes nothing when it fails", function()
    swarm.over_life.size = line(1, 0)
    scene:step(1)
    local hash = scene:hash()
    raises(function() swarm.start.size = -1 end, "size")
    raises(function() swarm.start = { size = 5, speed = "fast" } end, "speed")
    raises(function() swarm.start.lifetime = math.huge end, "over_life.size")
    raises(function() swarm.bursts[2] = { count = 0.5 } end, "count")
    raises(function() swarm.forces = { lepida.force.drag {}, 3 } end, "forces[2]")
    raises(function() swarm.custom.phase = { 1, 2, 3 } end, "custom.phase")
    raises(function() swarm.parent = swarm end, "cycle")
    assert.same(
      { 2, 9, 1, 0, 1 },
      { swarm.start.size, swarm.start.lifetime, #swarm.bursts, #swarm.forces, swarm.custom.phase }
    )
    assert.is_nil(swarm.parent)
    assert.equal(hash, scene:hash())
    swarm.start.size = 4
    raises(function() swarm.start.lifetime = math.huge end, "over_life.size")
  end)
end)

describe("scene:value", function()
  it("returns a curve's current value, for nodes, materials, effects and forces", function()
    local scene = lepida.scene { ambient = line(0, 1) }
    local node = lepida.object { position = line({ 0, 0, 0 }, { 4, 8, 0 }), scale = line(1, 5) }
    local material = lepida.material { color = line({ 0, 0, 0 }, { 1, 1, 0 }) }
    scene:seek(0.5)
    assert.equal(0.25, scene:value(scene, "ambient"))
    assert.equal(vec3(1, 2, 0), scene:value(node, "position"))
    assert.equal(vec3(2, 2, 2), scene:value(node, "scale"))
    assert.equal(lepida.color(0.25, 0.25, 0), scene:value(material, "color"))
    assert.equal(3, scene:value(lepida.effect.flap { speed = line(2, 6) }, "speed"))
    assert.equal(1, scene:value(lepida.force.drag { amount = line(0, 4) }, "amount"))
  end)

  it("returns any other field unchanged", function()
    local scene, camera = lepida.scene {}, lepida.camera { name = "eye", fov = 30 }
    assert.same({ "eye", 30 }, { scene:value(camera, "name"), scene:value(camera, "fov") })
  end)

  it("clamps an overshooting curve to the field's limits", function()
    local scene = lepida.scene {}
    scene.ambient = lepida.curve { { 0, 0 }, { 1, 1 }, interpolation = "in_back" }
    scene:seek(0.3)
    assert.equal(0, scene:value(scene, "ambient"))
  end)

  it("rejects a value that differs between particles", function()
    local swarm = lepida.particles { start = { size = lepida.range(1, 2) } }
    raises(function() lepida.scene {}:value(swarm.start, "size") end, "swarm:get")
  end)
end)

describe("a resource", function()
  local SIDE = 256
  local BYTES = SIDE * SIDE * 4

  local function new_texture()
    return lepida.texture.new { width = SIDE, height = SIDE, pixels = ("x"):rep(BYTES) }
  end

  it("frees its memory on close, and may be closed twice", function()
    local before, texture = memory_in_use(), new_texture()
    assert.is_true(lepida.info().memory >= before + BYTES)
    texture:close()
    assert.equal(before, lepida.info().memory)
    texture:close()
  end)

  it("is closed at the end of a <close> variable's block", function()
    support.only_on("lua5.4", "LuaJIT has no <close>")
    local texture = new_texture()
    assert(load "local _ <close> = ...")(texture)
    raises(function() return texture.width end, "closed")
  end)

  it("stays alive while a scene uses it, closed or dropped", function()
    local scene, mesh = lepida.scene {}, lepida.mesh.box {}
    local material = lepida.material { texture = new_texture() }
    scene:add(lepida.particles { name = "a", mesh = mesh, material = material, rate = 10 }):close()
    mesh:close()
    material:close()
    memory_in_use()
    scene:step(1)
    local swarm = scene:find "a"
    assert.same({ 10, 12 }, { swarm.count, swarm.mesh.triangle_count })
    assert.equal(("x"):rep(BYTES), swarm.material.texture:bytes())
  end)

  it("outlives the scene that it was in, and may join another", function()
    local first, second = lepida.scene {}, lepida.scene {}
    local swarm = first:add(lepida.particles { bursts = { { count = 3 } } })
    first:step(1)
    first:close()
    assert.equal(0, swarm.count)
    assert.equal(3, second:add(swarm).count)
  end)

  local function run_a_scene()
    local scene = lepida.scene { camera = lepida.camera {} }
    local material = flapping()
    material.texture = new_texture()
    local swarm = scene:add(lepida.particles {
      parent = scene:add(lepida.object { position = line({ 0, 0, 0 }, { 1, 1, 1 }) }),
      material = material,
      rate = 100,
      forces = { lepida.force.noise {} },
      custom = { phase = math.sin, speed_offset = lepida.range(0, line(1, 2)) },
    })
    swarm:emit { custom = { amplitude_scale = 2 } }
    pcall(lepida.particles, { name = "half made", material = material, start = { size = "big" } })
    scene:step(1)
  end

  it("leaves nothing behind once collected", function()
    local before = memory_in_use()
    run_a_scene()
    assert.equal(before, memory_in_use())
  end)
end)

describe("a warning", function()
  local warnings
  before_each(function()
    warnings = {}
    lepida.on_warning(function(message) table.insert(warnings, message) end)
  end)
  teardown(function() lepida.on_warning(nil) end)

  it("names custom data that no effect reads, the nearest name and the line", function()
    lepida.object { material = flapping(), custom = { phaze = 1, speed_offset = 1 } }
    local location = ("options_spec.lua:%d: "):format(debug.getinfo(1, "l").currentline - 1)
    assert.equal(1, #warnings)
    for _, text in ipairs { location, "'phaze'", "'phase'" } do
      assert.matches(text, warnings[1], 1, true)
    end
  end)

  it("is issued once for a line that runs many times", function()
    local swarm = lepida.particles {}
    for i = 1, 3 do
      swarm.custom.mood = i
    end
    assert.equal(1, #warnings)
  end)

  it("is issued by emit, and by a change of material", function()
    local scene = lepida.scene {}
    local swarm = scene:add(lepida.particles { material = flapping(), custom = { phase = 1 } })
    swarm:emit { custom = { phase = 2 } }
    assert.same({}, warnings)
    swarm:emit { custom = { mood = 2 } }
    swarm.material = lepida.material {}
    assert.matches("'mood'", warnings[1])
    assert.matches("'phase'", warnings[2])
  end)
end)
