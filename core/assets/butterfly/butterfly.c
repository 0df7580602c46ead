#include "assets/butterfly/butterfly.h"

#include "assets/butterfly/species.h"
#include "base/kernel_math.h"

enum { SMALLEST_SIZE = 16, LARGEST_SIZE = 4096 };

typedef struct Painter {
  LepidaCanvas canvas;
  LepidaStencil wing, cells, figure;
} Painter;

static void paint_dot(Painter *painter, const LepidaStencil *clip, LepidaEllipse dot,
                      LepidaPaint paint) {
  lepida_stencil_ellipse(&painter->figure, dot);
  lepida_canvas_fill(&painter->canvas, &painter->figure, clip, paint);
}

// A dot at `t`, drawn out a little along its row.
static LepidaEllipse dot_in_row(LepidaSpline row, float t) {
  const LepidaKnot at = lepida_spline_at(row, false, t);
  const LepidaKnot ahead = lepida_spline_at(row, false, t + 0.01F);
  const float degrees = atan2f(ahead.y - at.y, ahead.x - at.x) * (360 / LEPIDA_TAU);
  return (LepidaEllipse){at.x, at.y, at.radius * 1.25F, at.radius, degrees};
}

static void paint_figure(Painter *painter, const LepidaStencil *clip, LepidaFigure figure,
                         LepidaSpline spline, LepidaPaint paint) {
  switch (figure) {
  case LEPIDA_FIGURE_OUTLINE:
    lepida_stencil_outline(&painter->figure, spline);
    lepida_canvas_fill(&painter->canvas, &painter->figure, clip, paint);
    break;
  case LEPIDA_FIGURE_STROKE:
    lepida_stencil_strokes(&painter->figure, (LepidaSplines){&spline, 1});
    lepida_canvas_fill(&painter->canvas, &painter->figure, clip, paint);
    break;
  case LEPIDA_FIGURE_DOTS:
    for (int i = 0; i < spline.count; i++) {
      const LepidaKnot at = spline.knots[i];
      paint_dot(painter, clip, (LepidaEllipse){at.x, at.y, at.radius, at.radius, 0}, paint);
    }
    break;
  case LEPIDA_FIGURE_DOT_PAIRS:
    for (int span = 0; span < lepida_spline_spans(spline, false); span++) {
      paint_dot(painter, clip, dot_in_row(spline, span + 0.29F), paint);
      paint_dot(painter, clip, dot_in_row(spline, span + 0.71F), paint);
    }
    break;
  }
}

static void paint_markings(Painter *painter, const LepidaStencil *clip, LepidaMarkings markings) {
  for (int m = 0; m < markings.count; m++) {
    const LepidaMarking *marking = &markings.items[m];
    for (int i = 0; i < marking->splines.count; i++) {
      paint_figure(painter, clip, marking->figure, marking->splines.items[i], marking->paint);
    }
  }
}

static void paint_wing(Painter *painter, const LepidaWing *wing) {
  lepida_stencil_outline(&painter->wing, wing->outline);
  lepida_canvas_fill(&painter->canvas, &painter->wing, NULL, wing->ground);

  lepida_stencil_outline(&painter->cells, wing->field);
  lepida_stencil_strokes(&painter->figure, wing->veins);
  lepida_stencil_cut(&painter->cells, &painter->figure, wing->rounding);
  for (int i = 0; i < wing->coats.count; i++) {
    lepida_canvas_fill(&painter->canvas, &painter->cells, &painter->wing, wing->coats.items[i]);
  }

  paint_markings(painter, &painter->wing, wing->markings);
}

static LepidaTexture *paint_species(const LepidaSpecies *species, int size, LepidaError *error) {
  Painter painter = {0};
  LepidaTexture *texture = NULL;
  if (lepida_canvas_init(&painter.canvas, size, error) &&
      lepida_stencil_init(&painter.wing, painter.canvas.grid, error) &&
      lepida_stencil_init(&painter.cells, painter.canvas.grid, error) &&
      lepida_stencil_init(&painter.figure, painter.canvas.grid, error)) {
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

LepidaTexture *lepida_butterfly_paint(int size, LepidaError *error) {
  if (size < SMALLEST_SIZE || size > LARGEST_SIZE) {
    lepida_error_set(error, "a butterfly is %d to %d pixels a side, not %d", SMALLEST_SIZE,
                     LARGEST_SIZE, size);
    return NULL;
  }
  return paint_species(&lepida_monarch, size, error);
}
