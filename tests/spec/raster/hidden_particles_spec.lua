-- The native rasteriser skips particles that are behind what it has drawn, and no others.
local lepida = require "lepida"
local pictures = require "pictures"

local function swarm(color, count, z, size, changes)
  return lepida.particles(pictures.with({
    mesh = lepida.mesh.plane { segments = 1 },
    material = lepida.material { shading = "unlit", color = color, two_sided = true },
    position = { 0, 0, z },
    bursts = { { time = 0, count = count } },
    shape = lepida.shape.box { size = { 12, 9, 0.5 }, direction = "random" },
    start = { lifetime = math.huge, speed = 0.1, size = size },
  }, changes))
end

-- Its patches are far from the origin, and an effect lengthens them, each by its own amount.
local function lopsided(color, count, z)
  local stretch = lepida.effect.define {
    name = "stretch", reach = 1, custom = { amount = 1 },
    vertex = "void deform(inout Vertex v) { v.position.x *= amount; }",
  }
  return swarm(color, count, z, 0.12, {
    mesh = lepida.mesh.plane { segments = 1 }:transformed { position = { 0.6, 0.5, 0 } },
    material = lepida.material {
      shading = "unlit", color = color, two_sided = true, effects = { stretch {} },
    },
    custom = { amount = lepida.choice { 1, 2 } },
    start = { lifetime = math.huge, speed = 0.1, size = 0.12, scale = { 1, 1, 1.5 } },
  })
end

local function draw(scene, samples)
  local renderer = pictures.renderer()
  pictures.use_rasterizer "cpu"
  renderer.width, renderer.height, renderer.samples = 97, 70, samples
  renderer:draw(scene)
  return renderer:read()
end

describe("a dense swarm in front of small particles", function()
  for name, options in pairs {
    ["in perspective"] = { samples = 1 },
    ["in an orthographic view"] = { samples = 1, ortho_height = 9 },
    ["with MSAA"] = { samples = 4 },
  } do
    it("shows them through every gap, and hides none that are nearer, " .. name, function()
      local scene = lepida.scene { seed = 5, background = "#000000" }
      scene.camera = lepida.camera {
        position = { 0, 0, 8 }, target = { 0, 0, 0 }, ortho_height = options.ortho_height,
      }
      local swarms = {
        scene:add(lopsided("#00ff00", 2500, 1)),
        scene:add(swarm("#ff0000", 2500, 0, 0.5)),
        scene:add(lopsided("#0000ff", 9000, -1)),
      }
      local image = draw(scene, options.samples)

      -- Alone, a swarm has one colour, so its own hidden particles make no difference.
      local function draw_only(shown)
        for i, each in ipairs(swarms) do
          each.visible = i == shown
        end
        return draw(scene, options.samples):bytes()
      end
      local near, middle = draw_only(1), draw_only(2)
      local far, all = draw_only(3), image:bytes()
      local wrong, through_gaps, covered = 0, 0, 0
      for at = 1, #all, 4 do
        local r, g, b = all:byte(at, at + 2)
        local is_clear = middle:byte(at) == 0 and near:byte(at + 1) == 0
        local is_empty = r + g + b < far:byte(at + 2) - 2
        local is_wrong = g ~= near:byte(at + 1) or is_empty or is_clear and b ~= far:byte(at + 2)
        wrong = wrong + (is_wrong and 1 or 0)
        through_gaps = through_gaps + (b > 0 and 1 or 0)
        covered = covered + (middle:byte(at) == 255 and 1 or 0)
      end
      assert.equal(0, wrong)
      assert.is_true(through_gaps > 50, through_gaps)
      assert.is_true(covered > 0.6 * #all / 4, covered)
    end)
  end
end)
