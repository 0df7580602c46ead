#include "particles/behaviors/flight_kernels.h"

#include "particles/collision/sweep.h"
#include "particles/motion/quaternion.h"

// Exponential rates of decay or approach, per second.
static const float WANDER_RATE = 4;
static const float STARTLE_RATE = 0.8F;
static const float CRUISE_RATE = 3;
static const float LEVEL_RATE = 1.2F;
static const float ROTATION_RATE = 11;
static const float WING_RATE = 14;

static const float WANDER_STEERING = 2.6F;  // for a wander vector of length 1
static const float AVOIDANCE_STEERING = 10; // when the predicted position is on the surface
static const float LOOKAHEAD = 0.3F;        // seconds
static const float GLIDE_SLOPE = 0.4F;      // the descent of a glide
static const float FULL_BANK = 3.5F;        // the yaw rate of a full bank, in radians per second

static inline float *column(const LepidaFlightBlock *rows, int index) {
  return rows->columns->floats[index] + rows->block.first;
}

// Returns the fraction of a difference that exponential smoothing removes in one step.
static inline float smoothing(float rate, float dt) {
  return (float)(1 - lepida_exp(-rate * dt));
}

// Returns one of the two 16-bit halves of a random word, as a number from 0 to 1.
static inline float uniform16(uint32_t bits, int half) {
  return (float)(int32_t)(bits >> 16 * half & 0xffff) * 0x1p-16F;
}

static void advance_timers(LepidaFlightBlock *rows) {
  const size_t count = rows->block.count;
  for (int i = 0; i < LEPIDA_POSTURE_COLUMNS; i++) {
    memcpy(column(rows, LEPIDA_COLUMN_POSTURE + i), column(rows, LEPIDA_COLUMN_NEXT_POSTURE + i),
           count * sizeof(float));
  }
  float *phase = column(rows, LEPIDA_COLUMN_WING_PHASE);
  float *startle = column(rows, LEPIDA_COLUMN_STARTLE);
  float *delay = column(rows, LEPIDA_COLUMN_STARTLE_DELAY);
  float *scatter = column(rows, LEPIDA_COLUMN_SCATTER);
  const float *rate = column(rows, LEPIDA_COLUMN_WING_RATE);
  const float *new_scatter = rows->pull->scatter;
  const float dt = rows->dt;
  const float decay = 1 - smoothing(STARTLE_RATE, dt);
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    const float cycles = phase[i] + rate[i] * dt;
    phase[i] = cycles - (float)(int)cycles;
    const float arrives = ((delay[i] > 0) & (delay[i] <= dt)) ? 1 : 0;
    const float level = startle[i] * decay + arrives + LEPIDA_MAX(scatter[i] - new_scatter[i], 0);
    startle[i] = level < 1e-4F ? 0 : LEPIDA_MIN(level, 1);
    delay[i] = LEPIDA_MAX(delay[i] - dt, 0);
    scatter[i] = new_scatter[i];
  }
}

// Alternates flapping and gliding. A startle, a strong pull or a climb prevents or ends a glide.
static void update_glides(LepidaFlightBlock *rows, const uint32_t *random) {
  float *state = column(rows, LEPIDA_FLIGHT_STATE);
  float *timer = column(rows, LEPIDA_COLUMN_GLIDE_TIMER);
  const float *startle = column(rows, LEPIDA_COLUMN_STARTLE);
  const float *climb = column(rows, LEPIDA_VELOCITY + 1);
  const float *pull = rows->pull->strength;
  const float dt = rows->dt;
  const size_t count = rows->block.count;
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    const float glide = rows->values[LEPIDA_FLIGHT_GLIDE_TIME][i];
    const float flap = rows->values[LEPIDA_FLIGHT_FLAP_TIME][i];
    const float max_climb = 0.3F * rows->values[LEPIDA_FLIGHT_SPEED][i];
    const bool may_glide = (glide > 0) & (startle[i] < 0.2F) & (pull[i] <= LEPIDA_STRONG_PULL) &
                           (climb[i] < max_climb);
    const bool is_over = timer[i] <= dt;
    const bool begins = (state[i] == LEPIDA_STATE_FLYING) & is_over & may_glide;
    const bool ends = (state[i] == LEPIDA_STATE_GLIDING) & (is_over | !may_glide);
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it loses track of the count in a struct
    const float duration = lepida_select(begins, glide, flap) * (0.5F + uniform16(random[i], 1));
    timer[i] = lepida_select(begins | ends, duration, LEPIDA_MAX(timer[i] - dt, 0));
    state[i] = lepida_select(begins | ends, 1 - state[i], state[i]);
  }
}

// The wander noise is an Ornstein-Uhlenbeck process: exponential decay plus random impulses.
static void begin(LepidaFlightBlock *rows) {
  const size_t count = rows->block.count;
  const uint64_t *ids = rows->columns->id + rows->block.first;
  const LepidaKey step_key = rows->step_key;
  uint32_t random[2][LEPIDA_BLOCK];
  for (size_t i = 0; i < count; i++) {
    const LepidaKey key = lepida_key(step_key, lepida_id_in_loop(ids[i]));
    random[0][i] = (uint32_t)key;
    random[1][i] = (uint32_t)(key >> 32);
  }
  advance_timers(rows);
  update_glides(rows, random[1]);

  const LepidaVec3Columns p = lepida_vec3_columns(rows->columns, LEPIDA_POSITION, rows->block);
  const LepidaVec3Columns v = lepida_vec3_columns(rows->columns, LEPIDA_VELOCITY, rows->block);
  const LepidaVec3Columns wander =
      lepida_vec3_columns(rows->columns, LEPIDA_COLUMN_WANDER, rows->block);
  const float *startle = column(rows, LEPIDA_COLUMN_STARTLE);
  const float *hold = column(rows, LEPIDA_COLUMN_POSTURE + LEPIDA_POSTURE_HOLD);
  const float decay = 1 - smoothing(WANDER_RATE, rows->dt);
  const float scale = sqrtf(12 * (1 - decay * decay)); // for a variance of 1
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    // The 1e-12 keeps the noise out of the slow denormal range when `wander` is 0.
    const float impulse = scale * rows->values[LEPIDA_FLIGHT_WANDER][i] * (1 + startle[i]) + 1e-12F;
    wander.x[i] = wander.x[i] * decay + impulse * (uniform16(random[0][i], 0) - 0.5F);
    wander.y[i] = wander.y[i] * decay + impulse * (uniform16(random[0][i], 1) - 0.5F) * 0.7F;
    wander.z[i] = wander.z[i] * decay + impulse * (uniform16(random[1][i], 0) - 0.5F);
    const float gain = WANDER_STEERING * (1 - 0.6F * hold[i]);
    const float slope = v.y[i] / rows->values[LEPIDA_FLIGHT_SPEED][i];
    rows->steering.x[i] = gain * wander.x[i];
    rows->steering.y[i] =
        gain * wander.y[i] - LEVEL_RATE * (slope + GLIDE_SLOPE * (2 * hold[i] - 0.5F));
    rows->steering.z[i] = gain * wander.z[i];
    rows->ahead.x[i] = p.x[i] + v.x[i] * LOOKAHEAD;
    rows->ahead.y[i] = p.y[i] + v.y[i] * LOOKAHEAD;
    rows->ahead.z[i] = p.z[i] + v.z[i] * LOOKAHEAD;
  }
}

static void avoid(LepidaFlightBlock *rows, const LepidaSdfSamples *sdf, float distance,
                  float seconds) {
  const size_t count = rows->block.count;
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    const float margin = LEPIDA_MIN(distance, seconds * rows->values[LEPIDA_FLIGHT_SPEED][i]);
    const float depth = LEPIDA_CLAMP(1 - sdf->distance[i] / margin, 0, 2);
    const float steering = AVOIDANCE_STEERING * depth * depth;
    rows->steering.x[i] += steering * sdf->normal.x[i];
    rows->steering.y[i] += steering * sdf->normal.y[i];
    rows->steering.z[i] += steering * sdf->normal.z[i];
  }
}

// Pointers to a block's posture columns. They are copied to locals so that loops vectorise.
typedef struct Postures {
  float *x, *y, *z, *w, *hold, *angle;
} Postures;

static inline Postures postures_of(const LepidaColumns *columns, int first, LepidaBlock block) {
  const LepidaVec3Columns a = lepida_vec3_columns(columns, first, block);
  const LepidaVec3Columns b = lepida_vec3_columns(columns, first + 3, block);
  return (Postures){a.x, a.y, a.z, b.x, b.y, b.z};
}

static inline LepidaQuaternion rotation_of(Postures postures, size_t i) {
  return (LepidaQuaternion){postures.x[i], postures.y[i], postures.z[i], postures.w[i]};
}

// Finds each row's speed and direction of travel. A stationary row uses the direction it faces.
static void find_directions(const LepidaFlightBlock *rows, LepidaVec3Block *dir, float *speeds) {
  const LepidaVec3Columns v = lepida_vec3_columns(rows->columns, LEPIDA_VELOCITY, rows->block);
  const Postures now = postures_of(rows->columns, LEPIDA_COLUMN_POSTURE, rows->block);
  const size_t count = rows->block.count;
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    const LepidaQuaternion q = rotation_of(now, i);
    const float speed = sqrtf(v.x[i] * v.x[i] + v.y[i] * v.y[i] + v.z[i] * v.z[i]);
    const bool moves = speed > 1e-3F * rows->values[LEPIDA_FLIGHT_SPEED][i];
    const float inv_speed = 1 / LEPIDA_MAX(speed, 1e-18F);
    dir->x[i] = lepida_select(moves, v.x[i] * inv_speed, 2 * (q.x * q.z + q.w * q.y));
    dir->y[i] = lepida_select(moves, v.y[i] * inv_speed, 2 * (q.y * q.z - q.w * q.x));
    dir->z[i] = lepida_select(moves, v.z[i] * inv_speed, 1 - 2 * (q.x * q.x + q.y * q.y));
    speeds[i] = speed;
  }
}

// Splits the acceleration: the lateral part turns the direction, and the rest changes the speed.
static void steer(const LepidaFlightBlock *rows, LepidaVec3Block *dir, float *speeds, float *yaws,
                  const LepidaVec3Block *next) {
  const LepidaVec3Columns v = lepida_vec3_columns(rows->columns, LEPIDA_VELOCITY, rows->block);
  const float *startle = column(rows, LEPIDA_COLUMN_STARTLE);
  const float dt = rows->dt;
  const float turns = LEPIDA_MIN(rows->shared[LEPIDA_FLIGHT_TURN_RATE] * dt, 80) / 360;
  const float max_tangent = lepida_sine_float(turns) / lepida_sine_float(turns + 0.25F);
  const float cruise_blend = smoothing(CRUISE_RATE, dt);
  const float min_speed = rows->shared[LEPIDA_FLIGHT_MIN_SPEED];
  const float max_speed = rows->shared[LEPIDA_FLIGHT_MAX_SPEED];
  const size_t count = rows->block.count;
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    const float cruise = rows->values[LEPIDA_FLIGHT_SPEED][i];
    float x = next->x[i] - v.x[i];
    float y = next->y[i] - v.y[i];
    float z = next->z[i] - v.z[i];
    const float forced = x * dir->x[i] + y * dir->y[i] + z * dir->z[i];
    x += rows->steering.x[i] * cruise * dt;
    y += rows->steering.y[i] * cruise * dt;
    z += rows->steering.z[i] * cruise * dt;
    const float along = x * dir->x[i] + y * dir->y[i] + z * dir->z[i];
    x -= along * dir->x[i];
    y -= along * dir->y[i];
    z -= along * dir->z[i];
    const float lateral = LEPIDA_MAX(sqrtf(x * x + y * y + z * z), 1e-18F);
    // A row that is pushed backwards turns harder, because it would otherwise only stall.
    const float momentum = LEPIDA_MAX(speeds[i] + 4 * LEPIDA_MIN(along, 0), 1e-2F * cruise);
    const float tangent = LEPIDA_MIN(lateral / momentum, max_tangent);
    x = dir->x[i] + x * (tangent / lateral);
    y = dir->y[i] + y * (tangent / lateral);
    z = dir->z[i] + z * (tangent / lateral);
    const float inv_length = 1 / sqrtf(x * x + y * y + z * z);
    yaws[i] = (dir->z[i] * x - dir->x[i] * z) * inv_length / dt;
    dir->x[i] = x * inv_length;
    dir->y[i] = y * inv_length;
    dir->z[i] = z * inv_length;

    const float max = lepida_select(max_speed < 0, LEPIDA_MAX(2.5F * cruise, min_speed), max_speed);
    const float min = lepida_select(min_speed < 0, 0.3F * cruise, min_speed);
    const float target = cruise * (1 + 1.5F * startle[i]);
    // Steering mostly points forwards, so it is weighted to brake more than it accelerates.
    const float thrust =
        LEPIDA_MIN(along - forced, 0.25F * LEPIDA_MIN(along - forced, cruise * dt));
    const float speed = speeds[i] + 0.5F * (forced + thrust) + (target - speeds[i]) * cruise_blend;
    speeds[i] = LEPIDA_CLAMP(speed, min, max);
  }
}

static void update_postures(const LepidaFlightBlock *rows, const LepidaVec3Block *dir,
                            const float *yaws) {
  const Postures now = postures_of(rows->columns, LEPIDA_COLUMN_POSTURE, rows->block);
  const Postures next = postures_of(rows->columns, LEPIDA_COLUMN_NEXT_POSTURE, rows->block);
  const float *state = column(rows, LEPIDA_FLIGHT_STATE);
  const LepidaFormationPull *pull = rows->pull;
  const float rotation_blend = smoothing(ROTATION_RATE, rows->dt);
  const float wing_blend = smoothing(WING_RATE, rows->dt);
  const float bank = rows->shared[LEPIDA_FLIGHT_BANK];
  const float pitch = rows->shared[LEPIDA_FLIGHT_PITCH];
  const float glide_angle = rows->shared[LEPIDA_FLIGHT_GLIDE_ANGLE];
  const size_t count = rows->block.count;
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    const float roll = bank * LEPIDA_CLAMP(yaws[i] * (1 / FULL_BANK), -1, 1);
    // The body pitches by only part of the slope of its path.
    const LepidaQuaternion flying = lepida_quaternion_multiply(
        lepida_quaternion_yaw_pitch(dir->x[i] + 1e-9F, dir->z[i], 0.6F * dir->y[i], 1),
        lepida_quaternion_from_euler(-pitch * (1 - now.hold[i]), 0, -roll));
    const LepidaQuaternion hovering = {pull->rotation[0][i], pull->rotation[1][i],
                                       pull->rotation[2][i], pull->rotation[3][i]};
    const LepidaQuaternion q0 = rotation_of(now, i);
    const LepidaQuaternion q1 = lepida_quaternion_nlerp(flying, hovering, pull->hover[i]);
    // Passing the vertical reverses the heading, so damp large rotations to roll over slowly.
    const float cosine = fabsf(q0.x * q1.x + q0.y * q1.y + q0.z * q1.z + q0.w * q1.w);
    const float damping = LEPIDA_MIN(cosine * cosine + 0.2F, 1);
    const LepidaQuaternion q = lepida_quaternion_nlerp(q0, q1, rotation_blend * damping);
    next.x[i] = q.x;
    next.y[i] = q.y;
    next.z[i] = q.z;
    next.w[i] = q.w;
    const float glides = state[i] == LEPIDA_STATE_GLIDING ? 1 : 0;
    const float hold = now.hold[i] + (glides - now.hold[i]) * wing_blend;
    next.hold[i] = hold < 1e-4F ? 0 : hold;
    next.angle[i] = now.angle[i] + (glide_angle + 1e-12F - now.angle[i]) * wing_blend;
  }
}

static void fly(LepidaFlightBlock *rows, LepidaVec3Block *next) {
  LepidaVec3Block dir;
  float speeds[LEPIDA_BLOCK];
  float yaws[LEPIDA_BLOCK];
  find_directions(rows, &dir, speeds);
  steer(rows, &dir, speeds, yaws, next);
  update_postures(rows, &dir, yaws);

  const LepidaFormationPull *pull = rows->pull;
  float *rate = column(rows, LEPIDA_COLUMN_WING_RATE);
  const float effort = rows->shared[LEPIDA_FLIGHT_EFFORT];
  const size_t count = rows->block.count;
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    const float hover = pull->hover[i];
    const float work = dir.y[i] + speeds[i] / rows->values[LEPIDA_FLIGHT_SPEED][i] - 1;
    rate[i] = rows->values[LEPIDA_FLIGHT_BEAT][i] *
              (1 + effort * (1 - hover) * LEPIDA_CLAMP(work, -0.4F, 1.5F));
    next->x[i] = dir.x[i] * speeds[i] * (1 - hover) + pull->velocity.x[i] * hover;
    next->y[i] = dir.y[i] * speeds[i] * (1 - hover) + pull->velocity.y[i] * hover;
    next->z[i] = dir.z[i] * speeds[i] * (1 - hover) + pull->velocity.z[i] * hover;
  }
}

// Inlining this once for each kind of region takes the branches out of its loop.
static inline __attribute__((always_inline)) void
confine_to(LepidaSdfKind kind, const LepidaFlightBlock *rows, const LepidaSdf *region,
           const float *speed_factor, LepidaVec3Block *next) {
  const LepidaVec3Columns p = lepida_vec3_columns(rows->columns, LEPIDA_POSITION, rows->block);
  const mat4s m = region->to_local;
  // Rows stop short of the boundary, so that rounding cannot take them across it.
  const float margin = lepida_skin_at(m.m30, m.m31, m.m32) + 1e-5F * glms_vec3_max(region->half);
  const vec3s half = glms_vec3_maxv(glms_vec3_subs(region->half, margin), glms_vec3_zero());
  const float *pull = rows->pull->strength;
  const float dt = rows->dt;
  const size_t count = rows->block.count;
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    const float seconds = LEPIDA_MAX(dt * speed_factor[i], 1e-9F);
    const float x0 = m.m00 * p.x[i] + m.m10 * p.y[i] + m.m20 * p.z[i] + m.m30;
    const float y0 = m.m01 * p.x[i] + m.m11 * p.y[i] + m.m21 * p.z[i] + m.m31;
    const float z0 = m.m02 * p.x[i] + m.m12 * p.y[i] + m.m22 * p.z[i] + m.m32;
    const float x = x0 + seconds * (m.m00 * next->x[i] + m.m10 * next->y[i] + m.m20 * next->z[i]);
    const float y = y0 + seconds * (m.m01 * next->x[i] + m.m11 * next->y[i] + m.m21 * next->z[i]);
    const float z = z0 + seconds * (m.m02 * next->x[i] + m.m12 * next->y[i] + m.m22 * next->z[i]);
    const LepidaSdfSample end = lepida_sdf_sample(kind, half, x, y, z);
    const bool leaves = (lepida_sdf_sample(kind, half, x0, y0, z0).distance < 2 * margin) &
                        (end.distance > 0) & (pull[i] <= LEPIDA_STRONG_PULL) &
                        (speed_factor[i] > 1e-3F);
    const bool is_box = kind == LEPIDA_SDF_BOX;
    const float dx = is_box ? x - LEPIDA_CLAMP(x, -half.x, half.x) : end.x * end.distance;
    const float dy = is_box ? y - LEPIDA_CLAMP(y, -half.y, half.y) : end.y * end.distance;
    const float dz = is_box ? z - LEPIDA_CLAMP(z, -half.z, half.z) : end.z * end.distance;
    const float scale = lepida_select(leaves, 1 / seconds, 0);
    next->x[i] -= scale * (m.m00 * dx + m.m01 * dy + m.m02 * dz);
    next->y[i] -= scale * (m.m10 * dx + m.m11 * dy + m.m12 * dz);
    next->z[i] -= scale * (m.m20 * dx + m.m21 * dy + m.m22 * dz);
  }
}

static void confine(const LepidaFlightBlock *rows, const LepidaSdf *region,
                    const float *speed_factor, LepidaVec3Block *next) {
  if (region->kind == LEPIDA_SDF_BOX) {
    confine_to(LEPIDA_SDF_BOX, rows, region, speed_factor, next);
  } else {
    confine_to(LEPIDA_SDF_SPHERE, rows, region, speed_factor, next);
  }
}

// Computes the sine of the wing phase plus `offset` cycles, faded out as the wings are held. It is
// 1 at the top of the stroke.
static void sample_stroke(const LepidaColumns *columns, LepidaBlock block, float elapsed, float dt,
                          float offset, float *strokes) {
  const float *phase = columns->floats[LEPIDA_COLUMN_WING_PHASE] + block.first;
  const float *rate = columns->floats[LEPIDA_COLUMN_WING_RATE] + block.first;
  const float *now = postures_of(columns, LEPIDA_COLUMN_POSTURE, block).hold;
  const float *next = postures_of(columns, LEPIDA_COLUMN_NEXT_POSTURE, block).hold;
  const float t = elapsed / dt;
  LEPIDA_IVDEP
  for (size_t i = 0; i < block.count; i++) {
    const float hold = now[i] + (next[i] - now[i]) * t;
    strokes[i] = (1 - hold) * lepida_sine_fast(phase[i] + rate[i] * elapsed + offset);
  }
}

// The body rises as the wings come down.
static void bob(const LepidaColumns *columns, LepidaBlock block, float elapsed, float dt,
                float height, LepidaPoses *poses) {
  sample_stroke(columns, block, elapsed, dt, 0.5F, poses->lift);
  for (size_t i = 0; i < block.count; i++) {
    poses->lift[i] *= height * poses->size[i];
    poses->position[1][i] += poses->lift[i];
  }
}

// The head is highest at the bottom of the downstroke.
static void orient(const LepidaColumns *columns, LepidaBlock block, float elapsed, float dt,
                   float nod, LepidaPoses *poses) {
  const Postures now = postures_of(columns, LEPIDA_COLUMN_POSTURE, block);
  const Postures next = postures_of(columns, LEPIDA_COLUMN_NEXT_POSTURE, block);
  const float t = elapsed / dt;
  float strokes[LEPIDA_BLOCK];
  sample_stroke(columns, block, elapsed, dt, 0, strokes);
  LEPIDA_IVDEP
  for (size_t i = 0; i < block.count; i++) {
    const float sine = lepida_sine_float(strokes[i] * nod * (1.0F / 720));
    const LepidaQuaternion q = lepida_quaternion_multiply(
        lepida_quaternion_nlerp(rotation_of(now, i), rotation_of(next, i), t),
        (LepidaQuaternion){sine, 0, 0, sqrtf(1 - sine * sine)});
    poses->rotation[0][i] = q.x;
    poses->rotation[1][i] = q.y;
    poses->rotation[2][i] = q.z;
    poses->rotation[3][i] = q.w;
  }
}

const LepidaFlightKernels LEPIDA_KERNELS(lepida_flight_kernels) = {begin,   avoid, fly,
                                                                   confine, bob,   orient};
