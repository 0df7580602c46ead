-- `lepida repl`: reads entries from a terminal or a pipe, while the scene plays.
local complete = require "lepida.repl.complete"
local layout = require "lepida.repl.layout"
local lepida = require "lepida"
local session = require "lepida.repl.session"
local terminal = require "lepida.terminal"

local repl = {}

-- Seconds between looks at the window and the signals, while there is nothing to draw.
local REST = 0.1
local STATUS_INTERRUPTED = 130

---@return string?
local function history_path()
  local state, home = os.getenv "XDG_STATE_HOME", os.getenv "HOME"
  -- The XDG specification says to ignore a relative path.
  if not (state and state:find "^/") then
    state = home and home .. "/.local/state"
  end
  return state and state .. "/lepida/history"
end

---Makes Ctrl-C stop the user's Lua, until the result is closed.
---@return table
local function catch_interrupts()
  for _, name in ipairs { "create", "wrap" } do
    local make = coroutine[name]
    coroutine[name] = function(body) -- luacheck: ignore 122
      if type(body) ~= "function" then
        error(("bad argument #1 to '%s' (function expected, got %s)"):format(name, type(body)), 2)
      end
      return make(function(...)
        terminal.watch_coroutine()
        return body(...)
      end)
    end
  end
  terminal.catch_interrupts(true)
  return setmetatable({}, {
    __close = function()
      terminal.catch_interrupts(false)
    end,
  })
end

---@param text string
local function complain(text)
  io.stdout:flush()
  io.stderr:write(text, "\n")
end

---@param current lepida.repl.Session
---@return integer status
local function run_piped(current)
  local status, lines, first_line = 0, {}, 1
  local unfinished
  while true do
    local line = io.read "l"
    if terminal.withdraw_interrupt() then
      return STATUS_INTERRUPTED
    elseif not line then
      break
    end
    lines[#lines + 1] = line
    local text = table.concat(lines, "\n")
    local chunk, problem, is_unfinished = current.scope:compile(text, "stdin", first_line)
    unfinished = is_unfinished and problem
    if not is_unfinished then
      problem = chunk and current:run(chunk, text) or problem
      if problem then
        local place = problem:find "stdin:%d" and "" or ("stdin:%d: "):format(first_line)
        complain(place .. problem)
        status = 1
      end
      first_line, lines = first_line + #lines, {}
      io.stdout:flush()
      if terminal.withdraw_interrupt() then
        return STATUS_INTERRUPTED
      end
    end
  end
  if unfinished then
    complain(unfinished)
  end
  return unfinished and 1 or status
end

---@class lepida.repl.Prompt
---@field session lepida.repl.Session
---@field editor table
---@field earlier string the lines of the entry so far
---@field history_failed? boolean
local Prompt = {}
Prompt.__index = Prompt

---@return number? seconds until it should be called again, or nil to leave
function Prompt:idle()
  local current = self.session
  if not current.options.window then
    return REST
  end
  local ok = current:frame()
  return not current.player.closed and (ok and 0 or REST) or nil
end

---@param before_cursor string
function Prompt:complete(before_cursor)
  -- Pasted code may be indented with tabs.
  if not before_cursor:find "%S" then
    return self.editor:insert "  "
  end
  local text, variables = self.earlier .. before_cursor, self.session.scope:variables()
  local ok, addition, candidates = pcall(complete.at_end_of, text, variables)
  if ok and addition ~= "" then
    self.editor:insert(addition)
  elseif ok and #candidates > 1 then
    for i, candidate in ipairs(candidates) do
      candidates[i] = candidate:gsub(" = $", "")
    end
    self.editor:say(layout.fill(candidates, terminal.columns(), "", "  "))
  end
end

---@return string|false|nil line false after Ctrl-C, and nil at the end
function Prompt:read()
  terminal.withdraw_interrupt()
  local line = self.editor:read(self.earlier == "" and "lepida> " or "   ...> ", function()
    return self:idle()
  end, function(before_cursor)
    self:complete(before_cursor)
  end)
  terminal.withdraw_interrupt()
  return line
end

---@param text string
function Prompt:remember(text)
  local problem = text:find "%S" and self.editor:remember(text)
  if problem and not self.history_failed then
    self.history_failed = true
    self.editor:say("The history cannot be saved: " .. problem)
  end
end

---@param line string
function Prompt:enter(line)
  local text = self.earlier .. line:gsub("\n$", "")
  local chunk, problem, is_unfinished = self.session.scope:compile(text, "prompt", 1)
  self.earlier = is_unfinished and text .. "\n" or ""
  if is_unfinished then
    return
  end
  self:remember(text)
  problem = chunk and self.session:run(chunk, text) or problem
  if terminal.withdraw_interrupt() then
    self.editor:say "" -- ends the line on which the terminal has echoed ^C
  end
  if problem then
    -- An entry of one line needs no pointing at.
    problem = text:find "\n" and problem or problem:gsub("^prompt:1: ", "")
    self.editor:say((problem:gsub("\n  called from prompt:1$", "")))
  end
end

---@param current lepida.repl.Session
---@param editor table
---@return integer status
local function run_prompt(current, editor)
  local prompt = setmetatable({ session = current, editor = editor, earlier = "" }, Prompt)
  local hint = current.options.window and "" or '\nWith no window, snap "x.png" draws the scene.'
  editor:say(("Lepida %s. Type help() for help.%s"):format(lepida.version, hint))
  for line in prompt.read, prompt do
    if line then
      prompt:enter(line)
    else
      prompt.earlier = ""
    end
  end
  current:show_edits "-- To keep your edits, paste this before `return scene`:"
  return 0
end

---@param editor table?
---@return lepida.repl.Voice
local function take_output(editor)
  if not editor then
    return { say = print, warn = complain }
  end
  local function say(text)
    editor:say(text)
  end
  -- A script may print in the middle of a line that is being typed.
  function _G.print(...) -- luacheck: ignore 122
    local texts = table.pack(...)
    for i = 1, texts.n do
      texts[i] = tostring(texts[i])
    end
    say(table.concat(texts, "\t"))
  end
  return { say = say, warn = say }
end

---@param options { scene: string?, data: string, time: number, size: integer[], samples: integer }
---@return integer status
function repl.run(options)
  -- Not closed here: `print` goes through it for as long as the Lua state lasts.
  local editor = terminal.is_present() and terminal.editor(history_path()) or nil
  local voice = take_output(editor)
  local _ <close> = catch_interrupts()
  lepida.on_warning(voice.warn)
  local player_options = { window = editor ~= nil and (os.getenv "DISPLAY" or "") ~= "" }
  for name, value in pairs(options) do
    player_options[name] = value
  end
  local player <close> = require("lepida.player").open(player_options)
  player.on_message = voice.warn
  local current = session.new(player, player_options, voice)
  return editor and run_prompt(current, editor) or run_piped(current)
end

return repl
