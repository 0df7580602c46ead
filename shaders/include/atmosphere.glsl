// The light that any kind of sky gives, and fog.
// Mirrored in C by core/render/raster/shading/atmosphere.h.
#include "include/environment"

// Blending linear light would be grey between a deep blue and a pale one. This is close to sRGB.
vec3 blend_sky(vec4 a, vec4 b, float t) {
  vec3 root = mix(sqrt(a.rgb), sqrt(b.rgb), t);
  return LINEAR_LIGHT ? root * root : mix(a.rgb, b.rgb, t);
}

vec3 gradient_color(vec3 direction) {
  // The ground just below the horizon is far away, so it keeps the horizon's colour.
  bool is_above = direction.y > 0.0;
  float lowness = (1.0 - direction.y) * (1.0 - direction.y);
  float t = is_above ? 1.0 - lowness * lowness : smoothstep(0.0, 0.6, -direction.y);
  vec3 color = blend_sky(frame.sky_horizon, is_above ? frame.sky_zenith : frame.sky_ground, t);
  float from_sun = 1.0 - dot(direction, frame.suns[0].to_light.xyz);
  return color + frame.sky_halo.rgb * exp2(-12.0 * from_sun);
}

// Returns irradiance / pi.
vec3 ambient_light(vec3 normal) {
  if (ENVIRONMENT != 0) {
    return to_lighting_space(environment_irradiance(normal));
  }
  // Hemisphere lighting: each half of the sky contributes about its mean colour.
  vec3 above = mix(frame.sky_zenith.rgb, frame.sky_horizon.rgb, 0.4);
  vec3 below = mix(frame.sky_ground.rgb, frame.sky_horizon.rgb, 0.2);
  return frame_lights.ambient * (SKY ? mix(below, above, 0.5 + 0.5 * normal.y) : vec3(1.0));
}

// The light that a surface of a perceptual roughness reflects from around a unit direction.
vec3 reflected_light(vec3 direction, float roughness) {
  if (ENVIRONMENT != 0) {
    return to_lighting_space(environment_radiance(direction, roughness));
  }
  vec3 sharp = frame_lights.ambient * (SKY ? gradient_color(direction) : vec3(1.0));
  return mix(sharp, ambient_light(direction), smoothstep(0.0, 0.8, roughness));
}

// A Phong highlight of the whole sky, as if it were many suns. A gradient gives none.
vec3 phong_sky_light(vec3 direction, float exponent) {
  // The GGX lobe of this roughness is as wide at half its height.
  float roughness = min(sqrt(0.91 * inversesqrt(exponent + 1.0)), 1.0);
  return ENVIRONMENT == 0
             ? vec3(0.0)
             : to_lighting_space(environment_radiance(direction, roughness) * 2.0 / (exponent + 1.0));
}

// Returns the colour of the fog in front of a point, with its opacity in alpha.
vec4 fog_at(vec3 position) {
  vec3 ray = position - frame_lights.eye;
  float range = max(length(ray), 1e-20);
  vec3 sky = ENVIRONMENT != 0 && FOG ? to_lighting_space(environment_haze(ray / range))
                                     : gradient_color(ray / range);
  vec3 color = mix(frame.fog_color, sky, frame.fog_uses_sky);
  float opacity = 1.0 - exp2(min(frame.fog_start - range, 0.0) * frame.fog_halvings_per_unit);
  return FOG ? vec4(color, opacity) : vec4(0.0);
}
