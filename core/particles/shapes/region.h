// A region is a sphere or box shape that limits where a force acts or where particles fly.
#pragma once

#include "particles/shapes/sdf.h"
#include "particles/state/swarm.h"

// Fails unless the shape is NULL, or is a complete sphere or box.
bool lepida_region_check(const LepidaRecord *shape, LepidaError *error);

// Returns the region in the swarm's space. If the shape has no parent it takes `default_parent`,
// which may be NULL. A sphere stays round, at the largest scale of its parent.
LepidaSdf lepida_region_sdf(const LepidaRecord *shape, const LepidaRecord *default_parent,
                            const LepidaSwarm *swarm, double time);
