// A curve through points, as a table of places that are evenly spaced along it.
#pragma once

#include "properties/record.h"

enum { LEPIDA_MAX_PATH_POINTS = 256, LEPIDA_PATH_STRETCHES = 1024 };

// Starts zeroed.
typedef struct LepidaPath {
  uint64_t source; // the serial of the list of points
  bool is_closed, is_smooth;
  double length;
  vec4s places[LEPIDA_PATH_STRETCHES + 2]; // the last is there twice
} LepidaPath;

// It is quick unless one of the three has changed.
void lepida_path_prepare(LepidaPath *path, const LepidaList *points, bool is_closed,
                         bool is_smooth);

// The place at a fraction of the way along, from 0 to 1.
static inline vec4s lepida_path_place(const LepidaPath *path, float fraction) {
  const float at = fraction * LEPIDA_PATH_STRETCHES;
  const int stretch = (int)at;
  return glms_vec4_lerp(path->places[stretch], path->places[stretch + 1], at - (float)stretch);
}
