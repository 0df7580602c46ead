// Averages a pixel's samples without clipping them, so that the effects that spread light have all
// of it.
#include "post/composite"

layout(location = 0) out vec4 pixel;

void main() {
  vec4 sum = vec4(0.0);
  for (int i = 0; i < SAMPLES; i++) {
    sum += composite_sample(ivec2(gl_FragCoord.xy), i, 0.0);
  }
  pixel = to_linear_light(sum / float(SAMPLES));
}
