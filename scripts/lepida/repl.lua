-- `lepida repl`: reads Lua from a terminal or a pipe, and runs it while the scene plays.
local compat = require "lepida.compat"
local complete = require "lepida.repl.complete"
local filesystem = require "lepida.filesystem"
local interrupts = require "lepida.interrupts"
local layout = require "lepida.inspect.layout"
local lepida = require "lepida"
local session = require "lepida.repl.session"
local tables = require "lepida.tables"
local terminal = require "lepida.terminal"

local repl = {}

local IDLE_WAIT = 0.1 -- seconds between polls of the window and signals while nothing is drawn
local STATUS_INTERRUPTED = 130

---@return string?
local function history_path()
  local state, home = os.getenv "XDG_STATE_HOME", os.getenv "HOME"
  if filesystem.is_windows then
    state = os.getenv "LOCALAPPDATA"
  elseif not (state and filesystem.has_root(state)) then -- XDG says to ignore a relative path
    state = home and home .. "/.local/state"
  end
  return state and state .. "/lepida/history"
end

---@param text string
local function print_error(text)
  io.stdout:flush()
  io.stderr:write(text, "\n")
end

---@param current lepida.repl.Session
---@return integer status
local function run_piped(current)
  local status, lines, first_line = 0, {}, 1
  local unfinished_err
  while true do
    local line = io.read "l"
    if interrupts.take() then
      return STATUS_INTERRUPTED
    elseif not line then
      break
    end
    -- Windows editors and PowerShell may write a byte order mark, and end a line with CR LF.
    lines[#lines + 1] = line:gsub("^\xEF\xBB\xBF", ""):gsub("\r$", "")
    local text = table.concat(lines, "\n")
    local chunk, err, is_unfinished = current.scope:compile(text, "stdin", first_line)
    unfinished_err = is_unfinished and err
    if not is_unfinished then
      err = chunk and current:run(chunk, text) or err
      if err then
        local location = err:find "stdin:%d" and "" or ("stdin:%d: "):format(first_line)
        print_error(location .. err)
        status = 1
      end
      first_line, lines = first_line + #lines, {}
      io.stdout:flush()
      if interrupts.take() then
        return STATUS_INTERRUPTED
      end
    end
  end
  if unfinished_err then
    print_error(unfinished_err)
  end
  return unfinished_err and 1 or status
end

---@class lepida.repl.Prompt
---@field session lepida.repl.Session
---@field editor table
---@field pending string the earlier lines of an unfinished entry
---@field history_failed? boolean
local Prompt = {}
Prompt.__index = Prompt

---@return number? seconds until the next call, or nil to exit
function Prompt:idle()
  local current = self.session
  if not current.player.options.window then
    return IDLE_WAIT
  end
  local ok = current:frame()
  return not current.player.closed and (ok and 0 or IDLE_WAIT) or nil
end

---@param before_cursor string
function Prompt:complete(before_cursor)
  -- Pasted code may be indented with tabs.
  if not before_cursor:find "%S" then
    return self.editor:insert "  "
  end
  local text, variables = self.pending .. before_cursor, self.session.scope:variables()
  local ok, addition, candidates = pcall(complete.at_end_of, text, variables)
  if ok and addition ~= "" then
    self.editor:insert(addition)
  elseif ok and #candidates > 1 then
    for i, candidate in ipairs(candidates) do
      candidates[i] = candidate:gsub(" = $", "")
    end
    self.editor:print(layout.fill(candidates, terminal.columns(), "", "  "))
  end
end

---@return string|false|nil line false after Ctrl-C, and nil at the end of input
function Prompt:read()
  interrupts.take()
  local line = self.editor:read(self.pending == "" and "lepida> " or "   ...> ",
    function() return self:idle() end, function(before_cursor) self:complete(before_cursor) end)
  interrupts.take()
  return line
end

---@param line string
function Prompt:enter(line)
  local text = self.pending .. line:gsub("\n$", "")
  local chunk, err, is_unfinished = self.session.scope:compile(text, "prompt", 1)
  self.pending = is_unfinished and text .. "\n" or ""
  if is_unfinished then
    return
  end
  local history_err = text:find "%S" and self.editor:add_history(text)
  if history_err and not self.history_failed then
    self.history_failed = true
    self.editor:print("The history cannot be saved: " .. history_err)
  end
  err = chunk and self.session:run(chunk, text) or err
  if interrupts.take() then
    self.editor:print "" -- ends the line on which the terminal has echoed ^C
  end
  if err then
    self.editor:print(session.shorten_error(err, text))
  end
end

---@param current lepida.repl.Session
---@param editor table
---@return integer status
local function run_prompt(current, editor)
  local prompt = setmetatable({ session = current, editor = editor, pending = "" }, Prompt)
  local has_window = current.player.options.window
  local hint = has_window and "" or '\nThere is no window; snap "x.png" saves an image.'
  editor:print(("Lepida %s. Type help() for help.%s"):format(lepida.version, hint))
  for line in prompt.read, prompt do
    if line then
      prompt:enter(line)
    else
      prompt.pending = ""
    end
  end
  current:show_edits "-- To keep your edits, paste this before `return scene`:"
  return 0
end

---@param editor table?
---@return lepida.repl.Output
local function redirect_output(editor)
  if not editor then
    return { info = print, warn = print_error }
  end
  local function info(text)
    editor:print(text)
  end
  -- Print through the editor, which redraws any line that the user is typing.
  function _G.print(...) -- luacheck: ignore 122
    info(table.concat(tables.map({ ... }, tostring, select("#", ...)), "\t"))
  end
  return { info = info, warn = info }
end

---Call it while Ctrl-C is caught: see `interrupts.catching`.
---@param options lepida.PlayerOptions
---@return integer status
function repl.run(options)
  -- The editor stays open, because `print` uses it for as long as the Lua state lives.
  local editor = terminal.is_present() and terminal.editor(history_path()) or nil
  local output = redirect_output(editor)
  interrupts.watch_coroutines()
  lepida.on_warning(output.warn)
  options.window = editor ~= nil and (filesystem.is_windows or (os.getenv "DISPLAY" or "") ~= "")
  return compat.using(require("lepida.player").open(options), function(player)
    player.on_message = output.warn
    local current = session.new(player, output)
    return editor and run_prompt(current, editor) or run_piped(current)
  end)
end

return repl
