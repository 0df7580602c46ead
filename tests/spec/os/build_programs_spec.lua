-- The build finds Lua and glad by their versions. Scripts stand in for them here.
local support = require "support"

local GLAD_1 = "usage: glad [-h] [--profile {core,compatibility}] --out-path OUT [--reproducible]"
local GLAD_2 = "usage: glad [-h] --api API [--extensions EXTENSIONS] [--merge] --out-path OUT_PATH"

-- `programs` maps a path under first/ or second/, which are on the PATH, to what it prints.
-- Returns the programs that the build chooses, or its error.
local function choose(programs, options)
  local folder = support.folder()
  support.shell(("cd %s && mkdir first second"):format(folder.path))
  for path, text in pairs(programs) do
    support.write(folder.path .. "/" .. path, ("#!/bin/sh\necho '%s'\n"):format(text))
  end
  support.write(folder.path .. "/choose.cmake", [[
    cmake_minimum_required(VERSION 3.25)
    include($ENV{ROOT}/scripts/packaging/find_programs.cmake)
    message("${LUA_PROGRAM} ${GLAD_PROGRAM}")
  ]])
  local _, _, errors = support.shell(([[
    export ROOT=$PWD; cmake=$(command -v cmake); cd %s; chmod +x */*
    PATH=$PWD/first:$PWD/second "$cmake" %s -P choose.cmake
  ]]):format(folder.path, options or ""))
  return (errors:gsub(folder.path:gsub("%p", "%%%0") .. "/", ""))
end

describe("the build", function()
  it("takes a plain lua, and passes over other versions of Lua and glad", function()
    assert.equal("second/lua second/glad\n", choose {
      ["first/lua5.4"] = "Lua 5.4.3", ["first/lua"] = "Lua 5.1.5", ["second/lua"] = "Lua 5.4.10",
      ["first/glad"] = GLAD_1, ["second/glad"] = GLAD_2,
    })
  end)

  it("says which Lua it needs", function()
    for _, version in ipairs { "5.3.6", "5.4.3", "5.5.4" } do
      local programs = { ["first/lua"] = "Lua " .. version, ["first/glad"] = GLAD_2 }
      assert.matches("needs Lua 5.4.4 or a later 5.4", choose(programs))
      assert.matches("needs Lua 5.4.4", choose(programs, "-DLUA_PROGRAM=$PWD/first/lua"))
    end
  end)

  it("says which glad it needs", function()
    assert.matches("needs glad 2", choose { ["first/lua"] = "Lua 5.4.4", ["first/glad"] = GLAD_1 })
  end)
end)

describe("scripts/build", function()
  it("goes on to CMake where there is no apt, and says where to look if that fails", function()
    local folder = support.folder()
    local status, _, errors = support.shell(([[
      cp --parents scripts/build scripts/tools/install-packages %s && cd %s && mkdir bin
      for name in cat dirname mkdir nproc id uname; do ln -s "$(command -v $name)" bin; done
      printf '#!/bin/sh\necho no spng\nexit 1' >bin/cmake && chmod +x bin/cmake
      PATH=$PWD/bin scripts/build
    ]]):format(folder.path, folder.path))
    assert.equal(1, status)
    assert.matches('^Building Lepida in build/\nno spng\nREADME.md .* "Without apt"', errors)
    assert.matches("\n## Without apt\n", support.read "README.md")
  end)
end)
