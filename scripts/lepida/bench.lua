-- `lepida bench`: runs the chosen benchmarks. Each prints its own section of the table.
local drawing = require "lepida.bench.drawing"
local games = require "lepida.bench.games"
local interaction = require "lepida.bench.interaction"
local lepida = require "lepida"
local look = require "lepida.bench.look"
local modules = require "lepida.bench.modules"
local simulation = require "lepida.bench.simulation"
local sparks = require "lepida.bench.sparks"

local bench = {}

---@class lepida.bench.Options
---@field count integer[] the size of each storm; empty for the default sizes
---@field frames integer
---@field peer? boolean
---@field variants? boolean
---@field mesh? string a path
---@field look? boolean
---@field sparks? boolean
---@field modules? boolean
---@field behaviors? boolean
---@field seeks? boolean
---@field data string the folder that holds bench/

---@param options lepida.bench.Options
function bench.run(options)
  local start_time, info = lepida.now(), lepida.info()
  local wing = lepida.texture.load(options.data .. "/bench/wing.png")
  local mesh = options.mesh and lepida.mesh.load(options.mesh)
  local renderer = lepida.renderer { width = 1, height = 1 }
  print(("Lepida %s, %s, %d threads"):format(lepida.version, info.simd, info.threads))
  print(renderer.driver)
  renderer:close()
  drawing.storms(options, wing, start_time)
  if options.variants then
    drawing.variants(options.frames, wing)
  end
  if mesh then
    drawing.mesh(mesh, options.frames, wing)
  end
  if options.look then
    look.run(options.frames, wing)
  end
  if options.sparks then
    sparks.run(options.frames)
  end
  simulation.step(options.frames)
  if options.behaviors then
    simulation.flocks "spread"
    simulation.flocks "in one spot"
    interaction.run()
    games.run(options.frames)
  end
  if options.modules then
    modules.run()
  end
  if options.seeks then
    simulation.seeks()
  end
end

return bench
