// Mirrors shaders/include/shadow_filter.glsl. Patches take only single taps.
#pragma once

#include "render/raster/quads.h"
#include "render/raster/shading/common.h"

// The four depths around a point of a shadow map, and the weights of the right and upper ones.
typedef struct Tap {
  Floats depths[2][2];
  Floats right, up;
} Tap;

// Beyond its edges, a map has no casters.
static void read_at_edges(const LepidaShadowDepths *map, Ints x, Ints y, Tap *tap) {
  for (int i = 0; i < 4; i++) {
    const Ints column = x + i % 2;
    const Ints row = y + i / 2;
    const Ints is_inside =
        ((Words)column < (uint32_t)map->size) & ((Words)row < (uint32_t)map->size);
    const Floats depth = gather_floats(map->depths, (row * map->stride + column) & is_inside);
    tap->depths[i / 2][i % 2] = select_floats(is_inside, depth, floats_of(1));
  }
}

// Returns two words from each of two indices.
LEPIDA_INLINE Quad load_pairs(const float *values, int32_t first, int32_t second) {
  typedef uint64_t Pairs __attribute__((vector_size(16)));
  uint64_t pairs[2];
  memcpy(&pairs[0], &values[(uint32_t)first], sizeof *pairs);
  memcpy(&pairs[1], &values[(uint32_t)second], sizeof *pairs);
  return (Quad)(Pairs){pairs[0], pairs[1]};
}

// Reads the word at each index and the next one.
LEPIDA_INLINE void gather_pairs(const float *values, Ints at, Floats pairs[2]) {
  enum { HIGH = LEPIDA_LANES - 4 };
  const Quad quads[] = {
      load_pairs(values, at[0], at[1]), load_pairs(values, at[HIGH], at[HIGH + 1]),
      load_pairs(values, at[2], at[3]), load_pairs(values, at[HIGH + 2], at[HIGH + 3])};
  const Floats first = load_halves(&quads[0], &quads[1]);
  const Floats second = load_halves(&quads[2], &quads[3]);
  pairs[0] = LEPIDA_SHUFFLE(first, second, 0, 2, 4, 6);
  pairs[1] = LEPIDA_SHUFFLE(first, second, 1, 3, 5, 7);
}

// The point is in texels.
LEPIDA_INLINE Tap tap_at(const LepidaShadowDepths *map, Floats x, Floats y) {
  // Two texels are added, so that rounding towards zero rounds down.
  const Floats across = clamp_floats(x + 1.5F, 0, (float)map->size + 2);
  const Floats up = clamp_floats(y + 1.5F, 0, (float)map->size + 2);
  const Ints column = to_ints(across) - 2;
  const Ints row = to_ints(up) - 2;
  Tap tap = {.right = across - to_floats(to_ints(across)), .up = up - to_floats(to_ints(up))};
  if (lane_bits(column | row | (map->size - 2 - column) | (map->size - 2 - row))) {
    Tap at_edges = tap;
    read_at_edges(map, column, row, &at_edges);
    return at_edges;
  }
  const Ints index = row * map->stride + column;
  gather_pairs(map->depths, index, tap.depths[0]);
  gather_pairs(map->depths + map->stride, index, tap.depths[1]);
  return tap;
}

LEPIDA_INLINE void prefetch_tap(const LepidaShadowDepths *map, Floats x, Floats y) {
  const float last = (float)map->size - 2;
  const Ints indices =
      to_ints(clamp_floats(y - 0.5F, 0, last)) * map->stride + to_ints(clamp_floats(x, 0, last));
#pragma GCC unroll 8
  for (int i = 0; i < LEPIDA_LANES; i++) {
    __builtin_prefetch(&map->depths[(uint32_t)indices[i]]);
    __builtin_prefetch(&map->depths[(uint32_t)(indices[i] + map->stride)]);
  }
}

// Returns the fraction of a tap that does not hide a depth.
LEPIDA_INLINE Floats hard_shadow(const Tap *tap, Floats depth) {
  depth = at_most(depth, 1);
  Floats rows[2];
  for (int i = 0; i < 2; i++) {
    rows[i] = or_zero(depth <= tap->depths[i][0], 1 - tap->right) +
              or_zero(depth <= tap->depths[i][1], tap->right);
  }
  return mix(rows[0], rows[1], tap->up);
}

// Reads four depths from a column on. Beyond its edges, a map has no casters.
static Quads read_row_at_edges(const LepidaShadowDepths *map, Ints column, Ints row) {
  Floats depths[4];
  for (int i = 0; i < 4; i++) {
    const Ints is_inside =
        ((Words)(column + i) < (uint32_t)map->size) & ((Words)row < (uint32_t)map->size);
    const Floats depth = gather_floats(map->depths, (row * map->stride + column + i) & is_inside);
    depths[i] = select_floats(is_inside, depth, floats_of(1));
  }
  return (Quads){depths[0], depths[1], depths[2], depths[3]};
}

// The GLSL's four bilinear taps weight the texels along each axis by 1 - f, 2 - f, 1 + f and f. The
// point is in texels.
LEPIDA_INLINE Floats pcf(const LepidaShadowDepths *map, Floats x, Floats y, Floats depth) {
  // Four texels are added, so that rounding towards zero rounds down.
  const Floats across = clamp_floats(x + 4.5F, 0, (float)map->size + 6);
  const Floats up = clamp_floats(y + 4.5F, 0, (float)map->size + 6);
  const Ints column = to_ints(across) - 6;
  const Ints row = to_ints(up) - 6;
  if (!lane_bits((column > -4) & (row > -4) & (column < map->size) & (row < map->size))) {
    return floats_of(1);
  }
  const bool is_at_edge =
      lane_bits(column | row | (map->size - 4 - column) | (map->size - 4 - row));
  const Addresses from = addresses_of(map->depths, sizeof(float),
                                      is_at_edge ? ints_of(0) : row * map->stride + column);
  const Floats f = across - to_floats(to_ints(across));
  const Floats g = up - to_floats(to_ints(up));
  const Floats row_weights[] = {1 - g, 2 - g, 1 + g, g};
  depth = at_most(depth, 1);
  Floats blocked = floats_of(0);
#pragma GCC unroll 4
  for (int i = 0; i < 4; i++) {
    const Quads texels = is_at_edge
                             ? read_row_at_edges(map, column, row + i)
                             : gather_quads(&from, (size_t)(i * map->stride) * sizeof(float));
    blocked +=
        row_weights[i] * ((or_zero(texels.x < depth, 1 - f) + or_zero(texels.y < depth, 2 - f)) +
                          (or_zero(texels.z < depth, 1 + f) + or_zero(texels.w < depth, f)));
  }
  return 1 - blocked * (1.0F / 16);
}

// The lanes are adjacent pixels, so a few of them stand for all.
LEPIDA_INLINE void prefetch_pcf(const LepidaShadowDepths *map, Floats x, Floats y) {
  const float last = (float)LEPIDA_MAX(map->size - 4, 0);
  const Ints indices =
      to_ints(clamp_floats(y - 1.5F, 0, last)) * map->stride + to_ints(clamp_floats(x, 0, last));
#pragma GCC unroll 8
  for (int i = 0; i < LEPIDA_LANES; i++) {
    prefetch(&map->depths[(uint32_t)(indices[i & 4] + (i & 3) * map->stride)]);
  }
}

// The fraction of a sun's light that passes a map, and that would without the near casters.
typedef struct Visibility {
  Floats direct, without_layers;
} Visibility;

LEPIDA_INLINE bool is_layered(const LepidaFeatures *features) {
  return features->PBR && features->TRANSLUCENT;
}
