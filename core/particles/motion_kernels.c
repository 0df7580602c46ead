#include "particles/motion_kernels.h"

#include "particles/heading.h"

#include <string.h>

static void move(LepidaColumns *columns, LepidaBlock block, const float *pace, float dt) {
  const LepidaVectors p = lepida_vectors_of(columns, LEPIDA_POSITION, block);
  const LepidaVectors v = lepida_vectors_of(columns, LEPIDA_VELOCITY, block);
  LEPIDA_INDEPENDENT
  for (size_t i = 0; i < block.count; i++) {
    p.x[i] += v.x[i] * pace[i] * dt;
    p.y[i] += v.y[i] * pace[i] * dt;
    p.z[i] += v.z[i] * pace[i] * dt;
  }
}

static void replace_velocities(LepidaColumns *columns, LepidaBlock block, const LepidaLanes *next) {
  const LepidaVectors v = lepida_vectors_of(columns, LEPIDA_VELOCITY, block);
  const LepidaVectors h = lepida_vectors_of(columns, LEPIDA_HEADING, block);
  int adrift = 0;
  for (size_t i = 0; i < block.count; i++) {
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it loses track of the count in a struct
    const bool steers = lepida_velocity_steers(next->x[i], next->y[i], next->z[i]);
    adrift += !steers & lepida_velocity_moves(v.x[i], v.y[i], v.z[i]);
  }
  const size_t concerned = adrift > 0 ? block.count : 0;
  LEPIDA_INDEPENDENT
  for (size_t i = 0; i < concerned; i++) {
    // A velocity of 0 leaves the heading as it is.
    const float loses = !lepida_velocity_steers(next->x[i], next->y[i], next->z[i]);
    lepida_heading_remember(&h.x[i], &h.y[i], &h.z[i], v.x[i] * loses, v.y[i] * loses,
                            v.z[i] * loses);
  }
  memcpy(v.x, next->x, block.count * sizeof(float));
  memcpy(v.y, next->y, block.count * sizeof(float));
  memcpy(v.z, next->z, block.count * sizeof(float));
}

static size_t reap(LepidaColumns *columns, LepidaBlock block, double time) {
  const double *birth = columns->birth + block.first;
  float *lifetime = columns->floats[LEPIDA_LIFETIME] + block.first;
  int deaths = 0;
  LEPIDA_INDEPENDENT
  for (size_t i = 0; i < block.count; i++) {
    const bool is_over = lepida_life_is_over(time, birth[i], lifetime[i]);
    deaths += is_over & (lifetime[i] != LEPIDA_DEAD);
    lifetime[i] = is_over ? LEPIDA_DEAD : lifetime[i];
  }
  return (size_t)deaths;
}

static void mark_ending(const LepidaColumns *columns, LepidaBlock block, double time,
                        float *marks) {
  const double *birth = columns->birth + block.first;
  const float *lifetime = columns->floats[LEPIDA_LIFETIME] + block.first;
  LEPIDA_INDEPENDENT
  for (size_t i = 0; i < block.count; i++) {
    marks[i] += lepida_life_is_over(time, birth[i], lifetime[i]) ? 1 : 0;
    marks[i] = lifetime[i] == LEPIDA_DEAD ? 0 : marks[i];
  }
}

const LepidaMotionKernels LEPIDA_KERNELS(lepida_motion_kernels) = {move, replace_velocities, reap,
                                                                   mark_ending};
