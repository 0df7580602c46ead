// Reads deformed vertices back from the GPU, outside any frame.
#pragma once

#include "render/resources/upload.h"
#include "scene/query/deformer.h"

// A request for the output of the vertex stage.
typedef struct LepidaCapture {
  const LepidaRenderable *renderable; // not a trail
  LepidaBlock rows; // of a swarm, all taken to have the renderable's mesh; an object has one
  // Of the mesh split at its creases, in which the original vertices come first.
  size_t vertex_count;
  bool in_own_space;    // or else in world space
  vec3s (*vertices)[2]; // receives a position and a normal for each vertex of each row
} LepidaCapture;

bool lepida_capture(LepidaResources *resources, LepidaFrameSetup setup, const LepidaScene *scene,
                    const LepidaCapture *capture, LepidaError *error);

// Grows a renderable's bounds to hold its deformed vertices.
bool lepida_capture_bounds(LepidaResources *resources, LepidaFrameSetup setup,
                           const LepidaScene *scene, LepidaRenderable *renderable,
                           LepidaError *error);

// These two do the work of a LepidaDeformer. As no frame is drawn, they sweep the cache themselves.
bool lepida_capture_radius(LepidaResources *resources, LepidaFrameSetup setup,
                           LepidaDeformedMesh *mesh, LepidaError *error);
bool lepida_capture_deformed(LepidaResources *resources, LepidaFrameSetup setup,
                             const LepidaDeformedMesh *mesh, size_t row,
                             LepidaDeformedVertex *vertices, LepidaError *error);
