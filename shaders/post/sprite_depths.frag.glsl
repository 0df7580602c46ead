// Copies one sample of each pixel from a multisample depth buffer, for the CPU to read.
uniform sampler2DMS source;
uniform int sample_index;

layout(location = 0) out vec4 pixel;

void main() {
  int bits = floatBitsToInt(texelFetch(source, ivec2(gl_FragCoord.xy), sample_index).r);
  pixel = vec4(ivec4(bits) >> ivec4(0, 8, 16, 24) & 255) * (1.0 / 255.0);
}
