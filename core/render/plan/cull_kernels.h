// Frustum culling and LOD selection for one block of particles.
#pragma once

#include "particles/appearance/pose_kernels.h"
#include "render/plan/lod_table.h"
#include "render/plan/view.h"

enum { LEPIDA_CULLED = 255 };

typedef struct LepidaCullKernels {
  // Writes each particle's LOD band, or LEPIDA_CULLED. `radius` bounds a particle of size 1.
  void (*classify)(const LepidaPoses *poses, size_t count, const LepidaView *view, float radius,
                   const LepidaLodTable *table, uint8_t *bands);
  // Sets bits in the flags of the rows whose bands are from `first` to `last`.
  void (*flag_bands)(const uint8_t *bands, size_t count, uint8_t first, uint8_t last, uint8_t bits,
                     uint8_t *flags);
  // Returns how many of a block's bands or flags have a value.
  uint32_t (*count_equal)(const uint8_t *bytes, size_t count, uint8_t value);
  // Lists the rows that have a band, given that there are `matches` of them. It may overwrite the
  // rest of a block's length of `rows`.
  void (*list_band)(const uint8_t bands[LEPIDA_BLOCK], uint8_t band, uint32_t matches,
                    uint32_t *rows);
} LepidaCullKernels;

LEPIDA_DECLARE_KERNELS(LepidaCullKernels, lepida_cull_kernels)
