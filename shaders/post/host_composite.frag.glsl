// Writes each sample to a host, with premultiplied alpha.
#include "post/finish"

#if SAMPLES > 1
#define SAMPLE gl_SampleID
#else
#define SAMPLE 0
#endif

layout(location = 0) out vec4 pixel;

void main() {
  Pixel p = this_pixel();
  if (FILTERED || POST) {
    pixel = from_linear_light(FILTERED ? finish_filtered(p) : finish_sample(p, SAMPLE));
  } else {
    pixel = composite_sample(p.texel, SAMPLE, 0.0);
  }
  if (pixel == vec4(0.0)) {
    discard;
  }
  if (!LINEAR_OUTPUT) {
    // This host blends sRGB values. Any colour in excess of the alpha is additive light.
    vec3 covering = min(pixel.rgb, pixel.a);
    pixel.rgb = pixel.a * encode_color(covering / max(pixel.a, 1e-9)) +
                encode_color(pixel.rgb - covering) + dither(p);
  } else if (POST && !FLOAT_OUTPUT) {
    pixel.rgb = srgb_to_linear(max(linear_to_srgb(pixel.rgb) + dither(p), 0.0));
  }
}
