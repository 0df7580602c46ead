-- Exercises the thread pool without GL, so that TSan sees only Lepida's threads.
local lepida = require "lepida"
local support = require "support"

local function simulate(threads)
  lepida.configure { threads = threads }
  local scene = support.closing(lepida.scene { seed = 2 })
  local torus = scene:add(lepida.object { mesh = lepida.mesh.torus { segments = 8 } })
  local sparks = scene:add(lepida.particles { trail = { length = 0.1, segments = 2 } })
  scene:add(lepida.particles {
    mesh = lepida.mesh.plane(),
    bursts = { { count = 20000 } },
    shape = lepida.shape.sphere { radius = 3 },
    start = { lifetime = lepida.range(0.02, 0.3), speed = 4 },
    forces = { lepida.force.noise(), lepida.force.gravity() },
    colliders = { lepida.collider.plane(), lepida.collider.mesh { object = torus } },
    sub_emitters = { { particles = sparks, on = "collision" } },
  })
  scene:add(lepida.particles {
    bursts = { { count = 20000 } },
    shape = lepida.shape.box { size = 20 },
    behaviors = {
      lepida.behavior.flight(), lepida.behavior.flock(), lepida.behavior.perch { on = torus },
    },
  })
  scene:seek(0.2)
  return { scene:hash(), scene:bounds() }
end

it("any number of threads gives the same state, however often the pool is replaced", function()
  local single_threaded = simulate(1)
  for _, threads in ipairs { 2, 7 } do
    assert.same(single_threaded, simulate(threads))
  end
end)
