-- The files and modules that a scene was made from, and whether any has been saved since.
-- Files are known by name, so it makes no difference how an editor saves, or if one is missing.
local files = require "lepida.player.files"
local scenes = require "lepida.scenes"

local sources = {}

---@class lepida.Sources
---@field parameters? table<string, any>
---@field data string the folder that holds examples/
---@field script string its path
---@field module_path string `package.path` before the script first ran
---@field stamps table<string, integer> of each file, from just before it was read
---@field changes table<string, integer> the stamps that differed at the last look
---@field modules table<string, true>
local Sources = {}
Sources.__index = Sources

---@param name string a path, or the name of an example
---@param data string
---@param parameters? table<string, any> for the script
---@return lepida.Sources
function sources.new(name, data, parameters)
  return setmetatable({
    parameters = parameters,
    data = data,
    script = scenes.find(name, data),
    module_path = package.path,
    stamps = {},
    changes = {},
    modules = {},
  }, Sources)
end

---@param path string
function Sources:add_file(path)
  self.stamps[path] = self.stamps[path] or files.stamp(path)
end

---Adds each place where `require` is about to look, since a file made at any would be the module.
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

---Adds all that scripts load until the result is closed.
---@return table
function Sources:record()
  local function searcher(name)
    self:add_module(name)
  end
  table.insert(package.searchers, 2, searcher) -- after the preloaded modules, which are not files
  local previous = files.on_asset(function(path)
    self:add_file(path)
  end)
  return setmetatable({}, {
    __close = function()
      files.on_asset(previous)
      for i = #package.searchers, 1, -1 do
        if package.searchers[i] == searcher then
          table.remove(package.searchers, i)
        end
      end
    end,
  })
end

---Makes `require` run the script's modules afresh.
---@return table<string, any> values that they had
function Sources:unload_modules()
  local values = {}
  for name in pairs(self.modules) do
    values[name], package.loaded[name] = package.loaded[name], nil
  end
  self.modules = {}
  return values
end

---Runs the script afresh, and hands its scene to `prove`, which raises if it will not do.
---After a failure the modules are those of the last good scene, and the files of both are watched.
---@param prove fun(scene: lepida.Scene)
---@return boolean ok
---@return any result the scene, or the error
function Sources:load(prove)
  local old_stamps, old_path, old_modules = self.stamps, package.path, self:unload_modules()
  self.stamps, self.changes, package.path = {}, {}, self.module_path
  local ok, result = pcall(function()
    local _ <close> = self:record()
    self:add_file(self.script)
    local scene = scenes.load(self.script, self.data, self.parameters)
    prove(scene)
    return scene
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
  return ok, result
end

---Whether files have changed, and then stayed as they were since the last call. A file that is
---still being written would only give an error that is not the user's.
---@return boolean
function Sources:were_saved()
  local changes, is_steady = {}, true
  for path, known in pairs(self.stamps) do
    local stamp = files.stamp(path)
    changes[path] = stamp ~= known and stamp or nil
    is_steady = is_steady and changes[path] == self.changes[path]
  end
  self.changes = changes
  return is_steady and next(changes) ~= nil
end

return sources
