// Draws a panorama. VARIANT is 1 if it is magnified so much that bilinear filtering would show its
// texels. That follows Sigg and Hadwiger, "Fast Third-Order Texture Filtering".
#include "post/sky_background"

uniform sampler2D background;
uniform vec4 level; // in x

vec3 sample_cubic(vec2 uv) {
  vec2 size = vec2(textureSize(background, 0));
  vec2 cell = floor(uv * size - 0.5);
  vec2 t = uv * size - 0.5 - cell, s = 1.0 - t;
  vec2 first = s * s * s / 6.0, last = t * t * t / 6.0;
  vec2 third = 2.0 / 3.0 - s * s + 3.0 * first;
  vec2 share = third + last;
  vec2 low = (cell + 0.5 - first / (1.0 - share)) / size, high = (cell + 1.5 + last / share) / size;
  return mix(mix(textureLod(background, low, 0.0).rgb,
                 textureLod(background, vec2(high.x, low.y), 0.0).rgb, share.x),
             mix(textureLod(background, vec2(low.x, high.y), 0.0).rgb,
                 textureLod(background, high, 0.0).rgb, share.x),
             share.y);
}

void main() {
  vec2 uv = equirectangular(to_sky(view_direction()));
  vec3 light = VARIANT == 1 ? sample_cubic(uv) : textureLod(background, uv, level.x).rgb;
  write_sky(to_lighting_space(frame.sky_scale * light));
}
