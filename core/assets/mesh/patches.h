// Converts a coarse mesh to flat patches for splatting, which draws without the rasteriser. A patch
// is one triangle, or two that form a parallelogram and then cost the same as one.
#pragma once

#include "assets/mesh/crease.h"
#include "assets/mesh/mesh.h"

// Vertex effects deform the four probes, and the drawn patch is the parallelogram that fits best.
typedef struct LepidaPatch {
  LepidaVertex probes[4];
  // Probe weights that give the parallelogram's centre and its two sides, in counter-clockwise
  // order. A triangle is the half in which the two coordinates sum to less than 0.
  float fit[3][4];
  bool is_triangle;
} LepidaPatch;

// Writes the patches and returns their count. `patches` needs room for one per triangle.
// Without `merges`, all are triangles, which stay joined however an effect twists them.
size_t lepida_mesh_patches(const LepidaMesh *mesh, bool merges, LepidaPatch *patches);

// Extends each cell of a grid a little way into its neighbours, which leaves the outline as it is.
// An effect twists the cells, and would otherwise open cracks between their flat patches.
void lepida_patches_overlap(LepidaPatch *patches, size_t count, const LepidaCreases *creases);
