// The vector drawing of a butterfly species: its right half, in canvas coordinates.
#pragma once

#include "assets/butterfly/canvas.h"

typedef struct LepidaPaints {
  const LepidaPaint *items;
  int count;
} LepidaPaints;

typedef enum LepidaMarkingKind {
  LEPIDA_MARKING_FILL,      // the inside of the closed spline
  LEPIDA_MARKING_STROKE,    // a line along the open spline
  LEPIDA_MARKING_DOTS,      // one at each knot
  LEPIDA_MARKING_DOT_PAIRS, // two per span, so that knots on the veins put a pair in each cell
  LEPIDA_MARKING_CRESCENTS, // one per span, curved to the right of the spline's direction
} LepidaMarkingKind;

// A group of shapes of one kind, with one paint.
typedef struct LepidaMarking {
  LepidaMarkingKind kind;
  LepidaPaint paint;
  LepidaSplines splines;
  float size_variation; // how far a variant may move each edge; adds to the paint's inset
  float widening;       // adds to the radius of a stroke
  LepidaPaints layers;  // more paints on each shape, whose insets make rings and parallel bands
} LepidaMarking;

typedef struct LepidaMarkings {
  const LepidaMarking *items;
  int count;
} LepidaMarkings;

// Veins and margins are not painted: they are the ground colour that shows between the cells.
typedef struct LepidaWing {
  LepidaSpline outline;
  LepidaPaint ground;
  LepidaSpline cell_area;  // the outline of all the cells together
  LepidaSplines veins;     // strokes that divide that area into cells
  float vein_widening;     // adds to their radius
  float rounding;          // of the cells' corners at the edge of that area
  LepidaPaints cell_fills; // layers of paint on the cells, bottom first
  LepidaMarkings markings; // painted last, clipped to the outline
} LepidaWing;

// The pigment of one side of the living animal, without shading. Its wings have the species'
// outlines, and the same veins on both sides.
typedef struct LepidaSide {
  const LepidaWing *hindwing, *forewing;
  LepidaMarkings body;
  uint32_t hair; // the colour of the hairs near the roots
} LepidaSide;

typedef struct LepidaSpecies {
  const LepidaWing *hindwing, *forewing; // of the flat drawing
  LepidaMarkings body;
  LepidaSide upperside, underside;
  bool is_iridescent; // the blue of its upper side is structural colour
  // The limits of a variant in either direction: hue in degrees, saturation as a fraction.
  float hue_variation, saturation_variation;
} LepidaSpecies;

// Shorthand for the tables of the species. The first two initialise a {pointer, count} struct.
#define ITEMS(array)                                                                               \
  { array, LEPIDA_COUNT(array) }
#define LIST(Type, ...) ITEMS(((const Type[]){__VA_ARGS__}))
#define SPLINE(...) LIST(LepidaKnot, __VA_ARGS__)
#define SPLINES(...) LIST(LepidaSpline, __VA_ARGS__)
#define LAYERS(...) .layers = LIST(LepidaPaint, __VA_ARGS__)
#define KNOTS(...) .splines = SPLINES(SPLINE(__VA_ARGS__)) // of a marking with only one spline
#define GRADIENT(inner, outer, cx, cy, r)                                                          \
  .color = (inner), .outer_color = (outer), .x = (cx), .y = (cy), .radius = (r)

extern const LepidaSpecies lepida_monarch, lepida_blue_morpho, lepida_swallowtail,
    lepida_cabbage_white;

// `index` is an index into `lepida_butterfly_species_names`.
const LepidaSpecies *lepida_butterfly_species(int index);
