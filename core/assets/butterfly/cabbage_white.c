// A female Pieris rapae, which has two spots on each forewing where the male has one.
#include "assets/butterfly/species.h"

#define CHARCOAL 0x2a2a2eff

static const LepidaSpline FOREWING_VEINS[] = {
    // The discal cell: the radius above it, the cubitus below, and the cross-veins.
    LEPIDA_SPLINE({40, -125, 3}, {180, -278, 3}, {330, -402, 3}, {480, -490, 2.5F}, {680, -580, 2},
                  {880, -630, 1.5F}),
    LEPIDA_SPLINE({40, -105, 3}, {200, -166, 3}, {330, -220, 3}, {440, -276, 2.5F},
                  {516, -336, 2.5F}),
    LEPIDA_SPLINE({516, -336, 2}, {500, -400, 1.5F}, {506, -440, 1.5F}, {480, -490, 2}),
    // M1, M2, M3, Cu1, Cu2 and 2A.
    LEPIDA_SPLINE({560, -528, 2}, {770, -552, 2}, {990, -544, 1.5F}),
    LEPIDA_SPLINE({506, -440, 2}, {740, -462, 2}, {980, -440, 1.5F}),
    LEPIDA_SPLINE({516, -336, 2}, {730, -356, 2}, {950, -326, 1.5F}),
    LEPIDA_SPLINE({440, -276, 2}, {680, -250, 2}, {910, -204, 1.5F}),
    LEPIDA_SPLINE({300, -206, 2}, {580, -150, 2}, {870, -90, 1.5F}),
    LEPIDA_SPLINE({40, -88, 2.5F}, {250, -78, 2}, {520, -42, 2}, {810, 0, 1.5F}),
};

static const LepidaPaint FOREWING_COATS[] = {
    {.color = 0xdedfd0ff, .far_color = 0xeeecdaff, .x = 40, .y = -100, .radius = 600},
    {.color = 0xf8f4dcff,
     .far_color = 0xfffef6ff,
     .x = 40,
     .y = -100,
     .radius = 620,
     .inset = 12,
     .blur = 50},
    {.color = 0xc8c8b060, .far_color = 0xe0dcc030, .x = 0, .y = -70, .radius = 800, .streaks = 1},
    {.color = 0x34383cf8,
     .far_color = 0x70787800,
     .x = 0,
     .y = -100,
     .radius = 380,
     .inset = -8,
     .dust = 0.3F,
     .streaks = 0.4F},
};

static const LepidaMarking FOREWING_MARKINGS[] = {
    // Grey scales along the costa.
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = 0x44464ad0,
               .far_color = 0x70707050,
               .x = 40,
               .y = -130,
               .radius = 700,
               .blur = 44,
               .dust = 0.4F},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({30, -135, 22}, {96, -250, 24}, {226, -394, 22},
                                             {420, -536, 17}, {640, -632, 12}, {780, -668, 12}))},
    // The dark tip, whose edge runs in along the veins.
    {.figure = LEPIDA_FIGURE_OUTLINE,
     .leeway = 16,
     .paint = {.color = 0x222226ff,
               .far_color = 0x585a5eff,
               .x = 930,
               .y = -540,
               .radius = 330,
               .blur = 44,
               .dust = 0.4F},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({660, -660, 0}, {716, -610, 0}, {784, -584, 0},
                                             {800, -550, 0}, {860, -506, 0}, {872, -456, 0},
                                             {924, -410, 0}, {956, -340, 0}, {1040, -400, 0},
                                             {1060, -640, 0}, {900, -750, 0}, {720, -720, 0}))},
    {.figure = LEPIDA_FIGURE_STROKE,
     .leeway = 12,
     .paint = {.color = CHARCOAL, .blur = 32, .dust = 0.45F},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({664, -308, 44}, {682, -302, 44}),
                               LEPIDA_SPLINE({620, -102, 34}, {640, -92, 36}))},
    // The smudge that trails from the lower spot along the inner margin.
    {.figure = LEPIDA_FIGURE_STROKE,
     .leeway = 6,
     .paint = {.color = 0x50505460,
               .far_color = 0x70707000,
               .x = 610,
               .y = -10,
               .radius = 300,
               .blur = 44,
               .dust = 0.3F},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({360, -18, 6}, {500, -8, 13}, {610, -4, 18}))},
};

static const LepidaWing FOREWING = {
    .outline =
        LEPIDA_SPLINE({30, -135, 0}, {96, -250, 0}, {226, -394, 0}, {420, -536, 0}, {640, -632, 0},
                      {810, -672, 0}, {920, -664, 0}, {982, -610, 0}, {995, -520, 0},
                      {970, -400, 0}, {930, -270, 0}, {890, -140, 0}, {846, -34, 0}, {770, 26, 0},
                      {630, 32, 0}, {400, 8, 0}, {180, -20, 0}, {56, -52, 0}),
    .ground = {.color = 0x8c8e84ff, .far_color = 0xcccab8ff, .x = 40, .y = -100, .radius = 600},
    .field =
        LEPIDA_SPLINE({34, -133, 0}, {100, -247, 0}, {229, -390, 0}, {423, -532, 0}, {642, -627, 0},
                      {810, -667, 0}, {918, -659, 0}, {978, -607, 0}, {990, -520, 0},
                      {965, -401, 0}, {925, -271, 0}, {885, -142, 0}, {842, -37, 0}, {768, 21, 0},
                      {630, 27, 0}, {400, 3, 0}, {180, -25, 0}, {59, -56, 0}),
    .veins = {FOREWING_VEINS, LEPIDA_COUNT(FOREWING_VEINS)},
    .rounding = 4,
    .coats = {FOREWING_COATS, LEPIDA_COUNT(FOREWING_COATS)},
    .markings = {FOREWING_MARKINGS, LEPIDA_COUNT(FOREWING_MARKINGS)},
};

static const LepidaSpline HINDWING_VEINS[] = {
    // The discal cell, then Rs, M1, M2, M3, Cu1, Cu2 and 2A.
    LEPIDA_SPLINE({40, -40, 2.5F}, {180, 24, 2.5F}, {320, 90, 2.5F}, {420, 156, 2}),
    LEPIDA_SPLINE({40, -30, 2.5F}, {140, 90, 2.5F}, {240, 204, 2.5F}, {320, 268, 2.5F},
                  {396, 296, 2}),
    LEPIDA_SPLINE({420, 156, 1.5F}, {424, 216, 1.5F}, {396, 296, 1.5F}),
    LEPIDA_SPLINE({290, 74, 2}, {540, 96, 2}, {790, 146, 1.5F}),
    LEPIDA_SPLINE({420, 156, 2}, {610, 210, 2}, {800, 290, 1.5F}),
    LEPIDA_SPLINE({424, 216, 2}, {590, 310, 2}, {750, 434, 1.5F}),
    LEPIDA_SPLINE({396, 296, 2}, {530, 410, 2}, {654, 558, 1.5F}),
    LEPIDA_SPLINE({320, 268, 2}, {426, 444, 2}, {516, 644, 1.5F}),
    LEPIDA_SPLINE({240, 204, 2}, {310, 430, 2}, {364, 670, 1.5F}),
    LEPIDA_SPLINE({40, -20, 2}, {124, 190, 2}, {186, 410, 2}, {226, 630, 1.5F}),
};

static const LepidaPaint HINDWING_COATS[] = {
    {.color = 0xdcdcc4ff, .far_color = 0xeeead2ff, .x = 40, .y = -30, .radius = 560},
    // The yellow of the underside shows through.
    {.color = 0xfffdf0ff,
     .far_color = 0xfcf8e0ff,
     .x = 330,
     .y = 170,
     .radius = 560,
     .inset = 12,
     .blur = 50},
    {.color = 0xc8c8b060, .far_color = 0xe0d8b038, .x = 0, .y = -70, .radius = 800, .streaks = 1},
    {.color = 0x34383cf8,
     .far_color = 0x70787800,
     .x = 0,
     .y = -40,
     .radius = 380,
     .inset = -8,
     .dust = 0.28F,
     .streaks = 0.5F},
};

static const LepidaMarking HINDWING_MARKINGS[] = {
    // The forewing's shadow, which alone parts white from white.
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = 0x48483870, .blur = 60},
     .splines =
         LEPIDA_SPLINES(LEPIDA_SPLINE({100, -36, 14}, {400, 6, 18}, {630, 30, 18}, {760, 26, 16}))},
    // The spot on the costa.
    {.figure = LEPIDA_FIGURE_STROKE,
     .leeway = 9,
     .paint = {.color = CHARCOAL, .blur = 32, .dust = 0.45F},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({566, 50, 26}, {596, 70, 27}))},
};

static const LepidaWing HINDWING = {
    .outline =
        LEPIDA_SPLINE({30, -70, 0}, {200, -80, 0}, {480, -56, 0}, {670, 0, 0}, {766, 96, 0},
                      {800, 230, 0}, {772, 380, 0}, {686, 522, 0}, {550, 626, 0}, {390, 668, 0},
                      {250, 640, 0}, {150, 556, 0}, {90, 420, 0}, {48, 260, 0}, {22, 90, 0}),
    .ground = {.color = 0x8c8e84ff, .far_color = 0xd0ccb0ff, .x = 40, .y = -30, .radius = 520},
    .field =
        LEPIDA_SPLINE({34, -66, 0}, {200, -75, 0}, {479, -51, 0}, {667, 4, 0}, {762, 98, 0},
                      {795, 230, 0}, {767, 378, 0}, {682, 519, 0}, {548, 622, 0}, {390, 663, 0},
                      {252, 635, 0}, {154, 553, 0}, {95, 418, 0}, {53, 259, 0}, {27, 90, 0}),
    .veins = {HINDWING_VEINS, LEPIDA_COUNT(HINDWING_VEINS)},
    .rounding = 4,
    .coats = {HINDWING_COATS, LEPIDA_COUNT(HINDWING_COATS)},
    .markings = {HINDWING_MARKINGS, LEPIDA_COUNT(HINDWING_MARKINGS)},
};

static const LepidaMarking BODY_MARKINGS[] = {
    // The abdomen, the thorax, the head and an antenna.
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = CHARCOAL},
     .splines = LEPIDA_SPLINES(
         LEPIDA_SPLINE({0, 10, 26}, {0, 110, 34}, {0, 230, 32}, {0, 330, 21}, {0, 366, 10}),
         LEPIDA_SPLINE({0, -150, 42}, {0, -90, 53}, {0, -20, 40}),
         LEPIDA_SPLINE({0, -216, 34}, {0, -250, 12}),
         LEPIDA_SPLINE({12, -245, 5}, {46, -350, 4.5F}, {92, -456, 4.5F}, {128, -526, 5}),
         LEPIDA_SPLINE({128, -526, 5}, {141, -548, 11}, {152, -566, 12}))},
    // The antenna's white rings and tip.
    {.figure = LEPIDA_FIGURE_DOTS,
     .paint = {.color = 0xecece0ff},
     .splines =
         LEPIDA_SPLINES(LEPIDA_SPLINE({33, -311, 3}, {46, -350, 3}, {62, -390, 3}, {78, -426, 3},
                                      {94, -460, 3}, {112, -496, 3}, {155, -571, 7}))},
    // White scales on the flank, and pale fur over the thorax.
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = 0xd8dad4c0, .blur = 18, .dust = 0.3F},
     .splines =
         LEPIDA_SPLINES(LEPIDA_SPLINE({22, 40, 3}, {25, 120, 9}, {23, 230, 10}, {13, 336, 7}))},
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = 0xb8c4c8c0,
               .far_color = 0xa8b4bca0,
               .x = 0,
               .y = -230,
               .radius = 260,
               .blur = 34,
               .streaks = 0.8F},
     .splines = LEPIDA_SPLINES(
         LEPIDA_SPLINE({14, -184, 14}, {34, -130, 18}, {36, -60, 18}, {24, 10, 12}))},
    // An eye.
    {.figure = LEPIDA_FIGURE_STROKE,
     .paint = {.color = 0xc0d0a0ff, .far_color = 0x4c5c44ff, .x = 32, .y = -231, .radius = 22},
     .splines = LEPIDA_SPLINES(LEPIDA_SPLINE({27, -228, 16}, {30, -218, 16}))},
};

static const LepidaMarkings BODY = {BODY_MARKINGS, LEPIDA_COUNT(BODY_MARKINGS)};

const LepidaSpecies lepida_cabbage_white = {
    .hindwing = &HINDWING,
    .forewing = &FOREWING,
    .body = &BODY,
    .hue_leeway = 8,
    .saturation_leeway = 0.5F,
};
