local support = require "support"

describe("the scene that the studio's page opens", function()
  it("on a first visit has its 260 butterflies", function()
    local scene = support.closing(dofile "web/studio/gallery/welcome.lua")
    scene:seek(0.1)
    assert.equal(260, scene:find("swarm").count)
  end)

  it("as a new scene is in full flow from the start", function()
    local scene = support.closing(dofile "web/studio/gallery/new_scene.lua")
    scene:seek(0.1)
    assert.near(120 * 1.1, scene:find("beads").count, 2) -- its rate times its lifetime
  end)
end)
