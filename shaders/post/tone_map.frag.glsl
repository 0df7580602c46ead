// Makes the 8-bit image of an HDR frame.
#include "post/finish"

layout(location = 0) out vec4 pixel;

void main() {
  Pixel p = this_pixel();
  vec4 color = vec4(0.0);
  if (FILTERED) {
    color = clip_color(finish_filtered(p));
  } else {
    for (int i = 0; i < SAMPLES; i++) {
      color += clip_color(finish_sample(p, i)) / float(SAMPLES);
    }
  }
  vec3 straight = color.rgb * (1.0 / max(color.a, 1e-9));
  pixel = vec4(clipped_linear_to_srgb(straight), color.a) + dither(p);
}
