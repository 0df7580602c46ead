-- Lepida's side of the browser benchmark. web/bench/ calls it, in WebAssembly.
local fidelity = require "lepida.bench.fidelity"
local lepida = require "lepida"
local storm = require "lepida.bench.storm"

local browser = {}

local scene, swarm, renderer

---@param count integer butterflies
---@param wing string the path of their picture
function browser.start(count, wing)
  scene, swarm = storm.build(count, lepida.texture.load(wing))
  renderer =
    lepida.renderer { window = true, width = storm.width, height = storm.height, samples = 1 }
end

---Takes a step, and draws it on the canvas. The page waits for the driver.
---@param dt number
function browser.frame(dt)
  scene:step(dt)
  renderer:draw(scene)
  renderer:swap()
end

---@return lepida.bench.Fidelity
function browser.fidelity()
  return fidelity.measure(scene, swarm, renderer)
end

return browser
