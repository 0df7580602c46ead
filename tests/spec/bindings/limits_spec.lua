local lepida = require "lepida"
local support = require "support"

local raises = support.raises

-- Runs a script in a process limited to 300 MB, 10 s of CPU and a small stack.
local function run_limited(script)
  local folder = support.folder()
  local path = support.write(folder.path .. "/script.lua", [[
    local lepida = require "lepida"
    lepida.configure { threads = 1 }
    local scene = lepida.scene()
    local function swarm(options) return scene:add(lepida.particles(options)) end
    local function many(count, make)
      local list = {}
      for i = 1, count do list[i] = make(i) end
      return list
    end
  ]] .. script)
  -- ASan maps terabytes of address space, so use its own memory limit instead of ulimit.
  local cap = support.is_sanitized and "export ASAN_OPTIONS=$ASAN_OPTIONS:hard_rss_limit_mb=400"
    or "ulimit -d 300000"
  return support.shell(("%s; ulimit -t 10; ulimit -s 512; %s %s"):format(cap,
    support.lua_command(), path))
end

local SEEK = "too much work: one seek takes at most 4194304 steps"

describe("a limit raises an error before the memory or time is spent, for", function()
  for _, case in ipairs {
    { "capacity", "swarm { capacity = 1e9 }", "from 0 to 16777216" },
    { "an emit", "swarm {}:emit { count = 16777217 }", "from 0 to 16777216" },
    {
      "a rate that exceeds the limit in one step",
      "swarm { rate = 1e9 } scene.step_rate = 1 scene:step(1)",
      "16777216",
    },
    { "a texture", "lepida.texture.new { width = 16385, height = 16384 }", "16384" },
    { "a renderer's width", "lepida.renderer { width = 16385 }", "from 1 to 16384" },
    {
      "a renderer's total samples",
      "lepida.renderer { width = 16384, height = 16384, samples = 4 }",
      "at most 268435456, not 16384x16384x4",
    },
    { "segments", "lepida.mesh.plane { segments = 4097 }", "from 1 to 4096" },
    { "a box's triangles", "lepida.mesh.box { segments = 4096 }", "33554432" },
    { "curve keys", "lepida.curve(many(65537, function(i) return { i, 0 } end))", "65536" },
    {
      "effects in a stack",
      "lepida.material { effects = many(9, function() return lepida.effect.wobble() end) }",
      "can hold 8 at most, not 9",
    },
    {
      "nested choices",
      "local c = 1 for _ = 1, 4 do c = lepida.choice(many(1000, function() return c end)) end",
      "at most 65536 values",
    },
    {
      "a sparse table with a huge length",
      "local items = many(62, function(i) return ('[%.0f] = 1'):format(2 ^ (i - 1)) end)"
        .. "lepida.choice(load('return {' .. table.concat(items, ',') .. '}')())",
      support.is_luajit and "a number follows a nil in the list" -- it finds a shorter length
        or "a choice holds at most 65536 values, not 2305843009213693952",
    },
    { "a seek with endless emission", "swarm { rate = 1 } scene:seek(1e9)", SEEK },
    { "a seek with a long lifetime", "swarm {}:emit { lifetime = 1e8 } scene:seek(1e9)", SEEK },
    { "a seek with on_step", "scene:on_step(function() end) scene:seek(1e9)", SEEK },
    {
      "a seek within the step limit, but with too many particles",
      "swarm {}:emit { count = 5e5, lifetime = math.huge } scene:seek(6e4)",
      "1.1e+12 steps of single particles",
    },
    {
      "a seek with too many particles in ten swarms together",
      "for _ = 1, 10 do swarm {}:emit { count = 5e4, lifetime = 1e5 } end scene:seek(6e4)",
      SEEK,
    },
    { "a seek past a callback", "swarm { rate = 1e3 } scene:at(6e4, type) scene:seek(1e9)", SEEK },
    { "prewarming", "swarm { rate = 1, prewarm = 3e3 } scene.step_rate = 1e4 scene:step(0)", SEEK },
    { "a swarm that is added late", "scene:seek(1e9) swarm { rate = 1 } scene:hash()", SEEK },
    {
      "a swarm that a callback starts",
      "local s = swarm {} scene:at(5, function() s.rate = 1 end) scene:seek(1e9)",
      SEEK,
    },
  } do
    it(case[1], function()
      local status, _, errors = run_limited(case[2])
      assert.matches(case[3], errors, 1, true)
      assert.equal(1, status)
    end)
  end
end)

describe("a seek to the maximum time", function()
  it("costs nothing once emission has ended and all particles have died", function()
    local status, output = run_limited [[
      swarm { bursts = { { count = 10 } } }
      local brief = swarm { rate = 5, duration = 2 }
      scene:seek(1e9)
      io.write(scene.time, " ", brief.born)
    ]]
    assert.same({ 0, "1000000000 10" }, { status, output })
  end)

  it("leaves an edited scene unchanged when it is rejected", function()
    local scene = lepida.scene()
    local swarm = scene:add(lepida.particles { rate = 10 })
    scene:seek(1)
    swarm:emit { count = 3 }
    scene:at(2, type)
    local hash = scene:hash()
    raises(function()
      scene:seek(1e9)
    end, SEEK)
    assert.same({ 1, 13, hash }, { scene.time, swarm.count, scene:hash() })
  end)
end)

describe("parents", function()
  local function chain(length)
    local top = lepida.object()
    local bottom = top
    for _ = 2, length do
      bottom = lepida.object { parent = bottom }
    end
    return top, bottom
  end

  it("nest 256 deep, whichever end of the chain is extended", function()
    local top, bottom = chain(257)
    raises(function()
      lepida.object { parent = bottom }
    end, "parents nest at most 256 deep")
    raises(function()
      top.parent = lepida.object()
    end, "parents nest at most 256 deep")
    assert.is_nil(top.parent)
  end)

  it("count only their current children towards the depth limit", function()
    local top, bottom = chain(257)
    local siblings = { lepida.object { parent = bottom.parent }, bottom }
    siblings[3] = lepida.object { parent = bottom.parent }
    local above = lepida.object()
    for _, detached in ipairs { 2, 1 } do
      siblings[detached].parent = nil
      raises(function()
        top.parent = above
      end, "256 deep")
    end
    local keep = siblings[3].parent
    siblings[3]:close()
    top.parent = above
    assert.same({ above, true }, { top.parent, keep.visible })
  end)

  it("are not restored by a seek if later edits would make the chain too deep", function()
    local scene, above, top, leaf = lepida.scene(), lepida.object(), chain(200)
    scene:add(leaf)
    local _, bottom = chain(200)
    local middle = lepida.object { parent = above }
    top.parent = middle
    scene:at(1, function()
      middle.parent = nil
    end)
    scene:seek(2)
    above.parent = bottom
    scene:seek(0)
    assert.is_nil(middle.parent)
  end)

  it("cannot form a cycle", function()
    local top, bottom = chain(3)
    raises(function()
      top.parent = bottom
    end, "parent would make a cycle")
  end)
end)

it("a chain of references too deep for the C stack is traversed and freed", function()
  local status, output = run_limited [[
    local first = lepida.particles()
    local last, before = first, lepida.info().memory
    for _ = 1, 5000 do
      local next = lepida.particles()
      last.sub_emitters = { { particles = next } }
      last = next
    end
    io.write(select(2, pcall(function() last.parent = first end)):match "cycle")
    first, last = nil, nil
    collectgarbage()
    io.write(" ", tostring(lepida.info().memory <= before))
  ]]
  assert.same({ 0, "cycle true" }, { status, output })
end)

it("GLSL with thousands of unused functions that call each other is parsed quickly", function()
  local status, _, errors = run_limited [[
    local glsl = "void f0() {}" .. table.concat(many(20000, function(i)
      return ("void f%d() { f%d(); }\n"):format(i, i - 1)
    end)) .. "void deform(inout Vertex v) {} void shade(inout Surface s) {}"
    lepida.effect.define { name = "long", vertex = glsl, fragment = glsl }
  ]]
  assert.same({ 0, "" }, { status, errors })
end)
