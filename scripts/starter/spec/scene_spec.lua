-- Run `busted` in the project's folder. Paths here are relative to this file.
local testing = require "lepida.testing"

describe("the scene", function()
  -- After an intended change, update the picture with: LEPIDA_UPDATE_PICTURES=1 busted
  it("looks like its stored picture", function()
    testing.assert_picture("../scene.lua", "pictures/scene.png", { time = 2 })
  end)

  it("lifts the pearl in two seconds", function()
    local scene = testing.load "../scene.lua"
    scene:seek(2)
    testing.assert_near(scene:value(assert(scene:find "pearl"), "position"), { 0, 0.9, 0 })
  end)

  it("stays within its triangle budget", function()
    testing.assert_triangles("../scene.lua", 100000, { time = 2 })
  end)
end)
