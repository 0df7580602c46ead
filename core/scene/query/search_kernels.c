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

typedef struct Sphere {
  float center[3], size;
} Sphere;

static inline Sphere sphere_of(const LepidaLinearRows *rows, size_t i) {
  float *const *floats = rows->columns->floats;
  const size_t row = rows->block.first + i;
  Sphere sphere = {.size = rows->size_factor[i] * floats[LEPIDA_SIZE][row]};
  for (int axis = 0; axis < 3; axis++) {
    const float velocity = floats[LEPIDA_VELOCITY + axis][row] * rows->speed_factor[i];
    sphere.center[axis] = floats[LEPIDA_POSITION + axis][row] + velocity * rows->elapsed;
  }
  return sphere;
}

static float estimate_from_point(const LepidaLinearRows *rows, mat4s frame, float limit,
                                 float *restrict distances, float *restrict upper_limits) {
  const float *lifetime = rows->columns->floats[LEPIDA_LIFETIME] + rows->block.first;
  const size_t count = rows->block.count;
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    const Sphere sphere = sphere_of(rows, i);
    const float x = coordinate(sphere.center, &frame, 0);
    const float y = coordinate(sphere.center, &frame, 1);
    const float z = coordinate(sphere.center, &frame, 2);
    const float distance = sqrtf(x * x + y * y + z * z);
    const float error = rows->bob * sphere.size + 1e-5F * distance;
    const float least = LEPIDA_MAX(distance - error, 0);
    const float most = distance + error;
    const bool is_drawn = (lifetime[i] != LEPIDA_DEAD) & (sphere.size >= 0) & !isnan(most);
    const bool counts = is_drawn & (least * least <= limit);
    distances[i] = lepida_select(counts, least * least, INFINITY);
    upper_limits[i] = lepida_select(counts, most * most, INFINITY);
  }
  return least_of(upper_limits, count);
}

static float estimate_along_ray(const LepidaLinearRows *rows, mat4s frame, float radius,
                                float *restrict distances) {
  const size_t count = rows->block.count;
  LEPIDA_IVDEP
  for (size_t i = 0; i < count; i++) {
    const Sphere sphere = sphere_of(rows, i);
    distances[i] = distance_to_sphere(sphere.center, (radius + rows->bob) * sphere.size, &frame);
  }
  return least_of(distances, count);
}

const LepidaSearchKernels LEPIDA_KERNELS(lepida_search_kernels) = {
    measure_from_point, measure_along_ray, estimate_from_point, estimate_along_ray};
