// Adds a level of bloom to the sum of the coarser ones. Alpha is the sum of their weights.
uniform sampler2D level, coarser;
flat in vec4 source_size; // of `coarser`, and its inverse
flat in vec4 weights;     // of `level` and of `coarser`

layout(location = 0) out vec4 pixel;

void main() {
  // The binomial filter 1 5 10 10 5 1 gives 10/16 to the coarser texel that this one lies in, 5/16 to
  // the nearer neighbour and 1/16 to the farther. Two taps share the first of these equally.
  ivec2 texel = ivec2(gl_FragCoord.xy);
  vec2 center = vec2(texel >> 1) + 0.5, side = vec2(texel & 1) * 2.0 - 1.0;
  vec2 near = (center + side / 2.0) * source_size.zw, far = (center - side / 6.0) * source_size.zw;
  const float FAR = 6.0 / 16.0;
  vec4 sum = mix(
      mix(textureLod(coarser, near, 0.0), textureLod(coarser, vec2(far.x, near.y), 0.0), FAR),
      mix(textureLod(coarser, vec2(near.x, far.y), 0.0), textureLod(coarser, far, 0.0), FAR), FAR);
  vec4 own = texelFetch(level, texel, 0);
  pixel = own * (weights.x / max(own.a, 1e-7)) + sum * weights.y;
}
