-- With four samples, a software driver joins native splats with triangles as it resolves them. A
-- blended object makes it merge them first, through the depth test, which must give the same image.
local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"

local UNLIT = { shading = "unlit" }

local function swarm(count, size, options)
  return lepida.particles(pictures.with({
    mesh = lepida.mesh.plane {},
    material = lepida.material { shading = "unlit", two_sided = true },
    bursts = { { count = count } },
    shape = lepida.shape.box { size = { 12, 6, 12 } },
    start = {
      lifetime = math.huge, size = size, rotation = lepida.range({ 0, 0, 0 }, { 360, 360, 360 }),
      color = lepida.range("#ff2000", "#2040ff"),
    },
  }, options))
end

local function greatest_difference(a, b)
  local first, second, greatest = a:bytes(), b:bytes(), 0
  for i = 1, #first do
    greatest = math.max(greatest, math.abs(first:byte(i) - second:byte(i)))
  end
  return greatest
end

-- Its texture leaves it to GL.
local function ground(height)
  local material = { shading = "unlit", texture = pictures.disc(16) }
  return pictures.object(material, { scale = 40, position = { 0, height or -1.5, 0 } })
end

describe("native splats with four samples", function()
  for name, case in pairs {
    ["by themselves, on a clear background"] = { background = "#00000000", nodes = function() end },
    ["above and below a ground that reaches behind the eye"] = { nodes = ground },
    ["above a ground"] = {
      nodes = function() return ground(-3.5) end,
    },
    ["before and behind a wall, in an orthographic view"] = {
      ortho_height = 5,
      nodes = function()
        local wall = lepida.mesh.box { size = { 5, 3, 1 } }
        return pictures.object(UNLIT, { mesh = wall, position = { 0, 0, -6.3 } })
      end,
    },
    ["under a sky, in gamma space"] = { sky = true, color_space = "gamma", nodes = ground },
    ["among particles that are triangles, in a moved and scaled swarm"] = {
      nodes = function()
        return swarm(5, 0.6,
          { detail = "full", space = "local", position = { 2, 1, 0 }, scale = 0.7 })
      end,
    },
    ["around a sphere, in an orthographic view"] = {
      ortho_height = 5,
      nodes = function()
        return pictures.object(UNLIT,
          { mesh = lepida.mesh.sphere {}, position = { -2, 0.5, 0 }, scale = 2 })
      end,
    },
  } do
    it("resolve as if they had been merged, " .. name, function()
      local scene = lepida.scene {
        background = case.background or "#80b0e0", color_space = case.color_space,
        sky = case.sky and lepida.sky {} or nil,
      }
      scene.camera = lepida.camera {
        position = { 0, 0, 9 }, target = { 0, 0, 0 }, ortho_height = case.ortho_height,
      }
      scene:add(swarm(3000, 0.25))
      for _, node in ipairs { case.nodes() } do
        scene:add(node)
      end
      local renderer = support.closing(
        lepida.renderer { width = 203, height = 101, samples = 4, rasterizer = "cpu" })
      renderer:draw(scene)
      local resolved, calls = renderer:read(), renderer:stats().draw_calls
      assert.is_true(renderer:stats().drawn > 500)
      scene:add(pictures.object { shading = "unlit", color = "#00000000", blend = "alpha" })
      renderer:draw(scene)
      assert.is_true(renderer:stats().draw_calls > calls)
      assert.is_true(greatest_difference(resolved, renderer:read()) <= 1)
    end)
  end
end)
