#include "scene/query/search_kernels.h"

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

static inline float coordinate(const LepidaPoses *poses, size_t i, const mat4s *frame, int axis) {
  return frame->raw[0][axis] * poses->position[0][i] + frame->raw[1][axis] * poses->position[1][i] +
         frame->raw[2][axis] * poses->position[2][i] + frame->raw[3][axis];
}

static float measure_from_point(const LepidaPoses *poses, size_t count, mat4s frame, float limit,
                                float *distances) {
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    const float x = coordinate(poses, i, &frame, 0);
    const float y = coordinate(poses, i, &frame, 1);
    const float z = coordinate(poses, i, &frame, 2);
    const float squared = x * x + y * y + z * z;
    distances[i] = lepida_select((squared <= limit) & (poses->bound[i] >= 0), squared, INFINITY);
  }
  return least_of(distances, count);
}

static float measure_along_ray(const LepidaPoses *poses, size_t count, mat4s frame, float radius,
                               float *distances) {
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    const float x = coordinate(poses, i, &frame, 0);
    const float y = coordinate(poses, i, &frame, 1);
    const float z = coordinate(poses, i, &frame, 2);
    const float r = radius * poses->bound[i];
    const bool is_hit = (r > 0) & (x * x + y * y <= r * r) & (z + r >= 0);
    distances[i] = lepida_select(is_hit, LEPIDA_MAX(z - r, 0), INFINITY);
  }
  return least_of(distances, count);
}

const LepidaSearchKernels LEPIDA_KERNELS(lepida_search_kernels) = {measure_from_point,
                                                                   measure_along_ray};
