// Lays the veil over each of a pixel's samples, and merges them. It averages light, not sRGB
// values, and weights it by alpha, so that an edge against a clear background keeps its own colour.

#if SAMPLES > 1
uniform sampler2DMS picture, veil;
#else
uniform sampler2D picture, veil;
#endif

layout(location = 0) out vec4 pixel;

// With its colour multiplied by its alpha, which is never quite 0.
vec4 read_sample(int i) {
  vec4 color = decode_color(texelFetch(picture, ivec2(gl_FragCoord.xy), i));
  color = vec4(color.rgb, 1.0) * (color.a + 1e-6);
#if BLENDED
  vec4 over = texelFetch(veil, ivec2(gl_FragCoord.xy), i);
  color = min(over + color * (1.0 - over.a), 1.0);
  // Light that is added to a clear background needs an alpha to show by.
  color.a = max(max(color.a, color.r), max(color.g, color.b));
#endif
  return color;
}

void main() {
  vec4 sum = vec4(0.0);
  for (int i = 0; i < SAMPLES; i++) {
    sum += read_sample(i);
  }
  pixel = vec4(encode_color(sum.rgb / sum.a), sum.a / float(SAMPLES));
}
