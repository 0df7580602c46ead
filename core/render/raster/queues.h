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
  int32_t is_triangle;                   // then the sum of u and v is at most 3
  int32_t id;
  uint16_t x, y;          // the corner of its bounding box
  uint16_t columns, rows; // the size of that
  _Alignas(8) const LepidaCutoutMask *mask;
} LepidaScreenPatch;

// The samples that a small patch covers in a block of 4 by 2, which lies within one bin. The
// block's corner is (place >> 8) samples into the bin, and bit 4 * row + column is set for each of
// them.
typedef struct LepidaStamp {
  uint32_t place;
  float depth, depth_per_x, depth_per_y; // at the corner
  int32_t id;                            // left out in a shadow map
} LepidaStamp;

enum { LEPIDA_STAMP_COLUMNS = 4, LEPIDA_STAMP_ROWS = 2, LEPIDA_STAMP_BITS = 8 };

static inline size_t lepida_stamp_size(bool has_id) {
  return has_id ? sizeof(LepidaStamp) : offsetof(LepidaStamp, id);
}

// The texels that a whole particle covers in a block of 4 by 4 of a shadow map, within one bin.
// They have one depth, whose lowest bits are the block's row in the bin.
typedef struct LepidaSilhouette {
  uint16_t bits, column;
  uint32_t depth_and_row;
} LepidaSilhouette;

enum { LEPIDA_SILHOUETTE_SIDE = 4 };

// A queue for each bin, or for each bin of each plane. Queue k starts at item k * capacity.
typedef struct LepidaBinQueues {
  char *items;
  uint32_t *ends;
  uint32_t capacity; // a power of two
} LepidaBinQueues;

typedef struct LepidaQueues {
  LepidaBinQueues patches, stamps, silhouettes; // only the stamps are by plane
  // Draws a bin's queues, and empties them.
  void (*drain)(const struct LepidaQueues *queues, int bin);
  void *context;
  int view;
} LepidaQueues;

// Returns the bytes that a view's queues take, in whole cache lines. `capacity` is in patches.
size_t lepida_queues_size(const LepidaRasterView *view, uint32_t capacity);
// Returns empty queues in that much memory, which must start a cache line.
LepidaQueues lepida_queues_place(const LepidaRasterView *view, uint32_t capacity, char *memory);

void lepida_queues_empty(const LepidaQueues *queues, const LepidaRasterView *view, int bin);

// Stamps or silhouettes on their way to the queues, and a bit for each that covers a sample. None
// covers a sample above the view's bins, but a stamp may still reach into the next bin.
enum { LEPIDA_MAX_PENDING = 128 };
typedef struct LepidaPending {
  union {
    _Alignas(32) char stamps[LEPIDA_MAX_PENDING][offsetof(LepidaStamp, id)];
    LepidaSilhouette silhouettes[LEPIDA_MAX_PENDING];
  };
  int32_t ids[LEPIDA_MAX_PENDING]; // of the stamps
  uint32_t queues[LEPIDA_MAX_PENDING];
  uint8_t covers[LEPIDA_MAX_PENDING / 8];
  size_t count;
} LepidaPending;

// Each of these drains a queue that it fills, and empties `pending`.
void lepida_queue_patch(const LepidaQueues *queues, const LepidaScreenPatch *patch);
void lepida_queue_stamps(const LepidaQueues *queues, const LepidaRasterView *view,
                         LepidaPending *pending);
void lepida_queue_silhouettes(const LepidaQueues *queues, LepidaPending *pending);

typedef struct LepidaFillKernels {
  void (*clear)(const LepidaRasterView *view, int bin, float depth);
  void (*fill)(const LepidaRasterView *view, int bin, const LepidaQueues *queues);
} LepidaFillKernels;

LEPIDA_DECLARE_KERNELS(LepidaFillKernels, lepida_fill_kernels)
