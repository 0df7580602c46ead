-- What `lepida.page` shares with the playback that serves the page.
local compat = require "lepida.compat"

---@class lepida.page.Message
---@field name string
---@field data any

local mailbox = {
  ---@type table<string, fun(data: any): any>
  handlers = {},
  ---@type lepida.page.Message[]
  sent = {},
  is_open = false,
}

---Keeps the messages that are sent during `action`.
---@param action function
---@return any # its result
function mailbox.collect(action)
  mailbox.is_open = true
  return compat.using(function() mailbox.is_open = false end, action)
end

---Returns the messages that were kept, and forgets them.
---@return lepida.page.Message[]
function mailbox.take()
  local sent = mailbox.sent
  mailbox.sent = {}
  return sent
end

return mailbox
