// Light nodes: the sun (a directional light) and point lights.
#pragma once

#include "nodes/node.h"

enum {
  LEPIDA_LIGHT_COLOR = LEPIDA_NODE_END,
  LEPIDA_LIGHT_INTENSITY,
  LEPIDA_LIGHT_SPECULAR_COLOR,
  LEPIDA_LIGHT_END,
};

enum {
  LEPIDA_SUN_DIRECTION = LEPIDA_LIGHT_END,
  LEPIDA_SUN_SHADOWS,
  LEPIDA_SUN_SHADOW_SIZE,
  LEPIDA_SUN_SHADOW_CASCADES,
  LEPIDA_SUN_SHADOW_DISTANCE,
  LEPIDA_SUN_ANGLE,
  LEPIDA_SUN_FROM_SKY,
};
enum { LEPIDA_POINT_LIGHT_RANGE = LEPIDA_LIGHT_END };

extern const LepidaSchema lepida_sun_schema, lepida_point_light_schema;

// Returns the unit vector along which a sun's light travels, in world space.
vec3s lepida_sun_direction(const LepidaRecord *light, double time);
// Returns the tangent of the angular radius of a sun's disc.
float lepida_sun_tangent(const LepidaRecord *light, double time);
