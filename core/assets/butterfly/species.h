// What a kind of butterfly looks like: the right half of it, in the coordinates of a canvas.
#pragma once

#include "assets/butterfly/canvas.h"

typedef struct LepidaPaints {
  const LepidaPaint *items;
  int count;
} LepidaPaints;

typedef enum LepidaFigure {
  LEPIDA_FIGURE_OUTLINE,
  LEPIDA_FIGURE_STROKE,
  LEPIDA_FIGURE_DOTS,      // one at each knot
  LEPIDA_FIGURE_DOT_PAIRS, // two in each span, so that knots on the veins put a pair in each cell
  LEPIDA_FIGURE_CRESCENTS, // one in each span, bowed to the right of the way that the row runs
} LepidaFigure;

// Figures of one kind in one paint.
typedef struct LepidaMarking {
  LepidaFigure figure;
  LepidaPaint paint;
  LepidaSplines splines;
  float leeway; // how far each edge may move between individuals: an inset, so within reach
} LepidaMarking;

typedef struct LepidaMarkings {
  const LepidaMarking *items;
  int count;
} LepidaMarkings;

// Veins and margins are not painted: they are the ground, left showing between the cells.
typedef struct LepidaWing {
  LepidaSpline outline;
  LepidaPaint ground;
  LepidaSpline field;      // the outline of all the cells together
  LepidaSplines veins;     // strokes that cut the field into cells
  float rounding;          // of the cells' corners at the edge of the field
  LepidaPaints coats;      // on the cells, bottom first
  LepidaMarkings markings; // over everything, clipped to the wing
} LepidaWing;

typedef struct LepidaSpecies {
  const LepidaWing *hindwing, *forewing;
  const LepidaMarkings *body;
  // How far an individual may be from the drawing, either way: in degrees, and as a share.
  float hue_leeway, saturation_leeway;
} LepidaSpecies;

extern const LepidaSpecies lepida_monarch, lepida_blue_morpho, lepida_swallowtail,
    lepida_cabbage_white;
