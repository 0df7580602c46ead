-- Part of the build: writes an array that core/base/embedded.h declares.
-- Usage: lua5.4 scripts/tools/embed.lua OUTPUT ARRAY_NAME FILE...

---@param path string
---@return string # the file as a C string literal
local function literal_of(path)
  local file <close> = assert(io.open(path, "rb"))
  local escaped = file:read("a"):gsub('[^%w _,;=(){}.*+<>/-]', function(character)
    return ("\\%03o"):format(character:byte()) .. (character == "\n" and '"\n"' or "")
  end)
  return '"' .. escaped .. '"'
end

local output <close> = assert(io.open(arg[1], "w"))
output:write(('#include "base/embedded.h"\n\nconst LepidaEmbeddedFile %s[] = {\n'):format(arg[2]))
for i = 3, #arg do
  output:write(('{"%s",\n%s},\n'):format(arg[i], literal_of(arg[i])))
end
assert(output:write "{0, 0}};\n")
