-- Assertions and file helpers shared by the specs.
local assert = require "luassert"

local support = {}

support.is_luajit = package.loaded.jit ~= nil

-- On Windows the specs run under Wine, and their shell commands on Linux: see tests/wine.
support.is_windows = package.config:sub(1, 1) == "\\"
support.module_extension = support.is_windows and ".dll" or ".so"
support.program_extension = support.is_windows and ".exe" or ""

-- The build folder.
support.build = os.getenv "LEPIDA_BUILD"

-- The interpreter that runs the specs, and the folder of its module and `lepida` command.
support.lua = support.is_luajit and "luajit" or "lua5.4"
support.module_folder = support.build and support.build .. (support.is_luajit and "/luajit" or "")
support.module_file = "lepida" .. support.module_extension

-- `string.pack` and `string.unpack`.
local strings = support.is_luajit and require "compat53.string" or string
support.pack_bytes, support.unpack_bytes = strings.pack, strings.unpack

local running_test

-- busted's `pending`, for use outside a spec's own file.
function support.pending(reason)
  running_test.env.pending(reason)
end

-- Ends the running test as pending, unless `lua`, "lua5.4" or "luajit", is what runs it.
function support.only_on(lua, reason)
  if lua ~= support.lua then
    support.pending(reason)
  end
end

-- Ends the running test as pending on Windows.
function support.not_on_windows(reason)
  if support.is_windows then
    support.pending(reason)
  end
end

-- Compares numbers, or vectors and colours component by component.
function support.near(expected, actual, tolerance, what)
  local wanted = type(expected) == "number" and { expected } or expected
  local got = type(actual) == "number" and { actual } or actual
  for i = 1, #wanted do
    local message = ("%s, component %d"):format(what or tostring(actual), i)
    assert.near(wanted[i], got[i], tolerance or 1e-5, message)
  end
end

-- Asserts that `call` raises an error that contains each plain string. Returns the message.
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

-- Returns a pattern for the absolute path of a program, given one for its name.
function support.program_pattern(name)
  return support.is_windows and "%u:\\.*\\" .. name .. "%.exe" or "/.*/" .. name
end

-- Returns the `package.cpath` that finds the module in `folder`.
function support.cpath(folder)
  return folder .. "/?" .. support.module_extension
end

-- Returns a shell command that starts the specs' own Lua, with the module in `folder`, if given.
function support.lua_command(folder)
  local cpath = support.quote(support.cpath(folder or support.module_folder))
  return ("env LUA_CPATH=%s LUA_CPATH_5_4=%s %s"):format(cpath, cpath, support.lua)
end

-- Starts a shell command, and returns its output, from which `read "l"` takes a line, and `finish`.
-- That waits for it, and returns its exit status and the rest of its output. The shell prints that
-- status, because LuaJIT does not give a pipe's.
function support.start(command)
  local pipe = assert(io.popen(('(%s); echo " $?"'):format(command)))
  return pipe, function()
    local output, status = pipe:read("a"):match "^(.*) (%d+)\n$"
    pipe:close()
    return tonumber(status), output
  end
end

-- Runs a shell command, and returns its exit status, stdout and stderr.
function support.shell(command)
  local stderr_path = os.tmpname()
  local _, finish = support.start(("(%s) 2>%s"):format(command, stderr_path))
  local status, output = finish()
  local errors = support.read(stderr_path)
  os.remove(stderr_path)
  return status, output, errors
end

if support.is_windows then
  local shell = require "wine.shell"
  support.start, support.shell = shell.start, shell.run
end

-- Returns a shell command that runs a program, and sends it Ctrl-C once `condition` succeeds.
function support.interrupted_after(condition, program)
  local wait = ("until { %s; } || ! kill -0 $$; do sleep 0.02; done"):format(condition)
  local script = ("(%s; kill -INT $$) >/dev/null 2>&1 & exec %s"):format(wait, program)
  return "timeout -s KILL 100 sh -c " .. support.quote(script)
end

function support.read(path)
  local file = assert(io.open(path, "rb"))
  local bytes = file:read "a"
  file:close()
  return bytes
end

function support.write(path, bytes)
  local file = assert(io.open(path, "wb"))
  file:write(bytes)
  file:close()
  return path
end

-- Renames a file over another, which `os.rename` refuses to do on Windows.
function support.replace(source, target)
  assert.equal(0, (support.shell("mv " .. support.quote(source) .. " " .. support.quote(target))))
end

local to_close, first_of_test = {}, 1

-- Closes the resource when the running test ends, or outside a test, when the file does. Returns
-- its arguments.
function support.closing(resource, ...)
  to_close[#to_close + 1] = resource
  return resource, ...
end

local function close_from(first)
  while #to_close >= first do
    table.remove(to_close):close()
  end
  return nil, true -- busted then calls its other subscribers
end

local busted = package.loaded.busted
if busted then
  busted.subscribe({ "test", "start" }, function(test)
    running_test, first_of_test = test, #to_close + 1
    return nil, true
  end)
  busted.subscribe({ "test", "end" }, function() return close_from(first_of_test) end)
  busted.subscribe({ "file", "end" }, function() return close_from(1) end)
end

-- Creates a temporary folder, which `support.closing` or its own `close` deletes.
function support.folder()
  local _, output = support.shell "mktemp -d"
  local folder = { path = output:match "[^\n]*" }
  function folder.close()
    folder.close = function() end
    support.shell("rm -rf " .. support.quote(folder.path))
  end
  return support.closing(folder)
end

-- Returns an object whose collection calls `action`. LuaJIT has no __gc for tables.
function support.finalized_by(action)
  if not support.is_luajit then
    return setmetatable({}, { __gc = action })
  end
  local object = newproxy(true) -- luacheck: ignore 113
  getmetatable(object).__gc = action
  return object
end

-- Frees everything that is unreachable.
function support.collect()
  if support.is_luajit then
    package.loaded.jit.flush() -- compiled code keeps alive the closures that it has inlined
  end
  for _ = 1, 6 do -- a finalizer can release a function that holds more handles
    collectgarbage()
  end
end

-- Turns LuaJIT's compiler off, for as long as `support.closing` would hold it. Compiling allocates.
function support.stop_compiler()
  if support.is_luajit then
    package.loaded.jit.off()
    package.loaded.jit.flush() -- or it would still compile the exits of the traces that it has
    support.closing { close = function() package.loaded.jit.on() end }
  end
end

-- Makes the collector incremental, with Lua 5.4's parameters. LuaJIT has no step size.
function support.tune_collector(pause, step_multiplier, step_size)
  if support.is_luajit then
    collectgarbage("setpause", pause)
    collectgarbage("setstepmul", 2 * step_multiplier)
  else
    collectgarbage("incremental", pause, step_multiplier, step_size)
  end
end

support.is_sanitized = os.getenv "ASAN_OPTIONS" ~= nil

-- The folder of public sample files, or nil. Specs that need it are marked pending if it is nil.
support.samples = os.getenv "LEPIDA_SAMPLES"

return support
