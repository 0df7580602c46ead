// The kernels that find the nearest patch at each sample, and the data that passes between them.
#pragma once

#include "render/raster/bins.h"
#include "render/raster/particles.h"
#include "render/raster/shading.h"

// A patch's id is its particle's slot among those that the camera sees, above its index in the LOD.
enum { LEPIDA_PATCH_BITS = 7 };
_Static_assert(LEPIDA_MAX_SPLAT_TRIANGLES <= 1 << LEPIDA_PATCH_BITS, "an id holds any patch");
_Static_assert(LEPIDA_BLOCK << LEPIDA_PATCH_BITS <= 1 << LEPIDA_BIN_INDEX_BITS, "and an entry");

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
  _Alignas(8) const LepidaCutoutMask *mask;
} LepidaScreenPatch;

// Each bin's patches are sorted by the blocks of 4 by 2 samples that they take, so that the loops
// over the small ones have no branches. A key is bin * LEPIDA_SIZE_CLASSES + class. The first
// class is for patches that start in an earlier bin.
enum {
  LEPIDA_CONTINUED,
  LEPIDA_ANY_BLOCKS,
  LEPIDA_TWO_BLOCKS,
  LEPIDA_ONE_BLOCK,
  LEPIDA_SIZE_CLASSES
};

// The patches of one block of particles in one view. The arrays need LEPIDA_SPARE_PATCHES more
// items than can be kept.
enum { LEPIDA_SPARE_PATCHES = 8, LEPIDA_MAX_BINS_PER_PATCH = 9 };
typedef struct LepidaPatchList {
  LepidaScreenPatch *patches;
  uint32_t *entries; // for `lepida_bins_sort`
  uint32_t count, entry_count;
} LepidaPatchList;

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
  // Appends the patches that may cover a sample.
  void (*set_up)(const LepidaRasterBatch *batch, const LepidaBatchRows *rows,
                 const LepidaRasterView *view, LepidaPatchList *list);
} LepidaSetupKernels;

// A list after sorting.
typedef struct LepidaBinnedPatches {
  const LepidaScreenPatch *patches;
  const uint32_t *starts, *indices;
} LepidaBinnedPatches;

typedef struct LepidaFillKernels {
  void (*clear)(float *depths, size_t count, float depth); // `count` is a multiple of 8
  // Draws one bin's patches from each list into one plane. Of two at one depth, the first is kept.
  void (*fill)(const LepidaBinnedPatches *lists, size_t list_count, const LepidaRasterView *view,
               int bin, int sample);
} LepidaFillKernels;

LEPIDA_DECLARE_KERNELS(LepidaSetupKernels, lepida_setup_kernels)
LEPIDA_DECLARE_KERNELS(LepidaFillKernels, lepida_fill_kernels)
