-- `lepida run` and the REPL, with scripts that never return.
local support = require "support"

local quote = support.quote

local function script(body)
  return ([[
    local scene = require("lepida").scene {}
    local function say(text) print(text) io.flush() end
    local function spin() say "stuck" while true do end end
    %s
    return scene
  ]]):format(body)
end

-- Only the player's frames, and not the seek of a reload, run with the controls active.
local WHILE_PLAYING = [[
  scene:on_step(function()
    if require("lepida.player.controls").active then %s end
  end)]]
local GOOD = script(WHILE_PLAYING:format "if not SAID then SAID = true say 'playing' end")

local Run = {}
Run.__index = Run

-- `command` is a shell command line, in which $0 is `lepida`.
local function start(text, command)
  local run = setmetatable({ folder = support.folder() }, Run)
  run:save(text)
  local line = ("cd %s && timeout -k 5 60 sh -c %s %s 2>&1"):format(quote(run.folder.path),
    quote("echo $$; exec " .. (command or '"$0" run scene.lua --size 64x64')),
    quote(support.module_folder .. "/lepida"))
  run.pipe, run.finish = support.start(line)
  run.pid = run.pipe:read "l"
  return support.closing(run)
end

function Run:save(text)
  support.write(self.folder.path .. "/draft", text)
  support.replace(self.folder.path .. "/draft", self.folder.path .. "/scene.lua")
end

function Run:await(pattern)
  repeat
    local line = assert(self.pipe:read "l", "it ended without saying " .. pattern)
  until line:find(pattern)
end

function Run:close()
  support.shell("kill " .. self.pid)
  self.finish()
end

describe("the next save", function()
  for name, body in pairs {
    ["a reload"] = "spin()",
    ["a callback"] = WHILE_PLAYING:format "spin()",
    ["a coroutine that catches errors"] =
      "coroutine.wrap(function() while true do pcall(spin) end end)()",
  } do
    it("recovers from an endless loop in " .. name, function()
      local run = start(script [[scene:at(0.01, function() say "ready" end)]])
      run:await "ready"
      run:save(script(body))
      run:await "stuck"
      run:save(GOOD)
      run:await "scene.lua:%d: stopped here"
      run:await "playing"
    end)
  end

  it("recovers from an endless loop in the first load", function()
    local run = start(script "spin()")
    run:await "stuck"
    run:save(GOOD)
    run:await "playing"
  end)

  it("recovers the REPL", function()
    support.not_on_windows "it needs a terminal"
    local run = start(GOOD, [[script -qec "'$0' repl scene.lua --size 64x64" /dev/null ]]
      .. [[0<>"$(mkfifo keys && echo keys)"]])
    run:await "playing"
    run:save(script "spin()")
    run:await "stuck"
    run:save(script [[say "loaded"]])
    run:await "loaded"
  end)
end)

describe("a slow script", function()
  it("loads, and runs without a hook", function()
    local run = start(script [[
      local start = require("lepida").now()
      repeat until require("lepida").now() > start + 1.3
      say("hook: " .. tostring(debug.gethook()))]])
    assert.equal("hook: nil", run.pipe:read "l")
  end)
end)
