// Follows Ramamoorthi and Hanrahan, "An Efficient Representation for Irradiance Environment Maps".
// The lobes are found as in Mallat and Zhang, "Matching Pursuits with Time-Frequency Dictionaries".
#include "assets/sky/irradiance.h"

enum { PROBES = 256 };

// A normal, and the light that the formula so far lacks there.
typedef struct Probe {
  vec3s normal, error;
} Probe;

static void evaluate_basis(vec3s n, float basis[LEPIDA_HARMONICS]) {
  const float values[] = {
      1, n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.z * n.x, 3 * n.y * n.y - 1, n.x * n.x - n.z * n.z};
  memcpy(basis, values, sizeof values);
}

// `color` is the light's irradiance / pi on a surface that faces it.
static void add_light(LepidaIrradiance *irradiance, vec3s direction, vec3s color) {
  // pi times the square of each harmonic's constant, times the cosine lobe's 1, 2/3 or 1/4.
  static const float factors[] = {1 / 4.0F,   1 / 2.0F,   1 / 2.0F,  1 / 2.0F,  15 / 16.0F,
                                  15 / 16.0F, 15 / 16.0F, 5 / 64.0F, 15 / 64.0F};
  float basis[LEPIDA_HARMONICS];
  evaluate_basis(direction, basis);
  for (int i = 0; i < LEPIDA_HARMONICS; i++) {
    irradiance->harmonics[i] =
        glms_vec3_muladds(color, basis[i] * factors[i], irradiance->harmonics[i]);
  }
}

static vec3s texel_light(const LepidaSkyImage *image, int x, int y, float solid_angle) {
  return glms_vec3_scale(glms_vec3(lepida_sky_image_row(image, y)[x]), solid_angle / GLM_PIf);
}

LepidaIrradiance lepida_irradiance_project(const LepidaSkyImage *image) {
  LepidaIrradiance irradiance = {0};
  for (int y = 0; y < image->height; y++) {
    const float solid_angle = lepida_sky_image_solid_angle(image, y);
    for (int x = 0; x < image->width; x++) {
      add_light(&irradiance, lepida_sky_image_direction(image, x, y),
                texel_light(image, x, y, solid_angle));
    }
  }
  return irradiance;
}

// What the harmonics miss of a lobe. It is the same for opposite directions.
static float missed(vec3s normal, vec3s direction) {
  const float cosine = glms_vec3_dot(normal, direction);
  return fabsf(cosine) / 2 - (3 + 15 * cosine * cosine) / 32;
}

static void add_missed(Probe *probes, vec3s direction, vec3s color) {
  for (Probe *probe = probes; probe < probes + PROBES; probe++) {
    probe->error = glms_vec3_muladds(color, missed(probe->normal, direction), probe->error);
  }
}

// Returns the colour of the lobe in a direction that leaves the least squared error.
static vec3s fit_color(const Probe *probes, vec3s direction) {
  vec3s product = glms_vec3_zero();
  float norm = 0;
  for (const Probe *probe = probes; probe < probes + PROBES; probe++) {
    const float value = missed(probe->normal, direction);
    product = glms_vec3_muladds(probe->error, value, product);
    norm += value * value;
  }
  return glms_vec3_divs(product, norm);
}

void lepida_irradiance_fit_lobes(LepidaIrradiance *irradiance, const LepidaSkyImage *image) {
  // A Fibonacci spiral over the upper hemisphere.
  Probe probes[PROBES];
  for (int i = 0; i < PROBES; i++) {
    const float y = ((float)i + 0.5F) / PROBES;
    const float radius = sqrtf(1 - y * y);
    const float angle = 2.3999632F * (float)i;
    probes[i] = (Probe){{{radius * cosf(angle), y, radius * sinf(angle)}}};
  }
  for (int y = 0; y < image->height; y++) {
    const float solid_angle = lepida_sky_image_solid_angle(image, y);
    for (int x = 0; x < image->width; x++) {
      add_missed(probes, lepida_sky_image_direction(image, x, y),
                 texel_light(image, x, y, solid_angle));
    }
  }
  for (int lobe = 0; lobe < LEPIDA_LOBES; lobe++) {
    vec3s best_direction = {{0, 1, 0}};
    vec3s best_color = glms_vec3_zero();
    for (int i = 0; i < image->width * image->height / 2; i++) {
      const vec3s direction = lepida_sky_image_direction(image, i % image->width, i / image->width);
      const vec3s color = fit_color(probes, direction);
      if (glms_vec3_norm2(color) > glms_vec3_norm2(best_color)) {
        best_direction = direction;
        best_color = color;
      }
    }
    irradiance->lobes[lobe].direction = best_direction;
    irradiance->lobes[lobe].color = best_color;
    add_light(irradiance, best_direction, glms_vec3_negate(best_color));
    add_missed(probes, best_direction, glms_vec3_negate(best_color));
  }
}
