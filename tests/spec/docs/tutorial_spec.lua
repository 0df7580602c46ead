-- Assembles the tutorial's code as a reader would, and compares each step with its image.
-- After LEPIDA_UPDATE_PICTURES=1, shrink the images: mogrify +dither -colors 256 -strip FILE
local lepida = require "lepida"
local support = require "support"
local testing = require "lepida.testing"

local LAST_LINE = "return scene\n"

-- Each step is a numbered section with one block of Lua, which goes above the script's last line.
local function read_steps(tutorial)
  local steps, script = {}, ""
  for title, text in tutorial:gsub("\n## ", "\2\1"):gmatch "\1(%d[^\n]*)([^\2]*)" do
    script = script .. assert(text:match "```lua\n(.-)```", title):gsub(LAST_LINE .. "$", "")
    local image = assert(text:match "!%[.-%]%((.-)%)", title)
    table.insert(steps, { title = title, script = script .. LAST_LINE, image = image })
  end
  return steps
end

describe("the tutorial", function()
  local tutorial = support.read "docs/guide/tutorial.md"
  local steps = read_steps(tutorial)
  local time, width, height = tutorial:match "lepida render %S+ %-%-time (%S+) %-%-size (%d+)x(%d+)"
  local options = { time = tonumber(time), width = tonumber(width), height = tonumber(height) }

  it("has no code or image outside its seven steps", function()
    assert.equal(7, #steps)
    assert.equal(#steps, select(2, tutorial:gsub("```lua", "")))
    assert.equal(#steps, select(2, tutorial:gsub("!%[", "")))
  end)

  for number, step in ipairs(steps) do
    it("matches the image for step " .. step.title, function()
      local warnings = {}
      lepida.on_warning(function(message)
        table.insert(warnings, message)
      end)
      local scene = assert(load(step.script, "=step " .. number))()
      local image = testing.render(scene, options)
      -- The storm is made of tiny particles, on which drivers differ more.
      local comparison = { tolerance = number == #steps and 0.005 or nil }
      testing.assert_picture(image, "../../../docs/guide/" .. step.image, comparison)
      assert.same({}, warnings)

      -- The tolerance is tight enough to distinguish each step from the previous one.
      if number > 1 then
        local before = lepida.texture.load("../../../docs/guide/" .. steps[number - 1].image)
        assert.is_true(image:compare(before, 8) > 2000)
      end
    end)
  end
end)
