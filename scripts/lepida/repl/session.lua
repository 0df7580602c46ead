-- A REPL session: its commands and variables, and the evaluation of entries against a player.
local compat = require "lepida.compat"
local edit_log = require "lepida.repl.edit_log"
local edit_writer = require "lepida.repl.edit_writer"
local errors = require "lepida.errors"
local help = require "lepida.repl.help"
local inspect = require "lepida.inspect"
local lepida = require "lepida"
local object_paths = require "lepida.repl.object_paths"
local scope = require "lepida.repl.scope"
local tables = require "lepida.tables"
local terminal = require "lepida.terminal"
local values = require "lepida.inspect.values"

local session = {}

---@class lepida.repl.Output
---@field info fun(text: string) for results
---@field warn fun(text: string) for errors and notices
---@field overview? string what `help()` prints, if not the terminal's

---@class lepida.repl.Session
---@field player lepida.Player
---@field output lepida.repl.Output
---@field edits lepida.repl.EditLog
---@field scope lepida.repl.Scope
---@field frame_error? string the error that stopped the last frame
local Session = {}
Session.__index = Session

local MAX_TRACEBACK_LEVEL = 16

---@return integer
local function columns()
  return math.min(terminal.columns(), 100)
end

---A message handler that appends a traceback of the user's own functions.
---@param err any
---@return string
local function add_traceback(err)
  local text = type(err) == "string" and err or "error: " .. inspect.full(err, columns())
  text = errors.message(text)
  local previous
  for level = 2, MAX_TRACEBACK_LEVEL do
    local frame = debug.getinfo(level, "Slf")
    if not frame or frame.func == Session.run or frame.func == Session.frame then
      break
    elseif frame.currentline > 0 and not frame.source:find "^=lepida/" then
      local location = ("%s:%d"):format(frame.short_src, frame.currentline)
      if previous and location ~= previous then
        text = ("%s\n  called from %s"):format(text, location)
      end
      previous = location
    end
  end
  return text
end

---Rebinds each variable that held an object of the old scene to the one at the same path now.
---@param old_paths lepida.repl.Paths
function Session:rebind(old_paths)
  local by_path, missing = {}, {}
  for value, entry in pairs(object_paths.current(self.player.scene)) do
    by_path[entry.path] = value
  end
  for name, value in pairs(self.scope:variables()) do
    local entry = values.is_record(value) and name ~= "scene" and old_paths[value]
    if entry and by_path[entry.path] then
      self.scope:set(name, by_path[entry.path])
    elseif entry then
      missing[name] = true
    end
  end
  if next(missing) then
    self.output.warn("No longer in the scene: " .. table.concat(tables.keys(missing), ", "))
  end
end

---Reloads, and prints the edits that the reload discarded. The player closes the old scene, so
---everything needed from it is read first.
---@param reload fun(player: lepida.Player): true?, string?
---@return true?
---@return string? err
function Session:reload(reload)
  local old, source = self.player.scene, edit_writer.write(self.edits)
  local fingerprint = source and inspect.fingerprint(old)
  local old_paths = values.kind(old) == "scene" and object_paths.current(old) or {}
  local ok, err = reload(self.player)
  if ok then
    self.edits = edit_log.new(self.player.scene)
    -- The edits are not lost if the user has just pasted them into the script.
    if source and fingerprint ~= inspect.fingerprint(self.player.scene) then
      self.output.warn("-- Before the reload, the edits were:\n" .. source)
    end
    self:rebind(old_paths)
  end
  return ok, err
end

---@param title string
function Session:show_edits(title)
  local source = edit_writer.write(self.edits)
  if source then
    self.output.warn(title .. "\n" .. source)
  end
end

---@param scene any
function Session:set_scene(scene)
  if values.kind(scene) ~= "scene" then
    errors.raise("`scene` must be a lepida.scene, not %s", inspect.brief(scene, 40))
  end
  if scene ~= self.player.scene then
    self:show_edits "-- The previous scene had these edits:"
    self.player.scene, self.edits = scene, edit_log.new(scene)
  end
end

---@param self lepida.repl.Session
---@return table<string, any>
local function make_commands(self)
  local commands, player, info = { lepida = lepida }, self.player, self.output.info
  function commands.help(...)
    local overview = self.output.overview or help.overview
    info(select("#", ...) == 0 and overview or help.about(..., columns()))
  end
  function commands.edits()
    info(edit_writer.write(self.edits) or "-- Nothing has been changed.")
  end
  function commands.pause()
    player.paused = true
  end
  function commands.play()
    player.paused = false
    if not player.options.window then
      self.output.warn "Without a window, only scene:step(dt) and scene:seek(t) change the time."
    end
  end
  function commands.reload()
    if not player.options.scene then
      errors.raise "there is no script to reload; start with `lepida repl SCENE.lua`"
    end
    local ok, err = player:reload()
    if not ok then
      error(err, 0)
    end
  end
  function commands.snap(path)
    if type(path) ~= "string" then
      errors.raise 'snap takes the path of an image, as in snap "x.png"'
    end
    player:snap(path)
  end
  return commands
end

---@param player lepida.Player
---@param output lepida.repl.Output
---@return lepida.repl.Session
function session.new(player, output)
  local self = setmetatable({ player = player, output = output }, Session)
  self.edits = edit_log.new(player.scene)
  -- Wrap the player's method, so that a reload triggered by a save also goes through the session.
  local reload = player.reload
  player.reload = function() return self:reload(reload) end
  local function set_scene(scene)
    self:set_scene(scene)
  end
  local globals = setmetatable(make_commands(self), {
    __index = function(_, name)
      return name == "scene" and player.scene or _G[name]
    end,
    __newindex = function(globals, name, value)
      if name == "scene" then
        return set_scene(value)
      end
      rawset(globals, name, value)
    end,
  })
  self.scope = scope.new(globals, { scene = set_scene })
  return self
end

---Runs an entry, logs its edits, and prints its results.
---@param chunk function
---@param text string its source
---@return string? err
function Session:run(chunk, text)
  lepida.on_edit(function(owner, field) self.edits:log_assignment(owner, field) end)
  local ok, err = xpcall(function()
    local results = compat.pack(chunk())
    if text:match "^%s*(%S*)%s*$" == "help" and type(results[1]) == "function" then
      return results[1]()
    end
    local function format(value) return inspect.full(value, columns()) end
    local texts = tables.map(results, format, results.n)
    if texts[1] then
      self.output.info(table.concat(texts, table.concat(texts):find "\n" and "\n" or "\t"))
    end
  end, add_traceback)
  lepida.on_edit(nil)
  self.edits:log_entry(ok and text or "")
  return not ok and err or nil
end

---Removes the position from an error in a one-line entry at a prompt, to which it adds nothing.
---@param err string
---@param text string the entry
---@return string
function session.shorten_error(err, text)
  err = text:find "\n" and err or err:gsub("^prompt:1: ", "")
  return (err:gsub("\n  called from prompt:1$", ""))
end

---Runs one frame of the player. If it fails, pauses the scene and reports the error once.
---@return boolean ok
function Session:frame()
  local ok, err = xpcall(self.player.frame, add_traceback, self.player)
  if not ok and (err ~= self.frame_error or not self.player.paused) then
    self.player.paused = true
    self.output.warn(err .. "\nThe scene is paused; play() resumes it.")
  end
  self.frame_error = not ok and err or nil
  return ok
end

return session
