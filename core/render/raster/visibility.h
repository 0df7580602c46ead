// The kernels that find the nearest patch at each sample, and the data that passes between them.
#pragma once

#include "render/raster/bins.h"
#include "render/raster/particles.h"
#include "render/raster/shading.h"

// A patch's id is its particle's slot among those that the camera sees, above its index in the LOD.
enum { LEPIDA_PATCH_BITS = 7 };
_Static_assert(LEPIDA_MAX_SPLAT_TRIANGLES <= 1 << LEPIDA_PATCH_BITS, "an id holds any patch");

// The depth of a sample that the camera sees no patch at.
#define LEPIDA_NO_DEPTH INFINITY

// One view's samples, as a plane of rows for each sample of a pixel, with the bottom row first.
// The planes are padded to whole bins, and each row by at least a block.
typedef struct LepidaRasterView {
  int width, height, samples;
  size_t stride, plane_size;
  const vec2s *sample_offsets;
  float *depths;
  uint32_t *ids; // NULL for a shadow map
} LepidaRasterView;

// A patch on screen, in one cache line. Its coordinates u and v each run from 1 to 2 across it, so
// that their exponents tell whether a sample is inside, and their mantissas give the mask's cell.
typedef struct LepidaScreenPatch {
  float u, v; // at the centre of pixel (x, y)
  float u_per_x, v_per_x, u_per_y, v_per_y;
  float depth, depth_per_u, depth_per_v; // from u = v = 0
  float diagonal;                        // the largest sum of u and v
  uint32_t id;
  uint16_t x, y;          // the corner of its bounding box
  uint16_t columns, rows; // the size of that
  uint32_t mask;
  _Alignas(8) const LepidaCutoutMask *masks;
} LepidaScreenPatch;

// A bin's patches are queued by the blocks of 4 by 2 samples that they take, so that the loops over
// the small ones have no branches.
enum { LEPIDA_ANY_BLOCKS, LEPIDA_TWO_BLOCKS, LEPIDA_ONE_BLOCK, LEPIDA_SIZE_CLASSES };

// The patches that one thread has set up for one view, and has yet to draw. A queue's key is
// bin * LEPIDA_SIZE_CLASSES + class. One more, after the last, takes those that are not visible.
typedef struct LepidaPatchQueues {
  LepidaScreenPatch *patches; // queue k starts at k * capacity
  uint32_t *ends;             // of each queue, in `patches`
  uint32_t capacity;          // a power of two, and at least 32
  // Draws a bin's queues and empties them.
  void (*drain)(const struct LepidaPatchQueues *queues, int bin);
  void *context;
  int view;
} LepidaPatchQueues;

// The particles of one item that have one LOD in one view.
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
} LepidaBatchRows;

typedef struct LepidaSetupKernels {
  // Queues the patches that may cover a sample, and drains each bin that fills up.
  void (*set_up)(const LepidaRasterBatch *batch, const LepidaBatchRows *rows,
                 const LepidaRasterView *view, const LepidaPatchQueues *queues);
} LepidaSetupKernels;

typedef struct LepidaFillKernels {
  void (*clear)(const LepidaRasterView *view, int bin, float depth);
  // Draws a bin's queues. Of two patches at one depth the lower id wins, so no order matters.
  void (*fill)(const LepidaRasterView *view, int bin, const LepidaPatchQueues *queues);
} LepidaFillKernels;

LEPIDA_DECLARE_KERNELS(LepidaSetupKernels, lepida_setup_kernels)
LEPIDA_DECLARE_KERNELS(LepidaFillKernels, lepida_fill_kernels)
