// Smooth curves through knots: Catmull and Rom, "A Class of Local Interpolating Splines", 1974.
#pragma once

#include "base/memory.h"

typedef struct LepidaKnot {
  float x, y;
  float radius; // of the brush as it passes; an outline has no use for it
} LepidaKnot;

// Two knots or more. The curve overshoots where one span is several times as long as the next.
typedef struct LepidaCurve {
  const LepidaKnot *knots;
  int count;
} LepidaCurve;

typedef struct LepidaCurves {
  const LepidaCurve *items;
  int count;
} LepidaCurves;

// Initialises a struct of a pointer and a count, such as a curve, from the items themselves.
#define LEPIDA_LIST(Type, ...)                                                                     \
  { (const Type[]){__VA_ARGS__}, LEPIDA_COUNT(((const Type[]){__VA_ARGS__})) }
#define LEPIDA_CURVE(...) LEPIDA_LIST(LepidaKnot, __VA_ARGS__)
#define LEPIDA_CURVES(...) LEPIDA_LIST(LepidaCurve, __VA_ARGS__)

static inline int lepida_curve_spans(LepidaCurve curve, bool closed) {
  return closed ? curve.count : curve.count - 1;
}

// `t` runs from 0 to the number of spans, and is whole at the knots.
LepidaKnot lepida_curve_at(LepidaCurve curve, bool closed, float t);
