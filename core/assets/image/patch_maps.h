// Small maps of what a material's maps average to around each point. A small particle is lit once
// for each patch, with one nearest texel of these: see shaders/include/small_particle.glsl.
#pragma once

#include "assets/image/data_maps.h"

// That file has the same numbers.
enum { LEPIDA_PATCH_SIZE = 128 };
enum {
  LEPIDA_PATCH_COLOR,   // the square root of the colour, and the area that is metal
  LEPIDA_PATCH_SURFACE, // as `lepida_surface_mipmaps`
  LEPIDA_PATCH_NORMAL,  // as `lepida_normal_mipmaps`
  LEPIDA_PATCH_KINDS,
};

// Builds one mip chain of each kind. Below level 0, a texel is the mean over 4x4 of its level.
// - `outline` is NULL, or an image whose alpha says which texels count.
// - Bright texels count more for the surface, as they reflect more of the light.
// - The caller frees the results, even after a failure.
bool lepida_patch_mipmaps(const LepidaSurfaceMaps *maps, const LepidaTexture *outline,
                          bool decodes_srgb, LepidaMipmaps mipmaps[LEPIDA_PATCH_KINDS],
                          LepidaError *error);
