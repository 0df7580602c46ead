#include "assets/butterfly/painter.h"

// How far a mosaic's ground reaches past the wing's outline, in canvas units.
enum { BLEED = 24 };

// A variant's random streams.
enum { SWEEP, ARCH, STRETCH, BALANCE, BULGE, FLARE, HUE, SATURATION, SPOT_BIAS, SPOTS };

static float random_signed(LepidaKey key, uint64_t n) {
  return 2 * lepida_random_float(key, n) - 1;
}

LepidaWarp lepida_butterfly_warp(int64_t seed) {
  if (seed == 0) {
    return (LepidaWarp){0};
  }
  const LepidaKey key = lepida_key(0, (uint64_t)seed);
  // Even with all of these at their limits, the swallowtail's tail stays inside the square.
  return (LepidaWarp){.sweep = 0.05F * random_signed(key, SWEEP),
                      .arch = 0.08F * random_signed(key, ARCH),
                      .stretch = 0.09F * random_signed(key, STRETCH),
                      .balance = 0.05F * random_signed(key, BALANCE),
                      .bulge = 0.12F * random_signed(key, BULGE),
                      .flare = 0.2F * random_signed(key, FLARE)};
}

LepidaVariant lepida_variant_from_seed(const LepidaSpecies *species, int64_t seed) {
  if (seed == 0) {
    return (LepidaVariant){.is_default = true};
  }
  const LepidaKey key = lepida_key(0, (uint64_t)seed);
  return (LepidaVariant){
      .key = key,
      .warp = lepida_butterfly_warp(seed),
      .hue = species->hue_variation / 360 * random_signed(key, HUE),
      .saturation = species->saturation_variation * random_signed(key, SATURATION),
      .spot_bias = random_signed(key, SPOT_BIAS),
  };
}

// Rotates and scales the colour about the grey axis, which leaves black and white unchanged.
static uint32_t tinted(const LepidaVariant *variant, uint32_t color) {
  const float rgb[3] = {color >> 24, color >> 16 & 255, color >> 8 & 255};
  const float gray = (rgb[0] + rgb[1] + rgb[2]) / 3;
  const float cosine = lepida_cosine(variant->hue);
  const float sine = lepida_sine(variant->hue);
  uint32_t result = color & 255;
  for (int channel = 0; channel < 3; channel++) {
    const float across = (rgb[(channel + 2) % 3] - rgb[(channel + 1) % 3]) / sqrtf(3);
    const float chroma = (rgb[channel] - gray) * cosine + across * sine;
    const float value = gray + chroma * (1 + variant->saturation);
    result |= (uint32_t)lrintf(LEPIDA_CLAMP(value, 0, 255)) << (24 - 8 * channel);
  }
  return result;
}

static bool is_mosaic(const LepidaPainter *painter) {
  return painter->mosaic.edge_noise != NULL;
}

// Tints the paint, warps its gradient's centre along with the wing, and fills the shape with it.
static void fill(LepidaPainter *painter, const LepidaSdf2d *shape, LepidaPaint paint) {
  const LepidaVariant *variant = &painter->variant;
  if (!variant->is_default) {
    const LepidaKnot center = lepida_warp_knot(&variant->warp, (LepidaKnot){paint.x, paint.y});
    paint.x = center.x;
    paint.y = center.y;
    paint.color = tinted(variant, paint.color);
    paint.outer_color = tinted(variant, paint.outer_color);
  }
  if (is_mosaic(painter)) {
    lepida_mosaic_fill(&painter->mosaic, &painter->canvas, shape, paint);
  } else {
    lepida_canvas_fill(&painter->canvas, shape, painter->clip, paint);
  }
}

// Shapes with the same start point get the same size variation, so an eyespot keeps its rings.
static void fill_marking(LepidaPainter *painter, const LepidaMarking *marking, float x, float y) {
  float growth = 0;
  const LepidaVariant *variant = &painter->variant;
  if (!variant->is_default) {
    const LepidaKey column = lepida_key(lepida_key(variant->key, SPOTS), (uint64_t)lrintf(x));
    const float random = random_signed(column, (uint64_t)lrintf(y));
    growth = marking->size_variation * (float)lepida_mix(variant->spot_bias, random, 0.4);
  }
  for (int i = 0; i <= marking->layers.count; i++) {
    LepidaPaint paint = i == 0 ? marking->paint : marking->layers.items[i - 1];
    paint.inset -= growth;
    fill(painter, &painter->shape, paint);
  }
}

static void paint_dot(LepidaPainter *painter, const LepidaMarking *marking, LepidaEllipse dot) {
  lepida_sdf2d_set_ellipse(&painter->shape, dot);
  fill_marking(painter, marking, dot.x, dot.y);
}

// In life no two spots of a row are alike, and none is an ellipse: each is two that overlap.
static void paint_row_dot(LepidaPainter *painter, const LepidaMarking *marking, LepidaEllipse dot) {
  if (!is_mosaic(painter)) {
    paint_dot(painter, marking, dot);
    return;
  }
  const LepidaKey key = lepida_key(painter->variant.key, (uint64_t)lrintf(dot.x * 2000 + dot.y));
  const float radius = dot.across * (0.9F + 0.3F * random_signed(key, 0));
  // The smaller ones are often dusted over.
  LepidaMarking dusky = *marking;
  if (radius < 0.8F * dot.across && random_signed(key, 1) > -0.3F) {
    dusky.paint.color = (dusky.paint.color & ~255U) | (dusky.paint.color & 255) * 2 / 5;
    dusky.paint.outer_color = (dusky.paint.outer_color & ~255U) | (dusky.paint.color & 255);
    dusky.paint.speckle = 0.7F;
  }
  for (uint64_t i = 0; i < 2; i++) {
    const LepidaKey lobe = lepida_key(key, i);
    const LepidaEllipse shape = {
        .x = dot.x + 0.42F * radius * random_signed(lobe, 0),
        .y = dot.y + 0.42F * radius * random_signed(lobe, 1),
        .along = 1.3F * radius,
        .across = radius * (0.72F + 0.15F * random_signed(lobe, 2)),
        .degrees = dot.degrees + 70 * random_signed(key, 2) + 40 * random_signed(lobe, 3),
    };
    lepida_sdf2d_set_ellipse(&painter->shape, shape);
    fill_marking(painter, &dusky, dot.x, dot.y);
  }
}

static void paint_stroke(LepidaPainter *painter, const LepidaMarking *marking,
                         LepidaSpline stroke) {
  lepida_sdf2d_set_strokes(&painter->shape, (LepidaSplines){&stroke, 1}, 1, marking->widening);
  fill_marking(painter, marking, stroke.knots[0].x, stroke.knots[0].y);
}

// Returns a dot at `t`, slightly elongated along the spline.
static LepidaEllipse dot_in_row(LepidaSpline row, float t) {
  const LepidaKnot knot = lepida_spline_at(row, false, t);
  const LepidaKnot ahead = lepida_spline_at(row, false, t + 0.01F);
  const float degrees = atan2f(ahead.y - knot.y, ahead.x - knot.x) * (360 / LEPIDA_TAU);
  return (LepidaEllipse){knot.x, knot.y, knot.radius * 1.25F, knot.radius, degrees};
}

static void paint_crescent(LepidaPainter *painter, const LepidaMarking *marking, LepidaSpline row,
                           int span) {
  static const float ALONG[] = {0.17F, 0.32F, 0.5F, 0.68F, 0.83F};
  static const float BEND[] = {-0.5F, 0, 0.2F, 0, -0.5F};
  static const float THICKNESS[] = {0.3F, 0.82F, 1, 0.82F, 0.3F};
  const float dx = row.knots[span + 1].x - row.knots[span].x;
  const float dy = row.knots[span + 1].y - row.knots[span].y;
  const float length = sqrtf(dx * dx + dy * dy);
  LepidaKnot knots[LEPIDA_COUNT(ALONG)];
  for (size_t i = 0; i < LEPIDA_COUNT(ALONG); i++) {
    const LepidaKnot knot = lepida_spline_at(row, false, span + ALONG[i]);
    const float bend = BEND[i] * knot.radius / length;
    knots[i] = (LepidaKnot){knot.x - dy * bend, knot.y + dx * bend, knot.radius * THICKNESS[i]};
  }
  paint_stroke(painter, marking, (LepidaSpline){knots, LEPIDA_COUNT(knots)});
}

static void paint_spline(LepidaPainter *painter, const LepidaMarking *marking,
                         LepidaSpline spline) {
  switch (marking->kind) {
  case LEPIDA_MARKING_FILL:
    lepida_sdf2d_set_outline(&painter->shape, spline);
    fill_marking(painter, marking, spline.knots[0].x, spline.knots[0].y);
    break;
  case LEPIDA_MARKING_STROKE:
    paint_stroke(painter, marking, spline);
    break;
  case LEPIDA_MARKING_DOTS:
    for (int i = 0; i < spline.count; i++) {
      const LepidaKnot knot = spline.knots[i];
      paint_dot(painter, marking, (LepidaEllipse){knot.x, knot.y, knot.radius, knot.radius, 0});
    }
    break;
  case LEPIDA_MARKING_DOT_PAIRS:
    for (int span = 0; span < lepida_spline_spans(spline, false); span++) {
      paint_row_dot(painter, marking, dot_in_row(spline, span + 0.29F));
      paint_row_dot(painter, marking, dot_in_row(spline, span + 0.71F));
    }
    break;
  case LEPIDA_MARKING_CRESCENTS:
    for (int span = 0; span < lepida_spline_spans(spline, false); span++) {
      paint_crescent(painter, marking, spline, span);
    }
    break;
  }
}

void lepida_paint_markings(LepidaPainter *painter, LepidaMarkings markings) {
  for (int m = 0; m < markings.count; m++) {
    const LepidaMarking *marking = &markings.items[m];
    for (int i = 0; i < marking->splines.count; i++) {
      paint_spline(painter, marking, marking->splines.items[i]);
    }
  }
}

void lepida_paint_wing(LepidaPainter *painter, const LepidaWing *wing) {
  const bool is_clipped = !is_mosaic(painter);
  LepidaPaint ground = wing->ground;
  ground.inset = is_clipped ? 0 : -BLEED;
  fill(painter, &painter->wing, ground);
  painter->clip = is_clipped ? &painter->wing : NULL;

  lepida_sdf2d_set_outline(&painter->cells, wing->cell_area);
  lepida_sdf2d_set_strokes(&painter->shape, wing->veins, 1, wing->vein_widening);
  lepida_sdf2d_subtract(&painter->cells, &painter->shape, wing->rounding);
  for (int i = 0; i < wing->cell_fills.count; i++) {
    fill(painter, &painter->cells, wing->cell_fills.items[i]);
  }

  lepida_paint_markings(painter, wing->markings);
  painter->clip = NULL;
}

bool lepida_painter_init(LepidaPainter *painter, LepidaVariant variant, int size, bool is_color,
                         LepidaError *error) {
  *painter = (LepidaPainter){.variant = variant};
  return lepida_canvas_init(&painter->canvas, size, is_color, error) &&
         lepida_sdf2d_init(&painter->wing, painter->canvas.grid, variant.warp, error) &&
         lepida_sdf2d_init(&painter->cells, painter->canvas.grid, variant.warp, error) &&
         lepida_sdf2d_init(&painter->shape, painter->canvas.grid, variant.warp, error);
}

void lepida_painter_free(LepidaPainter *painter) {
  lepida_free(painter->shape.distances);
  lepida_free(painter->cells.distances);
  lepida_free(painter->wing.distances);
  lepida_free(painter->mosaic.edge_noise);
  lepida_release(painter->canvas.half);
}
