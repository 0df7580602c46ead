// Papilio machaon, the Old World swallowtail. Veins have their Comstock-Needham names.
#include "assets/butterfly/species.h"

#define BLACK 0x15120fff
#define YELLOW 0xffe46aff

static const LepidaSpline FOREWING_VEINS[] = {
    // The discal cell: the cubitus below it, and the cross-veins that close it.
    LEPIDA_SPLINE({40, -105, 7}, {200, -172, 8}, {330, -232, 8}, {440, -296, 8}, {520, -366, 8}),
    LEPIDA_SPLINE({520, -366, 8}, {536, -440, 8}, {520, -540, 8}),
    // R5, M1, M2, M3, Cu1, Cu2 and 2A.
    LEPIDA_SPLINE({524, -510, 6}, {700, -580, 5}, {900, -622, 7}),
    LEPIDA_SPLINE({534, -470, 6}, {700, -512, 5}, {880, -530, 8}),
    LEPIDA_SPLINE({532, -414, 6}, {690, -434, 5}, {850, -436, 8}),
    LEPIDA_SPLINE({508, -352, 7}, {660, -352, 5}, {810, -338, 8}),
    LEPIDA_SPLINE({434, -292, 7}, {600, -270, 5}, {780, -240, 8}),
    LEPIDA_SPLINE({310, -222, 7}, {520, -184, 5}, {750, -146, 8}),
    LEPIDA_SPLINE({40, -88, 5}, {240, -96, 5}, {480, -78, 5}, {720, -54, 7}),
};

static const LepidaPaint COATS[] = {
    {.color = 0xe0b030ff, .far_color = 0xf2c030ff, .x = 40, .y = -70, .radius = 600},
    {.color = 0xfff2a8ff,
     .far_color = 0xffdc48ff,
     .x = 100,
     .y = -20,
     .radius = 780,
     .inset = 11,
     .blur = 36},
    {.color = 0xd8a82870, .far_color = 0xe8b82830, .x = 0, .y = -70, .radius = 700, .streaks = 1},
};

static const LepidaMarking FOREWING_MARKINGS[] = {
    // The dark base.
    {.figure = LEPIDA_FIGURE_OUTLINE,
     .leeway = 12,
     .paint = {.color = BLACK, .blur = 16, .dust = 0.7F},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({0, -130, 0}, {90, -290, 0}, {196, -364, 0},
                                             {248, -300, 0}, {292, -214, 0}, {312, -110, 0},
                                             {320, 0, 0}, {160, 10, 0}, {20, -30, 0}))},
    // Two bars from the costa, across the cell and at its end, and the spot beyond them.
    {.figure = LEPIDA_FIGURE_OUTLINE,
     .leeway = 9,
     .paint = {.color = BLACK, .blur = 7},
     .splines = LEPIDA_SPLINES(
         LEPIDA_SPLINE({276, -420, 0}, {352, -474, 0}, {392, -424, 0}, {428, -352, 0},
                       {408, -308, 0}, {356, -296, 0}, {318, -352, 0}),
         LEPIDA_SPLINE({444, -534, 0}, {530, -584, 0}, {562, -520, 0}, {574, -440, 0},
                       {546, -380, 0}, {502, -384, 0}, {480, -458, 0}),
         LEPIDA_SPLINE({630, -604, 0}, {684, -630, 0}, {714, -600, 0}, {696, -566, 0},
                       {648, -562, 0}))},
    // Yellow scales, scattered over the base and down the band.
    {.figure = LEPIDA_FIGURE_OUTLINE,
     .paint = {.color = 0xd8c05830,
               .far_color = 0xe8cc5860,
               .x = 40,
               .y = -100,
               .radius = 240,
               .blur = 40,
               .dust = 0.7F},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({60, -130, 0}, {130, -240, 0}, {196, -296, 0},
                                             {254, -210, 0}, {278, -66, 0}, {170, -54, 0}))},
    {.figure = LEPIDA_FIGURE_STROKE,
     .leeway = 6,
     .paint = {.color = 0xe8d06858,
               .far_color = 0x98b0c058,
               .x = 860,
               .y = -620,
               .radius = 620,
               .blur = 30,
               .dust = 0.7F},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({852, -646, 14}, {834, -540, 22}, {782, -400, 22},
                                             {722, -230, 22}, {666, -50, 18}))},
    {.figure = LEPIDA_FIGURE_CRESCENTS,
     .leeway = 4,
     .paint = {.color = YELLOW},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({916, -694, 12}, {928, -620, 15}, {906, -530, 18},
                                             {870, -434, 19}, {834, -334, 19}, {802, -236, 19},
                                             {772, -140, 18}, {740, -40, 16}))},
    // The fringe.
    {.figure = LEPIDA_FIGURE_CRESCENTS,
     .paint = {.color = YELLOW},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({990, -626, 6}, {960, -528, 8}, {920, -430, 8},
                                             {883, -328, 8}, {850, -228, 8}, {820, -128, 8},
                                             {782, -32, 7}))},
};

static const LepidaWing FOREWING = {
    .outline =
        LEPIDA_SPLINE({30, -135, 0}, {104, -256, 0}, {250, -410, 0}, {450, -558, 0}, {670, -664, 0},
                      {850, -714, 0}, {950, -716, 0}, {994, -676, 0}, {982, -590, 0},
                      {936, -470, 0}, {890, -350, 0}, {850, -230, 0}, {816, -116, 0}, {780, -30, 0},
                      {724, 6, 0}, {600, 6, 0}, {400, -8, 0}, {180, -28, 0}, {56, -55, 0}),
    .ground = {.color = BLACK},
    .field = LEPIDA_SPLINE({60, -130, 0}, {130, -246, 0}, {268, -390, 0}, {462, -534, 0},
                           {660, -634, 0}, {766, -666, 0}, {800, -630, 0}, {776, -530, 0},
                           {732, -420, 0}, {688, -300, 0}, {648, -180, 0}, {616, -70, 0},
                           {580, -16, 0}, {400, -22, 0}, {190, -42, 0}, {76, -66, 0}),
    .veins = {FOREWING_VEINS, LEPIDA_COUNT(FOREWING_VEINS)},
    .rounding = 30,
    .coats = {COATS, LEPIDA_COUNT(COATS)},
    .markings = {FOREWING_MARKINGS, LEPIDA_COUNT(FOREWING_MARKINGS)},
};

static const LepidaSpline HINDWING_VEINS[] = {
    // The discal cell, closed by a heavy bar.
    LEPIDA_SPLINE({40, -40, 4}, {170, 14, 4}, {290, 74, 4}, {372, 138, 5}),
    LEPIDA_SPLINE({40, -30, 4}, {130, 84, 4}, {214, 196, 4}, {276, 250, 5}, {330, 262, 5}),
    LEPIDA_SPLINE({372, 138, 6}, {374, 196, 13}, {330, 262, 7}),
    // Rs, M1, M2, M3, which runs on down the tail, Cu1 and Cu2.
    LEPIDA_SPLINE({270, 62, 4}, {460, 66, 4}, {700, 116, 7}),
    LEPIDA_SPLINE({372, 138, 4}, {520, 178, 4}, {690, 244, 7}),
    LEPIDA_SPLINE({372, 204, 4}, {500, 274, 4}, {650, 376, 7}),
    LEPIDA_SPLINE({330, 262, 4}, {430, 380, 4}, {530, 560, 7}),
    LEPIDA_SPLINE({276, 250, 4}, {342, 410, 4}, {400, 620, 7}),
    LEPIDA_SPLINE({214, 196, 4}, {254, 390, 4}, {290, 610, 7}),
};

static const LepidaMarking HINDWING_MARKINGS[] = {
    // The forewing's shadow.
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = 0x40280468, .blur = 50},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({100, -40, 16}, {400, -6, 20}, {660, 10, 20}))},
    // The dark fur along the body.
    {.figure = LEPIDA_FIGURE_STROKE,
     .leeway = 8,
     .paint = {.color = BLACK, .blur = 56, .dust = 0.45F},
     .splines = LEPIDA_SPLINES(
         LEPIDA_SPLINE({80, -40, 90}, {84, 100, 56}, {120, 260, 36}, {160, 420, 14}))},
    // A cloud of blue scales in each cell of the band.
    {.figure = LEPIDA_FIGURE_CRESCENTS,
     .leeway = 7,
     .paint = {.color = 0x3a74e8d8, .blur = 30, .dust = 0.55F},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({590, 96, 20}, {572, 204, 26}, {536, 306, 30},
                                             {464, 430, 32}, {364, 482, 30}, {272, 488, 26}))},
    {.figure = LEPIDA_FIGURE_CRESCENTS,
     .paint = {.color = 0x9cd0ffb0, .blur = 20, .dust = 0.7F},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({580, 94, 6}, {562, 200, 9}, {526, 300, 11},
                                             {456, 420, 12}, {360, 470, 11}, {272, 476, 9}))},
    {.figure = LEPIDA_FIGURE_CRESCENTS,
     .leeway = 4,
     .paint = {.color = 0xffa838ff, .far_color = YELLOW, .x = 640, .y = 40, .radius = 130},
     .splines =
         LEPIDA_SPLINES(LEPIDA_SPLINE({630, 20, 14}, {668, 114, 19}, {656, 236, 22}, {614, 364, 23},
                                      {530, 520, 24}, {396, 578, 23}, {284, 574, 19}))},
    // The fringe.
    {.figure = LEPIDA_FIGURE_CRESCENTS,
     .paint = {.color = YELLOW},
     .splines =
         LEPIDA_SPLINES(LEPIDA_SPLINE({716, 120, 9}, {700, 254, 10}, {660, 392, 10}, {590, 530, 9}),
                        LEPIDA_SPLINE({410, 632, 9}, {294, 628, 9}))},
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = YELLOW},
     .splines = LEPIDA_SPLINES(
         LEPIDA_SPLINE({430, 644, 4}, {466, 628, 10}, {502, 668, 8}, {534, 744, 3}))},
    // The eye spot at the anal angle: a black ring, the red, and its cap of blue.
    {.figure = LEPIDA_FIGURE_STROKE,
     .leeway = 6,
     .paint = {.color = BLACK},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({208, 532, 60}, {204, 514, 60}))},
    {.figure = LEPIDA_FIGURE_STROKE,
     .leeway = 6,
     .paint = {.color = 0xff8a24ff, .far_color = 0xd8281cff, .x = 212, .y = 572, .radius = 70},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({208, 532, 48}, {206, 526, 48}))},
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = BLACK, .blur = 8},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({160, 508, 7}, {178, 488, 16}, {204, 480, 19},
                                             {230, 486, 16}, {250, 504, 7}))},
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = 0xb0d4ffff,
               .far_color = 0x4a78e8ff,
               .x = 204,
               .y = 484,
               .radius = 40,
               .blur = 9},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({166, 502, 3}, {182, 488, 9}, {204, 482, 11},
                                             {226, 486, 9}, {244, 498, 3}))},
};

static const LepidaWing HINDWING = {
    .outline = LEPIDA_SPLINE(
        {30, -70, 0}, {200, -80, 0}, {470, -60, 0}, {610, -16, 0}, {682, 44, 0}, {716, 98, 0},
        {724, 126, 0}, {706, 186, 0}, {712, 240, 0}, {706, 266, 0}, {678, 322, 0}, {674, 378, 0},
        {662, 404, 0}, {624, 460, 0}, {596, 530, 0}, {574, 590, 0}, {584, 680, 0}, {616, 780, 0},
        {634, 846, 0}, {616, 876, 0}, {584, 854, 0}, {542, 764, 0}, {502, 676, 0}, {466, 636, 0},
        {426, 652, 0}, {400, 652, 0}, {352, 628, 0}, {306, 644, 0}, {280, 638, 0}, {246, 610, 0},
        {196, 606, 0}, {150, 570, 0}, {128, 480, 0}, {84, 330, 0}, {36, 130, 0}),
    .ground = {.color = BLACK},
    .field = LEPIDA_SPLINE({36, -50, 0}, {200, -60, 0}, {420, -44, 0}, {526, 0, 0}, {542, 90, 0},
                           {520, 190, 0}, {482, 286, 0}, {420, 374, 0}, {340, 420, 0},
                           {256, 436, 0}, {190, 456, 0}, {138, 458, 0}, {96, 330, 0}, {46, 130, 0}),
    .veins = {HINDWING_VEINS, LEPIDA_COUNT(HINDWING_VEINS)},
    .rounding = 30,
    .coats = {COATS, LEPIDA_COUNT(COATS)},
    .markings = {HINDWING_MARKINGS, LEPIDA_COUNT(HINDWING_MARKINGS)},
};

static const LepidaMarking BODY_MARKINGS[] = {
    // The abdomen, the thorax, the head and an antenna, whose club curves outwards.
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = BLACK},
     .splines = LEPIDA_SPLINES(
         LEPIDA_SPLINE({0, 10, 32}, {0, 110, 42}, {0, 220, 39}, {0, 310, 26}, {0, 348, 12}),
         LEPIDA_SPLINE({0, -150, 46}, {0, -90, 57}, {0, -20, 44}),
         LEPIDA_SPLINE({0, -218, 36}, {0, -246, 14}),
         LEPIDA_SPLINE({12, -245, 5}, {44, -350, 4.5F}, {90, -450, 4.5F}, {128, -510, 5}),
         LEPIDA_SPLINE({128, -510, 5}, {148, -530, 9}, {172, -538, 9}))},
    // The yellow flank, and the stripe from the collar over the shoulder.
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = 0xf0d468ff, .blur = 10, .dust = 0.6F},
     .splines = LEPIDA_SPLINES(
         LEPIDA_SPLINE({24, 30, 3}, {29, 110, 10}, {27, 220, 10}, {17, 306, 7}, {8, 340, 3}),
         LEPIDA_SPLINE({16, -204, 4}, {30, -160, 9}, {39, -100, 8}, {34, -36, 2}))},
    // An eye.
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = 0x6a5440ff, .far_color = BLACK, .x = 33, .y = -234, .radius = 18},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({28, -230, 17}, {31, -220, 17}))},
    // The sheen along the back.
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = 0x7a6c4080, .blur = 30, .dust = 0.5F},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({0, -140, 10}, {0, -85, 18}, {0, -30, 10}),
                               LEPIDA_SPLINE({0, 50, 2}, {0, 160, 5}, {0, 290, 1}))},
};

static const LepidaMarkings BODY = {BODY_MARKINGS, LEPIDA_COUNT(BODY_MARKINGS)};

const LepidaSpecies lepida_swallowtail = {
    .hindwing = &HINDWING,
    .forewing = &FOREWING,
    .body = &BODY,
    .hue_leeway = 4,
    .saturation_leeway = 0.1F,
};
