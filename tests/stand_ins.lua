-- Runs scripts on the machines that the libraries in tests/stand_ins imitate.
local support = require "support"

local stand_ins = {}

-- Runs Lua code in a new process, with the named libraries loaded. Returns all that it prints.
function stand_ins.run(names, environment, code)
  local head = ""
  for _, name in ipairs(names) do
    support.not_on_windows("the stand-in for " .. name .. " is a Linux library")
    local path = ("%s/tests/libstand_in_%s.so"):format(support.build, name)
    head = head .. ('assert(package.loadlib(%q, "*")) '):format(path)
  end
  local _, output, errors = support.shell(
    ("env -u LIBGL_ALWAYS_SOFTWARE -u LEPIDA_DEVICE %s timeout 100 %s -e %s")
      :format(environment, support.lua_command(),
        support.quote(head .. 'local lepida = require "lepida" ' .. code)))
  return output .. errors
end

return stand_ins
