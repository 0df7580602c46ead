// Finds how far the discs of a layer reach near each tile, so that the gather can stop there.
#include "post/dof_layer"

layout(location = 0) out vec4 pixel;

void main() {
  ivec2 corner = ivec2(gl_FragCoord.xy) * TILE;
  int margin = int(reach_of(kernels.w));
  ivec2 first = max(corner - margin, 0);
  ivec2 last = min(corner + TILE + margin, textureSize(layer, 0)) - 1;
  float largest = 0.0;
  for (int y = first.y; y <= last.y; y++) {
    for (int x = first.x; x <= last.x; x++) {
      largest = max(largest, fetch_texel(layer, ivec2(x, y)).fields.y * MAX_KERNEL);
    }
  }
  // The gather needs all of the first kernel that is as large.
  vec4 enough = mix(kernels.wwww, kernels, greaterThanEqual(kernels + 0.01, vec4(largest)));
  pixel = vec4(largest > 0.0 ? reach_of(min(min(enough.x, enough.y), enough.z)) : 0.0);
}
