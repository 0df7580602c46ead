// Samples the suns' cascaded shadow maps.
#include "include/shadow_filter"
#if SOFT_SHADOWS
#include "include/soft_shadows"
#endif

// A normal-offset bias as wide as the filter keeps a slope from shadowing itself.
vec3 shadow_coordinate(int i, vec3 to_light, vec3 position, vec3 normal) {
  float facing = dot(normal, to_light);
  float slant = sqrt(max(1.0 - facing * facing, 0.0));
  vec3 offset = normal * (facing < 0.0 ? -2.0 : 2.0) * slant + to_light;
  vec4 biased = vec4(position + offset * frame.shadows[i].texel_size, 1.0);
  return (frame.shadows[i].world_to_map * biased).xyz;
}

// A cascade fades into the next over the last fifth of its distance.
float cascade_fade(float far, float depth) {
  return clamp(5.0 * depth / far - 4.0, 0.0, 1.0);
}

// Returns the fraction of each sun's light that one map blocks.
vec4 occlusion(int i, vec3 position, vec3 normal, bool use_pcf) {
  ShadowUniforms shadow = frame.shadows[i];
  int sun = CASCADES ? int(shadow.sun) : i;
  float depth = dot(frame.eye - position, frame.backward);
  float weight =
      CASCADES ? cascade_fade(shadow.near, depth) - cascade_fade(shadow.far, depth) : 1.0;
  if (weight > 0.0) {
    vec4 to_light = shadow.to_light;
    vec3 coordinate = shadow_coordinate(i, to_light.xyz, position, normal);
#if SOFT_SHADOWS
    weight *= 1.0 - soft_shadow(i, coordinate, normal, to_light.w, use_pcf);
#else
    weight *= 1.0 - hard_shadow(i, coordinate, use_pcf);
#endif
  }
  return vec4(equal(ivec4(0, 1, 2, 3), ivec4(sun))) * weight;
}

// Returns the fraction of each sun's light that reaches a point. Small particles take fewer taps.
vec4 sun_visibility(vec3 position, vec3 normal, bool use_pcf) {
  vec4 visibility = vec4(1.0);
  for (int i = 0; i < SHADOW_MAPS; i++) {
    visibility -= occlusion(i, position, normal, use_pcf);
  }
  return visibility;
}
