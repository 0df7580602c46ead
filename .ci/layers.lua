-- Checks what the files of core include. Usage: lua5.4 .ci/layers.lua FILE...

-- A folder may include only itself and those before it.
local FOLDERS = {
  "base", "animation", "properties", "assets", "effects",
  "nodes", "particles", "scene", "render", "bake", "platform",
}

local depth = {}
for i, folder in ipairs(FOLDERS) do
  depth[folder] = i
end

---@param folder string
---@param line string
---@return string? complaint
local function check(folder, line)
  local quote, header = line:match '^%s*#%s*include%s*([<"])([^>"]+)'
  local target = header and header:match "^[^/]*"
  local uses_gl = target == "glad" or target == "GL" or target == "EGL" or target == "GLFW"
    or line:find "%f[%w_]e?gl%u%w*%("
  if not depth[folder] then
    return "the folder is not in the list of layers"
  elseif uses_gl and folder ~= "render" and folder ~= "platform" then
    return "only render and platform may use GL"
  elseif header and (header:find "lua" or header:find "lauxlib") then
    return "core may not include Lua"
  elseif (quote == '"' or depth[target]) and (depth[target] or math.huge) > depth[folder] then
    return ("%s may not include %s"):format(folder, header)
  end
end

local is_clean = true
for _, path in ipairs(arg) do
  local folder = path:match "core/([^/]+)/"
  local number = 0
  for line in io.lines(path) do
    number = number + 1
    local complaint = folder and check(folder, line)
    if complaint then
      io.stderr:write(("%s:%d: %s\n"):format(path, number, complaint))
      is_clean = false
    end
  end
end
os.exit(is_clean)
