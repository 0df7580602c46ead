// The kinds of force: their property tables, and how each is evaluated for a step.
#pragma once

#include "particles/forces/force.h"
#include "particles/state/swarm.h"

enum { LEPIDA_MAX_FORCES = 16 };

// Ends with NULL.
extern const LepidaSchema *const lepida_force_schemas[];

// Evaluates a force in the swarm's space, for the step that begins at its step time. `phases` are
// its offsets, in turns. Swarms that share a force feel the same noise.
LepidaForce lepida_force_evaluate(LepidaRecord *record, const LepidaSwarm *swarm,
                                  const double *phases);

// Returns the index of the property that the force integrates over time, or -1.
int lepida_force_rate(const LepidaRecord *record);

// For noise or wind, writes the turns of each wave's phase per unit of that integral.
void lepida_force_phase_scales(const LepidaRecord *record, LepidaKey scene_key,
                               double scales[LEPIDA_MAX_PHASES]);
