// Fills shapes on a canvas as a mosaic of scales: edges are irregular, and speckled paint covers
// some pixels and misses others.
#pragma once

#include "assets/butterfly/canvas.h"

typedef struct LepidaMosaic {
  float *edge_noise; // for each pixel of the canvas, how far edges move there
  uint64_t fills;    // counts the fills, so that each speckles other pixels
} LepidaMosaic;

// Blends the paint onto the canvas, inside a shape that uses the canvas's grid.
void lepida_mosaic_fill(LepidaMosaic *mosaic, LepidaCanvas *canvas, const LepidaSdf2d *shape,
                        LepidaPaint paint);
