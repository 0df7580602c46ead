local lepida = require "lepida"
local pictures = require "pictures"

local INSTANCE_BYTES, LIST_BYTES = 48, 4

-- The sun slants along X, so a particle at a height of 1 casts its shadow 2 units away.
local function stage(suns, ...)
  local scene = pictures.stage { pictures.object({}, { scale = 2, cast_shadows = false }), ... }
  for i = 1, math.max(suns, 1) do
    scene:add(lepida.light.sun { direction = { 2, -1, 0 }, shadows = i <= suns, shadow_size = 128 })
  end
  return scene
end

local function swarm(count, position)
  return pictures.particle({}, {
    position = position,
    detail = "full",
    bursts = { { time = 0, count = count } },
    shape = lepida.shape.box { size = { 0.5, 0, 0.5 } },
    start = { lifetime = math.huge, speed = 0, size = 0.1 },
  })
end

-- The first frame also uploads the meshes.
local function steady_bytes(scene)
  pictures.draw(scene)
  return select(2, pictures.draw(scene)).uploaded_bytes
end

-- Returns the bytes that each further particle adds to a frame.
local function bytes_each(suns, position)
  local few, many = stage(suns, swarm(4, position)), stage(suns, swarm(2004, position))
  return (steady_bytes(many) - steady_bytes(few)) / 2000
end

describe("a frame's upload", function()
  it("has each particle once, and a word for each shadow map that it is in", function()
    for suns = 0, 2 do
      assert.equal(INSTANCE_BYTES + suns * LIST_BYTES, bytes_each(suns, { 0, 0.1, 0 }))
    end
  end)

  it("has a particle once that only casts shadows, and not one that no view has", function()
    assert.equal(INSTANCE_BYTES + 2 * LIST_BYTES, bytes_each(2, { -2, 1, 0 }))
    assert.equal(0, bytes_each(2, { 0, 1, 50 }))
  end)

  it("counts a mesh and a texture only in the frame that first draws them", function()
    local texture = lepida.texture.glow { size = 64 }
    local scene = pictures.stage { pictures.object { texture = texture } }
    local _, first = pictures.draw(scene)
    local _, second = pictures.draw(scene)
    assert.is_true(first.uploaded_bytes - second.uploaded_bytes > 64 * 64 * 4)
    assert.is_true(second.uploaded_bytes < 4096)
  end)

  it("is timed as part of the CPU's time", function()
    local _, stats = pictures.draw(stage(1, swarm(4, { 0, 0.1, 0 })))
    assert.is_true(0 < stats.cull_time and stats.cull_time < stats.cpu_time)
  end)
end)

describe("particles that only cast shadows", function()
  -- Of 3,000 rows, a few or most are drawn. The others have no size.
  for _, step in ipairs { 1, 500 } do
    it(("each cast their own, with one row in %d drawn"):format(step), function()
      local particles = swarm(3000, { -2, 1, 0 })
      local scene = stage(1, particles)
      for row = 0, 2999 do
        local place = math.floor(row / step) % 6
        local x, z = place % 3 * 0.5 - 0.5, math.floor(place / 3) - 0.5
        particles:set(row + 1, { position = { x - 2, 1, z }, size = row % step == 0 and 0.25 or 0 })
      end
      local image = pictures.draw(scene)
      for _, column in ipairs { 16, 32, 48 } do
        assert.same({ 0, 0 }, { image:pixel(column, 16), (image:pixel(column, 48)) })
        assert.is_true(image:pixel(column, 32) > 100)
      end
    end)
  end
end)
