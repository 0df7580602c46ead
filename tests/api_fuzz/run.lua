-- Runs the API fuzzer: lua5.4 tests/api_fuzz/run.lua SEED CALLS [alloc_failure] [trace]
-- LUA_CPATH must find the module. With "alloc_failure", point it at build/tests/alloc_failure.
-- It also runs on luajit, with build/luajit in place of build.
package.path = "tests/?.lua;" .. package.path
require "pl.compat" -- gives LuaJIT table.pack and table.unpack, as it does under busted
local support = require "support"

local flags = table.concat(arg, " ")
local folder = support.folder()
local stats = require "api_fuzz.driver" {
  seed = tonumber(arg[1]),
  calls = tonumber(arg[2]),
  folder = folder.path,
  fail_allocation = flags:find "alloc_failure" and require "lepida.alloc_failure",
  trace = flags:find "trace",
}
folder:close()
local passed = 0
for _, count in pairs(stats.passed) do
  passed = passed + count
end
print(("%d calls, %d rejected"):format(stats.calls, stats.calls - passed))
assert(#stats.failures == 0, table.concat(stats.failures, "\n"))
