// A male Morpho peleides. Its blue is structural colour, not pigment, so it is painted as a
// highlight: a bright band across both wings that darkens to violet on either side.
#include "assets/butterfly/species.h"

#define BLACK 0x0c0b14ff
#define WHITE 0xf4f8ffff

static const LepidaSpline FOREWING_VEINS[] = {
    // The discal cell: the radius above it, the cubitus below, and the cross-veins.
    SPLINE({40, -130, 3}, {170, -290, 3}, {320, -424, 3}, {470, -514, 3}, {680, -614, 2},
           {900, -680, 2}),
    SPLINE({40, -105, 3}, {190, -170, 3}, {310, -228, 3}, {420, -296, 3}, {480, -366, 3}),
    SPLINE({480, -366, 2}, {452, -430, 1.5F}, {446, -500, 2}),
    // M1, M2, M3, Cu1, Cu2 and 2A.
    SPLINE({446, -496, 2}, {680, -556, 2}, {960, -580, 1.5F}),
    SPLINE({452, -430, 2}, {680, -470, 2}, {930, -466, 1.5F}),
    SPLINE({480, -366, 2.5F}, {680, -376, 2}, {890, -346, 1.5F}),
    SPLINE({420, -296, 2.5F}, {640, -276, 2}, {860, -226, 1.5F}),
    SPLINE({280, -212, 2.5F}, {560, -164, 2}, {850, -106, 1.5F}),
    SPLINE({40, -88, 2.5F}, {240, -84, 2.5F}, {520, -46, 2}, {820, 4, 1.5F}),
};

// Both wings share these, so that the bright band continues from one to the other.
static const LepidaPaint CELL_FILLS[] = {
    {GRADIENT(0x0f5fe0ff, 0x0a7cf0ff, 0, -70, 500)},
    {GRADIENT(0x1080f8ff, 0x14b4ffff, 0, -70, 520), .inset = 14, .feather = 50},
    {GRADIENT(0x1840e000, 0x1c30d8e8, 330, -110, 760)},
    {GRADIENT(0x7cf6ffff, 0x20d0ff00, 450, -270, 400), .inset = 4, .feather = 26, .speckle = 0.12F},
    {GRADIENT(0x58ecffe0, 0x20c8ff00, 390, 220, 390), .inset = 4, .feather = 26, .speckle = 0.12F},
    {GRADIENT(0x0850e0a0, 0x0868f070, 0, -70, 700), .streaks = 1},
    {GRADIENT(0x080c38ff, 0x1028b000, 0, -70, 330), .inset = -6, .streaks = 0.35F,
     .speckle = 0.15F},
};

static const LepidaMarking FOREWING_MARKINGS[] = {
    // The border, along the costa and broadest at the apex.
    {LEPIDA_MARKING_FILL, .size_variation = 14,
     .paint = {.color = BLACK, .feather = 52, .speckle = 0.3F},
     KNOTS({10, -110}, {100, -236}, {226, -376}, {370, -478}, {440, -490}, {480, -470}, {520, -520},
           {610, -552}, {700, -566}, {762, -526}, {752, -472}, {772, -420}, {738, -370},
           {756, -314}, {724, -262}, {746, -200}, {722, -128}, {742, -70}, {712, -10}, {690, 80},
           {900, 120}, {1040, -250}, {1080, -700}, {800, -820}, {350, -680}, {20, -300})},
    {LEPIDA_MARKING_STROKE, .size_variation = 3, .paint = {.color = 0xe0f0ffff, .feather = 7},
     .splines = SPLINES(SPLINE({560, -616, 4}, {592, -626, 9}, {622, -636, 5}),
                        SPLINE({590, -588, 4}, {612, -594, 8}, {634, -600, 4}))},
    {LEPIDA_MARKING_DOTS, .size_variation = 4,
     .paint = {GRADIENT(WHITE, 0x8cc8ffff, 850, -620, 600), .feather = 5},
     KNOTS({830, -626, 13}, {846, -526, 14}, {820, -414, 12}, {792, -298, 10}, {780, -180, 8},
           {774, -66, 6})},
    {LEPIDA_MARKING_DOT_PAIRS, .size_variation = 2,
     .paint = {GRADIENT(0xe8eef8e0, 0x9cb4d890, 930, -620, 640)},
     KNOTS({906, -690, 5}, {936, -580, 6}, {900, -466, 6}, {856, -350, 6}, {834, -232, 5},
           {826, -112, 5}, {808, 0, 5})},
    // The fringe, white in each hollow of the margin.
    {LEPIDA_MARKING_CRESCENTS, .paint = {.color = WHITE},
     KNOTS({996, -584, 7}, {952, -464, 8}, {906, -344, 8}, {882, -222, 8}, {874, -102, 8},
           {856, 6, 6})},
};

static const LepidaKnot FOREWING_OUTLINE[] = {
    {30, -135},  {86, -258},  {206, -414}, {392, -566}, {610, -672}, {800, -720}, {916, -720},
    {978, -686}, {996, -632}, {993, -582}, {968, -526}, {951, -464}, {922, -406}, {907, -344},
    {886, -284}, {883, -222}, {872, -162}, {875, -102}, {862, -46},  {852, 8},    {800, 48},
    {660, 46},   {420, 14},   {180, -20},  {56, -52}};

static const LepidaWing FOREWING = {
    .outline = ITEMS(FOREWING_OUTLINE),
    .ground = {GRADIENT(0x081870ff, 0x0a50c0ff, 40, -100, 450)},
    .cell_area = SPLINE({40, -130}, {100, -250}, {220, -404}, {402, -550}, {620, -650}, {840, -680},
                        {900, -560}, {840, -300}, {820, -80}, {780, 30}, {660, 41}, {420, 10},
                        {180, -24}, {60, -56}),
    .veins = ITEMS(FOREWING_VEINS),
    .rounding = 4,
    .cell_fills = ITEMS(CELL_FILLS),
    .markings = ITEMS(FOREWING_MARKINGS),
};

static const LepidaSpline HINDWING_VEINS[] = {
    // The discal cell, then Rs, M1, M2, M3, Cu1, Cu2 and 2A.
    SPLINE({40, -40, 2.5F}, {180, 30, 2.5F}, {300, 96, 2.5F}, {380, 156, 2}),
    SPLINE({40, -30, 2.5F}, {130, 90, 2.5F}, {220, 204, 2.5F}, {290, 268, 2.5F}, {350, 290, 2}),
    SPLINE({380, 156, 1.5F}, {376, 220, 1}, {350, 290, 1.5F}),
    SPLINE({260, 72, 2}, {520, 92, 2}, {820, 140, 1.5F}),
    SPLINE({380, 156, 2}, {590, 210, 2}, {815, 295, 1.5F}),
    SPLINE({376, 220, 2}, {570, 316, 2}, {760, 450, 1.5F}),
    SPLINE({350, 290, 2}, {510, 420, 2}, {660, 586, 1.5F}),
    SPLINE({290, 268, 2}, {414, 466, 2}, {526, 690, 1.5F}),
    SPLINE({220, 204, 2}, {300, 460, 2}, {370, 744, 1.5F}),
    SPLINE({40, -20, 2}, {124, 210, 2}, {184, 460, 2}, {224, 730, 1.5F}),
};

static const LepidaMarking HINDWING_MARKINGS[] = {
    // The forewing's shadow.
    {LEPIDA_MARKING_STROKE, .paint = {.color = 0x04104890, .feather = 56},
     KNOTS({100, -36, 16}, {420, 14, 20}, {720, 52, 24})},
    // The hairy anal fold beside the abdomen, which has no blue.
    {LEPIDA_MARKING_STROKE,
     .paint = {GRADIENT(0x1c1824ff, 0x2c2838ff, 0, -70, 520), .feather = 60, .speckle = 0.3F},
     KNOTS({20, -20, 30}, {40, 200, 52}, {76, 440, 62}, {130, 660, 56})},
    // The border.
    {LEPIDA_MARKING_FILL, .size_variation = 14,
     .paint = {.color = BLACK, .feather = 52, .speckle = 0.3F},
     KNOTS({680, -30}, {712, 60}, {708, 122}, {720, 190}, {692, 248}, {690, 318}, {648, 370},
           {630, 440}, {574, 488}, {540, 550}, {470, 576}, {414, 622}, {342, 622}, {276, 638},
           {208, 610}, {130, 590}, {70, 660}, {260, 850}, {700, 740}, {930, 330}, {880, -20})},
    {LEPIDA_MARKING_DOT_PAIRS, .size_variation = 2, .paint = {.color = 0xb8d4f8c0},
     KNOTS({786, 134, 5}, {776, 280, 6}, {724, 424, 6}, {630, 554, 6}, {506, 650, 6},
           {362, 700, 5})},
    // The red lunules at the anal angle.
    {LEPIDA_MARKING_CRESCENTS, .size_variation = 2, .paint = {.color = 0xd0482cff, .feather = 6},
     KNOTS({346, 704, 7}, {258, 700, 9}, {180, 662, 8})},
    {LEPIDA_MARKING_CRESCENTS, .paint = {.color = WHITE},
     KNOTS({834, 142, 8}, {821, 298, 9}, {765, 454, 9}, {665, 592, 9}, {530, 698, 9}, {372, 752, 9},
           {226, 738, 8})},
};

static const LepidaKnot HINDWING_OUTLINE[] = {
    {30, -70},  {200, -80}, {500, -50}, {720, 0},   {808, 64},  {842, 142}, {828, 220}, {832, 300},
    {794, 376}, {776, 460}, {716, 524}, {674, 602}, {598, 646}, {536, 710}, {452, 728}, {374, 764},
    {298, 748}, {224, 748}, {164, 690}, {110, 580}, {66, 420},  {36, 260},  {20, 90}};

static const LepidaWing HINDWING = {
    .outline = ITEMS(HINDWING_OUTLINE),
    .ground = {GRADIENT(0x081870ff, 0x0a50c0ff, 40, -30, 450)},
    .cell_area = SPLINE({30, -70}, {200, -80}, {500, -50}, {740, 30}, {790, 240}, {700, 490},
                        {500, 680}, {250, 700}, {110, 560}, {40, 280}, {20, 90}),
    .veins = ITEMS(HINDWING_VEINS),
    .rounding = 4,
    .cell_fills = ITEMS(CELL_FILLS),
    .markings = ITEMS(HINDWING_MARKINGS),
};

static const LepidaMarking BODY_MARKINGS[] = {
    // The abdomen, the thorax, the head and an antenna, which has hardly any club.
    {LEPIDA_MARKING_STROKE, .paint = {.color = 0x16121aff},
     .splines = SPLINES(
         SPLINE({0, 10, 28}, {0, 100, 35}, {0, 200, 31}, {0, 280, 20}, {0, 310, 10}),
         SPLINE({0, -150, 42}, {0, -90, 54}, {0, -20, 42}), SPLINE({0, -214, 34}, {0, -250, 11}),
         SPLINE({12, -240, 4.5F}, {42, -360, 4}, {92, -480, 4}, {140, -560, 5}, {172, -598, 7}))},
    // An eye.
    {LEPIDA_MARKING_STROKE, .paint = {GRADIENT(0x8a5438ff, 0x24140eff, 32, -231, 20)},
     KNOTS({27, -227, 17}, {30, -217, 17})},
    // The sheen along the back.
    {LEPIDA_MARKING_STROKE,
     .paint = {GRADIENT(0x3c78c0c0, 0x4a5070a0, 0, -190, 360), .feather = 40, .streaks = 0.5F},
     .splines = SPLINES(SPLINE({0, -140, 18}, {0, -90, 30}, {0, -30, 16}),
                        SPLINE({0, 50, 8}, {0, 140, 14}, {0, 270, 3}))},
};

const LepidaSpecies lepida_blue_morpho = {
    .hindwing = &HINDWING,
    .forewing = &FOREWING,
    .body = ITEMS(BODY_MARKINGS),
    .upperside = {&HINDWING, &FOREWING, ITEMS(BODY_MARKINGS), 0x60402080},
    .underside = {&HINDWING, &FOREWING, ITEMS(BODY_MARKINGS), 0x60402080},
    .is_iridescent = true,
    .hue_variation = 8,
    .saturation_variation = 0.08F,
};
