-- A long run of the property test: lua5.4 tests/property/run.lua SEED CALLS [famine] [trace]
-- LUA_CPATH must find the module; for "famine", the one in build/tests/famine.
package.path = "tests/?.lua;" .. package.path
local support = require "support"

local words = table.concat(arg, " ")
local folder <close> = support.folder()
local tally = require "property.driver" {
  seed = tonumber(arg[1]),
  calls = tonumber(arg[2]),
  folder = folder.path,
  famine = words:find "famine" and require "lepida.famine",
  trace = words:find "trace",
}
local passed = 0
for _, count in pairs(tally.passed) do
  passed = passed + count
end
print(("%d calls, %d refused"):format(tally.calls, tally.calls - passed))
assert(#tally.complaints == 0, table.concat(tally.complaints, "\n"))
