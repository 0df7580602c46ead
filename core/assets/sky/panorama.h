// Reads a texture as an equirectangular panorama, and finds the sun in it.
#pragma once

#include "assets/image/texture.h"
#include "assets/sky/sky_light.h"

typedef struct LepidaPanoramaSun {
  vec3s direction; // towards it
  vec3s color;     // its irradiance / pi, which is zero if there is no sun
  float tangent;   // of its angular radius
} LepidaPanoramaSun;

// Writes row `y` of the panorama at any size, in linear light. Its total light is kept.
void lepida_panorama_row(const LepidaTexture *texture, int width, int height, int y, vec4s *row);

// Clips light to what a half float holds.
void lepida_panorama_limit(vec4s *texels, size_t count);

// Fills in the first level of `light` and filters it. The brightest small light is left out, and
// returned: spherical harmonics and a few blurred levels would both represent it badly.
LepidaPanoramaSun lepida_panorama_light(const LepidaTexture *texture, LepidaSkyLight *light);
