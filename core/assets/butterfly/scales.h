// The scales and hairs that cover a wing. Scales lie in rows across the grain, each row over the
// next one out, and each scale has one colour, so that a pattern is a mosaic of them.
// Ghiradella, "Insect Cuticular Surface Modifications: Scales and Other Structural Formations",
// 2010.
#pragma once

#include "assets/butterfly/canvas.h"
#include "assets/butterfly/grain.h"
#include "base/random.h"

// What a pattern holds, which decides how one scale differs from the next.
typedef enum LepidaScaleValue {
  LEPIDA_SCALE_COLOR,
  LEPIDA_SCALE_NORMAL,
  LEPIDA_SCALE_MATERIAL,
} LepidaScaleValue;

typedef struct LepidaScales {
  const LepidaCanvas *pattern;
  const LepidaSdf2d *outline;
  const LepidaSdf2d *veins; // the distance to their centre lines
  LepidaScaleValue value;
  LepidaGrain grain;
  LepidaKey key; // the same key gives every map the same scales
} LepidaScales;

// Each of these paints over a wing that is already on the canvas, and leaves alpha unchanged.
// Scales fade out as they get too small for the pixels, and do not change the mean.
void lepida_scales_paint(const LepidaScales *scales, LepidaCanvas *canvas);
void lepida_hairs_paint(const LepidaScales *scales, uint32_t color, LepidaCanvas *canvas);
void lepida_scratches_paint(const LepidaScales *scales, LepidaCanvas *canvas, bool is_underside);
