// Draws a level of the shadow pyramid. Variant 0 reduces the shadow maps to the finest level, 1
// reduces a level to the next, and 2 copies a level.
#include "include/shadow_pyramid"

uniform sampler2DArray map_depths;

layout(location = 0) out float least;

void main() {
  int cells = int(exp2(floor(log2(gl_FragCoord.x))) + 0.5);
  int map = int(gl_FragCoord.y / float(cells));
  ivec2 cell = ivec2(gl_FragCoord.xy) & (cells - 1);
  least = NO_CASTER;
#if VARIANT == 0
  const int SIDE = LEPIDA_SHADOW_PYRAMID_CELL;
  ivec2 size = textureSize(map_depths, 0).xy;
  vec2 ground = ground_slope(map) / vec2(size);
  for (int i = 0; i < SIDE * SIDE; i++) {
    ivec2 texel = min(SIDE * cell + ivec2(i % SIDE, i / SIDE), size - 1);
    float depth = texelFetch(map_depths, ivec3(texel, map), 0).r;
    least = min(least, depth < 1.0 ? depth - dot(ground, vec2(texel) + 0.5) : NO_CASTER);
  }
#elif VARIANT == 1
  for (int i = 0; i < 16; i++) {
    least = min(least, pyramid_depth(map, 2 * cells, 2 * cell - 1 + ivec2(i % 4, i / 4)));
  }
#else
  least = pyramid_depth(map, cells, cell);
#endif
}
