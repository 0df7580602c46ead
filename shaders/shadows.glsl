// Looks up the suns' shadows.

#if SHADOWS
uniform sampler2DShadow shadow_maps[SHADOWS];

// A smooth filter over 4x4 texels from four bilinear taps, each moved so that the hardware's two
// weights stand in the ratio that the filter wants: Castano, "Shadow Mapping Summary", 2013.
float filter_shadow(sampler2DShadow map, vec3 coordinate) {
  vec2 size = vec2(textureSize(map, 0));
  vec2 texel = coordinate.xy * size + 0.5;
  vec2 f = fract(texel);
  vec2 low_weight = 3.0 - 2.0 * f;
  vec2 high_weight = 1.0 + 2.0 * f;
  vec2 low = (floor(texel) - 1.5 + (2.0 - f) / low_weight) / size;
  vec2 high = (floor(texel) + 0.5 + f / high_weight) / size;
  float depth = coordinate.z;
  float lit = low_weight.x * low_weight.y * textureLod(map, vec3(low.x, low.y, depth), 0.0) +
              high_weight.x * low_weight.y * textureLod(map, vec3(high.x, low.y, depth), 0.0) +
              low_weight.x * high_weight.y * textureLod(map, vec3(low.x, high.y, depth), 0.0) +
              high_weight.x * high_weight.y * textureLod(map, vec3(high.x, high.y, depth), 0.0);
  return lit / 16.0;
}

// Lifting the point off the surface by the filter's reach keeps a slope from shadowing itself.
float sunlight(int i, sampler2DShadow map, vec3 towards, vec3 position, vec3 normal) {
  float facing = dot(normal, towards);
  float slant = sqrt(max(1.0 - facing * facing, 0.0));
  vec3 lift = normal * (facing < 0.0 ? -2.0 : 2.0) * slant + towards;
  vec4 lifted = vec4(position + lift * frame.shadows[i].texel, 1.0);
  vec3 coordinate = (frame.shadows[i].to_map * lifted).xyz;
  coordinate.z = min(coordinate.z, 1.0);
  // Blending between a small particle's vertices is filter enough.
  return bool(SMALL) ? textureLod(map, coordinate, 0.0) : filter_shadow(map, coordinate);
}

// A map gives way to the next over the last fifth of its distance.
float handed_over(float far, float depth) {
  return clamp(5.0 * depth / far - 4.0, 0.0, 1.0);
}

// What one map takes from each sun's light.
vec4 shade_from(int i, sampler2DShadow map, vec3 position, vec3 normal) {
  Shadow shadow = frame.shadows[i];
  int sun = bool(CASCADES) ? int(shadow.sun) : i;
  float depth = dot(frame.eye.xyz - position, frame.backward.xyz);
  float share =
      bool(CASCADES) ? handed_over(shadow.near, depth) - handed_over(shadow.far, depth) : 1.0;
  if (share > 0.0) {
    share *= 1.0 - sunlight(i, map, frame.suns[sun].towards.xyz, position, normal);
  }
  return vec4(equal(ivec4(0, 1, 2, 3), ivec4(sun))) * share;
}
#endif

// The share of each sun's light that reaches a point. It has no loop, as llvmpipe 22 can crash on a
// shadow sampler whose index is not a constant.
vec4 look_up_shadows(vec3 position, vec3 normal) {
  vec4 unshadowed = vec4(1.0);
#if SHADOWS > 0
  unshadowed -= shade_from(0, shadow_maps[0], position, normal);
#endif
#if SHADOWS > 1
  unshadowed -= shade_from(1, shadow_maps[1], position, normal);
#endif
#if SHADOWS > 2
  unshadowed -= shade_from(2, shadow_maps[2], position, normal);
#endif
#if SHADOWS > 3
  unshadowed -= shade_from(3, shadow_maps[3], position, normal);
#endif
  return unshadowed;
}
