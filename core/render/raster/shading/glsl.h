// GLSL's built-in functions, with a lane for each patch. They use only operations that IEEE 754
// rounds exactly. A colour is an array of three vectors, and its formulas are loops over them.
#pragma once

#include "base/geometry.h"
#include "render/raster/vectors.h"

typedef struct Color {
  Floats of[3];
} Color;

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares its argument
#define FOR_CHANNELS(c) _Pragma("GCC unroll 3") for (int c = 0; c < 3; c++)

// These two return the limit for NaN.
LEPIDA_INLINE Floats at_least(Floats x, float low) {
  return max_floats(x, floats_of(low));
}

LEPIDA_INLINE Floats at_most(Floats x, float high) {
  return min_floats(x, floats_of(high));
}

LEPIDA_INLINE Floats or_zero(Ints mask, Floats x) {
  return (Floats)(mask & (Ints)x);
}

LEPIDA_INLINE Floats negate_if(Ints mask, Floats x) {
  return (Floats)((Ints)x ^ (mask & INT32_MIN));
}

LEPIDA_INLINE Floats square(Floats x) {
  return x * x;
}

LEPIDA_INLINE Floats mix(Floats a, Floats b, Floats t) {
  return a + (b - a) * t;
}

// mix(a, 1.0, t)
LEPIDA_INLINE Floats mix_to_one(Floats a, Floats t) {
  return a + (1 - a) * t;
}

LEPIDA_INLINE Floats smoothstep(float from, float to, Floats x) {
  const Floats t = clamp_floats((x - from) * (1 / (to - from)), 0, 1);
  return t * t * (3 - 2 * t);
}

// These two are for magnitudes below 2^22.
LEPIDA_INLINE Floats round_floats(Floats x) {
  return (x + 0x1.8p23F) - 0x1.8p23F;
}

LEPIDA_INLINE Floats floor_floats(Floats x) {
  const Floats nearest = round_floats(x);
  return nearest - or_zero(nearest > x, floats_of(1));
}

// The relative error is 3e-6. The result is from 2^-60 to 2^60, so products stay normal.
LEPIDA_INLINE Floats exp2_floats(Floats x) {
  x = clamp_floats(x, -60, 60);
  const Floats whole = round_floats(x);
  const Floats f = x - whole;
  const Floats tail = 0.05550411F + f * (0.009618129F + f * 0.001333356F);
  const Floats series = 1 + f * (0.6931472F + f * (0.2402265F + f * tail));
  return series * (Floats)((to_ints(whole) + 127) << 23);
}

// Returns the power of two that is nearest by ratio to a positive number, as its exponent.
LEPIDA_INLINE Ints nearest_exponent(Floats x) {
  return (Ints)((Words)x - 0x3f3504f3U) >> 23; // the bits of the square root of a half
}

// For a positive number, from the series of the inverse hyperbolic tangent.
LEPIDA_INLINE Floats log2_floats(Floats x) {
  const Ints exponent = nearest_exponent(x);
  const Floats mantissa = (Floats)((Words)x - ((Words)exponent << 23));
  const Floats t = (mantissa - 1) / (mantissa + 1);
  const Floats s = t * t;
  return to_floats(exponent) + t * (2.88539F + s * (0.9617967F + s * (0.577078F + s * 0.4121986F)));
}

LEPIDA_INLINE Floats pow_floats(Floats x, float power) {
  return exp2_floats(power * log2_floats(at_least(x, 1e-30F)));
}

// Returns cos(2 pi turns), to 2e-4.
LEPIDA_INLINE Floats cos_turns(Floats turns) {
  const Floats x = 6.2831853F * (0.25F - abs_floats(turns - round_floats(turns)));
  const Floats s = x * x;
  return x * (1 + s * (-1.0F / 6 + s * (1.0F / 120 - s * (1.0F / 5040))));
}

// Returns atan(y, x) / pi, to 4e-6: Abramowitz and Stegun, formula 4.4.47.
LEPIDA_INLINE Floats atan_half_turns(Floats y, Floats x) {
  const Floats across = abs_floats(x);
  const Floats up = abs_floats(y);
  const Floats t = min_floats(across, up) / at_least(max_floats(across, up), 1e-20F);
  const Floats s = t * t;
  const Floats tail = 0.180141F + s * (-0.085133F + s * 0.0208351F);
  Floats angle = 0.31830989F * t * (0.999866F + s * (-0.3302995F + s * tail));
  angle = select_floats(up > across, 0.5F - angle, angle);
  return negate_if(y < 0, select_floats(x < 0, 1 - angle, angle));
}

LEPIDA_INLINE Color color_of(const float *rgb) {
  return (Color){{floats_of(rgb[0]), floats_of(rgb[1]), floats_of(rgb[2])}};
}

LEPIDA_INLINE Color grey(float value) {
  return (Color){{floats_of(value), floats_of(value), floats_of(value)}};
}

LEPIDA_INLINE Vectors flip_if(Ints mask, Vectors v) {
  return (Vectors){negate_if(mask, v.x), negate_if(mask, v.y), negate_if(mask, v.z)};
}

LEPIDA_INLINE Floats length(Vectors v) {
  return sqrt_floats(dot_vectors(v, v));
}

LEPIDA_INLINE Vectors normalize_or_zero(Vectors v) {
  return scale_vectors(v, 1 / sqrt_floats(at_least(dot_vectors(v, v), 1e-30F)));
}

// reflect(-away, normal)
LEPIDA_INLINE Vectors mirror(Vectors away, Vectors normal) {
  return subtract_vectors(scale_vectors(normal, 2 * dot_vectors(away, normal)), away);
}
