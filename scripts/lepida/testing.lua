-- Assertions for testing scenes, under busted or in a plain script. A failed assertion raises.
local compat = require "lepida.compat"
local errors = require "lepida.errors"
local filesystem = require "lepida.filesystem"
local lepida = require "lepida"
local scenes = require "lepida.scenes"
local tables = require "lepida.tables"

local testing = {}

---@class lepida.testing.RenderOptions
---@field time? number Seconds to seek to. By default the scene stays at its current time.
---@field width? integer Default 640.
---@field height? integer Default 360.
---@field samples? integer MSAA samples per pixel. Default 4.
---@field compute? boolean Default false, so that drivers with and without compute shaders agree.
---@field camera? lepida.Camera Overrides the scene's camera.

---@class lepida.testing.PictureOptions: lepida.testing.RenderOptions
---@field threshold? integer Difference allowed per channel, out of 255. Default 8.
---@field tolerance? number Fraction of the pixels that may exceed the threshold. Default 0.0005.

local RENDER_OPTIONS = { "time", "width", "height", "samples", "compute", "camera" }
local COMPARE_OPTIONS = { "threshold", "tolerance" }
local PICTURE_OPTIONS = { "threshold", "tolerance", compat.unpack(RENDER_OPTIONS) }
local UPDATE_VARIABLE = "LEPIDA_UPDATE_PICTURES"
local MAX_STACK_LEVEL = 200

local fail = errors.raise

---Finds the nearest Lua function outside this file.
---@return debuginfo caller
---@return boolean is_lost whether a tail call has removed the real caller from the stack
local function find_caller()
  local fields = compat.is_luajit and "Sl" or "Slt"
  local here = debug.getinfo(1, fields)
  local callee = here
  for level = 2, MAX_STACK_LEVEL do
    local frame = debug.getinfo(level, fields)
    if not frame then
      break
    elseif frame.what ~= "C" and frame.source ~= here.source then
      -- LuaJIT keeps no record of tail calls, but only after one can busted seem to be the caller.
      local is_busted = frame.source:find "[/\\]busted[/\\]core%.lua$" ~= nil
      return frame, callee.istailcall or is_busted
    end
    callee = frame
  end
  return here, true
end

---@param path string
---@return string path resolved against the calling file's folder
local function resolve(path)
  if filesystem.has_root(path) then
    return path
  end
  local caller, is_lost = find_caller()
  if is_lost then
    fail("cannot tell which file '%s' is relative to; drop the `return` before the call", path)
  end
  return filesystem.folder(caller.source:match "^@(.*)" or "") .. path
end

---@param value any
---@param name string
---@return boolean
local function is_a(value, name)
  return type(value) == "userdata" and tostring(value):find("^lepida%." .. name .. ":") ~= nil
end

---@param value any
---@param name string
---@param max number
local function check_range(value, name, max)
  if type(value) ~= "number" or not (value >= 0 and value <= max) then
    local limits = max < math.huge and "from 0 to " .. max or "of 0 or more"
    fail("%s must be a number %s, not %s", name, limits, value)
  end
end

---Rejects unknown options, because a test with a misspelt option could pass by accident.
---@param options any
---@param names string[]
---@return table options
local function check_options(options, names)
  if options ~= nil and type(options) ~= "table" then
    fail("the options must be a table, such as { %s = 1 }, not %s", names[1], options)
  end
  local known = tables.set(names)
  for name in pairs(options or {}) do
    if not known[name] then
      fail("there is no option '%s' here; the options are %s", name, table.concat(names, ", "))
    end
  end
  return options or {}
end

---@param path string
---@return lepida.Scene
local function load_scene(path)
  if type(path) ~= "string" then
    fail("expected a scene or the path of a scene file, not %s", path)
  end
  path = resolve(path)
  if not filesystem.exists(path) then
    fail("there is no scene file %s", path)
  end
  return scenes.load(path, "")
end

---@param subject any
---@param options lepida.testing.RenderOptions
---@return lepida.Texture, lepida.Stats
local function render(subject, options)
  local scene = is_a(subject, "scene") and subject or load_scene(subject)
  local renderer = lepida.renderer {
    width = options.width or 640,
    height = options.height or 360,
    samples = options.samples or 4,
    compute = options.compute or false,
  }
  return compat.using(renderer, function()
    if options.time ~= nil then
      scene:seek(options.time)
    end
    renderer:draw(scene, options.camera)
    return renderer:read(), renderer:stats()
  end)
end

---@param picture lepida.Texture
---@param path string
---@param threshold integer
---@param tolerance number
---@return string? err
---@return lepida.Texture? difference
local function compare(picture, path, threshold, tolerance)
  if not filesystem.exists(path) then
    return ("there is no stored picture %s"):format(path)
  end
  local loaded, stored = pcall(lepida.texture.load, path)
  if not loaded then
    return (tostring(stored):gsub("^.-:%d+: ", ""))
  elseif stored.width ~= picture.width or stored.height ~= picture.height then
    local sizes = "the picture is %dx%d, but %s is %dx%d"
    return sizes:format(picture.width, picture.height, path, stored.width, stored.height)
  end
  local count, difference, x, y = stored:compare(picture, threshold)
  local allowed = math.floor(tolerance * picture.width * picture.height)
  if count > allowed then
    local pixels = "the picture differs from %s in %d pixels (%d may), most at (%d, %d)"
    return pixels:format(path, count, allowed, x, y), difference
  end
end

---@param picture lepida.Texture
---@param path string
---@return string path
local function save(picture, path)
  filesystem.make_parents(path)
  picture:save(path)
  return path
end

---@param value any
---@param name string
---@return number[]
local function to_components(value, name)
  if type(value) == "number" then
    return { value }
  end
  local is_list, components = pcall(function()
    return compat.pack(compat.unpack(value))
  end)
  for i = 1, is_list and math.max(components.n, 1) or 1 do
    if not is_list or type(components[i]) ~= "number" then
      fail("the %s value must be a number, a vector or a colour, not %s", name, value)
    end
  end
  return components
end

---@param components number[]
---@return string
local function format_components(components)
  local words = tables.map(components, function(number) return ("%.9g"):format(number) end)
  return #words == 1 and words[1] or "{ " .. table.concat(words, ", ") .. " }"
end

---Runs a scene file, and returns its scene.
---@param path string relative to the calling file
---@return lepida.Scene
function testing.load(path)
  return load_scene(path)
end

---Renders a scene without a display.
---@param scene lepida.Scene|string a scene, or a scene file relative to the calling file
---@param options? lepida.testing.RenderOptions
---@return lepida.Texture picture
---@return lepida.Stats stats
function testing.render(scene, options)
  return render(scene, check_options(options, RENDER_OPTIONS))
end

---Raises unless a scene matches a stored picture. With LEPIDA_UPDATE_PICTURES=1, stores it instead.
---@param subject lepida.Scene|lepida.Texture|string a scene, a picture or a scene file
---@param path string a PNG, relative to the calling file
---@param options? lepida.testing.PictureOptions
---@return true
function testing.assert_picture(subject, path, options)
  local is_texture = is_a(subject, "texture")
  options = check_options(options, is_texture and COMPARE_OPTIONS or PICTURE_OPTIONS)
  local threshold, tolerance = options.threshold or 8, options.tolerance or 0.0005
  check_range(threshold, "threshold", 255)
  check_range(tolerance, "tolerance", 1)
  if type(path) ~= "string" or not path:lower():find "%.png$" then
    fail("the stored picture must be a path that ends in .png, not %s", path)
  end
  path = resolve(path)
  local picture = is_texture and subject --[[@as lepida.Texture]] or render(subject, options)
  local err, difference = compare(picture, path, threshold, tolerance)

  -- Remove the files left by an earlier failure, which would be misleading.
  local stem = path:sub(1, -#".png" - 1)
  local actual_path, difference_path = stem .. ".actual.png", stem .. ".difference.png"
  os.remove(actual_path)
  os.remove(difference_path)

  if err and os.getenv(UPDATE_VARIABLE) == "1" then
    io.stderr:write("lepida: stored ", save(picture, path), "\n")
  elseif err then
    local lines = { err, "actual:     " .. save(picture, actual_path) }
    if difference then
      table.insert(lines, "difference: " .. save(difference, difference_path))
    end
    fail("%s\nIf the actual picture is right, run again with %s=1 to store it.",
      table.concat(lines, "\n  "), UPDATE_VARIABLE)
  end
  return true
end

---Raises unless two numbers, vectors or colours agree in every component.
---@param actual number|number[]|lepida.Vector|lepida.Color
---@param expected number|number[]|lepida.Vector|lepida.Color
---@param tolerance? number default 1e-4
---@return true
function testing.assert_near(actual, expected, tolerance)
  tolerance = tolerance or 1e-4
  check_range(tolerance, "the tolerance", math.huge)
  local got, wanted = to_components(actual, "actual"), to_components(expected, "expected")
  local is_near = #got == #wanted
  for i = 1, is_near and #got or 0 do
    -- NaN never matches, and an infinity matches only itself.
    local gap = got[i] == wanted[i] and 0 or math.abs(got[i] - wanted[i])
    is_near = is_near and gap <= tolerance
  end
  if not is_near then
    fail("expected %s within %g, but got %s", format_components(wanted), tolerance,
      format_components(got))
  end
  return true
end

---Raises if a frame draws more triangles than the budget, shadow passes included.
---@param scene lepida.Scene|string a scene, or a scene file relative to the calling file
---@param budget number
---@param options? lepida.testing.RenderOptions
---@return true
function testing.assert_triangles(scene, budget, options)
  check_range(budget, "the budget", math.huge)
  local _, stats = render(scene, check_options(options, RENDER_OPTIONS))
  if stats.triangles > budget then
    fail("the frame draws %d triangles, %d of them for shadows, but the budget is %.0f",
      stats.triangles, stats.shadow_triangles, budget)
  end
  return true
end

-- Make each function prefix its errors with the calling spec's file and line.
for name, action in pairs(testing) do
  testing[name] = function(...)
    local results = compat.pack(pcall(action, ...))
    if not results[1] then
      local caller = find_caller()
      local file = caller.source:match "^@(.*)" or caller.short_src
      error(("%s:%d: %s"):format(file, caller.currentline, errors.message(results[2])), 0)
    end
    return compat.unpack(results, 2, results.n)
  end
end

return testing
