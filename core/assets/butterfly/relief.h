// The relief of a wing: tubular veins, and a membrane that is pleated between them.
#pragma once

#include "assets/butterfly/canvas.h"
#include "assets/butterfly/grain.h"

// Returns the radius of a vein's tube, which tapers from the root to the margin.
static inline float lepida_vein_radius(float x, float y) {
  const float from_root = sqrtf(x * x + (y + 70) * (y + 70));
  return 1.5F + 3.3F * LEPIDA_MAX(1 - from_root / 900, 0);
}

typedef struct LepidaRelief {
  const LepidaSdf2d *outline;
  const LepidaSdf2d *veins; // the distance to their centre lines
  LepidaSplines splines;    // of those veins
  LepidaGrain grain;
} LepidaRelief;

// Writes the wing's normals to a canvas that has the grid of its fields: red is right, green is up.
bool lepida_relief_paint(const LepidaRelief *relief, LepidaCanvas *canvas, LepidaError *error);
