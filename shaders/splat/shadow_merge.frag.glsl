// Copies the splat buffer to a shadow map.
#include "splat/buffer"

uniform vec4 width; // in x

void main() {
  ivec2 texel = ivec2(gl_FragCoord.xy);
  gl_FragDepth = uintBitsToFloat(splats[texel.y * int(width.x) + texel.x]);
}
