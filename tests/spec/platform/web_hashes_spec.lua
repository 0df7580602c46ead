local support = require "support"

describe("the hashes that the browser's tests expect", function()
  it("are those of this build", function()
    local results = dofile "tests/web/native/results.lua"
    assert.equal(support.read(results.folder .. "hashes.txt"), results.hashes())
  end)
end)
