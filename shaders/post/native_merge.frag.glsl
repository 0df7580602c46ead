// Copies each sample of the native rasteriser's image to the target, through the depth test. Where
// it drew nothing the depth is 1, which fails. Reading gl_SampleID makes this run for each sample.
uniform sampler2DArray colors, depths;

layout(location = 0) out vec4 pixel;

void main() {
  ivec3 texel = ivec3(gl_FragCoord.xy, gl_SampleID);
  gl_FragDepth = texelFetch(depths, texel, 0).r;
  pixel = texelFetch(colors, texel, 0);
}
