// A layer is the light within one range of radii, as dof_reduce writes it.
#include "post/dof_texel"

const int TILE = 8; // texels; dof_pass.c has the same

uniform sampler2D layer;
uniform vec4 kernels; // four rising radii, in texels, that span the layer's
uniform vec4 scale;   // x: texels to a pixel; y: the previous layer's texels to one of this
                      // z: the squared radius by which resampling blurs, in texels

// Returns the radius of a texel's disc in texels, less the blur that resampling adds. It is 0 for an
// empty texel.
float kernel_radius(Texel texel) {
  float radius = decode_radius(texel.fields.y) * scale.x;
  float squared = clamp(radius * radius - scale.z, kernels.x * kernels.x,
                        kernels.w * kernels.w);
  return abs(radius) > 1e-3 ? sqrt(squared) : 0.0;
}

// How far from a texel's centre its disc has any weight. The next texels always get a little, so
// that bilinear filtering of the result finds no gaps.
float reach_of(float radius) {
  return max(radius + 0.5 + 0.3 * clamp(radius - 2.0, 0.0, 1.0), 1.5);
}
