// Rounds a file's positions to single precision, after subtracting an origin in double precision,
// and detects a model that is too far from the origin to keep its shape.
#pragma once

#include "assets/mesh/mesh.h"

// Starts zeroed, except for `origin`.
typedef struct LepidaModelOrigin {
  double origin[3];

  size_t triangle_count;
  size_t collapsed_count; // far triangles that had no area even before rounding
  size_t distorted_count; // triangles that rounding distorts, not counting slivers
  double area, distorted_area;
  LepidaBox bounds, distorted_bounds;
} LepidaModelOrigin;

typedef struct LepidaRounded {
  vec3s position;
  vec3s residual; // what rounding took from the position
} LepidaRounded;

// `point` must be finite, and within the range of a float.
LepidaRounded lepida_placement_round(const LepidaModelOrigin *placement, const double point[3]);

// Measures what rounding did to a triangle.
void lepida_placement_measure(LepidaModelOrigin *placement, const LepidaRounded corners[3]);

// For formats with nodes: the parent transform of the root nodes.
mat4s lepida_placement_root(const LepidaModelOrigin *placement);

// `lepida_mesh_transformed`, which also measures the triangles.
// `transform` must descend from `lepida_placement_root`.
LepidaMesh *lepida_placement_transform(LepidaModelOrigin *placement, const LepidaMesh *mesh,
                                       mat4s transform, LepidaError *error);

// Fails if rounding has spoiled the triangles measured so far. The message suggests an origin.
bool lepida_placement_check(const LepidaModelOrigin *placement, LepidaError *error);
