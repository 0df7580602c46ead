// The test uses doubles, because a float cannot resolve a skin width on a very wide floor.
#include "particles/collision/triangle_sweep.h"

enum { MAX_REFINEMENTS = 8 };

typedef struct Vector {
  double x, y, z;
} Vector;

static Vector widen(vec3s a) {
  return (Vector){a.x, a.y, a.z};
}

static Vector lerp(vec3s a, vec3s b, double t) {
  return (Vector){lepida_mix(a.x, b.x, t), lepida_mix(a.y, b.y, t), lepida_mix(a.z, b.z, t)};
}

static Vector sub(Vector a, Vector b) {
  return (Vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static double dot(Vector a, Vector b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Vector cross(Vector a, Vector b) {
  return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// The particle projected onto a triangle, at some point of the sweep.
typedef struct Projection {
  Vector corners[3];
  Vector normal;                 // its length is twice the area
  double inv_square, inv_length; // of the normal
  Vector particle;
  double height; // of the particle above the plane; NaN for a degenerate triangle
} Projection;

// These are inlined so that a projection stays in registers.
#define INLINE static inline __attribute__((always_inline))

INLINE void place_triangle(Projection *at, const LepidaMeshBvh *bvh, const uint32_t *corners,
                           double phase) {
#pragma GCC unroll 3
  for (int i = 0; i < 3; i++) {
    const vec3s start = bvh->vertices[0][corners[i]];
    at->corners[i] =
        bvh->max_motion == 0 ? widen(start) : lerp(start, bvh->vertices[1][corners[i]], phase);
  }
  at->normal = cross(sub(at->corners[1], at->corners[0]), sub(at->corners[2], at->corners[0]));
  at->inv_square = 1 / dot(at->normal, at->normal);
  at->inv_length = sqrt(at->inv_square);
}

INLINE void place_particle(Projection *at, Vector particle) {
  at->particle = particle;
  at->height = -dot(at->normal, sub(at->corners[0], particle)) * at->inv_length;
}

INLINE Projection project_point(const LepidaMeshBvh *bvh, const uint32_t *corners, Vector particle,
                                double phase) {
  Projection at;
  place_triangle(&at, bvh, corners, phase);
  place_particle(&at, particle);
  return at;
}

// Moves a projection to another point of the sweep.
INLINE void move_to(Projection *at, const LepidaMeshBvh *bvh, const uint32_t *corners,
                    const LepidaSweep *sweep, double fraction) {
  if (bvh->max_motion != 0) {
    place_triangle(at, bvh, corners, lepida_mix(sweep->phases[0], sweep->phases[1], fraction));
  }
  place_particle(at, lerp(sweep->ends[0], sweep->ends[1], fraction));
}

static double angle_between(Vector a, Vector b) {
  const Vector axis = cross(a, b);
  return sqrt(dot(axis, axis) / (dot(a, a) * dot(b, b)));
}

// Returns the side of a triangle that a particle belongs on: 1 in front, or -1. One spawned on it
// is in front. A moving triangle may have left a particle slightly on the wrong side.
INLINE double side_of(const LepidaMeshBvh *bvh, const uint32_t *corners, const LepidaSweep *sweep,
                      const Projection *start, const Projection *end) {
  const double side = start->height > -sweep->skin / 4 ? 1 : -1;
  if (bvh->max_motion == 0) {
    return side;
  }
  const Vector origin = widen(sweep->origin);
  if (sweep->is_newborn) {
    // A particle just behind the triangle and following it was spawned before the triangle passed.
    const double advance = project_point(bvh, corners, origin, 0).height -
                           project_point(bvh, corners, origin, 1).height;
    const bool was_overtaken = side * advance < 0 &&
                               fabs(start->height) < LEPIDA_SPAWN_MARGIN * fabs(advance) &&
                               (end->height - start->height) * advance >= 0;
    return was_overtaken ? -side : side;
  }
  // A straight path can dip behind a rotating plane, even if both of its ends are in front.
  const Projection first = project_point(bvh, corners, origin, sweep->origin_phase);
  const double tolerance = angle_between(first.normal, end->normal) *
                           (glms_vec3_distance(sweep->origin, sweep->ends[0]) + bvh->max_motion);
  const double first_side = first.height > -sweep->skin / 4 ? 1 : -1;
  return fabs(start->height) < tolerance ? first_side : side;
}

// Finds the particle's barycentric coordinates. Triangles are enlarged slightly, so that no
// particle slips between neighbours.
INLINE bool is_inside(const Projection *at, const LepidaSweep *sweep, double weights[3]) {
  const Vector to[] = {sub(at->corners[0], at->particle), sub(at->corners[1], at->particle),
                       sub(at->corners[2], at->particle)};
  weights[0] = dot(at->normal, cross(to[1], to[2])) * at->inv_square;
  weights[1] = dot(at->normal, cross(to[2], to[0])) * at->inv_square;
  weights[2] = dot(at->normal, cross(to[0], to[1])) * at->inv_square;
  const double least = LEPIDA_MIN(weights[0], LEPIDA_MIN(weights[1], weights[2]));
  return least >= 0 || (least >= -0.1 && least >= -1e-3 - 2 * sweep->skin * sqrt(at->inv_length));
}

static bool is_hole(const LepidaMeshBvh *bvh, uint32_t triangle, const double weights[3]) {
  const float u = glm_clamp_zo((float)weights[1]);
  const float v = glm_clamp((float)weights[2], 0, 1 - u);
  return lepida_surface_is_hole(bvh->surface, (LepidaSurfacePoint){triangle, {u, v}});
}

static vec3s unit_normal(Vector normal, double side) {
  const double scale = side / sqrt(dot(normal, normal));
  return lepida_vec3((double[]){normal.x * scale, normal.y * scale, normal.z * scale});
}

// A particle hits a triangle if it projects inside it when its sphere touches the plane, or else
// when its centre would cross the plane. The second test catches an approach from the side.
void lepida_sweep_triangle(const LepidaMeshBvh *bvh, uint32_t triangle, const LepidaSweep *sweep,
                           LepidaHit *first) {
  const uint32_t *corners = &bvh->mesh->indices[3 * (size_t)triangle];
  const Projection start = project_point(bvh, corners, widen(sweep->ends[0]), sweep->phases[0]);
  Projection at = start;
  move_to(&at, bvh, corners, sweep, 1);
  const Vector normal = at.normal;
  const double side = side_of(bvh, corners, sweep, &start, &at);
  const double before = side * start.height;
  const double after = side * at.height;
  const float radius =
      sweep->stretch ? lepida_radius_along(sweep->radius, sweep->stretch, unit_normal(normal, side))
                     : sweep->radius;
  const float distances[] = {(float)(before - radius), (float)(after - radius)};
  float fraction = lepida_time_of_impact(sweep, distances[0], distances[1]);
  if (!(fraction < first->fraction)) {
    return;
  }
  // If the triangle rotates, distance is not linear in time. Refine until the impact is in front.
  move_to(&at, bvh, corners, sweep, fraction);
  for (int i = 0; fraction > 0 && side * at.height - radius < sweep->skin / 2; i++) {
    const float d = fminf((float)(side * at.height - radius), sweep->skin / 4);
    fraction *= i < MAX_REFINEMENTS ? lepida_time_of_impact(sweep, distances[0], d) : 0;
    move_to(&at, bvh, corners, sweep, fraction);
  }
  double weights[3];
  if (!is_inside(&at, sweep, weights) || is_hole(bvh, triangle, weights)) {
    const double height = LEPIDA_MAX(before, 0);
    move_to(&at, bvh, corners, sweep, after < 0 ? height / (height - after) : 1);
    if (!is_inside(&at, sweep, weights) || is_hole(bvh, triangle, weights)) {
      return;
    }
  }
  *first = (LepidaHit){fraction, unit_normal(normal, side), {distances[0], distances[1]}};
  if (bvh->max_motion == 0) {
    return;
  }
  for (int i = 0; i < 3; i++) {
    const vec3s motion = glms_vec3_sub(bvh->vertices[1][corners[i]], bvh->vertices[0][corners[i]]);
    first->velocity = glms_vec3_muladds(motion, (float)weights[i] / sweep->dt, first->velocity);
  }
  first->rotation = (float)angle_between(start.normal, normal);
}
