// An equirectangular image of a sky, in floats.
#pragma once

#include "base/geometry.h"
#include "base/kernel_math.h"

// Linear light, top row first. The middle looks along -Z, and +X is a quarter turn to its right.
typedef struct LepidaSkyImage {
  int width, height;
  vec4s *texels; // w is 1
} LepidaSkyImage;

static inline vec4s *lepida_sky_image_row(const LepidaSkyImage *image, int y) {
  return &image->texels[(size_t)y * (size_t)image->width];
}

// The angle from straight up, `y` rows below the top edge.
static inline double lepida_sky_image_polar_angle(const LepidaSkyImage *image, double y) {
  return LEPIDA_PI * y / image->height;
}

// The direction of a texel's centre.
static inline vec3s lepida_sky_image_direction(const LepidaSkyImage *image, int x, int y) {
  const float polar = (float)lepida_sky_image_polar_angle(image, y + 0.5);
  const float azimuth = (float)(LEPIDA_TAU * ((x + 0.5) / image->width - 0.5));
  return (vec3s){{sinf(polar) * sinf(azimuth), cosf(polar), -sinf(polar) * cosf(azimuth)}};
}

// The solid angle of each texel in a row.
static inline float lepida_sky_image_solid_angle(const LepidaSkyImage *image, int y) {
  return (float)(LEPIDA_TAU / image->width *
                 (cos(lepida_sky_image_polar_angle(image, y)) -
                  cos(lepida_sky_image_polar_angle(image, y + 1))));
}

static inline float lepida_sky_luminance(vec3s color) {
  return 0.2126F * color.r + 0.7152F * color.g + 0.0722F * color.b;
}
