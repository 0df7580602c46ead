// Where and how a LepidaTiledImage keeps a pixel. Only `*_kernels.c` files include this.
#pragma once

#include "render/raster/lanes.h"

enum { NORMAL_FLOAT = 1 << 30 }; // an exponent, in the place of a colour's alpha

// Takes the index that a pixel would have if its tile were in rows. llvmpipe shades blocks of 4 by
// 4 pixels within blocks of 16 by 16, and its reads are much faster in that order.
LEPIDA_INLINE Ints in_blocks(Ints pixel) {
  const Ints x = pixel & 31;
  const Ints y = pixel >> 5 & 31;
  return (pixel & ~1023) | (y & 16) << 5 | (x & 16) << 4 | (y & 12) << 4 | (x & 12) << 2 |
         (y & 3) << 2 | (x & 3);
}
