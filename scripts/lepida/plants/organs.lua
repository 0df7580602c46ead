-- The parts that flowers share: stems, leaves, whorls of petals and discs of florets. Florets lie
-- on the spiral of Vogel, "A better way to construct the sunflower head" (1979).
local Builder = require "lepida.plants.builder"
local lepida = require "lepida"

local cos, sin, pi, vec3 = math.cos, math.sin, math.pi, lepida.vec3
local sample = Builder.sample

local UP = vec3(0, 1, 0)
local GOLDEN_ANGLE = pi * (3 - math.sqrt(5))
local HAIR = Builder.gradient("#a8bc78", "#f0f0d8")

local organs = { GOLDEN_ANGLE = GOLDEN_ANGLE }

---Where a stem ends.
---@class lepida.plants.Head
---@field position lepida.Vector
---@field axis lepida.Vector The direction in which it faces.

---Returns the unit vector at an angle around an axis.
---@param axis lepida.Vector
---@param angle number
---@return lepida.Vector
function organs.around(axis, angle)
  local x, z = Builder.perpendiculars(axis)
  return x * cos(angle) + z * sin(angle)
end
local around = organs.around

---Returns a factor that changes a colour's brightness and, a little, its hue.
---@param random lepida.plants.Random
---@param amount number
---@return lepida.Vector
function organs.tint(random, amount)
  local warmth = random:spread(amount / 2)
  return vec3(1 + warmth, 1, 1 - warmth) * (1 + random:spread(amount))
end

---Returns the outline of a blade.
---@param base number the width at the base, as a fraction of the greatest
---@param widest number where along the length it is greatest
---@param tip number the width at the tip
---@param fullness? number higher keeps it wide for longer; default 2
---@return fun(t: number): number
function organs.outline(base, widest, tip, fullness)
  return function(t)
    if t < widest then
      return base + (1 - base) * sin(pi / 2 * t / widest)
    end
    return 1 - (1 - tip) * ((t - widest) / (1 - widest)) ^ (fullness or 2)
  end
end

---Returns a stem's path: a function from 0 at `root` to 1 at the head.
---@param random lepida.plants.Random
---@param root lepida.Vector
---@param head lepida.plants.Head
---@param neck number the length over which it turns to the head's axis
---@return fun(t: number): lepida.Vector
function organs.path(random, root, head, neck)
  local last = head.position
  local length = (last - root):length()
  local second = root + (UP + random:vector(0.12)) * (0.5 * length)
  local third = last - head.axis * neck
  local kink, phase = random:vector(0.022 * length), random(0, 2 * pi)
  return function(t)
    local s = 1 - t
    return root * s ^ 3 + second * (3 * s * s * t) + third * (3 * s * t * t) + last * t ^ 3
      + kink * (2.5 * t * s ^ 1.3 * sin(10 * t + phase))
  end
end

---@param builder lepida.plants.Builder
---@param random lepida.plants.Random
---@param path fun(t: number): lepida.Vector
---@param stem { radius: number, colors: lepida.Vector[], hair: number? } `hair` is a length
function organs.stem(builder, random, path, stem)
  local rings, count = {}, builder:by_detail(3, 6, 14, 40)
  for i = 0, count do
    local t = 1 - (1 - i / count) ^ 1.5
    -- A stem tapers, and then swells under the head.
    local swelling = builder.detail > 2 and 0.55 * t ^ 40 or 0
    rings[i + 1] = { path(t), stem.radius * (1.35 - 0.4 * t + swelling), sample(stem.colors, t) }
  end
  builder:tube(rings, builder:by_detail(3, 3, 6, 12), nil, "blade")
  for _ = 1, stem.hair and builder:by_detail(0, 0, 120, 2500) or 0 do
    local t = 0.99 - 0.6 * random() ^ 1.6
    local at = path(t)
    local along = (path(t + 0.01) - at):normalized()
    local out = around(along, random(0, 2 * pi))
    local hair = (out + along * random(0, 0.7)) * stem.hair * random(0.5, 1)
    builder:sliver(at + out * stem.radius, hair, along * builder:by_detail(0, 0, 1.2e-4, 6e-5),
      HAIR)
  end
end

---@class lepida.plants.Leaves
---@field count integer
---@field top number The fraction of the stem that has leaves.
---@field length number Of the lowest. Higher ones are shorter.
---@field width number In lengths.
---@field outline fun(t: number): number
---@field teeth? integer Along each edge.
---@field tooth_depth? number In widths.
---@field colors lepida.Vector[]

---Adds leaves in a spiral up a stem.
---@param builder lepida.plants.Builder
---@param random lepida.plants.Random
---@param path fun(t: number): lepida.Vector
---@param leaves lepida.plants.Leaves
function organs.leaves(builder, random, path, leaves)
  local outline, first = leaves.outline, random(0, 2 * pi)
  if leaves.teeth and builder.detail > 2 then
    outline = function(t)
      return leaves.outline(t) * (1 - leaves.tooth_depth * (-t * leaves.teeth % 1))
    end
  end
  for i = 1, leaves.count do
    local t = (i - random()) / leaves.count
    local out = around(UP, first + i * GOLDEN_ANGLE)
    local length = leaves.length * (1 - 0.55 * t) * random(0.8, 1.15)
    builder:blade(path(t * leaves.top), out + UP * random(0.7, 1.8), UP, {
      length = length, width = length * leaves.width, outline = outline,
      rows = builder:by_detail(2, 4, 18, 48), columns = builder:by_detail(1, 2, 2, 8),
      colors = leaves.colors, tint = organs.tint(random, 0.15), pattern = "leaf",
      curl = random(0.6, 1.7), twist = random:spread(1.2), sweep = random:spread(0.5),
      cup = random(0.25, 0.6), ruffle = 0.16, phase = random(0, 2 * pi), blemish = random(),
    })
  end
end

---Blades around a head. The fields that it shares with a blade are those of the mean blade.
---@class lepida.plants.Whorl: lepida.plants.Blade
---@field count integer
---@field radius number From the axis to where they start.
---@field height? number Along the axis to where they start.
---@field rise number The angle at which they start, above the plane of the head.
---@field first? number The angle around the axis of one of them. Random by default.
---@field disorder? number Scales how much they differ. Default 1.
---@field layering? number The angle between the upper and the lower layer. Default 0.13.
---@field missing? number The share that has fallen.

---@param builder lepida.plants.Builder
---@param random lepida.plants.Random
---@param head lepida.plants.Head
---@param whorl lepida.plants.Whorl
function organs.whorl(builder, random, head, whorl)
  local first, disorder = whorl.first or random(0, 2 * pi), whorl.disorder or 1
  for i = 1, whorl.count do
    local angle = first + 2 * pi * (i + random:spread(0.3)) / whorl.count
    local out = around(head.axis, angle)
    -- Neighbours alternate in height, so that they overlap and do not cut through each other.
    local rise = whorl.rise + (i % 2 - 0.5) * (whorl.layering or 0.13)
      + disorder * (random:spread(0.14) + 0.07 * sin(2 * angle))
    local blade = setmetatable({
      length = whorl.length * (1 + disorder * random:spread(0.13)),
      width = whorl.width * (1 + random:spread(0.2)),
      curl = (whorl.curl or 0) + disorder * random:spread(0.35),
      twist = (whorl.twist or 0) + disorder * random:spread(1) ^ 3 + disorder * random:spread(0.35),
      sweep = disorder * random:spread(0.25),
      cup = (whorl.cup or 0) * random(0.5, 1.5),
      tint = organs.tint(random, 0.05) * (whorl.tint or 1),
      phase = random(0, 2 * pi),
      blemish = random() ^ 2.5,
    }, { __index = whorl })
    if random() >= (whorl.missing or 0) then
      builder:blade(head.position + out * whorl.radius + head.axis * (whorl.height or 0),
        out * cos(rise) + head.axis * sin(rise), head.axis * cos(rise) - out * sin(rise), blade)
    end
  end
end

---Half an ellipsoid on a head. With a negative height it is the cup beneath.
---@class lepida.plants.Dome
---@field radius number
---@field height number
---@field dimple? number Depth of the hollow in the middle, in heights.
---@field colors lepida.Vector[] From the middle to the rim.

---Returns a dome's radius and height at an angle from its pole.
---@param dome lepida.plants.Dome
local function dome_profile(dome, polar)
  local hollow = (dome.dimple or 0) * math.exp(-5 * polar * polar)
  return dome.radius * sin(polar), dome.height * (cos(polar) - hollow)
end

---@param builder lepida.plants.Builder
---@param head lepida.plants.Head
---@param dome lepida.plants.Dome
function organs.dome(builder, head, dome)
  local rings, count = {}, builder:by_detail(2, 3, 5, 10)
  for i = 0, count do
    local radius, height = dome_profile(dome, pi / 2 * i / count)
    rings[dome.height > 0 and count + 1 - i or i + 1] =
      { head.position + head.axis * height, radius, sample(dome.colors, i / count) }
  end
  builder:tube(rings, builder:by_detail(5, 8, 14, 28), head.axis)
end

---Calls `add` for each of `count` florets, which cover a dome evenly. It gets the floret's position
---and normal, how far out it is from 0 to 1, and the distance between florets.
---@param head lepida.plants.Head
---@param dome lepida.plants.Dome
---@param count integer
---@param add fun(position: lepida.Vector, normal: lepida.Vector, t: number, spacing: number)
function organs.florets(head, dome, count, add)
  local area = pi * dome.radius * (dome.radius + math.abs(dome.height))
  for i = 1, count do
    -- The young florets in the middle are smaller and closer together.
    local share = ((i - 0.5) / count) ^ 1.2
    local polar = math.acos(1 - share)
    local radius, height = dome_profile(dome, polar)
    local out = around(head.axis, i * GOLDEN_ANGLE)
    local normal = out * (sin(polar) / dome.radius) + head.axis * (cos(polar) / dome.height)
    add(head.position + out * radius + head.axis * height, normal:normalized(), polar / (pi / 2),
      math.sqrt(1.2 * share ^ (1 / 6) * area / count))
  end
end

return organs
