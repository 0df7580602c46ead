-- Draws scenes in LÖVE 11, and loads files from its filesystem. See docs/guide/love.md.
-- Nothing here changes love.graphics' state, and the renderer restores GL's.
local lepida = require "lepida"
local renderers = require "lepida.host_renderers"
local views = require "lepida.love.views"

local love = rawget(_G, "love")
if not love then
  error("lepida.love works only inside LÖVE", 0)
end

local M = {}

---@class lepida.love.Options
---@field camera? lepida.Camera Default the scene's.
---@field view? number[]|userdata 16 numbers or a Transform, in place of a camera.
---@field projection? number[]|userdata As for the screen. It is flipped for a canvas.
---@field layout? "column"|"row" The order of those numbers. Default "column".
---@field plane? "side"|"top"|"screen" In 2D, where the scene is seen from. Default "side".
---@field canvas? userdata For a ray or a point, the canvas that x and y are in.
---@field origin? lepida.Vec For a point, one on the plane. Default the origin.
---@field normal? lepida.Vec For a point, the plane's. Default +Y.
---@field [string] any Any option of `lepida.renderer` that can be assigned.

-- One table of options serves a scene's draws, rays and points.
local OWN_OPTIONS = {
  camera = true, view = true, projection = true, layout = true, plane = true, canvas = true,
  origin = true, normal = true,
}

---@param options any
---@return lepida.love.Options
local function check_options(options)
  if options ~= nil and type(options) ~= "table" then
    error(("lepida.love: the options must be a table, not a %s"):format(type(options)), 3)
  end
  return options or {}
end

---Returns the canvas that is being drawn to, or nil, and the target's size in LÖVE's units.
---@param canvas? any to use in place of the current one
---@return any, number, number
local function current_target(canvas)
  local mipmap = 1
  canvas = canvas or love.graphics.getCanvas()
  if type(canvas) == "table" then
    canvas, mipmap = canvas[1][1], canvas[1].mipmap
  end
  if canvas then
    return canvas, canvas:getDimensions(mipmap)
  end
  return nil, love.graphics.getDimensions()
end

local window_flags = {}

---A window may have a depth buffer that the game did not ask for, and that other drivers omit.
local function has_window_depth()
  love.window.getMode(window_flags)
  return window_flags.depth > 0
end

---@param defaults table the renderer's options
---@param options lepida.love.Options
---@return table
local function renderer_options(defaults, options)
  for name, value in pairs(options) do
    if not OWN_OPTIONS[name] then
      defaults[name] = value
    end
  end
  return defaults
end

---@param scene lepida.Scene
---@param camera any
---@param settings table the renderer's options
---@return lepida.Renderer
local function draw(scene, camera, settings)
  local canvas, width, height = current_target()
  -- LÖVE stores a canvas top row first, and its shaders write linear values to every format or to
  -- none.
  settings.flip_y = (canvas ~= nil) ~= (settings.flip_y or false)
  settings.encoding = settings.encoding or love.graphics.isGammaCorrect() and "linear" or "srgb"
  local format = canvas and canvas:getFormat() .. canvas:getMSAA() .. " " .. canvas:getDPIScale()
  local key = ("%s %s %s %s"):format(format, width, height, settings.depth_test)
  love.graphics.flushBatch()
  return (renderers.use(key, settings, function(renderer)
    renderer:draw(scene, camera)
    return renderer
  end))
end

---Draws a scene in 3D, over the whole screen or current canvas. Returns the renderer that drew it,
---for its `stats`.
---@param scene lepida.Scene
---@param options? lepida.love.Options
---@return lepida.Renderer
function M.draw(scene, options)
  options = check_options(options)
  local settings = { depth_test = current_target() ~= nil or has_window_depth() }
  return (draw(scene, views.camera(options), renderer_options(settings, options)))
end

---Draws a scene whose units are LÖVE's coordinates, under the current transform. Returns the
---renderer, or nil if the transform has a scale of 0.
---@param scene lepida.Scene
---@param options? lepida.love.Options
---@return lepida.Renderer?
function M.draw_2d(scene, options)
  options = check_options(options)
  local _, width, height = current_target()
  local matrices = views.flat(love.graphics.inverseTransformPoint, width, height, options)
  local settings = renderer_options({ depth_test = false, depth_order = "forward" }, options)
  return matrices and (draw(scene, matrices, settings))
end

---@param scene lepida.Scene
---@param x number
---@param y number
---@param camera any
---@param settings table the renderer's options, with the target's size
---@return lepida.Vector, lepida.Vector
local function ray(scene, x, y, camera, settings)
  local found = renderers.use(nil, settings, function(renderer)
    return { renderer:ray(scene, x, y, camera) }
  end)
  return found[1], found[2]
end

---Returns the origin and direction of the ray through a point of what `draw` shows.
---@param scene lepida.Scene
---@param x number
---@param y number
---@param options? lepida.love.Options
---@return lepida.Vector, lepida.Vector
function M.ray(scene, x, y, options)
  options = check_options(options)
  local _, width, height = current_target(options.canvas)
  local settings = renderer_options({ width = width, height = height }, options)
  return ray(scene, x, y, views.camera(options), settings)
end

---The same for `draw_2d`, under the current transform. Returns nil if that has a scale of 0.
---@param scene lepida.Scene
---@param x number
---@param y number
---@param options? lepida.love.Options
---@return lepida.Vector?, lepida.Vector?
function M.ray_2d(scene, x, y, options)
  options = check_options(options)
  local _, width, height = current_target(options.canvas)
  local matrices = views.flat(love.graphics.inverseTransformPoint, width, height, options)
  if matrices then
    return ray(scene, x, y, matrices, { width = width, height = height, depth_order = "forward" })
  end
end

---Returns where the ray of `ray` meets a plane, or nil if it never does.
---@param scene lepida.Scene
---@param x number
---@param y number
---@param options? lepida.love.Options
---@return lepida.Vector?
function M.point(scene, x, y, options)
  options = check_options(options)
  local origin, direction = M.ray(scene, x, y, options)
  local normal = lepida.vec3(options.normal or { 0, 1, 0 })
  local distance = (lepida.vec3(options.origin or 0) - origin):dot(normal) / direction:dot(normal)
  return distance >= 0 and distance < 1e9 and origin + direction * distance or nil
end

---Returns the scene's point that `draw_2d` shows at these coordinates of LÖVE's. Like those of
---`love.graphics.draw`, they are before the transform.
---@param x number
---@param y number
---@param options? lepida.love.Options
---@return lepida.Vector
function M.position(x, y, options)
  if type(x) ~= "number" or type(y) ~= "number" then
    error(("lepida.love.position needs two numbers, not %s and %s"):format(type(x), type(y)), 2)
  end
  return (lepida.vec3(views.flat_point(x, y, check_options(options))))
end

---Reads a file from love.filesystem, which refuses the "." and ".." that model files use.
---@param path string
---@return string?
local function read(path)
  local names = {}
  for name in path:gmatch "[^/]+" do
    if name == ".." and not table.remove(names) then
      return nil
    elseif name ~= "." and name ~= ".." then
      names[#names + 1] = name
    end
  end
  path = table.concat(names, "/")
  return love.filesystem.getInfo(path) and assert(love.filesystem.read(path))
end

---Loads a texture from love.filesystem, or copies an ImageData.
---@param source any a path or an ImageData
---@return lepida.Texture
function M.texture(source)
  if type(source) == "string" then
    return (lepida.texture.load(source, read))
  end
  local is_image, matches = pcall(function() return source:typeOf "ImageData" end)
  if not (is_image and matches) then
    error(("lepida.love.texture needs a path or an ImageData, not %s"):format(tostring(source)), 2)
  end
  local width, height = source:getDimensions()
  local bytes = source
  if source:getFormat() ~= "rgba8" then
    bytes = love.image.newImageData(width, height)
    bytes:mapPixel(function(x, y) return source:getPixel(x, y) end)
  end
  return (lepida.texture.new { width = width, height = height, pixels = bytes:getString() })
end

---`lepida.mesh.load`, from love.filesystem.
---@param path string
---@param options? lepida.LoadOptions
---@return lepida.Mesh
function M.mesh(path, options)
  return (lepida.mesh.load(path, options, read))
end

---`lepida.model.load`, from love.filesystem, where its textures and other files are found too.
---@param path string
---@param options? lepida.LoadOptions
---@return lepida.Part[]
function M.model(path, options)
  return (lepida.model.load(path, options, read))
end

return M
