// A male Danaus plexippus, whose veins are finer than the female's and so leave more orange.
// Veins have their Comstock-Needham names.
#include "assets/butterfly/species.h"

#define BLACK 0x16100fff
#define BROWN 0x33190eff
#define WHITE 0xfffaf0ff

static const LepidaSpline FOREWING_VEINS[] = {
    // The discal cell: the cubitus below it, then the cross-veins that close it.
    SPLINE({40, -105, 7}, {180, -160, 8}, {310, -218, 9}, {445, -286, 9}, {540, -352, 10}),
    SPLINE({540, -352, 11}, {534, -400, 17}, {510, -470, 28}),
    // M3, Cu1, Cu2 and 2A.
    SPLINE({540, -352, 9}, {680, -364, 6}, {860, -346, 10}),
    SPLINE({445, -286, 8}, {560, -284, 5}, {700, -262, 6}, {830, -230, 10}),
    SPLINE({290, -208, 8}, {430, -192, 5}, {620, -160, 6}, {800, -122, 10}),
    SPLINE({40, -88, 5}, {230, -92, 5}, {500, -72, 5}, {780, -40, 9}),
};

static const LepidaPaint FOREWING_CELL_FILLS[] = {
    {GRADIENT(0xd84a08ff, 0xf06c0aff, 40, -100, 700)},
    {GRADIENT(0xf2680aff, 0xff981aff, 40, -100, 820), .inset = 15, .feather = 40},
    {GRADIENT(0x7a2406b8, 0xc8400800, 20, -100, 270)},
};

static const LepidaMarking FOREWING_MARKINGS[] = {
    // The orange patches in the apex.
    {LEPIDA_MARKING_FILL, .size_variation = 5,
     .paint = {GRADIENT(0xffb43cff, 0xf78a14ff, 850, -540, 170)},
     .splines = SPLINES(
         SPLINE({752, -560}, {804, -590}, {852, -598}, {866, -572}, {820, -556}, {768, -547}),
         SPLINE({742, -520}, {806, -540}, {860, -546}, {872, -512}, {820, -498}, {758, -498}),
         SPLINE({736, -468}, {790, -482}, {838, -484}, {842, -450}, {798, -434}, {748, -442}))},
    // The band of pale patches across the apex.
    {LEPIDA_MARKING_STROKE, .size_variation = 4,
     .paint = {GRADIENT(WHITE, 0xffbe58ff, 640, -590, 210)},
     .splines = SPLINES(SPLINE({640, -580, 4}, {668, -591, 8}, {696, -599, 7}),
                        SPLINE({652, -548, 7}, {678, -558, 12}, {702, -564, 11}),
                        SPLINE({670, -508, 10}, {696, -516, 15}),
                        SPLINE({530, -524, 4}, {556, -539, 8}, {582, -550, 7}),
                        SPLINE({560, -490, 8}, {584, -503, 14}, {606, -511, 13}),
                        SPLINE({600, -452, 9}, {628, -459, 16}, {654, -463, 15}))},
    {LEPIDA_MARKING_DOT_PAIRS, .size_variation = 3,
     .paint = {GRADIENT(WHITE, 0xffd08aff, 950, -600, 600)},
     KNOTS({872, -634, 6}, {926, -560, 10}, {894, -448, 11}, {842, -346, 11}, {800, -238, 12},
           {773, -130, 12}, {742, -30, 10})},
    {LEPIDA_MARKING_DOT_PAIRS, .size_variation = 3, .paint = {.color = WHITE},
     KNOTS({924, -640, 5}, {968, -560, 6}, {936, -444, 7}, {880, -338, 7}, {838, -230, 7},
           {811, -122, 7}, {776, -16, 7})},
    {LEPIDA_MARKING_STROKE, .paint = {.color = WHITE},
     .splines =
         SPLINES(SPLINE({84, -188, 2}, {98, -207, 4}), SPLINE({416, -477, 2}, {452, -497, 5}))},
};

static const LepidaKnot FOREWING_OUTLINE[] = {
    {30, -130},  {100, -228}, {235, -368}, {430, -508}, {650, -612}, {820, -657}, {930, -654},
    {988, -604}, {992, -524}, {957, -432}, {904, -332}, {863, -226}, {838, -118}, {806, -22},
    {744, 24},   {620, 22},   {400, 2},    {180, -22},  {56, -52}};

static const LepidaWing FOREWING = {
    .outline = ITEMS(FOREWING_OUTLINE),
    .ground = {GRADIENT(BROWN, BLACK, 40, -100, 500)},
    .cell_area = SPLINE({50, -122}, {126, -222}, {258, -354}, {400, -444}, {474, -464}, {560, -414},
                        {670, -420}, {764, -410}, {802, -364}, {766, -252}, {738, -138}, {710, -46},
                        {660, -4}, {560, 0}, {400, -13}, {190, -35}, {76, -62}),
    .veins = ITEMS(FOREWING_VEINS),
    .rounding = 40,
    .cell_fills = ITEMS(FOREWING_CELL_FILLS),
    .markings = ITEMS(FOREWING_MARKINGS),
};

static const LepidaSpline HINDWING_VEINS[] = {
    // The discal cell: the radius above it, the cubitus below, and the cross-veins.
    SPLINE({40, -40, 5}, {170, 20, 6}, {310, 80, 7}, {420, 146, 8}),
    SPLINE({40, -30, 5}, {130, 84, 6}, {236, 208, 7}, {322, 278, 8}, {392, 296, 8}),
    SPLINE({420, 146, 7}, {424, 192, 6}, {432, 236, 7}, {392, 296, 7}),
    // Rs, M1, M2, M3, Cu1, Cu2, 2A and 3A.
    SPLINE({300, 76, 7}, {480, 72, 5}, {720, 100, 9}),
    SPLINE({420, 146, 7}, {560, 174, 5}, {720, 228, 9}),
    SPLINE({432, 236, 7}, {548, 288, 5}, {670, 362, 9}),
    SPLINE({392, 296, 7}, {484, 374, 5}, {580, 482, 9}),
    SPLINE({322, 278, 7}, {394, 406, 5}, {462, 566, 9}),
    SPLINE({236, 208, 7}, {288, 390, 5}, {330, 600, 9}),
    SPLINE({40, -20, 4}, {120, 170, 4}, {182, 380, 5}, {216, 580, 9}),
    SPLINE({36, 0, 3}, {88, 210, 3}, {136, 420, 4}, {160, 550, 7}),
};

static const LepidaPaint HINDWING_CELL_FILLS[] = {
    {GRADIENT(0xe0560aff, 0xf2740cff, 40, -30, 560)},
    {GRADIENT(0xf7760eff, 0xff9f20ff, 40, -30, 660), .inset = 15, .feather = 40},
    {GRADIENT(0xffd68cb0, 0xffc05000, 50, 340, 200)},
    {GRADIENT(0x7a2406b8, 0xc8400800, 20, -40, 250)},
};

static const LepidaMarking HINDWING_MARKINGS[] = {
    // The forewing's shadow.
    {LEPIDA_MARKING_STROKE, .paint = {.color = 0x30100460, .feather = 50},
     KNOTS({100, -40, 16}, {400, 0, 22}, {660, 22, 20})},
    // The male's scent patch.
    {LEPIDA_MARKING_STROKE, .paint = {.color = BLACK},
     KNOTS({273, 328, 5}, {278, 360, 13}, {290, 398, 5})},
    {LEPIDA_MARKING_DOT_PAIRS, .size_variation = 3,
     .paint = {GRADIENT(0xffd9a0ff, WHITE, 720, 60, 450)},
     KNOTS({696, 70, 10}, {709, 222, 11}, {661, 356, 12}, {576, 476, 12}, {459, 560, 12},
           {328, 587, 11}, {200, 552, 9})},
    {LEPIDA_MARKING_DOT_PAIRS, .size_variation = 3, .paint = {.color = WHITE},
     KNOTS({734, 78, 7}, {744, 234, 7}, {692, 376, 8}, {601, 502, 8}, {474, 593, 8}, {334, 621, 7},
           {200, 588, 6})},
};

static const LepidaKnot HINDWING_OUTLINE[] = {
    {30, -70},  {200, -80}, {480, -60}, {640, -16}, {706, 24},  {742, 62},  {759, 97},  {776, 130},
    {783, 167}, {781, 206}, {772, 244}, {770, 282}, {759, 320}, {742, 357}, {719, 391}, {704, 429},
    {681, 466}, {654, 499}, {622, 526}, {595, 558}, {562, 586}, {526, 607}, {488, 621}, {453, 641},
    {414, 654}, {375, 659}, {338, 656}, {302, 660}, {267, 656}, {234, 642}, {206, 617}, {172, 592},
    {140, 550}, {100, 460}, {58, 300},  {28, 110}};

static const LepidaWing HINDWING = {
    .outline = ITEMS(HINDWING_OUTLINE),
    .ground = {GRADIENT(BROWN, BLACK, 40, -30, 500)},
    .cell_area = SPLINE({36, -50}, {200, -60}, {460, -30}, {624, 24}, {676, 110}, {675, 214},
                        {634, 342}, {555, 456}, {447, 533}, {322, 558}, {214, 534}, {142, 494},
                        {98, 412}, {64, 290}, {34, 110}),
    .veins = ITEMS(HINDWING_VEINS),
    .rounding = 40,
    .cell_fills = ITEMS(HINDWING_CELL_FILLS),
    .markings = ITEMS(HINDWING_MARKINGS),
};

static const LepidaMarking BODY_MARKINGS[] = {
    // The abdomen, the thorax, the head and an antenna.
    {LEPIDA_MARKING_STROKE, .paint = {.color = BLACK},
     .splines = SPLINES(SPLINE({0, 10, 26}, {0, 110, 36}, {0, 230, 34}, {0, 330, 23}, {0, 366, 11}),
                        SPLINE({0, -150, 44}, {0, -90, 56}, {0, -20, 42}),
                        SPLINE({0, -218, 36}, {0, -250, 12}),
                        SPLINE({12, -245, 5}, {48, -350, 4.5F}, {104, -456, 4.5F}, {156, -526, 5}),
                        SPLINE({156, -526, 5}, {174, -544, 9}, {190, -555, 10}))},
    // An eye.
    {LEPIDA_MARKING_STROKE, .paint = {GRADIENT(0x5a4034ff, BLACK, 33, -234, 18)},
     KNOTS({28, -230, 17}, {31, -220, 17})},
    // The sheen along the back.
    {LEPIDA_MARKING_STROKE, .paint = {.color = 0x6b504490, .feather = 36},
     .splines = SPLINES(SPLINE({0, -130, 14}, {0, -85, 24}, {0, -30, 12}),
                        SPLINE({0, 50, 6}, {0, 160, 12}, {0, 310, 2}))},
    {LEPIDA_MARKING_DOTS, .paint = {.color = WHITE},
     KNOTS({10, -240, 5}, {15, -202, 6}, {27, -170, 8}, {0, -160, 6}, {38, -128, 7}, {17, -112, 5},
           {36, -76, 5})},
};

const LepidaSpecies lepida_monarch = {
    .hindwing = &HINDWING,
    .forewing = &FOREWING,
    .body = ITEMS(BODY_MARKINGS),
    .upperside = {&HINDWING, &FOREWING, ITEMS(BODY_MARKINGS), 0x60402080},
    .underside = {&HINDWING, &FOREWING, ITEMS(BODY_MARKINGS), 0x60402080},
    .hue_variation = 7,
    .saturation_variation = 0.08F,
};
