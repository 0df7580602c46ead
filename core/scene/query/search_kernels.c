#include "scene/query/search_kernels.h"

#include "particles/state/vec3_block.h"

// Floats that are not negative have the order of their bits, and an integer minimum vectorises.
static float least_of(const float *distances, size_t count) {
  int32_t least = INT32_MAX;
  for (size_t i = 0; i < count; i++) {
    int32_t bits;
    memcpy(&bits, &distances[i], sizeof bits);
    least = LEPIDA_MIN(least, bits);
  }
  float result;
  memcpy(&result, &least, sizeof result);
  return result;
}

static inline float coordinate(const float p[3], const mat4s *frame, int axis) {
  return frame->raw[0][axis] * p[0] + frame->raw[1][axis] * p[1] + frame->raw[2][axis] * p[2] +
         frame->raw[3][axis];
}

static float measure_from_point(const LepidaPoses *poses, size_t count, mat4s frame, float limit,
                                float *distances) {
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    const float p[] = {poses->position[0][i], poses->position[1][i], poses->position[2][i]};
    const float x = coordinate(p, &frame, 0);
    const float y = coordinate(p, &frame, 1);
    const float z = coordinate(p, &frame, 2);
    const float squared = x * x + y * y + z * z;
    distances[i] = lepida_select((squared <= limit) & (poses->bound[i] >= 0), squared, INFINITY);
  }
  return least_of(distances, count);
}

static inline float distance_to_sphere(const float center[3], float r, const mat4s *frame) {
  const float x = coordinate(center, frame, 0);
  const float y = coordinate(center, frame, 1);
  const float z = coordinate(center, frame, 2);
  const bool is_hit = (r > 0) & (x * x + y * y <= r * r) & (z + r >= 0);
  return lepida_select(is_hit, LEPIDA_MAX(z - r, 0), INFINITY);
}

static float measure_along_ray(const LepidaPoses *poses, size_t count, mat4s frame, float radius,
                               float *distances) {
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    const float p[] = {poses->position[0][i], poses->position[1][i], poses->position[2][i]};
    distances[i] = distance_to_sphere(p, radius * poses->bound[i], &frame);
  }
  return least_of(distances, count);
}

static float measure_linear_along_ray(const LepidaLinearRows *rows, mat4s frame, float radius,
                                      float *distances) {
  const LepidaVec3Columns p = lepida_vec3_columns(rows->columns, LEPIDA_POSITION, rows->block);
  const LepidaVec3Columns v = lepida_vec3_columns(rows->columns, LEPIDA_VELOCITY, rows->block);
  const float *size = rows->columns->floats[LEPIDA_SIZE] + rows->block.first;
  const size_t count = rows->block.count;
  const float elapsed = rows->elapsed;
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    const float t = rows->speed_factor[i] * elapsed;
    const float center[] = {p.x[i] + v.x[i] * t, p.y[i] + v.y[i] * t, p.z[i] + v.z[i] * t};
    distances[i] = distance_to_sphere(center, radius * rows->size_factor[i] * size[i], &frame);
  }
  return least_of(distances, count);
}

const LepidaSearchKernels LEPIDA_KERNELS(lepida_search_kernels) = {
    measure_from_point, measure_along_ray, measure_linear_along_ray};
