// Rotations for kernels. cglm's quaternions are vectors themselves, which would stop a loop over
// particles from vectorising.
#pragma once

#include "base/kernel_math.h"

typedef struct LepidaQuaternion {
  float x, y, z, w;
} LepidaQuaternion;

// Turns by `b`, and then by `a`.
static inline LepidaQuaternion lepida_quaternion_product(LepidaQuaternion a, LepidaQuaternion b) {
  return (LepidaQuaternion){
      a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

// Where a steady spin about (x, y, z), whose length is in radians a second, gets to.
static inline LepidaQuaternion lepida_quaternion_spun(float x, float y, float z, double seconds) {
  const float rate = sqrtf(x * x + y * y + z * z);
  const float half_turns = (float)lepida_wrap_turns(rate * seconds * (0.5 / LEPIDA_TAU));
  const float along = lepida_fine_sine(half_turns) / LEPIDA_MAX(rate, 1e-30F);
  return (LepidaQuaternion){x * along, y * along, z * along, lepida_fine_sine(half_turns + 0.25F)};
}
