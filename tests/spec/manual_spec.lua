local lepida = require "lepida"
local scenes = require "lepida.scenes"
local support = require "support"
local testing = require "lepida.testing"

describe("the picture in the manual is that of the example", function()
  for _, name in ipairs(scenes.examples) do
    it(name, function()
      local path = ("../../docs/images/%s.png"):format(name)
      local stored = lepida.texture.load(path)
      local scene <close> = scenes.load(name, "scripts")
      local options = { width = stored.width, height = stored.height, compute = true }
      testing.assert_picture(scene, path, options)
    end)
  end
end)

describe("each whole script runs, in", function()
  local pages = {
    "README", "docs/scenes", "docs/particles", "docs/shapes", "docs/forces", "docs/collision",
    "docs/behaviors",
    "docs/events", "docs/drawing", "docs/rendering", "docs/timeline",
  }
  for _, page in ipairs(pages) do
    it(page, function()
      local script = support.read(page .. ".md"):match '```lua\n(local lepida = require.-)```'
      local folder <close> = support.folder()
      script = script:gsub("frame%.png", folder.path .. "/a.png")
      support.write(folder.path .. "/scene.lua", script)
      local scene = assert(loadfile(folder.path .. "/scene.lua", "t", setmetatable({
        print = function() end,
      }, { __index = _G })))()
      local picture = scene and testing.render(scene, { time = 3, width = 96, height = 54 })
        or lepida.texture.load(folder.path .. "/a.png")
      assert.are_not.equal(picture:bytes():sub(1, 4):rep(#picture:bytes() // 4), picture:bytes())
    end)
  end
end)
