// Sphere sweeps: a particle's straight path through part of a step, and the first surface it hits.
//
// Rounding must never take a particle through a surface, so it stays one skin width clear. It hits
// at a distance of one skin, and is put back there if it would end within half of one.
#pragma once

#include "base/geometry.h"
#include "particles/shapes/sdf.h"

typedef struct LepidaSweep {
  vec3s ends[2];
  float phases[2]; // how far the colliders are through their step at each end, from 0 to 1
  float radius, skin;
  float dt;     // of the whole step
  vec3s origin; // the particle's position before any hit in this step, and the phase then
  float origin_phase;
  bool is_newborn;      // the colliders are held still, though they have moved since its birth
  const mat4s *stretch; // makes the sphere an ellipsoid that fits in it; or NULL
  struct LepidaNearbyTriangles *nearby; // a cache for meshes; or NULL
} LepidaSweep;

typedef struct LepidaHit {
  float fraction; // the time of impact, from 0 to 1 along the sweep
  vec3s normal;
  float distances[2]; // signed, from the sphere to the contact plane, at each end of the sweep
  vec3s velocity;     // of the surface
  float rotation;     // of a triangle's normal during the sweep, in radians
} LepidaHit;

#define LEPIDA_NO_HIT ((LepidaHit){.fraction = INFINITY})

// Returns the skin width at a position: a few dozen times its rounding error.
static inline float lepida_skin_at(float x, float y, float z) {
  return 4e-6F * (4 + fabsf(x) + fabsf(y) + fabsf(z));
}

// Maps a plane's unit normal to the space before a stretch. The length of the result is the factor
// by which the stretch multiplies distances from the plane.
static inline vec3s lepida_unstretch_normal(const mat4s *stretch, vec3s normal) {
  return lepida_transform_vector(glms_mat4_transpose(*stretch), normal);
}

// Returns the distance from the particle's centre to a plane that it touches.
static inline float lepida_radius_along(float radius, const mat4s *stretch, vec3s normal) {
  return stretch ? radius * glms_vec3_norm(lepida_unstretch_normal(stretch, normal)) : radius;
}

// Returns a sweep against the colliders as they are at the start of a step.
static inline LepidaSweep lepida_sweep(vec3s from, vec3s to, float radius, float dt) {
  const float skin = lepida_skin_at(from.x, from.y, from.z);
  return (LepidaSweep){{from, to}, .radius = radius, .skin = skin, .dt = dt, .origin = from};
}

// Returns the time of impact with a plane at these signed distances, or infinity for a miss.
static inline float lepida_time_of_impact(const LepidaSweep *sweep, float before, float after) {
  if (!(after < sweep->skin / 2)) {
    return INFINITY;
  }
  return before < 2 * sweep->skin ? 0 : (before - sweep->skin) / (before - after);
}

// Returns the interval of a segment that is inside a box (the slab test). It is empty if x > y.
vec2s lepida_sweep_clip(vec3s from, vec3s to, LepidaBox box);

// Sweeps against a stationary primitive. The sweep and the hit are in the primitive's local space.
LepidaHit lepida_sweep_sdf(const LepidaSweep *sweep, const LepidaSdf *sdf);
