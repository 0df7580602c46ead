// Draws the floor into a bin that has been resolved, with a lane for each pixel. Each pixel is lit
// as a patch of its own.
#include "render/raster/pixel_formats.h"
#include "render/raster/resolve.h"

enum { MAX_VECTORS = LEPIDA_PATCH_BATCH / LEPIDA_LANES };

// Vectors of pixels that are waiting for their colours.
typedef struct Pixels {
  const LepidaResolve *resolve;
  size_t places[MAX_VECTORS]; // in the view's plane
  Ints shows[MAX_VECTORS];
  LepidaPatchBatch patches;
} Pixels;

LEPIDA_INLINE Floats ramp_at(LepidaRamp ramp, Floats x, float y) {
  return (ramp.first + ramp.per_y * y) + ramp.per_x * x;
}

LEPIDA_INLINE void write_pixels(const Pixels *pixels, size_t vector, const Floats light[3]) {
  const LepidaFrame *frame = pixels->resolve->frame;
  const Ints shows = pixels->shows[vector];
  if (lepida_frame_is_hdr(frame)) {
    uint32_t *to = &pixels->resolve->pixels[2 * pixels->places[vector]];
    const Words first = hdr_channel(light[0]) | hdr_channel(light[1]) << 16;
    const Words second = hdr_channel(light[2]) | HALF_ONE << 16;
    for (unsigned lanes = lane_bits(shows); lanes; lanes &= lanes - 1) {
      const size_t lane = (size_t)__builtin_ctz(lanes);
      to[2 * lane] = first[lane];
      to[2 * lane + 1] = second[lane];
    }
    return;
  }
  uint32_t *to = &pixels->resolve->pixels[pixels->places[vector]];
  const Words words =
      srgb_colors((Vectors){light[0], light[1], light[2]}, frame->lighting.is_linear) | 255U << 24;
  store_ints(to, select_ints(shows, (Ints)words, load_ints(to)));
}

static void flush(Pixels *pixels) {
  const LepidaResolve *resolve = pixels->resolve;
  const LepidaShading *shading = &resolve->floor->shading;
  LepidaPatchLight lit;
  lepida_shade_patches(shading, resolve->frame, resolve->shadows, &pixels->patches, &lit);
  for (size_t at = 0; at < pixels->patches.count; at += LEPIDA_LANES) {
    Floats light[3];
#pragma GCC unroll 3
    for (int c = 0; c < 3; c++) {
      light[c] =
          shading->color.raw[c] * load_floats(&lit.diffuse[c][at]) + load_floats(&lit.added[c][at]);
    }
    write_pixels(pixels, at / LEPIDA_LANES, light);
  }
  pixels->patches.count = 0;
}

// Returns whether the whole of a row is beyond one of the limits.
static bool misses_row(const LepidaFloor *floor, float y, float width) {
  bool misses = false;
  for (size_t i = 0; i < LEPIDA_COUNT(floor->limits); i++) {
    const LepidaRamp limit = floor->limits[i];
    misses |= (limit.first + limit.per_y * y) + LEPIDA_MAX(limit.per_x * width, 0) < 0;
  }
  return misses;
}

static void draw_row(Pixels *pixels, int row) {
  const LepidaFloor *floor = pixels->resolve->floor;
  const LepidaRasterView *view = pixels->resolve->view;
  const float y = (float)row;
  for (int column = 0; column < view->width; column += LEPIDA_LANES) {
    const size_t place = (size_t)row * view->stride + (size_t)column;
    const Floats x = to_floats(column + lane_indices());
    Ints is_inside = x < (float)view->width;
#pragma GCC unroll 6
    for (size_t i = 0; i < LEPIDA_COUNT(floor->limits); i++) {
      is_inside &= ramp_at(floor->limits[i], x, y) >= 0;
    }
    const Floats depth = clamp_floats(ramp_at(floor->depth, x, y), 0, 1 - 0x1p-24F);
    const Floats old_depth = load_floats(&view->depths[place]);
    const Ints shows = is_inside & (depth < old_depth);
    if (!lane_bits(shows)) {
      continue;
    }
    store_floats(&view->depths[place], select_floats(shows, depth, old_depth));
    const size_t at = pixels->patches.count;
    const Floats w = 1 / max_floats(ramp_at(floor->inverse_w, x, y), floats_of(1e-20F));
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
      store_floats(&pixels->patches.position[i][at],
                   select_floats(is_inside, ramp_at(floor->position[i], x, y) * w,
                                 floats_of(floor->corner.raw[i])));
    }
    pixels->places[at / LEPIDA_LANES] = place;
    pixels->shows[at / LEPIDA_LANES] = shows;
    pixels->patches.count += LEPIDA_LANES;
    if (pixels->patches.count == LEPIDA_PATCH_BATCH) {
      flush(pixels);
    }
  }
}

static void draw_bin(const LepidaResolve *resolve, int bin) {
  const LepidaFloor *floor = resolve->floor;
  Pixels pixels = {resolve};
  for (size_t at = 0; at < LEPIDA_PATCH_BATCH; at++) {
    for (int i = 0; i < 3; i++) {
      pixels.patches.normal[i][at] = floor->normal.raw[i];
      pixels.patches.tint[i][at] = floor->shading.color.raw[i];
    }
    pixels.patches.is_back[at] = -(int32_t)floor->is_back;
    pixels.patches.size[at] = 1;
  }
  const int end = LEPIDA_MIN((bin + 1) * LEPIDA_BIN_ROWS, resolve->view->height);
  for (int row = bin * LEPIDA_BIN_ROWS; row < end; row++) {
    if (!misses_row(floor, (float)row, (float)resolve->view->width)) {
      draw_row(&pixels, row);
    }
  }
  flush(&pixels);
}

const LepidaResolveKernels LEPIDA_KERNELS(lepida_floor_kernels) = {draw_bin};
