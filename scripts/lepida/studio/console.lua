-- The studio's REPL: a session of `lepida repl`, whose player is the studio.
local complete = require "lepida.repl.complete"
local errors = require "lepida.errors"
local help = require "lepida.repl.help"
local session = require "lepida.repl.session"

local console = {}

local OVERVIEW = help.overview:gsub("\n  snap.*", "\nTab completes.")

---@class lepida.studio.Console
---@field session lepida.repl.Session
---@field player table what the session takes for a lepida.Player
---@field results string[] of the entry that is running
---@field wants_reload? boolean
local Console = {}
Console.__index = Console

---@param scene lepida.Scene
---@return lepida.studio.Console
function console.new(scene)
  local self = setmetatable({ results = {} }, Console)
  self.player = { scene = scene, options = { window = true, scene = "script" } }
  self.session = session.new(self.player, {
    info = function(text) self.results[#self.results + 1] = text end,
    warn = function(text) io.stderr:write(text, "\n") end,
    overview = OVERVIEW,
  })
  function self.player.reload()
    self.wants_reload = true
    return true
  end
  function self.player.snap()
    errors.raise "the studio saves pictures with its Export button"
  end
  return self
end

---Follows a reload: rebinds the variables, and prints the edits that are lost.
---@param scene lepida.Scene
function Console:switch(scene)
  self.session:reload(function(player)
    player.scene = scene
    return true
  end)
end

---Runs an entry. It may change `player.scene` and `player.paused`, and set `wants_reload`.
---@param text string
---@return table # Evaluation in protocol.ts
function Console:evaluate(text)
  local chunk, err, is_unfinished = self.session.scope:compile(text, "prompt", 1)
  if is_unfinished then
    return { outcome = "incomplete", text = "" }
  end
  self.results, self.wants_reload = {}, false
  err = chunk and self.session:run(chunk, text) or err
  if err then
    return { outcome = "error", text = session.shorten_error(err, text) }
  end
  return { outcome = "ok", text = table.concat(self.results, "\n") }
end

---@param before_cursor string
---@return table # Completion in protocol.ts
function Console:complete(before_cursor)
  local variables = self.session.scope:variables()
  local ok, addition, candidates = pcall(complete.at_end_of, before_cursor, variables)
  return { addition = ok and addition or "", candidates = ok and candidates or {} }
end

return console
