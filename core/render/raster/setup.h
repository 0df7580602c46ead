// The kernel that turns particles into queued patches and fragments.
#pragma once

#include "render/raster/particles.h"
#include "render/raster/queues.h"

// A patch's id is its particle's slot among those that the camera sees, above its index in the LOD.
enum { LEPIDA_PATCH_BITS = 7 };
_Static_assert(LEPIDA_MAX_SPLAT_TRIANGLES <= 1 << LEPIDA_PATCH_BITS, "an id holds any patch");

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
  uint32_t first_slot; // in the camera's view
} LepidaRasterBatch;

// Those of them that are in one block.
typedef struct LepidaBatchRows {
  const LepidaRasterParticle *particles; // of the whole block
  // Both go on with valid numbers up to a multiple of 8.
  const uint32_t *rows, *first_shapes;
  uint32_t count, first_slot;
  LepidaRasterParticle *kept; // gets copies of them, for shading; NULL in a shadow map
} LepidaBatchRows;

typedef struct LepidaSetupKernels {
  void (*set_up)(const LepidaRasterBatch *batch, const LepidaBatchRows *rows,
                 const LepidaRasterView *view, const LepidaQueues *queues);
} LepidaSetupKernels;

LEPIDA_DECLARE_KERNELS(LepidaSetupKernels, lepida_setup_kernels)
