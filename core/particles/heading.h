// A velocity that is zero has no direction, and one that is vertical has no compass bearing.
// A particle's heading stands in for what is missing: it is the direction last flown in, and it
// always has some level part. It needs writing only while the velocity does not steer.
#pragma once

#include <math.h>
#include <stdbool.h>

static inline bool lepida_velocity_moves(float x, float y, float z) {
  return x * x + y * y + z * z > 1e-12F;
}

static inline bool lepida_velocity_steers(float x, float y, float z) {
  return x * x + z * z > 1e-12F + 1e-10F * y * y;
}

// Takes what it can from a velocity that is about to be replaced.
static inline void lepida_heading_remember(float *hx, float *hy, float *hz, float x, float y,
                                           float z) {
  const bool steers = lepida_velocity_steers(x, y, z);
  const bool moves = lepida_velocity_moves(x, y, z);
  const float trace = 1e-6F / sqrtf(*hx * *hx + *hz * *hz);
  const float level_x = moves ? *hx * trace : *hx;
  const float level_z = moves ? *hz * trace : *hz;
  const float vertical = moves ? copysignf(1, y) : *hy;
  *hx = steers ? x : level_x;
  *hy = steers ? y : vertical;
  *hz = steers ? z : level_z;
}
