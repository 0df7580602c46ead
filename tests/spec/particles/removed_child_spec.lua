local lepida = require "lepida"
local support = require "support"

-- A rocket is born at each whole second, and leaves a spark that never dies half a second later.
local function build(options)
  local scene = support.closing(lepida.scene(options))
  local sparks = scene:add(lepida.particles { start = { lifetime = math.huge } })
  local rockets = scene:add(lepida.particles {
    duration = 1, looping = true, bursts = { { count = 1 } }, start = { lifetime = 0.5 },
    sub_emitters = { { particles = sparks } },
  })
  return scene, sparks, rockets
end

describe("a scene from which a sub-emitter's child is removed", function()
  for _, live in ipairs { false, true } do
    it("is hashed, saved and restored" .. (live and ", when live" or ""), function()
      local scene, sparks = build { live = live, max_delta_time = 9 }
      scene:step(1.2)
      local before = scene:hash()
      scene:remove(sparks)
      assert.are_not.equal(before, scene:hash())
      local copy = build { live = live, max_delta_time = 9 }
      copy:restore(scene:save())
      assert.equal(scene:hash(), copy:hash())
      assert.equal(1, #copy:nodes())
    end)
  end

  it("plays on if it is live, and spawns again once the child is back", function()
    local scene, sparks, rockets = build { live = true, max_delta_time = 9 }
    scene:remove(sparks)
    local other = support.closing(lepida.scene { live = true, max_delta_time = 9 })
    other:add(sparks)
    scene:step(1.2)
    other:step(1.2)
    assert.same({ 1, 0 }, { rockets.count, sparks.count })
    other:remove(sparks)
    scene:add(sparks)
    scene:step(2)
    assert.equal(2, sparks.count)
  end)

  it("plays on and seeks back, if a callback removed it", function()
    local scene, sparks = build {}
    scene:at(2, function() scene:remove(sparks) end)
    scene:seek(3.2)
    local hash = scene:hash()
    scene:seek(1.7)
    assert.equal(2, sparks.count)
    scene:seek(2.6)
    scene:seek(3.2)
    assert.equal(hash, scene:hash())
  end)
end)
