#include "assets/butterfly/stencil.h"

#include "base/kernel_math.h"

enum { SEGMENTS_PER_SPAN = 10 };

static const float REACH = LEPIDA_STENCIL_REACH;

static void clear(LepidaStencil *stencil) {
  const LepidaGrid grid = stencil->grid;
  const LepidaRegion region = stencil->region;
  for (int row = region.top; row < region.bottom; row++) {
    for (int column = region.left; column < region.right; column++) {
      stencil->distances[lepida_grid_index(grid, column, row)] = REACH;
    }
  }
  stencil->region = (LepidaRegion){.left = grid.width, .top = grid.height};
}

bool lepida_stencil_init(LepidaStencil *stencil, LepidaGrid grid, LepidaWarp warp,
                         LepidaError *error) {
  *stencil = (LepidaStencil){
      .grid = grid,
      .warp = warp,
      .region = {.right = grid.width, .bottom = grid.height},
      .distances = lepida_allocate((size_t)grid.width * (size_t)grid.height, sizeof(float), error),
  };
  if (!stencil->distances) {
    return false;
  }
  clear(stencil);
  return true;
}

void lepida_stencil_free(LepidaStencil *stencil) {
  lepida_free(stencil->distances);
  stencil->distances = NULL;
}

// The first of `count` pixels whose centre is at least `offset` past that of pixel 0.
static int pixel_from(float offset, float pitch, int count) {
  const int pixel = (int)ceilf(offset / pitch);
  return LEPIDA_CLAMP(pixel, 0, count);
}

// Returns the pixels within reach of a segment, and grows the stencil's region to hold them.
static LepidaRegion claim(LepidaStencil *stencil, LepidaKnot a, LepidaKnot b) {
  const LepidaGrid grid = stencil->grid;
  const float margin = fmaxf(a.radius, b.radius) + REACH;
  const LepidaRegion near = {
      .left = pixel_from(fminf(a.x, b.x) - margin - grid.x, grid.pitch, grid.width),
      .top = pixel_from(fminf(a.y, b.y) - margin - grid.y, grid.pitch, grid.height),
      .right = pixel_from(fmaxf(a.x, b.x) + margin - grid.x, grid.pitch, grid.width),
      .bottom = pixel_from(fmaxf(a.y, b.y) + margin - grid.y, grid.pitch, grid.height),
  };
  stencil->region = (LepidaRegion){
      .left = LEPIDA_MIN(stencil->region.left, near.left),
      .top = LEPIDA_MIN(stencil->region.top, near.top),
      .right = LEPIDA_MAX(stencil->region.right, near.right),
      .bottom = LEPIDA_MAX(stencil->region.bottom, near.bottom),
  };
  return near;
}

static void add_segment(LepidaStencil *stencil, LepidaKnot a, LepidaKnot b) {
  const LepidaGrid grid = stencil->grid;
  const LepidaRegion near = claim(stencil, a, b);
  const LepidaKnot step = {b.x - a.x, b.y - a.y, b.radius - a.radius};
  const float inverse_square = 1 / fmaxf(step.x * step.x + step.y * step.y, 1e-6F);
  for (int row = near.top; row < near.bottom; row++) {
    float *distances = &stencil->distances[lepida_grid_index(grid, 0, row)];
    const float y = grid.y + row * grid.pitch - a.y;
    for (int column = near.left; column < near.right; column++) {
      const float x = grid.x + column * grid.pitch - a.x;
      const float t = LEPIDA_CLAMP((x * step.x + y * step.y) * inverse_square, 0, 1);
      const float dx = x - t * step.x;
      const float dy = y - t * step.y;
      const float distance = sqrtf(dx * dx + dy * dy) - (a.radius + t * step.radius);
      distances[column] = LEPIDA_MIN(distances[column], distance);
    }
  }
}

// The even-odd rule: once every edge has negated all to its right, only the inside is negative.
static void negate_right_of(LepidaStencil *stencil, LepidaKnot a, LepidaKnot b) {
  const LepidaGrid grid = stencil->grid;
  const int top = pixel_from(fminf(a.y, b.y) - grid.y, grid.pitch, grid.height);
  const int bottom = pixel_from(fmaxf(a.y, b.y) - grid.y, grid.pitch, grid.height);
  for (int row = top; row < bottom; row++) {
    float *distances = &stencil->distances[lepida_grid_index(grid, 0, row)];
    const float t = (grid.y + row * grid.pitch - a.y) / (b.y - a.y);
    const float x = a.x + (b.x - a.x) * LEPIDA_CLAMP(t, 0, 1);
    const int left = pixel_from(x - grid.x, grid.pitch, grid.width);
    for (int column = left; column < stencil->region.right; column++) {
      distances[column] = -distances[column];
    }
  }
}

typedef void SegmentVisitor(LepidaStencil *stencil, LepidaKnot a, LepidaKnot b);

static void walk(LepidaStencil *stencil, LepidaSpline spline, bool closed, SegmentVisitor *visit) {
  LepidaKnot from = lepida_warp_knot(&stencil->warp, spline.knots[0]);
  for (int i = 1; i <= lepida_spline_spans(spline, closed) * SEGMENTS_PER_SPAN; i++) {
    const LepidaKnot drawn = lepida_spline_at(spline, closed, (float)i / SEGMENTS_PER_SPAN);
    const LepidaKnot to = lepida_warp_knot(&stencil->warp, drawn);
    visit(stencil, from, to);
    from = to;
  }
}

void lepida_stencil_outline(LepidaStencil *stencil, LepidaSpline spline) {
  clear(stencil);
  walk(stencil, spline, true, add_segment);
  walk(stencil, spline, true, negate_right_of);
}

void lepida_stencil_strokes(LepidaStencil *stencil, LepidaSplines splines) {
  clear(stencil);
  for (int i = 0; i < splines.count; i++) {
    walk(stencil, splines.items[i], false, add_segment);
  }
}

// The implicit function over the length of its gradient: exact at the edge and for circles.
static float ellipse_distance(LepidaEllipse ellipse, float along, float across) {
  const float u = along / ellipse.along;
  const float v = across / ellipse.across;
  const float level = hypotf(u, v);
  const float slope = hypotf(u / ellipse.along, v / ellipse.across);
  return slope > 0 ? level * (level - 1) / slope : -fminf(ellipse.along, ellipse.across);
}

void lepida_stencil_ellipse(LepidaStencil *stencil, LepidaEllipse ellipse) {
  clear(stencil);
  const LepidaGrid grid = stencil->grid;
  const LepidaKnot drawn = {ellipse.x, ellipse.y, fmaxf(ellipse.along, ellipse.across)};
  const LepidaKnot circle = lepida_warp_knot(&stencil->warp, drawn);
  const LepidaRegion near = claim(stencil, circle, circle);
  const float cosine = lepida_cosine(ellipse.degrees / 360);
  const float sine = lepida_sine(ellipse.degrees / 360);
  for (int row = near.top; row < near.bottom; row++) {
    const float y = grid.y + row * grid.pitch - circle.y;
    for (int column = near.left; column < near.right; column++) {
      const float x = grid.x + column * grid.pitch - circle.x;
      const float distance =
          ellipse_distance(ellipse, x * cosine + y * sine, y * cosine - x * sine);
      stencil->distances[lepida_grid_index(grid, column, row)] = LEPIDA_MIN(distance, REACH);
    }
  }
}

// The greater of the two, with a parabola across the crease where they are within `width`.
static float smooth_max(float a, float b, float width) {
  const float overlap = LEPIDA_MAX(width - fabsf(a - b), 0);
  return LEPIDA_MAX(a, b) + overlap * overlap / (4 * width);
}

void lepida_stencil_cut(LepidaStencil *stencil, const LepidaStencil *cutter, float rounding) {
  const LepidaRegion region = cutter->region;
  for (int row = region.top; row < region.bottom; row++) {
    for (int column = region.left; column < region.right; column++) {
      const size_t i = lepida_grid_index(stencil->grid, column, row);
      // Fading out with distance hides the edge of the cutter's region.
      const float nearness = 1 - LEPIDA_MAX(cutter->distances[i], 0) / REACH;
      if (nearness > 0) {
        const float cut =
            smooth_max(stencil->distances[i], -cutter->distances[i], rounding * nearness);
        stencil->distances[i] = LEPIDA_MIN(cut, REACH);
      }
    }
  }
}
