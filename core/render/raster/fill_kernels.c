// Draws a bin's queues. A block of 4 by 2 samples is tested against a patch's edges, cutout mask
// and depth at once: Pineda, "A Parallel Algorithm for Polygon Rasterization", 1988.
#include "render/raster/coverage.h"

enum { ROWS_PER_VECTOR = LEPIDA_LANES / 4, SAMPLES_PER_LINE = 16, PATCHES_AHEAD = 4 };

typedef struct Plane {
  float *depths;
  int32_t *ids;
  size_t stride;
  int first_row; // of the bin
  vec2s offset;  // of the sample, from a pixel's centre
} Plane;

// Keeps the nearer of the old and the new at each sample whose sign is set in `is_covered`.
LEPIDA_INLINE void write_vector(const Plane *plane, size_t at, Ints is_covered, Floats depth,
                                Ints id, bool has_ids) {
  const size_t above = at + plane->stride * (ROWS_PER_VECTOR - 1);
  const Floats old_depth = load_halves(&plane->depths[at], &plane->depths[above]);
  Ints wins = is_covered;
  if (has_ids) {
    const Floats old_id = load_halves(&plane->ids[at], &plane->ids[above]);
    wins &= (depth < old_depth) | ((depth == old_depth) & (id < (Ints)old_id));
    store_halves(&plane->ids[at], &plane->ids[above], select_by_sign(wins, (Floats)id, old_id));
  } else {
    wins &= depth < old_depth;
  }
  store_halves(&plane->depths[at], &plane->depths[above], select_by_sign(wins, depth, old_depth));
}

// The patch is copied, or each store to the plane would load it again.
LEPIDA_INLINE void fill_patch(const Plane *plane, LepidaScreenPatch patch, bool has_ids,
                              bool is_triangle) {
  // These rows are counted from the patch's first. A block may not cross into the next bin, which
  // is another thread's, so the patch may start a row early.
  const int bin_start = plane->first_row - patch.y;
  const int bin_end = bin_start + LEPIDA_BIN_ROWS;
  const int rows = (LEPIDA_MIN(bin_end, patch.rows) - LEPIDA_MAX(bin_start, 0) + 1) & ~1;
  const int first = LEPIDA_MIN(LEPIDA_MAX(bin_start, 0), bin_end - rows);
  const Floats x = to_floats(lane_indices() & 3) + plane->offset.x;
  const Floats first_u = patch.u + x * patch.u_per_x;
  const Floats first_v = patch.v + x * patch.v_per_x;
  const float depth_step =
      4 * (patch.u_per_x * patch.depth_per_u + patch.v_per_x * patch.depth_per_v);
  const LepidaCutoutMask mask = *patch.mask;
  size_t start = (size_t)(patch.y + first) * plane->stride + patch.x;
  for (int row = first; row < first + rows; row += ROWS_PER_VECTOR) {
    const Floats y = to_floats((lane_indices() >> 2) + row) + plane->offset.y;
    Floats u = first_u + y * patch.u_per_y;
    Floats v = first_v + y * patch.v_per_y;
    Floats depth = patch.depth + (u * patch.depth_per_u + v * patch.depth_per_v);
    size_t at = start;
    do {
      Ints is_covered = is_inside(u, v) & is_in_mask(&mask, u, v);
      if (is_triangle) {
        is_covered &= u + v <= 3;
      }
      write_vector(plane, at, is_covered, depth, ints_of(patch.id), has_ids);
      u += 4 * patch.u_per_x;
      v += 4 * patch.v_per_x;
      depth += depth_step;
      at += 4;
    } while (at < start + patch.columns);
    start += ROWS_PER_VECTOR * plane->stride;
  }
}

LEPIDA_INLINE void fill_patches(Plane plane, const LepidaScreenPatch *patches, size_t count,
                                bool has_ids) {
  for (size_t i = 0; i < count; i++) {
    prefetch(&patches[LEPIDA_MIN(i + PATCHES_AHEAD, count)]);
    if (patches[i].is_triangle) {
      fill_patch(&plane, patches[i], has_ids, true);
    } else {
      fill_patch(&plane, patches[i], has_ids, false);
    }
  }
}

LEPIDA_INLINE void fill_stamps(Plane plane, const char *stamps, size_t count, bool has_ids) {
  const size_t size = lepida_stamp_size(has_ids);
  const size_t bin_start = (size_t)plane.first_row * plane.stride;
  for (const char *next = stamps; next < stamps + count * size; next += size) {
    const LepidaStamp *stamp = (const LepidaStamp *)next;
    const uint32_t place = stamp->place;
    const Floats first_row = stamp->depth + to_floats(lane_indices() & 3) * stamp->depth_per_x;
    const float depth_per_y = stamp->depth_per_y;
    const Ints id = ints_of(has_ids ? stamp->id : 0);
    prefetch(next + 512);
    for (int row = 0; row < LEPIDA_STAMP_ROWS; row += ROWS_PER_VECTOR) {
      const Ints bit = ints_of(1) << (lane_indices() + 4 * row);
      write_vector(&plane, bin_start + (place >> LEPIDA_STAMP_BITS) + (size_t)row * plane.stride,
                   (bit & (int32_t)place) == bit,
                   first_row + to_floats((lane_indices() >> 2) + row) * depth_per_y, id, has_ids);
    }
  }
}

static void fill_silhouettes(Plane plane, const LepidaSilhouette *silhouette, size_t count) {
  float *bin = &plane.depths[(size_t)plane.first_row * plane.stride];
  for (const LepidaSilhouette *end = silhouette + count; silhouette < end; silhouette++) {
    float *row =
        &bin[silhouette->depth_and_row % LEPIDA_BIN_ROWS * plane.stride + silhouette->column];
    int32_t first_word; // its low half is the bits
    memcpy(&first_word, silhouette, sizeof first_word);
    const Ints bits = ints_of(first_word);
    const Ints depth = ints_of((int32_t)silhouette->depth_and_row);
    prefetch(silhouette + 64);
#pragma GCC unroll 4
    for (int i = 0; i < LEPIDA_SILHOUETTE_SIDE; i += ROWS_PER_VECTOR) {
      // The texels that it misses get NaN, which leaves the old depth.
      const Ints misses = (bits & ints_of(1) << (lane_indices() + 4 * i)) == 0;
      float *above = row + (ROWS_PER_VECTOR - 1) * plane.stride;
      store_halves(row, above, min_floats((Floats)(depth | misses), load_halves(row, above)));
      row += ROWS_PER_VECTOR * plane.stride;
    }
  }
}

// Reading a bin in order takes a small part of the time that missing the cache on each line does.
static void load_bin(const void *samples, size_t count) {
  for (size_t i = 0; i < count; i += SAMPLES_PER_LINE) {
    (void)((const volatile char *)samples)[i * sizeof(float)];
  }
}

// Returns the first item of a queue, and their number.
static const char *read_queue(const LepidaBinQueues *queues, size_t queue, size_t item_size,
                              size_t *count) {
  const size_t first = queue * queues->capacity;
  *count = queues->ends[queue] - first;
  return &queues->items[first * item_size];
}

static void fill(const LepidaRasterView *view, int bin, const LepidaQueues *queues) {
  const size_t bin_size = LEPIDA_BIN_ROWS * view->stride;
  size_t patch_count;
  size_t silhouette_count;
  const LepidaScreenPatch *patches = (const LepidaScreenPatch *)read_queue(
      &queues->patches, (size_t)bin, sizeof *patches, &patch_count);
  const LepidaSilhouette *silhouettes = (const LepidaSilhouette *)read_queue(
      &queues->silhouettes, (size_t)bin, sizeof *silhouettes, &silhouette_count);
  for (int sample = 0; sample < view->samples; sample++) {
    const size_t queue = (size_t)sample * (size_t)lepida_bin_count(view->height) + (size_t)bin;
    size_t stamp_count;
    const char *stamps =
        read_queue(&queues->stamps, queue, lepida_stamp_size(view->ids), &stamp_count);
    const size_t start = (size_t)sample * view->plane_size;
    const Plane plane = {view->depths + start, view->ids ? view->ids + start : NULL, view->stride,
                         bin * LEPIDA_BIN_ROWS, view->sample_offsets[sample]};
    const size_t rows = 2 * stamp_count + 4 * silhouette_count + 8 * patch_count;
    if (rows > bin_size / SAMPLES_PER_LINE / 4) {
      load_bin(&view->depths[queue * bin_size], bin_size);
      if (view->ids) {
        load_bin(&view->ids[queue * bin_size], bin_size);
      }
    }
    if (view->ids) {
      fill_patches(plane, patches, patch_count, true);
      fill_stamps(plane, stamps, stamp_count, true);
    } else {
      fill_patches(plane, patches, patch_count, false);
      fill_stamps(plane, stamps, stamp_count, false);
      fill_silhouettes(plane, silhouettes, silhouette_count);
    }
  }
}

static void clear(const LepidaRasterView *view, int bin, float depth) {
  const size_t count = LEPIDA_BIN_ROWS * view->stride;
  for (size_t sample = 0; sample < (size_t)view->samples; sample++) {
    float *depths = &view->depths[sample * view->plane_size + (size_t)bin * count];
    for (size_t i = 0; i < count; i += LEPIDA_LANES) {
      store_floats(&depths[i], floats_of(depth));
    }
  }
}

const LepidaFillKernels LEPIDA_KERNELS(lepida_fill_kernels) = {clear, fill};
