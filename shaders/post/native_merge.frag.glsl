// Copies one sample of each pixel from the native rasteriser's image to the target, through the
// depth test. Where it drew nothing the depth is 1, which fails.
uniform sampler2DArray colors, depths;
uniform vec4 layer;

layout(location = 0) out vec4 pixel;

void main() {
  ivec3 texel = ivec3(gl_FragCoord.xy, layer.x);
  gl_FragDepth = texelFetch(depths, texel, 0).r;
  pixel = texelFetch(colors, texel, 0);
}
