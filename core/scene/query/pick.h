// Casts a ray at a swarm's particles as they are drawn. Bounding spheres select the candidates,
// and their meshes are then deformed on the CPU, nearest first, until none can be nearer.
#pragma once

#include "scene/query/search.h"

// The swarm must be in a synced scene. `camera` is read only if lepida_swarm_needs_camera is true.
bool lepida_pick(LepidaSwarm *swarm, LepidaRay ray, const LepidaCameraState *camera,
                 LepidaWorkers *workers, LepidaMatch *match, LepidaError *error);
