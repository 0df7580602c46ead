#include "bake/morphs.h"

#include "base/kernel_math.h"
#include "base/memory.h"

// How far a coordinate may be off: a position's as a part of the mesh's size, and a normal's.
static const float POSITION_TOLERANCE = 5e-5F;
static const float NORMAL_TOLERANCE = 0.04F;

// While they are fitted, changes are measured in tolerances.
static vec2s units_of(const LepidaMorphs *morphs) {
  const LepidaMesh *rest = morphs->rest;
  const float size = fmaxf(lepida_box_radius(rest->bounds), rest->radius / 16);
  return (vec2s){{POSITION_TOLERANCE * fmaxf(size, 1e-9F), NORMAL_TOLERANCE}};
}

static size_t length_of(const LepidaMorphs *morphs) {
  return 6 * morphs->rest->vertex_count;
}

static float *target_of(const LepidaMorphs *morphs, size_t index) {
  return (float *)morphs->targets + index * length_of(morphs);
}

static double dot(const float *a, const float *b, size_t length) {
  double sums[2] = {0}; // two, so that neither waits for the other; the length is even
  for (size_t i = 0; i < length; i += 2) {
    sums[0] += (double)a[i] * b[i];
    sums[1] += (double)a[i + 1] * b[i + 1];
  }
  return sums[0] + sums[1];
}

// Moves all that the targets can make of the change into their weights.
static void explain(const LepidaMorphs *morphs, float *change, float *weights) {
  const size_t length = length_of(morphs);
  for (size_t k = 0; k < morphs->count; k++) {
    const float *target = target_of(morphs, k);
    const float weight = (float)dot(change, target, length);
    for (size_t i = 0; i < length; i++) {
      change[i] -= weight * target[i];
    }
    weights[k] += weight;
  }
}

static bool is_negligible(const float *change, size_t length) {
  int excesses = 0;
  for (size_t i = 0; i < length; i++) {
    excesses += !(fabsf(change[i]) <= 1);
  }
  return excesses == 0;
}

static bool add_target(LepidaMorphs *morphs, const float *change, float *weights,
                       LepidaError *error) {
  const size_t length = length_of(morphs);
  const double size = sqrt(dot(change, change, length));
  if (!(size < 1e30)) {
    return lepida_fail(error, "its effects put a vertex at NaN or at infinity");
  }
  if (morphs->count == morphs->most) {
    return lepida_fail(error,
                       "its motion takes over %zu morph targets; try a shorter duration, a coarser "
                       "mesh, or vat",
                       morphs->most);
  }
  if (!LEPIDA_RESERVE(morphs->targets, (morphs->count + 1) * morphs->rest->vertex_count, error) ||
      !LEPIDA_RESERVE(morphs->peaks, morphs->count + 1, error)) {
    return false;
  }
  float *target = target_of(morphs, morphs->count);
  for (size_t i = 0; i < length; i++) {
    target[i] = (float)(change[i] / size);
  }
  morphs->peaks[morphs->count] = 0;
  weights[morphs->count++] = (float)size;
  return true;
}

bool lepida_morphs_fit(LepidaMorphs *morphs, LepidaMorphVertex *shape, float *weights,
                       LepidaError *error) {
  const vec2s units = units_of(morphs);
  for (size_t i = 0; i < morphs->rest->vertex_count; i++) {
    const LepidaVertex *rest = &morphs->rest->vertices[i];
    shape[i][0] = glms_vec3_divs(glms_vec3_sub(shape[i][0], rest->position), units.x);
    shape[i][1] = glms_vec3_divs(glms_vec3_sub(shape[i][1], rest->normal), units.y);
  }
  float *change = (float *)shape;
  memset(weights, 0, morphs->count * sizeof *weights);
  explain(morphs, change, weights);
  if (!is_negligible(change, length_of(morphs))) {
    explain(morphs, change, weights); // once more, or rounding would leave the new target askew
    if (!is_negligible(change, length_of(morphs)) && !add_target(morphs, change, weights, error)) {
      return false;
    }
  }
  for (size_t k = 0; k < morphs->count; k++) {
    morphs->peaks[k] = LEPIDA_MAX(morphs->peaks[k], fabsf(weights[k]));
  }
  return true;
}

void lepida_morphs_finish(LepidaMorphs *morphs) {
  const vec2s units = units_of(morphs);
  for (size_t k = 0; k < morphs->count; k++) {
    float *target = target_of(morphs, k);
    for (size_t i = 0; i < length_of(morphs); i++) {
      target[i] *= morphs->peaks[k] * units.raw[i / 3 % 2];
    }
  }
}

void lepida_morphs_mix(const LepidaMorphs *morphs, const float *weights, size_t count, size_t index,
                       LepidaMorphVertex vertex) {
  vertex[0] = morphs->rest->vertices[index].position;
  vertex[1] = morphs->rest->vertices[index].normal;
  for (size_t k = 0; k < count; k++) {
    const vec3s *change = morphs->targets[k * morphs->rest->vertex_count + index];
    vertex[0] = glms_vec3_muladds(change[0], weights[k], vertex[0]);
    vertex[1] = glms_vec3_muladds(change[1], weights[k], vertex[1]);
  }
}

void lepida_morphs_free(LepidaMorphs *morphs) {
  lepida_free(morphs->targets);
  lepida_free(morphs->peaks);
}
