// The light that a sky gives to diffuse and glossy surfaces, from an equirectangular image of it.
// shaders/include/atmosphere.glsl evaluates it.
#pragma once

#include "base/error.h"
#include "base/geometry.h"

// Linear light, top row first. The middle looks along -Z, and +X is a quarter turn to its right.
typedef struct LepidaSkyImage {
  int width, height;
  vec4s *texels; // w is 1
} LepidaSkyImage;

// Each level is half the size of the one before. The last is for a roughness of 1.
enum { LEPIDA_SKY_MAX_WIDTH = 1024, LEPIDA_SKY_MIN_WIDTH = 32, LEPIDA_SKY_MAX_LEVELS = 6 };

typedef struct LepidaSkyLight {
  // Irradiance / pi is the sum of these times 1, x, y, z, xy, yz, zx, 3yy - 1 and xx - zz.
  vec3s irradiance[9];
  int level_count;
  LepidaSkyImage levels[LEPIDA_SKY_MAX_LEVELS]; // the first is the sky, and the others are blurred
  vec4s *scratch;
} LepidaSkyLight;

// The number of texels that `lepida_sky_light_init` needs. `width` is a power of two.
static inline size_t lepida_sky_light_texels(int width) {
  return (size_t)width * (size_t)width;
}

// Lays the levels out in `texels`. The caller then fills in the first.
void lepida_sky_light_init(LepidaSkyLight *light, int width, vec4s *texels);

// Computes the irradiance and the other levels from the first.
void lepida_sky_light_filter(LepidaSkyLight *light);

// The direction of a texel's centre, and the solid angle of each texel in a row.
vec3s lepida_sky_image_direction(const LepidaSkyImage *image, int x, int y);
float lepida_sky_image_solid_angle(const LepidaSkyImage *image, int y);

static inline vec4s *lepida_sky_image_row(const LepidaSkyImage *image, int y) {
  return &image->texels[(size_t)y * (size_t)image->width];
}

static inline float lepida_sky_luminance(vec3s color) {
  return 0.2126F * color.r + 0.7152F * color.g + 0.0722F * color.b;
}
