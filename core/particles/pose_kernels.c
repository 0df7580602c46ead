#include "particles/pose_kernels.h"

#include "base/kernel_math.h"
#include "particles/heading.h"

// cglm's quaternions are vectors themselves, which would stop these loops from vectorising.
typedef struct Quaternion {
  float x, y, z, w;
} Quaternion;

static inline Quaternion multiply(Quaternion a, Quaternion b) {
  return (Quaternion){
      a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static inline void store_rotation(LepidaPoses *poses, size_t i, Quaternion q) {
  poses->rotation[0][i] = q.x;
  poses->rotation[1][i] = q.y;
  poses->rotation[2][i] = q.z;
  poses->rotation[3][i] = q.w;
}

// Turns +Z to the compass bearing (x, z) and lifts it by the slope rise / run, with no roll.
// Adding a vector's length to its cosine halves its angle, so no trigonometry is needed.
static inline Quaternion aim(float x, float z, float rise, float run) {
  const float level = sqrtf(x * x + z * z);
  const float yaw_cos = z >= 0 ? level + z : x;
  const float yaw_sin = z >= 0 ? x : level - z;
  const float pitch_cos = sqrtf(rise * rise + run * run) + run;
  const float unit = 1 / (sqrtf(yaw_cos * yaw_cos + yaw_sin * yaw_sin) *
                          sqrtf(pitch_cos * pitch_cos + rise * rise));
  return (Quaternion){-yaw_cos * rise * unit, yaw_sin * pitch_cos * unit, yaw_sin * rise * unit,
                      yaw_cos * pitch_cos * unit};
}

static const float *column_of(const LepidaColumns *columns, int column, LepidaBlock block) {
  return columns->floats[column] + block.first;
}

static void fill(float *values, size_t count, float value) {
  for (size_t i = 0; i < count; i++) {
    values[i] = value;
  }
}

static void life(const LepidaColumns *columns, LepidaBlock block, double time, float *result) {
  const double *birth = columns->birth + block.first;
  const float *lifetime = column_of(columns, LEPIDA_LIFETIME, block);
  LEPIDA_INDEPENDENT
  for (size_t i = 0; i < block.count; i++) {
    const float fraction = (float)(time - birth[i]) / LEPIDA_MAX(lifetime[i], 1e-30F);
    result[i] = LEPIDA_CLAMP(fraction, 0, 1);
  }
}

static void follow(LepidaCubic cubic, const float *at, size_t count, float most, float *values) {
  LEPIDA_INDEPENDENT
  for (size_t i = 0; i < count; i++) {
    const float s = (at[i] - cubic.start) * cubic.per_span;
    const float value =
        cubic.terms[0] + s * (cubic.terms[1] + s * (cubic.terms[2] + s * cubic.terms[3]));
    values[i] = at[i] >= cubic.start ? LEPIDA_CLAMP(value, 0, most) : values[i];
  }
}

static void locate(const LepidaColumns *columns, LepidaBlock block, const float *pace,
                   float remainder, LepidaPoses *poses) {
  for (int axis = 0; axis < 3; axis++) {
    const float *position = column_of(columns, LEPIDA_POSITION + axis, block);
    const float *velocity = column_of(columns, LEPIDA_VELOCITY + axis, block);
    LEPIDA_INDEPENDENT
    for (size_t i = 0; i < block.count; i++) {
      poses->velocity[axis][i] = velocity[i] * pace[i];
      poses->position[axis][i] = position[i] + velocity[i] * pace[i] * remainder;
    }
  }
  const float *size = column_of(columns, LEPIDA_SIZE, block);
  const float *lifetime = column_of(columns, LEPIDA_LIFETIME, block);
  LEPIDA_INDEPENDENT
  for (size_t i = 0; i < block.count; i++) {
    const float drawn = poses->size[i] * size[i];
    poses->size[i] = lifetime[i] == LEPIDA_DEAD ? LEPIDA_DEAD : drawn;
  }
}

static void face_velocity(const LepidaColumns *columns, LepidaBlock block, LepidaPoses *poses) {
  const float *v[3];
  const float *h[3];
  for (int axis = 0; axis < 3; axis++) {
    v[axis] = column_of(columns, LEPIDA_VELOCITY + axis, block);
    h[axis] = column_of(columns, LEPIDA_HEADING + axis, block);
  }
  LEPIDA_INDEPENDENT
  for (size_t i = 0; i < block.count; i++) {
    const float velocity[] = {v[0][i], v[1][i], v[2][i]};
    const float heading[] = {h[0][i], h[1][i], h[2][i]};
    const bool steers = lepida_velocity_steers(velocity[0], velocity[1], velocity[2]);
    const bool moves = lepida_velocity_moves(velocity[0], velocity[1], velocity[2]);
    const float x = moves ? velocity[0] : heading[0];
    const float y = moves ? velocity[1] : heading[1];
    const float z = moves ? velocity[2] : heading[2];
    const float bearing_x = steers ? velocity[0] : heading[0];
    const float bearing_z = steers ? velocity[2] : heading[2];
    store_rotation(poses, i, aim(bearing_x, bearing_z, y, sqrtf(x * x + z * z)));
  }
}

// Aiming in the camera's own frame keeps the top of the mesh towards the top of the picture.
static void face_viewer(const LepidaViewer *viewer, size_t count, LepidaPoses *poses) {
  const Quaternion stand_up = {0, 0.70710678F, 0.70710678F, 0}; // swaps Y and Z
  const Quaternion camera = {viewer->rotation.x, viewer->rotation.y, viewer->rotation.z,
                             viewer->rotation.w};
  const mat4s m = viewer->pose;
  const float converge = viewer->is_orthographic ? 0 : 1;
  for (size_t i = 0; i < count; i++) {
    const float dx = (m.m30 - poses->position[0][i]) * converge;
    const float dy = (m.m31 - poses->position[1][i]) * converge;
    const float dz = (m.m32 - poses->position[2][i]) * converge;
    const float x = dx * m.m00 + dy * m.m01 + dz * m.m02;
    const float y = dx * m.m10 + dy * m.m11 + dz * m.m12;
    const float behind = dx * m.m20 + dy * m.m21 + dz * m.m22;
    const float z = x * x + behind * behind > 1e-12F ? behind : 1e-6F;
    const Quaternion aimed = aim(x, z, y, sqrtf(x * x + z * z));
    store_rotation(poses, i, multiply(camera, multiply(aimed, stand_up)));
  }
}

static void personalize(const LepidaColumns *columns, LepidaBlock block, LepidaPoses *poses) {
  const float *own[4];
  for (int lane = 0; lane < 4; lane++) {
    const float *color = column_of(columns, LEPIDA_COLOR + lane, block);
    own[lane] = column_of(columns, LEPIDA_ROTATION + lane, block);
    LEPIDA_INDEPENDENT
    for (size_t i = 0; i < block.count; i++) {
      poses->color[lane][i] *= color[i];
    }
  }
  LEPIDA_INDEPENDENT
  for (size_t i = 0; i < block.count; i++) {
    const Quaternion aligned = {poses->rotation[0][i], poses->rotation[1][i], poses->rotation[2][i],
                                poses->rotation[3][i]};
    const Quaternion turned = {own[0][i], own[1][i], own[2][i], own[3][i]};
    store_rotation(poses, i, multiply(aligned, turned));
  }
}

// A running maximum does not vectorise, but folding the upper half onto the lower does.
static float fold_to_largest(float *values, size_t count) {
  while (count > 1) {
    const size_t half = count / 2;
    const float *upper = values + count - half;
    LEPIDA_INDEPENDENT
    for (size_t i = 0; i < half; i++) {
      values[i] = LEPIDA_MAX(values[i], upper[i]);
    }
    count -= half;
  }
  return values[0];
}

static LepidaExtent measure(LepidaPoses *poses, size_t count) {
  LepidaExtent extent;
  for (int axis = 0; axis < 3; axis++) {
    float *highs = poses->position[axis];
    float *lows = poses->velocity[axis];
    LEPIDA_INDEPENDENT
    for (size_t i = 0; i < count; i++) {
      const bool counts = (poses->size[i] >= 0) & (fabsf(highs[i]) < 1e18F);
      lows[i] = counts ? -highs[i] : -INFINITY;
      highs[i] = counts ? highs[i] : -INFINITY;
    }
    extent.centers.min.raw[axis] = -fold_to_largest(lows, count);
    extent.centers.max.raw[axis] = fold_to_largest(highs, count);
  }
  extent.largest = fold_to_largest(poses->size, count);
  return extent;
}

const LepidaPoseKernels LEPIDA_KERNELS(lepida_pose_kernels) = {
    fill, life, follow, locate, face_velocity, face_viewer, personalize, measure,
};
