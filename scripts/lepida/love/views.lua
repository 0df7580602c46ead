-- Turns the options of lepida.love, and LÖVE's transform, into a camera or matrices.
local views = {}

-- A 2D view shows this many of its diagonals in front of the plane, and as many behind it.
local DEPTH = 4

---@param format string
local function fail(format, ...)
  error("lepida.love: " .. format:format(...), 4)
end

---Returns a matrix column by column. The renderer rejects what is not one.
---@param matrix any
---@param by_rows boolean
---@return any
local function columns_of(matrix, by_rows)
  if type(matrix) == "userdata" and tostring(matrix):find "^Transform" then
    matrix, by_rows = { matrix:getMatrix() }, true
  end
  if not by_rows or type(matrix) ~= "table" or #matrix ~= 16 then
    return matrix
  end
  local columns = {}
  for i = 0, 15 do
    columns[i + 1] = matrix[i % 4 * 4 + math.floor(i / 4) + 1]
  end
  return columns
end

---Returns what `renderer:draw` takes as its camera.
---@param options lepida.love.Options
---@return any
function views.camera(options)
  if options.plane then
    fail "plane is an option of draw_2d"
  elseif not options.view and not options.projection then
    return options.camera
  elseif options.camera then
    fail "give a camera or matrices, not both"
  elseif options.layout and options.layout ~= "row" and options.layout ~= "column" then
    fail('layout must be "column" or "row", not %s', tostring(options.layout))
  end
  local by_rows = options.layout == "row"
  return {
    view = columns_of(options.view, by_rows), projection = columns_of(options.projection, by_rows),
  }
end

---Returns the matrices of a 2D view, or nil if the transform has a scale of 0.
---@param to_world fun(x: number, y: number): number, number the inverse of the transform
---@param width number of the target
---@param height number
---@param options lepida.love.Options
---@return lepida.Matrices?
function views.flat(to_world, width, height, options)
  if options.camera or options.view or options.projection then
    fail "in 2D, the view is LÖVE's transform; a camera or matrices are for draw"
  elseif options.plane and options.plane ~= "xy" and options.plane ~= "xz" then
    fail('plane must be "xy" or "xz", not %s', tostring(options.plane))
  end
  -- LÖVE 11 does not give its transform, so that is found from three corners of the target.
  local x, y = to_world(0, height)
  local right_x, right_y = to_world(width, height)
  local up_x, up_y = to_world(0, 0)
  right_x, right_y, up_x, up_y = right_x - x, right_y - y, up_x - x, up_y - y
  local area = right_x * up_y - right_y * up_x -- negative if y is down
  local reach = DEPTH * math.sqrt(right_x ^ 2 + right_y ^ 2 + up_x ^ 2 + up_y ^ 2)
  if not (math.abs(area) > 1e-8 * reach ^ 2 and reach < 1e9) then
    return nil
  end
  x, y = x + (right_x + up_x) / 2, y + (right_y + up_y) / 2

  -- The view gives fractions of the target from its centre, and of `reach` from the eye.
  local a, b, c, d = up_y / area, -right_y / area, -up_x / area, right_x / area
  local view = { a, b, 0, 0, c, d, 0, 0, 0, 0, 0, 0, -a * x - c * y, -b * x - d * y, -2, 1 }
  if options.plane == "xz" then
    view[5], view[6], view[7], view[9], view[10] = 0, 0, 1 / reach, c, d
  else -- it looks from the side that does not mirror the scene
    view[11] = (area < 0 and -1 or 1) / reach
  end
  return { view = view, projection = { 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1, 0, 0, 0, -2, 1 } }
end

return views
