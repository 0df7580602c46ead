-- Draws examples, or compares their pictures.
-- Usage: lua5.4 .ci/example_pictures.lua draw FOLDER EXAMPLE.lua...
--        lua5.4 .ci/example_pictures.lua compare EXPECTED_FOLDER FOLDER EXAMPLE.lua...
local lepida = require "lepida"
local scenes = require "lepida.scenes"

local WIDTH, HEIGHT, TIME = 320, 180, 2
local LEAST_PSNR = 32

---@param folder string
---@param example string
---@return string
local function path_of(folder, example)
  return ("%s/%s.png"):format(folder, scenes.name(example))
end

---@param a lepida.Texture
---@param b lepida.Texture
---@return number decibels over red, green and blue
local function psnr(a, b)
  local first, second, sum = a:bytes(), b:bytes(), 0
  for i = 1, #first do
    sum = sum + (i % 4 == 0 and 0 or (first:byte(i) - second:byte(i)) ^ 2)
  end
  return 10 * math.log(255 ^ 2 * 3 * a.width * a.height / sum, 10)
end

if arg[1] == "draw" then
  local renderer = lepida.renderer { width = WIDTH, height = HEIGHT }
  for i = 3, #arg do
    local scene = scenes.load(arg[i], "scripts")
    scene:seek(TIME)
    renderer:draw(scene)
    renderer:read():save(path_of(arg[2], arg[i]))
  end
else
  local passes = true
  for i = 4, #arg do
    local decibels = psnr(lepida.texture.load(path_of(arg[2], arg[i])),
      lepida.texture.load(path_of(arg[3], arg[i])))
    local is_close = decibels >= LEAST_PSNR
    print(("%-12s %5.1f dB%s"):format(scenes.name(arg[i]), decibels, is_close and "" or " FAILS"))
    passes = passes and is_close
  end
  os.exit(passes)
end
