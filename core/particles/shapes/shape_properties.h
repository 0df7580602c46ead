// The property indices and schemas of the emitter shapes.
#pragma once

#include "nodes/surface.h"
#include "particles/shapes/image.h"

// Every shape has these.
enum {
  LEPIDA_SHAPE_POSITION,
  LEPIDA_SHAPE_ROTATION,
  LEPIDA_SHAPE_JITTER,
  LEPIDA_SHAPE_DIRECTION,
  LEPIDA_SHAPE_SPREAD,
  LEPIDA_SHAPE_PARENT,
  LEPIDA_SHAPE_END,
};

// A box has the first three. The round shapes have all the LEPIDA_SHAPE_* ones.
enum {
  LEPIDA_SHAPE_SIZE = LEPIDA_SHAPE_END,
  LEPIDA_SHAPE_EMIT_FROM,
  LEPIDA_SHAPE_THICKNESS,
  LEPIDA_SHAPE_ARC,
  LEPIDA_SHAPE_ORDER,
  LEPIDA_SHAPE_SWEEP_SPEED,
  LEPIDA_TORUS_TUBE_RADIUS,
  LEPIDA_CONE_ANGLE = LEPIDA_TORUS_TUBE_RADIUS,
  LEPIDA_CONE_LENGTH,
};

enum { LEPIDA_LINE_ORDER = LEPIDA_SHAPE_SIZE + 1, LEPIDA_LINE_SWEEP_SPEED };

enum {
  LEPIDA_IMAGE_SHAPE_TEXTURE = LEPIDA_SHAPE_SIZE + 1,
  LEPIDA_IMAGE_SHAPE_CUTOFF,
  LEPIDA_IMAGE_SHAPE_USE_COLORS,
};

enum {
  LEPIDA_MESH_SHAPE_MESH = LEPIDA_SHAPE_END,
  LEPIDA_MESH_SHAPE_OBJECT,
  LEPIDA_MESH_SHAPE_TEXTURE,
  LEPIDA_MESH_SHAPE_USE_COLORS,
};

enum {
  LEPIDA_DIRECTION_OUTWARD,
  LEPIDA_DIRECTION_UP,
  LEPIDA_DIRECTION_RANDOM,
  LEPIDA_DIRECTION_LEVEL
};
enum { LEPIDA_ORDER_RANDOM, LEPIDA_ORDER_EVEN, LEPIDA_ORDER_LOOP, LEPIDA_ORDER_PING_PONG };

// The values of `emit_from`: how many dimensions fewer than the shape. A disc's "edge" is 1.
enum { LEPIDA_FROM_WITHIN, LEPIDA_FROM_BOUNDARY, LEPIDA_FROM_BOX_EDGES };

typedef struct LepidaMeshShape {
  LepidaRecord record;
  LepidaSurface surface;
} LepidaMeshShape;

typedef struct LepidaImageShape {
  LepidaRecord record;
  LepidaImageSampler image;
} LepidaImageShape;

extern const LepidaSchema *const lepida_shape_schemas[]; // indexed by kind; ends with NULL
extern const LepidaSchema lepida_point_shape_schema;

LepidaShapeKind lepida_shape_kind(const LepidaRecord *shape);
