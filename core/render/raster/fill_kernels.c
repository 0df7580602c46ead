// Tests blocks of 4 by 2 samples against a patch's edges, cutout mask and depth, all at once:
// Pineda, "A Parallel Algorithm for Polygon Rasterization", 1988.
#include "render/raster/quads.h"
#include "render/raster/visibility.h"

enum { ROWS_PER_VECTOR = LEPIDA_LANES / 4, PREFETCH_DISTANCE = 8 };

typedef struct Plane {
  float *depths;
  uint32_t *ids;
  size_t stride;
  int first_row;    // of the bin
  Floats x, y;      // of each lane's sample, from the centre of the block's first pixel
  Ints row_of_lane; // 0 or 1
} Plane;

// Returns a sign bit for each sample that is inside the patch and not cut out.
LEPIDA_INLINE Ints coverage(const LepidaScreenPatch *patch, Floats u, Floats v) {
  const Words one = (Words)floats_of(1);
  const Words outside = (((Words)u ^ one) | ((Words)v ^ one)) >> 23;
  // The top four bits of a mantissa are the cell.
  const Ints word_index = (Ints)((Words)v >> 20);
#if LEPIDA_LANES == 8
  const Ints word = __builtin_ia32_permvarsi256(load_ints(&patch->masks[patch->mask]), word_index);
#else
  const Ints word = gather_ints(&patch->masks[patch->mask], word_index & 7);
#endif
  const Words bit = ((Words)v >> 15 & 16) | ((Words)u >> 19 & 15);
  return (Ints)((Words)word << (bit ^ 31)) & (outside == 0) & (u + v <= patch->diagonal);
}

// Unlike `select_floats`, it looks only at the sign of the mask.
LEPIDA_INLINE void replace(void *row, size_t stride, Floats old, Ints mask, Floats values) {
  const Floats result = select_floats(LEPIDA_LANES == 8 ? mask : mask >> 31, values, old);
  store_halves(row, (float *)row + stride, result);
}

LEPIDA_INLINE void fill_vector(const Plane *plane, const LepidaScreenPatch *patch, size_t at,
                               Floats u, Floats v, bool has_ids) {
  const size_t stride = plane->stride * (ROWS_PER_VECTOR - 1);
  const Floats depth = patch->depth + (u * patch->depth_per_u + v * patch->depth_per_v);
  const Floats old_depth = load_halves(&plane->depths[at], &plane->depths[at + stride]);
  if (!has_ids) {
    replace(&plane->depths[at], stride, old_depth, coverage(patch, u, v),
            min_floats(depth, old_depth));
    return;
  }
  const Ints id = ints_of((int32_t)patch->id);
  const Floats old_id = load_halves(&plane->ids[at], &plane->ids[at + stride]);
  const Ints is_nearer = (depth < old_depth) | ((depth == old_depth) & (id < (Ints)old_id));
  const Ints wins = coverage(patch, u, v) & is_nearer;
  replace(&plane->depths[at], stride, old_depth, wins, depth);
  replace(&plane->ids[at], stride, old_id, wins, (Floats)id);
}

// `first_row` is counted from the patch's own, and `rows` is even.
LEPIDA_INLINE void fill_window(const Plane *plane, const LepidaScreenPatch *stored, int first_row,
                               int rows, int columns, bool has_ids) {
  const LepidaScreenPatch patch = *stored; // or each store to the plane would reload it
  const Floats first_u = patch.u + plane->x * patch.u_per_x;
  const Floats first_v = patch.v + plane->x * patch.v_per_x;
  size_t start = (size_t)(patch.y + first_row) * plane->stride + patch.x;
  for (int row = first_row; row < first_row + rows; row += ROWS_PER_VECTOR) {
    const Floats y = to_floats(plane->row_of_lane + row) + plane->y;
    Floats u = first_u + y * patch.u_per_y;
    Floats v = first_v + y * patch.v_per_y;
    for (int column = 0; column < columns; column += 4) {
      fill_vector(plane, &patch, start + (size_t)column, u, v, has_ids);
      u += 4 * patch.u_per_x;
      v += 4 * patch.v_per_x;
    }
    start += ROWS_PER_VECTOR * plane->stride;
  }
}

// A block may not cross into the next bin, which is another thread's, so it starts a row early.
LEPIDA_INLINE void fill_any(const Plane *plane, const LepidaScreenPatch *patch, bool has_ids) {
  const int bin_start = plane->first_row - patch->y;
  const int bin_end = bin_start + LEPIDA_BIN_ROWS;
  const int first = LEPIDA_MAX(bin_start, 0);
  const int rows = (LEPIDA_MIN(bin_end, patch->rows) - first + 1) & ~1;
  fill_window(plane, patch, LEPIDA_MIN(first, bin_end - rows), rows, patch->columns, has_ids);
}

LEPIDA_INLINE void fill_queue(const Plane *plane, const LepidaPatchQueues *queues, int bin,
                              int size_class, bool has_ids) {
  const uint32_t key = (uint32_t)(bin * LEPIDA_SIZE_CLASSES + size_class);
  const LepidaScreenPatch *patch = &queues->patches[key * queues->capacity];
  for (const LepidaScreenPatch *end = &queues->patches[queues->ends[key]]; patch < end; patch++) {
    __builtin_prefetch(patch + PREFETCH_DISTANCE);
    if (size_class == LEPIDA_ANY_BLOCKS) {
      fill_any(plane, patch, has_ids);
    } else {
      fill_window(plane, patch, 0, size_class == LEPIDA_TWO_BLOCKS ? 4 : 2, 4, has_ids);
    }
  }
}

// The constant arguments give each loop its own code.
LEPIDA_INLINE void fill_queues(const Plane *plane, const LepidaPatchQueues *queues, int bin,
                               bool has_ids) {
  fill_queue(plane, queues, bin, LEPIDA_ANY_BLOCKS, has_ids);
  fill_queue(plane, queues, bin, LEPIDA_TWO_BLOCKS, has_ids);
  fill_queue(plane, queues, bin, LEPIDA_ONE_BLOCK, has_ids);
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

static void fill(const LepidaRasterView *view, int bin, const LepidaPatchQueues *queues) {
  for (int sample = 0; sample < view->samples; sample++) {
    const size_t offset = (size_t)sample * view->plane_size;
    const Plane plane = {
        .depths = view->depths + offset,
        .ids = view->ids ? view->ids + offset : NULL,
        .stride = view->stride,
        .first_row = bin * LEPIDA_BIN_ROWS,
        .x = to_floats(lane_indices() & 3) + view->sample_offsets[sample].x,
        .y = floats_of(view->sample_offsets[sample].y),
        .row_of_lane = lane_indices() >> 2,
    };
    if (plane.ids) {
      fill_queues(&plane, queues, bin, true);
    } else {
      fill_queues(&plane, queues, bin, false);
    }
  }
}

const LepidaFillKernels LEPIDA_KERNELS(lepida_fill_kernels) = {clear, fill};
