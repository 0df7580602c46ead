// A sky's diffuse light as a formula of the normal, which a shader evaluates without a texture.
#pragma once

#include "assets/sky/sky_image.h"

enum { LEPIDA_HARMONICS = 9, LEPIDA_LOBES = 3 };

// Irradiance / pi is the sum of all the terms.
typedef struct LepidaIrradiance {
  vec3s harmonics[LEPIDA_HARMONICS]; // times 1, x, y, z, xy, yz, zx, 3yy - 1 and xx - zz
  struct {
    vec3s direction, color; // the colour times the cosine, where that is positive
  } lobes[LEPIDA_LOBES];
} LepidaIrradiance;

// Returns the spherical harmonics of an image, with no lobes. They suit a sky without bright spots.
LepidaIrradiance lepida_irradiance_project(const LepidaSkyImage *image);

// Adds the lobes that best cancel the harmonics' ringing. The image should be small.
void lepida_irradiance_fit_lobes(LepidaIrradiance *irradiance, const LepidaSkyImage *image);
