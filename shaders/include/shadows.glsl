// Samples the suns' cascaded shadow maps.
// Mirrored in C by core/render/raster/shading/shadows.h.
#include "include/shadow_filter"

// The map does not know which casters are translucent. Such a surface takes those that are near it
// for more layers of its own material, like a butterfly's other wing.
const bool LAYERED = PBR && TRANSLUCENT;
uniform float mesh_radius; // in world space, for an instance of size 1

#if SOFT_SHADOWS
#include "include/soft_shadows"
#endif

// A normal-offset bias as wide as the filter keeps a slope from shadowing itself.
vec3 shadow_coordinate(int i, vec3 to_light, vec3 position, vec3 normal) {
  float facing = dot(normal, to_light);
  float slant = sqrt(max(1.0 - facing * facing, 0.0));
  vec3 offset = normal * (facing < 0.0 ? -2.0 : 2.0) * slant + to_light;
  vec4 biased = vec4(position + offset * frame_lights.shadows[i].texel_size, 1.0);
  return (frame_lights.shadows[i].world_to_map * biased).xyz;
}

// A cascade fades into the next over the last fifth of its distance.
float cascade_fade(float far, float depth) {
  return clamp(5.0 * depth / far - 4.0, 0.0, 1.0);
}

// Returns the fraction of a sun's light that passes one map, and in y, the fraction that would
// without the casters within `layer_distance`.
vec2 map_visibility(int i, vec3 position, vec3 normal, float layer_distance, bool use_pcf) {
  vec4 to_light = frame_lights.shadows[i].to_light;
  vec3 coordinate = shadow_coordinate(i, to_light.xyz, position, normal);
  mat3 to_map = mat3(frame_lights.shadows[i].world_to_map);
  float layer_depth = -(to_map * to_light.xyz).z * layer_distance;
#if SOFT_SHADOWS
  return soft_shadow(i, coordinate, normal, to_light.w, layer_depth, use_pcf);
#else
  float lit = hard_shadow(i, coordinate, use_pcf);
  float beyond = LAYERED ? hard_shadow(i, coordinate - vec3(0.0, 0.0, layer_depth), false) : 0.0;
  return vec2(lit, mix(lit, 1.0, beyond));
#endif
}

// The fractions of each sun's light that reach a point.
struct Sunlight {
  vec4 direct;
  vec4 layered; // through another layer of its own material
};

void apply_map(int i, inout Sunlight light, vec3 position, vec3 normal, float size, bool use_pcf) {
  ShadowUniforms shadow = frame_lights.shadows[i];
  float depth = dot(frame_lights.eye - position, frame_lights.backward);
  float weight =
      CASCADES ? cascade_fade(shadow.near, depth) - cascade_fade(shadow.far, depth) : 1.0;
  if (weight > 0.0) {
    vec2 lit = map_visibility(i, position, normal, mesh_radius * size, use_pcf);
    vec4 of_sun = vec4(equal(ivec4(0, 1, 2, 3), ivec4(CASCADES ? int(shadow.sun) : i)));
    light.direct -= of_sun * (weight * (1.0 - lit.x));
    light.layered += LAYERED ? of_sun * (weight * (lit.y - lit.x)) : vec4(0.0);
  }
}

// `size` is that of the point's instance. Small particles take fewer taps.
Sunlight sunlight_at(vec3 position, vec3 normal, float size, bool use_pcf) {
  Sunlight light = Sunlight(vec4(1.0), vec4(0.0));
  UNROLLED(SHADOW_MAPS, apply_map(i, light, position, normal, size, use_pcf));
  return light;
}
