-- Ready-made swarms. Core builds them, so that C gets the same ones.
local core = require "lepida.core_presets"

local presets = {}

---@class lepida.presets.Species
---@field texture lepida.Texture From above, head at the top, on a transparent background.
---@field back_texture? lepida.Texture The underside, with the same outline. Default `texture`.
---@field span? number The picture's width, relative to a monarch's wingspan. Default 1.
---@field beat? number Real wingbeats per second. Default 10.
---@field glide_time? number Mean seconds of a glide. Default 0.5.

---@alias lepida.presets.AnySpecies string|lepida.presets.Species

---@class lepida.presets.Butterflies
---@field count? integer Default 100.
---@field species? lepida.presets.AnySpecies|lepida.presets.AnySpecies[] Default all four.
---@field texture_size? integer Pixels across the built-in species' textures. Default 512.
---@field size? number A monarch's wingspan. Default 0.3.
---@field region? lepida.Shape A sphere or box to stay in. The default is sized to fit `count`.
---@field true_beat? boolean Use the real wingbeat frequencies. Default false.
---@field behaviors? lepida.Behavior[] Added after the flight behaviour.
---@field start? table Merged into the preset's start values.
---@field [string] any Any other option of `lepida.particles`.

---Returns a swarm of butterflies that fly indefinitely.
---@param options? lepida.presets.Butterflies
---@return lepida.Particles swarm whose first behaviour is its flight
function presets.butterflies(options)
  return (core.butterflies(options))
end

return presets
