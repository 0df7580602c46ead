// Takes an evaluated force from its parent's space to the swarm's.
#pragma once

#include "particles/forces/force.h"

// Points, radii and paths are transformed. Directions only turn, so a parent's scale changes no
// acceleration. The region is left as it is.
void lepida_force_transform(LepidaForce *force, mat4s to_swarm);
