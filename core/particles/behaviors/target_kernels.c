#include "particles/behaviors/target_kernels.h"

// Exponential rates, per second.
static const float FLEEING_RATE = 8;   // of reaching the escape speed, when fully alarmed
static const float FOLLOWING_RATE = 4; // of blending to the desired velocity
static const float ARRIVAL_RATE = 1;   // of closing the last of the gap; a quarter damps critically

// A flying particle is free at its target, and is steered fully from this many seconds away.
static const float FREE_FLIGHT_TIME = 1;

static void begin(LepidaTargetBlock *rows, LepidaVec3Columns p, mat4s m) {
  const size_t count = rows->count;
  const float limit = rows->radius * rows->radius;
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    rows->positions.x[i] = m.m00 * p.x[i] + m.m10 * p.y[i] + m.m20 * p.z[i] + m.m30;
    rows->positions.y[i] = m.m01 * p.x[i] + m.m11 * p.y[i] + m.m21 * p.z[i] + m.m31;
    rows->positions.z[i] = m.m02 * p.x[i] + m.m12 * p.y[i] + m.m22 * p.z[i] + m.m32;
    rows->offsets.x[i] = rows->offsets.y[i] = rows->offsets.z[i] = 0;
    rows->squared[i] = limit;
  }
}

static void find_nearest(LepidaTargetBlock *rows, const vec3s *points, size_t point_count) {
  const size_t count = rows->count;
  for (size_t j = 0; j < point_count; j++) {
    const vec3s point = points[j];
    LEPIDA_IVDEP
    for (size_t i = 0; i < count; i++) {
      const float x = point.x - rows->positions.x[i];
      const float y = point.y - rows->positions.y[i];
      const float z = point.z - rows->positions.z[i];
      const float squared = x * x + y * y + z * z;
      const bool is_nearer = squared < rows->squared[i];
      rows->offsets.x[i] = lepida_select(is_nearer, x, rows->offsets.x[i]);
      rows->offsets.y[i] = lepida_select(is_nearer, y, rows->offsets.y[i]);
      rows->offsets.z[i] = lepida_select(is_nearer, z, rows->offsets.z[i]);
      rows->squared[i] = lepida_select(is_nearer, squared, rows->squared[i]);
    }
  }
}

// A unit vector to a row's target and the distance there, in the swarm's space.
typedef struct Bearing {
  float x, y, z, length;
} Bearing;

// A row that is exactly at its target takes that to be below it.
static inline Bearing bearing_of(const LepidaTargetBlock *rows, const mat4s *m, size_t i) {
  const LepidaVec3Block *o = &rows->offsets;
  const float x = m->m00 * o->x[i] + m->m10 * o->y[i] + m->m20 * o->z[i];
  const float y = m->m01 * o->x[i] + m->m11 * o->y[i] + m->m21 * o->z[i];
  const float z = m->m02 * o->x[i] + m->m12 * o->y[i] + m->m22 * o->z[i];
  const float length = sqrtf(x * x + y * y + z * z);
  const float scale = 1 / LEPIDA_MAX(length, 1e-18F);
  return (Bearing){x * scale, lepida_select(length > 1e-18F, y * scale, -1), z * scale, length};
}

// Only the velocity towards the target changes, so a row that is passing by swerves.
static void flee(const LepidaTargetBlock *rows, LepidaVec3Block *v, float *alarms) {
  const size_t count = rows->count;
  const mat4s from_world = rows->from_world;
  const float inv_limit = 1 / LEPIDA_MAX(rows->radius * rows->radius, 1e-30F);
  const float limit = rows->radius * rows->radius;
  const float rate = FLEEING_RATE * rows->dt;
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    const Bearing to = bearing_of(rows, &from_world, i);
    const float depth = 1 - sqrtf(LEPIDA_MIN(rows->squared[i] * inv_limit, 1));
    const float urge = lepida_select(rows->squared[i] < limit, 2 * depth * rows->strengths[i], 0);
    const float closing = v->x[i] * to.x + v->y[i] * to.y + v->z[i] * to.z;
    const float change = LEPIDA_MAX(rows->speeds[i] + closing, 0) * LEPIDA_MIN(rate * urge, 1);
    v->x[i] -= to.x * change;
    v->y[i] -= to.y * change;
    v->z[i] -= to.z * change;
    alarms[i] = LEPIDA_MIN(urge, 1);
  }
}

// Flight cannot stop, so near the target it is left to wander, where anything else slows down.
static void arrive(const LepidaTargetBlock *rows, LepidaVec3Block *v) {
  const size_t count = rows->count;
  const mat4s from_world = rows->from_world;
  const float limit = rows->radius * rows->radius;
  const float distance = rows->distance;
  const float dt = rows->dt;
  const bool flies = rows->has_flight;
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    const Bearing to = bearing_of(rows, &from_world, i);
    const float gap = to.length * (1 - distance / sqrtf(LEPIDA_MAX(rows->squared[i], 1e-30F)));
    const float top = rows->speeds[i];
    const float strength = rows->strengths[i];
    const float slowed = LEPIDA_CLAMP(gap * ARRIVAL_RATE * strength, -top, top);
    const float speed = lepida_select(flies, top, slowed);
    const float weight =
        lepida_select(flies, LEPIDA_CLAMP(gap / (FREE_FLIGHT_TIME * top), 0, 1), 1);
    const float blend = lepida_select(rows->squared[i] < limit,
                                      LEPIDA_MIN(FOLLOWING_RATE * dt * strength * weight, 1), 0);
    v->x[i] += (to.x * speed - v->x[i]) * blend;
    v->y[i] += (to.y * speed - v->y[i]) * blend;
    v->z[i] += (to.z * speed - v->z[i]) * blend;
  }
}

const LepidaTargetKernels LEPIDA_KERNELS(lepida_target_kernels) = {begin, find_nearest, flee,
                                                                   arrive};
