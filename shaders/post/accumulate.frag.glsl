// Gives a share of the light, to be added to that of the other sub-frames. VARIANT 1 adds it itself.
uniform sampler2D light, sum;
uniform vec4 share;

layout(location = 0) out vec4 pixel;

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  pixel = texelFetch(light, texel, 0) * share;
  pixel += VARIANT == 1 ? texelFetch(sum, texel, 0) : vec4(0.0);
}
