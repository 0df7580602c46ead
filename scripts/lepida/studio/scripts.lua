-- Runs the versions of a document's script. Each starts without the globals and the modules of the
-- others, and gets its own back if it is returned to.
local compat = require "lepida.compat"
local errors = require "lepida.errors"
local lepida = require "lepida"
local origins = require "lepida.studio.origins"
local scenes = require "lepida.scenes"
local syntax = require "lepida.studio.syntax"
local values = require "lepida.inspect.values"

local scripts = {}

local NAME, CHECKPOINTS = "script.lua", "checkpoint_megabytes"
local POSITION = "%f[%w_.-]script%.lua:(%d+): ?"

---@class lepida.studio.Script: lepida.studio.Text
---@field scene lepida.Scene
---@field origins lepida.studio.Origins
---@field variables table<string, any> the locals and globals at its end
---@field names table<any, string> the first variable that holds each value
---@field state? table[] its globals and modules, while another script is the active one
---@field snapshot? lepida.studio.Snapshot

---@class lepida.studio.Error
---@field message string
---@field line? integer

---@class lepida.studio.Scripts
---@field folder string with its last separator, or ""
---@field path string
---@field module_path string
---@field baseline table[] copies of `_G` and `package.loaded`, from before any script ran
---@field active? lepida.studio.Script
local Scripts = {}
Scripts.__index = Scripts

---@return table[]
local function shared_tables()
  return { _G, package.loaded }
end

---@param folder string holds the document's files; the script is written there too
---@return lepida.studio.Scripts
function scripts.new(folder)
  local baseline = {}
  for i, holder in ipairs(shared_tables()) do
    baseline[i] = {}
    for name, value in next, holder do
      baseline[i][name] = value
    end
  end
  return setmetatable({
    folder = folder, path = folder .. NAME, module_path = package.path, baseline = baseline,
  }, Scripts)
end

---Removes what scripts have added to the globals and the modules, and returns it.
---@return table[]
function Scripts:take_state()
  local state = {}
  for i, holder in ipairs(shared_tables()) do
    state[i] = {}
    for name, value in next, holder do
      local is_ours = i == 2 and (name == "dkjson" or tostring(name):find "^lepida%.")
      if not is_ours and not rawequal(value, self.baseline[i][name]) then
        state[i][name] = value
        rawset(holder, name, nil)
      end
    end
    for name, value in next, self.baseline[i] do
      rawset(holder, name, value)
    end
  end
  return state
end

---Gives a script its globals and modules, so that its callbacks can run.
---@param script? lepida.studio.Script
function Scripts:activate(script)
  local state = self:take_state()
  if self.active then
    self.active.state = state
  end
  self.active = script
  for i, holder in ipairs(script and shared_tables() or {}) do
    for name, value in next, script.state[i] do ---@diagnostic disable-line: need-check-nil
      rawset(holder, name, value)
    end
  end
end

---Describes an error. As a message handler, it also finds the line of one that names none.
---@param err any
---@param tokens? lepida.studio.Token[] to find the line that names a file, for an error in it
---@return lepida.studio.Error
function Scripts:describe_error(err, tokens)
  local ok, text = pcall(errors.message, err)
  text = ok and text:find "%S" and text or "an error without a message"
  text = self.folder == "" and text or text:gsub(self.folder:gsub("%p", "%%%0"), "")
  text = text:gsub("^%.%.%.%S*[/\\]", "") -- Lua shortens a long path
  local line = tonumber(text:match(POSITION))
  for level = 2, line and 0 or 200 do
    local frame = debug.getinfo(level, "Sl")
    if not frame or frame.source == "@" .. self.path then
      line = frame and frame.currentline
      break
    end
  end
  local file = not line and text:match "([^%s/]+%.%w+):%d+:"
  for _, token in ipairs(file and tokens or {}) do
    local is_module = token.text:sub(2, -2) .. ".lua" == file
    local names_file = token.kind == "string" and (is_module or token.text:find(file, 1, true))
    line = line or names_file and token.line or nil
  end
  return { message = text:gsub(POSITION, "", 1):gsub(POSITION, "line %1: "), line = line }
end

---@param script lepida.studio.Script
local function list_variables(script)
  local function add(name, value)
    script.variables[name] = value
  end
  for name, value in next, script.state[1] do
    add(name, value)
  end
  for _, variable in ipairs(script.origins.locals) do
    add(variable.name, variable.value)
  end
  for _, variable in ipairs(script.origins.locals) do
    local value = variable.value
    if value and value == value and rawequal(script.variables[variable.name], value) then
      script.names[value] = script.names[value] or variable.name
    end
  end
  for name, value in next, script.state[1] do
    if type(value) == "userdata" and values.is_name(name) and script.variables[name] == value then
      script.names[value] = script.names[value] or name
    end
  end
end

---Returns the value that a field has in the studio if the script does not set it.
---@param row table
---@return any
function scripts.default_of(row)
  -- A page has little memory, and holds two scenes during a reload.
  return row.name == CHECKPOINTS and 128 or row.default
end

---@param scene lepida.Scene
---@param found lepida.studio.Origins
local function limit_checkpoints(scene, found)
  local row = values.row(lepida.describe "scene", CHECKPOINTS) --[[@as table]]
  local options, assigned = (found.made[scene] or {}).arguments or {}, found.assigned[scene] or {}
  if scene[CHECKPOINTS] == row.default and not (options[CHECKPOINTS] or assigned[CHECKPOINTS]) then
    scene[CHECKPOINTS] = scripts.default_of(row)
  end
end

---@param text string
function Scripts:write(text)
  compat.using(assert(io.open(self.path, "wb")), function(file) assert(file:write(text)) end)
end

---Runs a script. The active script stays so.
---@param source string
---@return lepida.studio.Script?
---@return lepida.studio.Error?
function Scripts:load(source)
  self:write(source)
  local chunk, syntax_error = loadfile(self.path, "t")
  if not chunk then
    return nil, self:describe_error(syntax_error)
  end
  local tokens = syntax.tokenize(source)
  local wrapped, sites = origins.instrument(source, tokens)
  self:write(wrapped)
  if not loadfile(self.path, "t") then -- it has reached one of Lua's limits
    self:write(source)
  end
  local previous = self.active
  self:activate(nil)
  package.path = self.module_path
  math.randomseed(0) -- or else an edit would change all that is random
  lepida.on_warning(nil) -- each version repeats its warnings
  local found, stop_recording = origins.record(sites, self.path)
  local ok, result = xpcall(scenes.load, function(err) return self:describe_error(err) end,
    self.path, self.folder)
  stop_recording()
  local state = self:take_state()
  self:activate(previous)
  if not ok then
    local err = result --[[@as any]] -- a lack of memory skips the handler
    return nil, type(err) == "table" and err or self:describe_error(err)
  end
  limit_checkpoints(result, found)
  local script = {
    source = source, tokens = tokens, scene = result, origins = found, state = state,
    variables = {}, names = {},
  }
  list_variables(script)
  return script
end

return scripts
