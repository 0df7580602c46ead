// Writes one sample of the scene's depths to the host's depth buffer. The host's own depths are
// left alone, because converting them there and back would round them.
#include "post/host_depth"

uniform SCREEN_SAMPLER scene_depths;

// Two programs may round the same formula differently.
const float ROUNDING = 2e-7;

void main() {
  vec2 host_pixel = floor(gl_FragCoord.xy);
  ivec2 texel = ivec2(flip_pixel(host_pixel - viewport.xy, viewport.zw));
  float depth = fetch_sample(scene_depths, texel, int(placement.z)).r;
  if (depth > imported_depth(host_pixel) - ROUNDING) {
    discard;
  }
  gl_FragDepth = exported_depth(depth);
  pixel = vec4(0.0);
}
