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

LEPIDA_INLINE void fill_vector(const Plane *plane, const LepidaScreenPatch *patch, size_t at,
                               Floats u, Floats v, bool has_ids) {
  const size_t above = at + plane->stride * (ROWS_PER_VECTOR - 1);
  const Floats depth = patch->depth + (u * patch->depth_per_u + v * patch->depth_per_v);
  const Floats old_depth = load_halves(&plane->depths[at], &plane->depths[above]);
  Ints wins = is_inside(u, v, patch->diagonal) & is_in_mask(patch->mask, u, v);
  if (has_ids) {
    const Ints id = ints_of(patch->id);
    const Floats old_id = load_halves(&plane->ids[at], &plane->ids[above]);
    wins &= (depth < old_depth) | ((depth == old_depth) & (id < (Ints)old_id));
    store_halves(&plane->ids[at], &plane->ids[above], select_by_sign(wins, (Floats)id, old_id));
  } else {
    wins &= depth < old_depth;
  }
  store_halves(&plane->depths[at], &plane->depths[above], select_by_sign(wins, depth, old_depth));
}

// The patch is copied, or each store to the plane would load it again.
LEPIDA_INLINE void fill_patch(const Plane *plane, LepidaScreenPatch patch, bool has_ids) {
  // These rows are counted from the patch's first. A block may not cross into the next bin, which
  // is another thread's, so the patch may start a row early.
  const int bin_start = plane->first_row - patch.y;
  const int bin_end = bin_start + LEPIDA_BIN_ROWS;
  const int rows = (LEPIDA_MIN(bin_end, patch.rows) - LEPIDA_MAX(bin_start, 0) + 1) & ~1;
  const int first = LEPIDA_MIN(LEPIDA_MAX(bin_start, 0), bin_end - rows);
  const Floats x = to_floats(lane_indices() & 3) + plane->offset.x;
  const Floats first_u = patch.u + x * patch.u_per_x;
  const Floats first_v = patch.v + x * patch.v_per_x;
  size_t start = (size_t)(patch.y + first) * plane->stride + patch.x;
  for (int row = first; row < first + rows; row += ROWS_PER_VECTOR) {
    const Floats y = to_floats((lane_indices() >> 2) + row) + plane->offset.y;
    Floats u = first_u + y * patch.u_per_y;
    Floats v = first_v + y * patch.v_per_y;
    for (size_t column = 0; column < patch.columns; column += 4) {
      fill_vector(plane, &patch, start + column, u, v, has_ids);
      u += 4 * patch.u_per_x;
      v += 4 * patch.v_per_x;
    }
    start += ROWS_PER_VECTOR * plane->stride;
  }
}

static void fill_patches(Plane plane, const LepidaScreenPatch *patches, size_t count) {
  for (size_t i = 0; i < count; i++) {
    prefetch(&patches[LEPIDA_MIN(i + PATCHES_AHEAD, count)]);
    if (plane.ids) {
      fill_patch(&plane, patches[i], true);
    } else {
      fill_patch(&plane, patches[i], false);
    }
  }
}

// There is no branch on the depths, which no CPU could predict.
static void fill_fragments(float *depths, int32_t *ids, const LepidaFragment *fragment,
                           size_t count) {
  const LepidaFragment *end = fragment + count;
  for (; !ids && fragment < end; fragment++) {
    depths[fragment->place] = LEPIDA_MIN(fragment->depth, depths[fragment->place]);
  }
  for (; fragment < end; fragment++) {
    const LepidaFragment new = *fragment;
    const Quad depth = {new.depth};
    const Quad old_depth = {depths[new.place]};
    const IntQuad id = {new.id};
    const IntQuad old_id = {ids[new.place]};
    const IntQuad wins = (depth < old_depth) | ((depth == old_depth) & (id < old_id));
    depths[new.place] = LEPIDA_MIN(new.depth, old_depth[0]);
    ids[new.place] = ((id & wins) | (old_id & ~wins))[0];
  }
}

// Reading a bin in order takes a small part of the time that missing the cache on each line does.
static void load_bin(const void *samples, size_t count) {
  for (size_t i = 0; i < count; i += SAMPLES_PER_LINE) {
    (void)((const volatile char *)samples)[i * sizeof(float)];
  }
}

static void fill(const LepidaRasterView *view, int bin, const LepidaQueues *queues) {
  const size_t bin_size = LEPIDA_BIN_ROWS * view->stride;
  const size_t first_patch = (size_t)bin * queues->patch_capacity;
  const size_t patches = queues->patch_ends[bin] - first_patch;
  for (int sample = 0; sample < view->samples; sample++) {
    const size_t queue = (size_t)sample * (size_t)lepida_bin_count(view->height) + (size_t)bin;
    const size_t first_fragment = queue * queues->fragment_capacity;
    const size_t fragments = queues->fragment_ends[queue] - first_fragment;
    const size_t start = (size_t)sample * view->plane_size;
    const Plane plane = {view->depths + start, view->ids ? view->ids + start : NULL, view->stride,
                         bin * LEPIDA_BIN_ROWS, view->sample_offsets[sample]};
    if (fragments + 16 * patches > bin_size / SAMPLES_PER_LINE / 4) {
      load_bin(&view->depths[queue * bin_size], bin_size);
      if (view->ids) {
        load_bin(&view->ids[queue * bin_size], bin_size);
      }
    }
    fill_patches(plane, &queues->patches[first_patch], patches);
    fill_fragments(view->depths, view->ids, &queues->fragments[first_fragment], fragments);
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
