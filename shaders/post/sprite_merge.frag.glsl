// Passes on one sample of each pixel of a layer of sprites, to be blended with the target.
uniform sampler2D source;

layout(location = 0) out vec4 pixel;

void main() {
  pixel = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
}
