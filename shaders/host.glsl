// Gives a host each sample of the picture, with the veil over it and its colour multiplied by its
// alpha. Where nothing was drawn, both are zero.

uniform ivec2 corner; // of the host's viewport

#if SAMPLES > 1
uniform sampler2DMS picture, veil;
#define SAMPLE gl_SampleID
#else
uniform sampler2D picture, veil;
#define SAMPLE 0
#endif

layout(location = 0) out vec4 pixel;

void main() {
  ivec2 place = ivec2(gl_FragCoord.xy) - corner;
  vec4 over = bool(BLENDED) ? texelFetch(veil, place, SAMPLE) : vec4(0.0);
  pixel = over + decode_color(texelFetch(picture, place, SAMPLE)) * (1.0 - over.a);
  if (pixel == vec4(0.0)) {
    discard;
  }
#if !GIVES_LIGHT
  // This host mixes sRGB values. What is more than the alpha accounts for is light that is added.
  vec3 covering = min(pixel.rgb, pixel.a);
  pixel.rgb = pixel.a * encode_color(covering / max(pixel.a, 1e-9)) +
              encode_color(pixel.rgb - covering);
#endif
}
