#include "assets/butterfly/spline.h"

#include "base/kernel_math.h"

static LepidaKnot knot_at(LepidaSpline spline, bool closed, int index) {
  const int wrapped = (index + spline.count) % spline.count;
  return spline.knots[closed ? wrapped : LEPIDA_CLAMP(index, 0, spline.count - 1)];
}

// From `b` to `c`, leaving parallel to `c - a` and arriving parallel to `d - b`.
static float cubic(float a, float b, float c, float d, float t) {
  return b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

LepidaKnot lepida_spline_at(LepidaSpline spline, bool closed, float t) {
  const int span = (int)t;
  const float along = t - (float)span;
  const LepidaKnot a = knot_at(spline, closed, span - 1);
  const LepidaKnot b = knot_at(spline, closed, span);
  const LepidaKnot c = knot_at(spline, closed, span + 1);
  const LepidaKnot d = knot_at(spline, closed, span + 2);
  return (LepidaKnot){
      .x = cubic(a.x, b.x, c.x, d.x, along),
      .y = cubic(a.y, b.y, c.y, d.y, along),
      .radius = cubic(a.radius, b.radius, c.radius, d.radius, along),
  };
}
