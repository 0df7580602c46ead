// Makes the 8-bit image of an HDR frame.
#include "post/finish"

layout(location = 0) out vec4 pixel;

// Tone mapping has clipped an opaque colour already.
vec4 clip(vec4 color) {
  return IS_OPAQUE ? color : clip_color(color);
}

void main() {
  Pixel p = pixel_at(floor(gl_FragCoord.xy));
  vec4 color = vec4(0.0);
  if (FILTERED) {
    color = clip(finish_filtered(p));
  } else {
    for (int i = 0; i < SAMPLES; i++) {
      color += clip(finish_sample(p, i)) / float(SAMPLES);
    }
  }
  color = IS_OPAQUE ? vec4(color.rgb, 1.0) : vec4(color.rgb * (1.0 / max(color.a, 1e-9)), color.a);
  pixel = vec4(clipped_linear_to_srgb(color.rgb), color.a) + dither(p);
}
