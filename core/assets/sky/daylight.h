// The physical sky: sunlight scattered by air and haze, as seen from the ground.
#pragma once

#include "assets/sky/sky_image.h"

enum {
  LEPIDA_AIR_ALTITUDES = 16,
  LEPIDA_AIR_ANGLES = 40,
  LEPIDA_DAYLIGHT_SIZE = 48,       // of the view, on each side
  LEPIDA_DAYLIGHT_MAP_WIDTH = 256, // of the equirectangular image
};

// What depends on the haze alone.
typedef struct LepidaAir {
  float haze_scattering; // per kilometre, at the ground
  vec3s transmittance[LEPIDA_AIR_ALTITUDES][LEPIDA_AIR_ANGLES];
  vec3s multiple_scattering[LEPIDA_AIR_ALTITUDES][LEPIDA_AIR_ANGLES];
} LepidaAir;

// The light for a sun towards -Z that has an intensity of 1 when it is overhead in clear air. As a
// camera's exposure would, it makes up for part of the light that is lost at dusk.
typedef struct LepidaDaylight {
  // The half of the sky on one side of the sun. Rows run from the horizon to the zenith, and
  // columns from the sun to opposite it. In both, the angle grows with the square of the index.
  vec4s view[LEPIDA_DAYLIGHT_SIZE][LEPIDA_DAYLIGHT_SIZE];
  vec3s sunlight, cloud_sunlight; // on the ground, and at the height of clouds
  vec3s ground;
} LepidaDaylight;

// `haze` is from 0 to 1.
void lepida_air_init(LepidaAir *air, float haze);

// `sun_height` is the sine of the sun's elevation, and `ground_albedo` is linear.
void lepida_daylight_init(LepidaDaylight *daylight, const LepidaAir *air, float sun_height,
                          vec3s ground_albedo);

// Fills an image with the sky and the ground, without the sun's disc.
void lepida_daylight_paint(const LepidaDaylight *daylight, const LepidaSkyImage *image);
