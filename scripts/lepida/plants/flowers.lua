-- The species of flower. Sizes are in metres, and are those of the living plants.
local Builder = require "lepida.plants.builder"
local organs = require "lepida.plants.organs"

local pi = math.pi
local gradient, sample, outline = Builder.gradient, Builder.sample, organs.outline

local STEM = gradient("#3a5220", "#74943c", "#98b456")
local LEAF = gradient("#84a050", "#648840", "#6c8c40")
local BRACT = gradient("#6a8c38", "#557a2c", "#6f8438")
local CUP = gradient("#6a8c38", "#557a2c", "#486424", "#282410")
local POLLEN = gradient("#ffc010", "#ffdc40")
local LANCE = outline(0.12, 0.4, 0, 1.6)

---@class lepida.plants.Species
---@field height number A typical one.
---@field tilt number The greatest usual angle of the head from upright, in degrees.
---@field bud_tilt? number The angle of a bud that nods.
---@field branches? integer Stalks with further heads.
---@field stem { radius: number, colors: lepida.Vector[], hair: number? }
---@field leaves lepida.plants.Leaves
---@field head fun(builder: lepida.plants.Builder, random: lepida.plants.Random,
---  head: lepida.plants.Head, stage: lepida.plants.Stage): lepida.plants.Dome adds a head, and
---  returns the surface on which an insect stands

---@type table<string, lepida.plants.Species>
local flowers = {}

---Adds the green cup under a head, and the rows of bracts that cover it.
local function involucre(builder, random, head, radius, depth, bract)
  if builder.detail > 1 then
    organs.dome(builder, head, { radius = 0.9 * radius, height = -depth, colors = CUP })
  end
  for row = 1, builder:by_detail(0, 0, 2, 3) do
    local polar = 1.6 - 0.36 * row
    organs.whorl(builder, random, head, {
      count = bract.count - 2 * row, rise = bract.rise - 0.2 * row, curl = bract.curl,
      radius = radius * math.sin(polar), height = -depth * math.cos(polar) - 3e-4,
      length = bract.length, width = bract.width, outline = outline(0.8, 0.25, 0, 1.5), cup = 0.3,
      rows = builder:by_detail(2, 2, 2, 6), columns = 2, colors = BRACT, pattern = "blade",
    })
  end
end

---Adds a disc of tubular florets, which are open beyond `opened`, from 0 in the middle to 1.
local function disc(builder, random, head, dome, count, opened)
  organs.dome(builder, head, dome)
  count = builder:by_detail(0, 0, math.floor(count / 3), count)
  organs.florets(head, dome, count, function(at, up, t, spacing)
    local colors = { sample(dome.colors, t) * 0.8, sample(dome.colors, t) * 1.08 }
    local is_open, tint = t > opened + random:spread(0.05), organs.tint(random, 0.08)
    local axis = (up + random:vector(0.12)) * spacing * (is_open and random(1.2, 1.8) or 0.7)
    local profile = builder:by_detail(0, 0, { 1, 0.8, 0 }, { 0.9, 1, 0.75, 0 })
    builder:spindle(at, axis, 0.52 * spacing, profile, colors, builder:by_detail(0, 0, 3, 5), tint)
    for lobe = 1, is_open and builder.detail == 4 and 5 or 0 do
      local out = organs.around(up, lobe * 2 * pi / 5 + 40 * t) * spacing
      builder:sliver(at + axis * 0.7, out * 0.7 + axis * 0.25, out:cross(up) * 0.3, { colors[2] })
    end
  end)
end

local DAISY = {
  ray = gradient("#d4dc9c", "#f4f4ea", "#f6f6f0", "#f6f6f2", "#f6f6f2"),
  aged_ray = gradient("#c0b880", "#e8e4d0", "#e4dcc4", "#b8986c"),
  young = { radius = 0.006, height = 0.003, colors = gradient("#98a830", "#c4c438") },
  mature = {
    radius = 0.0085, height = 0.005, dimple = 0.4,
    colors = gradient("#c8b820", "#ecc018", "#f0b810", "#e0a00c"),
  },
  aged = { radius = 0.009, height = 0.007, colors = gradient("#d0a018", "#b07c18", "#80561c") },
}

-- Leucanthemum vulgare, the ox-eye daisy.
flowers.daisy = {
  height = 0.55, tilt = 55,
  stem = { radius = 0.0012, colors = STEM },
  leaves = {
    count = 8, top = 0.78, length = 0.07, width = 0.2, outline = outline(0.4, 0.7, 0, 3),
    teeth = 6, tooth_depth = 0.45, colors = LEAF,
  },
  head = function(builder, random, head, stage)
    local dome, is_young, is_aged = DAISY[stage], stage == "young", stage == "aged"
    local count = math.floor(random(20, 27))
    organs.whorl(builder, random:fork(), head, {
      count = builder:by_detail(11, count), radius = 0.85 * dome.radius,
      length = is_young and 0.009 or random(0.017, 0.02),
      width = builder:by_detail(1.9, 1) * (is_young and 0.003 or is_aged and 0.0045 or 0.006),
      rise = is_young and 1.3 or is_aged and -0.3 or random(0.1, 0.35),
      curl = is_young and -0.7 or is_aged and 0.9 or 0.4,
      disorder = is_aged and 2.2 or 0.9, missing = is_aged and 0.25 or 0.02,
      outline = outline(0.45, 0.55, builder:by_detail(1, 0.55, 0.45), 3), cup = -0.2,
      pleats = builder.detail > 3 and 3 or 0, pleat_depth = 0.13, notch = 0.025,
      round = builder:by_detail(0, 0.03), ruffle = 0.06,
      rows = builder:by_detail(1, 3, 4, 14), columns = builder:by_detail(1, 1, 3, 12),
      colors = is_aged and DAISY.aged_ray or DAISY.ray, pattern = "pale_ray",
    })
    disc(builder, random, head, dome, 360, is_young and 2 or is_aged and 0.1 or 0.6)
    involucre(builder, random, head, dome.radius, 0.005,
      { count = 20, length = 0.004, width = 0.0025, rise = 1.1, curl = -0.4 })
    return dome
  end,
}

local CONEFLOWER = {
  ray = gradient("#701838", "#c84880", "#e070a8", "#e88cbc", "#eca4cc", "#ecb8d4"),
  young_ray = gradient("#90a048", "#d0b498", "#e09cb8"),
  aged_ray = gradient("#803048", "#b86888", "#c88ca0", "#c49898", "#94683c"),
  young_spine = gradient("#30481a", "#6c8424", "#b87820", "#902c14"),
  spine = gradient("#140c08", "#38180c", "#80300e", "#d86014", "#e8540e", "#a01c10"),
  floret = gradient("#303810", "#5c2414", "#381014"),
  aged_spine = gradient("#1c140c", "#48240e", "#98461a", "#50180c"),
  young = { radius = 0.011, height = 0.006, colors = gradient("#304418", "#3c3814") },
  mature = { radius = 0.0145, height = 0.015, colors = gradient("#24200c", "#24120a", "#200c08") },
  aged = { radius = 0.0145, height = 0.022, colors = gradient("#28180c", "#20100a") },
  distant = gradient("#7c3814", "#a04c14", "#602410"),
}

---Adds one of the dark tubular florets between a cone's spines.
local function cone_floret(builder, random, base, up, has_pollen)
  local axis = (up + random:vector(0.14)) * (has_pollen and 0.0052 or 0.003)
  builder:spindle(base, axis, 5e-4, { 1, 1.1, 0.6, 0 }, CONEFLOWER.floret, 4)
  for _ = 1, has_pollen and 11 or 0 do
    builder:grain(base + axis + random:vector(4.5e-4), random(1.5e-4, 3.2e-4), POLLEN)
  end
end

---Adds a coneflower's cone: a stiff bract stands beside each floret, and one ring is in flower.
local function cone(builder, random, head, stage)
  local dome = CONEFLOWER[stage]
  local spines = CONEFLOWER[stage .. "_spine"] or CONEFLOWER.spine
  local outer = { radius = dome.radius + 0.003, height = dome.height + 0.004 }
  outer.colors = CONEFLOWER.distant
  organs.dome(builder, head, builder:by_detail(outer, dome))
  local profile =
    builder:by_detail(0, { 1.3, 0 }, { 1.1, 0.7, 0 }, { 1, 1.05, 0.85, 0.6, 0.42, 0.26, 0 })
  local ring = random(0.55, 0.7)
  organs.florets(head, dome, builder:by_detail(0, 55, 200, 420), function(at, up, t, spacing)
    local length = (0.0048 + 0.0022 * math.sin(pi * t ^ 0.8)) * random(0.78, 1.15)
    local axis = (up + head.axis * 0.1 + random:vector(0.13)):normalized() * length
    local bend = (head.axis * 0.2 + random:vector(0.06 + 0.3 * random() ^ 8)) * length
    local rings, tint = {}, organs.tint(random, 0.22)
    at = at + random:vector(0.12 * spacing)
    for i, fraction in ipairs(profile) do
      local along = (i - 1) / (#profile - 1)
      -- The young spines in the middle are red, and the outer ones orange.
      local color = sample(spines, builder.detail == 2 and 0.3 + 0.45 * along
        or along ^ (0.55 + 0.45 * t) * builder:by_detail(0, 0, 0.85, 1))
      rings[i] = { at + axis * along + bend * along ^ 2, 0.42 * spacing * fraction, color * tint }
    end
    builder:tube(rings, builder:by_detail(0, 3, 3, 5), nil, "gloss")
    if stage == "mature" and builder.detail == 4 and t > ring - 0.08 then
      local has_pollen = t < ring + random(-0.1, 0.14)
      cone_floret(builder, random, at + head.axis * (0.55 * spacing), up, has_pollen)
    end
  end)
  return outer
end

-- Echinacea purpurea, the purple coneflower.
flowers.coneflower = {
  height = 0.75, tilt = 22,
  stem = { radius = 0.0021, colors = gradient("#3a5220", "#748838", "#98a454"), hair = 0.0011 },
  leaves = {
    count = 7, top = 0.76, length = 0.15, width = 0.3, outline = outline(0.08, 0.38, 0, 1.4),
    teeth = 9, tooth_depth = 0.1, colors = LEAF,
  },
  head = function(builder, random, head, stage)
    local is_young, is_aged = stage == "young", stage == "aged"
    local count, radius = math.floor(random(19, 25)), CONEFLOWER[stage].radius
    organs.whorl(builder, random:fork(), head, {
      count = builder:by_detail(11, count), radius = 0.9 * radius, height = 0,
      length = is_young and 0.017 or random(0.04, 0.047),
      width = builder:by_detail(1.4, 1) * (is_young and 0.0035 or is_aged and 0.008 or 0.0118),
      rise = is_young and 0.8 or is_aged and -0.5 or random(-0.05, 0.15),
      curl = is_young and 0.1 or random(0.7, 1.05), curl_at = 0.75,
      disorder = is_aged and 1.7 or 1.25, layering = 0.28, missing = is_aged and 0.2 or 0,
      outline = outline(0.45, 0.5, 0.36, 3.5), cup = is_aged and -0.7 or -0.38,
      pleats = builder.detail > 2 and 3 or 0, pleat_depth = 0.13, notch = 0.026,
      round = builder:by_detail(0, 0.025), ruffle = 0.11,
      rows = builder:by_detail(2, 4, 7, 36), columns = builder:by_detail(1, 2, 6, 18),
      colors = CONEFLOWER[stage .. "_ray"] or CONEFLOWER.ray, pattern = "ray",
    })
    local top = cone(builder, random, head, stage)
    involucre(builder, random, head, radius, 0.006,
      { count = 20, length = 0.009, width = 0.0028, rise = -0.35, curl = 0.9 })
    return top
  end,
}

local COSMOS = {
  rays = {
    gradient("#b83080", "#e890c4", "#f0a8d4", "#f0b0d8", "#f0b4dc"),
    gradient("#981860", "#d04898", "#d858a8", "#dc64b0"),
    gradient("#d880b0", "#f4dcec", "#f6e8f2", "#f6ecf4"),
  },
  disc = { radius = 0.0065, height = 0.004, colors = gradient("#e0b818", "#f0b814", "#c88410") },
  bud = gradient("#6a8c38", "#88984c", "#b85888"),
}

-- Cosmos bipinnatus, the garden cosmos.
flowers.cosmos = {
  height = 0.8, tilt = 60,
  stem = { radius = 0.0011, colors = STEM },
  leaves = { count = 16, top = 0.6, length = 0.11, width = 0.025, outline = LANCE, colors = LEAF },
  head = function(builder, random, head, stage)
    local is_aged = stage == "aged"
    if stage == "young" then
      builder:spindle(head.position, head.axis * 0.008, 0.0055, { 0.3, 0.9, 1, 0.75, 0 },
        COSMOS.bud, builder:by_detail(4, 6, 12))
    else
      organs.whorl(builder, random:fork(), head, {
        count = 8, radius = 0.005, length = random(0.03, 0.036), width = is_aged and 0.016 or 0.023,
        rise = is_aged and 0 or random(0.25, 0.5), curl = is_aged and 0.8 or 0.35, twist = 0.15,
        disorder = is_aged and 1.8 or 0.55, missing = is_aged and 0.35 or 0,
        outline = outline(0.16, 0.72, 0.68, 2.5), cup = 0.12, ruffle = 0.04,
        pleats = builder.detail > 1 and 3 or 0, pleat_depth = 0.1, notch = 0.06,
        round = builder:by_detail(0, 0.1),
        rows = builder:by_detail(2, 3, 8, 22), columns = builder:by_detail(1, 6, 12, 24),
        colors = random:pick(COSMOS.rays), pattern = "ray",
      })
      disc(builder, random, head, COSMOS.disc, 120, 0.4)
    end
    involucre(builder, random, head, 0.005, 0.003,
      { count = 10, length = 0.009, width = 0.0025, rise = 0.1, curl = 0.2 })
    return COSMOS.disc
  end,
}

local POPPY = {
  petal = gradient("#200c14", "#701410", "#b82818", "#cc3820", "#d8482c", "#dc5434"),
  green = gradient("#6c8c48", "#8ca868", "#94ac6c", "#686040"),
  stamen = gradient("#280c20", "#302030", "#585848"),
}

---Adds a ring of stamens, each a filament that thickens to an anther.
local function stamens(builder, random, head, radius, length, colors)
  for i = 1, builder:by_detail(0, 12, 40, 90) do
    local out = organs.around(head.axis, i * organs.GOLDEN_ANGLE)
    local axis = (out * random(0.3, 1.1) + head.axis):normalized() * length * random(0.8, 1.1)
    if builder.detail == 2 then
      builder:sliver(head.position + out * radius, axis, out:cross(head.axis) * length / 6, colors)
    else
      builder:spindle(head.position + out * radius, axis, length / 18, { 0.3, 0.3, 0.3, 1, 0 },
        colors, builder:by_detail(0, 0, 3, 5))
    end
  end
end

-- Papaver rhoeas, the common poppy. Its bud nods, and its aged head is a bare capsule.
flowers.poppy = {
  height = 0.62, tilt = 40, bud_tilt = 155,
  stem = { radius = 0.001, colors = STEM, hair = 0.003 },
  leaves = {
    count = 5, top = 0.45, length = 0.11, width = 0.28, outline = LANCE,
    teeth = 5, tooth_depth = 0.8, colors = LEAF,
  },
  head = function(builder, random, head, stage)
    local sides = builder:by_detail(4, 6, 10, 20)
    if stage == "young" then
      local profile = builder:by_detail({ 0.2, 1, 0.9, 0 }, { 0.2, 0.75, 0.97, 1, 0.9, 0.65, 0 })
      builder:spindle(head.position, head.axis * 0.02, 0.0055, profile, BRACT, sides, 1.2)
      return { radius = 0.005, height = 0.02 }
    end
    builder:spindle(head.position, head.axis * 0.014, 0.0045,
      builder:by_detail({ 0.3, 1, 0 }, { 0.25, 0.7, 0.9, 1, 1.05, 0 }), POPPY.green, sides)
    for pair = 1, stage == "mature" and 2 or 0 do
      organs.whorl(builder, random:fork(), head, {
        count = 2, first = pair * pi / 2, radius = 0.001, length = 0.044 - 0.003 * pair,
        width = 0.062 - 0.007 * pair, rise = 0.05 + 0.25 * pair, curl = -0.75, curl_at = 0.7,
        outline = outline(0.08, 0.72, 0.8), cup = 0.38, ruffle = 0.075, round = 0.26,
        rows = builder:by_detail(2, 5, 12, 30), columns = builder:by_detail(2, 6, 14, 36),
        colors = POPPY.petal, pattern = "silk", disorder = 0.6,
      })
    end
    if stage == "mature" then
      stamens(builder, random, head, 0.003, 0.012, POPPY.stamen)
    end
    return { radius = 0.008, height = 0.014 }
  end,
}

local CORNFLOWER = {
  floret = gradient("#8870c8", "#4c60dc", "#4070ec", "#5484f4"),
  aged_floret = gradient("#887898", "#98a0d0", "#c4c8dc"),
  inner = gradient("#6848b8", "#5838a8", "#281850"),
  cup = gradient("#6c8850", "#7c9460", "#605c48"),
}

-- Centaurea cyanus, the cornflower: a ring of lobed trumpets on a scaly cup.
flowers.cornflower = {
  height = 0.62, tilt = 35,
  stem = { radius = 0.001, colors = gradient("#44602c", "#708c50", "#8ca470") },
  leaves = { count = 7, top = 0.75, length = 0.09, width = 0.06, outline = LANCE, colors = LEAF },
  head = function(builder, random, head, stage)
    builder:spindle(head.position, head.axis * 0.014, 0.0048,
      builder:by_detail({ 0.3, 1, 0.6 }, { 0.25, 0.85, 1, 0.9, 0.65, 0.4 }), CORNFLOWER.cup,
      builder:by_detail(3, 6, 12))
    local top = head.position + head.axis * 0.012
    local colors = stage == "aged" and CORNFLOWER.aged_floret or CORNFLOWER.floret
    for i = 1, stage == "young" and 0 or 9 do
      local out = organs.around(head.axis, 2 * pi * (i + random:spread(0.3)) / 9)
      local axis = (out + head.axis * random(0.2, 0.7)):normalized()
      local mouth = { position = top + axis * random(0.009, 0.012), axis = axis }
      if builder.detail > 1 then
        builder:spindle(top, mouth.position - top, 0.0016, { 0.3, 0.4, 1 }, colors,
          builder:by_detail(0, 3, 6))
      end
      organs.whorl(builder, random:fork(), mouth, {
        count = builder:by_detail(3, 5), radius = 0.001, height = builder:by_detail(-0.004, -0.001),
        length = builder:by_detail(0.013, 0.0095), width = builder:by_detail(0.007, 0.0036),
        rise = 0.95, curl = 0.3, outline = outline(builder:by_detail(1, 0.55), 0.4, 0, 1.5),
        rows = builder:by_detail(1, 2, 4, 8), columns = builder:by_detail(1, 1, 2, 4), cup = 0.3,
        colors = { colors[2], colors[#colors] }, pattern = "pale_ray",
      })
    end
    stamens(builder, random, { position = top, axis = head.axis }, 0.001,
      stage == "young" and 0.004 or 0.011, CORNFLOWER.inner)
    return { radius = 0.01, height = 0.021 }
  end,
}

local BUTTERCUP = {
  petal = gradient("#c8a810", "#f4c408", "#fcd410", "#fcd818"),
  centre = { radius = 0.0025, height = 0.0035, colors = gradient("#90a828", "#b8b820") },
  stamen = gradient("#e0b810", "#f8cc20"),
}

-- Ranunculus acris, the meadow buttercup.
flowers.buttercup = {
  height = 0.5, tilt = 40, branches = 2,
  stem = { radius = 0.0007, colors = STEM },
  leaves = {
    count = 4, top = 0.5, length = 0.06, width = 0.3, outline = LANCE,
    teeth = 3, tooth_depth = 0.8, colors = LEAF,
  },
  head = function(builder, random, head, stage)
    if stage == "young" then
      builder:spindle(head.position, head.axis * 0.006, 0.003, { 0.3, 1, 0.9, 0 },
        BUTTERCUP.centre.colors, builder:by_detail(3, 5, 10))
      return BUTTERCUP.centre
    end
    organs.whorl(builder, random:fork(), head, {
      count = 5, radius = 0.001, length = 0.0135, width = 0.012, rise = 0.25, curl = -0.7,
      missing = stage == "aged" and 0.6 or 0, disorder = 0.6, twist = 0.15,
      outline = outline(0.2, 0.68, 0.7), cup = 0.3, round = builder:by_detail(0, 0.16),
      rows = builder:by_detail(2, 3, 6, 14), columns = builder:by_detail(1, 2, 6, 12),
      colors = BUTTERCUP.petal, pattern = "gloss",
    })
    if builder.detail > 1 then
      organs.dome(builder, head, BUTTERCUP.centre)
    end
    if builder.detail > 2 then
      stamens(builder, random, head, 0.002, 0.0045, BUTTERCUP.stamen)
    end
    return BUTTERCUP.centre
  end,
}

return flowers
