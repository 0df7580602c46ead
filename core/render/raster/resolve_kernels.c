// Resolves a bin to planes of pixels and depths, which GL can copy to textures.
#include "base/srgb.h"
#include "render/raster/resolve_list.h"

enum { SHARE_LEVELS = 25 }; // that of shaders/occlusion/share.glsl

LEPIDA_INLINE Words share_step(Floats light, Floats unreflected, Floats share, Floats rounding) {
  const Floats part = (light - unreflected) * share / max_floats(light, floats_of(1e-20F));
  return (Words)to_ints(clamp_floats(part, 0, 1) * (SHARE_LEVELS - 1) + rounding);
}

// As `share_to_alpha` in shaders/occlusion/share.glsl.
LEPIDA_INLINE Words share_alphas(const Samples *samples, const Addresses *surfaces, size_t at,
                                 Vectors light) {
  const Quads unreflected = gather_quads(surfaces, offsetof(LepidaSurface, unreflected));
  const Quads share = gather_quads(surfaces, offsetof(LepidaSurface, ambient_share));
  const Floats noise =
      load_floats(&samples->x[at]) * 0.7548777F + load_floats(&samples->y[at]) * 0.5698403F;
  const Floats rounding = 0.02F + 0.96F * (noise - to_floats(to_ints(noise)));
  return HALF_ONE + share_step(light.x, unreflected.x, share.x, rounding) +
         SHARE_LEVELS * (share_step(light.y, unreflected.y, share.y, rounding) +
                         SHARE_LEVELS * share_step(light.z, unreflected.z, share.z, rounding));
}

LEPIDA_INLINE void write_pixels(const Samples *samples, size_t at) {
  const LepidaFrame *frame = samples->resolve->frame;
  uint32_t *pixels = samples->resolve->pixels;
  const Addresses surfaces =
      addresses_at(samples->surfaces, sizeof *samples->surfaces, &samples->surface_indices[at]);
  const Vectors light = light_of(samples, &surfaces, at);
  const int32_t *places = &samples->places[at];
  if (lepida_frame_is_hdr(frame)) {
    const Words alpha = lepida_frame_has_occlusion(frame)
                            ? share_alphas(samples, &surfaces, at, light)
                            : (Words)ints_of(HALF_ONE);
    const Words first = hdr_channel(light.x) | hdr_channel(light.y) << 16;
    const Words second = hdr_channel(light.z) | alpha << 16;
    for (int lane = 0; lane < LEPIDA_LANES; lane++) {
      pixels[2 * (size_t)places[lane]] = first[lane];
      pixels[2 * (size_t)places[lane] + 1] = second[lane];
    }
    return;
  }
  const Words words = srgb_colors(light, frame->lighting.is_linear) | 255U << 24;
#pragma GCC unroll 8
  for (int lane = 0; lane < LEPIDA_LANES; lane++) {
    pixels[places[lane]] = words[lane];
  }
}

static void flush(Samples *samples) {
  shade_surfaces(samples);
  for (size_t at = 0; at < samples->count; at += LEPIDA_LANES) {
    write_pixels(samples, at);
  }
  samples->count = samples->surface_count = 0;
}

// Writes the background and the window-space depths of one row of a tile. Returns a bit for each
// sample that shows a patch.
LEPIDA_INLINE uint32_t start_row(const Samples *samples, size_t start, int columns, bool is_hdr,
                                 Ints background) {
  float *depths = &samples->resolve->view->depths[start];
  uint32_t *pixels = &samples->resolve->pixels[start << is_hdr];
  uint32_t covered = 0;
  for (int i = 0; i < columns; i += LEPIDA_LANES) {
    const Floats depth = load_floats(&depths[i]);
    const Ints is_covered = depth < LEPIDA_NO_DEPTH;
    store_floats(&depths[i],
                 select_floats(is_covered, window_depths(samples->to_window, depth), floats_of(1)));
    covered |= lane_bits(is_covered) << i;
  }
  for (int i = 0; i < columns << is_hdr; i += LEPIDA_LANES) {
    store_ints(&pixels[i], background);
  }
  return covered & UINT32_MAX >> (LEPIDA_TILE_SIZE - columns);
}

static void list_tile(Samples *samples, int x, int bin, Ints background) {
  const bool is_hdr = lepida_frame_is_hdr(samples->resolve->frame);
  const LepidaRasterView *view = samples->resolve->view;
  const int columns = LEPIDA_MIN(view->width - x, LEPIDA_TILE_SIZE);
  const int end = LEPIDA_MIN((bin + 1) * LEPIDA_BIN_ROWS, view->height);
  for (int y = bin * LEPIDA_BIN_ROWS; y < end; y++) {
    for (int sample = 0; sample < view->samples; sample++) {
      if (!has_room_for_row(samples)) {
        flush(samples);
      }
      const size_t start = row_start(view, x, y, sample);
      prefetch_next_tile(&samples->resolve->pixels[start << is_hdr], view->width - x, 1 + is_hdr);
      const uint32_t covered = start_row(samples, start, columns, is_hdr, background);
      list_row(samples, x, y, sample, covered, start, 1);
    }
  }
}

// As passes/background_passes.c clears.
static Ints background_pixels(const LepidaFrame *frame) {
  vec4s color = frame->background;
  if (lepida_frame_is_hdr(frame) && frame->lighting.is_linear) {
    lepida_srgb_decode_color(color.raw);
  }
  Words channels[4];
  for (int i = 0; i < 4; i++) {
    channels[i] = lepida_frame_is_hdr(frame) ? hdr_channel(floats_of(color.raw[i]))
                                             : srgb_channel(floats_of(color.raw[i]), false);
  }
  if (!lepida_frame_is_hdr(frame)) {
    return (Ints)(channels[0] | channels[1] << 8 | channels[2] << 16 | channels[3] << 24);
  }
  return select_ints((lane_indices() & 1) == 0, (Ints)(channels[0] | channels[1] << 16),
                     (Ints)(channels[2] | channels[3] << 16));
}

static void resolve_bin(const LepidaResolve *resolve, int bin) {
  const Ints background = background_pixels(resolve->frame);
  Samples samples;
  begin_samples(&samples, resolve);
  for (int x = 0; x < resolve->view->width; x += LEPIDA_TILE_SIZE) {
    list_tile(&samples, x, bin, background);
    if (!has_room_for_tile(&samples)) {
      flush(&samples);
    }
  }
  flush(&samples);
}

const LepidaResolveKernels LEPIDA_KERNELS(lepida_resolve_kernels) = {resolve_bin};
