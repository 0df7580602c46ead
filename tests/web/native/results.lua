-- What the browser must compute and draw as the native build does. The other files here are the
-- native results; tests/spec/platform/web_hashes_spec.lua checks the hashes. To write them again:
--   LUA_CPATH='build/?.so' lua5.4 -e 'dofile("tests/web/native/results.lua").write()'
local lepida = require "lepida"
local storm = require "lepida.bench.storm"

local results = { folder = "tests/web/native/", scenes = {} }

---@return string # what tests/hashes.lua prints, and the hashes that follow from a release's save
function results.hashes()
  local lines = {}
  local function record(...)
    local words = { ... }
    for i, word in ipairs(words) do
      words[i] = type(word) == "number" and ("%g"):format(word) or word
    end
    lines[#lines + 1] = table.concat(words, " ") .. "\n"
  end
  assert(loadfile("tests/hashes.lua", "t", setmetatable({ print = record }, { __index = _G })))()

  local scene = dofile "tests/saves/version_1.lua"
  local file = assert(io.open("tests/saves/version_1.save", "rb"))
  scene:restore(file:read "*a")
  file:close()
  record("restored", scene.time, scene:hash())
  scene:step(1)
  record("stepped", scene.time, scene:hash())
  return table.concat(lines)
end

---Cutouts of every size in the native rasteriser, with their shadows.
function results.scenes.storm()
  local scene = storm.build(40000, lepida.texture.glow { size = 16 })
  scene.camera.position, scene.camera.target, scene.camera.fov = { 0, 8, 12 }, { 0, 4, 0 }, 6
  return scene
end

---Float targets, blended sprites and bloom.
function results.scenes.sparks()
  local scene = lepida.scene { seed = 3, post = lepida.post { bloom = 0.3 } }
  scene.camera = lepida.camera { position = { 0, 0, 6 } }
  scene:add(lepida.particles {
    material = lepida.material {
      shading = "unlit", blend = "additive", texture = lepida.texture.glow(), brightness = 3,
    },
    align = "camera",
    bursts = { { count = 300 } },
    start = { lifetime = 2, speed = lepida.range(0.5, 2), size = 0.3, color = "#ff8030" },
  })
  return scene
end

---@param name string one of `results.scenes`
---@return lepida.Texture
function results.picture(name)
  local renderer = lepida.renderer { width = 128, height = 72, api = "gles" }
  local scene = results.scenes[name]()
  scene:seek(1)
  renderer:draw(scene)
  local picture = renderer:read()
  renderer:close()
  return picture
end

---@param name string
---@return number # the PSNR of this build's picture against the native one, in decibels
function results.similarity(name)
  local drawn = results.picture(name):bytes()
  local native, sum = lepida.texture.load(name .. ".png"):bytes(), 0
  for i = 1, #native do
    sum = sum + (drawn:byte(i) - native:byte(i)) ^ 2
  end
  return 10 * math.log(255 ^ 2 * #native / sum, 10)
end

function results.write()
  local file = assert(io.open(results.folder .. "hashes.txt", "wb"))
  file:write(results.hashes())
  file:close()
  for name in pairs(results.scenes) do
    results.picture(name):save(results.folder .. name .. ".png")
  end
end

return results
