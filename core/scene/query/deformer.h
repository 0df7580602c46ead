// What picking needs of a GL driver, to run a user's vertex effects. See platform/picking.h.
#pragma once

#include "scene/renderable.h"

// A vertex after all the effects, in mesh space.
typedef struct LepidaDeformedVertex {
  vec3s position;
  vec2s uv;
  float alpha;
} LepidaDeformedVertex;

// An object's mesh or one of a swarm's, at the level of detail that is tested.
typedef struct LepidaDeformedMesh {
  LepidaRenderable renderable;
  LepidaLod level;
  const LepidaScene *scene;
} LepidaDeformedMesh;

typedef struct LepidaDeformer {
  // Called first, for each mesh. If the effects declare no reach, it grows the renderable's radius.
  bool (*prepare)(struct LepidaDeformer *self, LepidaDeformedMesh *mesh, LepidaError *error);
  // Writes each vertex of the level, for one row.
  bool (*deform)(struct LepidaDeformer *self, const LepidaDeformedMesh *mesh, size_t row,
                 LepidaDeformedVertex *vertices, LepidaError *error);
} LepidaDeformer;
