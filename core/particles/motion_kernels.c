#include "particles/motion_kernels.h"

#include "base/kernel_math.h"
#include "particles/heading.h"

// Three columns, from a block's first row.
typedef struct Vectors {
  float *x, *y, *z;
} Vectors;

typedef struct Scratch {
  float x[LEPIDA_BLOCK], y[LEPIDA_BLOCK], z[LEPIDA_BLOCK];
} Scratch;

static Vectors vectors_of(const LepidaColumns *columns, int column, LepidaBlock block) {
  float *const *lanes = &columns->floats[column];
  return (Vectors){lanes[0] + block.first, lanes[1] + block.first, lanes[2] + block.first};
}

static void move(LepidaColumns *columns, LepidaBlock block, const float *pace, float dt) {
  const Vectors p = vectors_of(columns, LEPIDA_POSITION, block);
  const Vectors v = vectors_of(columns, LEPIDA_VELOCITY, block);
  LEPIDA_INDEPENDENT
  for (size_t i = 0; i < block.count; i++) {
    p.x[i] += v.x[i] * pace[i] * dt;
    p.y[i] += v.y[i] * pace[i] * dt;
    p.z[i] += v.z[i] * pace[i] * dt;
  }
}

static void add_octave(LepidaOctave octave, Vectors p, size_t count, Scratch *a) {
  LEPIDA_INDEPENDENT
  for (size_t i = 0; i < count; i++) {
    float x = a->x[i];
    float y = a->y[i];
    float z = a->z[i];
#pragma GCC unroll 4
    for (int j = 0; j < LEPIDA_WAVES_PER_OCTAVE; j++) {
      const LepidaWave *w = &octave.waves[j];
      const float turns = w->wave.x * p.x[i] + w->wave.y * p.y[i] + w->wave.z * p.z[i] + w->phase;
      const float swing = lepida_rough_sine(turns);
      x += w->push.x * swing;
      y += w->push.y * swing;
      z += w->push.z * swing;
    }
    a->x[i] = x;
    a->y[i] = y;
    a->z[i] = z;
  }
}

static void add_well(LepidaWell well, Vectors p, size_t count, Scratch *a) {
  const vec3s axis = well.axis;
  LEPIDA_INDEPENDENT
  for (size_t i = 0; i < count; i++) {
    float x = p.x[i] - well.position.x;
    float y = p.y[i] - well.position.y;
    float z = p.z[i] - well.position.z;
    const float along = x * axis.x + y * axis.y + z * axis.z;
    x -= along * axis.x;
    y -= along * axis.y;
    z -= along * axis.z;
    const float distance = sqrtf(x * x + y * y + z * z);
    const float per_unit = 1 / LEPIDA_MAX(distance, well.radius);
    const float swirl = well.swirl * per_unit;
    const float pull = well.pull * per_unit;
    a->x[i] += swirl * (axis.y * z - axis.z * y) - pull * x;
    a->y[i] += swirl * (axis.z * x - axis.x * z) - pull * y;
    a->z[i] += swirl * (axis.x * y - axis.y * x) - pull * z;
  }
}

static void sum_field(const LepidaField *field, Vectors p, size_t count, Scratch *a) {
  const vec3s uniform = field->uniform;
  for (size_t i = 0; i < count; i++) {
    a->x[i] = uniform.x;
    a->y[i] = uniform.y;
    a->z[i] = uniform.z;
  }
  for (int i = 0; i < field->octave_count; i++) {
    add_octave(field->octaves[i], p, count, a);
  }
  for (int i = 0; i < field->well_count; i++) {
    add_well(field->wells[i], p, count, a);
  }
}

// Under drag and a steady acceleration a, the exact velocity after `dt` is v * kept + a * gain.
typedef struct Response {
  float kept, gain;
} Response;

static inline Response respond(double drag, double dt) {
  const double kept = lepida_exp(-drag * dt);
  return (Response){(float)kept, (float)(drag * dt > 1e-7 ? (1 - kept) / drag : dt)};
}

// Drag would otherwise run a velocity down into the denormal numbers, which are slow.
static inline float settle(float speed) {
  return fabsf(speed) < 1e-9F ? 0 : speed;
}

// Turns row i of the scratch from an acceleration into the next velocity.
static inline void integrate(Vectors v, size_t i, Response response, Scratch *a) {
  a->x[i] = settle(v.x[i] * response.kept + a->x[i] * response.gain);
  a->y[i] = settle(v.y[i] * response.kept + a->y[i] * response.gain);
  a->z[i] = settle(v.z[i] * response.kept + a->z[i] * response.gain);
}

static void replace_velocities(LepidaColumns *columns, LepidaBlock block, const Scratch *next) {
  const Vectors v = vectors_of(columns, LEPIDA_VELOCITY, block);
  const Vectors h = vectors_of(columns, LEPIDA_HEADING, block);
  int adrift = 0;
  for (size_t i = 0; i < block.count; i++) {
    // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it loses track of the count in a struct
    adrift += !lepida_velocity_steers(next->x[i], next->y[i], next->z[i]);
  }
  for (size_t i = 0; adrift > 0 && i < block.count; i++) {
    if (!lepida_velocity_steers(next->x[i], next->y[i], next->z[i])) {
      lepida_heading_remember(&h.x[i], &h.y[i], &h.z[i], v.x[i], v.y[i], v.z[i]);
    }
  }
  memcpy(v.x, next->x, block.count * sizeof(float));
  memcpy(v.y, next->y, block.count * sizeof(float));
  memcpy(v.z, next->z, block.count * sizeof(float));
}

static void accelerate(LepidaColumns *columns, LepidaBlock block, const LepidaField *field,
                       double dt) {
  const Vectors v = vectors_of(columns, LEPIDA_VELOCITY, block);
  const Response response = respond(field->drag, dt);
  Scratch scratch;
  sum_field(field, vectors_of(columns, LEPIDA_POSITION, block), block.count, &scratch);
  LEPIDA_INDEPENDENT
  for (size_t i = 0; i < block.count; i++) {
    integrate(v, i, response, &scratch);
  }
  replace_velocities(columns, block, &scratch);
}

static void accelerate_newborn(LepidaColumns *columns, LepidaBlock block, const LepidaField *field,
                               double time) {
  const Vectors v = vectors_of(columns, LEPIDA_VELOCITY, block);
  const double *birth = columns->birth + block.first;
  Scratch scratch;
  sum_field(field, vectors_of(columns, LEPIDA_POSITION, block), block.count, &scratch);
  for (size_t i = 0; i < block.count; i++) {
    integrate(v, i, respond(field->drag, time - birth[i]), &scratch);
  }
  replace_velocities(columns, block, &scratch);
}

static size_t reap(LepidaColumns *columns, LepidaBlock block, double time) {
  const double *birth = columns->birth + block.first;
  float *lifetime = columns->floats[LEPIDA_LIFETIME] + block.first;
  int deaths = 0;
  LEPIDA_INDEPENDENT
  for (size_t i = 0; i < block.count; i++) {
    // The margin is for rounding: a life of 0.1 s must end at 0.1 s, and not a step later.
    const bool is_over = (float)(time - birth[i]) * 1.0000002F >= lifetime[i];
    deaths += is_over & (lifetime[i] != LEPIDA_DEAD);
    lifetime[i] = is_over ? LEPIDA_DEAD : lifetime[i];
  }
  return (size_t)deaths;
}

const LepidaMotionKernels LEPIDA_KERNELS(lepida_motion_kernels) = {move, accelerate,
                                                                   accelerate_newborn, reap};
