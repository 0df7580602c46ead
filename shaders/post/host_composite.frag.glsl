// Writes one sample to a host, or the mean of all, with premultiplied alpha.
#include "post/finish"
#include "post/host_placement"

layout(location = 0) out vec4 pixel;

// Returns a sample as the host blends it.
vec4 host_sample(Pixel p, int i) {
  vec4 color;
  if (FILTERED || POST) {
    color = from_linear_light(FILTERED ? finish_filtered(p) : finish_sample(p, i));
  } else {
    color = composite_sample(p.texel, i, 0.0);
  }
  // Any colour in excess of the alpha is additive light.
  vec3 covering = min(color.rgb, color.a), straight = covering / max(color.a, 1e-9);
  if (NEEDS_LINEAR && !LINEAR_LIGHT) {
    color.rgb = color.a * srgb_to_linear(straight) + srgb_to_linear(color.rgb - covering);
  } else if (!LINEAR_OUTPUT) {
    color.rgb = color.a * encode_color(straight) + encode_color(color.rgb - covering);
  }
  return color;
}

void main() {
  Pixel p = pixel_at(flip_pixel(floor(gl_FragCoord.xy) - viewport.xy, viewport.zw));
  const int COUNT = MERGES_SAMPLES && !FILTERED ? SAMPLES : 1;
  pixel = vec4(0.0);
  for (int i = 0; i < COUNT; i++) {
    pixel += host_sample(p, int(placement.z) + i) * (1.0 / float(COUNT));
  }
  if (pixel == vec4(0.0)) {
    discard;
  }
  if (!LINEAR_OUTPUT && !NEEDS_LINEAR) {
    pixel.rgb += dither(p);
  } else if (POST && !FLOAT_OUTPUT) {
    pixel.rgb = srgb_to_linear(max(linear_to_srgb(pixel.rgb) + dither(p), 0.0));
  }
}
