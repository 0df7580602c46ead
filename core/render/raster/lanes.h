// Vectors of the SIMD level that a kernel file is compiled for, as GCC and Clang vector extensions.
// Each operation gives the same bits in every lane at every level, so a kernel's results do not
// depend on LEPIDA_LANES. Only `*_kernels.c` files include this.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// Builtins are used because the build hides the macros that the headers of intrinsics test.
#if defined(__x86_64__) && defined(__AVX2__)
#define LEPIDA_LANES 8
#define LEPIDA_X86(sse, avx) __builtin_ia32_##avx
#elif defined(__x86_64__)
#define LEPIDA_LANES 4
#define LEPIDA_X86(sse, avx) __builtin_ia32_##sse
#else
#define LEPIDA_LANES 4
#endif

#define LEPIDA_INLINE static inline __attribute__((always_inline))

typedef float Floats __attribute__((vector_size(4 * LEPIDA_LANES)));
typedef int32_t Ints __attribute__((vector_size(4 * LEPIDA_LANES))); // a comparison gives 0 or -1
typedef uint32_t Words __attribute__((vector_size(4 * LEPIDA_LANES)));

LEPIDA_INLINE Floats floats_of(float value) {
  return value - (Floats){0};
}

LEPIDA_INLINE Ints ints_of(int32_t value) {
  return value + (Ints){0};
}

// 0, 1, 2 and so on.
LEPIDA_INLINE Ints lane_indices(void) {
#if LEPIDA_LANES == 8
  return (Ints){0, 1, 2, 3, 4, 5, 6, 7};
#else
  return (Ints){0, 1, 2, 3};
#endif
}

// No address needs to be aligned.
LEPIDA_INLINE Floats load_floats(const void *from) {
  Floats values;
  memcpy(&values, from, sizeof values);
  return values;
}

LEPIDA_INLINE Ints load_ints(const void *from) {
  return (Ints)load_floats(from);
}

LEPIDA_INLINE void store_floats(void *to, Floats values) {
  memcpy(to, &values, sizeof values);
}

LEPIDA_INLINE void store_ints(void *to, Ints values) {
  memcpy(to, &values, sizeof values);
}

LEPIDA_INLINE Floats to_floats(Ints values) {
  return __builtin_convertvector(values, Floats);
}

// Rounds towards zero. Clamp first: CPUs differ on NaN and on values out of range.
LEPIDA_INLINE Ints to_ints(Floats values) {
  return __builtin_convertvector(values, Ints);
}

LEPIDA_INLINE Floats select_floats(Ints mask, Floats yes, Floats no) {
#if LEPIDA_LANES == 8
  return __builtin_ia32_blendvps256(no, yes, (Floats)mask);
#else
  return (Floats)((mask & (Ints)yes) | (~mask & (Ints)no));
#endif
}

LEPIDA_INLINE Ints select_ints(Ints mask, Ints yes, Ints no) {
  return (Ints)select_floats(mask, (Floats)yes, (Floats)no);
}

// These two return `b` if either is NaN.
LEPIDA_INLINE Floats min_floats(Floats a, Floats b) {
#ifdef LEPIDA_X86
  return LEPIDA_X86(minps, minps256)(a, b);
#elif defined(__wasm__)
  return __builtin_wasm_pmin_f32x4(b, a);
#else
  return select_floats(a < b, a, b);
#endif
}

LEPIDA_INLINE Floats max_floats(Floats a, Floats b) {
#ifdef LEPIDA_X86
  return LEPIDA_X86(maxps, maxps256)(a, b);
#elif defined(__wasm__)
  return __builtin_wasm_pmax_f32x4(b, a);
#else
  return select_floats(a > b, a, b);
#endif
}

LEPIDA_INLINE Ints min_ints(Ints a, Ints b) {
#ifdef __wasm__
  return __builtin_wasm_min_s_i32x4(a, b);
#else
  for (int i = 0; i < LEPIDA_LANES; i++) {
    a[i] = a[i] < b[i] ? a[i] : b[i];
  }
  return a;
#endif
}

// NaN gives `low`.
LEPIDA_INLINE Floats clamp_floats(Floats values, float low, float high) {
  return min_floats(max_floats(values, floats_of(low)), floats_of(high));
}

LEPIDA_INLINE Floats abs_floats(Floats values) {
  return (Floats)((Ints)values & INT32_MAX);
}

LEPIDA_INLINE Floats sqrt_floats(Floats values) {
#if __has_builtin(__builtin_elementwise_sqrt)
  return __builtin_elementwise_sqrt(values);
#elif defined(LEPIDA_X86)
  return LEPIDA_X86(sqrtps, sqrtps256)(values);
#elif defined(__wasm__)
  return __builtin_wasm_sqrt_f32x4(values);
#else
  for (int i = 0; i < LEPIDA_LANES; i++) {
    values[i] = sqrtf(values[i]);
  }
  return values;
#endif
}

// Returns a bit for each lane that is negative.
LEPIDA_INLINE unsigned lane_bits(Ints mask) {
#ifdef LEPIDA_X86
  return (unsigned)LEPIDA_X86(movmskps, movmskps256)((Floats)mask);
#elif defined(__wasm__)
  return __builtin_wasm_bitmask_i32x4(mask);
#else
  unsigned bits = 0;
  for (int i = 0; i < LEPIDA_LANES; i++) {
    bits |= (unsigned)(mask[i] < 0) << i;
  }
  return bits;
#endif
}

// Returns a bit for each byte of the vector that is negative.
LEPIDA_INLINE uint32_t byte_bits(Ints mask) {
  typedef char Chars __attribute__((vector_size(sizeof mask)));
#ifdef LEPIDA_X86
  return (uint32_t)LEPIDA_X86(pmovmskb128, pmovmskb256)((Chars)mask);
#elif defined(__wasm__)
  return __builtin_wasm_bitmask_i8x16((Chars)mask);
#else
  uint32_t bits = 0;
  for (size_t i = 0; i < sizeof mask; i++) {
    bits |= (uint32_t)((uint8_t)((Chars)mask)[i] >> 7) << i;
  }
  return bits;
#endif
}

// Reads the 32-bit word at each index.
LEPIDA_INLINE Ints gather_ints(const void *words, Ints indices) {
  Ints values = {0};
  for (int i = 0; i < LEPIDA_LANES; i++) {
    int32_t word;
    memcpy(&word, (const char *)words + sizeof word * (uint32_t)indices[i], sizeof word);
    values[i] = word;
  }
  return values;
}

// Reads the four bytes from each offset on.
LEPIDA_INLINE Ints gather_bytes(const uint8_t *bytes, Ints offsets) {
  uint32_t stored[LEPIDA_LANES];
  store_ints(stored, offsets);
  __asm__("" : "+m"(stored)); // or GCC extracts each lane, which takes longer
  Ints values = {0};
#pragma GCC unroll 8
  for (int i = 0; i < LEPIDA_LANES; i++) {
    int32_t word;
    memcpy(&word, bytes + stored[i], sizeof word);
    values[i] = word;
  }
  return values;
}

// Lists which of `width` bits are set, numbered from `first`, and returns how many are. It may
// overwrite `width` words, which is a multiple of 4.
LEPIDA_INLINE uint32_t list_bits(uint32_t *to, uint32_t first, uint64_t bits, uint32_t width) {
  typedef uint32_t Four __attribute__((vector_size(16)));
  static const Four set_bits[16] = {{0},    {0},       {1},       {0, 1},      {2},    {0, 2},
                                    {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                    {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
  static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
  uint32_t count = 0;
#pragma GCC unroll 16
  for (uint32_t bit = 0; bit < width; bit += 4) {
    const Four indices = first + bit + set_bits[bits >> bit & 15];
    memcpy(&to[count], &indices, sizeof indices);
    count += counts[bits >> bit & 15];
  }
  return count;
}

LEPIDA_INLINE Floats gather_floats(const float *values, Ints indices) {
  return (Floats)gather_ints(values, indices);
}

// Starts loading a cache line. Without the empty statement, GCC removes a loop that only does this.
LEPIDA_INLINE void prefetch(const void *address) {
  __builtin_prefetch(address);
  __asm__ volatile("");
}

// Stores to an aligned address that will not be read soon, if it can without loading its cache
// line. `finish_streams` must follow before another thread reads it.
LEPIDA_INLINE void stream_floats(void *to, Floats values) {
#if defined(LEPIDA_X86) && !defined(__clang__)
  LEPIDA_X86(movntps, movntps256)(to, values);
#else
  store_floats(to, values);
#endif
}

LEPIDA_INLINE void finish_streams(void) {
#ifdef LEPIDA_X86
  __builtin_ia32_sfence();
#endif
}
