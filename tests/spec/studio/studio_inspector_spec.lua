local lepida = require "lepida"
local catalog = require "lepida.studio.catalog"
local studio_support = require "studio_support"
local support = require "support"
local tables = require "lepida.tables"

local folder = studio_support.make_folder()

-- The camera sees from -2 to 2 on X and Y. The lines start at the script's fourth.
local function script(lines)
  return 'local lepida = require "lepida"\nlocal scene = lepida.scene {}\n'
    .. "scene.camera = lepida.camera { position = { 0, 0, 5 }, target = { 0, 0, 0 },"
    .. " ortho_height = 4 }\n" .. lines .. "\nreturn scene\n"
end

local function named(list, name)
  for _, item in ipairs(list) do
    if (item.property or item).name == name then
      return item
    end
  end
end

local function labels(client)
  return tables.map(client.outline(), function(node) return node.label end)
end

describe("the node list", function()
  it("names a node by its variable, its name or its type, and gives its line", function()
    local client = studio_support.open(script [[
      local lamp = scene:add(lepida.light.sun { name = "sun" })
      scene:add(lepida.object { name = "floor" })
      for _ = 1, 2 do scene:add(lepida.particles {}) end
      moths = scene:add(lepida.particles {})]])
    assert.same({ "scene", "camera", "lamp", "floor", "particles", "particles", "moths" },
      labels(client))
    assert.same({ 2, 3, 4, 5, 6, 6, 7 },
      tables.map(client.outline(), function(it) return it.line end))
  end)

  it("keeps a node's id when it is renamed or changed, or others are added", function()
    local client = studio_support.open(script "local a = scene:add(lepida.object { scale = 2 })")
    local id = client.outline()[3].id
    for _, lines in ipairs {
      "scene:add(lepida.object {}) scene:add(lepida.object { scale = 2 })",
      "scene:add(lepida.object {}) scene:add(lepida.object { scale = 3 })",
    } do
      client.run(script(lines))
      assert.equal(id, client.outline()[4].id)
    end
  end)
end)

describe("a record's rows", function()
  it("have the facts of the property table, and the values", function()
    local client = studio_support.open(script [[
      local o = scene:add(lepida.object {})
      local p = scene:add(lepida.particles {
        parent = o, rate = lepida.curve { { 0, 1 }, { 2, 3 }, interpolation = "linear" },
        start = { size = lepida.range(1, 2), color = "#ff0000" },
        custom = { phase = function() return 1 end },
        material = lepida.material { effects = { lepida.effect.flap {} } },
        forces = { lepida.force.drag {} },
      })]])
    local rows, start = client.inspect { "p#1" }.rows, client.inspect { "p#1", "start" }.rows
    local rate, function_row = named(rows, "rate"), named(rows, "custom").value.items[1]
    local function number(value) return { type = "number", value = value } end
    assert.same({ "number", 0, "scene", true },
      { rate.property.kind, rate.property.min, rate.property.axis, rate.changed })
    assert.same({
      type = "curve", gradient = false, interpolation = "linear", wrap = "clamp",
      keys = { { time = 0, value = number(1) }, { time = 2, value = number(3) } },
    }, rate.value)
    assert.same({ type = "opaque", label = "o", node = "o#1" }, named(rows, "parent").value)
    assert.same({ { key = 1, value = { type = "record", name = "force.drag" } } },
      named(rows, "forces").value.items)
    assert.same({ type = "range", values = { number(1), number(2) } }, named(start, "size").value)
    assert.same({ type = "color", value = { 1, 0, 0, 1 } }, named(start, "color").value)
    assert.same({ type = "opaque", label = "function" }, function_row.value)
    assert.same({ true, false, false },
      { named(rows, "start").changed, named(rows, "trail").changed, named(rows, "shape").changed })
    assert.equal("force.drag", client.inspect { "p#1", "forces", 1 }.name)
    assert.is_nil(client.inspect { "p#1", "forces", 2 })
    assert.is_nil(client.inspect { "gone" })
  end)

  it("are locked where the script has no literal to change", function()
    local client = studio_support.open(script [[
      local n = 2
      local o = scene:add(lepida.object { mesh = lepida.mesh.torus { radius = n } })
      o.visible = false
      scene:at(0, function() scene:add(lepida.object { name = "late" }) end)]])
    client.settle()
    local rows = client.inspect { "o#1", "mesh" }.rows
    assert.matches("line 5", named(rows, "radius").locked)
    assert.is_nil(named(rows, "tube_radius").locked)
    assert.matches("callback", client.inspect { "late#1" }.rows[1].locked)
  end)
end)

describe("a click", function()
  it("selects the nearest object or swarm as it is drawn, and gives its place", function()
    local client = studio_support.open(script [[
      local ring = scene:add(lepida.object {
        mesh = lepida.mesh.torus { radius = 1, tube_radius = 0.25 }, rotation = { 90, 0, 0 },
      })
      local wall = scene:add(lepida.object {
        mesh = lepida.mesh.box { size = { 1, 4, 1 } }, position = { 0, 0, -2 },
      })
      local moved = scene:add(lepida.object {
        mesh = lepida.mesh.box { size = 0.4 },
        material = lepida.material { effects = { lepida.effect.define {
          name = "move", vertex = "void deform(inout Vertex v) { v.position.xy -= 1.5; }",
        } {} } },
      })
      local p = scene:add(lepida.particles { rate = 0, mesh = lepida.mesh.box {} })
      p:emit { position = { 1, 0, 1 }, velocity = { 0, 0, 0 }, size = 0.2 }]])
    local function pick(x, y) return client.pick(0.5 + x / 4, 0.5 - y / 4) end
    assert.equal("wall#1", pick(0, 0))
    assert.equal("ring#1", pick(0, 1))
    assert.equal("p#1", pick(1, 0))
    assert.equal("moved#1", pick(-1.5, -1.5))
    assert.is_nil(pick(1.5, 1.5))
  end)

  it("leaves a selection whose box follows the view, and is cut at the near plane", function()
    local source = script [[
      local o = scene:add(lepida.object {
        mesh = lepida.mesh.box { size = { 1, 2, 20 } }, position = { 1, 1, 0 }, visible = false,
      })]]
    local client = studio_support.open(source)
    local function box()
      local found = client.settle().selection.box
      return { found.x, found.y, found.width, found.height }
    end
    client.select "o#1"
    support.near({ 0.625, 0, 0.25, 0.5 }, box())
    client.run((source:gsub("ortho_height = 4", "fov = 90")))
    -- The far end, 15 away, has its left edge at 0.5. The near end fills the rest.
    support.near({ 0.5 + 0.25 / 15, 0, 0.5 - 0.25 / 15, 0.5 }, box())
  end)
end)

describe("a dropped file", function()
  it("gets Lua that shows it in the middle of the view, at half its height", function()
    support.write(folder .. "2 far.obj", "v 1e6 0 0\nv 1000300 0 0\nv 1e6 400 0\nf 1 2 3\n")
    lepida.texture.new { width = 2, height = 1, pixels = ("\255"):rep(8) }:save(folder .. "end.png")
    for name, size in pairs { ["2 far.obj"] = { 1.2, 1.6 }, ["end.png"] = { 2, 1 } } do
      local client = studio_support.open(script "")
      local source = studio_support.apply(script "", client.use_file(name, script "", {}).changes)
      assert.is_nil(client.run(source))
      local low, high = client.value "scene:bounds()":match "^vec3%((.*)%)\tvec3%((.*)%)$"
      support.near({ -size[1] / 2, -size[2] / 2 }, load("return {" .. low .. "}")(), 0.02)
      support.near({ size[1] / 2, size[2] / 2 }, load("return {" .. high .. "}")(), 0.02)
      assert.same({}, client.use_file(name, source, {}).changes)
    end
  end)

  it("is refused if it is damaged", function()
    support.write(folder .. "bad.png", "no")
    local client = studio_support.open(script "")
    support.raises(function() client.use_file("bad.png", script "", {}) end, "bad.png")
  end)
end)

describe("the catalogue", function()
  it("has the types, their methods, the presets and the other functions", function()
    local all = catalog.build "scripts/tools/reference"
    for _, name in ipairs(lepida.describe()) do
      assert.equal(#lepida.describe(name).fields, #named(all.types, name).properties)
    end
    assert.equal("(dt: number)", named(named(all.types, "scene").members, "step").signature)
    assert.truthy(named(named(all.types, "presets.butterflies").properties, "count").whole)
    assert.same({ "clamp", "loop", "ping_pong" },
      named(named(all.types, "gradient").properties, "wrap").choices)
    assert.truthy(named(all.types, "effect.flap").constructible and named(all.functions, "vec3"))
  end)
end)
