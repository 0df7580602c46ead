// Finds the largest disc of a layer that reaches each tile, so that the gather can stop there.
#include "post/dof_layer"

layout(location = 0) out vec4 pixel;

void main() {
  ivec2 low = ivec2(gl_FragCoord.xy) * TILE, high = low + TILE - 1;
  int margin = int(reach_of(kernels.w));
  ivec2 first = max(low - margin, 0), last = min(high + margin, textureSize(layer, 0) - 1);
  float largest = 0.0;
  for (int y = first.y; y <= last.y; y++) {
    for (int x = first.x; x <= last.x; x++) {
      float radius = kernel_radius(fetch_texel(layer, ivec2(x, y)));
      vec2 gap = vec2(ivec2(x, y) - clamp(ivec2(x, y), low, high));
      largest = length(gap) < reach_of(radius) ? max(largest, radius) : largest;
    }
  }
  vec4 enough = mix(kernels.wwww, kernels, greaterThanEqual(kernels * 1.001, vec4(largest)));
  pixel = vec4(largest > 0.0 ? reach_of(min(min(enough.x, enough.y), enough.z)) : 0.0);
}
