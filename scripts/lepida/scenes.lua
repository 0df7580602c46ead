-- Loads scene scripts.
local scenes = {}

---The bundled examples, simplest first.
scenes.examples = {
  "torus", "ripple", "butterfly", "detail", "swarm", "flag", "fish", "dissolve",
  "fountain", "fireflies", "fireworks", "leaves", "perching", "formation", "meadow", "storm",
}

---@param name string a path, or the name of an example
---@param data string the folder that holds examples/
---@return string path
function scenes.find(name, data)
  local file <close>, problem = io.open(name)
  -- A folder opens too, but cannot be read.
  if file and select(2, file:read(0)) == nil then
    return name
  end
  for _, example in ipairs(scenes.examples) do
    if name == example then
      return ("%s/examples/%s.lua"):format(data, name)
    end
  end
  local examples = table.concat(scenes.examples, ", ")
  problem = problem or name .. ": Is a directory"
  error(("%s; nor is it one of the examples: %s"):format(problem, examples), 0)
end

---Puts a folder first on the module path, and leaves it there only once.
---@param folder string
local function search_first(folder)
  local templates = ("%s?.lua;%s?/init.lua;"):format(folder, folder)
  local others = (";" .. package.path):gsub(";" .. templates:gsub("%p", "%%%0"), ";")
  package.path = templates .. others:sub(2)
end

---@param parameters table<string, any>
---@return table view of them for a script
---@return table<string, true> unread those that it has not looked at
local function watch(parameters)
  local unread = {}
  for name in pairs(parameters) do
    unread[name] = true
  end
  local function read(_, name)
    unread[name] = nil
    return parameters[name]
  end
  local function read_next(view, last)
    local name = next(parameters, last)
    return name, name and read(view, name)
  end
  return setmetatable({}, { __index = read, __pairs = function(view) return read_next, view end }),
    unread
end

---Runs a scene script. It can `require` the modules beside it.
---@param name string a path, or the name of an example
---@param data string the folder that holds examples/
---@param parameters? table<string, any> which it gets as `...`, and must read
---@return lepida.Scene
function scenes.load(name, data, parameters)
  local path = scenes.find(name, data)
  local script, problem = loadfile(path, "t")
  if not script then
    error(problem, 0)
  end
  search_first(path:match "^.*/" or "./")
  local view, unread = watch(parameters or {})
  local scene = script(view)
  if next(unread) then
    error(("%s does not read the parameter '%s'"):format(path, (next(unread))), 0)
  end
  if type(scene) ~= "userdata" or not tostring(scene):find "^lepida%.scene:" then
    error(("%s must end with `return scene`, but it returns %s"):format(path, tostring(scene)), 0)
  end
  return scene
end

return scenes
