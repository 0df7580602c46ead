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

// The abdomen, the thorax, the head and an antenna.
static const LepidaSpline BODY[] = {
    SPLINE({0, 10, 26}, {0, 110, 36}, {0, 230, 34}, {0, 330, 23}, {0, 366, 11}),
    SPLINE({0, -150, 44}, {0, -90, 56}, {0, -20, 42}),
    SPLINE({0, -218, 36}, {0, -250, 12}),
    SPLINE({12, -245, 5}, {48, -350, 4.5F}, {104, -456, 4.5F}, {156, -526, 5}),
    SPLINE({156, -526, 5}, {174, -544, 9}, {190, -555, 10}),
};

static const LepidaMarking BODY_MARKINGS[] = {
    {LEPIDA_MARKING_STROKE, .paint = {.color = BLACK}, .splines = ITEMS(BODY)},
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

// The two sides of the living animal.

#define SOOT 0x241b17ff
#define IVORY 0xf0e8d6ff

static const LepidaSpline FOREWING_VENATION[] = {
    // Sc, the radius, and its branches R2 and R5.
    SPLINE({44, -136, 5}, {128, -246, 5}, {258, -372, 5}, {430, -494, 5}, {590, -580, 5}),
    SPLINE({44, -122, 5}, {144, -230, 6}, {278, -352, 7}, {408, -440, 8}, {505, -490, 9},
           {620, -560, 5}, {760, -610, 5}, {870, -630, 5}, {962, -632, 5}),
    SPLINE({440, -458, 4}, {560, -544, 4}, {690, -608, 4}, {800, -648, 4}),
    SPLINE({560, -523, 4}, {680, -541, 4}, {800, -553, 4}, {900, -562, 4}, {992, -564, 4}),
    // The discal cell: the cubitus below it, then the cross-veins that close it.
    SPLINE({40, -105, 6}, {180, -156, 7}, {310, -216, 8}, {445, -286, 9}, {540, -352, 10}),
    SPLINE({540, -352, 11}, {520, -392, 12}, {522, -432, 22}, {505, -490, 30}),
    // M1, M2, M3, Cu1, Cu2 and 2A.
    SPLINE({508, -480, 5}, {620, -486, 5}, {740, -490, 5}, {860, -488, 5}, {972, -470, 5}),
    SPLINE({521, -420, 12}, {640, -426, 12}, {760, -424, 12}, {860, -412, 8}, {934, -390, 8}),
    SPLINE({540, -352, 9}, {630, -356, 6}, {720, -348, 7}, {800, -331, 16}, {890, -302, 16}),
    SPLINE({445, -286, 9}, {540, -287, 5.5F}, {660, -268, 5}, {760, -237, 11}, {856, -200, 16}),
    SPLINE({292, -207, 9}, {410, -200, 5}, {590, -166, 5}, {725, -129, 10}, {832, -94, 16}),
    SPLINE({40, -88, 5}, {230, -88, 5}, {480, -64, 5}, {670, -34, 9}, {798, -10, 16}),
};

static const LepidaSpline HINDWING_VENATION[] = {
    // The discal cell: the radius above it, the cubitus below, and the cross-veins.
    SPLINE({40, -44, 5}, {170, 8, 5}, {300, 66, 6}, {396, 126, 7}, {450, 196, 7}),
    SPLINE({40, -30, 5}, {134, 84, 5}, {238, 204, 6}, {326, 284, 7}, {420, 330, 8}),
    SPLINE({450, 196, 7}, {444, 238, 6}, {444, 286, 6}, {420, 330, 7}),
    // Sc, Rs, M1, M2, M3, Cu1, Cu2, 2A and 3A.
    SPLINE({40, -54, 4}, {180, -40, 4}, {360, -24, 4}, {540, 4, 5}, {712, 32, 12}),
    SPLINE({286, 59, 7}, {390, 58, 4}, {540, 76, 4}, {670, 108, 9}, {776, 134, 12}),
    SPLINE({396, 126, 7}, {480, 142, 4}, {580, 176, 4}, {668, 216, 9}, {772, 264, 12}),
    SPLINE({445, 228, 7}, {504, 254, 4}, {570, 292, 4}, {634, 334, 9}, {722, 388, 12}),
    SPLINE({420, 330, 7}, {462, 360, 4}, {510, 404, 4}, {556, 450, 9}, {624, 524, 12}),
    SPLINE({326, 284, 7}, {362, 350, 4}, {406, 440, 4}, {446, 530, 9}, {486, 622, 12}),
    SPLINE({236, 202, 7}, {266, 306, 4}, {296, 430, 4}, {320, 550, 9}, {338, 656, 12}),
    SPLINE({40, -20, 4}, {116, 160, 4}, {170, 360, 4}, {204, 520, 8}, {228, 638, 12}),
    SPLINE({36, 0, 3}, {78, 180, 3}, {114, 350, 3}, {140, 470, 5}, {158, 574, 8}),
};

// Folds of the membrane, which show as faint lines.
static const LepidaSpline FOREWING_FOLDS[] = {
    SPLINE({150, -186, 0}, {300, -286, 1}, {420, -366, 2}, {500, -420, 2}),
    SPLINE({260, -250, 0}, {400, -318, 1}, {505, -374, 2}),
    SPLINE({130, -116, 1}, {320, -142, 2}, {540, -122, 2}, {710, -88, 1}),
    SPLINE({440, -240, 0}, {600, -224, 1}, {740, -188, 1}),
    SPLINE({580, -320, 0}, {680, -308, 1}, {760, -288, 1}),
};
static const LepidaSpline HINDWING_FOLDS[] = {
    SPLINE({130, 36, 0}, {270, 136, 1}, {370, 200, 2}, {436, 226, 1}),
    SPLINE({220, 116, 0}, {330, 216, 1}, {426, 286, 1}),
    SPLINE({330, 18, 0}, {500, 34, 1}, {650, 62, 1}),
    SPLINE({450, 100, 0}, {560, 124, 1}, {670, 160, 1}),
    SPLINE({490, 200, 0}, {570, 234, 1}, {655, 276, 1}),
    SPLINE({480, 310, 0}, {540, 350, 1}, {600, 398, 1}),
    SPLINE({410, 370, 0}, {456, 430, 1}, {505, 498, 1}),
    SPLINE({310, 330, 0}, {352, 440, 1}, {386, 550, 1}),
    SPLINE({130, 130, 0}, {208, 310, 2}, {262, 550, 1}),
};
#define FOLDS(wing)                                                                                \
  LEPIDA_MARKING_STROKE, .paint = {.color = 0x903c041c, .inset = -4, .feather = 22},               \
                         LAYERS({.color = 0x80340430, .feather = 6}),                              \
                         .splines = ITEMS(wing##_FOLDS)

// The black of the border thins out into the cells, through brown.
static const LepidaKnot FOREWING_BORDER[] = {{560, -436, 12}, {660, -432, 14}, {740, -412, 20},
                                             {764, -362, 20}, {794, -300, 20}, {774, -220, 22},
                                             {754, -144, 22}, {728, -56, 22},  {670, 16, 20}};
static const LepidaKnot HINDWING_BORDER[] = {{630, -10, 20}, {702, 94, 20},  {698, 218, 20},
                                             {658, 352, 20}, {574, 472, 20}, {457, 555, 20},
                                             {324, 584, 20}, {208, 564, 20}, {126, 516, 18}};
#define BORDER(wing)                                                                               \
  LEPIDA_MARKING_STROKE, .paint = {.color = 0x441c0c80, .inset = -8, .feather = 50},               \
                         LAYERS({.color = SOOT, .inset = -7, .feather = 22, .speckle = 0.75F}),    \
                         .splines = SPLINES(ITEMS(wing##_BORDER))

// Rows of marginal spots, with a knot on each vein.
static const LepidaKnot FOREWING_INNER_SPOTS[] = {{902, -630, 6},  {928, -562, 8},  {910, -482, 8},
                                                  {872, -410, 9},  {828, -322, 11}, {790, -226, 13},
                                                  {764, -116, 13}, {734, -22, 11}};
static const LepidaKnot FOREWING_OUTER_SPOTS[] = {{936, -636, 4}, {970, -563, 5}, {948, -474, 6},
                                                  {910, -398, 6}, {868, -310, 7}, {833, -208, 8},
                                                  {808, -101, 8}, {776, -13, 7}};
static const LepidaKnot FOREWING_FRINGE[] = {{966, -630, 3}, {993, -564, 4}, {973, -470, 5},
                                             {934, -390, 5}, {890, -302, 5}, {856, -200, 5},
                                             {832, -94, 5},  {799, -10, 5}};
static const LepidaKnot HINDWING_INNER_SPOTS[] = {{664, 28, 8},   {712, 118, 9},  {706, 234, 10},
                                                  {664, 353, 10}, {579, 475, 10}, {459, 560, 10},
                                                  {327, 589, 10}, {213, 570, 8}};
static const LepidaKnot HINDWING_OUTER_SPOTS[] = {{692, 32, 6},  {750, 128, 7}, {745, 252, 7},
                                                  {697, 373, 8}, {605, 503, 8}, {475, 596, 8},
                                                  {334, 628, 7}, {221, 609, 6}};
static const LepidaKnot HINDWING_FRINGE[] = {{720, 34, 5},  {780, 134, 6}, {776, 264, 6},
                                             {725, 390, 6}, {626, 526, 6}, {488, 625, 6},
                                             {338, 660, 6}, {228, 642, 5}};

// The patches in the apex, and the two bands of spots before them.
static const LepidaSpline APEX_PATCHES[] = {
    SPLINE({764, -566}, {800, -592}, {848, -604}, {868, -584}, {850, -567}, {800, -563}),
    SPLINE({752, -516}, {790, -538}, {850, -546}, {872, -522}, {846, -501}, {786, -501}),
    SPLINE({752, -460}, {780, -478}, {824, -477}, {838, -456}, {814, -437}, {772, -440}),
};
static const LepidaSpline APEX_SPOTS[] = {
    SPLINE({650, -592, 3}, {676, -603, 5}, {704, -611, 5}),
    SPLINE({664, -560, 7}, {688, -567, 11}, {712, -572, 12}),
    SPLINE({678, -513, 11}, {700, -516, 16}),
    SPLINE({520, -528, 3}, {548, -545, 6}, {574, -558, 6}),
    SPLINE({566, -502, 7}, {588, -506, 11}, {610, -512, 14}),
    SPLINE({586, -455, 13}, {612, -456, 18}, {636, -457, 17}),
};
static const LepidaSpline COSTAL_STREAKS[] = {
    SPLINE({76, -176, 3}, {92, -198, 5}),
    SPLINE({404, -470, 2}, {426, -484, 4}, {452, -499, 5}),
};

static const LepidaPaint UPPER_FOREWING_CELL_FILLS[] = {
    {GRADIENT(0xa83c0eff, 0xc85810ff, 40, -100, 700), .feather = 6, .speckle = 0.5F, .inset = 1},
    {GRADIENT(0xd4640cff, 0xee8c16ff, 40, -100, 820), .inset = 16, .feather = 44},
    {GRADIENT(0x5c2410c8, 0xb0400c00, 20, -100, 330), .streaks = 0.3F},
};

static const LepidaMarking UPPER_FOREWING_MARKINGS[] = {
    {FOLDS(FOREWING)},
    {BORDER(FOREWING)},
    {LEPIDA_MARKING_FILL, .size_variation = 4,
     .paint = {GRADIENT(0xe8962cff, 0xcc6c18ff, 850, -540, 170), .feather = 12, .speckle = 0.8F,
               .inset = 2},
     .splines = ITEMS(APEX_PATCHES)},
    {LEPIDA_MARKING_STROKE, .size_variation = 3,
     .paint = {GRADIENT(IVORY, 0xeeac50ff, 660, -600, 180)}, .splines = ITEMS(APEX_SPOTS)},
    {LEPIDA_MARKING_STROKE, .paint = {.color = IVORY}, .splines = ITEMS(COSTAL_STREAKS)},
    {LEPIDA_MARKING_DOT_PAIRS, .size_variation = 2,
     .paint = {GRADIENT(IVORY, 0xeeb868ff, 950, -600, 520)},
     .splines = SPLINES(ITEMS(FOREWING_INNER_SPOTS))},
    {LEPIDA_MARKING_DOT_PAIRS, .size_variation = 2, .paint = {.color = IVORY},
     .splines = SPLINES(ITEMS(FOREWING_OUTER_SPOTS))},
    {LEPIDA_MARKING_CRESCENTS, .paint = {.color = IVORY, .inset = -1.5F},
     .splines = SPLINES(ITEMS(FOREWING_FRINGE))},
};

static const LepidaWing UPPER_FOREWING = {
    .outline = ITEMS(FOREWING_OUTLINE),
    .ground = {GRADIENT(0x382218ff, SOOT, 40, -100, 500)},
    .cell_area =
        SPLINE({50, -122}, {130, -222}, {262, -352}, {400, -444}, {474, -464}, {560, -414},
               {650, -412}, {716, -400}, {738, -364}, {770, -300}, {748, -226}, {730, -150},
               {704, -62}, {650, -6}, {560, -6}, {400, -18}, {190, -38}, {76, -62}),
    .veins = ITEMS(FOREWING_VENATION),
    .rounding = 40,
    .cell_fills = ITEMS(UPPER_FOREWING_CELL_FILLS),
    .markings = ITEMS(UPPER_FOREWING_MARKINGS),
};

static const LepidaPaint UPPER_HINDWING_CELL_FILLS[] = {
    {GRADIENT(0xbc4e10ff, 0xd46814ff, 40, -30, 560), .feather = 6, .speckle = 0.5F, .inset = 1},
    {GRADIENT(0xe07214ff, 0xf09226ff, 40, -30, 660), .inset = 16, .feather = 44},
    {GRADIENT(0xecd09cd0, 0xf0b05000, 50, 340, 200), .inset = 1},
    {GRADIENT(0x5c2410c8, 0xb0400c00, 20, -40, 280), .streaks = 0.3F},
};

static const LepidaMarking UPPER_HINDWING_MARKINGS[] = {
    {FOLDS(HINDWING)},
    {BORDER(HINDWING)},
    // The male's scent patch.
    {LEPIDA_MARKING_STROKE, .paint = {.color = SOOT},
     KNOTS({270, 328, 4}, {274, 362, 13}, {288, 402, 4})},
    {LEPIDA_MARKING_DOT_PAIRS, .size_variation = 2,
     .paint = {GRADIENT(0xf0cc90ff, IVORY, 720, 60, 450), .inset = 1},
     .splines = SPLINES(ITEMS(HINDWING_INNER_SPOTS))},
    {LEPIDA_MARKING_DOT_PAIRS, .size_variation = 2, .paint = {.color = IVORY, .inset = 1},
     .splines = SPLINES(ITEMS(HINDWING_OUTER_SPOTS))},
    {LEPIDA_MARKING_CRESCENTS, .paint = {.color = IVORY, .inset = -1.5F},
     .splines = SPLINES(ITEMS(HINDWING_FRINGE))},
};

static const LepidaWing UPPER_HINDWING = {
    .outline = ITEMS(HINDWING_OUTLINE),
    .ground = {GRADIENT(0x382218ff, SOOT, 40, -30, 500)},
    .cell_area = SPLINE({36, -56}, {200, -68}, {460, -44}, {612, 4}, {680, 100}, {676, 214},
                        {638, 342}, {558, 456}, {447, 535}, {322, 562}, {214, 542}, {140, 500},
                        {94, 412}, {60, 290}, {32, 110}),
    .veins = ITEMS(HINDWING_VENATION),
    .rounding = 40,
    .cell_fills = ITEMS(UPPER_HINDWING_CELL_FILLS),
    .markings = ITEMS(UPPER_HINDWING_MARKINGS),
};

// The part that shows at rest, the apex, has the buff of the hindwing.
static const LepidaPaint UNDER_FOREWING_CELL_FILLS[] = {
    {GRADIENT(0x98440cff, 0xb86014ff, 40, -100, 700), .feather = 6, .speckle = 0.5F, .inset = 1},
    {GRADIENT(0xd4700eff, 0xe69420ff, 200, -240, 620), .inset = 15, .feather = 44},
    {GRADIENT(0xe2b060ff, 0xe8a04000, 760, -400, 190), .inset = 2},
    {GRADIENT(0x60280cc8, 0x98440c00, 20, -100, 420), .streaks = 0.4F},
    {GRADIENT(0x40200c20, 0x50280c04, 40, -100, 600), .speckle = 0.6F},
};

static const LepidaMarking UNDER_FOREWING_MARKINGS[] = {
    {FOLDS(FOREWING)},
    // The inner margin, which the hindwing covers, is dark.
    {LEPIDA_MARKING_STROKE, .paint = {.color = SOOT, .feather = 8, .speckle = 0.6F},
     KNOTS({60, -70, 18}, {230, -66, 24}, {480, -40, 26}, {700, -4, 28})},
    {BORDER(FOREWING)},
    {LEPIDA_MARKING_FILL, .size_variation = 2,
     .paint = {.color = 0xd8bc88ff, .feather = 9, .speckle = 0.8F},
     LAYERS({GRADIENT(0xdeb468ff, 0xcc9844ff, 850, -540, 150), .inset = 5, .feather = 10}),
     .splines = SPLINES(SPLINE({738, -562}, {750, -590}, {800, -608}, {860, -618}, {886, -598},
                               {876, -569}, {800, -559}),
                        SPLINE({732, -508}, {744, -538}, {800, -546}, {864, -551}, {886, -528},
                               {868, -497}, {790, -496}),
                        SPLINE({704, -456}, {724, -480}, {790, -483}, {840, -480}, {852, -454},
                               {826, -428}, {750, -433}))},
    {LEPIDA_MARKING_STROKE, .size_variation = 3,
     .paint = {GRADIENT(IVORY, 0xeed2a0ff, 660, -600, 200), .inset = -2},
     .splines = ITEMS(APEX_SPOTS)},
    {LEPIDA_MARKING_STROKE, .paint = {.color = IVORY, .inset = -1.5F},
     .splines = ITEMS(COSTAL_STREAKS)},
    {LEPIDA_MARKING_DOT_PAIRS, .size_variation = 2, .paint = {.color = IVORY, .inset = -2},
     .splines = SPLINES(ITEMS(FOREWING_INNER_SPOTS))},
    {LEPIDA_MARKING_DOT_PAIRS, .size_variation = 2, .paint = {.color = IVORY, .inset = -2},
     .splines = SPLINES(ITEMS(FOREWING_OUTER_SPOTS))},
    {LEPIDA_MARKING_CRESCENTS, .paint = {.color = IVORY, .inset = -1.5F},
     .splines = SPLINES(ITEMS(FOREWING_FRINGE))},
};

static const LepidaWing UNDER_FOREWING = {
    .outline = ITEMS(FOREWING_OUTLINE),
    .ground = {GRADIENT(0x342018ff, SOOT, 40, -100, 500)},
    .cell_area =
        SPLINE({50, -122}, {130, -222}, {262, -352}, {400, -444}, {474, -464}, {560, -414},
               {650, -412}, {716, -400}, {738, -364}, {770, -300}, {748, -226}, {730, -150},
               {704, -62}, {650, -6}, {560, -6}, {400, -18}, {190, -38}, {76, -62}),
    .veins = ITEMS(FOREWING_VENATION),
    .vein_widening = 1.5F,
    .rounding = 40,
    .cell_fills = ITEMS(UNDER_FOREWING_CELL_FILLS),
    .markings = ITEMS(UNDER_FOREWING_MARKINGS),
};

// The veins are broad, and edged with white scales.
static const LepidaPaint UNDER_HINDWING_CELL_FILLS[] = {
    {.color = 0xe0d4b8ff, .feather = 8, .speckle = 0.7F, .inset = 2},
    {GRADIENT(0xc49858ff, 0xc88e44ff, 40, -30, 700), .inset = 5, .feather = 11, .speckle = 0.5F},
    {GRADIENT(0xecce98f0, 0xecc078e8, 40, -30, 700), .inset = 19, .feather = 40, .streaks = 0.4F},
    {GRADIENT(0x6c482088, 0x80582800, 30, -40, 380), .streaks = 0.5F},
    {GRADIENT(0x50381c28, 0x60442008, 40, -30, 600), .inset = 2, .speckle = 0.6F},
};

static const LepidaMarking UNDER_HINDWING_MARKINGS[] = {
    {FOLDS(HINDWING)},
    {BORDER(HINDWING)},
    // The male's scent patch, which has a pale centre on this side.
    {LEPIDA_MARKING_STROKE, .paint = {.color = SOOT, .inset = -3},
     LAYERS({.color = 0xc8c0b0c0, .inset = 9, .feather = 6, .speckle = 0.7F}),
     KNOTS({270, 328, 4}, {274, 362, 13}, {288, 402, 4})},
    // The black root, with its white spots.
    {LEPIDA_MARKING_STROKE, .paint = {.color = SOOT, .feather = 14, .speckle = 0.6F},
     KNOTS({40, -50, 56}, {70, -34, 50})},
    {LEPIDA_MARKING_DOTS, .paint = {.color = IVORY}, KNOTS({76, -58, 9}, {92, -22, 8}, {62, 2, 7})},
    {LEPIDA_MARKING_DOT_PAIRS, .size_variation = 2, .paint = {.color = IVORY, .inset = -2.5F},
     .splines = SPLINES(ITEMS(HINDWING_INNER_SPOTS))},
    {LEPIDA_MARKING_DOT_PAIRS, .size_variation = 2, .paint = {.color = IVORY, .inset = -2},
     .splines = SPLINES(ITEMS(HINDWING_OUTER_SPOTS))},
    {LEPIDA_MARKING_CRESCENTS, .paint = {.color = IVORY, .inset = -1.5F},
     .splines = SPLINES(ITEMS(HINDWING_FRINGE))},
};

static const LepidaWing UNDER_HINDWING = {
    .outline = ITEMS(HINDWING_OUTLINE),
    .ground = {.color = SOOT},
    .cell_area = SPLINE({36, -56}, {200, -68}, {460, -44}, {612, 4}, {680, 100}, {676, 214},
                        {638, 342}, {558, 456}, {447, 535}, {322, 562}, {214, 542}, {140, 500},
                        {94, 412}, {60, 290}, {32, 110}),
    .veins = ITEMS(HINDWING_VENATION),
    .vein_widening = 6.5F,
    .rounding = 40,
    .cell_fills = ITEMS(UNDER_HINDWING_CELL_FILLS),
    .markings = ITEMS(UNDER_HINDWING_MARKINGS),
};

static const LepidaMarking UNDER_BODY_MARKINGS[] = {
    {LEPIDA_MARKING_STROKE, .paint = {.color = SOOT}, .splines = ITEMS(BODY)},
    {LEPIDA_MARKING_DOTS, .paint = {.color = IVORY},
     KNOTS({12, -236, 6}, {16, -196, 7}, {30, -160, 8}, {10, -140, 6}, {38, -112, 8}, {16, -92, 7},
           {36, -58, 8}, {14, -34, 6})},
    {LEPIDA_MARKING_DOT_PAIRS, .paint = {.color = IVORY},
     KNOTS({0, 40, 4}, {0, 140, 5}, {0, 240, 5}, {0, 330, 4})},
};

const LepidaSpecies lepida_monarch = {
    .hindwing = &HINDWING,
    .forewing = &FOREWING,
    .body = ITEMS(BODY_MARKINGS),
    .upperside = {&UPPER_HINDWING, &UPPER_FOREWING, ITEMS(BODY_MARKINGS), 0x8c4c2090},
    .underside = {&UNDER_HINDWING, &UNDER_FOREWING, ITEMS(UNDER_BODY_MARKINGS), 0x5c443070},
    .hue_variation = 7,
    .saturation_variation = 0.08F,
};
