-- Runs `lepida repl` for the specs: through a pipe, or in a terminal of a private tmux server.
local assert = require "luassert"
local support = require "support"

local repl = {}

local quote = support.quote
local TIMEOUT_SECONDS = 60

repl.script = [[
local lepida = require "lepida"
local scene = lepida.scene { seed = 3, background = "#203040" }
scene.camera = lepida.camera { position = { 0, 3, 6 }, target = { 0, 0, 0 } }
scene:add(lepida.light.sun { direction = { -0.3, -1, -0.5 } })
scene:add(lepida.object { mesh = lepida.mesh.box {}, position = { -2, 0, 0 } })
scene:add(lepida.object { mesh = lepida.mesh.torus {}, position = { 2, 0, 0 }, scale = 0.5 })
scene:add(lepida.particles {
  name = "swarm",
  rate = 20,
  material = lepida.material { two_sided = true, effects = { lepida.effect.flap { speed = 5 } } },
  shape = lepida.shape.sphere { radius = 1 },
  start = { size = 0.4, speed = 1 },
  custom = { phase = function(_, random) return 6 * random() end },
  forces = { lepida.force.noise {}, lepida.force.drag {}, lepida.force.gravity {} },
})
return scene
]]

-- Creates a temporary folder that holds scene.lua.
function repl.folder()
  local folder = support.folder()
  support.write(folder.path .. "/scene.lua", repl.script)
  return folder
end

function repl.command(arguments)
  return quote(support.module_folder .. "/lepida") .. " repl --size 96x64 --samples 1 " .. arguments
end

-- Pipes input to the REPL, and returns its exit status, stdout and stderr.
function repl.pipe(folder, input, arguments)
  support.write(folder.path .. "/input", input)
  local line = "cd %s && XDG_STATE_HOME=$PWD/state timeout 120 %s <input"
  return support.shell(line:format(quote(folder.path), repl.command(arguments or "scene.lua")))
end

function repl.wait(condition, describe)
  local deadline = os.time() + TIMEOUT_SECONDS
  while not condition() do
    assert(os.time() < deadline, describe())
    os.execute "sleep 0.02"
  end
end

local Terminal = {}
Terminal.__index = Terminal

function Terminal:tmux(...)
  local words = {}
  for i, word in ipairs { ... } do
    words[i] = quote(word)
  end
  local line = "env -u TMUX tmux -u -f /dev/null -S %s %s"
  local status, output, errors = support.shell(line:format(self.socket, table.concat(words, " ")))
  assert(status == 0, errors)
  return output
end

-- Returns the screen and its scrollback, without trailing white space.
function Terminal:screen()
  return (self:tmux("capture-pane", "-p", "-J", "-S", "-"):gsub(" +\n", "\n"):gsub("%s+$", ""))
end

local function wait_for(terminal, text, is_at_end)
  repl.wait(function()
    local screen = terminal:screen()
    return is_at_end and screen:sub(-#text) == text or not is_at_end and screen:find(text, 1, true)
  end, function()
    return ("waited for %q, but the screen has:\n%s"):format(text, terminal:screen())
  end)
end

function Terminal:shows(text)
  wait_for(self, text, false)
end

function Terminal:ends_with(text)
  wait_for(self, text, true)
end

function Terminal:type(text)
  self:tmux("send-keys", "-l", "--", text)
end

function Terminal:press(...)
  self:tmux("send-keys", ...)
end

-- Types a line, and waits for its answer and the next prompt.
function Terminal:ask(line, answer)
  self:type(line .. "\r")
  self:ends_with((answer and "\n" .. answer or line) .. "\nlepida>")
end

function Terminal:close()
  self:tmux "kill-server"
end

-- `environment` is shell text, such as "XDG_STATE_HOME=/x".
function repl.terminal(folder, environment)
  support.not_on_windows "it needs a terminal"
  local _, socket = support.shell("mktemp -u -p " .. quote(folder.path))
  local terminal = setmetatable({ socket = quote(socket:match "[^\n]*") }, Terminal)
  -- The shell survives Ctrl-C, so that it can print the exit status.
  local line = "trap : INT; XDG_STATE_HOME=$PWD/state EDITRC=/dev/null LC_ALL=C %s %s; "
    .. "echo status $?; stty -a | grep -o ' -\\?icanon'; read _"
  line = line:format(environment or "", repl.command "scene.lua")
  terminal:tmux("new-session", "-d", "-x", "80", "-y", "24", "-c", folder.path, "sh", "-c", line)
  support.closing(terminal):ends_with "lepida>"
  return terminal
end

return repl
