// How one butterfly differs from the drawing of its species.
#pragma once

#include "assets/butterfly/species.h"
#include "base/random.h"

typedef struct LepidaIndividual {
  bool is_typical; // it is the drawing itself, and all else here is 0
  LepidaKey key;
  LepidaWarp warp;
  float hue;        // in turns
  float saturation; // as a share of the drawing's, to be added to it
  float boldness;   // from -1 to 1: whether its spots run small or large
} LepidaIndividual;

// Seed 0 is the typical individual.
LepidaIndividual lepida_individual_pick(const LepidaSpecies *species, int64_t seed);

// The paint in this individual's colours, with its gradient moved as the wing is.
LepidaPaint lepida_individual_paint(const LepidaIndividual *individual, LepidaPaint paint);

// From -1 to 1: how much larger the spot at this place in the drawing is.
float lepida_individual_spot(const LepidaIndividual *individual, float x, float y);
