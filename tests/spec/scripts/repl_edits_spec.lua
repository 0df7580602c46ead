local lepida = require "lepida"
local repl = require "repl_support"
local support = require "support"

local BODY = repl.script:match "^(.*)return scene"
local SNAP = 'scene:seek(0); scene:seek(1.5); print(scene:hash()); snap "%s"\n'

local function edits_after(folder, input, ending)
  input = input .. '\nprint "<"; edits()\n' .. (ending or "")
  local status, output, errors = repl.pipe(folder, input)
  assert.equal(0, status, errors)
  return output:match "<\n(.*)"
end

local function writes(input, expected)
  local folder = repl.folder()
  assert.equal(expected, edits_after(folder, input))
end

local function picture(folder, name)
  return lepida.texture.load(folder.path .. "/" .. name):bytes()
end

-- The script with the edits pasted in must give the tuned scene's hash and picture.
local function round_trip(input)
  local folder = repl.folder()
  local output = edits_after(folder, SNAP:format "before.png" .. input, SNAP:format "tuned.png")
  local lua, hash = output:match "^(.*\n)(%x+\n)$"
  support.write(folder.path .. "/pasted.lua", BODY .. lua .. "return scene")
  local status, pasted_hash, errors = repl.pipe(folder, SNAP:format "pasted.png", "pasted.lua")
  assert.same({ 0, hash }, { status, pasted_hash }, errors .. lua)
  assert.is_true(picture(folder, "tuned.png") == picture(folder, "pasted.png"), lua)
  assert.is_false(picture(folder, "tuned.png") == picture(folder, "before.png"))
  assert.not_matches("cannot be written", lua)
end

describe("edits()", function()
  it("writes the last value of each field, by the path to its owner", function()
    writes([[
local flap = scene:find("swarm").material.effects[1]
flap.speed = 1
scene:nodes()[2].position = { 0, 0.1, 0 }
flap.speed = 2
pcall(function() flap.speed = "fast" end)
lepida.material({}).cutoff = 0.5
]], [[
scene:nodes()[2].position = { 0, 0.1, 0 }
scene:find("swarm").material.effects[1].speed = 2
]])
  end)

  it("leaves out what the callbacks of a live scene add and remove", function()
    local folder = support.folder()
    support.write(folder.path .. "/scene.lua", [[
local lepida = require "lepida"
local scene = lepida.scene { live = true }
local door = scene:add(lepida.object { name = "door" })
scene:add(lepida.object { name = "wall" })
scene:at(0.5, function()
  scene:remove(door)
  scene:add(lepida.particles { name = "dust" })
end)
return scene
]])
    assert.equal('scene:add(lepida.particles { rate = 5 })\nscene:remove(scene:find("wall"))\n',
      edits_after(folder, [[
scene:seek(1)
scene:remove(scene:find "wall")
local _ = scene:add(lepida.particles { rate = 5 })
]]))
  end)

  it("gives the same picture after post is added and tuned", function()
    round_trip [[
scene.post = lepida.post { tone_mapping = "agx" }
scene.post.exposure = lepida.curve { { 0, 0 }, { 2, 1 } }
]]
  end)

  it("gives the same scene for curves, gradients, ranges and choices", function()
    round_trip [[
local s = scene:find "swarm"
s.rate = lepida.curve(function(t) return 30 + 20 * math.sin(t) end, { to = 2, samples = 9 })
s.position = lepida.curve { { 0, { 0, 0, 0 }, out_slope = { 1, 2, 3 } }, { 1, { 1 / 3, 0, 0 } },
  wrap = "ping_pong" }
s.start = { size = lepida.choice { 0.2, lepida.range(0.3, math.pi / 5) }, lifetime = 2 }
s.start.speed = lepida.range(0.5, 2)
s.over_life.color = lepida.gradient { { 0, "#ff0000" }, { 1, { 0.1, 0.9, 0.3 } },
  interpolation = "smooth" }
s.custom.speed_offset = lepida.range(0, 9)
s.custom.amplitude_scale = lepida.range(0.1, 0.5)
]]
  end)

  it("gives the same hash when custom data is replaced, in whatever order", function()
    round_trip [[
local s = scene:find "swarm"
s.custom = { amplitude_scale = lepida.range(1, 2), speed_offset = 3, phase = s.custom.phase }
s.custom.amplitude_scale = nil
s.custom.amplitude_scale = lepida.range(2, 3)
]]
    round_trip [[
local s = scene:find "swarm"
s.custom = { amplitude_scale = lepida.range(1, 2), phase = s.custom.phase }
]]
  end)

  it("gives the same scene for materials, effects, forces, shapes and bursts", function()
    round_trip [[
local s = scene:find "swarm"
local flap, drag = s.material.effects[1], s.forces[2]
s.material = lepida.material { color = "#40ff80", effects = { lepida.effect.wobble {}, flap } }
s.material.effects[1].amplitude = 0.2
s.material.two_sided = true
flap.speed = 11
s.forces[1], s.forces[3] = s.forces[3], s.forces[1]
s.forces[2] = nil
s.forces[3] = lepida.force.vortex { strength = 2 }
s.forces[4] = drag
drag.amount = 3
s.shape = lepida.shape.box { size = { 3, 1, 1 } }
s.bursts = { { time = 0.5, count = 7 } }
s.bursts[1].count = 9
s.custom.phase = nil
]]
  end)

  it("gives the same scene after nodes are added, removed, renamed and shared", function()
    round_trip [[
local box, torus, s = scene:nodes()[2], scene:nodes()[3], scene:nodes()[4]
local red = lepida.material { color = "#ff0000" }
s.name = 'a "b"\nos.exit(3) --'
torus.name = "swarm"
s.rate = 9
local pivot = scene:add(lepida.object { mesh = torus.mesh, material = red, position = { 0, 1, 0 } })
torus.parent = pivot
torus.material = red
red.shading = "unlit"
scene:add(lepida.object { mesh = box.mesh, parent = pivot, rotation = { 0, 30, 0 } })
scene:remove(box)
scene:remove(scene:nodes()[1])
scene.camera = scene:add(lepida.camera { position = { 1, 4, 7 }, target = { 0, 0, 0 } })
]]
  end)

  it("gives the same random numbers to swarms that follow discarded ones", function()
    round_trip [[
local s, trial = scene:find "swarm", scene:add(lepida.particles { rate = 5 })
scene:remove(trial)
scene:remove(s)
scene:add(s)
scene:add(lepida.particles { rate = 9, shape = lepida.shape.sphere {}, align = "camera" })
]]
  end)

  it("omits changes made by callbacks, and uses the paths from before they ran", function()
    local folder = repl.folder()
    support.write(folder.path .. "/scene.lua", BODY .. [[
scene:at(1, function()
  scene:remove(scene:nodes()[1])
  scene:add(lepida.object { name = "late" })
  scene:find("swarm").material = lepida.material {}
  scene:find("swarm").rate = 1
end)
return scene]])
    assert.equal([[
scene:find("swarm").rate = 50
scene:nodes()[3].visible = false
scene:find("swarm").material.color = "#ff0000"
-- scene:find("late").visible = false cannot be written: its owner was added by a callback
]], edits_after(folder, [[
local s = scene:find "swarm"
local first = s.material
s.rate = 50
scene:seek(2)
scene:nodes()[2].visible = false
first.color = "#ff0000"
scene:find("late").visible = false]]))
    local input = "scene:nodes()[2].visible = false; edits()"
    local _, output = repl.pipe(folder, input, "scene.lua --time 2")
    assert.equal("scene:nodes()[3].visible = false\n", output)
  end)

  it("says in a comment what it cannot write", function()
    writes([[
local s = scene:find "swarm"
s.custom.phase = function() return 1 end
s.mesh = lepida.mesh.box {}
s:emit {
count = 2 }
]], [[
-- scene:find("swarm").custom.phase = <function> was made at the prompt, and cannot be written
-- scene:find("swarm").mesh = <mesh of 12 triangles> was made at the prompt, and cannot be written
-- This call is not an edit, and cannot be written:
--   s:emit {
--   count = 2 }
]])
  end)
end)
