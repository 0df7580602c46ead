local repl = require "repl_support"
local support = require "support"

describe("the REPL in a terminal", function()
  it("reads multi-line entries, edits UTF-8 by character, and restores the terminal", function()
    local folder = repl.folder()
    local terminal = repl.terminal(folder)
    terminal:type "function twice(x)\r"
    terminal:ends_with "...>"
    terminal:ask "return x .. x end"
    terminal:type 'twice "é蝶ü'
    terminal:press("Left", "BSpace", "End")
    terminal:ask('"', "éüéü")
    terminal:ask("error 'oops'", "oops")
    terminal:ask "scene.seed = 9"
    terminal:press "C-d"
    terminal:ends_with "before `return scene`:\nscene.seed = 9\nstatus 0\n icanon"
  end)

  it("saves the history of two REPLs under XDG_STATE_HOME after each entry", function()
    local folder = repl.folder()
    local first = repl.terminal(folder)
    local second = repl.terminal(folder)
    first:ask('"é \\\\" ..\r"one"', "é \\one")
    second:ask("6 * 7", "42")
    assert.matches("7", support.read(folder.path .. "/state/lepida/history"))
    local third = repl.terminal(folder)
    third:press("Up", "Up", "Enter")
    third:ends_with "\né \\one\nlepida>"
  end)

  it("says once that the history cannot be saved, and still recalls it", function()
    local folder = repl.folder()
    local terminal = repl.terminal(folder, "XDG_STATE_HOME=$PWD/scene.lua")
    terminal:ask("n = (n or 0) + 1; print(n)", "1")
    terminal:shows "The history cannot be saved"
    terminal:press("Up", "Enter")
    terminal:ends_with "print(n)\n2\nlepida>"
  end)

  it("completes globals, locals, fields, methods, nodes, options and enum values", function()
    local folder = repl.folder()
    local terminal = repl.terminal(folder)
    terminal:ask 'local butterflies = scene:find "swarm"'
    for _, case in ipairs {
      { "relo\t", "reload" },
      { "x = math.hu\t", "x = math.huge" },
      { "butt\t.sta\t.li\t", "butterflies.start.lifetime" },
      { "sce\t:ha\t", "scene:hash" },
      { 'scene:find("s\t).mat\t.eff\t[1].sp\t', 'scene:find("swarm").material.effects[1].speed' },
      { "scene:nodes()[1].dir\t:len\t", "scene:nodes()[1].direction:length" },
      { "butterflies.custom.p\t", "butterflies.custom.phase" },
      { 'butterflies.align = "c\t', 'butterflies.align = "camera"' },
      { "lepida.material { shad\t'ph\t", "lepida.material { shading = 'phong'" },
      { "lepida.particles { start = { li\t1", "lepida.particles { start = { lifetime = 1" },
      { "butterflies:emit { cou\t1", "butterflies:emit { count = 1" },
      { "os.exit(3).x\t.]\t)\t", "os.exit(3).x.])" },
    } do
      terminal:type(case[1])
      terminal:ends_with("\nlepida> " .. case[2])
      terminal:press "C-u"
    end
    terminal:type "butterflies.space = \t\t"
    terminal:ends_with '\n"local"  "world"\nlepida> butterflies.space = "'
  end)

  it("clears the entry that is being typed on Ctrl-C", function()
    local folder = repl.folder()
    local terminal = repl.terminal(folder)
    terminal:type "do\rscene.seed = 1"
    terminal:ends_with "...> scene.seed = 1"
    terminal:press "C-c"
    terminal:ends_with "\nlepida>"
    terminal:ask("scene:seek(1); return scene.seed", "3")
  end)

  it("stops endless loops and a long seek on Ctrl-C, with the scene intact", function()
    local folder = repl.folder()
    local terminal = repl.terminal(folder)
    terminal:ask "function spin() print(n); while true do end end"
    for n, loop in ipairs {
      "spin()",
      "while true do pcall(spin) end",
      "while true do xpcall(spin, function() end) end",
      "coroutine.wrap(function() while true do pcall(spin) end end)()",
      "while true do coroutine.resume(coroutine.create(spin)) end",
      "print(n); io.read(); spin()",
      "print(n); scene:seek(6e4)",
    } do
      terminal:type(("n = %d; %s\r"):format(n, loop))
      terminal:ends_with("\n" .. n)
      terminal:press "C-c"
      terminal:ends_with "interrupted\nlepida>"
    end
    local _, hash = repl.pipe(folder, "scene:seek(1)\nscene:hash()")
    terminal:ask("scene:seek(1); return scene:hash()", hash:match "%x+")
  end)
end)
