-- The modules for Lua 5.4 and for LuaJIT, side by side.
local support = require "support"

local quote = support.quote
local FOLDERS = { ["lua5.4"] = support.build, luajit = support.build .. "/luajit" }

-- Runs a Lua with the module that was built for `built_for`. Returns all that it prints.
local function run(lua, built_for, arguments)
  support.not_on_windows "the zip has no LuaJIT to start"
  if support.is_sanitized then
    support.pending "a sanitized build has no module for LuaJIT"
  end
  local cpath = quote(FOLDERS[built_for] .. "/?.so")
  local status, output, errors =
    support.shell(("LUA_CPATH=%s LUA_CPATH_5_4=%s %s %s"):format(cpath, cpath, lua, arguments))
  return output .. errors, status
end

local function assert_same_output(arguments, lines)
  local expected, status = run("lua5.4", "lua5.4", arguments)
  assert.equal(0, status, expected)
  assert.equal(lines, select(2, expected:gsub("\n", "")))
  assert.equal(expected, (run("luajit", "luajit", arguments)))
end

describe("Lua 5.4 and LuaJIT give the same", function()
  it("hashes for forces, collision and behaviours", function()
    assert_same_output("tests/hashes.lua", 4)
  end)

  it("hashes where one has the integer 0 and the other -0", function()
    assert_same_output("-e " .. quote [[
      local lepida, i = require "lepida", 0
      lepida.on_warning(function() end)
      local scene = lepida.scene {}
      local swarm = scene:add(lepida.particles {
        bursts = { { count = 2 } }, custom = { a = -i, b = function() return -2 * i end },
      })
      swarm:emit { position = { -i, 1, 0 }, velocity = lepida.vec3(-i, -i, 0) }
      print(scene:hash())
      swarm:set_all("position", { -i, 0, 0, 1, -i, 0, 2, 0, -i })
      print(scene:hash())]], 2)
  end)

  it("plants, whose generator must not outgrow a double", function()
    assert_same_output("-e " .. quote [[
      local plants = require "lepida.plants"
      for _, seed in ipairs { 0, -7, 1000000000 } do
        local mesh = plants.new { species = "daisy", seed = seed, detail = "low" }.mesh
        local sum = 0
        for i, position in ipairs(mesh:data().positions) do
          sum = sum + i * (position.x + 2 * position.y + 3 * position.z)
        end
        print(("%.17g"):format(sum))
      end]], 3)
  end)
end)

it("each module tells the other Lua which one it needs", function()
  for lua, case in pairs {
    ["lua5.4"] = { "luajit", "built for LuaJIT 2.1" }, luajit = { "lua5.4", "built for Lua 5.4" },
  } do
    for _, name in ipairs { "lepida", "lepida.presets" } do
      local output, status = run(lua, case[1], "-l " .. name .. " </dev/null")
      assert.matches(case[2], output, 1, true)
      assert.equal(1, status)
    end
  end
end)

it("every Lua file that is not a build tool compiles on LuaJIT", function()
  local list = "$(find scripts tests -name '*.lua' ! -path 'scripts/tools/*')"
  local path = support.write(support.folder().path .. "/compile.lua",
    "for _, file in ipairs(arg) do assert(loadfile(file)) end print(#arg > 100)")
  assert.equal("true\n", (run("luajit", "luajit", quote(path) .. " " .. list)))
end)
