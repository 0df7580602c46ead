// The light of a sky that is an image: see core/assets/sky/sky_light.h. All of it is linear.
// Mirrored in C by core/render/raster/shading/environment.h.
#include "include/common"

// The values of ENVIRONMENT, which is 0 for a gradient or no sky.
const int PANORAMA = 1, DAYLIGHT = 2;

uniform sampler2D sky_map;

// Turns a direction in the world into one in the sky's image.
vec3 to_sky(vec3 v) {
  vec2 turn = frame.sky_turn.xy;
  return vec3(turn.x * v.x - turn.y * v.z, v.y, turn.y * v.x + turn.x * v.z);
}

// The top row is at v = 0.
vec2 equirectangular(vec3 v) {
  const float per_radian = 0.31830989;
  float forward = abs(v.z) < 1e-10 ? 1e-10 : -v.z; // atan(0, 0) is undefined
  return vec2(0.5 + 0.5 * per_radian * atan(v.x, forward),
              per_radian * atan(length(vec2(v.x, forward)), v.y));
}

// The daylight's map is a quarter as wide as a panorama's, and lacks the first two levels.
float sky_level(float roughness) {
  return max(2.1533828 * log2(1.0 + 4.0 * roughness) - (ENVIRONMENT == DAYLIGHT ? 2.0 : 0.0), 0.0);
}

vec3 sky_map_at(vec3 direction, float roughness) {
  vec2 uv = equirectangular(to_sky(direction));
  return frame.sky_scale * textureLod(sky_map, uv, sky_level(roughness)).rgb;
}

// The map and the harmonics leave a panorama's sun out, so both of these add it.
vec3 environment_irradiance(vec3 normal) {
  vec3 n = to_sky(normal);
  vec4 sum = frame.sky_irradiance[0] + frame.sky_irradiance[1] * n.x +
             frame.sky_irradiance[2] * n.y + frame.sky_irradiance[3] * n.z +
             frame.sky_irradiance[4] * (n.x * n.y) + frame.sky_irradiance[5] * (n.y * n.z) +
             frame.sky_irradiance[6] * (n.z * n.x) +
             frame.sky_irradiance[7] * (3.0 * n.y * n.y - 1.0) +
             frame.sky_irradiance[8] * (n.x * n.x - n.z * n.z);
  for (int i = 0; ENVIRONMENT == PANORAMA && i < LEPIDA_SKY_LOBES; i++) {
    sum += frame.sky_lobe_colors[i] * max(dot(n, frame.sky_lobe_directions[i].xyz), 0.0);
  }
  vec3 sun = frame.sky_sun_color * max(dot(normal, frame.sky_to_sun), 0.0);
  return max(sum.rgb, 0.0) + (ENVIRONMENT == PANORAMA ? sun : vec3(0.0));
}

vec3 environment_radiance(vec3 direction, float roughness) {
  vec3 light = sky_map_at(direction, roughness);
  if (ENVIRONMENT == PANORAMA) {
    // GGX times the cosine, widened by the sun's size, over a fit to its integral.
    float alpha = roughness * roughness;
    float width = min(alpha * alpha + 0.25 * frame.sky_sun_tangent * frame.sky_sun_tangent, 1.0);
    vec3 chord = direction - frame.sky_to_sun;
    float half_sine_squared = min(0.25 * dot(chord, chord), 0.5);
    float spread = mix(width, 1.0, half_sine_squared);
    float lobe = width / (spread * spread) * (1.0 - 2.0 * half_sine_squared);
    light += frame.sky_sun_color * lobe * (0.25 + 0.75 * pow(width, 0.83));
  }
  return light;
}

// The daylight's ground shows through the haze only well below the horizon, so that fog can hide
// the edge of a floor.
vec3 with_daylight_ground(vec3 sky, float height) {
  float t = smoothstep(0.0, 0.6, -height);
  vec3 root = mix(sqrt(sky), sqrt(frame.sky_ground.rgb), t);
  return root * root;
}

// What distant things fade into: the sky, without its sun or fine detail.
vec3 environment_haze(vec3 direction) {
  if (ENVIRONMENT == PANORAMA) {
    return sky_map_at(direction, 0.41);
  }
  vec3 above = vec3(direction.x, max(direction.y, 0.0), direction.z);
  return with_daylight_ground(sky_map_at(above, 0.0), direction.y);
}

// Converts linear light to the space that the scene is lit in.
vec3 to_lighting_space(vec3 light) {
  return LINEAR_LIGHT ? light : linear_to_srgb(light);
}
