-- Turns the options of lepida.love, and LÖVE's transform, into a camera or matrices.
local views = {}

-- A 2D view shows this many of its diagonals in front of the plane, and as many behind it.
local DEPTH = 4

-- For each 2D plane: the scene's axis that is LÖVE's y, and its sign; and the axis that points at
-- the player, and its sign. Where that is missing, it is the one that does not mirror the scene.
local PLANES = {
  side = { down = 2, down_sign = -1, out = 3, out_sign = 1 },
  top = { down = 3, down_sign = 1, out = 2, out_sign = 1 },
  screen = { down = 2, down_sign = 1, out = 3 },
}

---@param format string
local function fail(format, ...)
  error("lepida.love: " .. format:format(...), 0)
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

---@param options lepida.love.Options
local function plane_of(options)
  if options.camera or options.view or options.projection then
    fail "in 2D, the view is LÖVE's transform; a camera or matrices are for draw"
  end
  return PLANES[options.plane or "side"]
    or fail('plane must be "side", "top" or "screen", not %s', tostring(options.plane))
end

---Returns the scene's point that is at these coordinates of LÖVE's in 2D.
---@param x number
---@param y number
---@param options lepida.love.Options
---@return number[]
function views.flat_point(x, y, options)
  local plane = plane_of(options)
  local point = { x, 0, 0 }
  point[plane.down] = plane.down_sign * y
  return point
end

---Returns the matrices of a 2D view, or nil if the transform has a scale of 0.
---@param to_world fun(x: number, y: number): number, number the inverse of the transform
---@param width number of the target
---@param height number
---@param options lepida.love.Options
---@return lepida.Matrices?
function views.flat(to_world, width, height, options)
  local plane = plane_of(options)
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
  -- A reflection in a level line turns the whole picture over, with its billboards and its light.
  local flip = plane.out_sign and area > 0 and a > 0 and -1 or 1
  b, d = flip * b, flip * d
  local view = { a, b, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -a * x - c * y, -b * x - d * y, -2, 1 }
  view[4 * plane.down - 3], view[4 * plane.down - 2] = plane.down_sign * c, plane.down_sign * d
  view[4 * plane.out - 1] = (plane.out_sign or area < 0 and -1 or 1) / reach
  return { view = view, projection = { 2, 0, 0, 0, 0, 2 * flip, 0, 0, 0, 0, -1, 0, 0, 0, -2, 1 } }
end

return views
