// Averages a pixel's samples. The average is of linear light weighted by alpha, so that an edge
// against a clear background keeps its own colour.
#include "post/composite"

layout(location = 0) out vec4 pixel;

void main() {
  vec4 sum = vec4(0.0);
  for (int i = 0; i < SAMPLES; i++) {
    vec4 color = composite_sample(ivec2(gl_FragCoord.xy), i, 1e-6);
    sum += BLENDED ? clip_color(color) : color;
  }
  pixel = vec4(opaque_pixel(sum.rgb / sum.a).rgb, sum.a / float(SAMPLES));
}
