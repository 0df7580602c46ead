// A male Morpho peleides. Its blue is a reflection and not a pigment, so it is painted as light: a
// bright band across both wings that deepens to violet on either side.
#include "assets/butterfly/species.h"

#define BLACK 0x0c0b14ff
#define WHITE 0xf4f8ffff

static const LepidaSpline FOREWING_VEINS[] = {
    // The discal cell: the radius above it, the cubitus below, and the cross-veins.
    LEPIDA_SPLINE({40, -130, 3}, {170, -290, 3}, {320, -424, 3}, {470, -514, 3}, {680, -614, 2},
                  {900, -680, 2}),
    LEPIDA_SPLINE({40, -105, 3}, {190, -170, 3}, {310, -228, 3}, {420, -296, 3}, {480, -366, 3}),
    LEPIDA_SPLINE({480, -366, 2}, {452, -430, 1.5F}, {446, -500, 2}),
    // M1, M2, M3, Cu1, Cu2 and 2A.
    LEPIDA_SPLINE({446, -496, 2}, {680, -556, 2}, {960, -580, 1.5F}),
    LEPIDA_SPLINE({452, -430, 2}, {680, -470, 2}, {930, -466, 1.5F}),
    LEPIDA_SPLINE({480, -366, 2.5F}, {680, -376, 2}, {890, -346, 1.5F}),
    LEPIDA_SPLINE({420, -296, 2.5F}, {640, -276, 2}, {860, -226, 1.5F}),
    LEPIDA_SPLINE({280, -212, 2.5F}, {560, -164, 2}, {850, -106, 1.5F}),
    LEPIDA_SPLINE({40, -88, 2.5F}, {240, -84, 2.5F}, {520, -46, 2}, {820, 4, 1.5F}),
};

// Both wings share these, so that the band of light runs on from one to the other.
static const LepidaPaint COATS[] = {
    {.color = 0x0f5fe0ff, .far_color = 0x0a7cf0ff, .x = 0, .y = -70, .radius = 500},
    {.color = 0x1080f8ff,
     .far_color = 0x14b4ffff,
     .x = 0,
     .y = -70,
     .radius = 520,
     .inset = 14,
     .blur = 50},
    {.color = 0x1840e000, .far_color = 0x1c30d8e8, .x = 330, .y = -110, .radius = 760},
    {.color = 0x7cf6ffff,
     .far_color = 0x20d0ff00,
     .x = 450,
     .y = -270,
     .radius = 400,
     .inset = 4,
     .blur = 26,
     .dust = 0.12F},
    {.color = 0x58ecffe0,
     .far_color = 0x20c8ff00,
     .x = 390,
     .y = 220,
     .radius = 390,
     .inset = 4,
     .blur = 26,
     .dust = 0.12F},
    {.color = 0x0850e0a0, .far_color = 0x0868f070, .x = 0, .y = -70, .radius = 700, .streaks = 1},
    {.color = 0x080c38ff,
     .far_color = 0x1028b000,
     .x = 0,
     .y = -70,
     .radius = 330,
     .inset = -6,
     .streaks = 0.35F,
     .dust = 0.15F},
};

static const LepidaMarking FOREWING_MARKINGS[] = {
    // The border, along the costa and broadest at the apex.
    {.figure = LEPIDA_FIGURE_OUTLINE,
     .leeway = 14,
     .paint = {.color = BLACK, .blur = 52, .dust = 0.3F},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE(
         {10, -110, 0}, {100, -236, 0}, {226, -376, 0}, {370, -478, 0}, {440, -490, 0},
         {480, -470, 0}, {520, -520, 0}, {610, -552, 0}, {700, -566, 0}, {762, -526, 0},
         {752, -472, 0}, {772, -420, 0}, {738, -370, 0}, {756, -314, 0}, {724, -262, 0},
         {746, -200, 0}, {722, -128, 0}, {742, -70, 0}, {712, -10, 0}, {690, 80, 0}, {900, 120, 0},
         {1040, -250, 0}, {1080, -700, 0}, {800, -820, 0}, {350, -680, 0}, {20, -300, 0}))},
    {.figure = LEPIDA_FIGURE_STROKE,
     .leeway = 3,
     .paint = {.color = 0xe0f0ffff, .blur = 7},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({560, -616, 4}, {592, -626, 9}, {622, -636, 5}),
                               LEPIDA_SPLINE({590, -588, 4}, {612, -594, 8}, {634, -600, 4}))},
    {.figure = LEPIDA_FIGURE_DOTS,
     .leeway = 4,
     .paint =
         {.color = WHITE, .far_color = 0x8cc8ffff, .x = 850, .y = -620, .radius = 600, .blur = 5},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({830, -626, 13}, {846, -526, 14}, {820, -414, 12},
                                             {792, -298, 10}, {780, -180, 8}, {774, -66, 6}))},
    {.figure = LEPIDA_FIGURE_DOT_PAIRS,
     .leeway = 2,
     .paint = {.color = 0xe8eef8e0, .far_color = 0x9cb4d890, .x = 930, .y = -620, .radius = 640},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({906, -690, 5}, {936, -580, 6}, {900, -466, 6},
                                             {856, -350, 6}, {834, -232, 5}, {826, -112, 5},
                                             {808, 0, 5}))},
    // The fringe, white in each hollow of the margin.
    {.figure = LEPIDA_FIGURE_CRESCENTS,
     .paint = {.color = WHITE},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({996, -584, 7}, {952, -464, 8}, {906, -344, 8},
                                             {882, -222, 8}, {874, -102, 8}, {856, 6, 6}))},
};

static const LepidaWing FOREWING = {
    .outline = LEPIDA_SPLINE({30, -135, 0}, {86, -258, 0}, {206, -414, 0}, {392, -566, 0},
                             {610, -672, 0}, {800, -720, 0}, {916, -720, 0}, {978, -686, 0},
                             {996, -632, 0}, {993, -582, 0}, {968, -526, 0}, {951, -464, 0},
                             {922, -406, 0}, {907, -344, 0}, {886, -284, 0}, {883, -222, 0},
                             {872, -162, 0}, {875, -102, 0}, {862, -46, 0}, {852, 8, 0},
                             {800, 48, 0}, {660, 46, 0}, {420, 14, 0}, {180, -20, 0}, {56, -52, 0}),
    .ground = {.color = 0x081870ff, .far_color = 0x0a50c0ff, .x = 40, .y = -100, .radius = 450},
    .field =
        LEPIDA_SPLINE({40, -130, 0}, {100, -250, 0}, {220, -404, 0}, {402, -550, 0}, {620, -650, 0},
                      {840, -680, 0}, {900, -560, 0}, {840, -300, 0}, {820, -80, 0}, {780, 30, 0},
                      {660, 41, 0}, {420, 10, 0}, {180, -24, 0}, {60, -56, 0}),
    .veins = {FOREWING_VEINS, LEPIDA_COUNT(FOREWING_VEINS)},
    .rounding = 4,
    .coats = {COATS, LEPIDA_COUNT(COATS)},
    .markings = {FOREWING_MARKINGS, LEPIDA_COUNT(FOREWING_MARKINGS)},
};

static const LepidaSpline HINDWING_VEINS[] = {
    // The discal cell, then Rs, M1, M2, M3, Cu1, Cu2 and 2A.
    LEPIDA_SPLINE({40, -40, 2.5F}, {180, 30, 2.5F}, {300, 96, 2.5F}, {380, 156, 2}),
    LEPIDA_SPLINE({40, -30, 2.5F}, {130, 90, 2.5F}, {220, 204, 2.5F}, {290, 268, 2.5F},
                  {350, 290, 2}),
    LEPIDA_SPLINE({380, 156, 1.5F}, {376, 220, 1}, {350, 290, 1.5F}),
    LEPIDA_SPLINE({260, 72, 2}, {520, 92, 2}, {820, 140, 1.5F}),
    LEPIDA_SPLINE({380, 156, 2}, {590, 210, 2}, {815, 295, 1.5F}),
    LEPIDA_SPLINE({376, 220, 2}, {570, 316, 2}, {760, 450, 1.5F}),
    LEPIDA_SPLINE({350, 290, 2}, {510, 420, 2}, {660, 586, 1.5F}),
    LEPIDA_SPLINE({290, 268, 2}, {414, 466, 2}, {526, 690, 1.5F}),
    LEPIDA_SPLINE({220, 204, 2}, {300, 460, 2}, {370, 744, 1.5F}),
    LEPIDA_SPLINE({40, -20, 2}, {124, 210, 2}, {184, 460, 2}, {224, 730, 1.5F}),
};

static const LepidaMarking HINDWING_MARKINGS[] = {
    // The forewing's shadow.
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = 0x04104890, .blur = 56},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({100, -36, 16}, {420, 14, 20}, {720, 52, 24}))},
    // The furry fold that the abdomen lies in, which has no blue.
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = 0x1c1824ff,
               .far_color = 0x2c2838ff,
               .x = 0,
               .y = -70,
               .radius = 520,
               .blur = 60,
               .dust = 0.3F},
     .splines = LEPIDA_SPLINES(
         LEPIDA_SPLINE({20, -20, 30}, {40, 200, 52}, {76, 440, 62}, {130, 660, 56}))},
    // The border.
    {.figure = LEPIDA_FIGURE_OUTLINE,
     .leeway = 14,
     .paint = {.color = BLACK, .blur = 52, .dust = 0.3F},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE(
         {680, -30, 0}, {712, 60, 0}, {708, 122, 0}, {720, 190, 0}, {692, 248, 0}, {690, 318, 0},
         {648, 370, 0}, {630, 440, 0}, {574, 488, 0}, {540, 550, 0}, {470, 576, 0}, {414, 622, 0},
         {342, 622, 0}, {276, 638, 0}, {208, 610, 0}, {130, 590, 0}, {70, 660, 0}, {260, 850, 0},
         {700, 740, 0}, {930, 330, 0}, {880, -20, 0}))},
    {.figure = LEPIDA_FIGURE_DOT_PAIRS,
     .leeway = 2,
     .paint = {.color = 0xb8d4f8c0},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({786, 134, 5}, {776, 280, 6}, {724, 424, 6},
                                             {630, 554, 6}, {506, 650, 6}, {362, 700, 5}))},
    // The red lunules at the anal angle.
    {.figure = LEPIDA_FIGURE_CRESCENTS,
     .leeway = 2,
     .paint = {.color = 0xd0482cff, .blur = 6},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({346, 704, 7}, {258, 700, 9}, {180, 662, 8}))},
    {.figure = LEPIDA_FIGURE_CRESCENTS,
     .paint = {.color = WHITE},
     .splines =
         LEPIDA_SPLINES(LEPIDA_SPLINE({834, 142, 8}, {821, 298, 9}, {765, 454, 9}, {665, 592, 9},
                                      {530, 698, 9}, {372, 752, 9}, {226, 738, 8}))},
};

static const LepidaWing HINDWING = {
    .outline = LEPIDA_SPLINE(
        {30, -70, 0}, {200, -80, 0}, {500, -50, 0}, {720, 0, 0}, {808, 64, 0}, {842, 142, 0},
        {828, 220, 0}, {832, 300, 0}, {794, 376, 0}, {776, 460, 0}, {716, 524, 0}, {674, 602, 0},
        {598, 646, 0}, {536, 710, 0}, {452, 728, 0}, {374, 764, 0}, {298, 748, 0}, {224, 748, 0},
        {164, 690, 0}, {110, 580, 0}, {66, 420, 0}, {36, 260, 0}, {20, 90, 0}),
    .ground = {.color = 0x081870ff, .far_color = 0x0a50c0ff, .x = 40, .y = -30, .radius = 450},
    .field = LEPIDA_SPLINE({30, -70, 0}, {200, -80, 0}, {500, -50, 0}, {740, 30, 0}, {790, 240, 0},
                           {700, 490, 0}, {500, 680, 0}, {250, 700, 0}, {110, 560, 0}, {40, 280, 0},
                           {20, 90, 0}),
    .veins = {HINDWING_VEINS, LEPIDA_COUNT(HINDWING_VEINS)},
    .rounding = 4,
    .coats = {COATS, LEPIDA_COUNT(COATS)},
    .markings = {HINDWING_MARKINGS, LEPIDA_COUNT(HINDWING_MARKINGS)},
};

static const LepidaMarking BODY_MARKINGS[] = {
    // The abdomen, the thorax, the head and an antenna, which has hardly any club.
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = 0x16121aff},
     .splines = LEPIDA_SPLINES(
         LEPIDA_SPLINE({0, 10, 28}, {0, 100, 35}, {0, 200, 31}, {0, 280, 20}, {0, 310, 10}),
         LEPIDA_SPLINE({0, -150, 42}, {0, -90, 54}, {0, -20, 42}),
         LEPIDA_SPLINE({0, -214, 34}, {0, -250, 11}),
         LEPIDA_SPLINE({12, -240, 4.5F}, {42, -360, 4}, {92, -480, 4}, {140, -560, 5},
                       {172, -598, 7}))},
    // An eye.
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = 0x8a5438ff, .far_color = 0x24140eff, .x = 32, .y = -231, .radius = 20},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({27, -227, 17}, {30, -217, 17}))},
    // The sheen along the back.
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = 0x3c78c0c0,
               .far_color = 0x4a5070a0,
               .x = 0,
               .y = -190,
               .radius = 360,
               .blur = 40,
               .streaks = 0.5F},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({0, -140, 18}, {0, -90, 30}, {0, -30, 16}),
                               LEPIDA_SPLINE({0, 50, 8}, {0, 140, 14}, {0, 270, 3}))},
};

static const LepidaMarkings BODY = {BODY_MARKINGS, LEPIDA_COUNT(BODY_MARKINGS)};

const LepidaSpecies lepida_blue_morpho = {
    .hindwing = &HINDWING,
    .forewing = &FOREWING,
    .body = &BODY,
    .hue_leeway = 8,
    .saturation_leeway = 0.08F,
};
