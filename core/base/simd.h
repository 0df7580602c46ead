// Run-time SIMD dispatch. A file named *_kernels.c is compiled once for each SIMD level, and
// exports a table of functions whose name ends in that level.
#pragma once

typedef enum LepidaSimd {
  LEPIDA_SIMD_SCALAR,   // not vectorised: the reference, and the benchmark's baseline
  LEPIDA_SIMD_BASELINE, // what every CPU of the architecture supports, such as SSE2
  LEPIDA_SIMD_AVX2,
} LepidaSimd;

// Ends with NULL.
extern const char *const lepida_simd_names[];

// Returns the highest level that this CPU supports.
LepidaSimd lepida_simd_best(void);

// Declares the tables, and a function `name(simd)` that returns the one for a level.
// WebAssembly has to be downloaded, so there one table serves every level.
#ifdef __wasm__
#define LEPIDA_DECLARE_KERNELS(Type, name)                                                         \
  extern const Type name##_baseline;                                                               \
  static inline const Type *name(LepidaSimd simd) {                                                \
    (void)simd;                                                                                    \
    return &name##_baseline;                                                                       \
  }
#else
#define LEPIDA_DECLARE_KERNELS(Type, name)                                                         \
  extern const Type name##_scalar, name##_baseline, name##_avx2;                                   \
  static inline const Type *name(LepidaSimd simd) {                                                \
    const Type *const tables[] = {[LEPIDA_SIMD_SCALAR] = &name##_scalar,                           \
                                  [LEPIDA_SIMD_BASELINE] = &name##_baseline,                       \
                                  [LEPIDA_SIMD_AVX2] = &name##_avx2};                              \
    return tables[simd];                                                                           \
  }
#endif

// The name of the table in a kernel file. The build defines LEPIDA_SIMD_LEVEL.
#define LEPIDA_KERNELS(name) LEPIDA_JOIN_EXPANDED(name, LEPIDA_SIMD_LEVEL)
#define LEPIDA_JOIN_EXPANDED(name, level) LEPIDA_JOIN(name, level)
#define LEPIDA_JOIN(name, level) name##_##level

// Lets the next loop vectorise, by asserting that its iterations are independent.
// Clang's pragma also lets it reorder sums, unless it has the flag that the web build gives it.
#if defined(__wasm__)
#define LEPIDA_IVDEP _Pragma("clang loop vectorize(assume_safety) interleave(disable)")
#elif defined(__clang__)
#define LEPIDA_IVDEP
#else
#define LEPIDA_IVDEP _Pragma("GCC ivdep")
#endif
