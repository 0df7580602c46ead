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

// The abdomen, the thorax, the head and an antenna, which has hardly any club.
static const LepidaSpline BODY[] = {

    SPLINE({0, 10, 28}, {0, 100, 35}, {0, 200, 31}, {0, 280, 20}, {0, 310, 10}),
    SPLINE({0, -150, 42}, {0, -90, 54}, {0, -20, 42}),
    SPLINE({0, -214, 34}, {0, -250, 11}),
    SPLINE({12, -240, 4.5F}, {42, -360, 4}, {92, -480, 4}, {140, -560, 5}, {172, -598, 7}),
};

static const LepidaMarking BODY_MARKINGS[] = {
    {LEPIDA_MARKING_STROKE, .paint = {.color = 0x16121aff}, .splines = ITEMS(BODY)},
    // An eye.
    {LEPIDA_MARKING_STROKE, .paint = {GRADIENT(0x8a5438ff, 0x24140eff, 32, -231, 20)},
     KNOTS({27, -227, 17}, {30, -217, 17})},
    // The sheen along the back.
    {LEPIDA_MARKING_STROKE,
     .paint = {GRADIENT(0x3c78c0c0, 0x4a5070a0, 0, -190, 360), .feather = 40, .streaks = 0.5F},
     .splines = SPLINES(SPLINE({0, -140, 18}, {0, -90, 30}, {0, -30, 16}),
                        SPLINE({0, 50, 8}, {0, 140, 14}, {0, 270, 3}))},
};

// The two sides of the living animal.

#define UMBER 0x201819ff
#define CREAM 0xcfc8a8ff

// The outer margins, which are runs of the outlines' knots.
#define FOREWING_MARGIN .splines = SPLINES({&FOREWING_OUTLINE[7], 13})
#define HINDWING_MARGIN .splines = SPLINES({&HINDWING_OUTLINE[4], 15})

static const LepidaKnot FOREWING_FRINGE[] = {{996, -584, 6}, {952, -464, 7}, {906, -344, 7},
                                             {882, -222, 7}, {874, -102, 7}, {856, 6, 5}};
static const LepidaKnot HINDWING_FRINGE[] = {{834, 142, 7}, {821, 298, 8}, {765, 454, 8},
                                             {665, 592, 8}, {530, 698, 8}, {372, 752, 8},
                                             {226, 738, 7}};

// The blue is the reflectance of a metal, and is even: the light makes its highlights.
static const LepidaPaint BLUE_FILLS[] = {
    {GRADIENT(0x1084f0ff, 0x1290f4ff, 0, -70, 500), .feather = 4},
    {GRADIENT(0x10a0fcff, 0x14b0fcff, 0, -70, 520), .inset = 10, .feather = 40},
    {GRADIENT(0x0c90f400, 0x0c90f4c0, 300, -90, 640)},
    {GRADIENT(0x38c4f880, 0x30b8f800, 380, -70, 430), .inset = 3, .feather = 20, .speckle = 0.4F},
    {GRADIENT(0x14121cff, 0x1018a000, 0, -70, 250), .inset = -6, .speckle = 0.6F},
};

// Pale, umber, yellow and black rings, round a dark red disc.
static const LepidaPaint EYESPOT_RINGS[] = {
    {.color = 0x302016ff, .inset = -18, .feather = 6, .speckle = 0.5F},
    {.color = 0xc8a050ff, .inset = -8, .feather = 5, .speckle = 0.6F},
    {.color = 0x140e0cff, .inset = 1},
    {.color = 0x4c2820ff, .inset = 17, .feather = 14, .speckle = 0.7F},
};
#define EYESPOTS                                                                                   \
  LEPIDA_MARKING_STROKE,                                                                           \
      .size_variation = 4, .layers = ITEMS(EYESPOT_RINGS),                                         \
      .paint = {.color = 0xa09c7cd0, .inset = -26, .feather = 10, .speckle = 0.6F}

// Bands along the margin, from the innermost out, on a stroke 110 wide.
static const LepidaPaint MARGINAL_BANDS[] = {
    {.color = 0x3c2a1eff, .inset = 38, .feather = 12, .speckle = 0.5F},
    {.color = 0xc0b496ff, .inset = 54, .feather = 6, .speckle = 0.6F},
    {.color = 0x96482ef0, .inset = 61, .feather = 7, .speckle = 0.7F},
    {.color = 0x302218ff, .inset = 70, .feather = 4},
    {.color = 0xa89c80ff, .inset = 79, .feather = 6, .speckle = 0.6F},
    {.color = 0x4c3a2aff, .inset = 90, .feather = 8, .speckle = 0.5F},
};
#define BANDS                                                                                      \
  LEPIDA_MARKING_STROKE,                                                                           \
      .widening = 110, .layers = ITEMS(MARGINAL_BANDS),                                            \
      .paint = {.color = 0x9c8c7090, .inset = 6, .feather = 44, .speckle = 0.7F}
#define CROSSING_VEINS                                                                             \
  LEPIDA_MARKING_STROKE, .paint = {.color = 0x3c281cc8, .inset = -2, .feather = 9}
#define WAVY_BANDS                                                                                 \
  LEPIDA_MARKING_STROKE,                                                                           \
      .size_variation = 2, .paint = {.color = 0x20140ea0, .inset = -14, .feather = 30},            \
      LAYERS({.color = 0xb0ac90c8, .inset = -1, .feather = 13, .speckle = 0.8F},                   \
             {.color = 0x5c483090, .inset = 8, .feather = 8, .speckle = 0.6F})

static const LepidaMarking UPPER_FOREWING_MARKINGS[] = {
    // The border, along the costa and broadest at the apex.
    {LEPIDA_MARKING_FILL, .size_variation = 10,
     .paint = {.color = UMBER, .inset = -8, .feather = 40, .speckle = 0.75F},
     KNOTS({10, -110}, {100, -236}, {226, -376}, {370, -478}, {440, -490}, {480, -470}, {520, -520},
           {610, -552}, {700, -566}, {762, -526}, {752, -472}, {772, -420}, {738, -370},
           {756, -314}, {724, -262}, {746, -200}, {722, -128}, {742, -70}, {712, -10}, {690, 80},
           {900, 120}, {1040, -250}, {1080, -700}, {800, -820}, {350, -680}, {20, -300})},
    {LEPIDA_MARKING_STROKE, .size_variation = 3,
     .paint = {.color = 0xdce4ecff, .feather = 9, .speckle = 0.7F},
     .splines = SPLINES(SPLINE({560, -616, 4}, {592, -626, 9}, {622, -636, 5}),
                        SPLINE({590, -588, 4}, {612, -594, 8}, {634, -600, 4}))},
    {LEPIDA_MARKING_DOTS, .size_variation = 3,
     .paint = {GRADIENT(0xe8ecf0ff, 0xa8c4e0ff, 850, -620, 600), .feather = 9, .speckle = 0.7F},
     KNOTS({830, -620, 11}, {846, -526, 12}, {826, -414, 10}, {800, -298, 8}, {788, -180, 6})},
    {LEPIDA_MARKING_DOT_PAIRS, .size_variation = 2,
     .paint = {GRADIENT(0xd8dce0c0, 0xa8b0c070, 930, -620, 640), .feather = 6, .speckle = 0.8F},
     KNOTS({906, -690, 4}, {936, -580, 5}, {900, -466, 5}, {856, -350, 5}, {834, -232, 4},
           {826, -112, 4}, {808, 0, 4})},
    {LEPIDA_MARKING_CRESCENTS, .paint = {.color = 0xe4e0d4ff, .inset = -3},
     .splines = SPLINES(ITEMS(FOREWING_FRINGE))},
};

static const LepidaWing UPPER_FOREWING = {
    .outline = ITEMS(FOREWING_OUTLINE),
    .ground = {GRADIENT(0x101838ff, 0x10449cff, 40, -100, 450)},
    .cell_area = ITEMS(FOREWING_OUTLINE),
    .veins = ITEMS(FOREWING_VEINS),
    .rounding = 4,
    .cell_fills = ITEMS(BLUE_FILLS),
    .markings = ITEMS(UPPER_FOREWING_MARKINGS),
};

static const LepidaMarking UPPER_HINDWING_MARKINGS[] = {
    // The hairy anal fold beside the abdomen, which has no blue.
    {LEPIDA_MARKING_STROKE,
     .paint = {GRADIENT(0x241c1cff, 0x443832ff, 0, -70, 520), .feather = 44, .speckle = 0.6F},
     KNOTS({20, -20, 34}, {40, 200, 56}, {76, 440, 66}, {130, 660, 60})},
    // The border.
    {LEPIDA_MARKING_FILL, .size_variation = 10,
     .paint = {.color = UMBER, .inset = -8, .feather = 40, .speckle = 0.75F},
     KNOTS({680, -30}, {712, 60}, {708, 122}, {720, 190}, {692, 248}, {690, 318}, {648, 370},
           {630, 440}, {574, 488}, {540, 550}, {470, 576}, {414, 622}, {342, 622}, {276, 638},
           {208, 610}, {130, 590}, {70, 660}, {260, 850}, {700, 740}, {930, 330}, {880, -20})},
    {LEPIDA_MARKING_DOT_PAIRS, .size_variation = 2,
     .paint = {.color = 0xc0c8d880, .feather = 6, .speckle = 0.8F},
     KNOTS({786, 134, 4}, {776, 280, 5}, {724, 424, 5}, {630, 554, 5}, {506, 650, 5},
           {362, 700, 4})},
    // The red lunules at the anal angle.
    {LEPIDA_MARKING_CRESCENTS, .size_variation = 2,
     .paint = {.color = 0xa83c28e0, .feather = 9, .speckle = 0.8F},
     KNOTS({346, 704, 6}, {258, 700, 8}, {180, 662, 7})},
    {LEPIDA_MARKING_CRESCENTS, .paint = {.color = 0xe4e0d4ff, .inset = -3},
     .splines = SPLINES(ITEMS(HINDWING_FRINGE))},
};

static const LepidaWing UPPER_HINDWING = {
    .outline = ITEMS(HINDWING_OUTLINE),
    .ground = {GRADIENT(0x101838ff, 0x10449cff, 40, -30, 450)},
    .cell_area = ITEMS(HINDWING_OUTLINE),
    .veins = ITEMS(HINDWING_VEINS),
    .rounding = 4,
    .cell_fills = ITEMS(BLUE_FILLS),
    .markings = ITEMS(UPPER_HINDWING_MARKINGS),
};

static const LepidaPaint BROWN_FILLS[] = {
    {GRADIENT(0x3c281cff, 0x503624ff, 0, -70, 700), .feather = 4},
    {GRADIENT(0x58382480, 0x6c4c30c0, 0, -70, 800), .inset = 18, .feather = 44, .streaks = 0.6F},
    {GRADIENT(0x8c80581c, 0xa0845808, 0, -70, 500), .speckle = 0.6F},
};

static const LepidaMarking UNDER_FOREWING_MARKINGS[] = {
    // The inner margin, which the hindwing covers, is plain.
    {LEPIDA_MARKING_STROKE, .paint = {.color = 0x7c6850d0, .feather = 60},
     KNOTS({120, -40, 20}, {420, -14, 46}, {740, 10, 56})},
    // The eyespots lie in a dark band.
    {LEPIDA_MARKING_STROKE, .paint = {.color = 0x24160e98, .feather = 60},
     KNOTS({690, -610, 50}, {660, -420, 66}, {590, -214, 80}, {570, -100, 40})},
    {BANDS, FOREWING_MARGIN},
    // Bars across the discal cell, and a band beyond it.
    {WAVY_BANDS,
     .splines = SPLINES(
         SPLINE({150, -280, 4}, {186, -244, 8}, {190, -208, 6}, {214, -186, 3}),
         SPLINE({262, -390, 5}, {296, -350, 17}, {292, -306, 7}, {326, -276, 15}, {330, -246, 4}),
         SPLINE({376, -476, 4}, {404, -436, 13}, {398, -394, 6}, {428, -356, 9}, {430, -320, 3}),
         SPLINE({520, -600, 7}, {562, -556, 24}, {552, -500, 9}, {574, -452, 18}, {548, -398, 7},
                {552, -340, 10}, {500, -288, 5}, {486, -226, 9}, {468, -176, 4}, {490, -116, 6},
                {476, -66, 2}))},
    {CROSSING_VEINS, .splines = ITEMS(FOREWING_VEINS)},
    {EYESPOTS, .splines = SPLINES(SPLINE({595, -212, 38}, {610, -214, 45}),
                                  SPLINE({673, -419, 26}, {682, -423, 30}),
                                  SPLINE({719, -569, 18}, {725, -572, 21}))},
    // Their pupils.
    {LEPIDA_MARKING_STROKE, .paint = {.color = 0xe4dce8ff, .feather = 6, .speckle = 0.8F},
     .splines = SPLINES(SPLINE({610, -226, 2}, {600, -214, 4}, {608, -202, 2}),
                        SPLINE({682, -430, 2}, {676, -422, 3}, {681, -413, 2}),
                        SPLINE({725, -577, 2}, {721, -572, 3}, {725, -566, 2}))},
    {LEPIDA_MARKING_CRESCENTS, .paint = {.color = 0xe4e0d4ff, .inset = -3},
     .splines = SPLINES(ITEMS(FOREWING_FRINGE))},
};

static const LepidaWing UNDER_FOREWING = {
    .outline = ITEMS(FOREWING_OUTLINE),
    .ground = {.color = 0x3c281aff},
    .cell_area = ITEMS(FOREWING_OUTLINE),
    .veins = ITEMS(FOREWING_VEINS),
    .rounding = 4,
    .cell_fills = ITEMS(BROWN_FILLS),
    .markings = ITEMS(UNDER_FOREWING_MARKINGS),
};

static const LepidaMarking UNDER_HINDWING_MARKINGS[] = {
    {LEPIDA_MARKING_STROKE, .paint = {.color = 0x24160e98, .feather = 60},
     KNOTS({500, 20, 70}, {530, 160, 84}, {520, 320, 56}, {400, 470, 76}, {220, 500, 56})},
    {BANDS, HINDWING_MARGIN},
    {WAVY_BANDS,
     .splines =
         SPLINES(SPLINE({170, -66, 5}, {186, -16, 10}, {160, 30, 6}, {150, 80, 9}, {106, 124, 6},
                        {80, 190, 3}),
                 SPLINE({296, -62, 5}, {316, -6, 16}, {286, 52, 6}, {288, 116, 18}, {244, 164, 7},
                        {216, 224, 10}, {150, 270, 5}, {104, 350, 3}),
                 SPLINE({404, -48, 4}, {398, 30, 8}, {384, 110, 5}, {420, 196, 11}, {416, 262, 22},
                        {366, 318, 8}, {306, 360, 17}, {236, 376, 7}, {176, 420, 9}, {126, 490, 3}),
                 SPLINE({650, 6, 3}, {664, 90, 8}, {650, 170, 5}, {640, 250, 10}, {590, 300, 6},
                        {574, 356, 3}))},
    // Red marks at the root and along the anal margin.
    {LEPIDA_MARKING_STROKE, .paint = {.color = 0x98402cd0, .feather = 8, .speckle = 0.7F},
     .splines = SPLINES(SPLINE({80, -56, 6}, {104, -34, 10}, {92, -4, 5}),
                        SPLINE({74, 330, 3}, {96, 450, 7}, {134, 560, 6}))},
    {CROSSING_VEINS, .splines = ITEMS(HINDWING_VEINS)},
    {EYESPOTS, .splines = SPLINES(
                   SPLINE({513, 104, 48}, {531, 109, 56}), SPLINE({476, 424, 23}, {484, 429, 27}),
                   SPLINE({363, 485, 35}, {372, 494, 41}), SPLINE({241, 494, 26}, {247, 502, 30}))},
    // Their pupils.
    {LEPIDA_MARKING_STROKE, .paint = {.color = 0xe4dce8ff, .feather = 6, .speckle = 0.8F},
     .splines = SPLINES(SPLINE({527, 95, 2}, {514, 112, 6}, {525, 128, 2}),
                        SPLINE({484, 419, 2}, {478, 428, 3}, {483, 436, 2}),
                        SPLINE({374, 479, 2}, {364, 492, 4}, {372, 504, 2}),
                        SPLINE({249, 490, 2}, {241, 500, 3}, {247, 509, 2}))},
    {LEPIDA_MARKING_CRESCENTS, .paint = {.color = 0xe4e0d4ff, .inset = -3},
     .splines = SPLINES(ITEMS(HINDWING_FRINGE))},
};

static const LepidaWing UNDER_HINDWING = {
    .outline = ITEMS(HINDWING_OUTLINE),
    .ground = {.color = 0x3c281aff},
    .cell_area = ITEMS(HINDWING_OUTLINE),
    .veins = ITEMS(HINDWING_VEINS),
    .rounding = 4,
    .cell_fills = ITEMS(BROWN_FILLS),
    .markings = ITEMS(UNDER_HINDWING_MARKINGS),
};

static const LepidaMarking UNDER_BODY_MARKINGS[] = {
    {LEPIDA_MARKING_STROKE, .paint = {.color = 0x44301fff}, .splines = ITEMS(BODY)},
    {LEPIDA_MARKING_STROKE, .paint = {.color = CREAM, .feather = 8, .speckle = 0.6F},
     KNOTS({16, 30, 3}, {19, 130, 5}, {11, 280, 3})},
    {LEPIDA_MARKING_DOTS, .paint = {.color = 0xb84430ff, .feather = 6},
     KNOTS({10, -238, 6}, {26, -150, 8}, {32, -96, 9}, {24, -44, 7})},
};

const LepidaSpecies lepida_blue_morpho = {
    .hindwing = &HINDWING,
    .forewing = &FOREWING,
    .body = ITEMS(BODY_MARKINGS),
    .upperside = {&UPPER_HINDWING, &UPPER_FOREWING, ITEMS(BODY_MARKINGS), 0x40384080},
    .underside = {&UNDER_HINDWING, &UNDER_FOREWING, ITEMS(UNDER_BODY_MARKINGS), 0x8c705080},
    .is_iridescent = true,
    .hue_variation = 8,
    .saturation_variation = 0.08F,
};
