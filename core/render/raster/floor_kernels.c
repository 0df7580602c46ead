// Draws the floor, with a lane for each pixel. Each pixel is lit at its centre, as a patch.
#include "render/raster/pixel_formats.h"
#include "render/raster/quads.h"
#include "render/raster/resolve.h"
#include "render/raster/tile_layout.h"

enum { MAX_VECTORS = LEPIDA_PATCH_BATCH / LEPIDA_LANES, SAMPLES = LEPIDA_TILED_SAMPLES };

// Vectors of pixels that are waiting for their colours.
typedef struct Pixels {
  const LepidaResolve *resolve;
  const LepidaTile *tile;     // or NULL for the view's plane
  bool sums;                  // the tile holds sums
  size_t places[MAX_VECTORS]; // in either
  Ints shows[MAX_VECTORS];    // a bit for each sample
  LepidaPatchBatch patches;
} Pixels;

LEPIDA_INLINE Floats ramp_at(LepidaRamp ramp, Floats x, float y) {
  return (ramp.first + ramp.per_y * y) + ramp.per_x * x;
}

LEPIDA_INLINE Ints is_inside(const LepidaFloor *floor, Floats x, float y) {
  Floats least = ramp_at(floor->limits[0], x, y);
#pragma GCC unroll 6
  for (size_t i = 1; i < LEPIDA_COUNT(floor->limits); i++) {
    least = min_floats(least, ramp_at(floor->limits[i], x, y));
  }
  return least >= 0;
}

LEPIDA_INLINE Floats depth_at(const LepidaFloor *floor, Floats x, float y) {
  return clamp_floats(ramp_at(floor->depth, x, y), 0, 1 - 0x1p-24F);
}

// ---- Colours

LEPIDA_INLINE void write_to_plane(const LepidaResolve *resolve, size_t place, Ints shows,
                                  Vectors light) {
  if (lepida_frame_is_hdr(resolve->frame)) {
    uint32_t *to = &resolve->pixels[2 * place];
    const Words first = hdr_channel(light.x) | hdr_channel(light.y) << 16;
    const Words second = hdr_channel(light.z) | HALF_ONE << 16;
    for (unsigned lanes = lane_bits(shows); lanes; lanes &= lanes - 1) {
      const size_t lane = (size_t)__builtin_ctz(lanes);
      to[2 * lane] = first[lane];
      to[2 * lane + 1] = second[lane];
    }
    return;
  }
  uint32_t *to = &resolve->pixels[place];
  const Words words = srgb_colors(light, resolve->frame->lighting.is_linear) | 255U << 24;
  store_ints(to, select_ints(shows, (Ints)words, load_ints(to)));
}

LEPIDA_INLINE Addresses in_tile(const Pixels *pixels, size_t place) {
  return addresses_of(&pixels->resolve->tiled->words[pixels->tile->first_word], sizeof(Quad),
                      in_blocks((int32_t)place + lane_indices()));
}

LEPIDA_INLINE void write_to_tile(const Pixels *pixels, size_t place, Ints bits, Vectors light) {
  const Addresses to = in_tile(pixels, place);
  const Ints shows[] = {(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0, (bits & 8) != 0};
  if (pixels->sums) {
    const Floats count = to_floats(-(shows[0] + shows[1] + shows[2] + shows[3]));
    scatter_quads(&to, 0,
                  (Quads){count * clamp_floats(light.x, 0, 1), count * clamp_floats(light.y, 0, 1),
                          count * clamp_floats(light.z, 0, 1), to_floats(bits)});
    return;
  }
  const Ints color =
      (Ints)srgb_colors(light, pixels->resolve->frame->lighting.is_linear) | NORMAL_FLOAT;
  scatter_quads(&to, 0,
                (Quads){(Floats)(color & shows[0]), (Floats)(color & shows[1]),
                        (Floats)(color & shows[2]), (Floats)(color & shows[3])});
}

static void flush(Pixels *pixels) {
  const LepidaResolve *resolve = pixels->resolve;
  const LepidaShading *shading = &resolve->floor->shading;
  LepidaPatchLight lit;
  lepida_shade_patches(shading, resolve->frame, resolve->shadows, &pixels->patches, &lit);
  for (size_t at = 0, i = 0; at < pixels->patches.count; at += LEPIDA_LANES, i++) {
    Floats channels[3];
#pragma GCC unroll 3
    for (int c = 0; c < 3; c++) {
      channels[c] =
          shading->color.raw[c] * load_floats(&lit.diffuse[c][at]) + load_floats(&lit.added[c][at]);
    }
    const Vectors light = {channels[0], channels[1], channels[2]};
    if (pixels->tile) {
      write_to_tile(pixels, pixels->places[i], pixels->shows[i], light);
    } else {
      write_to_plane(resolve, pixels->places[i], pixels->shows[i], light);
    }
  }
  pixels->patches.count = 0;
}

// A pixel's centre may be beyond the horizon, although one of its samples is not.
LEPIDA_INLINE void add_pixels(Pixels *pixels, Floats x, float y, size_t place, Ints shows) {
  const LepidaFloor *floor = pixels->resolve->floor;
  const size_t at = pixels->patches.count;
  const float least = 1 / (2 * pixels->resolve->frame->camera.far + 1);
  const Floats w = 1 / max_floats(ramp_at(floor->inverse_w, x, y), floats_of(least));
#pragma GCC unroll 3
  for (int i = 0; i < 3; i++) {
    store_floats(&pixels->patches.position[i][at], ramp_at(floor->position[i], x, y) * w);
  }
  pixels->places[at / LEPIDA_LANES] = place;
  pixels->shows[at / LEPIDA_LANES] = shows;
  pixels->patches.count += LEPIDA_LANES;
  if (pixels->patches.count == LEPIDA_PATCH_BATCH) {
    flush(pixels);
  }
}

static void describe_patches(const LepidaFloor *floor, LepidaPatchBatch *patches) {
  for (size_t at = 0; at < LEPIDA_PATCH_BATCH; at += LEPIDA_LANES) {
    for (int i = 0; i < 3; i++) {
      store_floats(&patches->normal[i][at], floats_of(floor->normal.raw[i]));
      store_floats(&patches->tint[i][at], floats_of(floor->shading.color.raw[i]));
    }
    store_ints(&patches->is_back[at], ints_of(-(int32_t)floor->is_back));
  }
}

// ---- Coverage

static void draw_row(Pixels *pixels, int row) {
  const LepidaFloor *floor = pixels->resolve->floor;
  const LepidaRasterView *view = pixels->resolve->view;
  const float y = (float)row;
  for (int column = 0; column < view->width; column += LEPIDA_LANES) {
    const size_t place = (size_t)row * view->stride + (size_t)column;
    const Floats x = to_floats(column + lane_indices());
    const Floats depth = depth_at(floor, x, y);
    const Floats old_depth = load_floats(&view->depths[place]);
    const Ints shows = (x < (float)view->width) & is_inside(floor, x, y) & (depth < old_depth);
    if (lane_bits(shows)) {
      store_floats(&view->depths[place], select_floats(shows, depth, old_depth));
      add_pixels(pixels, x, y, place, shows);
    }
  }
}

static void draw_bin(const LepidaResolve *resolve, int bin) {
  Pixels pixels = {resolve};
  describe_patches(resolve->floor, &pixels.patches);
  const int end = LEPIDA_MIN((bin + 1) * LEPIDA_BIN_ROWS, resolve->view->height);
  for (int row = bin * LEPIDA_BIN_ROWS; row < end; row++) {
    if (!lepida_floor_misses(resolve->floor, 0, row, resolve->view->width, 1)) {
      draw_row(&pixels, row);
    }
  }
  flush(&pixels);
}

// `column` and `row` are within the tile.
LEPIDA_INLINE void draw_samples(Pixels *pixels, LepidaTile *tile, int column, int row,
                                DepthConversion to_window) {
  const LepidaFloor *floor = pixels->resolve->floor;
  const LepidaRasterView *view = pixels->resolve->view;
  const float *old_depths =
      &view->depths[(size_t)(tile->y + row) * view->stride + (size_t)(tile->x + column)];
  const Floats x = to_floats(tile->x + column + lane_indices());
  const float y = (float)(tile->y + row);
  Floats depths[SAMPLES];
  Ints bits = ints_of(0);
#pragma GCC unroll 4
  for (int sample = 0; sample < SAMPLES; sample++) {
    const vec2s offset = view->sample_offsets[sample];
    const Floats splat = load_floats(&old_depths[(size_t)sample * view->plane_size]);
    const Floats old_depth = window_depths(to_window, splat);
    const Floats depth = depth_at(floor, x + offset.x, y + offset.y);
    const Ints shows = is_inside(floor, x + offset.x, y + offset.y) &
                       ((depth < old_depth) | (splat == LEPIDA_NO_DEPTH));
    depths[sample] = select_floats(shows, depth, old_depth);
    tile->covered[row][sample] &= ~(lane_bits(shows) << column);
    bits |= shows & 1 << sample;
  }
  if (!lane_bits(-bits)) {
    return;
  }
  const size_t place = (size_t)row * LEPIDA_TILE_SIZE + (size_t)column;
  if (!pixels->sums) {
    const Addresses to = in_tile(pixels, place);
    scatter_quads(&to, LEPIDA_TILE_SAMPLES * sizeof(uint32_t),
                  (Quads){depths[0], depths[1], depths[2], depths[3]});
  }
  add_pixels(pixels, x, y, place, bits);
}

static void draw_tile(const LepidaResolve *resolve, LepidaTile *tile, bool sums) {
  if (lepida_floor_misses(resolve->floor, tile->x, tile->y, tile->columns, tile->rows)) {
    return;
  }
  Pixels pixels = {resolve, tile, sums};
  describe_patches(resolve->floor, &pixels.patches);
  const DepthConversion to_window = depth_conversion(&resolve->frame->camera);
  for (int row = 0; row < tile->rows; row++) {
    for (int column = 0; column < tile->columns; column += LEPIDA_LANES) {
      draw_samples(&pixels, tile, column, row, to_window);
    }
  }
  flush(&pixels);
}

const LepidaFloorKernels LEPIDA_KERNELS(lepida_floor_kernels) = {draw_bin, draw_tile};
