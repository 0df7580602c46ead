// Merges each pixel's samples. It averages light, not sRGB values, and weights it by alpha, so
// that an edge against a clear background keeps its own colour.

uniform sampler2DMS picture;

layout(location = 0) out vec4 pixel;

void main() {
  vec4 sum = vec4(0.0);
  float weights = 0.0;
  for (int i = 0; i < SAMPLES; i++) {
    vec4 color = decode_color(texelFetch(picture, ivec2(gl_FragCoord.xy), i));
    float weight = color.a + 1e-6;
    sum += vec4(color.rgb * weight, color.a);
    weights += weight;
  }
  pixel = vec4(encode_color(sum.rgb / weights), sum.a / float(SAMPLES));
}
