// Mirrors shaders/include/shadow_pyramid.glsl.
#pragma once

#include "render/raster/shading.h"

// Returns the offset of a level of `cells` cells a side. The smallest level comes first.
static inline size_t lepida_pyramid_level(int cells) {
  return ((size_t)cells * (size_t)cells - 1) / 3;
}

typedef struct LepidaPyramidKernels {
  // Each writes one row of a level: of the finest, and of a level from the one before it.
  void (*reduce_map)(const LepidaShadowDepths *map, int row, float *least);
  void (*reduce_level)(const float *finer, int cells, int row, float *least);
} LepidaPyramidKernels;

LEPIDA_DECLARE_KERNELS(LepidaPyramidKernels, lepida_pyramid_kernels)
