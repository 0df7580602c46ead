// Writes the four bytes of each depth as a colour, for the CPU to read. VARIANT 0 reads one sample
// of the target, and 1 a shadow map.
#include "include/portable"

#if VARIANT == 1
uniform sampler2DArray depths;
#define FETCH(texel, i) texelFetch(depths, ivec3(texel, i), 0)
#else
uniform SCREEN_SAMPLER depths;
#define FETCH(texel, i) fetch_sample(depths, texel, i)
#endif
uniform vec4 index; // of the sample or the map, in x

layout(location = 0) out vec4 pixel;

void main() {
  int bits = floatBitsToInt(FETCH(ivec2(gl_FragCoord.xy), int(index.x)).r);
  pixel = vec4(ivec4(bits) >> ivec4(0, 8, 16, 24) & 255) * (1.0 / 255.0);
}
