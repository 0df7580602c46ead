// Ways of drawing that show how a picture is made. Each has programs of its own, so they cost
// nothing while they are off.
#pragma once

#include "base/geometry.h"

typedef struct LepidaInspection {
  bool wireframe, level_colors;
} LepidaInspection;

// In sRGB. Neighbouring rungs always differ.
vec3s lepida_rung_color(int rung);
