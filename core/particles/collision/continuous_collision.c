// glm_max is used here because fmaxf would be a call into libm.
#include "particles/collision/continuous_collision.h"

#include "particles/collision/contact.h"
#include "particles/motion/heading.h"
#include "particles/motion/spin.h"
#include "particles/state/row_sampling.h"

// A particle with this many hits in one step is wedged in a corner, and stops there.
enum { MAX_HITS = 8 };

// A resting particle slides over a bend in its collider, up to the angle with this sine.
static const float MAX_SLIDE_SINE = 0.4F;

// The exponential decay rate, per second, of the tilt of a particle that is being laid flat.
static const double FLATTENING_RATE = 14;

// Added to the support of a particle that is still being laid flat, so that it skips the fast path.
static const float UNSETTLED = 0.5F;

typedef struct Solver {
  LepidaSwarm *swarm;
  const LepidaColliderSet *colliders;
  LepidaBody body; // as it leaves its latest hit; this and all below are in collision space
  vec3s end;
  vec3s origin; // the body's first position, at `start_time`
  float start_time;
  vec3s mesh_velocity; // of the last mesh that it hit
  int plane_count;
  vec4s *planes; // of its mesh hits; it must end in front of them
  LepidaNearbyTriangles *nearby;
  int kind;
  int support, previous_support;
  vec3s support_normal;
} Solver;

// Sets the spin of a resting particle so that it rotates to lie flat on the surface.
static void lay_flat(LepidaSwarm *swarm, size_t row, vec3s normal, vec3s velocity) {
  LepidaColumns *columns = &swarm->columns;
  const double time = lepida_swarm_step_time(swarm);
  const int alignment = lepida_record_integer(&swarm->record, LEPIDA_SWARM_ALIGN);
  if (alignment == LEPIDA_ALIGN_VELOCITY) {
    const LepidaQuaternion q = lepida_heading_rotation(
        velocity.raw, lepida_columns_vec3(columns, LEPIDA_HEADING, row).raw);
    normal = glms_quat_rotatev((versors){{-q.x, -q.y, -q.z, q.w}}, normal);
  }
  const versors rotation = lepida_spin_rotation(columns, row, time);
  const vec3s up = glms_quat_rotatev(rotation, (vec3s){{0, 1, 0}});
  const vec3s tilt = glms_vec3_cross(up, normal);
  const bool is_billboard = alignment >= LEPIDA_ALIGN_CAMERA;
  const double rate = fmin(FLATTENING_RATE, 1 / lepida_swarm_dt(swarm));
  // Either face may end up on top.
  const vec3s spin = glms_vec3_scale(tilt, copysignf((float)rate, glms_vec3_dot(up, normal)));
  const bool is_flat = is_billboard || glms_vec3_norm2(tilt) < 1e-6F;
  lepida_spin_set(columns, row, time, rotation, is_flat ? glms_vec3_zero() : spin);
  columns->floats[LEPIDA_CONTACT_SUPPORT][row] += is_flat ? 0 : UNSETTLED;
}

static float sample(const Solver *solver, int index, int property) {
  return (float)lepida_swarm_sample(solver->swarm, solver->body.row,
                                    solver->colliders->items[index].record, property,
                                    lepida_collider_stream(index, property));
}

// The contact records the first hit of the most severe kind: slide, then impact, then kill.
static void record_contact(Solver *solver, int kind, int index, vec3s normal) {
  LepidaColumns *columns = &solver->swarm->columns;
  const size_t row = solver->body.row;
  if (kind > solver->kind) {
    solver->kind = kind;
    columns->floats[LEPIDA_CONTACT_COLLIDER][row] = (float)(index + 1);
    columns->floats[LEPIDA_CONTACT_DELAY][row] = solver->body.time;
    const vec3s point = lepida_from_collision_space(solver->colliders, solver->body.position);
    normal = lepida_normal_from_collision_space(solver->colliders, normal);
    lepida_columns_store(columns, LEPIDA_CONTACT_POINT, row, point.raw, 3);
    lepida_columns_store(columns, LEPIDA_CONTACT_NORMAL, row, normal.raw, 3);
  }
}

static int classify(const Solver *solver, int index, const LepidaSweep *sweep,
                    const LepidaHit *hit) {
  const vec3s relative = glms_vec3_sub(solver->body.velocity, hit->velocity);
  const float approach = -glms_vec3_dot(relative, hit->normal);
  if (solver->colliders->items[index].kills &&
      (approach > 0 || hit->distances[0] < -sweep->radius - sweep->skin)) {
    return LEPIDA_CONTACT_KILL;
  }
  const float threshold =
      2 * glms_vec3_norm(solver->body.acceleration) * sweep->dt + sweep->skin / sweep->dt;
  const bool is_supported = solver->previous_support == index + 1 || solver->support == index + 1;
  const bool is_in_corner = solver->previous_support != 0 && approach <= threshold;
  const bool is_grazing = approach <= glm_max(threshold, MAX_SLIDE_SINE * glms_vec3_norm(relative));
  return approach <= 0 || is_in_corner || (is_supported && is_grazing) ? LEPIDA_CONTACT_SLIDE
                                                                       : LEPIDA_CONTACT_IMPACT;
}

// Returns the velocity after a hit. A bounce that the acceleration would end within two steps is
// suppressed, or the particle would never come to rest.
static vec3s rebound(const Solver *solver, int index, const LepidaHit *hit, vec3s velocity,
                     bool is_impact, bool *bounces) {
  const vec3s relative = glms_vec3_sub(velocity, hit->velocity);
  const float normal_speed = glms_vec3_dot(relative, hit->normal);
  const float approach = glm_max(-normal_speed, 0);
  const float pressing = -glms_vec3_dot(solver->body.acceleration, hit->normal);
  float out_speed = is_impact ? approach * sample(solver, index, LEPIDA_COLLIDER_BOUNCE) : 0;
  *bounces = out_speed > glm_max(pressing, 0) * solver->colliders->dt;
  out_speed = *bounces ? out_speed : 0;
  const vec3s tangent = glms_vec3_muladds(hit->normal, -normal_speed, relative);
  const float braking = sample(solver, index, LEPIDA_COLLIDER_FRICTION) * (approach + out_speed);
  const float scale = glm_max(1 - braking / glm_max(glms_vec3_norm(tangent), 1e-18F), 0);
  return glms_vec3_muladds(hit->normal, glm_max(out_speed, normal_speed),
                           glms_vec3_muladds(tangent, scale, hit->velocity));
}

static void resolve_hit(Solver *solver, int index, const LepidaSweep *sweep, LepidaHit *hit) {
  LepidaBody *body = &solver->body;
  const float dt = solver->colliders->dt;
  const vec3s surface_velocity = hit->velocity;
  if (solver->colliders->items[index].is_sudden) {
    hit->velocity = glms_vec3_zero();
  }
  const int kind = classify(solver, index, sweep, hit);
  body->time += hit->fraction * (dt - body->time);
  body->position = glms_vec3_lerp(body->position, solver->end, hit->fraction);
  if (solver->colliders->items[index].bvh) {
    const float offset = hit->distances[1] - glms_vec3_dot(hit->normal, solver->end) - sweep->skin;
    solver->planes[solver->plane_count++] = glms_vec4(hit->normal, offset);
    solver->mesh_velocity = surface_velocity;
  }
  // Depenetration could push the particle through a nearby triangle, so meshes disable it.
  if (!solver->colliders->has_meshes && hit->distances[0] < sweep->skin / 2) {
    body->position =
        glms_vec3_muladds(hit->normal, sweep->skin - hit->distances[0], body->position);
  }
  // A step's velocity is its midpoint value. Correct it to the time of impact, to conserve energy.
  const bool is_first_impact = kind != LEPIDA_CONTACT_SLIDE && solver->kind == LEPIDA_CONTACT_NONE;
  const float after_middle = is_first_impact ? body->time - dt / 2 : 0;
  const vec3s incoming = glms_vec3_muladds(body->acceleration, after_middle, body->velocity);
  record_contact(solver, kind, index, hit->normal);

  bool bounces;
  body->velocity = rebound(solver, index, hit, incoming, kind != LEPIDA_CONTACT_SLIDE, &bounces);
  const float remaining = dt - body->time;
  vec3s end = glms_vec3_muladds(body->velocity, remaining, body->position);
  if (bounces && is_first_impact) {
    end = glms_vec3_muladds(body->acceleration, remaining * remaining / 2, end);
    body->velocity = glms_vec3_muladds(body->acceleration, -after_middle, body->velocity);
  }
  const float distance =
      hit->distances[1] + glms_vec3_dot(hit->normal, glms_vec3_sub(end, solver->end));
  const float dip =
      hit->rotation * remaining * glms_vec3_distance(body->velocity, surface_velocity);
  const float lift = sweep->skin + dip - distance;
  solver->end = lift > sweep->skin / 4 ? glms_vec3_muladds(hit->normal, lift, end) : end;
  // A particle that is only pushed does not settle, so it bounces if the motion goes on.
  if (!bounces && (!solver->colliders->items[index].is_sudden || kind == LEPIDA_CONTACT_IMPACT ||
                   solver->previous_support == index + 1)) {
    solver->support = index + 1;
    solver->support_normal = hit->normal;
  }
}

// Sweeps to the next hit and resolves it. Returns whether the rest of the step is clear.
static bool advance(Solver *solver) {
  const LepidaColliderSet *colliders = solver->colliders;
  LepidaBody *body = &solver->body;
  const vec3s start = body->position;
  const LepidaSweep sweep = {
      .ends = {start, solver->end},
      .phases = {body->is_newborn ? 1 : body->time / colliders->dt, 1},
      .radius = body->radius,
      .skin = glm_max(lepida_skin_at(start.x, start.y, start.z),
                      lepida_skin_at(solver->end.x, solver->end.y, solver->end.z) / 4),
      .dt = colliders->dt,
      .origin = solver->origin,
      .origin_phase = solver->start_time / colliders->dt,
      .is_newborn = body->is_newborn,
      .stretch = colliders->is_stretched ? &colliders->stretch : NULL,
      .nearby = solver->previous_support ? solver->nearby : NULL,
  };
  LepidaHit first = LEPIDA_NO_HIT;
  int index = -1;
  const int last = body->candidate ? body->candidate : colliders->count;
  for (int i = LEPIDA_MAX(body->candidate - 1, 0); i < last; i++) {
    const LepidaHit hit = lepida_collider_sweep(&colliders->items[i], &sweep);
    if (hit.fraction < first.fraction) {
      first = hit;
      index = i;
    }
  }
  if (index < 0) {
    return true;
  }
  const LepidaColliderState *collider = &colliders->items[index];
  const float speed2 = glms_vec3_norm2(body->velocity);
  resolve_hit(solver, index, &sweep, &first);
  // A particle cannot hit a stationary convex primitive twice, and has no other collider in reach
  // unless it has sped up.
  const bool is_clear = body->candidate && !collider->moves && !collider->sdf.is_inverted &&
                        first.distances[0] >= 0 && glms_vec3_norm2(body->velocity) <= speed2;
  body->candidate = 0;
  return is_clear;
}

// A particle that is wedged in a corner stays in place, unless a moving mesh carries it.
static vec3s corner_position(const Solver *solver) {
  const LepidaBody *body = &solver->body;
  if (body->is_newborn || glms_vec3_eq(solver->mesh_velocity, 0)) {
    return body->position;
  }
  vec3s end =
      glms_vec3_muladds(solver->mesh_velocity, solver->colliders->dt - body->time, body->position);
  for (int i = 0; i < MAX_HITS * solver->plane_count; i++) {
    const vec4s plane = solver->planes[i % solver->plane_count];
    const float distance = glms_vec3_dot(glms_vec3(plane), end) + plane.w;
    end = glms_vec3_muladds(glms_vec3(plane), glm_max(-distance, 0), end);
  }
  return end;
}

static void update_spin(const Solver *solver, vec3s velocity) {
  LepidaColumns *columns = &solver->swarm->columns;
  const size_t row = solver->body.row;
  const int index = solver->support - 1;
  if (solver->colliders->items[index].lays_flat) {
    lay_flat(solver->swarm, row,
             lepida_normal_from_collision_space(solver->colliders, solver->support_normal),
             velocity);
  } else if (!glms_vec3_eq(lepida_spin_of(columns, row), 0) &&
             sample(solver, index, LEPIDA_COLLIDER_FRICTION) > 0) {
    const double time = lepida_swarm_step_time(solver->swarm);
    lepida_spin_set(columns, row, time, lepida_spin_rotation(columns, row, time), glms_vec3_zero());
  }
}

void lepida_collide_body(LepidaSwarm *swarm, const LepidaColliderSet *colliders, LepidaBody body) {
  LepidaColumns *columns = &swarm->columns;
  const size_t row = body.row;
  if (colliders->is_stretched) {
    body.position = lepida_to_collision_space(colliders, body.position);
    body.velocity = lepida_to_collision_space(colliders, body.velocity);
    body.acceleration = lepida_to_collision_space(colliders, body.acceleration);
  }
  vec4s planes[MAX_HITS];
  LepidaNearbyTriangles nearby; // these two are slow to clear
  nearby.bvh = NULL;
  // A surface that the particle slides on undoes one step's acceleration, and friction some more.
  nearby.slack = 2 * glms_vec3_norm(body.acceleration) * colliders->dt * colliders->dt;
  Solver solver = {
      .planes = planes,
      .nearby = &nearby,
      .swarm = swarm,
      .colliders = colliders,
      .body = body,
      .end = glms_vec3_muladds(body.velocity, colliders->dt - body.time, body.position),
      .origin = body.position,
      .start_time = body.time,
      .previous_support = lepida_contact_read(columns, LEPIDA_CONTACT_SUPPORT, row),
  };
  bool is_clear = false;
  for (int i = 0; !is_clear && i < MAX_HITS && solver.kind != LEPIDA_CONTACT_KILL; i++) {
    is_clear = advance(&solver);
  }
  columns->floats[LEPIDA_CONTACT_KIND][row] = (float)solver.kind;
  columns->floats[LEPIDA_CONTACT_SUPPORT][row] = (float)solver.support;
  if (solver.kind == LEPIDA_CONTACT_NONE) {
    return;
  }
  const vec3s old = lepida_columns_vec3(columns, LEPIDA_VELOCITY, row);
  const vec3s velocity = lepida_from_collision_space(colliders, solver.body.velocity);
  const vec3s stored = body.speed_factor > LEPIDA_MIN_SPEED_FACTOR
                           ? glms_vec3_divs(velocity, body.speed_factor)
                           : old;
  if (!lepida_velocity_has_yaw(stored.x, stored.y, stored.z)) {
    lepida_heading_update_row(columns, row, old);
  }
  const vec3s end = solver.kind == LEPIDA_CONTACT_KILL ? solver.body.position
                    : is_clear                         ? solver.end
                                                       : corner_position(&solver);
  lepida_columns_store(columns, LEPIDA_CONTACT_END, row,
                       lepida_from_collision_space(colliders, end).raw, 3);
  lepida_columns_store(columns, LEPIDA_CONTACT_REBOUND, row, stored.raw, 3);
  if (solver.support != 0) {
    update_spin(&solver, stored);
  }
}
