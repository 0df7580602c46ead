-- The renderers that draw in LÖVE and in three.js. One that is given another target must make its
-- framebuffers again, so targets that take turns get a renderer each, and a window that is being
-- resized keeps its own.
local lepida = require "lepida"

local renderers = {}

-- Also the number of targets that are remembered after they lose their renderer.
local MAX_RENDERERS = 4

---@class lepida.HostSlot
---@field renderer lepida.Renderer
---@field key? string The target that it last drew to.
---@field defaults table Of the options that have been assigned, each in a list.

---@type lepida.HostSlot[]
local slots = {} -- the least recently used is first
local displaced = {} -- keys, oldest first

---@param key? string
---@return lepida.HostSlot
local function take_slot(key)
  for i, slot in ipairs(slots) do
    if slot.key == key or not key or not slot.key then
      return table.remove(slots, i)
    end
  end
  local has_returned = false
  for _, earlier in ipairs(displaced) do
    has_returned = has_returned or earlier == key
  end
  if #slots == 0 or has_returned and #slots < MAX_RENDERERS then
    return { renderer = lepida.renderer { context = "host" }, defaults = {} }
  end
  displaced[#displaced + 1] = slots[1].key
  if #displaced > MAX_RENDERERS then
    table.remove(displaced, 1)
  end
  return table.remove(slots, 1)
end

---@param slot lepida.HostSlot
---@param settings table
---@param action fun(renderer: lepida.Renderer): any
local function run(slot, settings, action)
  local renderer = slot.renderer
  for name, default in pairs(slot.defaults) do
    if settings[name] == nil then
      renderer[name], slot.defaults[name] = default[1], nil
    end
  end
  for name, value in pairs(settings) do
    local default = slot.defaults[name] or { renderer[name] }
    renderer[name] = value
    slot.defaults[name] = default
  end
  return (action(renderer))
end

---@param renderer lepida.Renderer
local function is_usable(renderer)
  return (pcall(function() return renderer.driver end))
end

---Returns `action(renderer)`, for a renderer that has these options, and the defaults otherwise.
---@param key? string names the target's size and format; nil if nothing is drawn
---@param settings table
---@param action fun(renderer: lepida.Renderer): any
---@return any
function renderers.use(key, settings, action)
  local slot = take_slot(key)
  slot.key = key or slot.key
  local ok, result = pcall(run, slot, settings, action)
  -- love.window.setMode makes a new GL context, and a game may close the renderer that it got.
  if not ok and not is_usable(slot.renderer) then
    slot.renderer:close()
    slot = { renderer = lepida.renderer { context = "host" }, key = key, defaults = {} }
    ok, result = pcall(run, slot, settings, action)
  end
  slots[#slots + 1] = slot
  if not ok then
    error(result, 0)
  end
  return result
end

return renderers
