-- Captures all of GL's state that can be queried by name, so as not to depend on Lepida's list.
local ffi = require "ffi"

ffi.cdef "void *SDL_GL_GetProcAddress(const char *name);"
local sdl = ffi.load "libSDL2-2.0.so.0"

local function gl(name, signature)
  return ffi.cast(signature, sdl.SDL_GL_GetProcAddress(name))
end

local get = gl("glGetFloatv", "void (*)(unsigned, float *)")
local get_attribute = gl("glGetVertexAttribfv", "void (*)(unsigned, unsigned, float *)")
local get_error = gl("glGetError", "unsigned (*)(void)")
local set_unit = gl("glActiveTexture", "void (*)(unsigned)")
local ACTIVE_TEXTURE, TEXTURE0, TEXTURE_BINDING_2D = 0x84E0, 0x84C0, 0x8069
local CURRENT_VERTEX_ATTRIB = 0x8626
-- The time, and some drivers' free memory.
local IS_VOLATILE = { [0x8E28] = true, [0x87FB] = true, [0x87FC] = true, [0x87FD] = true,
  [0x9049] = true }

local values = ffi.new "float[256]"
local names

local function read(name)
  ffi.fill(values, 16)
  get(name, values)
  return ffi.string(values, 16)
end

---@return table<string, string>
return function()
  collectgarbage() -- freeing a canvas that is bound would change the state later
  assert(get_error() == 0, "GL has an error")
  if not names then
    names = {}
    for name = 1, 0x9400 do
      read(name)
      names[#names + 1] = get_error() == 0 and not IS_VOLATILE[name] and name or nil
    end
  end
  local state = {}
  for _, name in ipairs(names) do
    state[("0x%X"):format(name)] = read(name)
  end
  read(ACTIVE_TEXTURE)
  local active = values[0]
  for unit = 0, 31 do
    set_unit(TEXTURE0 + unit)
    state["unit " .. unit] = read(TEXTURE_BINDING_2D)
  end
  set_unit(active)
  for index = 1, 8 do
    get_attribute(index, CURRENT_VERTEX_ATTRIB, values)
    state["attribute " .. index] = ffi.string(values, 16)
  end
  return state
end
