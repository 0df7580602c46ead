rockspec_format = "3.0"
package = "lepida"
version = "dev-1"

-- `luarocks make` builds the checkout that it is run in. For `luarocks build`, name a repository.
source = { url = "git+file://." }

description = {
  summary = "Vertex animation and living swarms for Lua 5.4 and LuaJIT",
  detailed = "The C libraries, argparse and dkjson come from the system: see scripts/build.",
  license = "MIT",
}

supported_platforms = { "linux", "macosx" }
dependencies = { "lua >= 5.1, ~= 5.2, ~= 5.3, < 5.5" } -- 5.1 stands for LuaJIT 2.1

build = {
  type = "cmake",
  variables = {
    CMAKE_BUILD_TYPE = "Release",
    CMAKE_INSTALL_PREFIX = "$(PREFIX)",
    LEPIDA_ROCK = "ON",
    LEPIDA_MODULE_DIRECTORY = "$(LIBDIR)",
    -- From TREE/lib/luarocks/rocks-5.4/lepida/VERSION, LuaRocks moves it to TREE/lib/lua/5.4.
    LEPIDA_DEPLOYED_DIRECTORY = "../../../../lua/5.4",
  },
  copy_directories = {},
}
