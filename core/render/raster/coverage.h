// Tests samples against patches, from their coordinates: see LepidaScreenPatch. Each function
// returns its answers in the sign bits. Only `*_kernels.c` files include this.
#pragma once

#include "render/raster/quads.h"
#include "render/raster/queues.h"

#ifdef __wasm__ // as each CPU's builtins take them
typedef signed char Bytes __attribute__((vector_size(sizeof(Floats))));
#else
typedef char Bytes __attribute__((vector_size(sizeof(Floats))));
#endif

#if LEPIDA_LANES == 8 || defined(__wasm__)
#define LEPIDA_SHUFFLES_BYTES 1

// Looks each index up in its own 16 bytes of the table. One whose top bit is set gives zero, and in
// WebAssembly so does any other above 15.
LEPIDA_INLINE Bytes shuffle_bytes(Bytes table, Bytes indices) {
#ifdef __wasm__
  return __builtin_wasm_swizzle_i8x16(table, indices);
#else
  return __builtin_ia32_pshufb256(table, indices);
#endif
}
#else
#define LEPIDA_SHUFFLES_BYTES 0
#endif

LEPIDA_INLINE Ints is_inside(Floats u, Floats v) {
  const Words one = (Words)floats_of(1);
  return (((Words)u ^ one) | ((Words)v ^ one)) >> 23 == 0;
}

// The top four bits of a mantissa are the cell.
LEPIDA_INLINE Ints is_in_mask(const LepidaCutoutMask *mask, Floats u, Floats v) {
#ifdef __wasm__ // which cannot shift each lane by its own amount
  const Words byte = ((Words)v >> 18 & 30) | ((Words)u >> 22 & 1);
  const Bytes bytes = shuffle_bytes((Bytes)load_ints(mask), (Bytes)byte) |
                      shuffle_bytes((Bytes)load_ints((const char *)mask + 16), (Bytes)(byte ^ 16));
  const Bytes bit =
      shuffle_bytes((Bytes){1, 2, 4, 8, 16, 32, 64, -128}, (Bytes)(((Words)u >> 19 & 7) | ~255U));
  return (Ints)(bytes & bit) > 0;
#else
  const Ints index = (Ints)((Words)v >> 20);
#if LEPIDA_LANES == 8
  const Words words = (Words)__builtin_ia32_permvarsi256(load_ints(mask), index);
#else
  const Words words = (Words)gather_ints(mask, index & 7);
#endif
  return (Ints)(words << ((~((Words)v >> 15) & 16) | (~((Words)u >> 19) & 15)));
#endif
}

// Unlike `select_floats`, it looks only at the sign of the mask.
LEPIDA_INLINE Floats select_by_sign(Ints mask, Floats yes, Floats no) {
#if LEPIDA_LANES == 8
  return __builtin_ia32_blendvps256(no, yes, (Floats)mask);
#else
  return select_floats(mask >> 31, yes, no);
#endif
}
