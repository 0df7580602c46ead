-- Checks screenshots of the SDL example, 320 pixels wide, against one that has no butterflies.
-- Usage: lua5.4 .ci/sdl_pictures.lua EMPTY PICTURE...
local lepida = require "lepida"

local empty = lepida.texture.load(arg[1])

---Returns the fraction of a rectangle's pixels that differ from the empty picture's.
---@param picture lepida.Texture
local function changed(picture, left, top, right, bottom)
  local count = 0
  for y = top, bottom do
    for x = left, right do
      local r, g, b = picture:pixel(x, y)
      local r0, g0, b0 = empty:pixel(x, y)
      count = count + (math.abs(r - r0) + math.abs(g - g0) + math.abs(b - b0) > 6 and 1 or 0)
    end
  end
  return count / ((right - left + 1) * (bottom - top + 1))
end

-- The camera is at z = 7 with a focal length of 216 pixels, and these are pillars of engine.c.
local function columns(x, z, radius)
  local scale = 216 / (7 - z)
  return math.ceil(160 + scale * (x - radius)), math.floor(160 + scale * (x + radius))
end
local near_left, near_right = columns(1.15, 3.9, 0.22)
local far_left, far_right = columns(-0.9, -3.3, 0.22)

for i = 2, #arg do
  local picture = lepida.texture.load(arg[i])
  local function check(is_true, problem)
    assert(is_true, arg[i] .. ": " .. problem)
  end
  check(changed(picture, near_left - 40, 50, near_left - 8, 130) > 0.05
    and changed(picture, near_right + 8, 50, near_right + 40, 130) > 0.01,
    "there are no butterflies on either side of the near pillar")
  check(changed(picture, near_left, 20, near_right, 170) == 0, "the near pillar does not hide them")
  check(changed(picture, far_left, 40, far_right, 88) > 0.05, "the far pillar hides them")
  check(changed(picture, 0, 0, 319, 3) < 0.05, "the engine's sky is painted over")
end
