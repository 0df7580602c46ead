-- Errors, as they are shown to users.
local problems = {}

---Leaves out a line of Lepida's own Lua, which would tell the user nothing.
---@param problem any what was raised
---@return string
function problems.describe(problem)
  return (tostring(problem):gsub("^lepida/[%w/]+%.lua:%d+: ", ""))
end

return problems
