// The light that a sky gives to diffuse and glossy surfaces, from an equirectangular image of it.
// shaders/include/environment.glsl evaluates it.
#pragma once

#include "assets/sky/irradiance.h"

// Each level is half the size of the one before. The last is for a roughness of 1.
enum { LEPIDA_SKY_MAX_WIDTH = 1024, LEPIDA_SKY_MIN_WIDTH = 32, LEPIDA_SKY_MAX_LEVELS = 6 };

typedef struct LepidaSkyLight {
  LepidaIrradiance irradiance;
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

// Computes the irradiance and the other levels from the first. Lobes can jump when the image
// changes slightly, so they are not for a sky that is animated.
void lepida_sky_light_filter(LepidaSkyLight *light, bool fits_lobes);
