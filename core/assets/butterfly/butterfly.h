// A procedural butterfly texture, so that a scene needs no asset file.
#pragma once

#include "assets/butterfly/surface.h"

// The names that scripts use. Each list ends with NULL.
extern const char *const lepida_butterfly_species_names[];
extern const char *const lepida_butterfly_map_names[];

typedef struct LepidaButterfly {
  int species;  // an index into the names
  int64_t seed; // selects a random variation of the species; 0 is none
  int size;     // pixels on each side, 16 to 4096
  LepidaButterflyMap map;
} LepidaButterfly;

// Paints a butterfly from above on a transparent square: head at the top, body down the middle.
// Maps of numbers are opaque, and follow glTF's conventions.
LepidaTexture *lepida_butterfly_paint(LepidaButterfly butterfly, LepidaError *error);

// Returns a point of a right wing's outline in canvas units, with the seed's variation.
// - `t` runs from 0 to 1 round the closed spline, which starts at the front of the root.
LepidaKnot lepida_butterfly_outline_at(int species, int64_t seed, bool is_forewing, float t);
