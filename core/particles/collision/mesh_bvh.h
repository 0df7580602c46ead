// A bounding volume hierarchy (BVH) over a mesh's triangles as they move through one step. The tree
// is built once from the rest pose, and its boxes are refitted when the mesh moves.
#pragma once

#include "particles/collision/triangle_sweep.h"

enum { LEPIDA_BVH_WIDTH = 4 };

// A node holds its children's boxes, so that they are tested together. It precedes its children.
typedef struct LepidaBvhNode {
  float bounds[2][3][LEPIDA_BVH_WIDTH]; // minimum and maximum, by axis and child
  int32_t children[LEPIDA_BVH_WIDTH];   // the index of a node, or the complement of a triangle's
  int count;
} LepidaBvhNode;

// Starts zeroed.
typedef struct LepidaMeshBvh {
  LepidaMesh *mesh;     // retained
  LepidaBvhNode *nodes; // the first is the root
  uint32_t node_count;
  LepidaMovingMesh moving;
  float max_slack;  // a fraction of a typical triangle, so that slack adds few to a search
  LepidaBox bounds; // of all of its motion

  // At the start and the end of the step.
  bool is_rigid[2]; // the vertices are the rest pose under `transforms`
  mat4s transforms[2];
} LepidaMeshBvh;

// Builds the tree, unless it was already built for this mesh.
bool lepida_mesh_bvh_build(LepidaMeshBvh *bvh, LepidaMesh *mesh, LepidaError *error);

// Sets the vertices at the start (0) or end (1) of the step. Refit the tree afterwards.
void lepida_mesh_bvh_set_vertices(LepidaMeshBvh *bvh, int end, const LepidaSurface *surface,
                                  mat4s transform);
void lepida_mesh_bvh_refit(LepidaMeshBvh *bvh);

// The triangles around a particle's last sweep. A sliding particle's next sweep, after it has hit
// one, is almost the same, and need not search the tree again.
typedef struct LepidaNearbyTriangles {
  float slack;              // set by the caller: how far a later sweep's ends may have moved
  const LepidaMeshBvh *bvh; // starts NULL, which means that the rest is not valid
  vec3s ends[2];
  float margin;
  size_t count;
  uint32_t triangles[16];
} LepidaNearbyTriangles;

// Returns the first hit, or LEPIDA_NO_HIT.
LepidaHit lepida_mesh_bvh_sweep(const LepidaMeshBvh *bvh, const LepidaSweep *sweep);

// Leaves it zeroed.
void lepida_mesh_bvh_free(LepidaMeshBvh *bvh);
