// Where in an emitter's space particles are born, and which way they set off.
#pragma once

#include "properties/record.h"

// The point comes first. Ends with NULL.
extern const LepidaSchema *const lepida_shape_schemas[];
extern const LepidaSchema lepida_point_shape_schema;

// A shape at one moment.
typedef struct LepidaShape {
  enum { LEPIDA_SHAPE_POINT, LEPIDA_SHAPE_SPHERE, LEPIDA_SHAPE_BOX, LEPIDA_SHAPE_CONE } kind;
  int direction;
  vec3s size; // a radius fills all three
  float angle;
} LepidaShape;

LepidaShape lepida_shape_at(const LepidaRecord *shape, double time);

// Picks a place, evenly over the shape, and a unit direction.
void lepida_shape_sample(const LepidaShape *shape, LepidaKey key, vec3s *position,
                         vec3s *direction);
