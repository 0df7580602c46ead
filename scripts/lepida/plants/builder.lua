-- Builds a plant's mesh from three shapes: blades, tubes and solids of revolution.
local atlas = require "lepida.plants.atlas"
local lepida = require "lepida"

local abs, cos, sin, pi, vec3 = math.abs, math.cos, math.sin, math.pi, lepida.vec3

---@class lepida.plants.Builder
---@field detail integer From 1, the coarsest, to 4.
---@field data lepida.MeshData
local Builder = {}
Builder.__index = Builder

---@param detail integer
---@return lepida.plants.Builder
function Builder.new(detail)
  local data = { positions = {}, uvs = {}, colors = {}, indices = {} }
  return setmetatable({ detail = detail, data = data }, Builder)
end

---Returns colours as vectors, which can be scaled and mixed.
---@param ... string
---@return lepida.Vector[] gradient with evenly spaced stops
function Builder.gradient(...)
  local stops = {}
  for i, name in ipairs { ... } do
    local color = lepida.color(name)
    stops[i] = vec3(color.r, color.g, color.b)
  end
  return stops
end

---@param stops lepida.Vector[]
---@param t number from 0 to 1
---@return lepida.Vector
function Builder.sample(stops, t)
  local at = t * (#stops - 1) + 1
  local from = stops[math.floor(at)]
  return from + (stops[math.ceil(at)] - from) * (at % 1)
end

---Returns two unit vectors that, as x and z, make a right-handed frame with the unit vector `y`.
---@param y lepida.Vector
---@return lepida.Vector x
---@return lepida.Vector z
function Builder.perpendiculars(y)
  local x = y:cross(abs(y.z) < 0.95 and vec3(0, 0, 1) or vec3(0, -1, 0)):normalized()
  return x, x:cross(y)
end

---Returns the argument for this level of detail, or the last if there are fewer.
---@generic T
---@param ... T
---@return T
function Builder:by_detail(...)
  return (select(math.min(self.detail, select("#", ...)), ...))
end

---@param position lepida.Vector
---@param color lepida.Vector
---@param uv number[]
---@return integer index
function Builder:vertex(position, color, uv)
  local data = self.data
  local index = #data.positions + 1
  data.positions[index], data.uvs[index] = position, uv
  data.colors[index] = { math.min(color.x, 1), math.min(color.y, 1), math.min(color.z, 1) }
  return index
end

---Joins two rows of vertices with triangles. A row of one vertex is a point.
---@param low integer[]
---@param high integer[]
function Builder:join(low, high)
  local indices = self.data.indices
  for i = 1, math.max(#low, #high) - 1 do
    local a, b, c, d = low[i] or low[1], low[i + 1] or low[1], high[i] or high[1], high[i + 1]
    if #low > 1 then
      table.move({ a, b, c }, 1, 3, #indices + 1, indices)
    end
    if d then
      table.move({ b, d, c }, 1, 3, #indices + 1, indices)
    end
  end
end

---A petal, leaf, bract or blade of grass. Lengths are in metres and angles in radians.
---@class lepida.plants.Blade
---@field length number
---@field width number
---@field outline fun(t: number): number The fraction of `width` at a fraction of the length.
---@field rows integer
---@field columns integer
---@field colors lepida.Vector[] From base to tip.
---@field pattern string Its strip of the atlas.
---@field tint? lepida.Vector|number Multiplies the colours.
---@field curl? number The whole bend, towards the underside.
---@field curl_at? number Below 1 the bend is near the base, and above 1 near the tip.
---@field twist? number The whole twist about the midrib.
---@field sweep? number The whole bend to the side.
---@field cup? number How far the edges rise, in half widths.
---@field pleats? number Ridges across the width.
---@field pleat_depth? number In half widths.
---@field ruffle? number Height of the waves in the edges, in half widths.
---@field phase? number Of those waves.
---@field round? number How much shorter the edges are than the midrib, in lengths.
---@field notch? number Depth of the notches between the pleats at the tip, in lengths.

---Returns a vertex's offset from the midrib, along the blade's side, up and forward directions.
---@param blade lepida.plants.Blade
local function blade_offset(blade, u, t, half_width)
  local phase, pleats = blade.phase or 0, blade.pleats or 0
  local groove = pleats > 0 and (1 + cos(pi * pleats * (u + 1))) / 2 or 0
  local wave = sin(9 * t + 4 * u + phase) + 0.6 * sin(17 * t - 7 * u + 2.3 * phase)
  local lift = (blade.cup or 0) * u * u - (blade.pleat_depth or 0) * groove ^ 1.5
    + (blade.ruffle or 0) * wave * (0.25 + u * u) * t
  local notch = (blade.notch or 0) * (groove ^ 2 + 0.4 * sin(3 * u + phase))
  local shortening = (blade.round or 0) * u * u * t ^ 3 + notch * t ^ 8
  return u * half_width, lift * half_width, -shortening * blade.length
end

---Turns two perpendicular unit vectors in their plane, the first towards the second.
local function turn(a, b, angle)
  local c, s = cos(angle), sin(angle)
  return a * c + b * s, b * c - a * s
end

---@param origin lepida.Vector
---@param forward lepida.Vector the direction in which it starts
---@param up lepida.Vector roughly the normal of its upper face
---@param blade lepida.plants.Blade
---@return lepida.Vector tip
function Builder:blade(origin, forward, up, blade)
  forward = forward:normalized()
  local side = forward:cross(up):normalized()
  up = side:cross(forward)
  local power, last_t, last_row = blade.curl_at or 1, 0, nil
  for row = 0, blade.rows do
    -- Rows are closer near the tip, where the outline changes fastest.
    local t = 1 - (1 - row / blade.rows) ^ 1.35
    local step, before = t - last_t, forward
    up, forward = turn(up, forward, (blade.curl or 0) * (t ^ power - last_t ^ power))
    forward, side = turn(forward, side, (blade.sweep or 0) * step)
    side, up = turn(side, up, (blade.twist or 0) * step)
    origin = origin + (before + forward):normalized() * (step * blade.length)
    local half_width = blade.outline(t) * blade.width / 2
    local color = Builder.sample(blade.colors, t) * (blade.tint or 1)
    local vertices, columns = {}, half_width > 1e-6 and blade.columns or 0
    for column = 0, columns do
      local u = columns > 0 and 2 * column / columns - 1 or 0
      local x, y, z = blade_offset(blade, u, t, half_width)
      vertices[column + 1] =
        self:vertex(origin + side * x + up * y + forward * z, color, atlas.uv(blade.pattern, u, t))
    end
    self:join(last_row or {}, last_row and vertices or {})
    last_t, last_row = t, vertices
  end
  return origin
end

---@class lepida.plants.Ring
---@field [1] lepida.Vector Its centre.
---@field [2] number Its radius. 0 closes the end.
---@field [3] lepida.Vector Its colour.

---Joins rings into a tube. Each is at right angles to `axis`, or without that to the tube's path.
---@param rings lepida.plants.Ring[]
---@param sides integer
---@param axis? lepida.Vector
---@param pattern? string
function Builder:tube(rings, sides, axis, pattern)
  local x, last_row
  for i, ring in ipairs(rings) do
    local y = axis or ((rings[i + 1] or ring)[1] - (rings[i - 1] or ring)[1]):normalized()
    x = x and (x - y * x:dot(y)):normalized() or Builder.perpendiculars(y)
    local z, radius, vertices = x:cross(y), ring[2], {}
    for side = 1, radius > 0 and sides or 1 do
      local angle = 2 * pi * side / sides
      vertices[side] = self:vertex(ring[1] + x * (radius * cos(angle)) - z * (radius * sin(angle)),
        ring[3], atlas.uv(pattern or "plain", cos(angle), (i - 1) / (#rings - 1)))
    end
    vertices[sides + 1] = radius > 0 and vertices[1] or nil
    self:join(last_row or {}, last_row and vertices or {})
    last_row = vertices
  end
end

---Adds a solid of revolution.
---@param base lepida.Vector
---@param axis lepida.Vector from the base to the tip
---@param radius number
---@param profile number[] fractions of the radius, evenly spaced from base to tip
---@param colors lepida.Vector[]
---@param sides integer
---@param tint? lepida.Vector|number
function Builder:spindle(base, axis, radius, profile, colors, sides, tint)
  local rings = {}
  for i, fraction in ipairs(profile) do
    local t = (i - 1) / (#profile - 1)
    rings[i] = { base + axis * t, radius * fraction, Builder.sample(colors, t) * (tint or 1) }
  end
  self:tube(rings, sides, axis:normalized())
end

---Adds one thin triangle, for a hair, a filament or a distant leaf.
---@param base lepida.Vector
---@param axis lepida.Vector from the base to the tip
---@param half_width lepida.Vector
---@param colors lepida.Vector[]
function Builder:sliver(base, axis, half_width, colors)
  local uv, color = atlas.uv("plain", 0, 0.5), colors[1]
  self:join(
    { self:vertex(base - half_width, color, uv), self:vertex(base + half_width, color, uv) },
    { self:vertex(base + axis, colors[#colors], uv) })
end

return Builder
