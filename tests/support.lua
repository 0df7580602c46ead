-- What the specs share.
local assert = require "luassert"

local support = {}

-- Compares numbers, or vectors and colours lane by lane.
function support.near(expected, actual, tolerance, what)
  local wanted = type(expected) == "number" and { expected } or expected
  local got = type(actual) == "number" and { actual } or actual
  for lane = 1, #wanted do
    local message = ("%s, lane %d"):format(what or tostring(actual), lane)
    assert.near(wanted[lane], got[lane], tolerance or 1e-5, message)
  end
end

-- The call must raise a message that holds each of the plain strings. Returns the message.
function support.raises(call, ...)
  local ok, message = pcall(call)
  assert.is_false(ok, "it should have raised")
  for _, part in ipairs { ... } do
    assert.matches(part, message, 1, true)
  end
  return message
end

function support.quote(text)
  return "'" .. text:gsub("'", [['\'']]) .. "'"
end

-- Runs a shell command, and returns its status, its output and its errors.
function support.shell(command)
  local errors = os.tmpname()
  local pipe = io.popen(("(%s) 2>%s"):format(command, errors))
  local output = pipe:read "a"
  local _, _, status = pipe:close()
  local complaints = support.read(errors)
  os.remove(errors)
  return status, output, complaints
end

function support.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

function support.write(path, bytes)
  local file <close> = assert(io.open(path, "wb"))
  file:write(bytes)
  return path
end

-- A new folder, which goes when the variable does: `local folder <close> = support.folder()`.
function support.folder()
  local _, output = support.shell "mktemp -d"
  return setmetatable({ path = output:match "[^\n]*" }, {
    __close = function(folder)
      support.shell("rm -rf " .. support.quote(folder.path))
    end,
  })
end

-- The folder with lepida.so and the command.
support.build = os.getenv "LEPIDA_BUILD"

support.is_sanitized = os.getenv "ASAN_OPTIONS" ~= nil

-- The folder of public sample files, or nil; a spec that needs them is pending without it.
support.samples = os.getenv "LEPIDA_SAMPLES"

return support
