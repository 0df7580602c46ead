local lepida = require "lepida"
local page = require "lepida.page"
local playback = require "lepida.page.playback"
local support = require "support"

local function load(body)
  local folder = support.folder()
  support.write(folder.path .. "/scene.lua", [[
    local lepida, page = require "lepida", require "lepida.page"
    local scene = lepida.scene {}
    ]] .. body .. "\nreturn scene")
  playback.load(folder.path .. "/scene.lua")
end

describe("a script's messages to a page", function()
  it("are copied when they are sent, with vectors and colours as lists", function()
    load [[
      local data = { at = lepida.vec3(1, 2, 3), tint = lepida.color(1, 0, 0), hit = false }
      page.send("first", data)
      data.hit = true
      page.send "second"]]
    assert.same({
      { name = "first", data = { at = { 1, 2, 3 }, tint = { 1, 0, 0, 1 }, hit = false } },
      { name = "second" },
    }, playback.report().messages)
    assert.same({}, playback.report().messages)
  end)

  it("come from steps, and not from seeks or replays", function()
    load [[
      scene:at(1, function() page.send "bell" end)
      page.on("add", function() scene:add(lepida.particles {}) end)]]
    playback.seek(2)
    playback.send "add"
    playback.step(0.1)
    playback.seek(0.9)
    assert.same({}, playback.report().messages)
    playback.step(0.2)
    assert.same({ { name = "bell" } }, playback.report().messages)
  end)

  it("go nowhere without a page, even after a step that failed", function()
    load 'scene:at(0.05, function() error "broken" end)'
    assert.error_matches(function() playback.step(0.1) end, "broken")
    page.send("lost", 1)
    assert.same({}, playback.report().messages)
  end)

  it("must be plain data", function()
    local cycle = {}
    cycle[1] = cycle
    for problem, data in pairs {
      ["it has function"] = { print },
      ["it has lepida.scene"] = lepida.scene {},
      ["it has a key that is a boolean"] = { [true] = 1 },
      ["it contains itself"] = cycle,
    } do
      assert.error_matches(function() page.send("name", data) end, "not plain data: " .. problem)
    end
    assert.error_matches(function() page.send(1) end, "the name must be a string, not number")
  end)
end)

describe("a page's messages to a script", function()
  it("get the handler's result, or an error that lists the handlers", function()
    load 'page.on("double", function(x) return lepida.vec3(x) * 2 end)'
    assert.same({ 2, 4, 6 }, playback.send("double", { 1, 2, 3 }))
    assert.error_matches(function() playback.send "triple" end, "for 'triple'; it has .*double")
    assert.error_matches(function() page.on "double" end, "must be a function, not nil")
  end)
end)
