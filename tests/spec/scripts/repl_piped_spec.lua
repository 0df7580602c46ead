local lepida = require "lepida"
local repl = require "repl_support"
local support = require "support"

local function run(input, arguments)
  local folder = repl.folder()
  return repl.pipe(folder, input, arguments)
end

local function prints(input, expected)
  local status, output, errors = run(input)
  assert.same({ 0, expected, "" }, { status, output, errors })
end

describe("the REPL on a pipe", function()
  it("prints the values of expressions, and nothing else", function()
    prints("1 + 2\nx = 5\nx, nil, 'é'", "3\n5\tnil\té\n")
    prints("1 +\n2\nfor i = 1, 2 do\nprint(i)\nend", "3\n1\n2\n")
  end)

  it("continues after a failed line, reports its number, and exits with status 1", function()
    local status, output, errors = run 'x = 1\nscene.sede = 2\nx = = 2\nx = "a\nsnap(1)\nx\n'
    assert.same({ 1, "1\n" }, { status, output })
    assert.matches("^stdin:2: scene has no field 'sede'; did you mean 'seed'", errors)
    assert.matches("\nstdin:3: unexpected.*\nstdin:4: unfinished.*\nstdin:5: snap takes", errors)
  end)

  it("fails when the input ends inside a statement", function()
    local status, _, errors = run "if true then\n"
    assert.equal(1, status)
    assert.matches("'end' expected", errors)
  end)

  it("prints a traceback, and pretty-prints an error that is a table", function()
    local _, _, errors = run "function f() error 'no' end\n\nx = f()\nerror { code = 7 }\n"
    assert.equal("stdin:1: no\n  called from stdin:3\nstdin:4: error: { code = 7 }\n", errors)
  end)

  it("keeps a top-level local as one variable, which is not a global", function()
    prints([[
local n, none = 1; local function bump() n = n + 1 end
local k = 10
do local hidden = 1 end
n = n + k
bump()
n, none, hidden, _G.n
local n = "another"
bump()
n
]], "12\tnil\tnil\tnil\nanother\n")
  end)

  it("keeps a <const> local, which the compiler folds", function()
    support.only_on("lua5.4", "LuaJIT has no <const>")
    prints("local k <const> = 10\nk + 1, _G.k\n", "11\tnil\n")
  end)

  it("keeps the locals of an entry that ends in a semicolon", function()
    prints("local n = 4;\nn\n", "4\n")
  end)

  it("prints objects as their options, without the defaults", function()
    prints([[
lepida.material { color = "#ff8000", effects = { lepida.effect.flap { speed = 2 } } }.effects
lepida.gradient { { 0, "#000000" }, { 1, { 0.5, 0, 1 } } }
scene:nodes()[2]
local t = { 1, lepida.range(1, 2) }; t.t = t
t
]], [[
{ lepida.effect.flap { speed = 2 } }
lepida.gradient { { 0, "#000000" }, { 1, lepida.color(0.5, 0, 1) } }
lepida.object { position = { -2, 0, 0 }, mesh = <mesh of 12 triangles> }
{ 1, lepida.range(1, 2), t = <cycle> }
]])
  end)

  it("lists each field with its value, limits and help line", function()
    local status, output = run "scene.step_rate = 30\nhelp(scene)\nhelp(lepida.material)\nhelp"
    assert.equal(0, status)
    output = output:gsub("%s+", " ")
    assert.matches("step_rate = 30 [^[]+%[number from 1 to 10000; default 60%]", output)
    assert.matches("time = 0 (read-only)", output, 1, true)
    assert.matches('"lambert" | "phong" | "unlit"', output, 1, true)
    assert.matches("edits()", output, 1, true)
  end)

  it("prints and describes everything in the module", function()
    local status, _, errors = run [[
function visit(t)
  for _, v in pairs(t) do help(v); if type(v) == "table" then visit(v) end end
end
visit(lepida)
for _, name in ipairs(lepida.describe()) do help(name) end
local m = lepida.material {}; m:close()
help(m), m, lepida, _G, scene:nodes(), lepida.renderer { width = 1, height = 1 }
]]
    assert.same({ 0, "" }, { status, errors })
  end)

  it("snaps the scene that was assigned to `scene`, with no script and no display", function()
    local folder = repl.folder()
    local input = 'local scene = lepida.scene { background = "#ff8000" }\nscene = 1\nsnap "x.png"'
    local _, _, errors = repl.pipe(folder, input .. "\nreload()", "")
    assert.matches("must be a lepida.scene, not 1\n.*no script to reload", errors)
    assert.same({ 255, 128, 0, 255 }, { lepida.texture.load(folder.path .. "/x.png"):pixel(5, 5) })
  end)

  it("reloads at the same time, keeps the scene if that fails, and shows lost edits", function()
    local _, output, errors = run [[
function save(text) local f = io.open("scene.lua", "w"); f:write(text); f:close() end
scene:seek(2); scene.seed = 8
save "error 'broken'"; reload()
scene.seed
save "return require('lepida').scene { seed = 5 }"; reload()
scene.seed, scene.time
edits()
scene.seed = 6
save "return require('lepida').scene { seed = 6 }"; reload()
]]
    assert.equal(("8\n5\t%s\n-- Nothing has been changed.\n"):format(2.0), output)
    assert.matches("scene.lua:1: broken.*the edits were:\nscene.seed = 8\n", errors)
    assert.not_matches("seed = 6", errors)
  end)

  it("rebinds variables after a reload, and lists those that it cannot", function()
    local _, output, errors = run [[
local flap = scene:find("swarm").material.effects[1]
sun, extra = scene:nodes()[1], scene:add(lepida.object {})
reload()
flap.speed = 7; sun.intensity = 2
scene:find("swarm").material.effects[1].speed, scene:nodes()[1].intensity
]]
    assert.equal(("%s\t%s\n"):format(7.0, 2.0), output)
    assert.matches("No longer in the scene: extra\n", errors)
  end)

  it("ends with status 130 on an interrupt", function()
    local folder = repl.folder()
    support.write(folder.path .. "/input",
      'io.open("busy", "w"):close(); while true do end\nprint "more"\n')
    local status, output = support.shell(("cd %s && %s <input"):format(support.quote(folder.path),
      support.interrupted_after("test -e busy", repl.command "scene.lua")))
    assert.same({ 130, "" }, { status, output })
  end)
end)

describe("curves, ranges and choices", function()
  it("read back what they were given", function()
    local curve = lepida.curve { { 0, 1 }, { 2, 3, in_slope = 4 }, wrap = "loop" }
    assert.same({ { 0, 1 }, { 2, 3, in_slope = 4 } }, curve.keys)
    assert.same({ "smooth", "loop" }, { curve.interpolation, curve.wrap })
    assert.same({ 1, 2 }, lepida.range(1, 2).values)
    assert.equal(curve, lepida.choice({ 5, curve }).values[2])
    support.raises(function() curve.wrap = "clamp" end, "immutable")
  end)
end)
