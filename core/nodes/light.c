#include "nodes/light.h"

// clang-format off
#define LIGHT_PROPERTIES                                                                           \
  LEPIDA_NODE_PROPERTIES,                                                                          \
  [LEPIDA_LIGHT_COLOR] = {"color", LEPIDA_IS_COLOR(1, 1, 1), LEPIDA_ANIMATED,                      \
    .help = "The colour of the light."},                                                           \
  [LEPIDA_LIGHT_INTENSITY] = {"intensity", LEPIDA_IS_NONNEGATIVE(1), LEPIDA_ANIMATED,              \
    .help = "Linear multiplier of `color` and `specular_color`."},                                 \
  [LEPIDA_LIGHT_SPECULAR_COLOR] = {"specular_color", LEPIDA_IS_OPTIONAL_COLOR, LEPIDA_ANIMATED,    \
    .help = "The colour of its specular highlights. The default is `color`."}

static const LepidaProperty sun[] = {
  LIGHT_PROPERTIES,
  [LEPIDA_SUN_DIRECTION] = {"direction", LEPIDA_IS_VEC3(-0.4, -1, -0.3), LEPIDA_ANIMATED,
    .flags = LEPIDA_NOT_ZERO, .help = "The direction that the light travels, in the node's space."},
  [LEPIDA_SUN_SHADOWS] = {"shadows", LEPIDA_IS_BOOLEAN(false), .help = "Whether it casts shadows."},
  [LEPIDA_SUN_SHADOW_SIZE] = {"shadow_size", LEPIDA_IS_NUMBER_IN(2048, 16, 8192),
    .flags = LEPIDA_INTEGER, .help = "Shadow map resolution, in texels along each side."},
  [LEPIDA_SUN_SHADOW_CASCADES] = {"shadow_cascades", LEPIDA_IS_NUMBER_IN(1, 1, 4),
    .flags = LEPIDA_INTEGER,
    .help = "Cascaded shadow maps, for sharp near shadows. Each covers 1/3 the range of the next."},
  [LEPIDA_SUN_SHADOW_DISTANCE] = {"shadow_distance", LEPIDA_IS_OPTIONAL_NUMBER(1e-6, LEPIDA_HUGE),
    LEPIDA_ANIMATED,
    .help = "Distance from the camera at which shadows end. Unlimited if unset."},
  [LEPIDA_SUN_ANGLE] = {"angle", LEPIDA_IS_NUMBER_IN(0, 0, 90), LEPIDA_ANIMATED,
    .help = "The diameter of its disc, in degrees, which softens shadows. The real sun's is 0.53."},
  [LEPIDA_SUN_FROM_SKY] = {"from_sky", LEPIDA_IS_BOOLEAN(false),
    .help = "Takes over the sun in the sky's panorama, with its direction and its light."},
};

static const LepidaProperty point[] = {
  LIGHT_PROPERTIES,
  [LEPIDA_POINT_LIGHT_RANGE] = {"range", LEPIDA_IS_OPTIONAL_NUMBER(1e-6, LEPIDA_HUGE),
    LEPIDA_ANIMATED, .help = "Distance at which the light reaches zero. Unlimited if unset."},
};
// clang-format on

const LepidaSchema lepida_sun_schema = {
    LEPIDA_SCHEMA("light.sun", "node", sun),
    .help = "A directional light, with parallel rays.",
};

const LepidaSchema lepida_point_light_schema = {
    LEPIDA_SCHEMA("light.point", "node", point),
    .help = "A point light. It casts no shadows.",
};

vec3s lepida_sun_direction(const LepidaRecord *light, double time) {
  const vec3s direction = lepida_record_vec3(light, LEPIDA_SUN_DIRECTION, time);
  return lepida_normalize_or(lepida_transform_vector(lepida_node_transform(light, time), direction),
                             (vec3s){{0, -1, 0}});
}

float lepida_sun_tangent(const LepidaRecord *light, double time) {
  return tanf(glm_rad((float)lepida_record_number(light, LEPIDA_SUN_ANGLE, time)) / 2);
}
