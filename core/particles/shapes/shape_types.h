// The types that the shape samplers share.
#pragma once

#include "properties/record.h"

typedef enum LepidaShapeKind {
  LEPIDA_SHAPE_POINT,
  LEPIDA_SHAPE_LINE,
  LEPIDA_SHAPE_BOX,
  LEPIDA_SHAPE_SPHERE,
  LEPIDA_SHAPE_HEMISPHERE,
  LEPIDA_SHAPE_TORUS,
  LEPIDA_SHAPE_CIRCLE,
  LEPIDA_SHAPE_CONE,
  LEPIDA_SHAPE_MESH,
  LEPIDA_SHAPE_IMAGE,
} LepidaShapeKind;

// A shape's options, evaluated at one time. Fields that its kind lacks are 0.
typedef struct LepidaShape {
  const LepidaRecord *record;
  LepidaShapeKind kind;
  double time;

  mat4s frame;      // from shape space to emitter space, or to world space
  bool has_frame;   // false if `frame` is the identity
  bool may_move;    // `frame` must be evaluated at each spawn time
  bool is_in_world; // it follows a node, so its samples are in world space

  int direction;
  double spread; // in turns
  float jitter;

  vec3s size; // a radius or a line's length fills all three
  float tube_radius, angle, length;
  int emit_from;
  double hollow; // the inner limit of the volume, as a fraction of the outer

  int order;
  double arc; // in turns
  const LepidaValue *sweep_speed;
  double sweep_offset; // added to the sweep's phase, after edits of its speed
  LepidaTicks loop;    // the scene's loop length, or 0

  bool uses_colors;
} LepidaShape;

// The particle that a shape is sampled for.
typedef struct LepidaShapeQuery {
  LepidaKey key;
  double time;         // the spawn time, in scene seconds
  size_t index, count; // within its burst or batch
  uint64_t rank; // an index into a low-discrepancy sequence, for an image or a mesh; 0 is random
} LepidaShapeQuery;

typedef struct LepidaShapeSample {
  vec3s position, direction; // the direction is a unit vector
  vec4s color;               // multiplies the particle's colour
} LepidaShapeSample;
