// Two triangles for each texel of a map, which have no area unless its value is within a range.
#include "post/parameters"

uniform sampler2D region_map;
uniform vec4 region; // the least value, the limit, and the target's pixels to a texel of the map
uniform vec4 target_size;

void main() {
  int index = gl_VertexID / 6, columns = textureSize(region_map, 0).x;
  ivec2 cell = ivec2(index % columns, index / columns);
  float value = texelFetch(region_map, cell, 0).r;
  vec2 corner = vec2((ivec2(0x1a, 0x34) >> gl_VertexID % 6) & 1);
  corner *= float(value >= region.x && value < region.y);
  // A cell that is smaller than a pixel still covers one.
  vec2 position = mix(floor(vec2(cell) * region.z), ceil(vec2(cell + 1) * region.z), corner);
  gl_Position = vec4(min(2.0 * position / target_size.xy - 1.0, 1.0), 1.0, 1.0);
  relay_parameters();
}
