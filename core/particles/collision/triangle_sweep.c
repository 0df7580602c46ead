#include "particles/collision/triangle_sweep.h"

enum { MAX_REFINEMENTS = 8 };

typedef LepidaDoubleVector Vector;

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
  LepidaTriangleNormal normal;
  Vector particle;
  double height; // of the particle above the plane; NaN for a degenerate triangle
} Projection;

// These are inlined so that a projection stays in registers.
#define INLINE static inline __attribute__((always_inline))

INLINE void place_triangle(Projection *at, const LepidaMovingMesh *mesh, const uint32_t *corners,
                           double phase) {
#pragma GCC unroll 3
  for (int i = 0; i < 3; i++) {
    at->corners[i] = lerp(mesh->vertices[0][corners[i]], mesh->vertices[1][corners[i]], phase);
  }
  const Vector normal =
      cross(sub(at->corners[1], at->corners[0]), sub(at->corners[2], at->corners[0]));
  const double inv_square = 1 / dot(normal, normal);
  at->normal = (LepidaTriangleNormal){normal, inv_square, sqrt(inv_square)};
}

void lepida_moving_mesh_update(LepidaMovingMesh *mesh, size_t vertex_count, size_t triangle_count) {
  mesh->max_motion = 0;
  for (size_t i = 0; i < vertex_count; i++) {
    const float motion = glms_vec3_distance(mesh->vertices[0][i], mesh->vertices[1][i]);
    mesh->max_motion = LEPIDA_MAX(mesh->max_motion, motion);
  }
  for (size_t i = 0; mesh->max_motion == 0 && i < triangle_count; i++) {
    Projection at;
    place_triangle(&at, mesh, &mesh->indices[3 * i], 0);
    mesh->normals[i] = at.normal;
  }
}

INLINE void place_particle(Projection *at, Vector particle) {
  at->particle = particle;
  at->height = -dot(at->normal.vector, sub(at->corners[0], particle)) * at->normal.inv_length;
}

INLINE Projection project_point(const LepidaMovingMesh *mesh, const uint32_t *corners,
                                Vector particle, double phase) {
  Projection at;
  place_triangle(&at, mesh, corners, phase);
  place_particle(&at, particle);
  return at;
}

// Moves a projection to another point of the sweep.
INLINE void move_to(bool moves, Projection *at, const LepidaMovingMesh *mesh,
                    const uint32_t *corners, const LepidaSweep *sweep, double fraction) {
  if (moves) {
    place_triangle(at, mesh, corners, lepida_mix(sweep->phases[0], sweep->phases[1], fraction));
  }
  place_particle(at, lerp(sweep->ends[0], sweep->ends[1], fraction));
}

static double angle_between(Vector a, Vector b) {
  const Vector axis = cross(a, b);
  return sqrt(dot(axis, axis) / (dot(a, a) * dot(b, b)));
}

// Returns the side of a triangle that a particle belongs on: 1 in front, or -1. One spawned on it
// is in front.
INLINE double side_of(const Projection *at, const LepidaSweep *sweep) {
  return at->height > -sweep->skin / 4 ? 1 : -1;
}

// A moving triangle may have left a particle slightly on the wrong side.
INLINE double side_of_moving(const LepidaMovingMesh *mesh, const uint32_t *corners,
                             const LepidaSweep *sweep, const Projection *start,
                             const Projection *end) {
  const double side = side_of(start, sweep);
  const Vector origin = widen(sweep->origin);
  if (sweep->is_newborn) {
    // A particle just behind the triangle and following it was spawned before the triangle passed.
    const double advance = project_point(mesh, corners, origin, 0).height -
                           project_point(mesh, corners, origin, 1).height;
    const bool was_overtaken = side * advance < 0 &&
                               fabs(start->height) < LEPIDA_SPAWN_MARGIN * fabs(advance) &&
                               (end->height - start->height) * advance >= 0;
    return was_overtaken ? -side : side;
  }
  // A straight path can dip behind a rotating plane, even if both of its ends are in front.
  const Projection first = project_point(mesh, corners, origin, sweep->origin_phase);
  const double tolerance = angle_between(first.normal.vector, end->normal.vector) *
                           (glms_vec3_distance(sweep->origin, sweep->ends[0]) + mesh->max_motion);
  const double first_side = side_of(&first, sweep);
  return fabs(start->height) < tolerance ? first_side : side;
}

// Finds the particle's barycentric coordinates. Triangles are enlarged slightly, so that no
// particle slips between neighbours.
INLINE bool is_inside(const Projection *at, const LepidaSweep *sweep, double weights[3]) {
  const Vector normal = at->normal.vector;
  const Vector offset = sub(at->particle, at->corners[0]);
  const Vector edges[] = {sub(at->corners[1], at->corners[0]), sub(at->corners[2], at->corners[0])};
  weights[1] = dot(offset, cross(edges[1], normal)) * at->normal.inv_square;
  weights[2] = dot(offset, cross(normal, edges[0])) * at->normal.inv_square;
  weights[0] = 1 - weights[1] - weights[2];
  const double least = LEPIDA_MIN(weights[0], LEPIDA_MIN(weights[1], weights[2]));
  return least >= 0 ||
         (least >= -0.1 && least >= -1e-3 - 2 * sweep->skin * sqrt(at->normal.inv_length));
}

// Returns whether a path between two barycentric points passes through the triangle. If so, moves
// `to` to the middle of the part that is inside.
INLINE bool passes_through(const double from[3], double to[3]) {
  if (((from[0] < 0) & (to[0] < 0)) | ((from[1] < 0) & (to[1] < 0)) |
      ((from[2] < 0) & (to[2] < 0))) {
    return false;
  }
  double enters = 0;
  double leaves = 1;
  for (int i = 0; i < 3; i++) {
    const double edge = from[i] / (from[i] - to[i]);
    enters = from[i] >= 0 ? enters : LEPIDA_MAX(enters, edge);
    leaves = to[i] >= 0 ? leaves : LEPIDA_MIN(leaves, edge);
  }
  for (int i = 0; i < 3; i++) {
    to[i] = lepida_mix(from[i], to[i], (enters + leaves) / 2);
  }
  return enters <= leaves && isfinite(to[0] + to[1] + to[2]);
}

static bool is_hole(const LepidaMovingMesh *mesh, uint32_t triangle, const double weights[3]) {
  const float u = glm_clamp_zo((float)weights[1]);
  const float v = glm_clamp((float)weights[2], 0, 1 - u);
  return lepida_surface_is_hole(mesh->surface, (LepidaSurfacePoint){triangle, {u, v}});
}

static vec3s unit_normal(Vector normal, double side) {
  const double scale = side / sqrt(dot(normal, normal));
  return lepida_vec3((double[]){normal.x * scale, normal.y * scale, normal.z * scale});
}

// A particle hits a triangle if it projects inside it at any time from when its sphere touches the
// plane until its centre would cross it. A grazing path can pass over a narrow triangle between the
// two. If that were a miss, the next triangle could stop the particle too near to tell its side.
// This is inlined twice, so that a triangle that stays still is placed only once.
INLINE void sweep_triangle(bool moves, const LepidaMovingMesh *mesh, uint32_t triangle,
                           const LepidaSweep *sweep, LepidaHit *first) {
  const uint32_t *corners = &mesh->indices[3 * (size_t)triangle];
  Projection start;
  if (moves) {
    place_triangle(&start, mesh, corners, sweep->phases[0]);
  } else {
    const vec3s *vertices = mesh->vertices[0];
    start = (Projection){
        {widen(vertices[corners[0]]), widen(vertices[corners[1]]), widen(vertices[corners[2]])},
        mesh->normals[triangle]};
  }
  place_particle(&start, widen(sweep->ends[0]));
  Projection at = start;
  move_to(moves, &at, mesh, corners, sweep, 1);
  const Vector normal = at.normal.vector;
  const double side =
      moves ? side_of_moving(mesh, corners, sweep, &start, &at) : side_of(&start, sweep);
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
  move_to(moves, &at, mesh, corners, sweep, fraction);
  for (int i = 0; fraction > 0 && side * at.height - radius < sweep->skin / 2; i++) {
    const float d = fminf((float)(side * at.height - radius), sweep->skin / 4);
    fraction *= i < MAX_REFINEMENTS ? lepida_time_of_impact(sweep, distances[0], d) : 0;
    move_to(moves, &at, mesh, corners, sweep, fraction);
  }
  double weights[3];
  const bool touches_inside = is_inside(&at, sweep, weights);
  if (!touches_inside || is_hole(mesh, triangle, weights)) {
    const double touch[] = {weights[0], weights[1], weights[2]};
    const double height = LEPIDA_MAX(before, 0);
    move_to(moves, &at, mesh, corners, sweep, after < 0 ? height / (height - after) : 1);
    const bool is_over =
        is_inside(&at, sweep, weights) || (!touches_inside && passes_through(touch, weights));
    if (!is_over || is_hole(mesh, triangle, weights)) {
      return;
    }
  }
  *first = (LepidaHit){fraction, unit_normal(normal, side), {distances[0], distances[1]}};
  if (!moves) {
    return;
  }
  for (int i = 0; i < 3; i++) {
    const vec3s motion =
        glms_vec3_sub(mesh->vertices[1][corners[i]], mesh->vertices[0][corners[i]]);
    first->velocity = glms_vec3_muladds(motion, (float)weights[i] / sweep->dt, first->velocity);
  }
  first->rotation = (float)angle_between(start.normal.vector, normal);
}

void lepida_sweep_triangle(const LepidaMovingMesh *mesh, uint32_t triangle,
                           const LepidaSweep *sweep, LepidaHit *first) {
  if (mesh->max_motion == 0) {
    sweep_triangle(false, mesh, triangle, sweep, first);
  } else {
    sweep_triangle(true, mesh, triangle, sweep, first);
  }
}
