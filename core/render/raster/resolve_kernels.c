// Lists the samples of a bin that show a patch, and then colours them, with a lane for each sample.
#include "base/srgb.h"
#include "render/raster/pixel_formats.h"
#include "render/raster/projection.h"
#include "render/raster/resolve.h"

// A bin is walked in square tiles, so that a patch's samples are listed together.
enum { TILE_COLUMNS = LEPIDA_TILE_SIZE, MAX_SAMPLES = 4096, HASH_BITS = 11 };

_Static_assert((int)LEPIDA_BIN_ROWS == LEPIDA_TILE_SIZE, "a bin is one row of tiles");

// Those of shaders/include/common.glsl and shaders/occlusion/share.glsl.
enum { MAX_LIGHT = 32768, SHARE_LEVELS = 25, HALF_ONE = 0x3c00 };

// The samples that are waiting for their colours.
typedef struct Samples {
  const LepidaResolve *resolve;
  bool is_hdr;
  uint32_t *pixels, alpha;         // the view's or the tiled image's
  Ints background;                 // as pixels
  float depth_scale, depth_offset; // to window space
  uint32_t count, surface_count;
  int32_t places[MAX_SAMPLES + 8]; // in `pixels`
  uint32_t surface_indices[MAX_SAMPLES + 8];
  float x[MAX_SAMPLES + 8], y[MAX_SAMPLES + 8];
  uint32_t ids[LEPIDA_MAX_SURFACES + 1];
  uint16_t
      last_surfaces[1 << HASH_BITS]; // by the hash of an id; after a collision, it gets another
  LepidaSurface surfaces[LEPIDA_MAX_SURFACES];
} Samples;

LEPIDA_INLINE Floats wrap(Floats coordinate, Floats size, Floats period) {
  const Floats whole = to_floats(to_ints(coordinate / period));
  Floats wrapped = coordinate - whole * period;
  wrapped += select_floats(wrapped < 0, period, floats_of(0));
  wrapped = select_floats(wrapped < size, wrapped, period - wrapped);
  return min_floats(max_floats(wrapped, floats_of(0)), size - 0.5F);
}

// `x` and `y` are from the patch's centre.
LEPIDA_INLINE Ints read_texels(const LepidaResolve *resolve, const Addresses *surfaces,
                               Quads center, Floats x, Floats y, Floats width, Floats height) {
  const Quads steps = gather_quads(surfaces, offsetof(LepidaSurface, u_per_x));
  const Quads limits = gather_quads(surfaces, offsetof(LepidaSurface, least_u));
  Floats u = min_floats(max_floats(center.z + x * steps.x + y * steps.z, limits.x), limits.z);
  Floats v = min_floats(max_floats(center.w + x * steps.y + y * steps.w, limits.y), limits.w);
  if (resolve->wraps) {
    const Quads periods = gather_quads(surfaces, offsetof(LepidaSurface, periods));
    u = wrap(u, width, periods.x);
    v = wrap(v, height, periods.y);
  }
  const Ints indices = to_ints(v) * to_ints(width) + to_ints(u);
  Ints texels = {0};
#pragma GCC unroll 8
  for (int lane = 0; lane < LEPIDA_LANES; lane++) {
    texels[lane] = (int32_t)((const LepidaSurface *)surfaces->of[lane])->texels[indices[lane]];
  }
  return texels;
}

LEPIDA_INLINE Vectors light_of(const Samples *samples, const Addresses *surfaces, size_t at) {
  const Quads center = gather_quads(surfaces, offsetof(LepidaSurface, x));
  const Quads factor = gather_quads(surfaces, offsetof(LepidaSurface, factor));
  const Quads added = gather_quads(surfaces, offsetof(LepidaSurface, added));
  const Floats x = load_floats(&samples->x[at]) - center.x;
  const Floats y = load_floats(&samples->y[at]) - center.y;
  const Ints texels = read_texels(samples->resolve, surfaces, center, x, y, factor.w, added.w);
  Vectors color = {to_floats(texels & 255), to_floats(texels >> 8 & 255),
                   to_floats(texels >> 16 & 255)};
  if (samples->resolve->frame->lighting.is_linear) {
    color = multiply_vectors(color, color);
  }
  Vectors tint = vectors_of(factor);
  if (samples->resolve->has_gradients) {
    const Vectors per_x = vectors_of(gather_quads(surfaces, offsetof(LepidaSurface, factor_per_x)));
    const Vectors per_y = vectors_of(gather_quads(surfaces, offsetof(LepidaSurface, factor_per_y)));
    tint = add_vectors(tint, add_vectors(scale_vectors(per_x, x), scale_vectors(per_y, y)));
  }
  return add_vectors(multiply_vectors(color, tint), vectors_of(added));
}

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

LEPIDA_INLINE Words hdr_channel(Floats light) {
  return to_halves(clamp_floats(light, 0, MAX_LIGHT));
}

LEPIDA_INLINE Words srgb_channel(Floats light, bool is_linear) {
  const Floats clipped = clamp_floats(light, 0, 1);
  return to_bytes(is_linear ? encode_srgb(clipped) : clipped);
}

LEPIDA_INLINE void write_pixels(const Samples *samples, size_t at) {
  const LepidaFrame *frame = samples->resolve->frame;
  uint32_t *pixels = samples->pixels;
  const Addresses surfaces =
      addresses_at(samples->surfaces, sizeof *samples->surfaces, &samples->surface_indices[at]);
  const Vectors light = light_of(samples, &surfaces, at);
  const int32_t *places = &samples->places[at];
  if (samples->is_hdr) {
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
  const bool is_linear = frame->lighting.is_linear;
  const Words words = srgb_channel(light.x, is_linear) | srgb_channel(light.y, is_linear) << 8 |
                      srgb_channel(light.z, is_linear) << 16 | samples->alpha << 24;
#pragma GCC unroll 8
  for (int lane = 0; lane < LEPIDA_LANES; lane++) {
    pixels[places[lane]] = words[lane];
  }
}

// Spare lanes repeat the last sample.
static void flush(Samples *samples) {
  const LepidaResolve *resolve = samples->resolve;
  lepida_surface_kernels(lepida_workers_simd(resolve->frame->setup.workers))
      ->shade(resolve, samples->ids, samples->surface_count, samples->surfaces);
  for (size_t i = samples->count; i % LEPIDA_LANES != 0; i++) {
    samples->places[i] = samples->places[i - 1];
    samples->surface_indices[i] = samples->surface_indices[i - 1];
    samples->x[i] = samples->x[i - 1];
    samples->y[i] = samples->y[i - 1];
  }
  for (size_t at = 0; at < samples->count; at += LEPIDA_LANES) {
    write_pixels(samples, at);
  }
  samples->count = samples->surface_count = 0;
}

LEPIDA_INLINE Floats window_depths(const Samples *samples, Floats depths) {
  return clamp_floats(samples->depth_offset + depths * samples->depth_scale, 0, 1 - 0x1p-24F);
}

// Writes the background and the window-space depths of one row of a tile. Returns a bit for each
// sample that shows a patch.
LEPIDA_INLINE uint32_t start_row(const Samples *samples, size_t start, int columns) {
  float *depths = &samples->resolve->view->depths[start];
  uint32_t *pixels = &samples->resolve->pixels[start << samples->is_hdr];
  uint32_t covered = 0;
  for (int i = 0; i < columns; i += LEPIDA_LANES) {
    const Floats depth = load_floats(&depths[i]);
    const Ints is_covered = depth < LEPIDA_NO_DEPTH;
    store_floats(&depths[i],
                 select_floats(is_covered, window_depths(samples, depth), floats_of(1)));
    covered |= lane_bits(is_covered) << i;
  }
  for (int i = 0; i < columns << samples->is_hdr; i += LEPIDA_LANES) {
    store_ints(&pixels[i], samples->background);
  }
  return covered & UINT32_MAX >> (TILE_COLUMNS - columns);
}

// The same for all the planes, in a tiled image.
LEPIDA_INLINE void start_tiled_row(const Samples *samples, size_t start, int columns,
                                   uint32_t *colors, bool has_depths, uint32_t *covered) {
  const LepidaRasterView *view = samples->resolve->view;
  for (int i = 0; i < columns; i += LEPIDA_LANES) {
    uint32_t *first = &colors[(size_t)i * LEPIDA_TILED_SAMPLES];
    Floats depths[LEPIDA_TILED_SAMPLES];
#pragma GCC unroll 4
    for (size_t sample = 0; sample < LEPIDA_TILED_SAMPLES; sample++) {
      const Floats depth =
          load_floats(&view->depths[sample * view->plane_size + start + (size_t)i]);
      covered[sample] |= lane_bits(depth < LEPIDA_NO_DEPTH) << i;
      depths[sample] = window_depths(samples, depth);
      store_ints(&first[sample * LEPIDA_LANES], ints_of(0));
    }
    if (has_depths) {
      const Addresses to = addresses_of(&first[LEPIDA_TILE_SAMPLES], sizeof(Quad), lane_indices());
      scatter_quads(&to, 0, (Quads){depths[0], depths[1], depths[2], depths[3]});
    }
  }
}

// The row's pixels are at `place`, and `step` apart.
LEPIDA_INLINE void list_row(Samples *samples, size_t start, uint32_t covered, vec2s position,
                            size_t place, int step) {
  const int32_t *ids = &samples->resolve->view->ids[start];
  uint32_t count = samples->count;
  uint32_t surface_count = samples->surface_count;
  for (; covered; covered &= covered - 1, count++) {
    const int column = __builtin_ctz(covered);
    const uint32_t id = (uint32_t)ids[column];
    uint16_t *last = &samples->last_surfaces[id * 0x9e3779b1U >> (32 - HASH_BITS)];
    samples->ids[surface_count] = id;
    const uint32_t guess = LEPIDA_MIN(*last, surface_count);
    const uint32_t index = samples->ids[guess] == id ? guess : surface_count;
    *last = (uint16_t)index;
    surface_count += index == surface_count;
    samples->surface_indices[count] = index;
    samples->places[count] = (int32_t)place + column * step;
    samples->x[count] = position.x + (float)column;
    samples->y[count] = position.y;
  }
  samples->count = count;
  samples->surface_count = surface_count;
}

// A tile's rows are too far apart for the CPU to foresee, so each asks for that of the next tile.
LEPIDA_INLINE void prefetch_row(const Samples *samples, size_t start) {
  const LepidaResolve *resolve = samples->resolve;
  for (size_t i = start; i < start + TILE_COLUMNS; i += 16) {
    prefetch(&resolve->view->depths[i]);
    prefetch(&resolve->view->ids[i]);
    if (!resolve->tiled) {
      prefetch(&resolve->pixels[i << samples->is_hdr]);
    }
  }
}

LEPIDA_INLINE void list_tile(Samples *samples, int x, int bin, const LepidaTiledImage *tiled) {
  const LepidaRasterView *view = samples->resolve->view;
  const int columns = LEPIDA_MIN(view->width - x, TILE_COLUMNS);
  const int end = LEPIDA_MIN((bin + 1) * LEPIDA_BIN_ROWS, view->height);
  const int tile = tiled ? bin * tiled->tiles.columns + x / TILE_COLUMNS : 0;
  size_t place = (size_t)tile * 2 * LEPIDA_TILE_SAMPLES;
  for (int y = bin * LEPIDA_BIN_ROWS; y < end; y++) {
    const size_t row = (size_t)y * view->stride + (size_t)x;
    uint32_t covered[LEPIDA_TILED_SAMPLES] = {0};
    if (tiled) {
      start_tiled_row(samples, row, columns, &tiled->words[place], tiled->tiles.marks[tile],
                      covered);
    }
    for (int sample = 0; sample < view->samples; sample++) {
      if (samples->count > MAX_SAMPLES - TILE_COLUMNS ||
          samples->surface_count > LEPIDA_MAX_SURFACES - TILE_COLUMNS) {
        flush(samples);
      }
      const size_t start = (size_t)sample * view->plane_size + row;
      const vec2s position = {{(float)x + 0.5F + view->sample_offsets[sample].x,
                               (float)y + 0.5F + view->sample_offsets[sample].y}};
      prefetch_row(samples, start + (size_t)LEPIDA_MIN(columns, view->width - x - columns));
      if (tiled) {
        list_row(samples, start, covered[sample] & UINT32_MAX >> (TILE_COLUMNS - columns), position,
                 place + (size_t)sample, LEPIDA_TILED_SAMPLES);
      } else {
        list_row(samples, start, start_row(samples, start, columns), position, start, 1);
      }
    }
    place += (size_t)TILE_COLUMNS * LEPIDA_TILED_SAMPLES;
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
  const LepidaCameraState *camera = &resolve->frame->camera;
  const double range = (double)camera->far - camera->near;
  const bool is_orthographic = camera->ortho_height > 0;
  Samples samples;
  samples.resolve = resolve;
  samples.is_hdr = lepida_frame_is_hdr(resolve->frame);
  samples.pixels = resolve->tiled ? resolve->tiled->words : resolve->pixels;
  samples.alpha = resolve->tiled ? 64 : 255;
  samples.background = background_pixels(resolve->frame);
  samples.depth_scale = (float)((is_orthographic ? 1 : (double)camera->near * camera->far) / range);
  samples.depth_offset = (float)((is_orthographic ? -camera->near : camera->far) / range);
  samples.count = samples.surface_count = 0;
  memset(samples.last_surfaces, 0, sizeof samples.last_surfaces);
  for (int x = 0; x < resolve->view->width; x += TILE_COLUMNS) {
    if (resolve->tiled) {
      list_tile(&samples, x, bin, resolve->tiled);
    } else {
      list_tile(&samples, x, bin, NULL);
    }
    if (samples.count > MAX_SAMPLES / 2 || samples.surface_count > LEPIDA_MAX_SURFACES / 3) {
      flush(&samples);
    }
  }
  flush(&samples);
}

const LepidaResolveKernels LEPIDA_KERNELS(lepida_resolve_kernels) = {resolve_bin};
