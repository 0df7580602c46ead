// The SIMD kernels behind search.h, for the poses of one block. Each transforms the positions by
// `frame`, and leaves out the dead.
#pragma once

#include "particles/appearance/pose_kernels.h"

typedef struct LepidaSearchKernels {
  // Writes each squared distance from the origin, or infinity if it is over `limit`. Returns the
  // least.
  float (*measure_from_point)(const LepidaPoses *poses, size_t count, mat4s frame, float limit,
                              float *distances);

  // Each pose is a sphere of `radius` times its bound. Writes a lower limit of the distance at
  // which the +Z axis enters it, or infinity if it does not. Returns the least.
  float (*measure_along_ray)(const LepidaPoses *poses, size_t count, mat4s frame, float radius,
                             float *distances);
} LepidaSearchKernels;

LEPIDA_DECLARE_KERNELS(LepidaSearchKernels, lepida_search_kernels)
