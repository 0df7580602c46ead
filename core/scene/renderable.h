// One mesh of an object or swarm at the scene's time, with its transform and bounds. A swarm has
// one renderable for its trails, if it has any, followed by one for each of its meshes.
#pragma once

#include "particles/appearance/pose.h"
#include "scene/scene.h"

typedef struct LepidaRenderable {
  const LepidaNodeEntry *entry;
  const LepidaRecord *node, *material;
  LepidaSwarm *swarm; // NULL for an object
  const LepidaMesh *mesh;
  size_t variant; // index into a choice of meshes
  bool is_trail;
  LepidaValue textures; // none, one, or for a swarm a choice
  LepidaMaterialMaps maps;
  int detail;
  LepidaEffectStack stack;
  LepidaExtent extent; // of a swarm
  double time;
  LepidaTicks loop; // the scene's
  mat4s transform;  // from mesh space or swarm space to world space
  bool is_bounded;  // false if an effect declares no reach; the next two are then estimates
  float radius;     // around the mesh's origin, including the effects' displacement
  LepidaBox box;    // in world space
} LepidaRenderable;

// Calls `visit` with each visible renderable of a synced scene, until a call fails.
typedef bool LepidaRenderableVisitor(void *context, const LepidaRenderable *renderable,
                                     LepidaError *error);
bool lepida_renderables_visit(const LepidaScene *scene, LepidaWorkers *workers,
                              LepidaRenderableVisitor *visit, void *context, LepidaError *error);

// Gets the renderable that draws an object, or one row of a swarm. The scene must be synced.
bool lepida_renderable_of_row(const LepidaScene *scene, const LepidaNodeEntry *entry, size_t row,
                              LepidaWorkers *workers, LepidaRenderable *renderable,
                              LepidaError *error);

// Gets the renderable of one of a swarm's meshes, without reading its particles. Its `extent` and
// `box` are meaningless.
bool lepida_renderable_of_variant(const LepidaScene *scene, const LepidaNodeEntry *entry,
                                  size_t variant, LepidaRenderable *renderable, LepidaError *error);

// Grows the bounds to hold a box in mesh space, in which the effects were found to put vertices.
void lepida_renderable_include(LepidaRenderable *renderable, LepidaBox deformed);

// Returns the box that a scene without a camera shows of it.
LepidaBox lepida_renderable_framing_box(const LepidaRenderable *renderable);

// Gets the inputs of the effect in `slot`. Per-particle custom data keeps its default value.
void lepida_renderable_inputs(const LepidaRenderable *renderable, int slot,
                              LepidaEffectInputs *inputs);

// Gets the view of a synced scene: that of its camera, or else one that frames all that is visible.
bool lepida_scene_camera(const LepidaScene *scene, float aspect, LepidaWorkers *workers,
                         LepidaCameraState *camera, LepidaError *error);

// The same, given the union of the framing boxes.
LepidaCameraState lepida_scene_camera_or_framing(const LepidaScene *scene, LepidaBox box,
                                                 float aspect);

// Returns the scene's `camera`, or else the first that was added to it, or NULL.
const LepidaRecord *lepida_scene_find_camera(const LepidaScene *scene);
