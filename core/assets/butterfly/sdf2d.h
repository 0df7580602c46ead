// A 2D signed distance field (SDF): the distance from each pixel to a shape's edge, negative
// inside. It gives anti-aliasing, feathering, clipping and rounded corners.
#pragma once

#include "assets/butterfly/spline.h"
#include "base/kernel_math.h"
#include "base/memory.h"

// The range of the field: distances are clamped to it, so only pixels near an edge need work.
#define LEPIDA_SDF2D_RANGE 40.0F

// `right` and `bottom` are exclusive.
typedef struct LepidaPixelRect {
  int left, top, right, bottom;
} LepidaPixelRect;

// Maps pixels to canvas coordinates, in which y points down.
typedef struct LepidaPixelGrid {
  int width, height;
  float x, y;    // the centre of the top left pixel
  float spacing; // canvas units per pixel
} LepidaPixelGrid;

// A smooth warp of canvas coordinates, which varies the shape of the wings. All zeros is the
// identity. The centre line never moves and x stays within 0 to 1000, so a wing keeps its root and
// its span. Each field is a fraction of the half width, much less than 1.
typedef struct LepidaWarp {
  float sweep;   // lowers the tips
  float arch;    // lowers the middle of the span
  float stretch; // makes the wings taller towards the tips
  float balance; // gives more of that height to the bottom
  float bulge;   // moves the middle of the span outwards
  float flare;   // adds to the bulge towards the bottom
} LepidaWarp;

static inline LepidaKnot lepida_warp_knot(const LepidaWarp *warp, LepidaKnot knot) {
  const float inward = 1 - knot.x / 1000;
  const float down = knot.y / 1000;
  const float taller = warp->stretch + warp->balance * down;
  return (LepidaKnot){
      .x = knot.x + knot.x * inward * (warp->bulge + warp->flare * down),
      .y = knot.y + knot.x * (warp->sweep + warp->arch * inward + taller * down),
      .radius = knot.radius,
  };
}

typedef struct LepidaSdf2d {
  LepidaPixelGrid grid;
  LepidaWarp warp;        // applied to every shape that is set
  LepidaPixelRect bounds; // every pixel outside it is at the maximum distance
  int segments_per_span;  // of the polyline that stands for a spline; starts at 10
  float *distances;
} LepidaSdf2d;

typedef struct LepidaEllipse {
  float x, y;
  float along, across; // the two radii
  float degrees;       // clockwise from +X to the radius `along`
} LepidaEllipse;

static inline size_t lepida_pixel_index(LepidaPixelGrid grid, int column, int row) {
  return (size_t)row * (size_t)grid.width + (size_t)column;
}

// A point between four pixels, for bilinear interpolation. Points off the grid move to its edge.
typedef struct LepidaPixelPoint {
  size_t index;      // of the top left one
  float right, down; // from 0 to 1
} LepidaPixelPoint;

static inline LepidaPixelPoint lepida_pixel_point(LepidaPixelGrid grid, float x, float y) {
  const float scale = 1 / grid.spacing;
  const float u = LEPIDA_CLAMP((x - grid.x) * scale, 0, grid.width - 1.001F);
  const float v = LEPIDA_CLAMP((y - grid.y) * scale, 0, grid.height - 1.001F);
  return (LepidaPixelPoint){lepida_pixel_index(grid, (int)u, (int)v), u - (int)u, v - (int)v};
}

// Interpolates an array that has a value for each pixel of a grid of that width.
static inline float lepida_pixel_sample(const float *values, int width, LepidaPixelPoint point) {
  const float *top = &values[point.index];
  const float upper = top[0] + (top[1] - top[0]) * point.right;
  const float lower = top[width] + (top[width + 1] - top[width]) * point.right;
  return upper + (lower - upper) * point.down;
}

static inline float lepida_sdf2d_at(const LepidaSdf2d *sdf, float x, float y) {
  return lepida_pixel_sample(sdf->distances, sdf->grid.width, lepida_pixel_point(sdf->grid, x, y));
}

// Makes an empty field. The caller frees `distances`, which is NULL after a failure.
bool lepida_sdf2d_init(LepidaSdf2d *sdf, LepidaPixelGrid grid, LepidaWarp warp, LepidaError *error);

// Each of these replaces the shape. A stroke has round caps, and its radius is that of its knots
// times `scale`, plus `widening`.
void lepida_sdf2d_set_outline(LepidaSdf2d *sdf, LepidaSpline spline);
void lepida_sdf2d_set_strokes(LepidaSdf2d *sdf, LepidaSplines splines, float scale, float widening);
void lepida_sdf2d_set_ellipse(LepidaSdf2d *sdf, LepidaEllipse ellipse);

// Smooth subtraction: removes `other` from the shape, and rounds the resulting corners.
// - Both use the same grid.
// - `rounding` is above 0 and at most LEPIDA_SDF2D_RANGE.
void lepida_sdf2d_subtract(LepidaSdf2d *sdf, const LepidaSdf2d *other, float rounding);
