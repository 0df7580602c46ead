require "lepida"
local inspect = require "lepida.inspect"
local scenes = require "lepida.scenes"
local studio_support = require "studio_support"
local support = require "support"

local HEAD = 'local lepida = require "lepida"\nlocal scene = lepida.scene {}\n'
local NIL = { type = "nil" }

local function number(value) return { type = "number", value = value } end
local function record(name) return { type = "record", name = name } end

local folder = studio_support.make_folder()

-- Commits each pair of a path and a value, and returns the script.
local function edited(source, ...)
  local client, edits = studio_support.open(source), { ... }
  for i = 1, #edits, 2 do
    source = studio_support.apply(source, client.commit(edits[i], edits[i + 1], source))
  end
  return source
end

-- The same for the lines between HEAD and the return.
local function body(lines, ...)
  local source = edited(HEAD .. lines .. "\nreturn scene\n", ...)
  return source:sub(#HEAD + 1):match "^(.*)\nreturn scene\n$"
end

describe("an edit in the inspector", function()
  it("changes the literal in the call, and nothing else", function()
    assert.equal("local p = scene:add(lepida.particles { rate = --[[ é ]] 2.5 }) -- rate = 30",
      body("local p = scene:add(lepida.particles { rate = --[[ é ]] 30 }) -- rate = 30",
        { "p#1", "rate" }, number(2.5)))
  end)

  it("adds a missing option, laid out like the others", function()
    local rate = { "particles#1", "rate" }
    for before, after in pairs {
      ["{}"] = "{ rate = 3 }",
      ["()"] = "({ rate = 3 })",
      ["({ delay = 1 })"] = "({ delay = 1, rate = 3 })",
      ["{\n  delay = 1, -- a\n}"] = "{\n  delay = 1, -- a\n  rate = 3,\n}",
      ["{\n\tdelay = 1 -- a\n}"] = "{\n\tdelay = 1, -- a\n\trate = 3,\n}",
    } do
      local call = "scene:add(lepida.particles %s)"
      assert.equal(call:format(after), body(call:format(before), rate, number(3)))
    end
  end)

  it("goes into groups, lists and maps", function()
    assert.equal("local p = scene:add(lepida.particles { bursts = { { count = 4 }, { time = 2 } },"
      .. " start = { size = 2 }, forces = { lepida.force.drag { amount = 3 } } })",
      body("local p = scene:add(lepida.particles { bursts = { { count = 1 } } })",
        { "p#1", "bursts", 1, "count" }, number(4),
        { "p#1", "bursts", 2 }, record "particles.burst",
        { "p#1", "bursts", 2, "time" }, number(2),
        { "p#1", "start", "size" }, number(2),
        { "p#1", "forces", 1 }, record "force.drag",
        { "p#1", "forces", 1, "amount" }, number(3)))
  end)

  it("removes an option that is reset, and an item that is removed", function()
    assert.equal(
      "local p = scene:add(lepida.particles {\n  -- a\n  bursts = { { count = 2 } },\n})",
      body("local p = scene:add(lepida.particles {\n  rate = 4,\n  prewarm = 1, -- a\n"
        .. "  bursts = { { count = 1 }, { count = 2 }, { count = 3 } },\n})",
        { "p#1", "rate" }, NIL, { "p#1", "prewarm" }, NIL,
        { "p#1", "bursts", 3 }, NIL, { "p#1", "bursts", 1 }, NIL))
  end)

  it("writes colours, ranges and curves with the script's own names", function()
    local keys = { { time = 0, value = number(0) }, { time = 1, value = number(math.pi) } }
    assert.equal([[local range = lepida.range
local p = scene:add(lepida.particles {
  start = { color = "#ff0033", size = range(1, 2), lifetime = math.huge },
  rate = lepida.curve { { 0, 0 }, { 1, 3.141592653589793 }, wrap = "loop" },
})]], body([[local range = lepida.range
local p = scene:add(lepida.particles {
  start = { color = "#ffffff", size = range(3, 4) },
})]],
      { "p#1", "start", "color" }, { type = "color", value = { 1, 0, 0.2, 1 } },
      { "p#1", "start", "size" }, { type = "range", values = { number(1), number(2) } },
      { "p#1", "start", "lifetime" }, number(math.huge),
      { "p#1", "rate" }, { type = "curve", keys = keys, interpolation = "smooth", wrap = "loop" }))
  end)

  it("keeps a formula or a comment, and adds one line that later edits replace", function()
    for _, value in ipairs { "2 * 15", "lepida.curve { { 0, 1 }, --[[ why ]] { 1, 2 } }" } do
      local call = ("local p = scene:add(lepida.particles { rate = %s })"):format(value)
      assert.equal(call .. "\np.rate = 6\n",
        body(call .. "\n", { "p#1", "rate" }, number(5), { "p#1", "rate" }, number(6)))
    end
  end)

  it("changes the script's own assignment, which would undo any other edit", function()
    assert.equal("local p = scene:add(lepida.particles { rate = 1 })\np.rate = 7 -- faster",
      body("local p = scene:add(lepida.particles { rate = 1 })\np.rate = 2 -- faster",
        { "p#1", "rate" }, number(7)))
  end)

  it("leaves a literal that also sets something else", function()
    local loop = "for _ = 1, 2 do scene:add(lepida.particles { rate = 1 }) end"
    assert.equal(loop .. "\nscene:nodes()[2].rate = 5",
      body(loop, { "particles#2", "rate" }, number(5)))
    local copied = "local p = scene:add(lepida.particles { rate = 1 })\n"
      .. "scene:add(lepida.particles { rate = p.rate })"
    assert.equal(copied .. "\np.rate = 5", body(copied, { "p#1", "rate" }, number(5)))
    local sized = "local p = scene:add(lepida.particles { rate = 1 })\n"
      .. "scene:add(lepida.object { mesh = lepida.mesh.box { size = p.rate } })"
    assert.equal(sized .. "\np.rate = 5", body(sized, { "p#1", "rate" }, number(5)))
  end)

  it("names the scene if the script returns an expression", function()
    assert.equal('local L = require "lepida"\r\nlocal scene = L.scene { seed = 1 + 1 } -- end\r\n'
      .. "scene.seed = 9\r\nreturn scene\r\n",
      edited('local L = require "lepida"\r\nreturn L.scene { seed = 1 + 1 } -- end',
        { "scene", "seed" }, number(9)))
  end)

  it("adds its line before the `return` that the script takes", function()
    local start = HEAD .. "local p = scene:add(lepida.particles { rate = 1 + 1 })\n"
    for before, after in pairs {
      ["return (scene);"] = "p.rate = 5\nreturn (scene);",
      ["if p then return scene end\nreturn scene"] =
        "if p then\np.rate = 5\nreturn scene end\nreturn scene",
      ["if not p then\n  return scene\nelse\n  return scene\nend"] =
        "if not p then\n  return scene\nelse\n  p.rate = 5\n  return scene\nend",
      ["for _ in pairs { 1 } do\n  return assert(scene)\nend"] = "for _ in pairs { 1 } do\n"
        .. "  local scene_2 = assert(scene)\n  p.rate = 5\n  return scene_2\nend",
    } do
      assert.equal(start .. after, edited(start .. before, { "p#1", "rate" }, number(5)))
    end
  end)

  it("turns a trail off when it is reset", function()
    local given = "local p = scene:add(lepida.particles { rate = 1, trail = { width = 2 } })"
    assert.equal("local p = scene:add(lepida.particles { rate = 1 })",
      body(given, { "p#1", "trail" }, NIL))
    local computed = given:gsub("2", "1 + 1")
    assert.equal(computed .. "\np.trail = nil", body(computed, { "p#1", "trail" }, NIL))
  end)

  it("sets the options of a preset, of a mesh, and those that are fixed at creation", function()
    local preset = 'local presets = require "lepida.presets"\n'
      .. "local b = scene:add(presets.butterflies {\n  texture_size = 16,%s\n})"
    assert.equal(preset:format '\n  count = 3,\n  species = { "monarch", "swallowtail" },',
      body(preset:format '\n  count = 1,\n  species = "monarch",',
        { "b#1", "preset", "count" }, number(3),
        { "b#1", "preset", "species", 2 }, { type = "string", value = "swallowtail" }))
    assert.equal("local o = scene:add(lepida.object { mesh = lepida.mesh.sphere { radius = 2 } })",
      body("local o = scene:add(lepida.object { mesh = lepida.mesh.box() })",
        { "o#1", "mesh" }, record "mesh.sphere", { "o#1", "mesh", "radius" }, number(2)))
    assert.matches("lepida.scene { live = true }",
      edited(HEAD .. "return scene", { "scene", "live" }, { type = "boolean", value = true }))
  end)

  it("previews without a change to the text, until it is committed or reverted", function()
    local source = HEAD .. "scene:add(lepida.object { name = 'o', mesh = lepida.mesh.box {} })\n"
      .. "return scene"
    local client = studio_support.open(source)
    local function width()
      return tonumber(client.value "select(2, scene:find 'o'.mesh:bounds()).x")
    end
    client.preview({ "scene", "seed" }, number(4))
    client.run(source)
    assert.equal("4", client.value "scene.seed")
    client.revert()
    assert.not_equal("4", client.value "scene.seed")
    client.preview({ "o#1", "mesh", "size" }, number(4))
    client.preview({ "o#1", "mesh", "size" }, number(6))
    assert.equal(3, width())
    assert.equal((source:gsub("box {}", "box { size = 8 }")),
      studio_support.apply(source, client.commit({ "o#1", "mesh", "size" }, number(8), source)))
    assert.equal(4, width())
  end)

  it("is refused, with the preview undone, for a bad value or a script with an error", function()
    local source = HEAD .. "scene:add(lepida.particles { name = 'p', rate = 1 })\nreturn scene"
    local client, rate = studio_support.open(source), { "p#1", "rate" }
    client.preview(rate, number(2))
    support.raises(function() client.commit(rate, number(-1), source) end, "rate must be")
    assert.equal(1, tonumber(client.value "scene:find 'p'.rate"))
    support.raises(function() client.commit(rate, number(2), source .. " (") end, "has an error")
    support.raises(function() client.commit({ "p#1", "x" }, NIL, source) end, "has no p#1.x")
    support.raises(function() client.commit(rate, record "render", source) end, "cannot make")
    source = source:gsub("rate = 1", "start = { lifetime = math.huge }, %0")
    support.raises(function() client.commit({ "scene", "loop" }, number(2), source) end, "loop")
    assert.equal("nil", client.value "scene.loop")
  end)
end)

describe("an edit of an example", function()
  local function load_plainly(source)
    return scenes.load(support.write(folder .. "plain.lua", source), "")
  end

  -- Returns the paths of all the numbers that a record leads to, and their rows.
  local function list_numbers(client, path, found)
    for _, row in ipairs(client.inspect(path).rows) do
      local items = row.value.items or { { value = row.value } }
      for _, item in ipairs(row.property.fixed and {} or items) do
        local inner = table.move(path, 1, #path, 1, {})
        table.move({ row.property.name, item.key }, 1, 2, #path + 1, inner)
        if item.value.type == "record" and inner[#inner] ~= "preset" then
          list_numbers(client, inner, found)
        elseif item.value.type == "number" and row.changed and not row.property.whole
          and item.value.value < math.huge then
          found[#found + 1] = { path = inner, value = item.value.value * 0.9375 }
        end
      end
    end
    return found
  end

  -- If this is set, it makes that many edits, and in the examples that are slow to load too.
  local edit_count = tonumber(os.getenv "LEPIDA_STUDIO_EDITS" or "")

  -- Makes some edits, and compares the new script's scene with one that had them assigned.
  local function check(name)
    support.write(folder .. "flag.glsl", support.read "scripts/examples/flag.glsl")
    local original = support.read(("scripts/examples/%s.lua"):format(name))
    local client, source, expected = studio_support.open(original), original, load_plainly(original)
    local nodes, numbers = client.outline(), {}
    local roots = { scene = expected, [nodes[2].id] = expected.camera }
    for i, node in ipairs(expected:nodes()) do
      roots[nodes[#nodes - #expected:nodes() + i].id] = node
    end
    for i = 1, #nodes, math.ceil(#nodes / 6) do
      list_numbers(client, { nodes[#nodes + 1 - i].id }, numbers)
    end
    local count = math.min(edit_count or 3, #numbers)
    for i = 0, count - 1 do
      local edit = numbers[math.floor(i * #numbers / count) + 1]
      local owner = roots[edit.path[1]]
      for at = 2, #edit.path - 1 do
        owner = owner[edit.path[at]]
      end
      owner[edit.path[#edit.path]] = edit.value
      local changes = client.commit(edit.path, number(edit.value), source)
      for _, change in ipairs(changes) do
        assert.truthy(change.from == change.to or tonumber(source:sub(change.from, change.to - 1)))
      end
      source = studio_support.apply(source, changes)
    end
    assert.not_equal(original, source)
    assert.equal(inspect.fingerprint(expected), inspect.fingerprint(load_plainly(source)))
  end

  local quick = { "torus", "ripple", "swarm", "flag", "fish" }
  for _, name in ipairs(edit_count and scenes.examples or quick) do
    it(("replaces only numbers in %s, and builds the same scene"):format(name), function()
      check(name)
    end)
  end
end)
