// Stores the chosen lanes of vectors next to each other, which is known as left packing. Only
// `*_kernels.c` files include this.
#pragma once

#include "render/raster/lanes.h"

// A store may write a whole vector, whatever the count.
typedef struct Packing {
  size_t count;
#if LEPIDA_LANES == 8
  Ints order;
#else
  size_t places[LEPIDA_LANES];
#endif
} Packing;

// `mask` chooses a lane by its sign.
LEPIDA_INLINE Packing packing_of(Ints mask) {
  const unsigned lanes = lane_bits(mask);
#if LEPIDA_LANES == 8
  // For each set of four lanes, their indices in order, in four bits each.
  static const uint16_t ORDERS[16] = {0x0, 0x0,  0x1,  0x10,  0x2,  0x20,  0x21,  0x210,
                                      0x3, 0x30, 0x31, 0x310, 0x32, 0x320, 0x321, 0x3210};
  const uint32_t high = (ORDERS[lanes >> 4] + 0x4444U) << 4 * __builtin_popcount(lanes & 15);
  const Words order = (Words)ints_of((int32_t)(ORDERS[lanes & 15] | high));
  return (Packing){(size_t)__builtin_popcount(lanes), (Ints)(order >> (Words)(4 * lane_indices()))};
#else
  Packing packing = {0};
  for (int lane = 0; lane < LEPIDA_LANES; lane++) {
    packing.places[lane] = packing.count;
    packing.count += lanes >> lane & 1;
  }
  return packing;
#endif
}

LEPIDA_INLINE void store_packed(void *to, Packing packing, Ints values) {
#if LEPIDA_LANES == 8
  store_ints(to, __builtin_ia32_permvarsi256(values, packing.order));
#else
  for (int lane = 0; lane < LEPIDA_LANES; lane++) {
    const int32_t value = values[lane];
    memcpy((char *)to + packing.places[lane] * sizeof value, &value, sizeof value);
  }
#endif
}
