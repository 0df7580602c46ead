// The SIMD kernels behind search.h, for one block of rows. Each transforms the positions by
// `frame`, and leaves out the dead.
#pragma once

#include "particles/appearance/pose_kernels.h"

// Rows that have moved in straight lines for `elapsed` seconds, with their over-life factors.
typedef struct LepidaLinearRows {
  const LepidaColumns *columns;
  LepidaBlock block;
  float elapsed;
  float bob; // each is drawn at most this times its size from there, in the units of the test
  float speed_factor[LEPIDA_BLOCK], size_factor[LEPIDA_BLOCK];
} LepidaLinearRows;

typedef struct LepidaSearchKernels {
  // Writes each squared distance from the origin, or infinity if it is over `limit`. Returns the
  // least.
  float (*measure_from_point)(const LepidaPoses *poses, size_t count, mat4s frame, float limit,
                              float *distances);

  // Each pose is a sphere of `radius` times its bound. Writes a lower limit of the distance at
  // which the +Z axis enters it, or infinity if it does not. Returns the least.
  float (*measure_along_ray)(const LepidaPoses *poses, size_t count, mat4s frame, float radius,
                             float *distances);

  // These two work straight from the columns, which reads less memory, and write lower limits.
  // The first returns the least of the upper limits. The second includes the dead.
  float (*estimate_from_point)(const LepidaLinearRows *rows, mat4s frame, float limit,
                               float *distances, float *upper_limits);
  float (*estimate_along_ray)(const LepidaLinearRows *rows, mat4s frame, float radius,
                              float *distances);
} LepidaSearchKernels;

LEPIDA_DECLARE_KERNELS(LepidaSearchKernels, lepida_search_kernels)
