// Turns a host's view and projection matrices, in any convention, into a camera.
#pragma once

#include "nodes/camera.h"

// What the matrices do not say about themselves.
typedef struct LepidaClipConventions {
  bool is_zero_to_one; // depth is clipped to that range, and not from -1 to 1
  bool is_reversed;    // an orthographic projection gives greater depths to what is nearer
  bool is_guess;       // `is_reversed` does not apply to a projection that glOrtho makes
} LepidaClipConventions;

// Factors projection * view into a rigid, right-handed camera, and the `mapping` from its image
// and depths to those of the matrices.
// - The view is affine. It may scale, shear and mirror. Its +Y is the camera's up.
// - The projection may be off-axis, flipped, left-handed or reversed, and have no far plane.
// - It fails for what is singular, not finite or transposed, and for an oblique near plane.
bool lepida_camera_from_matrices(mat4s view, mat4s projection, LepidaClipConventions conventions,
                                 LepidaCameraState *state, LepidaError *error);
