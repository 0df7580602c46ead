local json = require "dkjson"
local lepida = require "lepida"
local pictures = require "pictures"
local support = require "support"
local swarms = require "swarms"

local near, raises, range, vec3 = support.near, support.raises, lepida.range, lepida.vec3

local folder, warnings

local function new_scene(nodes, options)
  local scene = lepida.scene(options)
  scene.camera = lepida.camera { position = { 1, 2, 6 }, target = { 0, 0, 0 } }
  for _, node in ipairs(nodes) do
    scene:add(node)
  end
  return scene
end

-- Plays a file in three.js. The glTF validator must report no errors or warnings.
local function play(path, times)
  local status, output, errors = support.shell(("node %s/tests/gltf/play.mjs %s %s"):format(
    support.build, support.quote(path), table.concat(times or {}, " ")))
  assert.same({ 0, "" }, { status, errors })
  local played = json.decode(output)
  assert.same({}, played.issues)
  return played
end

local function export(scene, options, times)
  options = pictures.with({
    scene = scene, output = folder.path .. "/a.glb", duration = 1,
  }, options)
  lepida.export(options)
  return play(options.output, times)
end

local function is_collapsed(vertices, first, count)
  return swarms.mean({ table.unpack(vertices, first + 1, first + count) }, function(vertex)
    return (vec3(vertex[1], vertex[2], vertex[3]) - { table.unpack(vertices[first + 1], 1, 3) })
      :length()
  end) < 1e-5
end

-- Compares each played mesh with the renderer's vertices, and returns how many were visible.
local function count_matches(scene, time, meshes, tolerance)
  scene:seek(time)
  local visible = 0
  for _, mesh in ipairs(meshes) do
    local node, ids = scene:find(mesh.name:match "^%a+"), mesh.ids or { mesh.id or false }
    for index, id in ipairs(ids) do
      local count = math.floor(#mesh.vertices / #ids)
      local first = (index - 1) * count
      if not node or not node.visible or id and not node:get(id) then
        assert.is_true(is_collapsed(mesh.vertices, first, count))
      else
        local positions, normals = pictures.renderer():vertices(scene, node, id or nil)
        if count == 4 and #positions == 11 * 11 then -- a flat plane keeps only its corners
          positions = { positions[1], positions[11], positions[111], positions[121] }
        end
        for i, position in ipairs(positions) do
          local played = mesh.vertices[first + i]
          near(position, played, tolerance, ("%s at %g s, vertex %d"):format(mesh.name, time, i))
          assert.is_true(swarms.angle(normals[i], vec3(table.unpack(played, 4, 6))) < 8)
        end
        visible = visible + 1
      end
    end
  end
  return visible
end

local function material(...)
  return lepida.material { effects = { ... } }
end

local TIMES = { 0, 0.1, 0.5, 0.9, 1 }

local function assert_plays(scene, options, expected_count)
  local played = export(scene, options, TIMES)
  for i, time in ipairs(TIMES) do
    local visible = count_matches(scene, (options.time or 0) + time, played.frames[i], 3e-4)
    assert.equal(expected_count(), visible)
  end
  return played
end

before_each(function()
  folder, warnings = support.folder(), {}
  lepida.on_warning(function(message) table.insert(warnings, message) end)
end)

after_each(function()
  folder:close()
end)

for _, vat in ipairs { false, true } do
  describe(("three.js matches the renderer's vertices, using %s, for"):format(
    vat and "a VAT" or "morph targets"), function()
    it("objects with effects, that move, mirror, shear and stand still", function()
      local swim = lepida.effect.define {
        name = "swim",
        vertex = "void deform(inout Vertex v) { v.position.x += sin(v.position.z * time * 3); }",
      }
      local torus = lepida.mesh.torus { segments = { 12, 6 } }
      local pivot = lepida.object { scale = { 1, 2, 0.5 }, position = { 1, 0, 0 } }
      local spin = swarms.line(2, { 0, 0, 0 }, { 90, 700, 20 })
      local scene = new_scene {
        lepida.object {
          name = "wobbling", mesh = torus, rotation = spin,
          material = material(lepida.effect.wobble {}, lepida.effect.noise {}),
        },
        lepida.object {
          name = "own", mesh = torus, material = material(swim {}), scale = { -1, 1, 1 },
        },
        lepida.object { name = "sheared", mesh = torus, parent = pivot, rotation = spin },
        lepida.object {
          name = "twisted", mesh = torus, material = material(lepida.effect.twist {}),
        },
        lepida.object { name = "still", mesh = torus, position = { 0, 2, 0 }, scale = 2 },
      }
      assert_plays(scene, { vat = vat, time = 0.25 }, function() return 5 end)
    end)

    it("particles that are born, flap and die, of two meshes", function()
      local swarm = lepida.particles {
        name = "moths", rate = 30, prewarm = 1, space = "local", rotation = { 20, 0, 0 },
        mesh = lepida.choice { lepida.mesh.plane { segments = 1 }, lepida.mesh.box {} },
        material = material(lepida.effect.flap { speed = 9 }),
        shape = lepida.shape.sphere {},
        start = {
          lifetime = range(0.2, 0.6), speed = 1, size = range(0.2, 0.5), scale = { 1, 1, 2 },
        },
        custom = { phase = range(0, 6), speed_offset = range(0, 4) },
        forces = { lepida.force.noise {} },
      }
      assert_plays(new_scene { swarm }, { vat = vat }, function() return swarm.count end)
    end)

    it("the butterfly preset, and sparks that face the camera #slow", function()
      local butterflies = require("lepida.presets").butterflies { name = "butterflies", count = 8 }
      local sparks = lepida.particles {
        name = "sparks", bursts = { { count = 4 } }, align = "stretch", start = { speed = 3 },
        shape = lepida.shape.sphere {},
      }
      assert_plays(new_scene { butterflies, sparks }, { vat = vat }, function() return 12 end)
    end)

    it("an object that is scaled flat while it rotates", function()
      local scene = new_scene { lepida.object {
        name = "flat", mesh = lepida.mesh.box {}, parent = lepida.object { scale = { 1, 1, 0 } },
        rotation = swarms.line(1, { 0, 0, 0 }, { 90, 90, 20 }),
      } }
      local played = export(scene, { vat = vat }, TIMES)
      for i, time in ipairs(TIMES) do
        scene:seek(time)
        for at, position in ipairs((pictures.renderer():vertices(scene, scene:find "flat"))) do
          near(position, played.frames[i][1].vertices[at], 1e-3)
        end
      end
    end)

    it("an object that callbacks hide and show", function()
      local box = lepida.object { name = "box", mesh = lepida.mesh.box {} }
      local scene = new_scene { box }
      scene:at(0.3, function() box.visible = false end)
      scene:at(0.7, function() box.visible = true end)
      assert_plays(scene, { vat = vat }, function() return box.visible and 1 or 0 end)
    end)
  end)
end

describe("an export", function()
  local function quad(options, node)
    return pictures.object(options, node)
  end

  it("needs far fewer morph targets than frames for a wave", function()
    local scene = new_scene { lepida.object {
      mesh = lepida.mesh.torus {}, material = material(lepida.effect.wobble { amplitude = 0.2 }),
    } }
    local targets = export(scene, { duration = 4 }).document.meshes[1].primitives[1].targets
    assert.is_true(#targets >= 2 and #targets < 12, #targets)
  end)

  it("has materials, textures and colours in glTF's conventions", function()
    local pixels = "\1\2\3\4\5\6\7\8abcdefgh"
    local texture = lepida.texture.new { width = 2, height = 2, pixels = pixels }
    local mesh = lepida.mesh.new {
      positions = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } },
      uvs = { { 0, 0.25 }, { 2, 0 }, { 0, 1 } },
      colors = { { 0.5, 1, 0, 0.5 }, { 1, 1, 1 }, { 1, 1, 1 } },
    }
    local played = export(new_scene {
      quad({ texture = texture, cutoff = 0.25, two_sided = true },
        { mesh = mesh, name = '"나비"\\\n' }),
      quad({ texture = texture, color = { 0.5, 0, 1, 0.5 }, blend = "alpha", shading = "unlit" }),
      pictures.particle({ color = { 1, 0.5, 1 } }, {
        start = { color = { 0.5, 1, 0 } }, name = "\255",
      }),
    }, { duration = 0 })
    local cutout, glass, tinted = table.unpack(played.document.materials)
    assert.same({ "MASK", 0.25, true, '"나비"\\\n' },
      { cutout.alphaMode, cutout.alphaCutoff, cutout.doubleSided, cutout.name })
    assert.same({ "BLEND", { KHR_materials_unlit = {} } }, { glass.alphaMode, glass.extensions })
    near({ 0.214, 0, 1, 0.5 }, glass.pbrMetallicRoughness.baseColorFactor, 1e-3)
    near({ 0.214, 0.214, 0, 1 }, tinted.pbrMetallicRoughness.baseColorFactor, 1e-3)
    near({ 0.214, 1, 0, 0.5 }, played.colors, 1e-3)
    assert.same({ 0, 0.75, 2, 1, 0, 0 }, played.uvs)
    assert.same({ { pixels:byte(1, -1) } }, played.images)
    local samplers = played.document.samplers
    assert.same({ 10497, 33071 }, { samplers[1].wrapS, samplers[2].wrapS })
    assert.is_nil(played.document.animations)
    assert.same({}, warnings)
  end)

  for _, vat in ipairs { false, true } do
    it("gives everything a unique name" .. (vat and ", in a VAT" or ""), function()
      local document = export(new_scene {
        require("lepida.presets").butterflies { name = "moths", count = 24 },
        quad({}, { name = "moths" }), quad({}, { name = "moths-2" }), quad {}, quad {},
      }, { vat = vat, duration = 0.1 }).document
      for _, list in ipairs { "materials", "meshes", "nodes" } do
        local seen = {}
        for _, item in ipairs(document[list]) do
          assert.is_nil(seen[item.name])
          seen[item.name] = true
        end
        assert.is_true(#document[list] >= 4 + 4)
      end
    end)

    it("makes a colour brighter than 1 emissive" .. (vat and ", in a VAT" or ""), function()
      local orange = { 1, pictures.decode(0xa0 / 255), pictures.decode(0x40 / 255) }
      local texture = pictures.disc(2)
      local materials = export(new_scene {
        pictures.particle { color = "#ffa040", brightness = 4 },
        pictures.particle({ shading = "unlit", texture = texture, brightness = 4 },
          { start = { color = "#ffa040" } }),
        pictures.particle { emissive = "#ffa040", emissive_strength = 4, color = "#000000" },
      }, { vat = vat, duration = 0.1 }).document.materials
      assert.equal(3, #materials)
      for _, exported in ipairs(materials) do
        near(orange, exported.emissiveFactor, 1e-3)
        assert.same({ KHR_materials_emissive_strength = { emissiveStrength = 4 } },
          exported.extensions)
        near({ 0, 0, 0, 1 }, exported.pbrMetallicRoughness.baseColorFactor)
      end
      assert.same(materials[2].pbrMetallicRoughness.baseColorTexture, materials[2].emissiveTexture)
      assert.same({}, warnings)
    end)

    it("gives a default billboard 4 vertices" .. (vat and ", in a VAT" or ""), function()
      local scene = new_scene { lepida.particles { bursts = { { count = 1 } }, align = "camera" } }
      assert.equal(4, #export(scene, { vat = vat }, { 0 }).frames[1][1].vertices)
    end)
  end

  it("subdivides a mesh that its effects bend, unless its detail is full", function()
    local bowl = lepida.effect.define {
      name = "bowl",
      vertex = "void deform(inout Vertex v) { v.position.y = dot(v.position.xz, v.position.xz); }",
    }
    local function vertices(detail)
      return export(new_scene { pictures.particle({ effects = { bowl {} } }, { detail = detail }) },
        { duration = 0 }, { 0 }).frames[1][1].vertices
    end
    assert.equal(4, #vertices "full")
    -- A cell's diagonal sags by half its side squared: 1/32 with 4 cells, under 5% of 0.707.
    local refined = vertices "auto"
    assert.equal(5 * 5, #refined)
    for _, vertex in ipairs(refined) do
      near(vertex[1] ^ 2 + vertex[3] ^ 2, vertex[2], 1e-4)
    end
  end)

  it("keeps the hue of vertex colours that are too bright, with a warning", function()
    local data = lepida.mesh.plane { segments = 1 }:data()
    data.colors = { "#ff0000", "#00ff00", "#0000ff", "#ffffff" }
    local exported = export(new_scene {
      quad({ color = { 1, 0.5, 0 }, brightness = 4 }, { mesh = lepida.mesh.new(data) }),
    }, { duration = 0 }).document.materials[1]
    near({ 1, 0.214, 0, 1 }, exported.pbrMetallicRoughness.baseColorFactor, 1e-3)
    assert.matches("brightness is reduced", warnings[1])
  end)

  it("has a material's sampler and glow, which load again", function()
    local options = {
      texture_wrap = "mirror", texture_wrap_v = "clamp", texture_filter = "nearest",
      emissive_texture = pictures.disc(4), emissive_strength = 3,
    }
    local sampler = export(new_scene { quad(options) }, { duration = 0 }).document.samplers[1]
    assert.same({ 33648, 33071, 9728 }, { sampler.wrapS, sampler.wrapT, sampler.magFilter })
    local loaded = lepida.model.load(folder.path .. "/a.glb")[1].material
    assert.equal(options.emissive_texture:bytes(), loaded.emissive_texture:bytes())
    assert.same({ "mirror", "clamp", "nearest", 3 }, {
      loaded.texture_wrap, loaded.texture_wrap_v, loaded.texture_filter, loaded.emissive_strength,
    })
  end)

  it("shows a particle's frame of a flipbook, not the whole sheet", function()
    local exported = export(new_scene {
      pictures.particle({ texture = pictures.disc(4) }, {
        flipbook = { columns = 4, rows = 2, frame = 7, rate = 0 },
      }),
    }, { duration = 0 }).document.materials[1]
    assert.same({ KHR_texture_transform = { offset = { 0.75, 0.5 }, scale = { 0.25, 0.5 } } },
      exported.pbrMetallicRoughness.baseColorTexture.extensions)
  end)

  it("covers one loop, and ends as it begins", function()
    local scene = new_scene({ lepida.object {
      mesh = lepida.mesh.plane {}, material = material(lepida.effect.ripple { speed = 4 }),
    } }, { loop = 1.5 })
    lepida.export { scene = scene, output = folder.path .. "/a.glb", vat = true }
    local description = json.decode(support.read(folder.path .. "/a.json"))
    assert.same({ 1.5, 46, true }, {
      description.duration, description.frame_count, description.seamless,
    })
    local frames = play(folder.path .. "/a.glb", { 0, 0.5, 1.5 }).frames
    assert.are_not.same(frames[1], frames[2])
    near(frames[1][1].vertices[1], frames[3][1].vertices[1], 1e-4)
  end)

  it("wraps a frame of many vertices over several rows of its texture", function()
    local scene = new_scene { lepida.object {
      name = "sea", mesh = lepida.mesh.plane { segments = 92 },
      material = material(lepida.effect.wobble {}),
    } }
    local played = export(scene, { vat = true, fps = 2 }, { 0.5 })
    assert.equal(2, json.decode(support.read(folder.path .. "/a.json")).rows_per_frame)
    assert.equal(1, count_matches(scene, 0.5, played.frames[1], 3e-4))
  end)

  it("warns about features that it omits", function()
    export(new_scene { pictures.particle({ blend = "additive" }, {
      name = "ember", trail = { length = 1 }, flipbook = { columns = 2 }, start = { lifetime = 2 },
      over_life = { color = lepida.gradient { { 0, "#ffffff" }, { 1, "#000000" } } },
    }) })
    assert.equal(4, #warnings)
    assert.matches("export_spec.lua:%d+: warning: export: ember: .*additive", warnings[1])
  end)

  it("rejects what it cannot store, and leaves existing files unchanged", function()
    local output = support.write(folder.path .. "/a.glb", "earlier")
    local function reject(nodes, options, ...)
      options = pictures.with({ scene = new_scene(nodes), output = output }, options)
      raises(function() lepida.export(options) end, "export: ", ...)
    end
    local broken = lepida.effect.define {
      name = "broken", vertex = "void deform(inout Vertex v) { v.position /= time; }",
    }
    reject({}, {}, "nothing to be seen")
    reject({ quad {} }, { output = "a.gltf" }, "must end in .glb")
    reject({ quad {} }, { vat = true }, "nothing moves")
    reject({ quad {} }, { duration = 3600 }, "at most 8192 frames")
    reject({ quad { effects = { broken {} } } }, {}, "NaN")
    reject({ lepida.particles { bursts = { { count = 10001 } } } }, {}, "10001", "at most 10000")
    reject({ lepida.particles { rate = 9000, start = { lifetime = 0.1 } } }, {}, "its duration")
    support.shell("mkdir " .. folder.path .. "/a.json")
    reject({ pictures.particle {} }, { vat = true }, "a.json", "directory")
    assert.equal("earlier", support.read(output))
    assert.equal("a.glb\na.json\n", (select(2, support.shell("ls " .. folder.path))))
  end)

  it("is reproducible from the command line", function()
    local function run(arguments)
      return support.shell(("cd %s && %s/lepida export %s"):format(folder.path, support.build,
        arguments))
    end
    assert.same({ 0, "butterfly.glb\n", "" }, { run "butterfly --duration 0.5" })
    assert.same({ 0, "-a b.glb\n", "" }, { run "butterfly --duration 0.5 '--output=-a b.glb'" })
    local first = support.read(folder.path .. "/butterfly.glb")
    assert.is_true(first == support.read(folder.path .. "/-a b.glb"))
    assert.equal(1, #play(folder.path .. "/butterfly.glb").document.animations)
  end)
end)
