-- The prompt's hold on a player: its commands, its variables, and running what is typed.
local edits = require "lepida.repl.edits"
local help = require "lepida.repl.help"
local lepida = require "lepida"
local problems = require "lepida.problems"
local patch = require "lepida.repl.patch"
local places = require "lepida.repl.places"
local scope = require "lepida.repl.scope"
local show = require "lepida.repl.show"
local terminal = require "lepida.terminal"
local values = require "lepida.repl.values"

local session = {}

---@class lepida.repl.Voice
---@field say fun(text: string) for results
---@field warn fun(text: string) for errors and notices

---@class lepida.repl.Session
---@field player lepida.Player
---@field options table the player's
---@field voice lepida.repl.Voice
---@field edits lepida.repl.Edits
---@field scope lepida.repl.Scope
---@field frame_problem? string what stopped the last frame
local Session = {}
Session.__index = Session

local DEEPEST_CALLER = 16

---@return integer
local function columns()
  return math.min(terminal.columns(), 100)
end

---A message handler, which adds the user's own functions that led to the error.
---@param problem any
---@return string
local function explain(problem)
  local text = type(problem) == "string" and problem or "error: " .. show.full(problem, columns())
  text = problems.describe(text)
  local previous
  for level = 2, DEEPEST_CALLER do
    local frame = debug.getinfo(level, "Slf")
    if not frame or frame.func == Session.run or frame.func == Session.frame then
      break
    elseif frame.currentline > 0 and not frame.source:find "^=lepida/" then
      local place = ("%s:%d"):format(frame.short_src, frame.currentline)
      if previous and place ~= previous then
        text = ("%s\n  called from %s"):format(text, place)
      end
      previous = place
    end
  end
  return text
end

---Points the variables that held parts of the old scene at the same parts of the new one.
---@param old_places table<any, lepida.repl.Place>
function Session:rebind(old_places)
  local successors, orphans = {}, {}
  for value, place in pairs(places.now(self.player.scene)) do
    successors[place.path] = value
  end
  for name, value in pairs(self.scope:variables()) do
    local place = values.is_record(value) and name ~= "scene" and old_places[value]
    if place and successors[place.path] then
      self.scope:set(name, successors[place.path])
    elseif place then
      orphans[name] = true
    end
  end
  if next(orphans) then
    self.voice.warn("No longer in the scene: " .. table.concat(values.keys(orphans), ", "))
  end
end

---Reloads, and shows the edits that this has undone. The player closes the old scene, so all that
---is wanted of it is taken first.
---@param reload fun(player: lepida.Player): true?, string?
---@return true?
---@return string? problem
function Session:reload(reload)
  local old, lua = self.player.scene, patch.write(self.edits)
  local fingerprint = lua and show.fingerprint(old)
  local old_places = values.kind(old) == "scene" and places.now(old) or {}
  local ok, problem = reload(self.player)
  if ok then
    self.edits = edits.new(self.player.scene)
    -- They may have just been pasted into the script.
    if lua and fingerprint ~= show.fingerprint(self.player.scene) then
      self.voice.warn("-- Before the reload, the edits were:\n" .. lua)
    end
    self:rebind(old_places)
  end
  return ok, problem
end

---@param title string
function Session:show_edits(title)
  local lua = patch.write(self.edits)
  if lua then
    self.voice.warn(title .. "\n" .. lua)
  end
end

---@param scene any
function Session:set_scene(scene)
  if values.kind(scene) ~= "scene" then
    error(("`scene` must be a lepida.scene, not %s"):format(show.brief(scene, 40)), 0)
  end
  if scene ~= self.player.scene then
    self:show_edits "-- The scene before this one had these edits:"
    self.player.scene, self.edits = scene, edits.new(scene)
  end
end

---@param self lepida.repl.Session
---@return table<string, any>
local function make_commands(self)
  local commands, player, say = { lepida = lepida }, self.player, self.voice.say
  function commands.help(...)
    say(select("#", ...) == 0 and help.overview or help.about(..., columns()))
  end
  function commands.edits()
    say(patch.write(self.edits) or "-- Nothing has been changed.")
  end
  function commands.pause()
    player.paused = true
  end
  function commands.play()
    player.paused = false
    if not self.options.window then
      self.voice.warn "With no window, only scene:step(dt) and scene:seek(t) move the clock."
    end
  end
  function commands.reload()
    if not self.options.scene then
      error("there is no script to reload; start with `lepida repl SCENE.lua`", 0)
    end
    local ok, problem = player:reload()
    if not ok then
      error(problem, 0)
    end
  end
  function commands.snap(path)
    if type(path) ~= "string" then
      error('snap takes the path of a picture, as in snap "x.png"', 0)
    end
    player:snap(path)
  end
  return commands
end

---@param player lepida.Player
---@param options table
---@param voice lepida.repl.Voice
---@return lepida.repl.Session
function session.new(player, options, voice)
  local self = setmetatable({ player = player, options = options, voice = voice }, Session)
  self.edits = edits.new(player.scene)
  -- A save reloads through here too, inside `frame`.
  local reload = player.reload
  player.reload = function()
    return self:reload(reload)
  end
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

---@param results table from `table.pack`
function Session:print_values(results)
  local texts, separator = {}, "\t"
  for i = 1, results.n do
    texts[i] = show.full(results[i], columns())
    separator = texts[i]:find "\n" and "\n" or separator
  end
  if texts[1] then
    self.voice.say(table.concat(texts, separator))
  end
end

---Runs an entry, and prints its values.
---@param chunk function
---@param text string its source
---@return string? problem
function Session:run(chunk, text)
  lepida.on_edit(function(owner, field)
    self.edits:note_assignment(owner, field)
  end)
  local ok, problem = xpcall(function()
    local results = table.pack(chunk())
    if text:match "^%s*(%S*)%s*$" == "help" and type(results[1]) == "function" then
      return results[1]()
    end
    self:print_values(results)
  end, explain)
  lepida.on_edit(nil)
  self.edits:note_entry(ok and text or "")
  return not ok and problem or nil
end

---Draws a frame. One that fails pauses the scene, and says why once.
---@return boolean ok
function Session:frame()
  local ok, problem = xpcall(self.player.frame, explain, self.player)
  if not ok and (problem ~= self.frame_problem or not self.player.paused) then
    self.player.paused = true
    self.voice.warn(problem .. "\nThe scene is paused; play() goes on.")
  end
  self.frame_problem = not ok and problem or nil
  return ok
end

return session
