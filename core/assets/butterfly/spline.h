// Smooth splines through knots: Catmull and Rom, "A Class of Local Interpolating Splines", 1974.
#pragma once

#include "base/memory.h"

typedef struct LepidaKnot {
  float x, y;
  float radius; // of the brush as it passes; an outline has no use for it
} LepidaKnot;

// Two knots or more. The spline overshoots where one span is several times as long as the next.
typedef struct LepidaSpline {
  const LepidaKnot *knots;
  int count;
} LepidaSpline;

typedef struct LepidaSplines {
  const LepidaSpline *items;
  int count;
} LepidaSplines;

// Initialises a struct of a pointer and a count, such as a spline, from the items themselves.
#define LEPIDA_LIST(Type, ...)                                                                     \
  { (const Type[]){__VA_ARGS__}, LEPIDA_COUNT(((const Type[]){__VA_ARGS__})) }
#define LEPIDA_SPLINE(...) LEPIDA_LIST(LepidaKnot, __VA_ARGS__)
#define LEPIDA_SPLINES(...) LEPIDA_LIST(LepidaSpline, __VA_ARGS__)

static inline int lepida_spline_spans(LepidaSpline spline, bool closed) {
  return closed ? spline.count : spline.count - 1;
}

// `t` runs from 0 to the number of spans, and is whole at the knots.
LepidaKnot lepida_spline_at(LepidaSpline spline, bool closed, float t);
