-- What both Lua 5.4 and LuaJIT have. Under busted, LuaJIT also has table.pack and table.unpack.
stds.both = {
  read_globals = {
    debug = { fields = { "upvaluejoin" } },
    package = { fields = { "searchpath" } },
    table = { fields = { "move" } },
  },
}
stds.tests = { read_globals = { table = { fields = { "pack", "unpack" } } } }
std = "min+both"
files["tests"] = { std = "+tests" }
files["scripts/examples/love"] = { globals = { "love" } }
files["tests/love"] = { std = "luajit", globals = { "love" } }
-- These run only on Lua 5.4.
files[".ci"] = { std = "lua54" }
files["scripts/tools"] = { std = "lua54" }
max_line_length = 100
include_files = { "**/*.lua", ".ci/*.lua", ".luacheckrc", "scripts/packaging/lepida.in" }
exclude_files = { "build*/" }
files["tests/spec"] = { std = "+busted" }
files["scripts/starter/spec"] = { std = "+busted" }
-- Generated: its functions have no bodies, and an annotation cannot be broken over lines.
files["scripts/types"] = { unused = false, max_line_length = false }
