// Gives what is behind the sharp samples and the blurred foreground, at half resolution: the blurred
// background where that is visible, and elsewhere the guess of dof_fill.
#include "post/dof_texel"

uniform sampler2D far, far_layer, near_layer, fill;

layout(location = 0) out vec4 pixel;

// A 32-bit float texture cannot be filtered by every GPU.
vec4 filled_color(ivec2 at) {
  ivec2 last = textureSize(fill, 0) - 1;
  vec4 sum = vec4(0.0);
  for (int i = 0; i < 4; i++) {
    ivec2 corner = ivec2(i & 1, i >> 1);
    vec2 weights = 0.75 - 0.5 * vec2(corner);
    ivec2 texel = clamp(at / 2 + corner * (2 * (at & 1) - 1), ivec2(0), last);
    sum += fetch_texel(fill, texel).color * weights.x * weights.y;
  }
  return sum;
}

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  vec4 far_fields = fetch_texel(far_layer, at).fields;
  float far_coverage = dot(far_fields.xw, far_fields.xw);
  float not_near = fetch_texel(near_layer, at).fields.w;
  float near_coverage = max(0.99 - not_near * not_near, 0.0);
  pixel = texelFetch(far, at, 0);
  float filled = pixel.a < 0.0 ? 1.0 : near_coverage / (near_coverage + 4.0 * far_coverage + 1e-6);
  if (filled > 0.0) {
    pixel = mix(pixel, filled_color(at), filled);
  }
}
