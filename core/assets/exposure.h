// The mean of several pictures, as a camera's film would take it: of light, weighted by alpha.
#pragma once

#include "assets/texture.h"

// `sums` has a float for each byte of the picture, and starts zeroed.
void lepida_exposure_add(float *sums, const LepidaTexture *picture);

// Fills in a new picture of the same size.
void lepida_exposure_develop(const float *sums, int count, LepidaTexture *picture);
