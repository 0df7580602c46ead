#include "particles/collision/collision_kernels.h"

#include "particles/collision/course.h"

static void begin(LepidaApproach *rows, const float *sizes, float radius) {
  const LepidaVectors p = rows->positions;
  const LepidaLanes *v = rows->next;
  const size_t count = rows->count;
  const float dt = rows->dt;
  LEPIDA_INDEPENDENT
  for (size_t i = 0; i < count; i++) {
    const float speed = sqrtf(v->x[i] * v->x[i] + v->y[i] * v->y[i] + v->z[i] * v->z[i]);
    rows->radii[i] = sizes[i] * radius;
    rows->reach[i] =
        speed * rows->pace[i] * dt + rows->radii[i] + 4 * lepida_skin_at(p.x[i], p.y[i], p.z[i]);
    rows->nearness[i] = 0;
  }
}

// The velocity of the obstacle at a point, along one axis.
static inline float drift_at(const mat4s *drift, int axis, LepidaVectors p, size_t i) {
  return drift->raw[0][axis] * p.x[i] + drift->raw[1][axis] * p.y[i] +
         drift->raw[2][axis] * p.z[i] + drift->raw[3][axis];
}

static int find_near(LepidaApproach *rows, const LepidaObstacle *obstacle, int number,
                     const LepidaGaps *gaps) {
  const LepidaVectors p = rows->positions;
  const size_t count = rows->count;
  // A particle may be carried by one obstacle into another, so from here on its reach is longer.
  if (obstacle->moves && !obstacle->triangles) {
    const mat4s drift = obstacle->drift;
    const float twice_dt = 2 * rows->dt;
    LEPIDA_INDEPENDENT
    for (size_t i = 0; i < count; i++) {
      rows->reach[i] +=
          twice_dt * (fabsf(drift_at(&drift, 0, p, i)) + fabsf(drift_at(&drift, 1, p, i)) +
                      fabsf(drift_at(&drift, 2, p, i)));
    }
  }
  // A plane that touches a solid has all of it behind, which is not so of the other kinds.
  const float alone = obstacle->triangles || obstacle->solid.is_inverted ? -1 : (float)number;
  int found = 0;
  LEPIDA_INDEPENDENT
  for (size_t i = 0; i < count; i++) {
    const bool is_near = gaps->distance[i] < rows->reach[i];
    const float nearness = rows->nearness[i];
    rows->nearness[i] = is_near ? (nearness == 0 ? alone : -1) : nearness;
    rows->supports[i] = !is_near & (rows->supports[i] == (float)number) ? 0 : rows->supports[i];
    found += is_near;
  }
  return found;
}

// A particle that lies on a solid just has its velocity turned along it, and needs no contact.
static void rest(LepidaApproach *rows, const LepidaObstacle *obstacle, int number,
                 const LepidaGaps *gaps, const float *frictions) {
  const LepidaVectors p = rows->positions;
  const LepidaLanes *n = &gaps->normal;
  LepidaLanes *v = rows->next;
  const mat4s drift = obstacle->drift;
  const float dt = rows->dt;
  const float own = (float)number;
  const float bearing = obstacle->kills ? -1 : own;
  const size_t count = rows->count;
  LEPIDA_INDEPENDENT
  for (size_t i = 0; i < count; i++) {
    const float pace = rows->pace[i];
    const float skin = lepida_skin_at(p.x[i], p.y[i], p.z[i]);
    const float gap = gaps->distance[i] - rows->radii[i];
    const float u[] = {drift_at(&drift, 0, p, i), drift_at(&drift, 1, p, i),
                       drift_at(&drift, 2, p, i)};
    float x = v->x[i] * pace - u[0];
    float y = v->y[i] * pace - u[1];
    float z = v->z[i] * pace - u[2];
    const float rising = x * n->x[i] + y * n->y[i] + z * n->z[i];
    const bool is_alone = rows->nearness[i] == own;
    const bool lies = rows->supports[i] == bearing;
    const bool presses = gap + rising * dt < skin / 2;
    const bool rests = is_alone & lies & presses & (pace > LEPIDA_LEAST_PACE);

    const float allowed = gap > 2 * skin ? (skin - gap) / dt : 0;
    const float leaving = LEPIDA_MAX(rising, allowed);
    x -= rising * n->x[i];
    y -= rising * n->y[i];
    z -= rising * n->z[i];
    const float sliding = LEPIDA_MAX(sqrtf(x * x + y * y + z * z), 1e-18F);
    const float left = LEPIDA_MAX(1 - frictions[i] * (leaving - rising) / sliding, 0);
    const float per_pace = 1 / LEPIDA_MAX(pace, LEPIDA_LEAST_PACE);
    v->x[i] = rests ? (u[0] + x * left + n->x[i] * leaving) * per_pace : v->x[i];
    v->y[i] = rests ? (u[1] + y * left + n->y[i] * leaving) * per_pace : v->y[i];
    v->z[i] = rests ? (u[2] + z * left + n->z[i] * leaving) * per_pace : v->z[i];
    const float lift = rests & (gap < skin / 2) ? skin - gap : 0;
    p.x[i] += n->x[i] * lift;
    p.y[i] += n->y[i] * lift;
    p.z[i] += n->z[i] * lift;

    // The plane is only that of the step's beginning, so a solid that moves is not missed by it.
    const bool misses = is_alone & !presses & (lies | !obstacle->moves);
    rows->supports[i] = misses & (gap > 2 * skin) ? 0 : rows->supports[i];
    rows->nearness[i] = rests | misses ? 0 : rows->nearness[i];
  }
}

const LepidaCollisionKernels LEPIDA_KERNELS(lepida_collision_kernels) = {begin, find_near, rest};
