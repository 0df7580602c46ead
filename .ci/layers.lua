-- Checks the rules of docs/internals/README.md on who may include and call what.
-- Usage: lua5.4 .ci/layers.lua FILE...

-- A folder of core may include only itself and those before it.
local LAYERS = {
  "include", "base", "os", "animation", "properties", "assets", "formats", "effects",
  "nodes", "particles", "scene", "gpu", "render", "bake", "platform", "c_api",
}

---@param words string
---@return table<string, integer> # the position of each word
local function index_of(words)
  local index, count = {}, 0
  for word in words:gmatch "%S+" do
    count = count + 1
    index[word] = count
  end
  return index
end

local depth = index_of(table.concat(LAYERS, " "))

-- The system headers that any file may include: ISO C, less its threads, signals and clocks. The
-- build defines no feature macro outside core/os/posix, so these declare no POSIX function there.
local PORTABLE = index_of [[
  assert.h ctype.h errno.h float.h inttypes.h limits.h math.h stdalign.h stdarg.h stdatomic.h
  stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h]]

-- Every other system header, by how its name begins, and the files that may include it.
local RESTRICTED = {
  ["cglm/"] = "",
  ["glad/gl"] = "core/gpu/",
  ["EGL/"] = "core/platform/egl/",
  ["GLFW/"] = "core/platform/glfw/",
  ["histedit.h"] = "core/platform/",
  ["locale.h"] = "core/platform/",
  ["meshoptimizer.h"] = "core/",
  ["assimp/"] = "core/formats/",
  ["zlib.h"] = "core/base/archive",
  ["jansson.h"] = "core/formats/",
  ["spng.h"] = "core/formats/",
  ["stb_image.h"] = "core/formats/",
  ["turbojpeg.h"] = "core/formats/",
  ["initializer_list"] = "core/include/",
  ["lua.h"] = "lua_bindings/",
  ["lauxlib.h"] = "lua_bindings/",
  ["luaconf.h"] = "lua_bindings/",
  ["luajit.h"] = "lua_bindings/",
  ["compat-5.3.h"] = "lua_bindings/",
}

-- A frame is planned, then uploaded, then drawn. So each of these may not reach, by any chain of
-- includes, what is listed after it. The native rasteriser calls no GL.
local MAY_NOT_REACH = {
  ["core/render/plan/"] = { "core/gpu/", "core/render/resources/", "core/render/passes/" },
  ["core/render/raster/"] = { "core/gpu/", "core/render/resources/", "core/render/passes/" },
  ["core/render/resources/"] = { "core/render/passes/" },
}

-- Functions that change a scene without applying its rules. Bindings use the *_api.h headers.
local UNCHECKED = index_of [[
  lepida_record_set lepida_record_set_unchecked lepida_undo_log_set lepida_node_list_add
  lepida_node_list_remove lepida_callbacks_add lepida_callbacks_cancel lepida_scene_seek
  lepida_scene_replay lepida_scene_mark_edited lepida_swarm_execute lepida_attribute_write]]

local is_clean = true

---@param format string
---@param ... string|integer
local function report(format, ...)
  io.stderr:write(format:format(...), "\n")
  is_clean = false
end

---@param text string
---@param prefix string
---@return boolean
local function starts(text, prefix)
  return text:sub(1, #prefix) == prefix
end

---@param path string
---@param header string
---@return string? problem
local function check_system_header(path, header)
  for prefix, folder in pairs(RESTRICTED) do
    if starts(header, prefix) then
      return not starts(path, folder) and ("only %s may include <%s>"):format(folder, header) or nil
    end
  end
  if not PORTABLE[header] and not (path:find "^core/os/.+/" or path:find "^core/platform/.+/") then
    return ("only a system's folder in core/os or core/platform may include <%s>"):format(header)
  end
end

-- A module is a .c file with its header. This maps each to the set of those that it includes.
---@type table<string, table<string, true>>
local includes = {}

---@param path string
---@param header string
---@return string? problem
local function check_own_header(path, header)
  local from, to = path:match "^core/([^/]+)/", header:match "^([^/]+)/"
  if to == "shaders" then
    return nil
  end
  local module = path:gsub("%.[ch]$", "")
  local target = (depth[to] and "core/" or "lua_bindings/") .. header:gsub("%.h$", "")
  includes[module] = includes[module] or {}
  includes[module][target] = target ~= module or nil
  if from and (depth[to] or math.huge) > (depth[from] or 0) then
    return ("core/%s may not include %s"):format(from, header)
  end
end

---@param path string
---@param line string
---@return string? problem
local function check_line(path, line)
  local quote, header = line:match '^%s*#%s*include%s*([<"])([^>"]+)'
  if quote then
    return (quote == "<" and check_system_header or check_own_header)(path, header)
  end
  local code = line:gsub("//.*", "")
  if not starts(path, "core/gpu/") and code:find "%f[%w_]gl[A-WYZ]%w*%(" then
    return "only core/gpu/ may call OpenGL"
  end
  for name in code:gmatch "(lepida_[%w_]+)%(" do
    if UNCHECKED[name] and (starts(path, "lua_bindings/") or starts(path, "core/c_api/")) then
      return ("a binding may not call %s, which skips the engine's rules"):format(name)
    end
  end
end

---@param module string
---@param paths table<string, string> gets a chain of includes to each module that is reached
---@param chain string how this one was reached
---@return table<string, string> paths
local function reach(module, paths, chain)
  for target in pairs(includes[module] or {}) do
    if not paths[target] then
      paths[target] = chain .. " -> " .. target
      reach(target, paths, paths[target])
    end
  end
  return paths
end

for _, path in ipairs(arg) do
  local number = 0
  for line in io.lines(path) do
    number = number + 1
    local problem = check_line(path, line)
    if problem then
      report("%s:%d: %s", path, number, problem)
    end
  end
end

for module in pairs(includes) do
  for target, chain in pairs(reach(module, {}, module)) do
    if target == module then
      report("circle of includes: %s", chain)
    end
    for _, folder in ipairs(MAY_NOT_REACH[module:match "^core/render/%w+/"] or {}) do
      if starts(target, folder) then
        report("out of the order of a frame: %s", chain)
      end
    end
  end
end
os.exit(is_clean)
