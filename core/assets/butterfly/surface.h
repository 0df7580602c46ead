// The lifelike maps of a butterfly. Each wing's pigment or relief is painted as a pattern of
// moderate resolution, which then colours the membrane and each of the scales that cover it.
#pragma once

#include "assets/butterfly/species.h"

typedef enum LepidaButterflyMap {
  LEPIDA_BUTTERFLY_FLAT, // a clean drawing of the upper side, with its shading painted in
  LEPIDA_BUTTERFLY_COLOR,
  LEPIDA_BUTTERFLY_UNDERSIDE,
  LEPIDA_BUTTERFLY_NORMAL,
  LEPIDA_BUTTERFLY_METALLIC_ROUGHNESS,
  LEPIDA_BUTTERFLY_IRIDESCENCE,
} LepidaButterflyMap;

// Paints any map but the flat drawing.
LepidaTexture *lepida_wing_surface_paint(const LepidaSpecies *species, int64_t seed, int size,
                                         LepidaButterflyMap map, LepidaError *error);
