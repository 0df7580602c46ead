-- A monarch lands on a coneflower against the evening sun, seen through a macro lens. In metres.
local lepida = require "lepida"
local plants = require "lepida.plants"
local presets = require "lepida.presets"

local scene = lepida.scene { seed = 1, sky = lepida.sky { haze = 0.4 } }
-- Without tone mapping, the brightest orange turns to gold, and does not fade to pink.
scene.post = lepida.post {
  tone_mapping = "none", contrast = 1.1, saturation = 1.08, white_balance = 7200, vignette = 0.4,
}
scene:add(lepida.light.sun {
  direction = { -0.42, -0.42, 0.8 }, color = "#fff0d8", intensity = 3,
  angle = 1, shadows = true, shadow_size = 1024, shadow_distance = 1.4,
})
scene:add(lepida.light.sun { direction = { 0.6, -0.4, -0.7 }, intensity = 0.3 }) -- a reflector

local flower = plants.new {
  species = "coneflower", detail = "macro", height = 0.9, tilt = 12, seed = 1,
}
local top = flower.top
scene:add(lepida.object { mesh = flower.mesh, material = plants.material { shading = "pbr" } })
scene.camera = lepida.camera {
  position = top + { -0.025, 0.025, 1.05 }, target = top + { -0.025, 0.014, 0.006 },
  up = { 0.1, 1, 0 }, focal_length = 150, f_stop = 7.1,
}

-- The monarch has keyframes, which repeat: it leaves at 2 seconds, and lands again at 5.
local function visit(keys)
  table.insert(keys, { 8, keys[1][2] })
  keys.wrap = "loop"
  return lepida.curve(keys)
end
local seat, pose = top + { 0.007, 0.0012, 0.002 }, { -12, -84, 0 }
local resting = visit { { 0, 1 }, { 2, 1 }, { 2.3, 0 }, { 4.5, 0 }, { 5.05, 1 } }
local monarch = presets.butterflies { species = "monarch", texture_size = 2048 }
monarch.material.translucency = 0.6
scene:add(lepida.object {
  mesh = monarch.mesh.values[1], material = monarch.material, detail = "auto", scale = 0.11,
  position = visit {
    { 0, seat }, { 2, seat }, { 2.7, seat + { -0.2, 0.15, -0.1 } },
    { 3.1, seat + { 0.1, 0.3, -0.5 } }, { 3.5, seat + { 0.2, 0.04, -0.25 } },
    { 4.1, seat + { 0.075, 0.008, -0.05 } }, { 4.6, seat + { 0.025, 0.016, 0 } }, { 5, seat },
  },
  rotation = visit {
    { 0, pose }, { 2, pose }, { 2.4, { -35, -110, 15 } }, { 4, { -10, -55, -30 } },
    { 4.7, { -35, -75, -10 } }, { 5.1, pose }, { 6.3, { -14, -100, -14 } },
  },
  custom = {
    hold = resting, leg_reach = resting,
    proboscis_reach = visit { { 0, 1 }, { 1.2, 1 }, { 1.9, 0 }, { 5.1, 0 }, { 6, 1 } },
    hold_angle = visit { { 0, 74 }, { 1, 50 }, { 2, 84 }, { 5.3, 84 }, { 6.4, 42 } },
  },
})

-- The rest is out of focus, so it is coarse and has no shadows.
local function behind(options)
  options.cast_shadows, options.receive_shadows = false, false
  return options
end
local swarm = scene:add(presets.butterflies(behind {
  count = 24, species = "monarch", size = 0.065, texture_size = 128, prewarm = 3,
  region = lepida.shape.box { size = { 1, 0.3, 0.6 } }, position = top + { -0.085, 0.126, -0.6 },
  rotation = { 45, 0, 0 }, -- so that their wings are seldom edge-on
}))
swarm.material.shading, swarm.material.translucency = "lambert", 0.36
scene:add(lepida.particles(behind { -- drops of dew, which the lens turns into discs
  mesh = lepida.mesh.sphere {}, material = lepida.material { shading = "unlit", brightness = 24 },
  bursts = { { count = 50 } },
  shape = lepida.shape.box { size = { 1.2, 0.3, 3 }, position = top + { 0, -0.11, -2.5 } },
  start = {
    lifetime = math.huge, speed = 0, size = lepida.range(0.001, 0.004),
    color = lepida.choice { "#ffefa8", "#ffd060", "#dcf078" },
  },
}))
plants.scatter(scene, behind {
  species = { "grass", "grass", "coneflower", "buttercup" }, count = 140, detail = "low",
  height = 0.8, size = { 1.6, 4 }, position = { 0, 0, -3.4 },
}).material.texture = nil
local neighbour = plants.new { species = "coneflower", detail = "medium", tilt = 30 }
scene:add(lepida.object(behind {
  mesh = neighbour.mesh, material = plants.material(),
  position = top - neighbour.top + { -0.15, -0.05, -0.5 },
}))
-- The ground, and a bank in the shade with a patch of warm light on it.
local turf = lepida.material { color = "#52662c" }
for _, mesh in ipairs { lepida.mesh.plane { size = 100 }, lepida.mesh.sphere { radius = 8 } } do
  scene:add(lepida.object(behind { mesh = mesh, material = turf, position = { 0, 0, -36 } }))
end
scene:add(lepida.light.point {
  position = { 4.2, 2.6, -27.5 }, color = "#ffc8e0", intensity = 11, range = 4.5,
})

return scene
