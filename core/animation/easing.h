// The ways to get from one key of a curve to the next.
#pragma once

enum {
  LEPIDA_INTERPOLATION_SMOOTH,
  LEPIDA_INTERPOLATION_LINEAR,
  LEPIDA_INTERPOLATION_STEP,
  LEPIDA_FIRST_EASING, // the named easings follow, in threes: in, out, in and out
};

// Ends with NULL.
extern const char *const lepida_interpolation_names[];

// How far along the value is, a fraction `s` of the way between two keys.
// Takes every interpolation but "smooth", which needs the keys' slopes.
double lepida_ease(int interpolation, double s);
