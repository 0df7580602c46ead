// The simple volumes that colliders and the regions of forces are made of.
#pragma once

#include "base/kernel_math.h"
#include "particles/lanes.h"

typedef enum LepidaSolidKind {
  LEPIDA_SOLID_PLANE, // all that is below Y = 0
  LEPIDA_SOLID_SPHERE,
  LEPIDA_SOLID_BOX,
} LepidaSolidKind;

typedef struct LepidaSolid {
  LepidaSolidKind kind;
  bool is_inverted; // it is all of space but the shape
  mat4s to_local;   // rigid
  vec3s half;       // of a box's sides; a sphere's radius fills all three
} LepidaSolid;

// How far a point is outside a solid, and the outward normal of the nearest surface.
typedef struct LepidaGap {
  float distance, x, y, z;
} LepidaGap;

// In the solid's own space, as if it were not inverted. A box's distance is that from the farthest
// face's plane, so a box that is grown by it keeps its sharp corners.
static inline LepidaGap lepida_solid_gap(LepidaSolidKind kind, vec3s half, float x, float y,
                                         float z) {
  if (kind == LEPIDA_SOLID_SPHERE) {
    const float length = sqrtf(x * x + y * y + z * z);
    const float unit = 1 / LEPIDA_MAX(length, 1e-18F);
    return (LepidaGap){length - half.x, x * unit, length > 1e-18F ? y * unit : 1, z * unit};
  }
  if (kind == LEPIDA_SOLID_BOX) {
    const float beyond[] = {fabsf(x) - half.x, fabsf(y) - half.y, fabsf(z) - half.z};
    const bool is_y = (beyond[1] >= beyond[0]) & (beyond[1] >= beyond[2]);
    const bool is_x = !is_y & (beyond[0] >= beyond[2]);
    const float level = LEPIDA_MAX(beyond[0], beyond[2]);
    return (LepidaGap){LEPIDA_MAX(level, beyond[1]), is_x ? copysignf(1, x) : 0,
                       is_y ? copysignf(1, y) : 0, (is_x | is_y) ? 0 : copysignf(1, z)};
  }
  return (LepidaGap){y, 0, 1, 0};
}

typedef struct LepidaGaps {
  float distance[LEPIDA_BLOCK];
  LepidaLanes normal;
  // Within an inverted solid only: how far a point can go before that surface is not all there is.
  float room[LEPIDA_BLOCK];
} LepidaGaps;

typedef struct LepidaSolidKernels {
  // The points and the normals are in the swarm's space.
  void (*measure)(const LepidaSolid *solid, LepidaVectors points, size_t count, LepidaGaps *gaps);
} LepidaSolidKernels;

LEPIDA_DECLARE_KERNELS(LepidaSolidKernels, lepida_solid_kernels)
