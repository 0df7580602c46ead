// The sky, the light that it gives, and fog.

// A mix of light would be grey between a deep blue and a pale one. This is nearly a mix in sRGB.
vec3 shade_between(vec4 a, vec4 b, float part) {
  vec3 root = mix(sqrt(a.rgb), sqrt(b.rgb), part);
  return bool(LINEAR_LIGHT) ? root * root : mix(a.rgb, b.rgb, part);
}

vec3 sky_color(vec3 direction) {
  // Just under the horizon is far away, and so still has its colour.
  bool is_above = direction.y > 0.0;
  float lowness = (1.0 - direction.y) * (1.0 - direction.y);
  float part = is_above ? 1.0 - lowness * lowness : smoothstep(0.0, 0.6, -direction.y);
  vec4 end = is_above ? frame.sky.zenith : frame.sky.ground;
  vec3 color = shade_between(frame.sky.horizon, end, part);
  float from_sun = 1.0 - dot(direction, frame.sky.sun.xyz);
  return color + frame.sky.halo.rgb * exp2(-12.0 * from_sun);
}

// Each half of the sky gives about its mean colour, as far as a surface faces it.
vec3 ambient_light(vec3 normal) {
#if SKY
  vec3 above = mix(frame.sky.zenith.rgb, frame.sky.horizon.rgb, 0.4);
  vec3 below = mix(frame.sky.ground.rgb, frame.sky.horizon.rgb, 0.2);
  return frame.ambient.rgb * mix(below, above, 0.5 + 0.5 * normal.y);
#else
  return frame.ambient.rgb;
#endif
}

// The fog's colour in front of a point, and in alpha, how much of the point it hides.
vec4 fog_before(vec3 position) {
#if FOG
  vec3 ray = position - frame.eye.xyz;
  float range = max(length(ray), 1e-20);
  vec3 color = mix(frame.fog_color.rgb, sky_color(ray / range), frame.fog_color.w);
  return vec4(color, 1.0 - exp2(min(frame.fog.x - range, 0.0) * frame.fog.y));
#else
  return vec4(0.0);
#endif
}
