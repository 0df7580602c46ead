// Compares a depth with a shadow map, through a filter of a fixed width.
// Mirrored in C by core/render/raster/shading/shadow_filter.h.
#include "include/common"

// A layer for each map. One that is smaller than the others uses a corner of its layer.
uniform sampler2DArrayShadow shadow_maps;

// There are no mipmaps, so derivatives do not matter.
float tap(int map, vec2 uv, float depth) {
  float lit = texture(shadow_maps, vec4(uv, map, depth));
  if (HAS_BORDER_COLORS == 0) { // beyond the edges, everything is lit
    vec2 inside = clamp(min(uv, 1.0 - uv) * vec2(textureSize(shadow_maps, 0).xy) + 0.5, 0.0, 1.0);
    lit = mix(1.0, lit, inside.x * inside.y);
  }
  return lit;
}

// Percentage-closer filtering over 4x4 texels from four bilinear taps, each placed so that the
// hardware's weights are the filter's: Castano, "Shadow Mapping Summary", 2013.
float pcf(int map, vec3 coordinate) {
  vec2 size = vec2(textureSize(shadow_maps, 0).xy);
  vec2 texel = coordinate.xy * size + 0.5;
  vec2 f = fract(texel);
  vec2 low_weight = 3.0 - 2.0 * f;
  vec2 high_weight = 1.0 + 2.0 * f;
  vec2 low = (floor(texel) - 1.5 + (2.0 - f) / low_weight) / size;
  vec2 high = (floor(texel) + 0.5 + f / high_weight) / size;
  float depth = coordinate.z;
  float lit = low_weight.x * low_weight.y * tap(map, vec2(low.x, low.y), depth) +
              high_weight.x * low_weight.y * tap(map, vec2(high.x, low.y), depth) +
              low_weight.x * high_weight.y * tap(map, vec2(low.x, high.y), depth) +
              high_weight.x * high_weight.y * tap(map, vec2(high.x, high.y), depth);
  return lit / 16.0;
}

// Returns the fraction of a point-like sun's light that is not blocked.
float hard_shadow(int map, vec3 coordinate, bool use_pcf) {
  coordinate.z = min(coordinate.z, 1.0);
  return use_pcf ? pcf(map, coordinate) : tap(map, coordinate.xy, coordinate.z);
}
