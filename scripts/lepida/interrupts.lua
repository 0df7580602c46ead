-- Handles Ctrl-C. The interpreter's own handler cannot stop a long seek or a coroutine, and its
-- error cannot be told from one that a script raises.
local compat = require "lepida.compat"
local terminal = require "lepida.terminal"

local interrupts = {}

---Returns a function that runs `action`, during which Ctrl-C stops seeks and the user's Lua.
---LuaJIT cannot stop code that it has compiled, so that function turns the compiler off for good.
---@param action fun(options: table): integer?
---@return fun(options: table): integer?
function interrupts.catching(action)
  return function(options)
    if compat.is_luajit then
      require("jit").off()
      require("jit").flush()
    end
    terminal.catch_interrupts(true)
    return compat.using(function() terminal.catch_interrupts(false) end, function()
      return action(options)
    end)
  end
end

---Lets Ctrl-C stop new coroutines too. On Lua 5.4 they then run at half speed, as they must poll.
function interrupts.watch_coroutines()
  for _, name in ipairs { "create", "wrap" } do
    local create = coroutine[name]
    coroutine[name] = function(body) -- luacheck: ignore 122
      if type(body) ~= "function" then
        error(("bad argument #1 to '%s' (function expected, got %s)"):format(name, type(body)), 2)
      end
      return create(function(...)
        terminal.watch_coroutine()
        return body(...)
      end)
    end
  end
end

---Calls `action(...)` as `pcall` does. While Ctrl-C is caught, it also asks `should_stop` after
---each second of the call, and stops the user's Lua if that returns true. Lua runs at full speed.
---@param should_stop fun(): boolean
---@param action function
---@param ... any
---@return boolean ok
---@return any err
---@return boolean was_stopped
function interrupts.pcall_until(should_stop, action, ...)
  terminal.set_watchdog(should_stop)
  local ok, err = pcall(action, ...)
  return ok, err, terminal.set_watchdog() and not ok
end

---Clears a pending Ctrl-C, and returns whether there was one. Until then, the user's Lua raises.
---@type fun(): boolean
interrupts.take = terminal.clear_interrupt

return interrupts
