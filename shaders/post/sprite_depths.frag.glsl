// Copies one sample of each pixel from a multisample depth buffer, for the CPU to read.
uniform sampler2DMS source;
uniform int sample_index;

layout(location = 0) out vec4 pixel;

void main() {
  pixel = vec4(texelFetch(source, ivec2(gl_FragCoord.xy), sample_index).r);
}
