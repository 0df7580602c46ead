#include "assets/butterfly/relief.h"

#include "base/geometry.h"

// The pleats are broad and smooth, so they are found on a coarse grid, from a few segments.
enum { PLEAT_SPACING = 10, SEGMENTS_PER_SPAN = 4 };

// The vector from the nearest vein to each point of the coarse grid, and then the slope there.
typedef struct Pleats {
  LepidaPixelGrid grid;
  float *x, *y;
} Pleats;

static void add_vein_segment(Pleats *pleats, LepidaKnot a, LepidaKnot b) {
  const LepidaPixelGrid grid = pleats->grid;
  const vec2s step = {{b.x - a.x, b.y - a.y}};
  const float inverse_square = 1 / fmaxf(glms_vec2_norm2(step), 1e-6F);
  for (int row = 0; row < grid.height; row++) {
    const float y = grid.y + row * grid.spacing - a.y;
    for (int column = 0; fabsf(y) < 200 && column < grid.width; column++) {
      const size_t i = lepida_pixel_index(grid, column, row);
      const float x = grid.x + column * grid.spacing - a.x;
      const float t = LEPIDA_CLAMP((x * step.x + y * step.y) * inverse_square, 0, 1);
      const float dx = x - t * step.x;
      const float dy = y - t * step.y;
      if (dx * dx + dy * dy < pleats->x[i] * pleats->x[i] + pleats->y[i] * pleats->y[i]) {
        pleats->x[i] = dx;
        pleats->y[i] = dy;
      }
    }
  }
}

// The membrane falls away from each vein, and meets that from the next in a shallow crease.
static void find_pleats(Pleats *pleats, const LepidaRelief *relief) {
  const size_t count = (size_t)pleats->grid.width * (size_t)pleats->grid.height;
  for (size_t i = 0; i < count; i++) {
    pleats->x[i] = 1000;
  }
  const LepidaWarp *warp = &relief->veins->warp;
  for (int v = 0; v < relief->splines.count; v++) {
    const LepidaSpline vein = relief->splines.items[v];
    LepidaKnot from = lepida_warp_knot(warp, vein.knots[0]);
    for (int i = 1; i <= lepida_spline_spans(vein, false) * SEGMENTS_PER_SPAN; i++) {
      const float t = (float)i / SEGMENTS_PER_SPAN;
      const LepidaKnot to = lepida_warp_knot(warp, lepida_spline_at(vein, false, t));
      add_vein_segment(pleats, from, to);
      from = to;
    }
  }
  for (size_t i = 0; i < count; i++) {
    const float distance = sqrtf(pleats->x[i] * pleats->x[i] + pleats->y[i] * pleats->y[i]);
    const float steepness = 0.17F * glm_clamp_zo(1.1F - distance / 62) / fmaxf(distance, 5);
    pleats->x[i] *= steepness;
    pleats->y[i] *= steepness;
  }
}

// Returns the downhill slope of a vein's tube. One that is finer than a pixel is wider and flatter.
static vec2s tube_slope(const LepidaSdf2d *veins, float x, float y, float distance) {
  const float step = veins->grid.spacing;
  const float radius = lepida_vein_radius(x, y);
  const float reach = 1.3F * radius + step;
  if (distance >= reach) {
    return (vec2s){{0, 0}};
  }
  const float t = distance / reach;
  const float steepness = 3.4F * t * (1 - t * t) * radius / reach / (2 * step);
  return (vec2s){{
      steepness * (lepida_sdf2d_at(veins, x + step, y) - lepida_sdf2d_at(veins, x - step, y)),
      steepness * (lepida_sdf2d_at(veins, x, y + step) - lepida_sdf2d_at(veins, x, y - step)),
  }};
}

// Returns the slope of the membrane's wrinkles, some along the grain and some across it.
static vec2s wrinkle_slope(LepidaGrain grain, float x, float y) {
  const LepidaGrainPoint point = lepida_grain_at(grain, x, y);
  const float along = 0.06F * lepida_grain_noise(point, 15, 46, 1);
  const float across = 0.06F * lepida_grain_noise(point, 170, 15, 2);
  return (vec2s){{along * point.dx - across * point.dy, along * point.dy + across * point.dx}};
}

static void paint_normal(const LepidaRelief *relief, const Pleats *pleats, LepidaCanvas *canvas,
                         int column, int row) {
  const size_t i = lepida_pixel_index(canvas->grid, column, row);
  const float x = canvas->grid.x + column * canvas->grid.spacing;
  const float y = canvas->grid.y + row * canvas->grid.spacing;
  const LepidaPixelPoint point = lepida_pixel_point(pleats->grid, x, y);
  const vec2s tube = tube_slope(relief->veins, x, y, relief->veins->distances[i]);
  const vec2s wrinkle = wrinkle_slope(relief->grain, x, y);
  const float right = lepida_pixel_sample(pleats->x, pleats->grid.width, point);
  const float down = lepida_pixel_sample(pleats->y, pleats->grid.width, point);
  const vec3s normal =
      glms_vec3_normalize((vec3s){{right + tube.x + wrinkle.x, -down - tube.y - wrinkle.y, 1}});
  uint8_t *pixel = &canvas->half->pixels[4 * i];
  for (int axis = 0; axis < 3; axis++) {
    pixel[axis] = (uint8_t)(128 + 127.49F * normal.raw[axis]);
  }
  pixel[3] = 255;
}

bool lepida_relief_paint(const LepidaRelief *relief, LepidaCanvas *canvas, LepidaError *error) {
  Pleats pleats = {.grid = {.width = 1000 / PLEAT_SPACING + 1,
                            .height = 2000 / PLEAT_SPACING + 1,
                            .y = -1000,
                            .spacing = PLEAT_SPACING}};
  const size_t count = (size_t)pleats.grid.width * (size_t)pleats.grid.height;
  pleats.x = lepida_allocate(2 * count, sizeof(float), error);
  if (!pleats.x) {
    return false;
  }
  pleats.y = pleats.x + count;
  find_pleats(&pleats, relief);
  const LepidaPixelRect bounds = relief->outline->bounds;
  for (int row = bounds.top; row < bounds.bottom; row++) {
    for (int column = bounds.left; column < bounds.right; column++) {
      const size_t i = lepida_pixel_index(canvas->grid, column, row);
      if (relief->outline->distances[i] < LEPIDA_SDF2D_RANGE) {
        paint_normal(relief, &pleats, canvas, column, row);
      }
    }
  }
  lepida_free(pleats.x);
  return true;
}
