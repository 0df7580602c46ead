// What a swarm's behaviours supply to the renderer, the scene and scripts. Each kind of behaviour
// declares its own, so code outside core/particles need not know which kinds exist.
#pragma once

#include "particles/behaviors/behavior_type.h"

// Returns the swarm's output with this index, or NULL past the last.
const LepidaBehaviorOutput *lepida_swarm_output(const LepidaSwarm *swarm, int index);

// Returns the output that drives the named effect input, or NULL.
const LepidaBehaviorOutput *lepida_swarm_find_output(const LepidaSwarm *swarm, const char *name,
                                                     LepidaOutputKind kind);

// Returns the output of any kind with this name, or NULL. It can be read only if it `is_active`,
// which it is from the behaviour's first step.
const LepidaBehaviorOutput *lepida_swarm_declared_output(const LepidaSwarm *swarm, const char *name,
                                                         bool *is_active);

// Returns one row's value as a script sees it, with a clock wrapped to one revolution.
double lepida_output_value(const LepidaBehaviorOutput *output, const LepidaSwarm *swarm,
                           size_t row);

// Returns the region (see region.h) for a default camera to frame instead of the bounds, or NULL.
const LepidaRecord *lepida_swarm_framed_region(const LepidaSwarm *swarm);

// Returns whether the default sky should be drawn if the scene has no sky or background.
bool lepida_swarm_wants_sky(const LepidaSwarm *swarm);

// Returns the reason that the swarm's behaviours cannot run in a looping scene, or NULL.
const char *lepida_swarm_why_no_loop(const LepidaSwarm *swarm);

// Returns the number of particle lifetimes that the swarm takes to become periodic in a loop.
int lepida_swarm_preroll_lifetimes(const LepidaSwarm *swarm);
