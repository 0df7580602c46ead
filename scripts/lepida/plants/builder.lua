-- Builds a plant's mesh from three shapes: blades, tubes and solids of revolution.
local atlas = require "lepida.plants.atlas"
local lepida = require "lepida"

local abs, cos, sin, pi, vec3 = math.abs, math.cos, math.sin, math.pi, lepida.vec3

local BROWN = vec3(0.56, 0.36, 0.2)

---@class lepida.plants.Builder
---@field detail integer From 1, the coarsest, to 4.
---@field data lepida.MeshData
---@field private last_color lepida.Vector
---@field private clipped number[]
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
  -- Runs of vertices share a colour.
  if not rawequal(color, self.last_color) then
    self.last_color = color
    self.clipped = { math.min(color.x, 1), math.min(color.y, 1), math.min(color.z, 1) }
  end
  data.colors[index] = self.clipped
  return index
end

---Joins two rows of vertices with triangles. A row of one vertex is a point.
---@param low integer[]
---@param high integer[]
function Builder:join(low, high)
  local indices = self.data.indices
  local count = #indices
  for i = 1, math.max(#low, #high) - 1 do
    local a, b, c, d = low[i] or low[1], low[i + 1] or low[1], high[i] or high[1], high[i + 1]
    if #low > 1 then
      indices[count + 1], indices[count + 2], indices[count + 3], count = a, b, c, count + 3
    end
    if d then
      indices[count + 1], indices[count + 2], indices[count + 3], count = b, d, c, count + 3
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
---@field phase? number Of those waves. It also places the other irregularities.
---@field blemish? number From 0 to 1: how brown its tip is, and how large its one spot.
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
  local width = 1 + 0.5 * (blade.ruffle or 0) * sin(13 * t + 2 * u + 3.7 * phase)
  return u * width * half_width, lift * half_width, -shortening * blade.length
end

---Returns the colour of a point of a blade, with its streaks and blemishes.
---@param blade lepida.plants.Blade
---@param color lepida.Vector that of its row
local function weathered(blade, color, u, t)
  local phase, blemish = blade.phase or 0, blade.blemish or 0
  local streak = sin(5 * u + 3 * phase + 2 * sin(4 * t + phase)) * sin(3 * t + 2 * u + 5 * phase)
  local across = (u - 0.8 * sin(7 * phase)) * blade.width / blade.length / 2
  local along = t - 0.65 - 0.25 * sin(11 * phase)
  local spot = math.exp(-(across ^ 2 + 0.4 * along ^ 2) / (2e-4 * blemish + 1e-9))
  local brown = blemish * math.max(spot, t ^ 40, 0.6 * (u * sin(phase)) ^ 8 * t ^ 3)
  -- Where a blade has less pigment, it is nearer to white.
  return color + (1 - color) * color * (0.2 * streak) + (BROWN - color) * brown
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
  local is_fine = blade.rows > 6 and blade.columns > 4
  for row = 0, blade.rows do
    -- Rows are closer near the tip, where the outline changes fastest.
    local t = 1 - (1 - row / blade.rows) ^ 1.35
    local step, before = t - last_t, forward
    up, forward = turn(up, forward, (blade.curl or 0) * (t ^ power - last_t ^ power))
    forward, side = turn(forward, side, (blade.sweep or 0) * step)
    side, up = turn(side, up, (blade.twist or 0) * step)
    origin = origin + (before + forward):normalized() * (step * blade.length)
    local half_width = blade.outline(t) * blade.width / 2
    -- With one row, the colours of the two ends would spread over the whole blade.
    local color = Builder.sample(blade.colors, blade.rows > 1 and t or 0.2 + 0.6 * t)
      * (blade.tint or 1)
    local vertices, columns = {}, half_width > 1e-6 and blade.columns or 0
    for column = 0, columns do
      local u = columns > 0 and 2 * column / columns - 1 or 0
      local x, y, z = blade_offset(blade, u, t, half_width)
      vertices[column + 1] = self:vertex(origin + side * x + up * y + forward * z,
        is_fine and weathered(blade, color, u, t) or color, atlas.uv(blade.pattern, u, t))
    end
    if last_row then
      self:join(last_row, vertices)
    end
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
    if last_row then
      self:join(last_row, vertices)
    end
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

---Adds a speck, such as a clump of pollen.
---@param centre lepida.Vector
---@param radius number
---@param colors lepida.Vector[]
function Builder:grain(centre, radius, colors)
  self:spindle(centre - vec3(0, radius, 0), vec3(0, 2 * radius, 0), radius, { 0, 1, 0 }, colors, 4)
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
