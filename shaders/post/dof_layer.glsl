// A layer is the light within one range of radii, as dof_reduce writes it.
#include "post/dof_texel"

const int TILE = 8; // texels; dof_pass.c has the same

uniform sampler2D layer;
flat in vec4 kernels; // four rising radii that span those of the layer's discs, in texels

// How far from a texel's centre its disc has any weight. The next texels always get a little, so
// that bilinear filtering of the result finds no gaps.
float reach_of(float radius) {
  return max(radius + 0.4 + 0.3 * clamp(radius - 2.5, 0.0, 1.0), 1.5);
}
