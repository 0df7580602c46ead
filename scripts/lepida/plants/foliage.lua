-- The plants without flowers to land on: a tuft of grass, and a tree for the background.
local Builder = require "lepida.plants.builder"
local lepida = require "lepida"
local organs = require "lepida.plants.organs"

local pi, vec3 = math.pi, lepida.vec3
local around, gradient = organs.around, Builder.gradient

local UP = vec3(0, 1, 0)
local GREENS = {
  gradient("#1c2810", "#486830", "#749844", "#94ac54"),
  gradient("#182410", "#3c5c34", "#5c8448", "#7c9c5c"),
  gradient("#242c14", "#587030", "#8c9c48", "#c8b874"),
}
local STRAW = gradient("#504424", "#98844c", "#c4ac70", "#d8c48c")
local CULM = gradient("#385020", "#7c983c", "#acb060")
local SEEDS = { gradient("#c0c484", "#e8e0b0"), gradient("#b8a084", "#e4c8b0") }
local BLADE, SPIKELET = organs.outline(0.6, 0.3, 0, 2.2), organs.outline(0, 0.6, 0)

---@type table<string, { height: number, build: fun(builder: lepida.plants.Builder,
---  random: lepida.plants.Random, height: number, stage: lepida.plants.Stage) }>
local foliage = {}

---Adds an open panicle, as of meadow grass: whorls of fine branches that end in spikelets.
local function panicle(builder, random, path, colors)
  local count, size = builder:by_detail(9, 30, 70), builder:by_detail(2.2, 1.2, 1)
  local flat = {
    length = 0.006 * size, width = 0.0024, outline = SPIKELET, rows = 2, columns = 1,
    colors = colors, pattern = "plain",
  }
  for i = 1, count do
    local t = i / count
    local base = path(0.62 + 0.38 * math.ceil(7 * t) / 7)
    local out = around(UP, i * organs.GOLDEN_ANGLE)
    local branch = (out + UP * random(0.5, 1.6)) * (0.026 * (1.1 - t) * random(0.3, 1))
    local spikelet = (branch:normalized() + random:vector(0.5)) * (0.006 * size)
    local across = spikelet:cross(random:vector(1)):normalized()
    if builder.detail > 1 then
      builder:sliver(base, branch * 1.2, across * 2.5e-4, colors)
    end
    if builder.detail > 2 then
      builder:spindle(base + branch, spikelet, 9e-4, { 0, 1, 0.7, 0 }, colors, 3)
    elseif builder.detail == 2 then
      builder:blade(base + branch, spikelet, across, flat)
    else
      builder:sliver(base + branch, spikelet, across * 0.002, colors)
    end
  end
end

---Adds a dense spike, as of timothy or foxtail.
local function spike(builder, random, path, colors)
  local base = path(0.74)
  local axis = path(1) - base
  builder:spindle(base, axis, 0.0026, builder:by_detail({ 0.6, 1, 0 }, { 0.3, 1, 1, 0.8, 0 }),
    colors, builder:by_detail(3, 4, 6))
  local along = axis:normalized()
  for i = 1, builder:by_detail(0, 24, 160, 400) do
    local out = around(along, i * organs.GOLDEN_ANGLE)
    builder:sliver(base + axis * random(0, 0.92) + out * 0.0018, (out + along * 1.4) * 0.0034,
      out:cross(along) * builder:by_detail(0, 0.001, 6e-4), colors)
  end
end

---Adds a flowering stalk of grass.
local function culm(builder, random, height, is_dry)
  local lean = around(UP, random(0, 2 * pi)) * random(0.05, 0.3)
  local head = { position = (UP + lean) * height, axis = (UP + lean * 2.5):normalized() }
  local path = organs.path(random, lean * 0.08, head, 0.12 * height)
  organs.stem(builder, random, path, { radius = 6e-4, colors = is_dry and STRAW or CULM })
  local colors = is_dry and { STRAW[3], STRAW[4] } or random:pick(SEEDS)
  local add_seeds = random() < 0.65 and panicle or spike
  add_seeds(builder, random, path, colors)
end

foliage.grass = {
  height = 0.4,
  build = function(builder, random, height, stage)
    local culms = random:fork()
    -- A coarser tuft has fewer blades, and wider ones, to cover as much.
    for _ = 1, builder:by_detail(9, 16, 24) do
      local out, lean = around(UP, random(0, 2 * pi)), random() ^ 1.5
      local is_dry = random() < (stage == "aged" and 0.65 or 0.1)
      local green = random:pick(GREENS)
      builder:blade(out * random(0.005, 0.05), UP + out * (0.04 + 0.4 * lean), -out, {
        length = height * random(0.5, 1.2), outline = BLADE,
        width = random(0.003, 0.0065) * builder:by_detail(2.4, 1.4, 1) * (is_dry and 0.7 or 1),
        rows = builder:by_detail(3, 5, 9, 24), columns = builder:by_detail(1, 1, 2, 4),
        curl = 0.2 + 2.4 * random() ^ 2, curl_at = random(1.5, 3), cup = 0.5,
        twist = random:spread(2.2), sweep = random:spread(0.5),
        colors = is_dry and STRAW or green, tint = organs.tint(random, 0.18), pattern = "blade",
      })
    end
    for _ = 1, stage == "young" and 0 or builder:by_detail(1, 2) do
      culm(builder, culms:fork(), height * culms(1.2, 1.75), stage == "aged")
    end
  end,
}

local BARK = gradient("#383024", "#484030")
local CROWNS = {
  young = gradient("#304424", "#708c48"),
  mature = gradient("#243020", "#546c3c"),
  aged = gradient("#504018", "#c09030"),
}

foliage.tree = {
  height = 9,
  build = function(builder, random, height, stage)
    local fork, sides = UP * (0.1 * height), builder:by_detail(3, 5, 8)
    builder:spindle(vec3(0), fork * 1.3, 0.03 * height, { 1.3, 1, 0.8 }, BARK, sides)
    local count = builder:by_detail(24, 90, 350, 1400)
    for bough = 1, 22 do
      local level = (bough - random()) / 22
      local reach = 0.4 * math.sqrt(1 - level ^ 2) * random(0.6, 1.1)
      local centre = (around(UP, bough * organs.GOLDEN_ANGLE) * reach + UP * (0.08 + 0.8 * level))
        * height
      builder:spindle(fork, centre - fork, 0.011 * height, { 1, 0 }, BARK, sides)
      local leaves, radius = random:fork(), height * random(0.1, 0.16)
      for _ = 1, count do
        local offset = leaves:vector(1):normalized() * leaves() ^ 0.4
        local axis = leaves:vector(1):normalized() * (4 * radius / math.sqrt(count))
        local color = Builder.sample(CROWNS[stage], (offset.y + 1) / 2) * organs.tint(leaves, 0.2)
        builder:sliver(centre + offset * vec3(radius, 0.75 * radius, radius) - axis / 2, axis,
          axis:cross(leaves:vector(1):normalized()) * 0.55, { color })
      end
    end
  end,
}

return foliage
