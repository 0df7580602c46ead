// What a shader needs to step a little way along the surface from a vertex. It runs the effects
// at two such neighbours, and the three results give the deformed normal.
#pragma once

#include "assets/mesh.h"

// The first direction is `tangent`; the second is normal x tangent, and keeps u the same.
typedef struct LepidaTangents {
  vec3s tangent;
  vec2s uv_slopes[2];     // the change of uv for a unit step in each direction
  vec2s normal_slopes[2]; // the change of the normal, as amounts of the two directions
} LepidaTangents;

// Returns one entry for each vertex, for `lepida_free`.
// - The mesh must already be cut at the creases. Tangents point away from the nearest one.
LepidaTangents *lepida_mesh_tangents(const LepidaMesh *mesh, const float *creases, int crease_count,
                                     LepidaError *error);
