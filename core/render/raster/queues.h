// What one thread has set up for one view and has yet to draw, sorted by bin. A bin is a band of
// rows whose samples fit the cache: "sort-middle" in Molnar et al., "A Sorting Classification of
// Parallel Rendering", 1994. Of two patches at one depth the lower id wins, so no order matters.
#pragma once

#include "render/raster/bins.h"
#include "render/raster/shading.h"

// One view's samples, as a plane of rows for each sample of a pixel, with the bottom row first.
// The planes are padded to whole bins, and each row by at least three samples.
typedef struct LepidaRasterView {
  int width, height, samples;
  size_t stride, plane_size;
  const vec2s *sample_offsets;
  float *depths;
  int32_t *ids; // NULL for a shadow map
} LepidaRasterView;

// A patch on screen, in one cache line. Its coordinates u and v each run from 1 to 2 across it, so
// that their exponents tell whether a sample is inside, and their mantissas give the mask's cell.
typedef struct LepidaScreenPatch {
  float u, v; // at the centre of pixel (x, y)
  float u_per_x, v_per_x, u_per_y, v_per_y;
  float depth, depth_per_u, depth_per_v; // from u = v = 0
  float diagonal;                        // the largest sum of u and v
  int32_t id;
  uint16_t x, y;          // the corner of its bounding box
  uint16_t columns, rows; // the size of that
  _Alignas(8) const LepidaCutoutMask *mask;
} LepidaScreenPatch;

// One sample that a patch covers. A tiny patch is queued as these, which take far less memory.
typedef struct LepidaFragment {
  uint32_t place; // in the view's planes
  float depth;
  int32_t id;
} LepidaFragment;

// There is a queue of patches for each bin, and one of fragments for each bin of each plane. Queue
// k starts at k * capacity, and a capacity is a power of two.
typedef struct LepidaQueues {
  LepidaScreenPatch *patches;
  LepidaFragment *fragments;
  uint32_t *patch_ends, *fragment_ends;
  uint32_t patch_capacity, fragment_capacity;
  // Draws a bin's queues, and empties them.
  void (*drain)(const struct LepidaQueues *queues, int bin);
  void *context;
  int view;
} LepidaQueues;

// Samples that were tested against tiny patches, and a bit for each that is covered.
enum { LEPIDA_MAX_TESTED = 832 };
typedef struct LepidaTestedSamples {
  _Alignas(32) uint32_t places[LEPIDA_MAX_TESTED];
  float depths[LEPIDA_MAX_TESTED];
  int32_t ids[LEPIDA_MAX_TESTED];
  uint8_t covered[LEPIDA_MAX_TESTED / 8];
  size_t count;
} LepidaTestedSamples;

// Each of these drains a queue that it fills. The second empties `tested`.
void lepida_queue_patch(const LepidaQueues *queues, const LepidaScreenPatch *patch);
void lepida_queue_fragments(const LepidaQueues *queues, const LepidaRasterView *view,
                            LepidaTestedSamples *tested);

void lepida_queues_empty(const LepidaQueues *queues, const LepidaRasterView *view, int bin);

typedef struct LepidaFillKernels {
  void (*clear)(const LepidaRasterView *view, int bin, float depth);
  void (*fill)(const LepidaRasterView *view, int bin, const LepidaQueues *queues);
} LepidaFillKernels;

LEPIDA_DECLARE_KERNELS(LepidaFillKernels, lepida_fill_kernels)
