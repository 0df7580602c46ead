#include "assets/butterfly/butterfly.h"

#include "assets/butterfly/individual.h"
#include "base/kernel_math.h"

enum { SMALLEST_SIZE = 16, LARGEST_SIZE = 4096 };

const char *const lepida_butterfly_species_names[] = {"monarch", "blue_morpho", "swallowtail",
                                                      "cabbage_white", NULL};
static const LepidaSpecies *const SPECIES[] = {&lepida_monarch, &lepida_blue_morpho,
                                               &lepida_swallowtail, &lepida_cabbage_white};
_Static_assert(LEPIDA_COUNT(SPECIES) + 1 == LEPIDA_COUNT(lepida_butterfly_species_names),
               "every species has a name");

typedef struct Painter {
  LepidaIndividual individual;
  LepidaCanvas canvas;
  LepidaStencil wing, cells, figure;
} Painter;

static void fill(Painter *painter, const LepidaStencil *shape, const LepidaStencil *clip,
                 LepidaPaint paint) {
  lepida_canvas_fill(&painter->canvas, shape, clip,
                     lepida_individual_paint(&painter->individual, paint));
}

// Figures that start at one place grow and shrink together, which keeps an eye spot's rings.
static void fill_figure(Painter *painter, const LepidaStencil *clip, const LepidaMarking *marking,
                        LepidaKnot start) {
  LepidaPaint paint = marking->paint;
  paint.inset -= marking->leeway * lepida_individual_spot(&painter->individual, start.x, start.y);
  fill(painter, &painter->figure, clip, paint);
}

static void paint_dot(Painter *painter, const LepidaStencil *clip, const LepidaMarking *marking,
                      LepidaEllipse dot) {
  lepida_stencil_ellipse(&painter->figure, dot);
  fill_figure(painter, clip, marking, (LepidaKnot){dot.x, dot.y, 0});
}

static void paint_stroke(Painter *painter, const LepidaStencil *clip, const LepidaMarking *marking,
                         LepidaSpline stroke) {
  lepida_stencil_strokes(&painter->figure, (LepidaSplines){&stroke, 1});
  fill_figure(painter, clip, marking, stroke.knots[0]);
}

// A dot at `t`, drawn out a little along its row.
static LepidaEllipse dot_in_row(LepidaSpline row, float t) {
  const LepidaKnot at = lepida_spline_at(row, false, t);
  const LepidaKnot ahead = lepida_spline_at(row, false, t + 0.01F);
  const float degrees = atan2f(ahead.y - at.y, ahead.x - at.x) * (360 / LEPIDA_TAU);
  return (LepidaEllipse){at.x, at.y, at.radius * 1.25F, at.radius, degrees};
}

static void paint_crescent(Painter *painter, const LepidaStencil *clip,
                           const LepidaMarking *marking, LepidaSpline row, int span) {
  static const struct {
    float t, bow, girth;
  } SHAPE[] = {{0.17F, -0.5F, 0.3F},
               {0.32F, 0, 0.82F},
               {0.5F, 0.2F, 1},
               {0.68F, 0, 0.82F},
               {0.83F, -0.5F, 0.3F}};
  const float dx = row.knots[span + 1].x - row.knots[span].x;
  const float dy = row.knots[span + 1].y - row.knots[span].y;
  const float length = sqrtf(dx * dx + dy * dy);
  LepidaKnot knots[LEPIDA_COUNT(SHAPE)];
  for (size_t i = 0; i < LEPIDA_COUNT(SHAPE); i++) {
    const LepidaKnot at = lepida_spline_at(row, false, span + SHAPE[i].t);
    const float bow = SHAPE[i].bow * at.radius / length;
    knots[i] = (LepidaKnot){at.x - dy * bow, at.y + dx * bow, at.radius * SHAPE[i].girth};
  }
  paint_stroke(painter, clip, marking, (LepidaSpline){knots, LEPIDA_COUNT(knots)});
}

static void paint_figure(Painter *painter, const LepidaStencil *clip, const LepidaMarking *marking,
                         LepidaSpline spline) {
  switch (marking->figure) {
  case LEPIDA_FIGURE_OUTLINE:
    lepida_stencil_outline(&painter->figure, spline);
    fill_figure(painter, clip, marking, spline.knots[0]);
    break;
  case LEPIDA_FIGURE_STROKE:
    paint_stroke(painter, clip, marking, spline);
    break;
  case LEPIDA_FIGURE_DOTS:
    for (int i = 0; i < spline.count; i++) {
      const LepidaKnot at = spline.knots[i];
      paint_dot(painter, clip, marking, (LepidaEllipse){at.x, at.y, at.radius, at.radius, 0});
    }
    break;
  case LEPIDA_FIGURE_DOT_PAIRS:
    for (int span = 0; span < lepida_spline_spans(spline, false); span++) {
      paint_dot(painter, clip, marking, dot_in_row(spline, span + 0.29F));
      paint_dot(painter, clip, marking, dot_in_row(spline, span + 0.71F));
    }
    break;
  case LEPIDA_FIGURE_CRESCENTS:
    for (int span = 0; span < lepida_spline_spans(spline, false); span++) {
      paint_crescent(painter, clip, marking, spline, span);
    }
    break;
  }
}

static void paint_markings(Painter *painter, const LepidaStencil *clip, LepidaMarkings markings) {
  for (int m = 0; m < markings.count; m++) {
    const LepidaMarking *marking = &markings.items[m];
    for (int i = 0; i < marking->splines.count; i++) {
      paint_figure(painter, clip, marking, marking->splines.items[i]);
    }
  }
}

static void paint_wing(Painter *painter, const LepidaWing *wing) {
  lepida_stencil_outline(&painter->wing, wing->outline);
  fill(painter, &painter->wing, NULL, wing->ground);

  lepida_stencil_outline(&painter->cells, wing->field);
  lepida_stencil_strokes(&painter->figure, wing->veins);
  lepida_stencil_cut(&painter->cells, &painter->figure, wing->rounding);
  for (int i = 0; i < wing->coats.count; i++) {
    fill(painter, &painter->cells, &painter->wing, wing->coats.items[i]);
  }

  paint_markings(painter, &painter->wing, wing->markings);
}

static LepidaTexture *paint_species(const LepidaSpecies *species, int64_t seed, int size,
                                    LepidaError *error) {
  Painter painter = {.individual = lepida_individual_pick(species, seed)};
  const LepidaWarp warp = painter.individual.warp;
  LepidaTexture *texture = NULL;
  if (lepida_canvas_init(&painter.canvas, size, error) &&
      lepida_stencil_init(&painter.wing, painter.canvas.grid, warp, error) &&
      lepida_stencil_init(&painter.cells, painter.canvas.grid, warp, error) &&
      lepida_stencil_init(&painter.figure, painter.canvas.grid, warp, error)) {
    paint_wing(&painter, species->hindwing);
    paint_wing(&painter, species->forewing);
    paint_markings(&painter, NULL, *species->body);
    texture = lepida_canvas_mirrored(&painter.canvas, error);
  }
  lepida_stencil_free(&painter.figure);
  lepida_stencil_free(&painter.cells);
  lepida_stencil_free(&painter.wing);
  lepida_canvas_free(&painter.canvas);
  return texture;
}

LepidaTexture *lepida_butterfly_paint(LepidaButterfly butterfly, LepidaError *error) {
  const int size = butterfly.size;
  if (size < SMALLEST_SIZE || size > LARGEST_SIZE) {
    lepida_error_set(error, "a butterfly is %d to %d pixels a side, not %d", SMALLEST_SIZE,
                     LARGEST_SIZE, size);
    return NULL;
  }
  return paint_species(SPECIES[butterfly.species], butterfly.seed, size, error);
}
