// A female Pieris rapae, which has two spots on each forewing where the male has one.
#include "assets/butterfly/species.h"

#define CHARCOAL 0x2a2a2eff

static const LepidaSpline FOREWING_VEINS[] = {
    // The discal cell: the radius above it, the cubitus below, and the cross-veins.
    SPLINE({40, -125, 3}, {180, -278, 3}, {330, -402, 3}, {480, -490, 2.5F}, {680, -580, 2},
           {880, -630, 1.5F}),
    SPLINE({40, -105, 3}, {200, -166, 3}, {330, -220, 3}, {440, -276, 2.5F}, {516, -336, 2.5F}),
    SPLINE({516, -336, 2}, {500, -400, 1.5F}, {506, -440, 1.5F}, {480, -490, 2}),
    // M1, M2, M3, Cu1, Cu2 and 2A.
    SPLINE({560, -528, 2}, {770, -552, 2}, {990, -544, 1.5F}),
    SPLINE({506, -440, 2}, {740, -462, 2}, {980, -440, 1.5F}),
    SPLINE({516, -336, 2}, {730, -356, 2}, {950, -326, 1.5F}),
    SPLINE({440, -276, 2}, {680, -250, 2}, {910, -204, 1.5F}),
    SPLINE({300, -206, 2}, {580, -150, 2}, {870, -90, 1.5F}),
    SPLINE({40, -88, 2.5F}, {250, -78, 2}, {520, -42, 2}, {810, 0, 1.5F}),
};

static const LepidaPaint FOREWING_CELL_FILLS[] = {
    {GRADIENT(0xdedfd0ff, 0xeeecdaff, 40, -100, 600)},
    {GRADIENT(0xf8f4dcff, 0xfffef6ff, 40, -100, 620), .inset = 12, .feather = 50},
    {GRADIENT(0xc8c8b060, 0xe0dcc030, 0, -70, 800), .streaks = 1},
    {GRADIENT(0x34383cf8, 0x70787800, 0, -100, 380), .inset = -8, .speckle = 0.3F, .streaks = 0.4F},
};

static const LepidaMarking FOREWING_MARKINGS[] = {
    // Grey scales along the costa.
    {LEPIDA_MARKING_STROKE,
     .paint = {GRADIENT(0x44464ad0, 0x70707050, 40, -130, 700), .feather = 44, .speckle = 0.4F},
     KNOTS({30, -135, 22}, {96, -250, 24}, {226, -394, 22}, {420, -536, 17}, {640, -632, 12},
           {780, -668, 12})},
    // The dark tip, whose edge runs in along the veins.
    {LEPIDA_MARKING_FILL, .size_variation = 16,
     .paint = {GRADIENT(0x222226ff, 0x585a5eff, 930, -540, 330), .feather = 44, .speckle = 0.4F},
     KNOTS({660, -660}, {716, -610}, {784, -584}, {800, -550}, {860, -506}, {872, -456},
           {924, -410}, {956, -340}, {1040, -400}, {1060, -640}, {900, -750}, {720, -720})},
    {LEPIDA_MARKING_STROKE, .size_variation = 12,
     .paint = {.color = CHARCOAL, .feather = 32, .speckle = 0.45F},
     .splines = SPLINES(SPLINE({664, -308, 44}, {682, -302, 44}),
                        SPLINE({620, -102, 34}, {640, -92, 36}))},
    // The smudge that trails from the lower spot along the inner margin.
    {LEPIDA_MARKING_STROKE, .size_variation = 6,
     .paint = {GRADIENT(0x50505460, 0x70707000, 610, -10, 300), .feather = 44, .speckle = 0.3F},
     KNOTS({360, -18, 6}, {500, -8, 13}, {610, -4, 18})},
};

static const LepidaKnot FOREWING_OUTLINE[] = {
    {30, -135},  {96, -250},  {226, -394}, {420, -536}, {640, -632}, {810, -672},
    {920, -664}, {982, -610}, {995, -520}, {970, -400}, {930, -270}, {890, -140},
    {846, -34},  {770, 26},   {630, 32},   {400, 8},    {180, -20},  {56, -52}};

static const LepidaWing FOREWING = {
    .outline = ITEMS(FOREWING_OUTLINE),
    .ground = {GRADIENT(0x8c8e84ff, 0xcccab8ff, 40, -100, 600)},
    .cell_area =
        SPLINE({34, -133}, {100, -247}, {229, -390}, {423, -532}, {642, -627}, {810, -667},
               {918, -659}, {978, -607}, {990, -520}, {965, -401}, {925, -271}, {885, -142},
               {842, -37}, {768, 21}, {630, 27}, {400, 3}, {180, -25}, {59, -56}),
    .veins = ITEMS(FOREWING_VEINS),
    .rounding = 4,
    .cell_fills = ITEMS(FOREWING_CELL_FILLS),
    .markings = ITEMS(FOREWING_MARKINGS),
};

static const LepidaSpline HINDWING_VEINS[] = {
    // The discal cell, then Rs, M1, M2, M3, Cu1, Cu2 and 2A.
    SPLINE({40, -40, 2.5F}, {180, 24, 2.5F}, {320, 90, 2.5F}, {420, 156, 2}),
    SPLINE({40, -30, 2.5F}, {140, 90, 2.5F}, {240, 204, 2.5F}, {320, 268, 2.5F}, {396, 296, 2}),
    SPLINE({420, 156, 1.5F}, {424, 216, 1.5F}, {396, 296, 1.5F}),
    SPLINE({290, 74, 2}, {540, 96, 2}, {790, 146, 1.5F}),
    SPLINE({420, 156, 2}, {610, 210, 2}, {800, 290, 1.5F}),
    SPLINE({424, 216, 2}, {590, 310, 2}, {750, 434, 1.5F}),
    SPLINE({396, 296, 2}, {530, 410, 2}, {654, 558, 1.5F}),
    SPLINE({320, 268, 2}, {426, 444, 2}, {516, 644, 1.5F}),
    SPLINE({240, 204, 2}, {310, 430, 2}, {364, 670, 1.5F}),
    SPLINE({40, -20, 2}, {124, 190, 2}, {186, 410, 2}, {226, 630, 1.5F}),
};

static const LepidaPaint HINDWING_CELL_FILLS[] = {
    {GRADIENT(0xdcdcc4ff, 0xeeead2ff, 40, -30, 560)},
    // The yellow of the underside shows through.
    {GRADIENT(0xfffdf0ff, 0xfcf8e0ff, 330, 170, 560), .inset = 12, .feather = 50},
    {GRADIENT(0xc8c8b060, 0xe0d8b038, 0, -70, 800), .streaks = 1},
    {GRADIENT(0x34383cf8, 0x70787800, 0, -40, 380), .inset = -8, .speckle = 0.28F, .streaks = 0.5F},
};

static const LepidaMarking HINDWING_MARKINGS[] = {
    // The forewing's shadow, which is all that separates the two white wings.
    {LEPIDA_MARKING_STROKE, .paint = {.color = 0x48483870, .feather = 60},
     KNOTS({100, -36, 14}, {400, 6, 18}, {630, 30, 18}, {760, 26, 16})},
    // The spot on the costa.
    {LEPIDA_MARKING_STROKE, .size_variation = 9,
     .paint = {.color = CHARCOAL, .feather = 32, .speckle = 0.45F},
     KNOTS({566, 50, 26}, {596, 70, 27})},
};

static const LepidaKnot HINDWING_OUTLINE[] = {
    {30, -70},  {200, -80}, {480, -56}, {670, 0},   {766, 96}, {800, 230}, {772, 380}, {686, 522},
    {550, 626}, {390, 668}, {250, 640}, {150, 556}, {90, 420}, {48, 260},  {22, 90}};

static const LepidaWing HINDWING = {
    .outline = ITEMS(HINDWING_OUTLINE),
    .ground = {GRADIENT(0x8c8e84ff, 0xd0ccb0ff, 40, -30, 520)},
    .cell_area = SPLINE({34, -66}, {200, -75}, {479, -51}, {667, 4}, {762, 98}, {795, 230},
                        {767, 378}, {682, 519}, {548, 622}, {390, 663}, {252, 635}, {154, 553},
                        {95, 418}, {53, 259}, {27, 90}),
    .veins = ITEMS(HINDWING_VEINS),
    .rounding = 4,
    .cell_fills = ITEMS(HINDWING_CELL_FILLS),
    .markings = ITEMS(HINDWING_MARKINGS),
};

// The abdomen, the thorax, the head and an antenna.
static const LepidaSpline BODY[] = {
    SPLINE({0, 10, 26}, {0, 110, 34}, {0, 230, 32}, {0, 330, 21}, {0, 366, 10}),
    SPLINE({0, -150, 42}, {0, -90, 53}, {0, -20, 40}),
    SPLINE({0, -216, 34}, {0, -250, 12}),
    SPLINE({12, -245, 5}, {46, -350, 4.5F}, {92, -456, 4.5F}, {128, -526, 5}),
    SPLINE({128, -526, 5}, {141, -548, 11}, {152, -566, 12}),
};

static const LepidaMarking BODY_MARKINGS[] = {
    {LEPIDA_MARKING_STROKE, .paint = {.color = CHARCOAL}, .splines = ITEMS(BODY)},
    // The antenna's white rings and tip.
    {LEPIDA_MARKING_DOTS, .paint = {.color = 0xecece0ff},
     KNOTS({33, -311, 3}, {46, -350, 3}, {62, -390, 3}, {78, -426, 3}, {94, -460, 3},
           {112, -496, 3}, {155, -571, 7})},
    // White scales on the flank, and pale fur over the thorax.
    {LEPIDA_MARKING_STROKE, .paint = {.color = 0xd8dad4c0, .feather = 18, .speckle = 0.3F},
     KNOTS({22, 40, 3}, {25, 120, 9}, {23, 230, 10}, {13, 336, 7})},
    {LEPIDA_MARKING_STROKE,
     .paint = {GRADIENT(0xb8c4c8c0, 0xa8b4bca0, 0, -230, 260), .feather = 34, .streaks = 0.8F},
     KNOTS({14, -184, 14}, {34, -130, 18}, {36, -60, 18}, {24, 10, 12})},
    // An eye.
    {LEPIDA_MARKING_STROKE, .paint = {GRADIENT(0xc0d0a0ff, 0x4c5c44ff, 32, -231, 22)},
     KNOTS({27, -228, 16}, {30, -218, 16})},
};

// The two sides of the living animal.

#define GRAPHITE 0x38383aff

static const LepidaPaint WHITE_FILLS[] = {
    {GRADIENT(0xe0e0d2ff, 0xe6e4d4ff, 40, -70, 600), .feather = 5},
    {GRADIENT(0xeeecdcff, 0xf0eee2ff, 40, -70, 620), .inset = 12, .feather = 40},
    {GRADIENT(0x3c4044e8, 0x50545800, 0, -70, 340), .inset = -8, .speckle = 0.7F},
};

static const LepidaSpline FOREWING_SPOTS[] = {
    SPLINE({664, -308, 40}, {682, -302, 40}),
    SPLINE({620, -102, 30}, {640, -92, 32}),
};

static const LepidaMarking UPPER_FOREWING_MARKINGS[] = {
    // Grey scales along the costa.
    {LEPIDA_MARKING_STROKE,
     .paint = {GRADIENT(0x44464ad0, 0x60606050, 40, -130, 700), .feather = 44, .speckle = 0.75F},
     KNOTS({30, -135, 22}, {96, -250, 24}, {226, -394, 22}, {420, -536, 17}, {640, -632, 12},
           {780, -668, 12})},
    // The dark tip, whose edge runs in along the veins.
    {LEPIDA_MARKING_FILL, .size_variation = 12,
     .paint = {GRADIENT(GRAPHITE, 0x505052f0, 930, -540, 330), .inset = -8, .feather = 36,
               .speckle = 0.75F},
     KNOTS({680, -660}, {726, -616}, {790, -590}, {810, -554}, {866, -516}, {884, -466},
           {934, -424}, {966, -360}, {1040, -400}, {1060, -640}, {900, -750}, {720, -720})},
    {LEPIDA_MARKING_STROKE, .size_variation = 10,
     .paint = {.color = GRAPHITE, .inset = -4, .feather = 28, .speckle = 0.75F},
     .splines = ITEMS(FOREWING_SPOTS)},
    // The smudge that trails from the lower spot along the inner margin.
    {LEPIDA_MARKING_STROKE, .size_variation = 6,
     .paint = {GRADIENT(0x50505480, 0x70707000, 610, -10, 300), .feather = 40, .speckle = 0.7F},
     KNOTS({360, -18, 6}, {500, -8, 13}, {610, -4, 18})},
};

static const LepidaWing UPPER_FOREWING = {
    .outline = ITEMS(FOREWING_OUTLINE),
    .ground = {GRADIENT(0x9c9c94ff, 0xd8d6c6ff, 40, -100, 600)},
    .cell_area = ITEMS(FOREWING_OUTLINE),
    .veins = ITEMS(FOREWING_VEINS),
    .vein_widening = -0.5F,
    .rounding = 4,
    .cell_fills = ITEMS(WHITE_FILLS),
    .markings = ITEMS(UPPER_FOREWING_MARKINGS),
};

static const LepidaMarking UPPER_HINDWING_MARKINGS[] = {
    // The yellow of the underside shows through.
    {LEPIDA_MARKING_FILL, .paint = {GRADIENT(0xe8dc9800, 0xe8dc9848, 40, -30, 600), .inset = -10},
     .splines = SPLINES(ITEMS(HINDWING_OUTLINE))},
    // The spot on the costa.
    {LEPIDA_MARKING_STROKE, .size_variation = 8,
     .paint = {.color = GRAPHITE, .inset = -3, .feather = 28, .speckle = 0.75F},
     KNOTS({566, 50, 23}, {596, 70, 24})},
};

static const LepidaWing UPPER_HINDWING = {
    .outline = ITEMS(HINDWING_OUTLINE),
    .ground = {GRADIENT(0x9c9c94ff, 0xd8d4bcff, 40, -30, 520)},
    .cell_area = ITEMS(HINDWING_OUTLINE),
    .veins = ITEMS(HINDWING_VEINS),
    .vein_widening = -0.5F,
    .rounding = 4,
    .cell_fills = ITEMS(WHITE_FILLS),
    .markings = ITEMS(UPPER_HINDWING_MARKINGS),
};

static const LepidaPaint UNDER_FOREWING_CELL_FILLS[] = {
    {.color = 0xe4e4d6ff, .feather = 5},
    {.color = 0xeeeee2ff, .inset = 12, .feather = 40},
    // The tip, which shows at rest, has the yellow of the hindwing.
    {GRADIENT(0xe2d684ff, 0xe8e0a000, 960, -640, 400), .inset = -4},
    {GRADIENT(0xd8d488c0, 0xe0dca000, 60, -200, 380), .inset = -4},
    {GRADIENT(0x50544c70, 0x50544c00, 0, -100, 360), .inset = -4, .speckle = 0.8F},
};

static const LepidaMarking UNDER_FOREWING_MARKINGS[] = {
    // Grey scales along the costa.
    {LEPIDA_MARKING_STROKE,
     .paint = {GRADIENT(0x585a5080, 0x70706020, 40, -130, 700), .feather = 44, .speckle = 0.75F},
     KNOTS({30, -135, 22}, {96, -250, 24}, {226, -394, 22}, {420, -536, 17}, {640, -632, 12},
           {780, -668, 12})},
    {LEPIDA_MARKING_STROKE, .size_variation = 8,
     .paint = {.color = 0x444442f0, .inset = 3, .feather = 28, .speckle = 0.75F},
     .splines = ITEMS(FOREWING_SPOTS)},
};

static const LepidaWing UNDER_FOREWING = {
    .outline = ITEMS(FOREWING_OUTLINE),
    .ground = {GRADIENT(0xb8b8a8ff, 0xd8d4b8ff, 40, -100, 600)},
    .cell_area = ITEMS(FOREWING_OUTLINE),
    .veins = ITEMS(FOREWING_VEINS),
    .vein_widening = -0.5F,
    .rounding = 4,
    .cell_fills = ITEMS(UNDER_FOREWING_CELL_FILLS),
    .markings = ITEMS(UNDER_FOREWING_MARKINGS),
};

// Pale yellow, dusted with dark scales.
static const LepidaPaint UNDER_HINDWING_CELL_FILLS[] = {
    {GRADIENT(0xdad490ff, 0xe0d894ff, 40, -30, 700), .feather = 5},
    {GRADIENT(0xe4de9cff, 0xe8e2a8ff, 40, -30, 700), .inset = 14, .feather = 40},
    {GRADIENT(0x44483c58, 0x50544414, 60, 60, 660), .inset = 1, .speckle = 0.8F},
};

static const LepidaMarking UNDER_HINDWING_MARKINGS[] = {
    // The dust is thickest along the lower half of the discal cell.
    {LEPIDA_MARKING_STROKE, .paint = {.color = 0x44483c48, .feather = 56, .speckle = 0.8F},
     KNOTS({90, 10, 10}, {240, 160, 24}, {400, 260, 22}, {580, 350, 4})},
    // The costa is a deeper yellow at the root.
    {LEPIDA_MARKING_STROKE, .paint = {.color = 0xe8c040d0, .feather = 16},
     KNOTS({50, -72, 12}, {200, -80, 12}, {380, -68, 3})},
};

static const LepidaWing UNDER_HINDWING = {
    .outline = ITEMS(HINDWING_OUTLINE),
    .ground = {.color = 0xdcd8a8ff},
    .cell_area = ITEMS(HINDWING_OUTLINE),
    .veins = ITEMS(HINDWING_VEINS),
    .vein_widening = -0.3F,
    .rounding = 4,
    .cell_fills = ITEMS(UNDER_HINDWING_CELL_FILLS),
    .markings = ITEMS(UNDER_HINDWING_MARKINGS),
};

static const LepidaMarking UNDER_BODY_MARKINGS[] = {
    {LEPIDA_MARKING_STROKE, .paint = {GRADIENT(0xe0e0ccff, 0x787870ff, 0, 0, 620)},
     .splines = ITEMS(BODY)},
    // An eye.
    {LEPIDA_MARKING_STROKE, .paint = {GRADIENT(0xc0d0a0ff, 0x4c5c44ff, 32, -231, 22)},
     KNOTS({27, -228, 14}, {29, -218, 14})},
};

const LepidaSpecies lepida_cabbage_white = {
    .hindwing = &HINDWING,
    .forewing = &FOREWING,
    .body = ITEMS(BODY_MARKINGS),
    .upperside = {&UPPER_HINDWING, &UPPER_FOREWING, ITEMS(BODY_MARKINGS), 0xd8dcdca0},
    .underside = {&UNDER_HINDWING, &UNDER_FOREWING, ITEMS(UNDER_BODY_MARKINGS), 0xecead8a0},
    .hue_variation = 8,
    .saturation_variation = 0.5F,
};
