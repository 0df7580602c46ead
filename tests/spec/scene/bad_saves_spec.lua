-- The save format, and what a restore refuses.
local support = require "support"
package.cpath = support.cpath(support.module_folder .. "/tests/alloc_failure") .. ";"
  .. package.cpath
local fail_allocation = require "lepida.alloc_failure"
local lepida = require "lepida"

local pack, unpack_bytes, raises = support.pack_bytes, support.unpack_bytes, support.raises

local FIXTURE = support.read "tests/saves/version_1.save"
local script = assert(loadfile "tests/saves/version_1.lua")

local function xor(a, b)
  local result = 0
  for bit = 0, 31 do
    result = result + (math.floor(a / 2 ^ bit) + math.floor(b / 2 ^ bit)) % 2 * 2 ^ bit
  end
  return result
end

-- CRC-32, from the PNG specification, with a table for each of the register's four bytes.
local XOR, TABLE = {}, {}
for n = 0, 255 do
  local c = n
  for _ = 1, 8 do
    c = c % 2 == 1 and xor(0xedb88320, math.floor(c / 2)) or math.floor(c / 2)
  end
  TABLE[n] = { pack("<I4", math.floor(c)):byte(1, 4) }
  XOR[n] = {}
  for m = 0, 255 do
    XOR[n][m] = n == 0 and m or 2 * XOR[math.floor(n / 2)][math.floor(m / 2)] + (n + m) % 2
  end
end

local function with_checksum(bytes)
  local a, b, c, d = 255, 255, 255, 255
  for i = 21, #bytes do
    local row = TABLE[XOR[a][bytes:byte(i)]]
    a, b, c, d = XOR[b][row[1]], XOR[c][row[2]], XOR[d][row[3]], row[4]
  end
  return bytes:sub(1, 16) .. string.char(255 - a, 255 - b, 255 - c, 255 - d) .. bytes:sub(21)
end

local function overwrite(bytes, at, text)
  return bytes:sub(1, at - 1) .. text .. bytes:sub(at + #text)
end

-- Overwrites the first items of the field that is found by looking for each name in turn.
local function forged(names, items)
  local at = 20
  for name in names:gmatch "%S+" do
    at = select(2, assert(FIXTURE:find(string.char(#name) .. name, at, true)))
  end
  return with_checksum(overwrite(FIXTURE, at + 5, items))
end

local function refuses(bytes, ...)
  local scene = script()
  scene:step(0.1)
  local before = scene:save()
  raises(function() scene:restore(bytes) end, ...)
  assert.is_true(before == scene:save())
end

describe("a save of version 1", function()
  it("has the header that the reference describes", function()
    assert.equal("\137LEPIDA\n", FIXTURE:sub(1, 8))
    assert.same({ 1, #FIXTURE, 17 }, { unpack_bytes("<I4I4", FIXTURE, 9) })
    assert.is_true(FIXTURE == with_checksum(FIXTURE))
  end)

  it("restores, and goes on", function()
    local scene = script()
    scene:restore(FIXTURE)
    local rain, late = scene:find "rain", scene:find "late"
    support.near(4.02, scene.time, 1e-9)
    support.near({ 0, 0.125, 0 }, scene:find("ring").position)
    assert.is_nil(scene:find "gone")
    assert.same({ 40, 5, 4 }, { rain.born, rain.count, scene:find("flock").count })
    assert.same({ 2, 0.25, "additive" }, { late.count, late:get(1).size, late.material.blend })
    scene:seek(6)
    assert.same({ 50, 0 }, { rain.born, rain.count })
  end)

  it("gives a field that it lacks its default", function()
    local scene = script()
    scene:restore(with_checksum((FIXTURE:gsub("\10is_playing", "\10is_unknown"))))
    assert.is_false(scene:find("rain").playing)
  end)
end)

describe("a restore changes nothing, and names the cause,", function()
  it("for bytes that are no save, are damaged, or are newer", function()
    refuses({}, "the bytes must be a string")
    refuses("", "not a saved scene")
    refuses(FIXTURE:sub(1, 12), "damaged: it is cut short")
    refuses(FIXTURE:sub(1, -2), "damaged: it has " .. #FIXTURE - 1 .. " bytes")
    refuses(overwrite(FIXTURE, 3000, "?!"), "damaged: its checksum does not match")
    refuses(overwrite(FIXTURE, 9, "\200"), "newer release", "version 200")
  end)

  it("for another scene's save", function()
    local function save(options, swarm, extra)
      local scene = lepida.scene(options)
      scene:add(lepida.particles(swarm))
      if extra then
        extra(scene)
      end
      return scene:save(), scene
    end
    local bytes = save({}, { rate = 5 })
    local function refused(message, ...)
      local other, scene = save(...)
      raises(function() scene:restore(bytes) end, "of another scene", message)
      assert.is_true(other == scene:save())
      raises(function() select(2, save({}, { rate = 5 })):restore(other) end, "of another scene")
    end
    refused("only one of the two is live", { live = true }, { rate = 5 })
    refused("its seed is 0, and this one's is 3", { seed = 3 }, { rate = 5 })
    refused("node 1, the particles, was made with other options", {}, { rate = 6 })
    refused("lacks node 2, the camera", {}, { rate = 5 }, function(s) s:add(lepida.camera {}) end)
    refused("also adds a callback at 1 s", {}, { rate = 5 }, function(s) s:at(1, print) end)
  end)

  it("for impossible state under a valid checksum", function()
    local float = function(number) return pack("<f", number) end
    for _, case in ipairs {
      { "time", pack("<i8", -1), "the scene's time" },
      { "node resource", pack("<I4", 9999), "a reference" },
      { "node node node node resource", pack("<I4", 0), "a node" },
      { "emitted_until", pack("<i8", 0), "an emitter" },
      { "slots", pack("<i4", 9), "attributes" },
      { "rate_offsets column", pack("<i4", 5), "a rate's offset" },
      { "move_end", pack("<i8", 2 ^ 53), "a trajectory" },
      { "columns id", pack("<i8", 999), "a particle's id" },
      { "columns contact 002", float(1e9), "a particle's state" },
      { "last_id last_id flight 002", float(1e30), "a wing beat" },
      { "last_id last_id perch 000", float(99), "a particle's state" },
    } do
      refuses(forged(case[1], case[2]), "damaged", case[3])
    end
    refuses(with_checksum(overwrite(FIXTURE, 28, pack("<I4", 1e9))), "the size of a field")
    local rate = select(2, FIXTURE:find("rate\0\7\5value", 1, true))
    refuses(with_checksum(overwrite(FIXTURE, rate + 5, pack("<d", -1))), "damaged", "rate must be")
  end)

  it("when an allocation fails", function()
    local scene = script()
    scene:step(0.1)
    local before = scene:save()
    local nth, was_reached = 0, true
    while was_reached do
      nth = nth + 1
      local ok, message
      was_reached, ok, message = fail_allocation("core", nth, function() scene:restore(FIXTURE) end)
      assert.equal(was_reached, not ok)
      assert.is_true(ok or message:find "memory" and before == scene:save(), message)
    end
    assert.is_true(nth > 100)
  end)
end)
