#include "particles/appearance/pose_kernels.h"

#include "particles/motion/heading.h"

static inline LepidaQuaternion rotation_of(const LepidaPoses *poses, size_t i) {
  return (LepidaQuaternion){poses->rotation[0][i], poses->rotation[1][i], poses->rotation[2][i],
                            poses->rotation[3][i]};
}

static inline void store_rotation(LepidaPoses *poses, size_t i, LepidaQuaternion q) {
  poses->rotation[0][i] = q.x;
  poses->rotation[1][i] = q.y;
  poses->rotation[2][i] = q.z;
  poses->rotation[3][i] = q.w;
}

static inline void rotate_first(LepidaPoses *poses, size_t i, LepidaQuaternion q) {
  store_rotation(poses, i, lepida_quaternion_multiply(rotation_of(poses, i), q));
}

static const float *column_of(const LepidaColumns *columns, int column, LepidaBlock block) {
  return columns->floats[column] + block.first;
}

static void extrapolate(const LepidaColumns *columns, LepidaBlock block, const float *speed_factor,
                        float remainder, LepidaPoses *poses) {
  for (int axis = 0; axis < 3; axis++) {
    const float *position = column_of(columns, LEPIDA_POSITION + axis, block);
    const float *velocity = column_of(columns, LEPIDA_VELOCITY + axis, block);
    LEPIDA_IVDEP
    for (size_t i = 0; i < block.count; i++) {
      poses->velocity[axis][i] = velocity[i] * speed_factor[i];
      poses->position[axis][i] = position[i] + velocity[i] * speed_factor[i] * remainder;
    }
  }
  const float *size = column_of(columns, LEPIDA_SIZE, block);
  LEPIDA_IVDEP
  for (size_t i = 0; i < block.count; i++) {
    poses->size[i] *= size[i];
  }
}

static void compute_speeds(size_t count, LepidaPoses *poses) {
  for (size_t i = 0; i < count; i++) {
    const float v[] = {poses->velocity[0][i], poses->velocity[1][i], poses->velocity[2][i]};
    poses->speed[i] = sqrtf(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
  }
}

static void bound(const LepidaColumns *columns, LepidaBlock block, const float *stretch,
                  LepidaPoses *poses) {
  const float *lifetime = column_of(columns, LEPIDA_LIFETIME, block);
  const float *longest = poses->size;
  if (stretch) {
    const float seconds = *stretch;
    for (size_t i = 0; i < block.count; i++) {
      const float across = poses->size[i] * LEPIDA_MAX(poses->scale[0][i], poses->scale[1][i]);
      const float along = poses->size[i] * poses->scale[2][i] + 2 * poses->speed[i] * seconds;
      poses->bound[i] = LEPIDA_MAX(across, along);
    }
    longest = poses->bound;
  }
  LEPIDA_IVDEP
  for (size_t i = 0; i < block.count; i++) {
    const float size = longest[i];
    poses->bound[i] = lifetime[i] == LEPIDA_DEAD ? LEPIDA_DEAD : size;
  }
}

static void face_velocity(const float *const velocity[3], const float *const heading[3],
                          size_t count, LepidaPoses *poses) {
  const float *v[] = {velocity[0], velocity[1], velocity[2]};
  int without_yaw = 0;
  for (size_t i = 0; i < count; i++) {
    without_yaw += !lepida_velocity_has_yaw(v[0][i], v[1][i], v[2][i]);
  }
  // The headings are not fetched from memory unless some row needs its own.
  const float *const *fallback = without_yaw > 0 ? heading : velocity;
  const float *h[] = {fallback[0], fallback[1], fallback[2]};
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    const float row_velocity[] = {v[0][i], v[1][i], v[2][i]};
    const float row_heading[] = {h[0][i], h[1][i], h[2][i]};
    store_rotation(poses, i, lepida_heading_rotation(row_velocity, row_heading));
  }
}

// Aiming in camera space keeps the top of the mesh towards the top of the screen.
static void billboard(const LepidaViewer *viewer, size_t count, LepidaPoses *poses) {
  const LepidaQuaternion swap_yz = {0, 0.70710678F, 0.70710678F, 0};
  const LepidaQuaternion camera = {viewer->rotation.x, viewer->rotation.y, viewer->rotation.z,
                                   viewer->rotation.w};
  const mat4s m = viewer->pose;
  const float perspective = viewer->is_orthographic ? 0 : 1;
  for (size_t i = 0; i < count; i++) {
    const float dx = (m.m30 - poses->position[0][i]) * perspective;
    const float dy = (m.m31 - poses->position[1][i]) * perspective;
    const float dz = (m.m32 - poses->position[2][i]) * perspective;
    const float x = dx * m.m00 + dy * m.m01 + dz * m.m02;
    const float y = dx * m.m10 + dy * m.m11 + dz * m.m12;
    const float depth = dx * m.m20 + dy * m.m21 + dz * m.m22;
    const float z = x * x + depth * depth > 1e-12F ? depth : 1e-6F;
    const LepidaQuaternion aimed = lepida_quaternion_yaw_pitch(x, z, y, sqrtf(x * x + z * z));
    store_rotation(poses, i,
                   lepida_quaternion_multiply(camera, lepida_quaternion_multiply(aimed, swap_yz)));
  }
}

// Only motion across the screen counts, so a particle that flies at the camera is not stretched.
static void stretch(float seconds, size_t count, LepidaPoses *poses) {
  for (size_t i = 0; i < count; i++) {
    const LepidaQuaternion q = rotation_of(poses, i);
    const float v[] = {poses->velocity[0][i], poses->velocity[1][i], poses->velocity[2][i]};
    const float x = v[0] * (1 - 2 * (q.y * q.y + q.z * q.z)) + 2 * v[1] * (q.x * q.y + q.w * q.z) +
                    2 * v[2] * (q.x * q.z - q.w * q.y);
    const float z = 2 * v[0] * (q.x * q.z + q.w * q.y) + 2 * v[1] * (q.y * q.z - q.w * q.x) +
                    v[2] * (1 - 2 * (q.x * q.x + q.y * q.y));
    const float across = sqrtf(x * x + z * z);
    rotate_first(poses, i, lepida_quaternion_yaw_pitch(x, across > 1e-6F ? z : 1, 0, 1));
    poses->scale[2][i] += across * seconds / LEPIDA_MAX(poses->size[i], 1e-9F);
  }
}

static void stretch_offset(float seconds, size_t count, LepidaPoses *poses) {
  for (size_t i = 0; i < count; i++) {
    const LepidaQuaternion q = rotation_of(poses, i);
    const float front[] = {2 * (q.x * q.z + q.w * q.y), 2 * (q.y * q.z - q.w * q.x),
                           1 - 2 * (q.x * q.x + q.y * q.y)};
    const float across = front[0] * poses->velocity[0][i] + front[1] * poses->velocity[1][i] +
                         front[2] * poses->velocity[2][i];
    for (int axis = 0; axis < 3; axis++) {
      poses->position[axis][i] -= front[axis] * across * seconds / 2;
    }
  }
}

static void spin(const LepidaColumns *columns, LepidaBlock block, double time, LepidaPoses *poses) {
  const float *x = column_of(columns, LEPIDA_SPIN, block);
  const float *y = column_of(columns, LEPIDA_SPIN + 1, block);
  const float *z = column_of(columns, LEPIDA_SPIN + 2, block);
  const double *birth = columns->birth + block.first;
  LEPIDA_IVDEP
  for (size_t i = 0; i < block.count; i++) {
    rotate_first(poses, i, lepida_quaternion_from_spin(x[i], y[i], z[i], time - birth[i]));
  }
}

static void rotate(const LepidaColumns *columns, LepidaBlock block, LepidaPoses *poses) {
  const float *q[4];
  for (int component = 0; component < 4; component++) {
    q[component] = column_of(columns, LEPIDA_ROTATION + component, block);
  }
  LEPIDA_IVDEP
  for (size_t i = 0; i < block.count; i++) {
    rotate_first(poses, i, (LepidaQuaternion){q[0][i], q[1][i], q[2][i], q[3][i]});
  }
}

static void rotate_euler(float (*degrees)[LEPIDA_BLOCK], size_t count, LepidaPoses *poses) {
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    rotate_first(poses, i,
                 lepida_quaternion_from_euler(degrees[0][i], degrees[1][i], degrees[2][i]));
  }
}

// A running maximum does not vectorise, but folding the upper half onto the lower does.
static float reduce_max(float *values, size_t count) {
  while (count > 1) {
    const size_t half = count / 2;
    const float *upper = values + count - half;
    LEPIDA_IVDEP
    for (size_t i = 0; i < half; i++) {
      values[i] = LEPIDA_MAX(values[i], upper[i]);
    }
    count -= half;
  }
  return values[0];
}

static LepidaExtent compute_extent(LepidaPoses *poses, size_t count) {
  LepidaExtent extent;
  for (int axis = 0; axis < 3; axis++) {
    float *highs = poses->position[axis];
    float *lows = poses->velocity[axis];
    LEPIDA_IVDEP
    for (size_t i = 0; i < count; i++) {
      const bool is_included = (poses->bound[i] >= 0) & (fabsf(highs[i]) < 1e18F);
      lows[i] = is_included ? -highs[i] : -INFINITY;
      highs[i] = is_included ? highs[i] : -INFINITY;
    }
    extent.centers.min.raw[axis] = -reduce_max(lows, count);
    extent.centers.max.raw[axis] = reduce_max(highs, count);
  }
  extent.max_bound = reduce_max(poses->bound, count);
  return extent;
}

const LepidaPoseKernels LEPIDA_KERNELS(lepida_pose_kernels) = {
    extrapolate,    compute_speeds, bound,  face_velocity, billboard,      stretch,
    stretch_offset, spin,           rotate, rotate_euler,  compute_extent,
};
