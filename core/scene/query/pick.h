// Casts a ray at a swarm's particles as they are drawn. Bounding spheres select the candidates,
// and their meshes are then deformed, nearest first, until none can be nearer. The CPU runs
// built-in effects, and `deformer` runs any stack that has a user's vertex effect.
#pragma once

#include "scene/query/search.h"

// The swarm must be in a synced scene. `camera` is read only if lepida_swarm_needs_camera is true.
bool lepida_pick(LepidaSwarm *swarm, LepidaRay ray, const LepidaCameraState *camera,
                 LepidaDeformer *deformer, LepidaWorkers *workers, LepidaMatch *match,
                 LepidaError *error);

// The same for an object that has a mesh. A hit has the id 1.
bool lepida_pick_object(const LepidaScene *scene, const LepidaRecord *object, LepidaRay ray,
                        LepidaDeformer *deformer, LepidaMatch *match, LepidaError *error);
