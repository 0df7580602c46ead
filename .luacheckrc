std = "lua54"
max_line_length = 100
include_files = { "**/*.lua", ".ci/*.lua", ".luacheckrc", "scripts/lepida.in" }
exclude_files = { "build*/" }
files["tests/spec"] = { std = "+busted" }
