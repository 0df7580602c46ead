local repl = require "repl_support"
local support = require "support"

local function screenshot(format)
  local line = "timeout 30 import -window root -crop 96x64+%s +repage -format %s info:"
  local _, info = support.shell "timeout 30 xdotool search --sync --name Lepida getwindowgeometry"
  local x, y = info:match "Position: (%d+),(%d+)"
  local _, output = support.shell(line:format(x .. "+" .. y, support.quote(format)))
  return output
end

local function wait_for_screen(format, is_wanted)
  repl.wait(function()
    return is_wanted(screenshot(format))
  end, function()
    return "the window still shows " .. screenshot(format)
  end)
end

describe("the REPL with a window", function()
  it("animates while a line is half typed, shows edits, and pauses and plays", function()
    local folder = repl.folder()
    local terminal = repl.terminal(folder)
    terminal:type 'scene.background = "#ff'
    local seen, count = {}, 0
    wait_for_screen("%#", function(signature)
      count = count + (seen[signature] and 0 or 1)
      seen[signature] = true
      return count >= 3
    end)
    terminal:ask '0000"; pause(); t = scene.time'
    wait_for_screen("%[hex:p{1,1}]", function(color) return color:find "^FF+00+$" end)
    terminal:ask("t > 0 and scene.time == t", "true")
    terminal:ask "hook = scene:at(t + 0.1, function() print 'played' end)"
    terminal:type "play()\r"
    terminal:shows "\nplayed\n"
  end)

  it("prints above the line that is being typed, and survives a frame that never ends", function()
    local folder = repl.folder()
    local terminal = repl.terminal(folder)
    terminal:ask "hook = scene:on_step(function() if io.open 'go' then stuck() end end)"
    terminal:ask "function stuck() print 'stuck'; while true do end end"
    local long = "x = " .. ("1234567890"):rep(9)
    terminal:type(long)
    terminal:ends_with(long)
    support.write(folder.path .. "/go", "")
    terminal:ends_with("while true do end end\nstuck\nlepida> " .. long)
    terminal:press "C-c"
    terminal:shows "interrupted"
    terminal:ends_with "\nlepida>"
    terminal:ask("hook:cancel(); return scene.seed", "3")
  end)

  it("reloads on a save, and prints the edits when the window is closed", function()
    local folder = repl.folder()
    local terminal = repl.terminal(folder)
    support.write(folder.path .. "/scene.lua", (repl.script:gsub("#203040", "#00ff00")))
    wait_for_screen("%[hex:p{1,1}]", function(color) return color:find "^00+FF+00+$" end)
    terminal:ask("scene.background", '"#00ff00"')
    terminal:ask "scene.seed = 4"
    support.shell "timeout 30 xdotool search --name Lepida windowfocus --sync key Escape"
    terminal:ends_with "`return scene`:\nscene.seed = 4\nstatus 0\n icanon"
  end)
end)
