// Splats particles for a shadow map. Each word of the buffer is a depth, as a float.
#include "splat/rasterizer"

bool project_depth(mat3 world, mat3x4 clip, float variation, out vec3 depth) {
  depth = vec3(clip[0].z + 1.0, clip[1].z, clip[2].z) / 2.0;
  return true;
}

void shade_patch(inout Shading shading, Patch part, Instance instance, mat3 world, bool is_back) {}

// Positive floats sort as their bits do.
void store_sample(int index, float depth, vec3 color) {
  atomicMin(splats[index], floatBitsToUint(clamp(depth, 1e-30, 1.0)));
}
