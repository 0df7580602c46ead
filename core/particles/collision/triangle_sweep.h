// Sweeps a particle against one triangle of a mesh, which may move and deform during the step.
#pragma once

#include "particles/collision/mesh_bvh.h"

// How far a moving triangle may have left behind a particle spawned on it, in steps of its motion.
#define LEPIDA_SPAWN_MARGIN 1.25F

// Replaces `first` if the sweep hits the triangle sooner.
void lepida_sweep_triangle(const LepidaMeshBvh *bvh, uint32_t triangle, const LepidaSweep *sweep,
                           LepidaHit *first);
