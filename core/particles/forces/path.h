// A curve through points, as a table of places that are evenly spaced along it.
#pragma once

#include "properties/record.h"

enum { LEPIDA_MAX_PATH_POINTS = 256, LEPIDA_PATH_STRETCHES = 1024 };

// Starts zeroed.
typedef struct LepidaPath {
  uint64_t source; // the serial of the list of points
  bool is_closed, is_smooth;
  double length;
  vec4s stretches[LEPIDA_PATH_STRETCHES + 1][2]; // where each starts, and the way to the next
} LepidaPath;

// It is quick unless one of the three has changed.
void lepida_path_prepare(LepidaPath *path, const LepidaList *points, bool is_closed,
                         bool is_smooth);
