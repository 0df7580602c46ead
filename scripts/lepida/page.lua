-- Messages between a script and the web page that plays it. See docs/guide/web.md.
-- Where there is no page, no handler is called and messages go nowhere.
local mailbox = require "lepida.page.mailbox"

local page = {}

local MAX_DEPTH = 50

---@param name any
---@param caller string
local function check_name(name, caller)
  if type(name) ~= "string" then
    error(("page.%s: the name must be a string, not %s"):format(caller, type(name)), 3)
  end
end

---Returns a copy that later changes do not reach, with vectors and colours as lists.
---@param value any
---@param depth integer
---@return any
local function copy(value, depth)
  local kind, result = type(value), {}
  if depth > MAX_DEPTH then
    error("it contains itself, or is nested too deeply", 0)
  elseif kind == "table" then
    for key, item in pairs(value) do
      if type(key) ~= "string" and type(key) ~= "number" then
        error(("it has a key that is a %s"):format(type(key)), 0)
      end
      result[key] = copy(item, depth + 1)
    end
  elseif kind == "userdata" and pcall(function() return value[1] + value[#value] end) then
    for i = 1, #value do
      result[i] = value[i]
    end
  elseif kind == "userdata" or kind == "function" or kind == "thread" then
    error(("it has %s"):format(tostring(value)), 0)
  else
    return value
  end
  return result
end

---@param value any
---@param subject string what the error calls it
---@return any
local function plain(value, subject)
  local ok, result = pcall(copy, value, 0)
  if not ok then
    error(("%s is not plain data: %s"):format(subject, result), 3)
  end
  return result
end

---Sets the function that the page's `send(name, data)` calls. The page gets its result.
---@param name string
---@param handler fun(data: any): any
function page.on(name, handler)
  check_name(name, "on")
  if type(handler) ~= "function" then
    error(("page.on: the handler must be a function, not %s"):format(type(handler)), 2)
  end
  mailbox.handlers[name] = function(data)
    return (plain(handler(data), ("the result of '%s'"):format(name)))
  end
end

---Sends a message to the page's `onMessage`. Seeks and replays send none.
---@param name string
---@param data? any booleans, numbers, strings, vectors, colours, and tables of them
function page.send(name, data)
  check_name(name, "send")
  local message = { name = name, data = plain(data, "page.send: the message") }
  if mailbox.is_open then
    mailbox.sent[#mailbox.sent + 1] = message
  end
end

return page
