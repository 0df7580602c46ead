-- Compares a fast picture of the storm with the one that has full detail.
local fidelity = {}

local BLOCK = 8

---@class lepida.bench.Survey
---@field blocks number[] the mean red, green and blue of each block
---@field butterflies integer pixels
---@field shadow number pixels of ground, each counted by how deep its shadow is

---Sky and ground have colours that no butterfly has: the one is exact, and the other green.
---@param picture lepida.Texture
---@param ground { lit: integer, dark: integer } the green of bare ground
---@param sky integer[]
---@return lepida.bench.Survey
function fidelity.survey(picture, ground, sky)
  local bytes, width, height = picture:bytes(), picture.width, picture.height
  local blocks, butterflies, shadow = {}, 0, 0
  for y = 0, height - 1 do
    for x = 0, width - 1 do
      local at = (y * width + x) * 4
      local r, g, b = bytes:byte(at + 1, at + 3)
      local block = (y // BLOCK * (width // BLOCK) + x // BLOCK) * 3
      blocks[block + 1] = (blocks[block + 1] or 0) + r / BLOCK ^ 2
      blocks[block + 2] = (blocks[block + 2] or 0) + g / BLOCK ^ 2
      blocks[block + 3] = (blocks[block + 3] or 0) + b / BLOCK ^ 2
      if g > r and g > b then
        shadow = shadow + (ground.lit - g) / (ground.lit - ground.dark)
      elseif r ~= sky[1] or g ~= sky[2] or b ~= sky[3] then
        butterflies = butterflies + 1
      end
    end
  end
  return { blocks = blocks, butterflies = butterflies, shadow = shadow }
end

---@class lepida.bench.Fidelity
---@field decibels number the peak signal-to-noise ratio of the blocks
---@field butterflies number the pixels that they cover, as a share of the full picture's
---@field shadow number the same for the ground in shadow

---@param fast lepida.bench.Survey
---@param full lepida.bench.Survey
---@return lepida.bench.Fidelity
function fidelity.compare(fast, full)
  local squares = 0
  for i, value in ipairs(full.blocks) do
    squares = squares + (fast.blocks[i] - value) ^ 2
  end
  return {
    decibels = 10 * math.log(255 ^ 2 / (squares / #full.blocks), 10),
    butterflies = fast.butterflies / full.butterflies,
    shadow = fast.shadow / full.shadow,
  }
end

return fidelity
