// Draws the physical sky from its view, which core/assets/sky/daylight.h describes, with the sun's
// disc. VARIANT is 1 if there are clouds.
#include "post/sky_background"

uniform sampler2D background, cloud_noise;

vec3 sky_light(vec3 direction) {
  vec2 uv = equirectangular(to_sky(direction));
  vec2 angles = max(vec2(abs(2.0 * uv.x - 1.0), 1.0 - 2.0 * uv.y), 0.0);
  vec2 size = vec2(textureSize(background, 0));
  return sky_scale * textureLod(background, (sqrt(angles) * (size - 1.0) + 0.5) / size, 0.0).rgb;
}

vec3 sun_disc(vec3 direction) {
  float inside = sun_disc_place.w - distance(direction, sun_disc_place.xyz);
  return sun_disc_light * clamp(min(inside, direction.y) / pixel_angle() + 0.5, 0.0, 1.0);
}

// One layer, which curves with the earth. Returns its light, and its opacity in alpha.
vec4 clouds(vec3 direction, vec3 sky) {
  float height = direction.y;
  float range = 2.0 / (height + sqrt(height * height + 0.012));
  vec2 turn = frame.sky_turn.zw;
  mat2 to_layer = mat2(turn.x, turn.y, -turn.y, turn.x);
  vec2 away = to_layer * direction.xz;
  vec2 uv = 0.085 * range * away + vec2(0.3, 0.6);
  float lod = log2(0.085 * float(textureSize(cloud_noise, 0).x) * pixel_angle() * range * sqrt(range));
  vec4 noise = textureLod(cloud_noise, uv, lod);
  float coarse = noise.x + 3.6 * frame.cloud_cover - 1.75;
  if (coarse < -0.5) {
    return vec4(0.0);
  }
  vec4 detail = textureLod(cloud_noise, mat2(3.1, 2.3, -2.3, 3.1) * uv, lod + 2.0);
  float depth = max(coarse + 0.5 * min(detail.w, 1.0), 0.0);
  float opacity = (1.0 - exp2(-2.2 * depth * depth)) * smoothstep(0.0, 0.1, height);

  // A cloud is bright where it is thin, on the side that faces the sun, and on the near side, where
  // the eye sees its flank and not its base.
  vec2 slope = noise.yz + 0.3 * (detail.yz * mat2(0.8, 0.6, -0.6, 0.8));
  float facing = dot(slope, 1.1 * away - 0.7 * (to_layer * sun_disc_place.xz));
  float reached = exp2(-depth * (1.1 - facing * inversesqrt(30.0 + facing * facing)));
  float lining = exp2(-16.0 * (1.0 - dot(direction, sun_disc_place.xyz)) - 2.0 * depth);
  vec3 ambient = frame.sky_irradiance[0].rgb + frame.sky_irradiance[2].rgb;
  vec3 light = 0.7 * ambient + frame.cloud_sunlight * (0.035 + 0.47 * reached + 1.4 * lining);
  return vec4(mix(sky, light, exp2(-0.09 * range)), opacity);
}

void main() {
  vec3 direction = view_direction();
  vec3 sky = sky_light(direction);
  vec4 cloud = vec4(0.0);
  if (VARIANT == 1 && direction.y > 0.0) {
    cloud = clouds(direction, sky);
  }
  float clear = 1.0 - cloud.a;
  sky = mix(with_daylight_ground(sky, direction.y), cloud.rgb, cloud.a);
  write_sky(to_lighting_space(sky + sun_disc(direction) * (clear * clear * clear)));
}
