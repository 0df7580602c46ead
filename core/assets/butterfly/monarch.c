// A male Danaus plexippus, whose veins are finer than the female's and so leave more orange.
// Veins have their Comstock-Needham names.
#include "assets/butterfly/species.h"

#define BLACK 0x16100fff
#define BROWN 0x33190eff
#define WHITE 0xfffaf0ff

static const LepidaSpline FOREWING_VEINS[] = {
    // The discal cell: the cubitus below it, then the cross-veins that close it.
    LEPIDA_SPLINE({40, -105, 7}, {180, -160, 8}, {310, -218, 9}, {445, -286, 9}, {540, -352, 10}),
    LEPIDA_SPLINE({540, -352, 11}, {534, -400, 17}, {510, -470, 28}),
    // M3, Cu1, Cu2 and 2A.
    LEPIDA_SPLINE({540, -352, 9}, {680, -364, 6}, {860, -346, 10}),
    LEPIDA_SPLINE({445, -286, 8}, {560, -284, 5}, {700, -262, 6}, {830, -230, 10}),
    LEPIDA_SPLINE({290, -208, 8}, {430, -192, 5}, {620, -160, 6}, {800, -122, 10}),
    LEPIDA_SPLINE({40, -88, 5}, {230, -92, 5}, {500, -72, 5}, {780, -40, 9}),
};

static const LepidaPaint FOREWING_COATS[] = {
    {.color = 0xd84a08ff, .far_color = 0xf06c0aff, .x = 40, .y = -100, .radius = 700},
    {.color = 0xf2680aff,
     .far_color = 0xff981aff,
     .x = 40,
     .y = -100,
     .radius = 820,
     .inset = 15,
     .blur = 40},
    {.color = 0x7a2406b8, .far_color = 0xc8400800, .x = 20, .y = -100, .radius = 270},
};

static const LepidaMarking FOREWING_MARKINGS[] = {
    // The orange windows in the apex.
    {.figure = LEPIDA_FIGURE_OUTLINE,
     .leeway = 5,
     .paint = {.color = 0xffb43cff, .far_color = 0xf78a14ff, .x = 850, .y = -540, .radius = 170},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({752, -560, 0}, {804, -590, 0}, {852, -598, 0},
                                             {866, -572, 0}, {820, -556, 0}, {768, -547, 0}),
                               LEPIDA_SPLINE({742, -520, 0}, {806, -540, 0}, {860, -546, 0},
                                             {872, -512, 0}, {820, -498, 0}, {758, -498, 0}),
                               LEPIDA_SPLINE({736, -468, 0}, {790, -482, 0}, {838, -484, 0},
                                             {842, -450, 0}, {798, -434, 0}, {748, -442, 0}))},
    // The band of pale patches across the apex.
    {.figure = LEPIDA_FIGURE_STROKE,
     .leeway = 4,
     .paint = {.color = WHITE, .far_color = 0xffbe58ff, .x = 640, .y = -590, .radius = 210},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({640, -580, 4}, {668, -591, 8}, {696, -599, 7}),
                               LEPIDA_SPLINE({652, -548, 7}, {678, -558, 12}, {702, -564, 11}),
                               LEPIDA_SPLINE({670, -508, 10}, {696, -516, 15}),
                               LEPIDA_SPLINE({530, -524, 4}, {556, -539, 8}, {582, -550, 7}),
                               LEPIDA_SPLINE({560, -490, 8}, {584, -503, 14}, {606, -511, 13}),
                               LEPIDA_SPLINE({600, -452, 9}, {628, -459, 16}, {654, -463, 15}))},
    {.figure = LEPIDA_FIGURE_DOT_PAIRS,
     .leeway = 3,
     .paint = {.color = WHITE, .far_color = 0xffd08aff, .x = 950, .y = -600, .radius = 600},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({872, -634, 6}, {926, -560, 10}, {894, -448, 11},
                                             {842, -346, 11}, {800, -238, 12}, {773, -130, 12},
                                             {742, -30, 10}))},
    {.figure = LEPIDA_FIGURE_DOT_PAIRS,
     .leeway = 3,
     .paint = {.color = WHITE},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({924, -640, 5}, {968, -560, 6}, {936, -444, 7},
                                             {880, -338, 7}, {838, -230, 7}, {811, -122, 7},
                                             {776, -16, 7}))},
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = WHITE},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({84, -188, 2}, {98, -207, 4}),
                               LEPIDA_SPLINE({416, -477, 2}, {452, -497, 5}))},
};

static const LepidaWing FOREWING = {
    .outline =
        LEPIDA_SPLINE({30, -130, 0}, {100, -228, 0}, {235, -368, 0}, {430, -508, 0}, {650, -612, 0},
                      {820, -657, 0}, {930, -654, 0}, {988, -604, 0}, {992, -524, 0},
                      {957, -432, 0}, {904, -332, 0}, {863, -226, 0}, {838, -118, 0}, {806, -22, 0},
                      {744, 24, 0}, {620, 22, 0}, {400, 2, 0}, {180, -22, 0}, {56, -52, 0}),
    .ground = {.color = BROWN, .far_color = BLACK, .x = 40, .y = -100, .radius = 500},
    .field = LEPIDA_SPLINE({50, -122, 0}, {126, -222, 0}, {258, -354, 0}, {400, -444, 0},
                           {474, -464, 0}, {560, -414, 0}, {670, -420, 0}, {764, -410, 0},
                           {802, -364, 0}, {766, -252, 0}, {738, -138, 0}, {710, -46, 0},
                           {660, -4, 0}, {560, 0, 0}, {400, -13, 0}, {190, -35, 0}, {76, -62, 0}),
    .veins = {FOREWING_VEINS, LEPIDA_COUNT(FOREWING_VEINS)},
    .rounding = 40,
    .coats = {FOREWING_COATS, LEPIDA_COUNT(FOREWING_COATS)},
    .markings = {FOREWING_MARKINGS, LEPIDA_COUNT(FOREWING_MARKINGS)},
};

static const LepidaSpline HINDWING_VEINS[] = {
    // The discal cell: the radius above it, the cubitus below, and the cross-veins.
    LEPIDA_SPLINE({40, -40, 5}, {170, 20, 6}, {310, 80, 7}, {420, 146, 8}),
    LEPIDA_SPLINE({40, -30, 5}, {130, 84, 6}, {236, 208, 7}, {322, 278, 8}, {392, 296, 8}),
    LEPIDA_SPLINE({420, 146, 7}, {424, 192, 6}, {432, 236, 7}, {392, 296, 7}),
    // Rs, M1, M2, M3, Cu1, Cu2, 2A and 3A.
    LEPIDA_SPLINE({300, 76, 7}, {480, 72, 5}, {720, 100, 9}),
    LEPIDA_SPLINE({420, 146, 7}, {560, 174, 5}, {720, 228, 9}),
    LEPIDA_SPLINE({432, 236, 7}, {548, 288, 5}, {670, 362, 9}),
    LEPIDA_SPLINE({392, 296, 7}, {484, 374, 5}, {580, 482, 9}),
    LEPIDA_SPLINE({322, 278, 7}, {394, 406, 5}, {462, 566, 9}),
    LEPIDA_SPLINE({236, 208, 7}, {288, 390, 5}, {330, 600, 9}),
    LEPIDA_SPLINE({40, -20, 4}, {120, 170, 4}, {182, 380, 5}, {216, 580, 9}),
    LEPIDA_SPLINE({36, 0, 3}, {88, 210, 3}, {136, 420, 4}, {160, 550, 7}),
};

static const LepidaPaint HINDWING_COATS[] = {
    {.color = 0xe0560aff, .far_color = 0xf2740cff, .x = 40, .y = -30, .radius = 560},
    {.color = 0xf7760eff,
     .far_color = 0xff9f20ff,
     .x = 40,
     .y = -30,
     .radius = 660,
     .inset = 15,
     .blur = 40},
    {.color = 0xffd68cb0, .far_color = 0xffc05000, .x = 50, .y = 340, .radius = 200},
    {.color = 0x7a2406b8, .far_color = 0xc8400800, .x = 20, .y = -40, .radius = 250},
};

static const LepidaMarking HINDWING_MARKINGS[] = {
    // The forewing's shadow.
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = 0x30100460, .blur = 50},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({100, -40, 16}, {400, 0, 22}, {660, 22, 20}))},
    // The male's scent patch.
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = BLACK},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({273, 328, 5}, {278, 360, 13}, {290, 398, 5}))},
    {.figure = LEPIDA_FIGURE_DOT_PAIRS,
     .leeway = 3,
     .paint = {.color = 0xffd9a0ff, .far_color = WHITE, .x = 720, .y = 60, .radius = 450},
     .splines =
         LEPIDA_SPLINES(LEPIDA_SPLINE({696, 70, 10}, {709, 222, 11}, {661, 356, 12}, {576, 476, 12},
                                      {459, 560, 12}, {328, 587, 11}, {200, 552, 9}))},
    {.figure = LEPIDA_FIGURE_DOT_PAIRS,
     .leeway = 3,
     .paint = {.color = WHITE},
     .splines =
         LEPIDA_SPLINES(LEPIDA_SPLINE({734, 78, 7}, {744, 234, 7}, {692, 376, 8}, {601, 502, 8},
                                      {474, 593, 8}, {334, 621, 7}, {200, 588, 6}))},
};

static const LepidaWing HINDWING = {
    .outline = LEPIDA_SPLINE(
        {30, -70, 0}, {200, -80, 0}, {480, -60, 0}, {640, -16, 0}, {706, 24, 0}, {742, 62, 0},
        {759, 97, 0}, {776, 130, 0}, {783, 167, 0}, {781, 206, 0}, {772, 244, 0}, {770, 282, 0},
        {759, 320, 0}, {742, 357, 0}, {719, 391, 0}, {704, 429, 0}, {681, 466, 0}, {654, 499, 0},
        {622, 526, 0}, {595, 558, 0}, {562, 586, 0}, {526, 607, 0}, {488, 621, 0}, {453, 641, 0},
        {414, 654, 0}, {375, 659, 0}, {338, 656, 0}, {302, 660, 0}, {267, 656, 0}, {234, 642, 0},
        {206, 617, 0}, {172, 592, 0}, {140, 550, 0}, {100, 460, 0}, {58, 300, 0}, {28, 110, 0}),
    .ground = {.color = BROWN, .far_color = BLACK, .x = 40, .y = -30, .radius = 500},
    .field =
        LEPIDA_SPLINE({36, -50, 0}, {200, -60, 0}, {460, -30, 0}, {624, 24, 0}, {676, 110, 0},
                      {675, 214, 0}, {634, 342, 0}, {555, 456, 0}, {447, 533, 0}, {322, 558, 0},
                      {214, 534, 0}, {142, 494, 0}, {98, 412, 0}, {64, 290, 0}, {34, 110, 0}),
    .veins = {HINDWING_VEINS, LEPIDA_COUNT(HINDWING_VEINS)},
    .rounding = 40,
    .coats = {HINDWING_COATS, LEPIDA_COUNT(HINDWING_COATS)},
    .markings = {HINDWING_MARKINGS, LEPIDA_COUNT(HINDWING_MARKINGS)},
};

static const LepidaMarking BODY_MARKINGS[] = {
    // The abdomen, the thorax, the head and an antenna.
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = BLACK},
     .splines = LEPIDA_SPLINES(
         LEPIDA_SPLINE({0, 10, 26}, {0, 110, 36}, {0, 230, 34}, {0, 330, 23}, {0, 366, 11}),
         LEPIDA_SPLINE({0, -150, 44}, {0, -90, 56}, {0, -20, 42}),
         LEPIDA_SPLINE({0, -218, 36}, {0, -250, 12}),
         LEPIDA_SPLINE({12, -245, 5}, {48, -350, 4.5F}, {104, -456, 4.5F}, {156, -526, 5}),
         LEPIDA_SPLINE({156, -526, 5}, {174, -544, 9}, {190, -555, 10}))},
    // An eye.
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = 0x5a4034ff, .far_color = BLACK, .x = 33, .y = -234, .radius = 18},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({28, -230, 17}, {31, -220, 17}))},
    // The sheen along the back.
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = 0x6b504490, .blur = 36},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({0, -130, 14}, {0, -85, 24}, {0, -30, 12}),
                               LEPIDA_SPLINE({0, 50, 6}, {0, 160, 12}, {0, 310, 2}))},
    {.figure = LEPIDA_FIGURE_DOTS,
     .paint = {.color = WHITE},
     .splines =
         LEPIDA_SPLINES(LEPIDA_SPLINE({10, -240, 5}, {15, -202, 6}, {27, -170, 8}, {0, -160, 6},
                                      {38, -128, 7}, {17, -112, 5}, {36, -76, 5}))},
};

static const LepidaMarkings BODY = {BODY_MARKINGS, LEPIDA_COUNT(BODY_MARKINGS)};

const LepidaSpecies lepida_monarch = {
    .hindwing = &HINDWING,
    .forewing = &FOREWING,
    .body = &BODY,
    .hue_leeway = 7,
    .saturation_leeway = 0.08F,
};
