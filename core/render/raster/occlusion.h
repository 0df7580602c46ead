// Finds particles that are wholly behind what the camera has drawn, from a coarse copy of its
// depths: Greene et al., "Hierarchical Z-Buffer Visibility", 1993. Such a particle would win no
// sample, so the picture does not depend on which are found.
#pragma once

#include "render/raster/setup.h"

// A byte for each cell of 2 by 2 pixels: the distance of its farthest sample, in steps from
// `nearest`.
typedef struct LepidaOcclusionMap {
  uint8_t *steps;
  size_t stride;
  float nearest, steps_per_unit;
  bool is_perspective;
} LepidaOcclusionMap;

// Returns the number of bytes in a view's map.
static inline size_t lepida_occlusion_map_size(const LepidaRasterView *view) {
  return view->plane_size / 4 + sizeof(uint32_t);
}

// The box of an entry is at its first shape, shifted right by this.
static inline int lepida_box_shift(const LepidaPoseTable *table) {
  return 31 - __builtin_clz(table->patch_count);
}

typedef struct LepidaOcclusionKernels {
  // Brings the cells of one bin up to date.
  void (*update)(const LepidaOcclusionMap *map, const LepidaRasterView *view, int bin);
  // Fills in a batch's boxes.
  void (*measure)(const LepidaRasterBatch *batch);
  // Lists which of up to LEPIDA_BLOCK particles may show, and returns their number. The particles
  // must be readable up to a multiple of 8.
  uint32_t (*list_visible)(const LepidaOcclusionMap *map, const LepidaRasterView *view,
                           const LepidaRasterBatch *batch, const LepidaRasterParticle *particles,
                           uint32_t count, uint32_t *rows);
} LepidaOcclusionKernels;

LEPIDA_DECLARE_KERNELS(LepidaOcclusionKernels, lepida_occlusion_kernels)
