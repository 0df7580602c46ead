// Finds which samples of a stamp a patch covers, with a lane for each patch. Only `*_kernels.c`
// files include this.
#pragma once

#include "render/raster/coverage.h"

// A point on each patch, or a step, in cells of its mask. Cells have whole numbers at their
// centres, so a patch reaches from -0.5 to 15.5.
typedef struct Cells {
  Floats u, v;
} Cells;

// A mask for each lane.
typedef struct Masks {
  Quads low, high;
} Masks;

// One mask for all lanes: the first 8 bits of each row, and the last 8, in each half of a vector.
typedef struct SharedMask {
  Bytes left, right;
} SharedMask;

// A vector of patches, which have the `shared` mask, or their `own`, or none.
typedef struct Outlines {
  Cells per_x, per_y;
  bool is_triangle;
  const SharedMask *shared; // only with LEPIDA_SHUFFLES_BYTES, and not for triangles
  const Masks *own;
} Outlines;

LEPIDA_INLINE Cells add_cells(Cells a, Cells b) {
  return (Cells){a.u + b.u, a.v + b.v};
}

// Rounds to the nearest. NaN, or a number of over 2^22, gives one that is far from any cell.
LEPIDA_INLINE Words round_cells(Floats values) {
  const Floats rounder = floats_of(0x1.8p23F);
  return (Words)(values + rounder) - (Words)rounder;
}

LEPIDA_INLINE Words mask_words(const Masks *masks, Words row) {
  const Ints bits[] = {(Ints)(row << 30), (Ints)(row << 29), (Ints)(row << 28)};
  const Floats low = select_by_sign(bits[1], select_by_sign(bits[0], masks->low.w, masks->low.z),
                                    select_by_sign(bits[0], masks->low.y, masks->low.x));
  const Floats high = select_by_sign(bits[1], select_by_sign(bits[0], masks->high.w, masks->high.z),
                                     select_by_sign(bits[0], masks->high.y, masks->high.x));
  return (Words)select_by_sign(bits[2], high, low);
}

// Returns `bit` where the point is covered.
LEPIDA_INLINE Words cover_sample(const Outlines *outlines, Cells point, uint32_t bit) {
  const Words u = round_cells(point.u);
  const Words v = round_cells(point.v);
  Ints is_covered = (u | v) / LEPIDA_MASK_SIZE == 0;
  if (outlines->is_triangle) {
    is_covered &= point.u + point.v <= LEPIDA_MASK_SIZE - 1.0F;
  }
  if (outlines->own) {
    is_covered &= (Ints)(mask_words(outlines->own, v) << (~(v << 4 | u) & 31)) >> 31;
  }
  return (Words)is_covered & bit;
}

// Columns that no lane has are skipped.
LEPIDA_INLINE Words cover_row(const Outlines *outlines, Cells point, Ints columns, uint32_t bit) {
  Words bits = cover_sample(outlines, point, bit);
#pragma GCC unroll 3
  for (int column = 1; column < LEPIDA_STAMP_COLUMNS; column++) {
    if (!lane_bits(columns > column)) {
      break;
    }
    point = add_cells(point, outlines->per_x);
    bits |= cover_sample(outlines, point, bit << column);
  }
  return bits;
}

#if LEPIDA_SHUFFLES_BYTES
// The same results for a shared mask, in a third of the time: the samples of a row of each patch
// are one vector of bytes, and a byte shuffle looks them all up.
#ifdef __wasm__
#define LEPIDA_TWICE(...) ((Bytes){__VA_ARGS__})

LEPIDA_INLINE SharedMask share_mask(const LepidaCutoutMask *mask) {
  const Bytes a = (Bytes)load_ints(mask);
  const Bytes b = (Bytes)load_ints((const char *)mask + sizeof a);
  return (SharedMask){
      __builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30),
      __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31)};
}

// Narrowing saturates, so a cell outside the mask stays outside.
LEPIDA_INLINE Bytes row_of_cells(Floats first, Floats step) {
  const Floats second = first + step;
  const Floats third = second + step;
  return __builtin_wasm_narrow_s_i8x16_i16x8(
      __builtin_wasm_narrow_s_i16x8_i32x4((Ints)round_cells(first), (Ints)round_cells(second)),
      __builtin_wasm_narrow_s_i16x8_i32x4((Ints)round_cells(third),
                                          (Ints)round_cells(third + step)));
}
#else
#define LEPIDA_TWICE(...) ((Bytes){__VA_ARGS__, __VA_ARGS__})

LEPIDA_INLINE SharedMask share_mask(const LepidaCutoutMask *mask) {
  const Ints halves = (Ints)shuffle_bytes(
      (Bytes)load_ints(mask), LEPIDA_TWICE(0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15));
  return (SharedMask){(Bytes)__builtin_shufflevector(halves, halves, 0, 1, 4, 5, 0, 1, 4, 5),
                      (Bytes)__builtin_shufflevector(halves, halves, 2, 3, 6, 7, 2, 3, 6, 7)};
}

// A cell outside the mask gets its top bit set, for which a shuffle gives zero.
LEPIDA_INLINE Bytes row_of_cells(Floats first, Floats step) {
  const Floats second = first + step;
  const Floats third = second + step;
  const Bytes cells = __builtin_ia32_packsswb256(
      __builtin_ia32_packssdw256(__builtin_ia32_cvtps2dq256(first),
                                 __builtin_ia32_cvtps2dq256(second)),
      __builtin_ia32_packssdw256(__builtin_ia32_cvtps2dq256(third),
                                 __builtin_ia32_cvtps2dq256(third + step)));
#if __has_builtin(__builtin_ia32_paddusb256)
  return __builtin_ia32_paddusb256(cells, (Bytes){0} + (128 - LEPIDA_MASK_SIZE));
#else
  typedef uint8_t UnsignedBytes __attribute__((vector_size(sizeof cells)));
  return (Bytes)((UnsignedBytes)cells >= LEPIDA_MASK_SIZE) | cells;
#endif
}
#endif

// Returns -1 for each sample that is not covered.
LEPIDA_INLINE Bytes miss_shared_row(const Outlines *outlines, Cells point) {
  const Bytes u = row_of_cells(point.u, outlines->per_x.u);
  const Bytes v = row_of_cells(point.v, outlines->per_x.v);
  const Bytes left_bits = LEPIDA_TWICE(1, 2, 4, 8, 16, 32, 64, -128, 0, 0, 0, 0, 0, 0, 0, 0);
  const Bytes right_bits = LEPIDA_TWICE(0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, -128);
  const Bytes left = shuffle_bytes(outlines->shared->left, v) & shuffle_bytes(left_bits, u);
  const Bytes right = shuffle_bytes(outlines->shared->right, v) & shuffle_bytes(right_bits, u);
  return (Bytes)((left | right) == 0);
}

LEPIDA_INLINE Words cover_shared(const Outlines *outlines, Cells corner, bool has_two_rows) {
  const Bytes in_row = LEPIDA_TWICE(1, 1, 1, 1, 2, 2, 2, 2, 4, 4, 4, 4, 8, 8, 8, 8);
  Bytes bits = ~miss_shared_row(outlines, corner) & in_row;
  if (has_two_rows) {
    bits |= ~miss_shared_row(outlines, add_cells(corner, outlines->per_y)) & in_row << 4;
  }
  // Each patch's four bytes are brought into its lane, and summed.
  const Bytes by_lane =
      shuffle_bytes(bits, LEPIDA_TWICE(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
  return (Words)by_lane * 0x01010101 >> 24;
}
#else
LEPIDA_INLINE SharedMask share_mask(const LepidaCutoutMask *mask) {
  (void)mask;
  return (SharedMask){0};
}
#endif

// Returns the bits of two rows of samples from each corner. Samples that are past every lane's
// `columns` may be left out, and so may the second row.
LEPIDA_INLINE Words cover_rows(const Outlines *outlines, Cells corner, Ints columns,
                               bool has_two_rows) {
#if LEPIDA_SHUFFLES_BYTES
  if (outlines->shared) {
    return cover_shared(outlines, corner, has_two_rows);
  }
#endif
  Words bits = cover_row(outlines, corner, columns, 1);
  if (has_two_rows) {
    bits |= cover_row(outlines, add_cells(corner, outlines->per_y), columns, 16);
  }
  return bits;
}

// Returns the bits of the stamps that have these corners, within the columns and rows that each
// lane has left of its window. A lane that has no columns left must have 0 of them.
LEPIDA_INLINE Words cover_stamps(const Outlines *outlines, Cells corner, Ints columns, Ints rows) {
#if LEPIDA_LANES == 8
  const Words in_row = ~(~(Words){0} << (Words)min_ints(columns, ints_of(LEPIDA_STAMP_COLUMNS)));
#else // such a shift would be made one lane at a time
  const Words in_row = (Words)(((columns > 0) & 1) | ((columns > 1) & 2) | ((columns > 2) & 4) |
                               ((columns > 3) & 8));
#endif
  const Words in_window = in_row | (in_row << LEPIDA_STAMP_COLUMNS & (Words)(rows > 1));
  return cover_rows(outlines, corner, columns, lane_bits(rows > 1)) & in_window;
}

// Returns whether the patches can use a SharedMask.
LEPIDA_INLINE bool can_share_mask(const LepidaCutoutMask *masks, Ints indices, bool is_triangle) {
  return LEPIDA_SHUFFLES_BYTES && masks && !is_triangle && !lane_bits(indices != indices[0]);
}

LEPIDA_INLINE Masks gather_masks(const LepidaCutoutMask *masks, Ints indices) {
  const Addresses from = addresses_of(masks, sizeof *masks, indices);
  return (Masks){gather_quads(&from, 0), gather_quads(&from, sizeof(Quad))};
}

// Returns the point that is (x, y) pixels from each patch's centre.
LEPIDA_INLINE Cells cells_at(const Outlines *outlines, Floats x, Floats y) {
  const float middle = (LEPIDA_MASK_SIZE - 1) / 2.0F;
  return (Cells){middle + (x * outlines->per_x.u + y * outlines->per_y.u),
                 middle + (x * outlines->per_x.v + y * outlines->per_y.v)};
}

// See `coordinate_slopes`. The masks are left to the caller.
LEPIDA_INLINE Outlines outlines_of(Quads slopes, bool is_triangle) {
  const float cells = LEPIDA_MASK_SIZE;
  return (Outlines){
      {slopes.x * cells, slopes.y * cells}, {slopes.z * cells, slopes.w * cells}, is_triangle};
}
