#include "assets/butterfly/sdf2d.h"

static void clear(LepidaSdf2d *sdf) {
  const LepidaPixelRect bounds = sdf->bounds;
  for (int row = bounds.top; row < bounds.bottom; row++) {
    for (int column = bounds.left; column < bounds.right; column++) {
      sdf->distances[lepida_pixel_index(sdf->grid, column, row)] = LEPIDA_SDF2D_RANGE;
    }
  }
  sdf->bounds = (LepidaPixelRect){.left = sdf->grid.width, .top = sdf->grid.height};
}

bool lepida_sdf2d_init(LepidaSdf2d *sdf, LepidaPixelGrid grid, LepidaWarp warp,
                       LepidaError *error) {
  *sdf = (LepidaSdf2d){
      .grid = grid,
      .warp = warp,
      .segments_per_span = 10,
      .bounds = {.right = grid.width, .bottom = grid.height},
      .distances = lepida_allocate((size_t)grid.width * (size_t)grid.height, sizeof(float), error),
  };
  if (sdf->distances) {
    clear(sdf);
  }
  return sdf->distances != NULL;
}

// Returns the first of `count` pixels whose centre is at least `offset` past that of pixel 0.
static int first_pixel(float offset, float spacing, int count) {
  const int pixel = (int)ceilf(offset / spacing);
  return LEPIDA_CLAMP(pixel, 0, count);
}

// Returns the pixels within range of a segment, and expands the field's bounds to include them.
static LepidaPixelRect expand_bounds(LepidaSdf2d *sdf, LepidaKnot a, LepidaKnot b) {
  const LepidaPixelGrid grid = sdf->grid;
  const float margin = fmaxf(a.radius, b.radius) + LEPIDA_SDF2D_RANGE;
  const LepidaPixelRect rect = {
      .left = first_pixel(fminf(a.x, b.x) - margin - grid.x, grid.spacing, grid.width),
      .top = first_pixel(fminf(a.y, b.y) - margin - grid.y, grid.spacing, grid.height),
      .right = first_pixel(fmaxf(a.x, b.x) + margin - grid.x, grid.spacing, grid.width),
      .bottom = first_pixel(fmaxf(a.y, b.y) + margin - grid.y, grid.spacing, grid.height),
  };
  sdf->bounds = (LepidaPixelRect){
      .left = LEPIDA_MIN(sdf->bounds.left, rect.left),
      .top = LEPIDA_MIN(sdf->bounds.top, rect.top),
      .right = LEPIDA_MAX(sdf->bounds.right, rect.right),
      .bottom = LEPIDA_MAX(sdf->bounds.bottom, rect.bottom),
  };
  return rect;
}

static void add_segment(LepidaSdf2d *sdf, LepidaKnot a, LepidaKnot b) {
  const LepidaPixelGrid grid = sdf->grid;
  const LepidaPixelRect rect = expand_bounds(sdf, a, b);
  const LepidaKnot step = {b.x - a.x, b.y - a.y, b.radius - a.radius};
  const float inverse_square = 1 / fmaxf(step.x * step.x + step.y * step.y, 1e-6F);
  for (int row = rect.top; row < rect.bottom; row++) {
    float *distances = &sdf->distances[lepida_pixel_index(grid, 0, row)];
    const float y = grid.y + row * grid.spacing - a.y;
    for (int column = rect.left; column < rect.right; column++) {
      const float x = grid.x + column * grid.spacing - a.x;
      const float t = LEPIDA_CLAMP((x * step.x + y * step.y) * inverse_square, 0, 1);
      const float dx = x - t * step.x;
      const float dy = y - t * step.y;
      const float distance = sqrtf(dx * dx + dy * dy) - (a.radius + t * step.radius);
      distances[column] = LEPIDA_MIN(distances[column], distance);
    }
  }
}

// Even-odd fill rule: after each edge negates the pixels to its right, only the inside is negative.
static void negate_right_of(LepidaSdf2d *sdf, LepidaKnot a, LepidaKnot b) {
  const LepidaPixelGrid grid = sdf->grid;
  const int top = first_pixel(fminf(a.y, b.y) - grid.y, grid.spacing, grid.height);
  const int bottom = first_pixel(fmaxf(a.y, b.y) - grid.y, grid.spacing, grid.height);
  for (int row = top; row < bottom; row++) {
    float *distances = &sdf->distances[lepida_pixel_index(grid, 0, row)];
    const float t = (grid.y + row * grid.spacing - a.y) / (b.y - a.y);
    const float x = a.x + (b.x - a.x) * LEPIDA_CLAMP(t, 0, 1);
    const int left = first_pixel(x - grid.x, grid.spacing, grid.width);
    for (int column = left; column < sdf->bounds.right; column++) {
      distances[column] = -distances[column];
    }
  }
}

typedef void SegmentVisitor(LepidaSdf2d *sdf, LepidaKnot a, LepidaKnot b);

typedef struct Path {
  LepidaSpline spline;
  bool closed;
  float scale, widening; // of the radius
} Path;

static LepidaKnot path_at(const LepidaSdf2d *sdf, Path path, float t) {
  LepidaKnot knot = lepida_warp_knot(&sdf->warp, lepida_spline_at(path.spline, path.closed, t));
  knot.radius = knot.radius * path.scale + path.widening;
  return knot;
}

static void for_each_segment(LepidaSdf2d *sdf, Path path, SegmentVisitor *visit) {
  LepidaKnot from = path_at(sdf, path, 0);
  for (int i = 1; i <= lepida_spline_spans(path.spline, path.closed) * sdf->segments_per_span;
       i++) {
    const LepidaKnot to = path_at(sdf, path, (float)i / sdf->segments_per_span);
    visit(sdf, from, to);
    from = to;
  }
}

void lepida_sdf2d_set_outline(LepidaSdf2d *sdf, LepidaSpline spline) {
  clear(sdf);
  for_each_segment(sdf, (Path){spline, .closed = true}, add_segment);
  for_each_segment(sdf, (Path){spline, .closed = true}, negate_right_of);
}

void lepida_sdf2d_set_strokes(LepidaSdf2d *sdf, LepidaSplines splines, float scale,
                              float widening) {
  clear(sdf);
  for (int i = 0; i < splines.count; i++) {
    for_each_segment(sdf, (Path){splines.items[i], false, scale, widening}, add_segment);
  }
}

// The implicit function divided by the length of its gradient: exact at the edge and for circles.
static float ellipse_distance(LepidaEllipse ellipse, float along, float across) {
  const float u = along / ellipse.along;
  const float v = across / ellipse.across;
  const float level = hypotf(u, v);
  const float slope = hypotf(u / ellipse.along, v / ellipse.across);
  return slope > 0 ? level * (level - 1) / slope : -fminf(ellipse.along, ellipse.across);
}

void lepida_sdf2d_set_ellipse(LepidaSdf2d *sdf, LepidaEllipse ellipse) {
  clear(sdf);
  const LepidaPixelGrid grid = sdf->grid;
  const LepidaKnot unwarped = {ellipse.x, ellipse.y, fmaxf(ellipse.along, ellipse.across)};
  const LepidaKnot circle = lepida_warp_knot(&sdf->warp, unwarped);
  const LepidaPixelRect rect = expand_bounds(sdf, circle, circle);
  const float cosine = lepida_cosine(ellipse.degrees / 360);
  const float sine = lepida_sine(ellipse.degrees / 360);
  for (int row = rect.top; row < rect.bottom; row++) {
    const float y = grid.y + row * grid.spacing - circle.y;
    for (int column = rect.left; column < rect.right; column++) {
      const float x = grid.x + column * grid.spacing - circle.x;
      const float d = ellipse_distance(ellipse, x * cosine + y * sine, y * cosine - x * sine);
      sdf->distances[lepida_pixel_index(grid, column, row)] = LEPIDA_MIN(d, LEPIDA_SDF2D_RANGE);
    }
  }
}

// Quadratic smooth maximum, which blends where `a` and `b` are within `width` of each other.
static float smooth_max(float a, float b, float width) {
  const float overlap = LEPIDA_MAX(width - fabsf(a - b), 0);
  return LEPIDA_MAX(a, b) + overlap * overlap / (4 * width);
}

void lepida_sdf2d_subtract(LepidaSdf2d *sdf, const LepidaSdf2d *other, float rounding) {
  const LepidaPixelRect bounds = other->bounds;
  for (int row = bounds.top; row < bounds.bottom; row++) {
    for (int column = bounds.left; column < bounds.right; column++) {
      const size_t i = lepida_pixel_index(sdf->grid, column, row);
      // The rounding fades with distance, or the edge of the other field's bounds would show.
      const float falloff = 1 - LEPIDA_MAX(other->distances[i], 0) / LEPIDA_SDF2D_RANGE;
      if (falloff > 0) {
        const float cut = smooth_max(sdf->distances[i], -other->distances[i], rounding * falloff);
        sdf->distances[i] = LEPIDA_MIN(cut, LEPIDA_SDF2D_RANGE);
      }
    }
  }
}
