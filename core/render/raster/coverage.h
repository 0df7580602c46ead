// Tests samples against patches, from their coordinates: see LepidaScreenPatch. Each function
// returns its answers in the sign bits. Only `*_kernels.c` files include this.
#pragma once

#include "render/raster/quads.h"
#include "render/raster/queues.h"

LEPIDA_INLINE Ints is_inside(Floats u, Floats v) {
  const Words one = (Words)floats_of(1);
  return (((Words)u ^ one) | ((Words)v ^ one)) >> 23 == 0;
}

// The top four bits of a mantissa are the cell.
LEPIDA_INLINE Ints is_in_mask(const LepidaCutoutMask *mask, Floats u, Floats v) {
  const Ints index = (Ints)((Words)v >> 20);
#if LEPIDA_LANES == 8
  const Words words = (Words)__builtin_ia32_permvarsi256(load_ints(mask), index);
#else
  const Words words = (Words)gather_ints(mask, index & 7);
#endif
  return (Ints)(words << ((~((Words)v >> 15) & 16) | (~((Words)u >> 19) & 15)));
}

// Unlike `select_floats`, it looks only at the sign of the mask.
LEPIDA_INLINE Floats select_by_sign(Ints mask, Floats yes, Floats no) {
#if LEPIDA_LANES == 8
  return __builtin_ia32_blendvps256(no, yes, (Floats)mask);
#else
  return select_floats(mask >> 31, yes, no);
#endif
}
