// Lists the samples of a bin that show a patch, and finds their light, with a lane for each sample.
// A bin is walked in square tiles, so that a patch's samples are listed together. Only
// `*_kernels.c` files include this.
#pragma once

#include "render/raster/pixel_formats.h"
#include "render/raster/projection.h"
#include "render/raster/resolve.h"

enum { MAX_SAMPLES = 4096, HASH_BITS = 11, TEXELS_AHEAD = 256 };

// The samples that are waiting for their colours.
typedef struct Samples {
  const LepidaResolve *resolve;
  DepthConversion to_window;
  uint32_t count, surface_count;
  uint32_t columns[LEPIDA_TILE_SIZE]; // of the row that is being listed
  int32_t places[MAX_SAMPLES + 8];    // of their pixels
  uint32_t surface_indices[MAX_SAMPLES + 8], texels[MAX_SAMPLES + 8];
  float x[MAX_SAMPLES + 8], y[MAX_SAMPLES + 8];
  uint32_t ids[LEPIDA_MAX_SURFACES + 1];
  uint16_t
      last_surfaces[1 << HASH_BITS]; // by the hash of an id; after a collision, it gets another
  LepidaSurface surfaces[LEPIDA_MAX_SURFACES];
} Samples;

LEPIDA_INLINE void begin_samples(Samples *samples, const LepidaResolve *resolve) {
  samples->resolve = resolve;
  samples->to_window = depth_conversion(&resolve->frame->camera);
  samples->count = samples->surface_count = 0;
  memset(samples->columns, 0, sizeof samples->columns);
  memset(samples->ids, 0, sizeof samples->ids);
  memset(samples->last_surfaces, 0, sizeof samples->last_surfaces);
}

// Returns an index into the view's planes.
LEPIDA_INLINE size_t row_start(const LepidaRasterView *view, int x, int y, int sample) {
  return (size_t)sample * view->plane_size + (size_t)y * view->stride + (size_t)x;
}

LEPIDA_INLINE bool has_room_for_row(const Samples *samples) {
  return samples->count <= MAX_SAMPLES - LEPIDA_TILE_SIZE &&
         samples->surface_count <= LEPIDA_MAX_SURFACES - LEPIDA_TILE_SIZE;
}

// A list that filled up within a tile would have some patches shaded twice.
LEPIDA_INLINE bool has_room_for_tile(const Samples *samples) {
  return samples->count <= MAX_SAMPLES / 2 && samples->surface_count <= LEPIDA_MAX_SURFACES / 3;
}

// A tile's rows are too far apart for the CPU to foresee, so each asks for that of the next tile.
// Rows need not start at a cache line, so it takes the last word of each line's length.
LEPIDA_INLINE void prefetch_next_tile(const void *row, int columns_left, int words_per_pixel) {
  const int end = LEPIDA_MIN(2 * LEPIDA_TILE_SIZE, columns_left) * words_per_pixel;
  for (int word = LEPIDA_TILE_SIZE * words_per_pixel + 15; word < end; word += 16) {
    prefetch((const uint32_t *)row + word);
  }
}

// Lists one sample of the pixels from (x, y) on that have a bit in `covered`. Their places are from
// `place` on, and `step` apart.
LEPIDA_INLINE void list_row(Samples *samples, int x, int y, int sample, uint32_t covered,
                            size_t place, int step) {
  const LepidaRasterView *view = samples->resolve->view;
  const size_t start = row_start(view, x, y, sample);
  const vec2s position = {{(float)x + 0.5F + view->sample_offsets[sample].x,
                           (float)y + 0.5F + view->sample_offsets[sample].y}};
  prefetch_next_tile(&view->depths[start], view->width - x, 1);
  prefetch_next_tile(&view->ids[start], view->width - x, 1);
  const int32_t *ids = &view->ids[start];
  const uint32_t first = samples->count;
  uint32_t *columns = samples->columns;
  const uint32_t count = covered ? list_bits(columns, 0, covered, LEPIDA_TILE_SIZE) : 0;
  uint32_t surface_count = samples->surface_count;
  for (uint32_t i = 0; i < count; i++) {
    const uint32_t id = (uint32_t)ids[columns[i]];
    uint16_t *last = &samples->last_surfaces[id * 0x9e3779b1U >> (32 - HASH_BITS)];
    const uint32_t guess = *last;
    // Whether a patch is new cannot be predicted, so this has no branch.
    const uint32_t is_new = (guess >= surface_count) | (samples->ids[guess] != id);
    const uint32_t index = guess ^ ((guess ^ surface_count) & -is_new);
    samples->ids[surface_count] = id;
    *last = (uint16_t)index;
    surface_count += is_new;
    samples->surface_indices[first + i] = index;
  }
  for (uint32_t i = 0; i < count; i += LEPIDA_LANES) {
    const Ints column = load_ints(&columns[i]);
    store_ints(&samples->places[first + i], (int32_t)place + column * step);
    store_floats(&samples->x[first + i], position.x + to_floats(column));
    store_floats(&samples->y[first + i], floats_of(position.y));
  }
  samples->count = first + count;
  samples->surface_count = surface_count;
}

LEPIDA_INLINE Floats wrap(Floats coordinate, Floats size, Floats period) {
  const Floats whole = to_floats(to_ints(coordinate / period));
  Floats wrapped = coordinate - whole * period;
  wrapped += select_floats(wrapped < 0, period, floats_of(0));
  wrapped = select_floats(wrapped < size, wrapped, period - wrapped);
  return min_floats(max_floats(wrapped, floats_of(0)), size - 0.5F);
}

LEPIDA_INLINE void find_texels(const Samples *samples, size_t at, const uint32_t **addresses) {
  const Addresses surfaces =
      addresses_at(samples->surfaces, sizeof *samples->surfaces, &samples->surface_indices[at]);
  const Quads center = gather_quads(&surfaces, offsetof(LepidaSurface, x));
  const Quads steps = gather_quads(&surfaces, offsetof(LepidaSurface, u_per_x));
  const Quads limits = gather_quads(&surfaces, offsetof(LepidaSurface, least_u));
  const Quads sizes = gather_quads(&surfaces, offsetof(LepidaSurface, width));
  const Floats x = load_floats(&samples->x[at]) - center.x;
  const Floats y = load_floats(&samples->y[at]) - center.y;
  Floats u = min_floats(max_floats(center.z + x * steps.x + y * steps.z, limits.x), limits.z);
  Floats v = min_floats(max_floats(center.w + x * steps.y + y * steps.w, limits.y), limits.w);
  if (samples->resolve->wraps) {
    u = wrap(u, sizes.x, sizes.z);
    v = wrap(v, sizes.y, sizes.w);
  }
  const Ints indices = to_ints(v) * to_ints(sizes.x) + to_ints(u);
#pragma GCC unroll 8
  for (int lane = 0; lane < LEPIDA_LANES; lane++) {
    addresses[lane] = &((const LepidaSurface *)surfaces.of[lane])->texels[indices[lane]];
    prefetch(addresses[lane]);
  }
}

// Shades the listed patches, and reads the samples' texels. Spare lanes repeat the last sample.
LEPIDA_INLINE void shade_surfaces(Samples *samples) {
  const LepidaResolve *resolve = samples->resolve;
  lepida_surface_kernels(lepida_workers_simd(resolve->frame->setup.workers))
      ->shade(resolve, samples->ids, samples->surface_count, samples->surfaces);
  for (size_t i = samples->count; i % LEPIDA_LANES != 0; i++) {
    samples->places[i] = samples->places[i - 1];
    samples->surface_indices[i] = samples->surface_indices[i - 1];
    samples->x[i] = samples->x[i - 1];
    samples->y[i] = samples->y[i - 1];
  }
  // Most texels are not in the cache, so each is asked for well before it is read.
  const uint32_t *addresses[TEXELS_AHEAD];
  for (size_t first = 0; first < samples->count; first += TEXELS_AHEAD) {
    size_t count = 0;
    for (; count < TEXELS_AHEAD && first + count < samples->count; count += LEPIDA_LANES) {
      find_texels(samples, first + count, &addresses[count]);
    }
    for (size_t i = 0; i < count; i++) {
      samples->texels[first + i] = *addresses[i];
    }
  }
}

LEPIDA_INLINE Vectors light_of(const Samples *samples, const Addresses *surfaces, size_t at) {
  const Quads factor = gather_quads(surfaces, offsetof(LepidaSurface, factor));
  const Quads added = gather_quads(surfaces, offsetof(LepidaSurface, added));
  const Ints texels = load_ints(&samples->texels[at]);
  Vectors color = {to_floats(texels & 255), to_floats(texels >> 8 & 255),
                   to_floats(texels >> 16 & 255)};
  if (samples->resolve->frame->lighting.is_linear) {
    color = multiply_vectors(color, color);
  }
  Vectors tint = vectors_of(factor);
  if (samples->resolve->has_gradients) {
    const Quads center = gather_quads(surfaces, offsetof(LepidaSurface, x));
    const Floats x = load_floats(&samples->x[at]) - center.x;
    const Floats y = load_floats(&samples->y[at]) - center.y;
    const Vectors per_x = vectors_of(gather_quads(surfaces, offsetof(LepidaSurface, factor_per_x)));
    const Vectors per_y = vectors_of(gather_quads(surfaces, offsetof(LepidaSurface, factor_per_y)));
    tint = add_vectors(tint, add_vectors(scale_vectors(per_x, x), scale_vectors(per_y, y)));
  }
  return add_vectors(multiply_vectors(color, tint), vectors_of(added));
}
