// Moves groups of four words between arrays of structures and vectors with a lane for each
// structure. Only `*_kernels.c` files include this.
#pragma once

#include "render/raster/lanes.h"

typedef float Quad __attribute__((vector_size(16)));
typedef int32_t IntQuad __attribute__((vector_size(16)));

// Four vectors.
typedef struct Quads {
  Floats x, y, z, w;
} Quads;

LEPIDA_INLINE Quad load_quad(const void *from) {
  Quad quad;
  memcpy(&quad, from, sizeof quad);
  return quad;
}

LEPIDA_INLINE void store_quad(void *to, Quad quad) {
  memcpy(to, &quad, sizeof quad);
}

// With eight lanes, each half of a vector is a quad. With four, there is no second half.
#if LEPIDA_LANES == 8
#define LEPIDA_HALF(i, j, k, l, first)                                                             \
  (first) + (i) + ((i)&4), (first) + (j) + ((j)&4), (first) + (k) + ((k)&4), (first) + (l) + ((l)&4)
#define LEPIDA_SHUFFLE(a, b, i, j, k, l)                                                           \
  __builtin_shufflevector(a, b, LEPIDA_HALF(i, j, k, l, 0), LEPIDA_HALF(i, j, k, l, 4))

LEPIDA_INLINE Floats load_halves(const void *low, const void *high) {
  const Quad first = load_quad(low);
  const Floats widened = __builtin_shufflevector(first, first, 0, 1, 2, 3, -1, -1, -1, -1);
  return __builtin_ia32_vinsertf128_ps256(widened, load_quad(high), 1);
}

LEPIDA_INLINE void store_halves(void *low, void *high, Floats values) {
  store_quad(low, __builtin_shufflevector(values, values, 0, 1, 2, 3));
  store_quad(high, __builtin_ia32_vextractf128_ps256(values, 1));
}
#else
#define LEPIDA_SHUFFLE(a, b, i, j, k, l) __builtin_shufflevector(a, b, i, j, k, l)

LEPIDA_INLINE Floats load_halves(const void *low, const void *high) {
  (void)high;
  return load_quad(low);
}

LEPIDA_INLINE void store_halves(void *low, void *high, Floats values) {
  (void)high;
  store_quad(low, values);
}
#endif

// Transposes each half as a 4 by 4 matrix.
LEPIDA_INLINE Quads transpose(Quads rows) {
  const Floats a = LEPIDA_SHUFFLE(rows.x, rows.y, 0, 4, 1, 5);
  const Floats b = LEPIDA_SHUFFLE(rows.z, rows.w, 0, 4, 1, 5);
  const Floats c = LEPIDA_SHUFFLE(rows.x, rows.y, 2, 6, 3, 7);
  const Floats d = LEPIDA_SHUFFLE(rows.z, rows.w, 2, 6, 3, 7);
  return (Quads){LEPIDA_SHUFFLE(a, b, 0, 1, 4, 5), LEPIDA_SHUFFLE(a, b, 2, 3, 6, 7),
                 LEPIDA_SHUFFLE(c, d, 0, 1, 4, 5), LEPIDA_SHUFFLE(c, d, 2, 3, 6, 7)};
}

// The address of a structure for each lane.
typedef struct Addresses {
  char *of[LEPIDA_LANES];
} Addresses;

// Reads the four words at `offset` bytes into each lane's structure.
LEPIDA_INLINE Quads gather_quads(const Addresses *from, size_t offset) {
  char *const *low = from->of;
  char *const *high = from->of + LEPIDA_LANES - 4;
  return transpose((Quads){load_halves(low[0] + offset, high[0] + offset),
                           load_halves(low[1] + offset, high[1] + offset),
                           load_halves(low[2] + offset, high[2] + offset),
                           load_halves(low[3] + offset, high[3] + offset)});
}

// Writes them. No two lanes may have the same address, unless nothing will read it.
LEPIDA_INLINE void scatter_quads(const Addresses *to, size_t offset, Quads values) {
  char *const *low = to->of;
  char *const *high = to->of + LEPIDA_LANES - 4;
  const Quads rows = transpose(values);
  store_halves(low[0] + offset, high[0] + offset, rows.x);
  store_halves(low[1] + offset, high[1] + offset, rows.y);
  store_halves(low[2] + offset, high[2] + offset, rows.z);
  store_halves(low[3] + offset, high[3] + offset, rows.w);
}

// Returns the addresses of items of an array.
LEPIDA_INLINE Addresses addresses_at(const void *items, size_t item_size, const uint32_t *indices) {
  Addresses addresses;
#pragma GCC unroll 8
  for (int i = 0; i < LEPIDA_LANES; i++) {
    addresses.of[i] = (char *)items + item_size * indices[i];
  }
  return addresses;
}

LEPIDA_INLINE Addresses consecutive_addresses(const void *items, size_t item_size) {
  static const uint32_t indices[] = {0, 1, 2, 3, 4, 5, 6, 7};
  return addresses_at(items, item_size, indices);
}

LEPIDA_INLINE Addresses addresses_of(const void *items, size_t item_size, Ints indices) {
  uint32_t stored[LEPIDA_LANES];
  store_ints(stored, indices);
  return addresses_at(items, item_size, stored);
}
