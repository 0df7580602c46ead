// Papilio machaon, the Old World swallowtail. Veins have their Comstock-Needham names.
#include "assets/butterfly/species.h"

#define BLACK 0x15120fff
#define YELLOW 0xffe46aff

static const LepidaSpline FOREWING_VEINS[] = {
    // The discal cell: the cubitus below it, and the cross-veins that close it.
    SPLINE({40, -105, 7}, {200, -172, 8}, {330, -232, 8}, {440, -296, 8}, {520, -366, 8}),
    SPLINE({520, -366, 8}, {536, -440, 8}, {520, -540, 8}),
    // R5, M1, M2, M3, Cu1, Cu2 and 2A.
    SPLINE({524, -510, 6}, {700, -580, 5}, {900, -622, 7}),
    SPLINE({534, -470, 6}, {700, -512, 5}, {880, -530, 8}),
    SPLINE({532, -414, 6}, {690, -434, 5}, {850, -436, 8}),
    SPLINE({508, -352, 7}, {660, -352, 5}, {810, -338, 8}),
    SPLINE({434, -292, 7}, {600, -270, 5}, {780, -240, 8}),
    SPLINE({310, -222, 7}, {520, -184, 5}, {750, -146, 8}),
    SPLINE({40, -88, 5}, {240, -96, 5}, {480, -78, 5}, {720, -54, 7}),
};

static const LepidaPaint CELL_FILLS[] = {
    {GRADIENT(0xe0b030ff, 0xf2c030ff, 40, -70, 600)},
    {GRADIENT(0xfff2a8ff, 0xffdc48ff, 100, -20, 780), .inset = 11, .feather = 36},
    {GRADIENT(0xd8a82870, 0xe8b82830, 0, -70, 700), .streaks = 1},
};

static const LepidaMarking FOREWING_MARKINGS[] = {
    // The dark base.
    {LEPIDA_MARKING_FILL, .size_variation = 12,
     .paint = {.color = BLACK, .feather = 16, .speckle = 0.7F},
     KNOTS({0, -130}, {90, -290}, {196, -364}, {248, -300}, {292, -214}, {312, -110}, {320, 0},
           {160, 10}, {20, -30})},
    // Two bars from the costa, across the cell and at its end, and the spot beyond them.
    {LEPIDA_MARKING_FILL, .size_variation = 9, .paint = {.color = BLACK, .feather = 7},
     .splines = SPLINES(SPLINE({276, -420}, {352, -474}, {392, -424}, {428, -352}, {408, -308},
                               {356, -296}, {318, -352}),
                        SPLINE({444, -534}, {530, -584}, {562, -520}, {574, -440}, {546, -380},
                               {502, -384}, {480, -458}),
                        SPLINE({630, -604}, {684, -630}, {714, -600}, {696, -566}, {648, -562}))},
    // Yellow scales, scattered over the base and down the band.
    {LEPIDA_MARKING_FILL,
     .paint = {GRADIENT(0xd8c05830, 0xe8cc5860, 40, -100, 240), .feather = 40, .speckle = 0.7F},
     KNOTS({60, -130}, {130, -240}, {196, -296}, {254, -210}, {278, -66}, {170, -54})},
    {LEPIDA_MARKING_STROKE, .size_variation = 6,
     .paint = {GRADIENT(0xe8d06858, 0x98b0c058, 860, -620, 620), .feather = 30, .speckle = 0.7F},
     KNOTS({852, -646, 14}, {834, -540, 22}, {782, -400, 22}, {722, -230, 22}, {666, -50, 18})},
    {LEPIDA_MARKING_CRESCENTS, .size_variation = 4, .paint = {.color = YELLOW},
     KNOTS({916, -694, 12}, {928, -620, 15}, {906, -530, 18}, {870, -434, 19}, {834, -334, 19},
           {802, -236, 19}, {772, -140, 18}, {740, -40, 16})},
    // The fringe.
    {LEPIDA_MARKING_CRESCENTS, .paint = {.color = YELLOW},
     KNOTS({990, -626, 6}, {960, -528, 8}, {920, -430, 8}, {883, -328, 8}, {850, -228, 8},
           {820, -128, 8}, {782, -32, 7})},
};

static const LepidaKnot FOREWING_OUTLINE[] = {
    {30, -135},  {104, -256}, {250, -410}, {450, -558}, {670, -664}, {850, -714}, {950, -716},
    {994, -676}, {982, -590}, {936, -470}, {890, -350}, {850, -230}, {816, -116}, {780, -30},
    {724, 6},    {600, 6},    {400, -8},   {180, -28},  {56, -55}};

static const LepidaWing FOREWING = {
    .outline = ITEMS(FOREWING_OUTLINE),
    .ground = {.color = BLACK},
    .cell_area = SPLINE({60, -130}, {130, -246}, {268, -390}, {462, -534}, {660, -634}, {766, -666},
                        {800, -630}, {776, -530}, {732, -420}, {688, -300}, {648, -180}, {616, -70},
                        {580, -16}, {400, -22}, {190, -42}, {76, -66}),
    .veins = ITEMS(FOREWING_VEINS),
    .rounding = 30,
    .cell_fills = ITEMS(CELL_FILLS),
    .markings = ITEMS(FOREWING_MARKINGS),
};

static const LepidaSpline HINDWING_VEINS[] = {
    // The discal cell, closed by a heavy bar.
    SPLINE({40, -40, 4}, {170, 14, 4}, {290, 74, 4}, {372, 138, 5}),
    SPLINE({40, -30, 4}, {130, 84, 4}, {214, 196, 4}, {276, 250, 5}, {330, 262, 5}),
    SPLINE({372, 138, 6}, {374, 196, 13}, {330, 262, 7}),
    // Rs, M1, M2, M3, which runs on down the tail, Cu1 and Cu2.
    SPLINE({270, 62, 4}, {460, 66, 4}, {700, 116, 7}),
    SPLINE({372, 138, 4}, {520, 178, 4}, {690, 244, 7}),
    SPLINE({372, 204, 4}, {500, 274, 4}, {650, 376, 7}),
    SPLINE({330, 262, 4}, {430, 380, 4}, {530, 560, 7}),
    SPLINE({276, 250, 4}, {342, 410, 4}, {400, 620, 7}),
    SPLINE({214, 196, 4}, {254, 390, 4}, {290, 610, 7}),
};

static const LepidaMarking HINDWING_MARKINGS[] = {
    // The forewing's shadow.
    {LEPIDA_MARKING_STROKE, .paint = {.color = 0x40280468, .feather = 50},
     KNOTS({100, -40, 16}, {400, -6, 20}, {660, 10, 20})},
    // The dark fur along the body.
    {LEPIDA_MARKING_STROKE, .size_variation = 8,
     .paint = {.color = BLACK, .feather = 56, .speckle = 0.45F},
     KNOTS({80, -40, 90}, {84, 100, 56}, {120, 260, 36}, {160, 420, 14})},
    // A cloud of blue scales in each cell of the band.
    {LEPIDA_MARKING_CRESCENTS, .size_variation = 7,
     .paint = {.color = 0x3a74e8d8, .feather = 30, .speckle = 0.55F},
     KNOTS({590, 96, 20}, {572, 204, 26}, {536, 306, 30}, {464, 430, 32}, {364, 482, 30},
           {272, 488, 26})},
    {LEPIDA_MARKING_CRESCENTS, .paint = {.color = 0x9cd0ffb0, .feather = 20, .speckle = 0.7F},
     KNOTS({580, 94, 6}, {562, 200, 9}, {526, 300, 11}, {456, 420, 12}, {360, 470, 11},
           {272, 476, 9})},
    {LEPIDA_MARKING_CRESCENTS, .size_variation = 4,
     .paint = {GRADIENT(0xffa838ff, YELLOW, 640, 40, 130)},
     KNOTS({630, 20, 14}, {668, 114, 19}, {656, 236, 22}, {614, 364, 23}, {530, 520, 24},
           {396, 578, 23}, {284, 574, 19})},
    // The fringe.
    {LEPIDA_MARKING_CRESCENTS, .paint = {.color = YELLOW},
     .splines = SPLINES(SPLINE({716, 120, 9}, {700, 254, 10}, {660, 392, 10}, {590, 530, 9}),
                        SPLINE({410, 632, 9}, {294, 628, 9}))},
    {LEPIDA_MARKING_STROKE, .paint = {.color = YELLOW},
     KNOTS({430, 644, 4}, {466, 628, 10}, {502, 668, 8}, {534, 744, 3})},
    // The eyespot at the anal angle: a black ring, a red centre and a blue cap.
    {LEPIDA_MARKING_STROKE, .size_variation = 6, .paint = {.color = BLACK},
     KNOTS({208, 532, 60}, {204, 514, 60})},
    {LEPIDA_MARKING_STROKE, .size_variation = 6,
     .paint = {GRADIENT(0xff8a24ff, 0xd8281cff, 212, 572, 70)},
     KNOTS({208, 532, 48}, {206, 526, 48})},
    {LEPIDA_MARKING_STROKE, .paint = {.color = BLACK, .feather = 8},
     KNOTS({160, 508, 7}, {178, 488, 16}, {204, 480, 19}, {230, 486, 16}, {250, 504, 7})},
    {LEPIDA_MARKING_STROKE, .paint = {GRADIENT(0xb0d4ffff, 0x4a78e8ff, 204, 484, 40), .feather = 9},
     KNOTS({166, 502, 3}, {182, 488, 9}, {204, 482, 11}, {226, 486, 9}, {244, 498, 3})},
};

static const LepidaKnot HINDWING_OUTLINE[] = {
    {30, -70},  {200, -80}, {470, -60}, {610, -16}, {682, 44},  {716, 98},  {724, 126},
    {706, 186}, {712, 240}, {706, 266}, {678, 322}, {674, 378}, {662, 404}, {624, 460},
    {596, 530}, {574, 590}, {584, 680}, {616, 780}, {634, 846}, {616, 876}, {584, 854},
    {542, 764}, {502, 676}, {466, 636}, {426, 652}, {400, 652}, {352, 628}, {306, 644},
    {280, 638}, {246, 610}, {196, 606}, {150, 570}, {128, 480}, {84, 330},  {36, 130}};

static const LepidaWing HINDWING = {
    .outline = ITEMS(HINDWING_OUTLINE),
    .ground = {.color = BLACK},
    .cell_area =
        SPLINE({36, -50}, {200, -60}, {420, -44}, {526, 0}, {542, 90}, {520, 190}, {482, 286},
               {420, 374}, {340, 420}, {256, 436}, {190, 456}, {138, 458}, {96, 330}, {46, 130}),
    .veins = ITEMS(HINDWING_VEINS),
    .rounding = 30,
    .cell_fills = ITEMS(CELL_FILLS),
    .markings = ITEMS(HINDWING_MARKINGS),
};

// The abdomen, the thorax, the head and an antenna, whose club curves outwards.
static const LepidaSpline BODY[] = {
    SPLINE({0, 10, 32}, {0, 110, 42}, {0, 220, 39}, {0, 310, 26}, {0, 348, 12}),
    SPLINE({0, -150, 46}, {0, -90, 57}, {0, -20, 44}),
    SPLINE({0, -218, 36}, {0, -246, 14}),
    SPLINE({12, -245, 5}, {44, -350, 4.5F}, {90, -450, 4.5F}, {128, -510, 5}),
    SPLINE({128, -510, 5}, {148, -530, 9}, {172, -538, 9}),
};

static const LepidaMarking BODY_MARKINGS[] = {
    {LEPIDA_MARKING_STROKE, .paint = {.color = BLACK}, .splines = ITEMS(BODY)},
    // The yellow flank, and the stripe from the collar over the shoulder.
    {LEPIDA_MARKING_STROKE, .paint = {.color = 0xf0d468ff, .feather = 10, .speckle = 0.6F},
     .splines =
         SPLINES(SPLINE({24, 30, 3}, {29, 110, 10}, {27, 220, 10}, {17, 306, 7}, {8, 340, 3}),
                 SPLINE({16, -204, 4}, {30, -160, 9}, {39, -100, 8}, {34, -36, 2}))},
    // An eye.
    {LEPIDA_MARKING_STROKE, .paint = {GRADIENT(0x6a5440ff, BLACK, 33, -234, 18)},
     KNOTS({28, -230, 17}, {31, -220, 17})},
    // The sheen along the back.
    {LEPIDA_MARKING_STROKE, .paint = {.color = 0x7a6c4080, .feather = 30, .speckle = 0.5F},
     .splines = SPLINES(SPLINE({0, -140, 10}, {0, -85, 18}, {0, -30, 10}),
                        SPLINE({0, 50, 2}, {0, 160, 5}, {0, 290, 1}))},
};

// The two sides of the living animal.

#define SOOT 0x1e1a17ff
#define PRIMROSE 0xeedc86ff
#define CREAM 0xeee6b8ff

static const LepidaKnot FOREWING_LUNULES[] = {{916, -694, 11}, {928, -620, 14}, {906, -530, 17},
                                              {870, -434, 18}, {834, -334, 18}, {802, -236, 18},
                                              {772, -140, 17}, {740, -40, 15}};
static const LepidaKnot FOREWING_FRINGE[] = {{990, -626, 6}, {960, -528, 8}, {920, -430, 8},
                                             {883, -328, 8}, {850, -228, 8}, {820, -128, 8},
                                             {782, -32, 7}};
static const LepidaKnot FOREWING_BAND[] = {
    {852, -646, 14}, {834, -540, 22}, {782, -400, 22}, {722, -230, 22}, {666, -50, 18}};
static const LepidaKnot HINDWING_LUNULES[] = {{630, 20, 14},  {668, 114, 19}, {656, 236, 22},
                                              {614, 364, 23}, {530, 520, 24}, {396, 578, 23},
                                              {284, 574, 19}};
static const LepidaKnot HINDWING_BAND[] = {{590, 96, 18},  {572, 204, 22}, {536, 306, 26},
                                           {464, 430, 28}, {364, 482, 27}, {272, 488, 23}};
static const LepidaSpline HINDWING_FRINGE[] = {
    SPLINE({716, 120, 9}, {700, 254, 10}, {660, 392, 10}, {590, 530, 9}),
    SPLINE({540, 750, 4}, {494, 654, 8}, {410, 632, 9}, {294, 628, 9}),
};
static const LepidaSpline COSTAL_BARS[] = {
    SPLINE({276, -420}, {352, -474}, {392, -424}, {428, -352}, {408, -308}, {356, -296},
           {318, -352}),
    SPLINE({444, -534}, {530, -584}, {562, -520}, {574, -440}, {546, -380}, {502, -384},
           {480, -458}),
    SPLINE({630, -604}, {684, -630}, {714, -600}, {696, -566}, {648, -562}),
};

static const LepidaPaint UPPER_FILLS[] = {
    {GRADIENT(0xdcc468ff, 0xe4cc68ff, 40, -70, 600), .inset = 1, .feather = 7, .speckle = 0.7F},
    {GRADIENT(0xf2e6a0ff, 0xf0de80ff, 100, -20, 780), .inset = 13, .feather = 30},
    {GRADIENT(0x30281860, 0x30281800, 0, -70, 480), .speckle = 0.85F},
};

static const LepidaPaint UNDER_FILLS[] = {
    {GRADIENT(0xe0d4a0ff, 0xe6d898ff, 40, -70, 600), .inset = 1, .feather = 6, .speckle = 0.7F},
    {GRADIENT(0xf2ecc8ff, 0xf0e6b0ff, 100, -20, 780), .inset = 12, .feather = 30},
    {GRADIENT(0x30281838, 0x30281800, 0, -70, 380), .speckle = 0.85F},
};

static const LepidaKnot FOREWING_CELLS[] = {{60, -130},  {130, -246}, {268, -390}, {462, -534},
                                            {660, -634}, {766, -666}, {800, -630}, {776, -530},
                                            {732, -420}, {688, -300}, {648, -180}, {616, -70},
                                            {580, -16},  {400, -22},  {190, -42},  {76, -66}};
static const LepidaKnot HINDWING_CELLS[] = {
    {36, -50},  {200, -60}, {420, -44}, {526, 0},   {542, 90},  {520, 190}, {482, 286},
    {420, 374}, {340, 420}, {256, 436}, {190, 456}, {138, 458}, {96, 330},  {46, 130}};

static const LepidaMarking UPPER_FOREWING_MARKINGS[] = {
    // The dark base, dusted with yellow.
    {LEPIDA_MARKING_FILL, .size_variation = 10,
     .paint = {.color = SOOT, .feather = 16, .speckle = 0.7F},
     LAYERS({.color = 0xc8b46028, .inset = 18, .feather = 30, .speckle = 0.85F}),
     KNOTS({0, -130}, {90, -290}, {196, -364}, {248, -300}, {292, -214}, {312, -110}, {320, 0},
           {160, 10}, {20, -30})},
    {LEPIDA_MARKING_FILL, .size_variation = 8,
     .paint = {.color = SOOT, .inset = -1, .feather = 10, .speckle = 0.7F},
     .splines = ITEMS(COSTAL_BARS)},
    {LEPIDA_MARKING_STROKE, .size_variation = 6,
     .paint = {.color = 0xd0c07838, .feather = 30, .speckle = 0.85F},
     .splines = SPLINES(ITEMS(FOREWING_BAND))},
    {LEPIDA_MARKING_CRESCENTS, .size_variation = 3, .paint = {.color = PRIMROSE},
     .splines = SPLINES(ITEMS(FOREWING_LUNULES))},
    {LEPIDA_MARKING_CRESCENTS, .paint = {.color = PRIMROSE},
     .splines = SPLINES(ITEMS(FOREWING_FRINGE))},
};

static const LepidaWing UPPER_FOREWING = {
    .outline = ITEMS(FOREWING_OUTLINE),
    .ground = {.color = SOOT},
    .cell_area = ITEMS(FOREWING_CELLS),
    .veins = ITEMS(FOREWING_VEINS),
    .rounding = 30,
    .cell_fills = ITEMS(UPPER_FILLS),
    .markings = ITEMS(UPPER_FOREWING_MARKINGS),
};

static const LepidaMarking UPPER_HINDWING_MARKINGS[] = {
    // The dark fur along the body.
    {LEPIDA_MARKING_STROKE, .size_variation = 8,
     .paint = {.color = SOOT, .inset = -6, .feather = 44, .speckle = 0.7F},
     KNOTS({70, -40, 80}, {76, 100, 50}, {110, 260, 32}, {150, 420, 12})},
    {LEPIDA_MARKING_CRESCENTS, .size_variation = 3,
     .paint = {.color = 0x5480d8a0, .feather = 34, .speckle = 0.85F},
     .splines = SPLINES(ITEMS(HINDWING_BAND))},
    {LEPIDA_MARKING_CRESCENTS, .size_variation = 3,
     .paint = {GRADIENT(0xe8a048ff, PRIMROSE, 640, 40, 130)},
     .splines = SPLINES(ITEMS(HINDWING_LUNULES))},
    {LEPIDA_MARKING_CRESCENTS, .paint = {.color = PRIMROSE}, .splines = ITEMS(HINDWING_FRINGE)},
    // The eyespot at the anal angle: a black ring, a red centre and a blue cap.
    {LEPIDA_MARKING_STROKE, .size_variation = 5, .paint = {.color = SOOT, .inset = -10},
     LAYERS({GRADIENT(0xe07828ff, 0xb8381cff, 212, 572, 80), .feather = 8, .speckle = 0.6F}),
     KNOTS({208, 536, 46}, {206, 522, 46})},
    {LEPIDA_MARKING_STROKE, .paint = {.color = SOOT, .inset = -7, .feather = 12, .speckle = 0.7F},
     LAYERS({.color = 0x7890d8e0, .feather = 12, .speckle = 0.85F}),
     KNOTS({166, 502, 3}, {182, 488, 9}, {204, 482, 11}, {226, 486, 9}, {244, 498, 3})},
};

static const LepidaWing UPPER_HINDWING = {
    .outline = ITEMS(HINDWING_OUTLINE),
    .ground = {.color = SOOT},
    .cell_area = ITEMS(HINDWING_CELLS),
    .veins = ITEMS(HINDWING_VEINS),
    .rounding = 30,
    .cell_fills = ITEMS(UPPER_FILLS),
    .markings = ITEMS(UPPER_HINDWING_MARKINGS),
};

// Paler than above, with finer veins, and a margin that is mostly cream.
static const LepidaMarking UNDER_FOREWING_MARKINGS[] = {
    {LEPIDA_MARKING_STROKE, .paint = {.color = 0x2c2620b0, .feather = 16, .speckle = 0.8F},
     .splines = SPLINES(SPLINE({70, -140, 8}, {160, -220, 7}, {260, -310, 2}),
                        SPLINE({70, -124, 6}, {170, -188, 6}, {280, -256, 2}))},
    {LEPIDA_MARKING_FILL, .size_variation = 6,
     .paint = {.color = SOOT, .inset = 8, .feather = 10, .speckle = 0.7F},
     .splines = ITEMS(COSTAL_BARS)},
    {LEPIDA_MARKING_STROKE, .size_variation = 4,
     .paint = {.color = 0xdcd09c90, .inset = -3, .feather = 22, .speckle = 0.85F},
     .splines = SPLINES(ITEMS(FOREWING_BAND))},
    {LEPIDA_MARKING_CRESCENTS, .size_variation = 3, .paint = {.color = CREAM, .inset = -9},
     .splines = SPLINES(ITEMS(FOREWING_LUNULES))},
    {LEPIDA_MARKING_CRESCENTS, .paint = {.color = CREAM},
     .splines = SPLINES(ITEMS(FOREWING_FRINGE))},
};

static const LepidaWing UNDER_FOREWING = {
    .outline = ITEMS(FOREWING_OUTLINE),
    .ground = {.color = 0x2c2620ff},
    .cell_area = ITEMS(FOREWING_CELLS),
    .veins = ITEMS(FOREWING_VEINS),
    .vein_widening = -1.5F,
    .rounding = 20,
    .cell_fills = ITEMS(UNDER_FILLS),
    .markings = ITEMS(UNDER_FOREWING_MARKINGS),
};

static const LepidaMarking UNDER_HINDWING_MARKINGS[] = {
    // Rust in the cells before the band, which is cream dust with a blue inner edge.
    {LEPIDA_MARKING_STROKE, .size_variation = 5,
     .paint = {.color = 0xd07830d0, .feather = 26, .speckle = 0.7F},
     .splines =
         SPLINES(SPLINE({450, 204, 5}, {490, 222, 19}), SPLINE({410, 286, 5}, {438, 312, 20}),
                 SPLINE({350, 342, 3}, {368, 376, 14}))},
    {LEPIDA_MARKING_CRESCENTS, .size_variation = 3,
     .paint = {.color = 0xd8cc9c98, .inset = -7, .feather = 20, .speckle = 0.85F},
     .splines = SPLINES(ITEMS(HINDWING_BAND))},
    {LEPIDA_MARKING_CRESCENTS, .paint = {.color = 0x6088d0e0, .feather = 16, .speckle = 0.85F},
     KNOTS({570, 92, 9}, {552, 196, 11}, {516, 292, 12}, {448, 408, 13}, {356, 458, 12},
           {270, 466, 10})},
    {LEPIDA_MARKING_CRESCENTS, .size_variation = 3,
     .paint = {GRADIENT(0xe4b060ff, CREAM, 640, 40, 130), .inset = -8},
     .splines = SPLINES(ITEMS(HINDWING_LUNULES))},
    {LEPIDA_MARKING_CRESCENTS, .paint = {.color = CREAM}, .splines = ITEMS(HINDWING_FRINGE)},
    // The eyespot at the anal angle: a black ring, a red centre and a blue cap.
    {LEPIDA_MARKING_STROKE, .size_variation = 5, .paint = {.color = SOOT, .inset = -10},
     LAYERS({GRADIENT(0xe89840ff, 0xd06024ff, 212, 572, 80), .feather = 8, .speckle = 0.6F}),
     KNOTS({208, 536, 46}, {206, 522, 46})},
    {LEPIDA_MARKING_STROKE, .paint = {.color = SOOT, .inset = -7, .feather = 12, .speckle = 0.7F},
     LAYERS({.color = 0x7890d8e0, .feather = 12, .speckle = 0.85F}),
     KNOTS({166, 502, 3}, {182, 488, 9}, {204, 482, 11}, {226, 486, 9}, {244, 498, 3})},
};

static const LepidaWing UNDER_HINDWING = {
    .outline = ITEMS(HINDWING_OUTLINE),
    .ground = {.color = 0x2c2620ff},
    .cell_area = ITEMS(HINDWING_CELLS),
    .veins = ITEMS(HINDWING_VEINS),
    .vein_widening = -0.5F,
    .rounding = 20,
    .cell_fills = ITEMS(UNDER_FILLS),
    .markings = ITEMS(UNDER_HINDWING_MARKINGS),
};

static const LepidaMarking UNDER_BODY_MARKINGS[] = {
    {LEPIDA_MARKING_STROKE, .paint = {GRADIENT(CREAM, SOOT, 0, 60, 520)}, .splines = ITEMS(BODY)},
    {LEPIDA_MARKING_STROKE, .paint = {.color = SOOT, .feather = 6, .speckle = 0.6F},
     KNOTS({14, 10, 3}, {17, 120, 4}, {14, 230, 4}, {5, 335, 2})},
};

const LepidaSpecies lepida_swallowtail = {
    .hindwing = &HINDWING,
    .forewing = &FOREWING,
    .body = ITEMS(BODY_MARKINGS),
    .upperside = {&UPPER_HINDWING, &UPPER_FOREWING, ITEMS(BODY_MARKINGS), 0xb8a45c90},
    .underside = {&UNDER_HINDWING, &UNDER_FOREWING, ITEMS(UNDER_BODY_MARKINGS), 0xe0d8b090},
    .hue_variation = 4,
    .saturation_variation = 0.1F,
};
