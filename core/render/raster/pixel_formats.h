// Converts vectors of colours and depths to and from the formats of framebuffers. Only
// `*_kernels.c` files include this.
#pragma once

#include "nodes/camera.h"
#include "render/raster/vectors.h"

enum { MAX_LIGHT = 32768, HALF_ONE = 0x3c00 }; // the first is that of shaders/include/common.glsl

// The power 2.4 is a square times a fifth root of that. One step of Halley's method, from the power
// 3/8, finds the root to 4 parts in 10,000.
LEPIDA_INLINE Floats decode_srgb(Floats encoded) {
  const Floats base = (clamp_floats(encoded, 0, 1e4F) + 0.055F) * (1 / 1.055F);
  const Floats square = base * base;
  const Floats guess = sqrt_floats(sqrt_floats(sqrt_floats(square * base)));
  const Floats fifth = guess * (guess * guess) * (guess * guess);
  const Floats root = guess * (2 * fifth + 3 * square) / (3 * fifth + 2 * square);
  return select_floats(encoded <= 0.04045F, encoded * (1 / 12.92F), square * root);
}

// For light from 0 to 1. A minimax polynomial in the square root is within 0.1 of an 8-bit step.
LEPIDA_INLINE Floats encode_srgb(Floats linear) {
  const Floats root = sqrt_floats(linear);
  const Floats even = -0.0401134F + linear * (-1.4029908F + linear * -1.6240997F);
  const Floats odd = 1.5180060F + linear * (2.0320767F + linear * 0.5174444F);
  return select_floats(linear <= 0.0031308F, linear * 12.92F, even + root * odd);
}

// For values from 0 to 1. Adding 2^23 rounds to the nearest, and a tie to even, as a GL clear does.
LEPIDA_INLINE Words to_bytes(Floats values) {
  return (Words)(values * 255 + 0x1p23F) & 255;
}

// For values from 0 to 65,504. Adding 0.5 aligns a small one with a subnormal half float.
LEPIDA_INLINE Words to_halves(Floats values) {
  const Words normal = ((Words)values - ((127 - 15) << 23) + (1 << 12)) >> 13;
  const Words subnormal = (Words)(values + 0.5F) - (Words)floats_of(0.5F);
  return (Words)select_ints(values < 0x1p-14F, (Ints)subnormal, (Ints)normal);
}

LEPIDA_INLINE Words hdr_channel(Floats light) {
  return to_halves(clamp_floats(light, 0, MAX_LIGHT));
}

LEPIDA_INLINE Words srgb_channel(Floats light, bool is_linear) {
  const Floats clipped = clamp_floats(light, 0, 1);
  return to_bytes(is_linear ? encode_srgb(clipped) : clipped);
}

// Returns RGBA8 pixels with an alpha of 0.
LEPIDA_INLINE Words srgb_colors(Vectors light, bool is_linear) {
  return srgb_channel(light.x, is_linear) | srgb_channel(light.y, is_linear) << 8 |
         srgb_channel(light.z, is_linear) << 16;
}

// From the rasteriser's depths to window space.
typedef struct DepthConversion {
  float scale, offset;
} DepthConversion;

LEPIDA_INLINE DepthConversion depth_conversion(const LepidaCameraState *camera) {
  const double range = (double)camera->far - camera->near;
  const bool is_orthographic = camera->ortho_height > 0;
  return (DepthConversion){
      (float)((is_orthographic ? 1 : (double)camera->near * camera->far) / range),
      (float)((is_orthographic ? -camera->near : camera->far) / range)};
}

LEPIDA_INLINE Floats window_depths(DepthConversion conversion, Floats depths) {
  return clamp_floats(conversion.offset + depths * conversion.scale, 0, 1 - 0x1p-24F);
}
