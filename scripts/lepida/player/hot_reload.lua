-- Tracks the files and modules that a scene was loaded from, detects saves, and runs it again.
-- Files are polled by path, which works however an editor saves, and for files that are missing.
local compat = require "lepida.compat"
local file_access = require "lepida.player.file_access"
local files = require "lepida.player.files"
local interrupts = require "lepida.interrupts"
local scenes = require "lepida.scenes"

local hot_reload = {}

---@class lepida.Sources
---@field parameters? table<string, any>
---@field data string the folder that holds examples/
---@field script string the script's path
---@field module_path string `package.path` before the script first ran
---@field stamps table<string, number> each file's change stamp from just before it was read
---@field changes table<string, number> the stamps that differed at the last poll
---@field modules table<string, true>
---@field read table<string, true> the files that are watched because standard Lua read them
---@field written table<string, true> the files that the script has written with standard Lua
local Sources = {}
Sources.__index = Sources

---@param name string a path, or the name of an example
---@param data string
---@param parameters? table<string, any> for the script
---@return lepida.Sources
function hot_reload.new(name, data, parameters)
  return setmetatable({
    parameters = parameters,
    data = data,
    script = scenes.find(name, data),
    module_path = package.path,
    stamps = {},
    changes = {},
    modules = {},
    read = {},
    written = {},
  }, Sources)
end

---@param path string
function Sources:add_file(path)
  self.stamps[path] = self.stamps[path] or files.stamp(path)
end

---Watches the files that scripts read with standard Lua, if `watches_reads`, until the result is
---called. Files that they also write are left out, or each run would cause another.
---@param watches_reads boolean
---@return function
function Sources:observe_io(watches_reads)
  return file_access.observe(function(path, is_written)
    if is_written then
      self.written[path] = true
      if self.read[path] then
        self.stamps[path], self.read[path] = nil, nil
      end
    elseif watches_reads and not (self.written[path] or self.stamps[path])
      and not path:find "^/dev/" then
      self.read[path] = true
      self:add_file(path)
    end
  end)
end

---Watches each path that `require` is about to try, since a new file at any of them would load.
---@param name string
function Sources:add_module(name)
  for template in package.path:gmatch "[^;]+" do
    local path = template:gsub("%?", { ["?"] = (name:gsub("%.", "/")) })
    self:add_file(path)
    if self.stamps[path] ~= 0 then
      self.modules[name] = true
      return
    end
  end
end

---Watches every module and asset that scripts load, until the result is called.
---@return function
function Sources:record()
  local function searcher(name)
    self:add_module(name)
  end
  local searchers = compat.searchers()
  table.insert(searchers, 2, searcher) -- after the preloaded modules, which are not files
  local previous = files.on_asset(function(path) self:add_file(path) end)
  return function()
    files.on_asset(previous)
    for i = #searchers, 1, -1 do
      if searchers[i] == searcher then
        table.remove(searchers, i)
      end
    end
  end
end

---Calls `action(...)` as `pcall` does, and watches what it loads. A call that has run for over a
---second is stopped once a file is saved, since it may never return.
---@param action function
---@param ... any
---@return boolean ok
---@return any err
---@return boolean was_stopped
function Sources:run(action, ...)
  local stop_recording = self:record()
  local stop_observing = self:observe_io(false) -- a callback may read a file that keeps changing
  local ok, err, was_stopped = interrupts.pcall_until(function()
    for path, known in pairs(self.stamps) do
      -- A file that was missing does not count, because the script may be writing it.
      if known ~= 0 and files.stamp(path) ~= known then
        return true
      end
    end
    return false
  end, action, ...)
  stop_observing()
  stop_recording()
  return ok, err, was_stopped
end

---Removes the script's modules from `package.loaded`, so that `require` runs them again.
---@return table<string, any> modules the removed values
function Sources:unload_modules()
  local values = {}
  for name in pairs(self.modules) do
    values[name], package.loaded[name] = package.loaded[name], nil
  end
  self.modules = {}
  return values
end

---Runs the script, and passes its scene to `validate`, which may raise to reject it.
---On failure, restores the last good scene's modules, and watches the files of both versions.
---@param validate fun(scene: lepida.Scene)
---@return boolean ok
---@return any err
---@return boolean was_stopped by a save
function Sources:load(validate)
  local old_stamps, old_path, old_modules = self.stamps, package.path, self:unload_modules()
  self.stamps, self.changes, package.path = {}, {}, self.module_path
  local ok, err, was_stopped = self:run(function()
    self:add_file(self.script)
    local scene = compat.using(self:observe_io(true), function()
      return scenes.load(self.script, self.data, self.parameters)
    end)
    validate(scene)
  end)
  if not ok then
    self:unload_modules()
    package.path = old_path
    for name, value in pairs(old_modules) do
      self.modules[name], package.loaded[name] = true, value
    end
    for path in pairs(old_stamps) do
      self:add_file(path)
    end
  end
  return ok, err, was_stopped
end

---Returns whether files have changed and then stayed the same for one poll. The delay avoids
---loading a file that is still being written.
---@return boolean
function Sources:poll_changes()
  local changes, is_stable = {}, true
  for path, known in pairs(self.stamps) do
    local stamp = files.stamp(path)
    changes[path] = stamp ~= known and stamp or nil
    is_stable = is_stable and changes[path] == self.changes[path]
  end
  self.changes = changes
  return is_stable and next(changes) ~= nil
end

return hot_reload
