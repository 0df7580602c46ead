// Where in an emitter's space particles are born, and which way they set off.
#pragma once

#include "nodes/clocks.h"

// The point comes first. Ends with NULL.
extern const LepidaSchema *const lepida_shape_schemas[];
extern const LepidaSchema lepida_point_shape_schema;

// A shape at one moment.
typedef struct LepidaShape {
  enum { LEPIDA_SHAPE_POINT, LEPIDA_SHAPE_SPHERE, LEPIDA_SHAPE_BOX, LEPIDA_SHAPE_CONE } kind;
  int direction;
  vec3s size; // a radius fills all three
  float angle;
  bool is_in_world; // it follows an object, so its spots are the world's and not the emitter's
} LepidaShape;

// A particle that needs a place.
typedef struct LepidaComer {
  LepidaKey key;
  double time;         // of its birth, in scene seconds
  size_t index, count; // among those that are born with it
} LepidaComer;

typedef struct LepidaSpot {
  vec3s position, direction; // the direction is a unit vector
  vec4s color;               // multiplies the particle's
} LepidaSpot;

// The shape borrows from the record, and lasts until that is next edited or prepared.
bool lepida_shape_prepare(LepidaRecord *record, double time, LepidaStage stage, LepidaShape *shape,
                          LepidaError *error);

// Picks a place, evenly over the shape. Any thread may call it.
LepidaSpot lepida_shape_sample(const LepidaShape *shape, LepidaComer comer);
