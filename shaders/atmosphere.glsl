// The sky, the light that it gives, and fog.

vec3 sky_color(vec3 direction) {
  float lowness = 1.0 - abs(direction.y);
  lowness *= lowness;
  // Just under the horizon is far away, and so still has its colour.
  vec3 color = direction.y > 0.0 ? mix(frame.sky.zenith.rgb, frame.sky.horizon.rgb, lowness * lowness)
                                 : mix(frame.sky.horizon.rgb, frame.sky.ground.rgb,
                                       smoothstep(0.0, 0.6, -direction.y));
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
