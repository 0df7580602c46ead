local lepida = require "lepida"
local scenes = require "lepida.scenes"
local support = require "support"
local testing = require "lepida.testing"

describe("the manual's image matches the render of the example", function()
  local SLOW = { closeup = true, perching = true, formation = true, leaves = true }
  for _, name in ipairs(scenes.examples) do
    it(name .. (SLOW[name] and " #slow" or ""), function()
      local path = ("../../../docs/images/%s.png"):format(name)
      local stored = lepida.texture.load(path)
      local scene = support.closing(scenes.load(name, "scripts"))
      local options = { width = stored.width, height = stored.height, compute = true }
      testing.assert_picture(scene, path, options)
    end)
  end
end)

it("the meadow, with cutouts and shadow cascades, also draws without MSAA #slow", function()
  local scene = support.closing(scenes.load("meadow", "scripts"))
  scene:find("sun").shadow_cascades = 2
  local aliased = testing.render(scene, { width = 160, height = 90, samples = 1 })
  local smooth = testing.render(scene, { width = 160, height = 90, samples = 4 })
  assert.is_true(aliased:compare(smooth, 96) < 160 * 90 / 20)
end)

-- Creates the files and returns the globals that a code fragment in the manual assumes.
local function fragment_globals(folder)
  local scene = lepida.scene()
  local swarm = scene:add(lepida.particles { bursts = { { count = 2 } } })
  local material = lepida.material { effects = { lepida.effect.wobble() } }
  support.write(folder .. "/moth.obj", support.read "tests/fuzz/seeds/obj/house.obj")
  support.write(folder .. "/park.hdr", support.read "tests/images/runs.hdr")
  assert.equal(0, (support.shell(("convert -size 2x2 xc:red %s/wing.jpg"):format(folder))))
  lepida.export { scene = scene, output = folder .. "/moth.glb", duration = 0 }
  return { lepida = lepida, scene = scene, swarm = swarm, material = material }
end

describe("every Lua block runs in", function()
  -- These pages are covered by tutorial_spec, starter_spec, host_test and .ci/love.
  local SKIPPED = { tutorial = true, testing = true, embedding = true, love = true }
  for page in select(2, support.shell "grep -l '^```lua' README.md docs/*/*.md"):gmatch "[^\n]+" do
    local test = SKIPPED[page:match "(%w+)%.md"] and function() end or it
    test(page, function()
      local folder = support.folder()
      for block in support.read(page):gmatch "```lua\n(.-)```" do
        local is_complete = block:find "^local lepida = require"
        local globals = is_complete and {} or fragment_globals(folder.path)
        globals.print = function() end
        block = block:gsub('output = "', "%0" .. folder.path .. "/")
        block = block:gsub("duration = 5", "duration = 0.1")
        local path = support.write(folder.path .. "/scene.lua",
          (block:gsub("frame%.png", folder.path .. "/a.png")))
        local scene = assert(loadfile(path, "t", setmetatable(globals, { __index = _G })))()
        if is_complete then
          local time = scene and not scene.live and 3 or nil -- a live scene cannot go back
          local image = scene and testing.render(scene, { time = time, width = 96, height = 54 })
            or lepida.texture.load(folder.path .. "/a.png")
          local bytes = image:bytes()
          assert.are_not.equal(bytes:sub(1, 4):rep(math.floor(#bytes / 4)), bytes)
        else
          globals.scene:seek(1)
        end
      end
    end)
  end
end)
