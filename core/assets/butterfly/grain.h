// The grain of a wing: the direction from its root to its margin, and noise that follows it.
#pragma once

#include "base/kernel_math.h"

// The grain runs along the rays from this point, which is left of the centre line.
typedef struct LepidaGrain {
  float x, y;
} LepidaGrain;

typedef struct LepidaGrainPoint {
  float along;  // the distance from the origin of the rays
  float across; // grows clockwise, by about one for each canvas unit in the middle of the wing
  float dx, dy; // the unit vector along the ray
} LepidaGrainPoint;

static inline LepidaGrainPoint lepida_grain_at(LepidaGrain grain, float x, float y) {
  const float dx = x - grain.x;
  const float dy = y - grain.y;
  const float length = sqrtf(dx * dx + dy * dy);
  // Twice the tangent of half the angle is close to the angle.
  return (LepidaGrainPoint){length, 2 * dy / (length + dx) * (450 - grain.x), dx / length,
                            dy / length};
}

// Returns a number from -1 to 1 for a point of a lattice.
static inline float lepida_lattice_random(uint32_t column, uint32_t row) {
  uint32_t bits = column * 0x9e3779b1U + row * 0x85ebca77U;
  bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
  bits = (bits ^ bits >> 13) * 0x297a2d39U;
  return (float)(int32_t)bits * 0x1p-31F;
}

// Returns smooth noise from -1 to 1, with features `length` long and `width` wide.
// - `length` and `width` are at least 1. Each `stream` gives other noise.
static inline float lepida_grain_noise(LepidaGrainPoint point, float length, float width,
                                       uint32_t stream) {
  // The offset makes the coordinate positive, so that truncation rounds down.
  const float u = point.along * (1 / length);
  const float v = point.across * (1 / width) + 4096;
  const uint32_t column = (uint32_t)(int)u + stream * 8191;
  const uint32_t row = (uint32_t)(int)v;
  float s = u - (float)(int)u;
  float t = v - (float)(int)v;
  s = s * s * (3 - 2 * s);
  t = t * t * (3 - 2 * t);
  const float upper =
      lepida_lattice_random(column, row) * (1 - s) + lepida_lattice_random(column + 1, row) * s;
  const float lower = lepida_lattice_random(column, row + 1) * (1 - s) +
                      lepida_lattice_random(column + 1, row + 1) * s;
  return upper + (lower - upper) * t;
}
