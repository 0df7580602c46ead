// An orbit or a path prescribes a desired velocity. Only a particle's difference from it decays, in
// a frame that turns with it, so a particle that matches it follows exactly at any grip.
#include "particles/forces/steering_kernels.h"

static void orbit(LepidaSteering steering, const LepidaSteerBlock *rows, LepidaVec3Block *v) {
  const LepidaVec3Columns p = rows->positions;
  const vec3s axis = steering.axis;
  const float decay = steering.decay;
  const size_t count = rows->count;
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    const float turns = rows->speeds[i] * (steering.dt / 360);
    const float sine = lepida_sine_float(turns);
    const float half_sine = lepida_sine_float(turns / 2);
    const float cos_m1 = -2 * half_sine * half_sine; // cosine - 1
    float x = p.x[i] - steering.position.x;
    float y = p.y[i] - steering.position.y;
    float z = p.z[i] - steering.position.z;
    const float along = x * axis.x + y * axis.y + z * axis.z;
    x -= along * axis.x;
    y -= along * axis.y;
    z -= along * axis.z;
    // The desired velocity is along the chord of the step's arc, ending at the new radius.
    const float distance = LEPIDA_MAX(sqrtf(x * x + y * y + z * z), 1e-18F);
    const float growth = LEPIDA_MAX(steering.radial * steering.dt, -distance) / distance;
    const float outward = (growth + (1 + growth) * cos_m1) * (1 - decay) / steering.dt;
    const float around = (1 + growth) * sine * (1 - decay) / steering.dt;
    const float axial = v->x[i] * axis.x + v->y[i] * axis.y + v->z[i] * axis.z;
    const float vx = v->x[i] - axial * axis.x;
    const float vy = v->y[i] - axial * axis.y;
    const float vz = v->z[i] - axial * axis.z;
    const float loss = (1 + cos_m1) * decay - 1;
    const float tx = around * x + sine * decay * vx;
    const float ty = around * y + sine * decay * vy;
    const float tz = around * z + sine * decay * vz;
    const float weight = LEPIDA_MIN(rows->weights[i], 1);
    v->x[i] += weight * (outward * x + loss * vx + axis.y * tz - axis.z * ty);
    v->y[i] += weight * (outward * y + loss * vy + axis.z * tx - axis.x * tz);
    v->z[i] += weight * (outward * z + loss * vz + axis.x * ty - axis.y * tx);
  }
}

// Each row's path position a step ago, now and a step ahead. Its weight is 0 past the end.
typedef struct Progress {
  int segments[3][LEPIDA_BLOCK];
  float fractions[3][LEPIDA_BLOCK];
  float weights[LEPIDA_BLOCK];
} Progress;

static void measure_progress(LepidaSteering steering, const LepidaSteerBlock *rows,
                             Progress *result) {
  const double inv_length = 1 / LEPIDA_MAX(steering.path->length, 1e-18);
  const float per_step = (float)inv_length * steering.dt;
  const float wrap = steering.path->is_closed;
  const double time = rows->time;
  float positions[LEPIDA_BLOCK];
  const size_t count = rows->count;
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    const double along = rows->offsets[i] + rows->speeds[i] * inv_length * (time - rows->births[i]);
    positions[i] = (float)(along + wrap * (lepida_wrap_turns(along - 0.5) + 0.5 - along));
  }
  for (int when = 0; when < 3; when++) {
    const float steps = (float)(when - 1) * per_step;
    LEPIDA_IVDEP
    for (size_t i = 0; i < count; i++) {
      const float ahead = positions[i] + rows->speeds[i] * steps;
      const float fraction = ahead - wrap * (((ahead - 0.5F) + 0x1.8p23F) - 0x1.8p23F);
      const float t = lepida_select(fraction < 1, lepida_select(fraction > 0, fraction, 0), 1);
      const int segment = (int)(t * LEPIDA_PATH_SEGMENTS);
      result->segments[when][i] = segment;
      result->fractions[when][i] = t * LEPIDA_PATH_SEGMENTS - (float)segment;
      result->weights[i] = LEPIDA_MIN(rows->weights[i], 1) * (float)(t == fraction);
    }
  }
}

// Rows read different segments, so the SIMD lanes here are the three axes.
typedef float Float4 __attribute__((vector_size(sizeof(vec4s))));

static inline Float4 look_up(const LepidaPath *path, const Progress *progress, int when, size_t i) {
  const vec4s *segment = path->segments[progress->segments[when][i]];
  Float4 start;
  Float4 delta;
  memcpy(&start, &segment[0], sizeof start);
  memcpy(&delta, &segment[1], sizeof delta);
  return start + delta * progress->fractions[when][i];
}

static void follow_path(LepidaSteering steering, const LepidaSteerBlock *rows, LepidaVec3Block *v) {
  const LepidaVec3Columns p = rows->positions;
  const float inv_dt = 1 / steering.dt;
  const float pull = steering.pull * (1 - steering.decay);
  const size_t count = rows->count;
  Progress progress;
  measure_progress(steering, rows, &progress);
  float desired[LEPIDA_BLOCK][4];
  for (size_t i = 0; i < count; i++) {
    const Float4 here = look_up(steering.path, &progress, 1, i);
    const Float4 back = look_up(steering.path, &progress, 0, i) - here;
    const Float4 ahead = look_up(steering.path, &progress, 2, i) - here;
    const Float4 velocity = (ahead + back * steering.decay) * inv_dt + here * pull;
    memcpy(desired[i], &velocity, sizeof velocity);
  }
  for (size_t i = 0; steering.is_transformed && i < count; i++) {
    const vec4s local = {{desired[i][0], desired[i][1], desired[i][2], pull}};
    memcpy(desired[i], glms_mat4_mulv(steering.to_swarm, local).raw, sizeof desired[i]);
  }
  const float loss = steering.decay - 1;
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    v->x[i] += progress.weights[i] * (desired[i][0] - pull * p.x[i] + loss * v->x[i]);
    v->y[i] += progress.weights[i] * (desired[i][1] - pull * p.y[i] + loss * v->y[i]);
    v->z[i] += progress.weights[i] * (desired[i][2] - pull * p.z[i] + loss * v->z[i]);
  }
}

static void limit_speed(LepidaSteering steering, const LepidaSteerBlock *rows, LepidaVec3Block *v) {
  const size_t count = rows->count;
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    const float speed = sqrtf(v->x[i] * v->x[i] + v->y[i] * v->y[i] + v->z[i] * v->z[i]);
    const float excess = LEPIDA_MAX(speed - rows->speeds[i], 0) / LEPIDA_MAX(speed, 1e-18F);
    const float scale = 1 - LEPIDA_MIN(rows->weights[i], 1) * (1 - steering.decay) * excess;
    v->x[i] *= scale;
    v->y[i] *= scale;
    v->z[i] *= scale;
  }
}

const LepidaSteeringKernels LEPIDA_KERNELS(lepida_steering_kernels) = {{
    [LEPIDA_STEER_ORBIT] = orbit,
    [LEPIDA_STEER_PATH] = follow_path,
    [LEPIDA_STEER_SPEED_LIMIT] = limit_speed,
}};
