-- The module for LÖVE, in a LuaJIT that like LÖVE has no UTF-8 manifest. Prints the hashes of
-- the script that it is given.
local lepida = require "lepida"

-- LuaJIT raises an error by unwinding the module's C frames.
local ok, err = pcall(lepida.particles, { raet = 1 })
assert(not ok and err:find "rate", err)

local scene = lepida.scene {}
scene:add(require("lepida.presets").butterflies { count = 10 })
scene:seek(0.5)
local renderer = lepida.renderer { width = 16, height = 8 }
renderer:draw(scene)
local path = os.getenv "TEMP" .. "\\蝶🦋.png"
renderer:read():save(path)
assert(lepida.texture.load(path).width == 16)

dofile(arg[1])
