// Gives a share of the light, to be added to that of the other sub-frames.
uniform sampler2D light;
uniform vec4 share;

layout(location = 0) out vec4 pixel;

void main() {
  pixel = texelFetch(light, ivec2(gl_FragCoord.xy), 0) * share;
}
