// An orbit and a path each prescribe a flow. What dies down is only a particle's departure from
// that, as carried round the bend, so one that is in the flow follows it exactly at any grip.
#include "particles/forces/steering_kernels.h"

static void orbit(LepidaSteering steering, const LepidaSteered *rows, LepidaLanes *v) {
  const LepidaVectors p = rows->positions;
  const vec3s axis = steering.axis;
  const float kept = steering.kept;
  const size_t count = rows->count;
  LEPIDA_INDEPENDENT
  for (size_t i = 0; i < count; i++) {
    const float turns = rows->speeds[i] * (steering.dt / 360);
    const float sine = lepida_fine_sine(turns);
    const float half_sine = lepida_fine_sine(turns / 2);
    const float sag = -2 * half_sine * half_sine; // the cosine less 1
    float x = p.x[i] - steering.position.x;
    float y = p.y[i] - steering.position.y;
    float z = p.z[i] - steering.position.z;
    const float along = x * axis.x + y * axis.y + z * axis.z;
    x -= along * axis.x;
    y -= along * axis.y;
    z -= along * axis.z;
    // The flow is the chord to where the turn ends, at the new distance from the axis.
    const float distance = LEPIDA_MAX(sqrtf(x * x + y * y + z * z), 1e-18F);
    const float growth = LEPIDA_MAX(steering.radial * steering.dt, -distance) / distance;
    const float outward = (growth + (1 + growth) * sag) * (1 - kept) / steering.dt;
    const float around = (1 + growth) * sine * (1 - kept) / steering.dt;
    const float axial = v->x[i] * axis.x + v->y[i] * axis.y + v->z[i] * axis.z;
    const float vx = v->x[i] - axial * axis.x;
    const float vy = v->y[i] - axial * axis.y;
    const float vz = v->z[i] - axial * axis.z;
    const float lost = (1 + sag) * kept - 1;
    const float tx = around * x + sine * kept * vx;
    const float ty = around * y + sine * kept * vy;
    const float tz = around * z + sine * kept * vz;
    const float weight = LEPIDA_MIN(rows->weights[i], 1);
    v->x[i] += weight * (outward * x + lost * vx + axis.y * tz - axis.z * ty);
    v->y[i] += weight * (outward * y + lost * vy + axis.z * tx - axis.x * tz);
    v->z[i] += weight * (outward * z + lost * vz + axis.x * ty - axis.y * tx);
  }
}

// How far along the path each row was a step ago, is, and will be; and whether it is still on it.
typedef struct Progress {
  float fractions[3][LEPIDA_BLOCK];
  float weights[LEPIDA_BLOCK];
} Progress;

static void measure_progress(LepidaSteering steering, const LepidaSteered *rows, Progress *result) {
  const double per_unit = 1 / LEPIDA_MAX(steering.path->length, 1e-18);
  const double laps = steering.path->is_closed;
  const double time = rows->time;
  const size_t count = rows->count;
  for (int i = 0; i < 3; i++) {
    const double ahead = (i - 1) * (double)steering.dt;
    LEPIDA_INDEPENDENT
    for (size_t j = 0; j < count; j++) {
      const double age = time + ahead - rows->births[j];
      const double along = rows->offsets[j] + rows->speeds[j] * per_unit * age;
      const float fraction = (float)(along + laps * (lepida_wrap_turns(along - 0.5) + 0.5 - along));
      result->fractions[i][j] = LEPIDA_CLAMP(fraction, 0, 1);
      result->weights[j] = fabsf(fraction - 0.5F) <= 0.5F ? LEPIDA_MIN(rows->weights[j], 1) : 0;
    }
  }
}

static void follow_path(LepidaSteering steering, const LepidaSteered *rows, LepidaLanes *v) {
  const LepidaVectors p = rows->positions;
  const float per_second = 1 / steering.dt;
  const float pull = steering.pull * (1 - steering.kept);
  Progress progress;
  measure_progress(steering, rows, &progress);
  vec4s flows[LEPIDA_BLOCK];
  for (size_t i = 0; i < rows->count; i++) {
    const vec4s last = lepida_path_place(steering.path, progress.fractions[0][i]);
    const vec4s here = lepida_path_place(steering.path, progress.fractions[1][i]);
    const vec4s next = lepida_path_place(steering.path, progress.fractions[2][i]);
    const vec4s move =
        glms_vec4_muladds(glms_vec4_sub(last, here), steering.kept, glms_vec4_sub(next, here));
    flows[i] = glms_vec4_muladds(here, pull, glms_vec4_scale(move, per_second));
  }
  const float lost = steering.kept - 1;
  const size_t count = rows->count;
  LEPIDA_INDEPENDENT
  for (size_t i = 0; i < count; i++) {
    v->x[i] += progress.weights[i] * (flows[i].x - pull * p.x[i] + lost * v->x[i]);
    v->y[i] += progress.weights[i] * (flows[i].y - pull * p.y[i] + lost * v->y[i]);
    v->z[i] += progress.weights[i] * (flows[i].z - pull * p.z[i] + lost * v->z[i]);
  }
}

static void limit_speed(LepidaSteering steering, const LepidaSteered *rows, LepidaLanes *v) {
  const size_t count = rows->count;
  LEPIDA_INDEPENDENT
  for (size_t i = 0; i < count; i++) {
    const float speed = sqrtf(v->x[i] * v->x[i] + v->y[i] * v->y[i] + v->z[i] * v->z[i]);
    const float excess = LEPIDA_MAX(speed - rows->speeds[i], 0) / LEPIDA_MAX(speed, 1e-18F);
    const float left = 1 - LEPIDA_MIN(rows->weights[i], 1) * (1 - steering.kept) * excess;
    v->x[i] *= left;
    v->y[i] *= left;
    v->z[i] *= left;
  }
}

const LepidaSteeringKernels LEPIDA_KERNELS(lepida_steering_kernels) = {orbit, follow_path,
                                                                       limit_speed};
