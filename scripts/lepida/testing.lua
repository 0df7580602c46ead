-- Tests for scenes, under busted or in a plain script. A check raises if it fails.
local folders = require "lepida.folders"
local lepida = require "lepida"
local problems = require "lepida.problems"
local scenes = require "lepida.scenes"

local testing = {}

---@class lepida.testing.RenderOptions
---@field time? number Seconds. Without it, the scene stays at the time that it has.
---@field width? integer 640 unless given.
---@field height? integer 360 unless given.
---@field samples? integer For each pixel; 4 unless given.
---@field compute? boolean Off unless given, so that drivers with and without it agree.
---@field camera? lepida.Camera Instead of the scene's.

---@class lepida.testing.PictureOptions: lepida.testing.RenderOptions
---@field threshold? integer By how much of 255 a channel may be off; 8 unless given.
---@field tolerance? number The share of the pixels that may be off by more; 0.0005 unless given.

local RENDER_OPTIONS = { "time", "width", "height", "samples", "compute", "camera" }
local COMPARE_OPTIONS = { "threshold", "tolerance" }
local PICTURE_OPTIONS = { "threshold", "tolerance", table.unpack(RENDER_OPTIONS) }
local UPDATE = "LEPIDA_UPDATE_PICTURES"

---@param format string
---@param ... any
local function fail(format, ...)
  error(format:format(...), 0)
end

---The nearest Lua function outside this file.
---@return debuginfo caller
---@return boolean is_lost whether the true caller left the stack by a tail call
local function find_caller()
  local here = debug.getinfo(1, "Slt")
  local callee = here
  for level = 2, math.maxinteger do
    local frame = debug.getinfo(level, "Slt")
    if not frame then
      break
    elseif frame.what ~= "C" and frame.source ~= here.source then
      return frame, callee.istailcall
    end
    callee = frame
  end
  return here, true
end

---Calls a function, and puts the spec's line in front of whatever it raises.
---@param action function
---@param ... any
---@return any, any
local function for_caller(action, ...)
  local ok, result, extra = pcall(action, ...)
  if ok then
    return result, extra
  end
  local caller = find_caller()
  local message = problems.describe(result)
  local file = caller.source:match "^@(.*)" or caller.short_src
  error(("%s:%d: %s"):format(file, caller.currentline, message), 0)
end

---@param path string
---@return string path taken from the folder of the file that names it
local function resolve(path)
  if path:find "^/" then
    return path
  end
  local caller, is_lost = find_caller()
  if is_lost then
    fail("cannot tell which file '%s' is relative to; drop the `return` before the call", path)
  end
  return (caller.source:match "^@(.*/)" or "./") .. path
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
local function check_amount(value, name, max)
  if type(value) ~= "number" or not (value >= 0 and value <= max) then
    local limits = max < math.huge and "from 0 to " .. max or "of 0 or more"
    fail("%s must be a number %s, not %s", name, limits, value)
  end
end

---A misspelt option would otherwise test something else, and pass.
---@param options any
---@param names string[]
---@return table options
local function check_options(options, names)
  if options ~= nil and type(options) ~= "table" then
    fail("the options must be a table, such as { %s = 1 }, not %s", names[1], options)
  end
  local known = {}
  for _, name in ipairs(names) do
    known[name] = true
  end
  for name in pairs(options or {}) do
    if not known[name] then
      fail("there is no option '%s' here; there are %s", name, table.concat(names, ", "))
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
  if not folders.has(path) then
    fail("there is no scene file %s", path)
  end
  return (scenes.load(path, ""))
end

---@param subject any
---@param options lepida.testing.RenderOptions
---@return lepida.Texture, lepida.Stats
local function render(subject, options)
  local scene = is_a(subject, "scene") and subject or load_scene(subject)
  local renderer <close> = lepida.renderer {
    width = options.width or 640,
    height = options.height or 360,
    samples = options.samples or 4,
    compute = options.compute or false,
  }
  if options.time ~= nil then
    scene:seek(options.time)
  end
  renderer:draw(scene, options.camera)
  return renderer:read(), renderer:stats()
end

---@param picture lepida.Texture
---@param path string
---@param threshold integer
---@param tolerance number
---@return string? complaint
---@return lepida.Texture? difference
local function compare(picture, path, threshold, tolerance)
  if not folders.has(path) then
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
  folders.make_for(path)
  picture:save(path)
  return path
end

---@param subject any
---@param path string
---@param options? lepida.testing.PictureOptions
local function check_picture(subject, path, options)
  local is_drawn = is_a(subject, "texture")
  options = check_options(options, is_drawn and COMPARE_OPTIONS or PICTURE_OPTIONS)
  local threshold, tolerance = options.threshold or 8, options.tolerance or 0.0005
  check_amount(threshold, "threshold", 255)
  check_amount(tolerance, "tolerance", 1)
  if type(path) ~= "string" or not path:lower():find "%.png$" then
    fail("the stored picture must be a path that ends in .png, not %s", path)
  end
  path = resolve(path)
  local picture = is_drawn and subject or render(subject, options)
  local complaint, difference = compare(picture, path, threshold, tolerance)

  -- Those of an earlier failure would mislead.
  local stem = path:sub(1, -#".png" - 1)
  local actual_path, difference_path = stem .. ".actual.png", stem .. ".difference.png"
  os.remove(actual_path)
  os.remove(difference_path)

  if complaint and os.getenv(UPDATE) == "1" then
    io.stderr:write("lepida: stored ", save(picture, path), "\n")
  elseif complaint then
    local lines = { complaint, "actual:     " .. save(picture, actual_path) }
    if difference then
      table.insert(lines, "difference: " .. save(difference, difference_path))
    end
    fail("%s\nIf the actual picture is right, run again with %s=1 to store it.",
      table.concat(lines, "\n  "), UPDATE)
  end
end

---@param value any
---@param name string
---@return number[]
local function lanes_of(value, name)
  if type(value) == "number" then
    return { value }
  end
  local is_list, lanes = pcall(function()
    return table.move(value, 1, #value, 1, { n = #value })
  end)
  for lane = 1, is_list and math.max(lanes.n, 1) or 1 do
    if not is_list or type(lanes[lane]) ~= "number" then
      fail("the %s value must be a number, a vector or a colour, not %s", name, value)
    end
  end
  return lanes
end

---@param lanes number[]
---@return string
local function show(lanes)
  local words = {}
  for lane, number in ipairs(lanes) do
    words[lane] = ("%.9g"):format(number)
  end
  return #words == 1 and words[1] or "{ " .. table.concat(words, ", ") .. " }"
end

---@param actual any
---@param expected any
---@param tolerance number
local function check_near(actual, expected, tolerance)
  check_amount(tolerance, "the tolerance", math.huge)
  local got, wanted = lanes_of(actual, "actual"), lanes_of(expected, "expected")
  local is_near = #got == #wanted
  for lane = 1, is_near and #got or 0 do
    -- NaN is near nothing, and an infinity only itself.
    local gap = got[lane] == wanted[lane] and 0 or math.abs(got[lane] - wanted[lane])
    is_near = is_near and gap <= tolerance
  end
  if not is_near then
    fail("expected %s within %g, but got %s", show(wanted), tolerance, show(got))
  end
end

---@param subject any
---@param budget number
---@param options? lepida.testing.RenderOptions
local function check_triangles(subject, budget, options)
  check_amount(budget, "the budget", math.huge)
  local _, stats = render(subject, check_options(options, RENDER_OPTIONS))
  if stats.triangles > budget then
    fail("the frame draws %d triangles, %d of them for shadows, but the budget is %.0f",
      stats.triangles, stats.shadow_triangles, budget)
  end
end

-- None of these ends in a tail call, so that `find_caller` can tell when the spec made one.

---Runs a scene file, and returns its scene.
---@param path string relative to the calling file
---@return lepida.Scene
function testing.load(path)
  return (for_caller(load_scene, path))
end

---Draws a scene, with no display.
---@param scene lepida.Scene|string a scene, or a scene file relative to the calling file
---@param options? lepida.testing.RenderOptions
---@return lepida.Texture picture
---@return lepida.Stats stats
function testing.render(scene, options)
  options = for_caller(check_options, options, RENDER_OPTIONS)
  local picture, stats = for_caller(render, scene, options)
  return picture, stats
end

---Raises unless a scene looks like a stored picture. LEPIDA_UPDATE_PICTURES=1 stores it instead.
---@param subject lepida.Scene|lepida.Texture|string a scene, a picture or a scene file
---@param path string a PNG, relative to the calling file
---@param options? lepida.testing.PictureOptions
---@return true
function testing.assert_picture(subject, path, options)
  for_caller(check_picture, subject, path, options)
  return true
end

---Raises unless two numbers, vectors or colours agree in every component.
---@param actual number|number[]|lepida.Vector|lepida.Color
---@param expected number|number[]|lepida.Vector|lepida.Color
---@param tolerance? number 1e-4 unless given
---@return true
function testing.assert_near(actual, expected, tolerance)
  for_caller(check_near, actual, expected, tolerance or 1e-4)
  return true
end

---Raises if a frame draws more triangles than the budget, shadow passes included.
---@param scene lepida.Scene|string a scene, or a scene file relative to the calling file
---@param budget number
---@param options? lepida.testing.RenderOptions
---@return true
function testing.assert_triangles(scene, budget, options)
  for_caller(check_triangles, scene, budget, options)
  return true
end

return testing
