-- `support.start` and `support.shell` for specs under Wine. A command runs in Linux's shell, where
-- `lepida` and `lua5.4` start the Windows programs. Its output comes back through files.
local host = require "wine.host"

local shell = {}

local POLL_SECONDS = 0.005

-- Wine has set these for the spec's own process.
local CLEAN = "unset WINELOADERNOEXEC WINESERVERSOCKET WINEPRELOADRESERVE; "

local count = 0

local function new_path()
  count = count + 1
  return ("%s/%d-%d-%d"):format(os.getenv "LEPIDA_WINE_TEMPORARY", host.process_id(), os.time(),
    count)
end

-- A Windows program ends its lines with CR LF, and the specs expect LF.
local function read_text(path)
  local file = io.open(path, "rb")
  local bytes = file and file:read "a"
  return file and file:close() and (bytes:gsub("\r\n", "\n")) or ""
end

-- Runs a command, and returns its exit status, stdout and stderr.
function shell.run(command)
  local path = new_path()
  local status = host.run(("%s(%s) >'%s' 2>'%s.errors'"):format(CLEAN, command, path, path), true)
  return status, read_text(path), read_text(path .. ".errors")
end

local Pipe = {}
Pipe.__index = Pipe

-- Returns the exit status, or nil while the command runs.
function Pipe:status()
  return tonumber(read_text(self.path .. ".status"):match "^(%d+)\n")
end

-- Waits for the next line, and returns it, or nil if the command ends first.
function Pipe:read(format)
  assert(format == "l", "only lines can be read")
  repeat
    local has_ended = self:status()
    local line, after = read_text(self.path):match("^([^\n]*)\n()", self.position)
    if line then
      self.position = after
      return line
    end
    host.sleep(POLL_SECONDS)
  until has_ended
  return nil
end

-- Starts a command. `finish()` waits for it, and returns its exit status and the rest of its
-- output.
function shell.start(command)
  local pipe = setmetatable({ path = new_path(), position = 1 }, Pipe)
  assert(host.run(("%s(%s) >'%s'; echo $? >'%s.status'"):format(CLEAN, command, pipe.path,
    pipe.path), false) == 0)
  return pipe, function()
    while not pipe:status() do
      host.sleep(POLL_SECONDS)
    end
    return pipe:status(), read_text(pipe.path):sub(pipe.position)
  end
end

return shell
