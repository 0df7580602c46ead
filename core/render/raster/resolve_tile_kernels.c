// Resolves a bin to one row of a LepidaTiledImage.
#include "render/raster/resolve_list.h"
#include "render/raster/tile_layout.h"

enum { SIZE = LEPIDA_TILE_SIZE, SAMPLES = LEPIDA_TILED_SAMPLES };

_Static_assert((int)LEPIDA_BIN_ROWS == SIZE, "a bin is one row of tiles");

LEPIDA_INLINE void write_colors(const Samples *samples, size_t at, Vectors light) {
  const bool is_linear = samples->resolve->frame->lighting.is_linear;
  uint32_t *words = samples->resolve->tiled->words;
  const Words colors = srgb_colors(light, is_linear) | NORMAL_FLOAT;
#pragma GCC unroll 8
  for (size_t lane = 0; lane < LEPIDA_LANES; lane++) {
    words[samples->places[at + lane]] = colors[lane];
  }
}

// The samples are added in the order of the list, however many lanes there are.
LEPIDA_INLINE void add_to_sums(const Samples *samples, size_t at, Vectors light) {
  uint32_t *words = samples->resolve->tiled->words;
  const Ints sample = load_ints(&samples->places[at]) & (SAMPLES - 1);
  const Floats bit = (Floats)((sample + 127) << 23);
  Quad terms[LEPIDA_LANES];
  const Addresses to = addresses_of(terms, sizeof *terms, lane_indices());
  scatter_quads(&to, 0,
                (Quads){clamp_floats(light.x, 0, 1), clamp_floats(light.y, 0, 1),
                        clamp_floats(light.z, 0, 1), bit});
  const size_t count = LEPIDA_MIN(samples->count - at, LEPIDA_LANES);
  for (size_t lane = 0; lane < count; lane++) {
    uint32_t *sum = &words[samples->places[at + lane] & -SAMPLES];
    store_quad(sum, load_quad(sum) + terms[lane]);
  }
}

static void flush(Samples *samples, bool sums) {
  shade_surfaces(samples);
  for (size_t at = 0; at < samples->count; at += LEPIDA_LANES) {
    const Ints places = load_ints(&samples->places[at]);
    store_ints(&samples->places[at], in_blocks(places >> 2) << 2 | (places & (SAMPLES - 1)));
    const Addresses surfaces =
        addresses_at(samples->surfaces, sizeof *samples->surfaces, &samples->surface_indices[at]);
    const Vectors light = light_of(samples, &surfaces, at);
    if (sums) {
      add_to_sums(samples, at, light);
    } else {
      write_colors(samples, at, light);
    }
  }
  samples->count = samples->surface_count = 0;
}

// Fills in `covered`, and returns whether all those samples are nearer than a plane.
static bool find_covered(const LepidaRasterView *view, LepidaDepthPlane plane, LepidaTile *tile) {
  const uint32_t in_view = UINT32_MAX >> (SIZE - tile->columns);
  uint32_t behind = 0;
  for (int row = 0; row < tile->rows; row++) {
    for (int sample = 0; sample < SAMPLES; sample++) {
      const float *depths = &view->depths[row_start(view, tile->x, tile->y + row, sample)];
      const vec2s offset = view->sample_offsets[sample];
      const float first = plane.depth + plane.per_x * (0.5F + offset.x) +
                          plane.per_y * ((float)(tile->y + row) + 0.5F + offset.y);
      uint32_t covered = 0;
      uint32_t nearer = 0;
      for (int i = 0; i < tile->columns; i += LEPIDA_LANES) {
        const Floats depth = load_floats(&depths[i]);
        const Floats limit = first + plane.per_x * to_floats(tile->x + i + lane_indices());
        covered |= lane_bits(depth < LEPIDA_NO_DEPTH) << i;
        nearer |= lane_bits(depth < limit) << i;
      }
      tile->covered[row][sample] = covered & in_view;
      behind |= covered & in_view & ~nearer;
    }
  }
  return behind == 0;
}

static void write_depths(const Samples *samples, const LepidaTile *tile) {
  const LepidaRasterView *view = samples->resolve->view;
  uint32_t *words = &samples->resolve->tiled->words[tile->first_word + LEPIDA_TILE_SAMPLES];
  for (int row = 0; row < tile->rows; row++) {
    for (int i = 0; i < tile->columns; i += LEPIDA_LANES) {
      Floats depths[SAMPLES];
#pragma GCC unroll 4
      for (int sample = 0; sample < SAMPLES; sample++) {
        const size_t start = row_start(view, tile->x + i, tile->y + row, sample);
        depths[sample] = window_depths(samples->to_window, load_floats(&view->depths[start]));
      }
      const Addresses to =
          addresses_of(words, sizeof(Quad), in_blocks(row * SIZE + i + lane_indices()));
      scatter_quads(&to, 0, (Quads){depths[0], depths[1], depths[2], depths[3]});
    }
  }
}

static void list_tile(Samples *samples, LepidaTile *tile, bool sums) {
  const LepidaResolve *resolve = samples->resolve;
  memset(&resolve->tiled->words[tile->first_word], 0, LEPIDA_TILE_SAMPLES * sizeof(uint32_t));
  if (resolve->floor) {
    lepida_floor_kernels(lepida_workers_simd(resolve->frame->setup.workers))
        ->draw_tile(resolve, tile, sums);
  }
  for (int row = 0; row < tile->rows; row++) {
    for (int sample = 0; sample < SAMPLES; sample++) {
      if (!has_room_for_row(samples)) {
        flush(samples, sums);
      }
      list_row(samples, tile->x, tile->y + row, sample, tile->covered[row][sample],
               tile->first_word + (size_t)(row * SIZE * SAMPLES + sample), SAMPLES);
    }
  }
}

static void resolve_bin(const LepidaResolve *resolve, int bin) {
  const LepidaRasterView *view = resolve->view;
  const LepidaScreenTiles *tiles = &resolve->tiled->tiles;
  Samples samples;
  begin_samples(&samples, resolve);
  bool sums = true; // those that are listed
  size_t index = (size_t)bin * (size_t)tiles->columns;
  for (int x = 0; x < view->width; x += SIZE, index++) {
    LepidaTile tile = {x, bin * SIZE, LEPIDA_MIN(view->width - x, SIZE),
                       LEPIDA_MIN(view->height - bin * SIZE, SIZE),
                       index * 2 * LEPIDA_TILE_SAMPLES};
    const bool is_in_front = find_covered(view, tiles->planes[index], &tile);
    if (tiles->contents[index] == LEPIDA_TILE_BEHIND_PLANE &&
        (!is_in_front ||
         (resolve->floor && !lepida_floor_misses(resolve->floor, x, tile.y, SIZE, SIZE)))) {
      tiles->contents[index] = LEPIDA_TILE_ANY_DEPTH;
    }
    const bool tile_sums = tiles->contents[index] != LEPIDA_TILE_ANY_DEPTH;
    if (tile_sums != sums || !has_room_for_tile(&samples)) {
      flush(&samples, sums);
    }
    sums = tile_sums;
    if (!sums) {
      write_depths(&samples, &tile);
    }
    list_tile(&samples, &tile, sums);
  }
  flush(&samples, sums);
}

const LepidaResolveKernels LEPIDA_KERNELS(lepida_resolve_tile_kernels) = {resolve_bin};
