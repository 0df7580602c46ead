#include "particles/behaviors/perch.h"

#include "particles/collision/contact.h"
#include "particles/motion/quaternion.h"

static const float FINAL_APPROACH = 0.7F; // a landing begins this many seconds from the slot
static const float FOLDING_TIME = 0.35F;  // the wings stop this many seconds before it ends

// Seconds that the legs take to reach out, before a landing ends, and to tuck in after take-off.
static const float REACHING_TIME = 0.45F;
static const float TUCKING_TIME = 0.3F;
static const float UNCOILING_TIME = 0.9F; // of the proboscis, after a landing

// Degrees above horizontal.
static const float WINGS_OPEN = 8;
static const float WINGS_CLOSED = 86;

typedef struct Particle {
  LepidaSwarm *swarm;
  const LepidaColliderSet *colliders;
  const LepidaPerch *perch;
  size_t row;
  float dt;
  float cruise;
  float *timer;
  vec3s position, velocity;    // the velocity includes the speed factor
  LepidaSurfaceSample slot[2]; // its resting point at the start and end of the step
} Particle;

static float *field(const Particle *p, int column) {
  return &p->swarm->columns.floats[column][p->row];
}

static int stream_of(const Particle *p, int property) {
  return lepida_behavior_stream(LEPIDA_BEHAVIOR_PERCH, p->perch->index, property);
}

static LepidaRandomKeys keys_of(const Particle *p, int property) {
  return lepida_swarm_random_keys(p->swarm, p->swarm->columns.id[p->row], stream_of(p, property));
}

static double sample(const Particle *p, int property) {
  return lepida_swarm_sample(p->swarm, p->row, &p->perch->record, property, stream_of(p, property));
}

static float random_of(const Particle *p, int property) {
  return lepida_random_float(keys_of(p, property).key, (uint64_t)p->swarm->clock.step + 8);
}

static void set_timer(const Particle *p, int property) {
  *p->timer = (float)sample(p, property) * (0.5F + random_of(p, property));
}

static versors rotation_of(const Particle *p) {
  const vec4s q = lepida_columns_vec4(&p->swarm->columns, LEPIDA_COLUMN_POSTURE, p->row);
  return (versors){{q.x, q.y, q.z, q.w}};
}

static vec3s forward_of(const Particle *p) {
  return glms_quat_rotatev(rotation_of(p), (vec3s){{0, 0, 1}});
}

static void add_wander(const Particle *p, vec3s wander) {
  for (int axis = 0; axis < 3; axis++) {
    *field(p, LEPIDA_COLUMN_WANDER + axis) += wander.raw[axis];
  }
}

static void release_slot(const Particle *p) {
  *field(p, LEPIDA_COLUMN_PERCH) = 0;
  if (*field(p, LEPIDA_FLIGHT_STATE) >= LEPIDA_STATE_LANDING) {
    *field(p, LEPIDA_FLIGHT_STATE) = LEPIDA_STATE_FLYING;
    *field(p, LEPIDA_COLUMN_GLIDE_TIMER) = 1.5F;
  }
  set_timer(p, LEPIDA_PERCH_FLIGHT_TIME);
}

static vec3s slot_velocity(const Particle *p) {
  return glms_vec3_divs(glms_vec3_sub(p->slot[1].position, p->slot[0].position), p->dt);
}

// A landing ignores collisions, so its path is tested first. The test ends half a particle size
// above the slot, to allow for a collider that only roughly fits the perch.
static bool is_blocked(const Particle *p) {
  const vec3s above =
      glms_vec3_muladds(p->slot[0].normal, *field(p, LEPIDA_SIZE) / 2, p->slot[0].position);
  const LepidaSweep sweep = lepida_sweep(lepida_to_collision_space(p->colliders, p->position),
                                         lepida_to_collision_space(p->colliders, above), 0, p->dt);
  for (int i = 0; i < p->colliders->count; i++) {
    if (lepida_collider_sweep(&p->colliders->items[i], &sweep).fraction < INFINITY) {
      return true;
    }
  }
  return false;
}

// Seeks a point above the slot, and begins to land once it is close, in front and heading in.
static void approach(const Particle *p) {
  const LepidaSurfaceSample slot = p->slot[0];
  const vec3s offset = glms_vec3_sub(p->position, slot.position);
  const float distance = glms_vec3_norm(offset);
  const vec3s direction = glms_vec3_normalize(p->velocity);
  const float reach = FINAL_APPROACH * p->cruise;
  if (distance < reach && glms_vec3_dot(offset, slot.normal) > 0.15F * distance &&
      glms_vec3_dot(offset, direction) < -0.3F * distance) {
    if (is_blocked(p)) {
      release_slot(p);
      *p->timer = 0;
      return;
    }
    const float speed = LEPIDA_MAX(glms_vec3_norm(p->velocity), p->cruise);
    *field(p, LEPIDA_FLIGHT_STATE) = LEPIDA_STATE_LANDING;
    *p->timer = LEPIDA_MAX(1.8F * distance / speed, 1.5F * FOLDING_TIME);
    return;
  }
  const vec3s desired =
      glms_vec3_normalize(glms_vec3_muladds(slot.normal, 0.5F * reach, glms_vec3_negate(offset)));
  add_wander(p, glms_vec3_scale(glms_vec3_muladds(desired, 2, glms_vec3_negate(direction)),
                                LEPIDA_MIN(6 * p->dt, 1)));
}

// Returns the wing angle at rest. The smoothstep makes the wings pause when open and when closed.
static float fan_angle(const Particle *p) {
  const double rate = sample(p, LEPIDA_PERCH_FAN_RATE);
  const LepidaKey key = keys_of(p, LEPIDA_PERCH_FAN_RATE).key;
  const double turns =
      rate * (0.8 + 0.4 * lepida_random(key, 5)) * lepida_swarm_step_time(p->swarm) +
      lepida_random(key, 6);
  const float sine = lepida_sine_float((float)lepida_wrap_turns(turns));
  const float openness = rate > 0 ? glm_smoothstep(-1, 0.5F, sine) : 0;
  return glm_lerp(WINGS_CLOSED, WINGS_OPEN, openness);
}

// Blends the next posture towards standing on the slot with the wings held.
static void update_posture(const Particle *p, vec3s forward, float rotation_blend,
                           float wing_blend) {
  const versors now = rotation_of(p);
  const versors standing = lepida_rotation_from_up(p->slot[1].normal, forward);
  const LepidaQuaternion q = lepida_quaternion_nlerp(
      (LepidaQuaternion){now.x, now.y, now.z, now.w},
      (LepidaQuaternion){standing.x, standing.y, standing.z, standing.w}, rotation_blend);
  const float hold = *field(p, LEPIDA_COLUMN_POSTURE + LEPIDA_POSTURE_HOLD);
  const float angle = *field(p, LEPIDA_COLUMN_POSTURE + LEPIDA_POSTURE_HOLD_ANGLE);
  lepida_columns_store(&p->swarm->columns, LEPIDA_COLUMN_NEXT_POSTURE, p->row,
                       (float[]){q.x, q.y, q.z, q.w}, 4);
  if (wing_blend > 0) {
    *field(p, LEPIDA_COLUMN_NEXT_POSTURE + LEPIDA_POSTURE_HOLD) = glm_lerp(hold, 1, wing_blend);
  }
  *field(p, LEPIDA_COLUMN_NEXT_POSTURE + LEPIDA_POSTURE_HOLD_ANGLE) =
      glm_lerp(angle, fan_angle(p), LEPIDA_MIN(10 * p->dt, 1));
}

static void move_to(Particle *p, vec3s target) {
  p->velocity = glms_vec3_divs(glms_vec3_sub(target, p->position), p->dt);
}

// Relative to the slot, the path is the cubic Hermite curve that ends there at rest in `seconds`.
static void land(Particle *p, float seconds) {
  const float s = LEPIDA_MIN(p->dt / seconds, 1);
  const vec3s offset = glms_vec3_sub(p->position, p->slot[0].position);
  const vec3s relative = glms_vec3_sub(p->velocity, slot_velocity(p));
  vec3s delta = glms_vec3_muladds(relative, seconds * s * (1 - s) * (1 - s),
                                  glms_vec3_scale(offset, (1 + 2 * s) * (1 - s) * (1 - s)));
  const vec3s normal = p->slot[1].normal;
  delta = glms_vec3_muladds(normal, LEPIDA_MAX(-glms_vec3_dot(delta, normal), 0), delta);
  move_to(p, glms_vec3_add(p->slot[1].position, delta));
  const vec3s forward = glms_vec3_muladds(relative, seconds / p->cruise, forward_of(p));
  update_posture(p, forward, LEPIDA_MIN(2.5F * s, 1), seconds < FOLDING_TIME || s == 1 ? s : 0);
}

// Advances the state of a particle that has a slot. Returns whether it set the velocity.
static bool update_state(Particle *p, bool must_leave) {
  float *state = field(p, LEPIDA_FLIGHT_STATE);
  const bool is_over = *p->timer == 0;
  const float size = *field(p, LEPIDA_SIZE);
  if (*state == LEPIDA_STATE_LANDING && is_over) {
    *state = LEPIDA_STATE_RESTING;
    set_timer(p, LEPIDA_PERCH_REST_TIME);
  } else if (is_over || must_leave) {
    const bool rests = *state == LEPIDA_STATE_RESTING;
    release_slot(p);
    if (rests) { // take off
      const vec3s direction = glms_vec3_muladds(forward_of(p), 0.6F, p->slot[0].normal);
      p->velocity = glms_vec3_muladds(direction, 0.5F * p->cruise, slot_velocity(p));
      add_wander(p, glms_vec3_scale(p->slot[0].normal, 2));
    }
    return rests;
  }
  if (*state < LEPIDA_STATE_LANDING) {
    approach(p);
    return false;
  }
  const bool is_landing = *state == LEPIDA_STATE_LANDING;
  const float tolerance = size / 2 + 1e-3F + (is_landing ? 2 * FINAL_APPROACH * p->cruise : 0);
  if (glms_vec3_distance(p->position, p->slot[0].position) > tolerance) {
    release_slot(p); // a script has moved the particle or the perch
    return false;
  }
  if (is_landing) {
    land(p, *p->timer);
    return true;
  }
  *p->timer = fminf(*p->timer, 1.5F * (float)sample(p, LEPIDA_PERCH_REST_TIME));
  const bool feeds = lepida_record_flag(&p->perch->record, LEPIDA_PERCH_FEED);
  *field(p, LEPIDA_STANCE) = feeds ? fmaxf(*field(p, LEPIDA_STANCE), 1.001F) : 1;
  move_to(p, p->slot[1].position);
  update_posture(p, forward_of(p), 1, 1);
  return true;
}

// Fills in the perch and the slot. Returns false if either no longer exists.
static bool locate_slot(Particle *p, const LepidaPerch *perch) {
  LepidaSurfacePoint point;
  if (!perch || !lepida_perch_read_slot(perch, &p->swarm->columns, p->row, &point)) {
    return false;
  }
  p->perch = perch;
  const float height = (float)sample(p, LEPIDA_PERCH_HEIGHT) * *field(p, LEPIDA_SIZE);
  for (int end = 0; end < 2; end++) {
    LepidaSurfaceSample *slot = &p->slot[end];
    *slot = lepida_perch_sample(perch, point, end);
    slot->position = glms_vec3_muladds(slot->normal, height, slot->position);
  }
  return true;
}

// Returns a row's stance, `elapsed` seconds after the step that set its state. It is 0 in flight
// and 1 when the legs stand. If it is any higher at rest, it goes on to 2 as the proboscis uncoils.
static float stance_of(const LepidaColumns *columns, size_t row, float elapsed) {
  const float state = columns->floats[LEPIDA_FLIGHT_STATE][row];
  const float stance = columns->floats[LEPIDA_STANCE][row];
  if (state == LEPIDA_STATE_RESTING) {
    return stance > 1 ? fminf(stance + elapsed / UNCOILING_TIME, 2) : 1;
  }
  const float left = columns->floats[LEPIDA_COLUMN_PERCH_TIMER][row] - elapsed;
  const float landing = state == LEPIDA_STATE_LANDING ? glm_clamp_zo(1 - left / REACHING_TIME) : 0;
  return LEPIDA_MAX(landing, stance - elapsed / TUCKING_TIME);
}

static void read_stance(const LepidaSwarm *swarm, LepidaBlock rows, float from, float *target,
                        size_t stride) {
  const float elapsed = lepida_swarm_remainder(swarm);
  for (size_t i = 0; i < rows.count; i++) {
    target[i * stride] = glm_clamp_zo(stance_of(&swarm->columns, rows.first + i, elapsed) - from);
  }
}

static void read_legs(const LepidaSwarm *swarm, LepidaBlock rows, float *target, size_t stride) {
  read_stance(swarm, rows, 0, target, stride);
}

static void read_proboscis(const LepidaSwarm *swarm, LepidaBlock rows, float *target,
                           size_t stride) {
  read_stance(swarm, rows, 1, target, stride);
}

const LepidaBehaviorOutput lepida_perch_outputs[] = {
    {"leg_reach", LEPIDA_OUTPUT_CUSTOM, read_legs},
    {"proboscis_reach", LEPIDA_OUTPUT_CUSTOM, read_proboscis},
    {NULL},
};

void lepida_perches_steer(LepidaPerch *const *perches, LepidaSwarm *swarm, const LepidaRows *rows,
                          const LepidaColliderSet *colliders, const LepidaFormationPull *pull,
                          LepidaVec3Block *next) {
  LepidaColumns *columns = &swarm->columns;
  float speed_factor[LEPIDA_BLOCK];
  float cruise[LEPIDA_BLOCK];
  lepida_rows_over_life(rows, LEPIDA_OVER_LIFE_SPEED, &speed_factor);
  lepida_flight_sample(rows, LEPIDA_FLIGHT_SPEED, &cruise);
  const float dt = (float)lepida_swarm_dt(swarm);
  for (size_t i = 0, row = rows->block.first; i < rows->block.count; i++, row++) {
    float *timer = &columns->floats[LEPIDA_COLUMN_PERCH_TIMER][row];
    const int number = (int)columns->floats[LEPIDA_COLUMN_PERCH][row];
    const bool is_new = *timer < 0 || (number == 0 && *timer == INFINITY);
    columns->floats[LEPIDA_STANCE][row] = stance_of(columns, row, dt);
    *timer = LEPIDA_MAX(*timer - dt, 0);
    if ((number == 0 && !is_new) || !lepida_columns_alive(columns, row)) {
      continue;
    }
    const vec3s position = lepida_columns_vec3(columns, LEPIDA_POSITION, row);
    const vec3s velocity =
        glms_vec3_scale(lepida_columns_vec3(columns, LEPIDA_VELOCITY, row), speed_factor[i]);
    const float speed = cruise[i] * speed_factor[i];
    Particle p = {swarm, colliders, *perches, row, dt, speed, timer, position, velocity};
    const bool must_leave =
        *field(&p, LEPIDA_COLUMN_STARTLE) > 0.3F || pull->strength[i] > LEPIDA_STRONG_PULL;
    if (is_new) {
      *timer = (float)sample(&p, LEPIDA_PERCH_FLIGHT_TIME) *
               (1 - random_of(&p, LEPIDA_PERCH_FLIGHT_TIME));
    } else if (speed_factor[i] < LEPIDA_MIN_SPEED_FACTOR || !locate_slot(&p, perches[number - 1])) {
      release_slot(&p);
    } else if (update_state(&p, must_leave)) {
      lepida_vec3_block_store(next, i, glms_vec3_divs(p.velocity, speed_factor[i]));
      lepida_contact_disable(columns, row);
    }
  }
}

int lepida_perch_under(const LepidaColumns *columns, size_t row, int count) {
  const int index = (int)columns->floats[LEPIDA_COLUMN_PERCH][row] - 1;
  const bool is_held = columns->floats[LEPIDA_FLIGHT_STATE][row] >= LEPIDA_STATE_LANDING;
  return is_held && index < count ? index : -1;
}

void lepida_perches_follow(LepidaSwarm *swarm, const mat4s *corrections, int count,
                           LepidaBlock block, LepidaSimd simd) {
  LepidaColumns *columns = &swarm->columns;
  if (!columns->floats[LEPIDA_PERCH_STATE]) {
    return;
  }
  float speed_factor[LEPIDA_BLOCK];
  lepida_rows_over_life(&(LepidaRows){swarm, block, simd, lepida_swarm_step_time(swarm)},
                        LEPIDA_OVER_LIFE_SPEED, &speed_factor);
  for (size_t i = 0, row = block.first; i < block.count; i++, row++) {
    const int index = lepida_perch_under(columns, row, count);
    if (index < 0 || speed_factor[i] < LEPIDA_MIN_SPEED_FACTOR) {
      continue;
    }
    const float seconds = speed_factor[i] * (float)lepida_swarm_dt(swarm);
    const vec3s velocity = lepida_columns_vec3(columns, LEPIDA_VELOCITY, row);
    const vec3s end =
        glms_vec3_muladds(velocity, seconds, lepida_columns_vec3(columns, LEPIDA_POSITION, row));
    const vec3s shift = glms_vec3_sub(lepida_transform_point(corrections[index], end), end);
    lepida_columns_store(columns, LEPIDA_VELOCITY, row,
                         glms_vec3_muladds(shift, 1 / seconds, velocity).raw, 3);
    lepida_contact_disable(columns, row);
  }
}
