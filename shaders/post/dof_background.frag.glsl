// Gives what is behind the sharp samples and the blurred foreground, at half resolution: the
// blurred background where that is visible, and elsewhere the guess of dof_fill.
// VARIANT 1 is for an image with no foreground.
#include "post/dof_texel"

uniform sampler2D far, far_layer, near_layer, fill;

layout(location = 0) out vec4 pixel;

// Filters an image bilinearly, for a texel of one that is twice as large.
Texel fetch_enlarged(sampler2D image, ivec2 at) {
  ivec2 last = textureSize(image, 0) - 1;
  Texel sum = Texel(vec4(0.0), vec4(0.0));
  for (int i = 0; i < 4; i++) {
    ivec2 corner = ivec2(i & 1, i >> 1);
    vec2 weights = 0.75 - 0.5 * vec2(corner);
    Texel texel = fetch_texel(image, clamp(at / 2 + corner * (2 * (at & 1) - 1), ivec2(0), last));
    sum.color += texel.color * weights.x * weights.y;
    sum.fields += texel.fields * weights.x * weights.y;
  }
  return sum;
}

vec4 behind_foreground(ivec2 at, vec4 blurred) {
  vec4 far_fields = fetch_texel(far_layer, at).fields;
  float far_coverage = dot(far_fields.xw, far_fields.xw);
  // What has the smallest disc is partly sharp, and hides nothing.
  vec4 near_fields = fetch_texel(near_layer, at).fields;
  vec2 not_hiding = vec2(near_fields.w, near_fields.y * MAX_KERNEL < 0.51 ? near_fields.x : 0.0);
  float near_coverage = max(0.99 - dot(not_hiding, not_hiding), 0.0);
  Texel guess = fetch_enlarged(fill, at);
  near_coverage = max(near_coverage, guess.fields.y);
  float filled = near_coverage / (near_coverage + 4.0 * far_coverage + 1e-6);
  return mix(blurred, guess.color, blurred.a < 0.0 ? 1.0 : filled);
}

void main() {
  ivec2 at = ivec2(gl_FragCoord.xy);
  vec4 blurred = texelFetch(far, at, 0);
  if (VARIANT == 1) {
    pixel = blurred.a < 0.0 ? fetch_texel(fill, at / 2).color : blurred;
  } else {
    pixel = behind_foreground(at, blurred);
  }
}
