-- Makes each allocation of an operation fail in turn, and checks that Lepida recovers.
local support = require "support"
package.cpath = support.cpath(support.module_folder .. "/tests/alloc_failure") .. ";"
  .. package.cpath
local fail_allocation = require "lepida.alloc_failure"
local lepida = require "lepida"

support.stop_compiler()

local function busy_scene()
  local scene = lepida.scene { seed = 3 }
  local torus = scene:add(lepida.object {
    mesh = lepida.mesh.torus { segments = 6 },
    material = lepida.material { effects = { lepida.effect.wobble { amplitude = 0.1 } } },
  })
  local sparks = scene:add(lepida.particles { trail = { length = 0.2 } })
  local swarm = scene:add(lepida.particles {
    mesh = lepida.mesh.plane(),
    rate = 60,
    start = { lifetime = 0.2 },
    shape = lepida.shape.mesh { object = torus },
    behaviors = { lepida.behavior.flight(), lepida.behavior.flock() },
    colliders = { lepida.collider.mesh { object = torus } },
    sub_emitters = { { particles = sparks } },
  })
  scene:at(0.1, function()
    swarm.rate = 90
    swarm:emit { count = 2 }
  end)
  return scene
end

-- `prepare` returns an operation and a function that reads its result. It is called once for each
-- allocation that the operation makes with `allocator`, which is "core" or "lua".
local function fail_each_allocation(allocator, prepare)
  local operation, result = prepare()
  operation()
  local expected, failures = result(), 0
  for nth = 1, math.huge do
    operation, result = prepare()
    local was_reached, ok, message = fail_allocation(allocator, nth, operation)
    if not ok then
      assert.matches("memory", message)
      failures = failures + 1
      operation()
    end
    assert(expected == result(), ("the result differs after allocation %d failed"):format(nth))
    if not was_reached then
      return assert(failures > 0, "nothing failed")
    end
  end
end

-- Returns a `prepare` function whose operation calls `make`.
local function creating(make, describe_result)
  return function()
    local made
    return function()
      made = make()
    end, function()
      return describe_result(made)
    end
  end
end

local function hash_later(scene)
  scene:seek(0.4)
  return scene:hash()
end

for _, allocator in ipairs { "core", "lua" } do
  describe(("a failed %s allocation raises a recoverable error"):format(allocator), function()
    it("while building a scene", function()
      fail_each_allocation(allocator, creating(busy_scene, hash_later))
    end)

    it("during a seek", function()
      fail_each_allocation(allocator, function()
        local scene = busy_scene()
        return function()
          scene:seek(0.3)
        end, function()
          return hash_later(scene)
        end
      end)
    end)

    for _, name in ipairs {
      "fuzz/seeds/obj/house.obj", "fuzz/seeds/gltf/triangle.gltf", "fuzz/seeds/stl/text.stl",
      "fuzz/seeds/ply/square.ply",
      "gltf/draco.glb", "gltf/meshopt.glb",
    } do
      it("while loading " .. name, function()
        lepida.on_warning(function() end)
        fail_each_allocation(allocator, creating(function()
          return lepida.model.load("../../" .. name)
        end, function(parts)
          local last = parts[#parts]
          return ("%d %s %d %s"):format(#parts, last.name, last.mesh.vertex_count,
            last.material.texture and last.material.texture:bytes())
        end))
      end)
    end
  end)
end

it("the draw after a failed allocation is correct", function()
  local renderer = support.closing(lepida.renderer { width = 24, height = 24, samples = 1 })
  fail_each_allocation("core", function()
    local scene = busy_scene()
    scene:seek(0.3)
    return function()
      renderer:draw(scene)
    end, function()
      return renderer:read():bytes()
    end
  end)
end)

it("an HDR image loads, and a sky is drawn, after a failed allocation", function()
  for _, name in ipairs { "runs.hdr", "zip_half.exr" } do
    fail_each_allocation("core", creating(function()
      return lepida.texture.load("../../images/" .. name)
    end, function(texture)
      return texture:bytes()
    end))
  end
  local renderer = support.closing(lepida.renderer { width = 4, height = 4, samples = 1 })
  fail_each_allocation("core", function()
    local texture = lepida.texture.new { width = 1, height = 1, pixels = "\200\100\50\255" }
    local scene = lepida.scene { sky = lepida.sky { texture = texture } }
    return function()
      renderer:draw(scene)
    end, function()
      return renderer:read():bytes()
    end
  end)
end)

-- A new renderer for each allocation would compile every program each time. So one renderer keeps
-- what it has made, and the failure comes later and later until a draw gets through.
it("a first draw with every screen effect is correct after failed allocations", function()
  local scene = lepida.scene {
    post = lepida.post { ambient_occlusion = 1 },
    sky = lepida.sky { clouds = 0.5 },
    camera = lepida.camera { position = { 0, 1, 3 }, target = { 0, 0, 0 }, f_stop = 0.5 },
  }
  scene:add(lepida.light.sun { shadows = true, shadow_size = 64, angle = 5 })
  scene:add(lepida.object { mesh = lepida.mesh.torus { segments = 6 } })
  local options = { width = 16, height = 16, samples = 1 }
  local renderer = support.closing(lepida.renderer(options))
  local nth = 0
  repeat
    nth = nth + 1
    local was_reached, ok, message = fail_allocation("core", nth, function()
      renderer:draw(scene)
    end)
    assert(ok or message:find "memory", message)
  until not was_reached
  assert.is_true(nth > 10)
  local fresh = support.closing(lepida.renderer(options))
  fresh:draw(scene)
  assert.equal(fresh:read():bytes(), renderer:read():bytes())
end)

it("random API calls survive random allocation failures", function()
  local folder = support.folder()
  local stats = require "api_fuzz.driver" {
    seed = 101, calls = 5000, folder = folder.path, fail_allocation = fail_allocation,
  }
  assert.same({}, stats.failures)
end)
