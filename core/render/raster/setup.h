// The kernel that turns particles into queued patches and fragments.
#pragma once

#include "render/raster/particles.h"
#include "render/raster/queues.h"

// The depth of a sample at which the camera sees no patch.
#define LEPIDA_NO_DEPTH INFINITY

// The particles of one item that have one LOD band in one view.
typedef struct LepidaRasterBatch {
  const LepidaDrawItem *item;
  const LepidaShading *shading;
  const LepidaPoseTables *tables;
  const LepidaPoseTable *table;
  const LepidaCutoutMasks *cutout;
  int view, band;
  LepidaProjection projection;
  // Only for the camera. A particle's slot is its index among those that are kept. The id of patch
  // p of the batch's particle n is first_id + (n << patch_bits) + p.
  uint32_t first_slot, first_id;
  int patch_bits;
} LepidaRasterBatch;

// Those of them that are in one block.
typedef struct LepidaBatchRows {
  const LepidaRasterParticle *particles; // of the whole block
  // Both go on with valid numbers up to a multiple of 8.
  const uint32_t *rows, *first_shapes;
  uint32_t count, first;      // in the batch
  LepidaRasterParticle *kept; // gets copies of them, for shading; NULL in a shadow map
} LepidaBatchRows;

typedef struct LepidaSetupKernels {
  void (*set_up)(const LepidaRasterBatch *batch, const LepidaBatchRows *rows,
                 const LepidaRasterView *view, const LepidaQueues *queues);
} LepidaSetupKernels;

LEPIDA_DECLARE_KERNELS(LepidaSetupKernels, lepida_setup_kernels)
