// The limit on the work in one seek, which turns a wait of days into an error that comes at once.
#pragma once

#include "scene/scene.h"

// What a seek has spent so far. Starts zeroed.
typedef struct LepidaEffort {
  double steps, particle_steps;
} LepidaEffort;

// Fails if the swarm, left as it is, would still have work to do on its way to `until` when the
// limit is reached.
bool lepida_effort_suffices_for(LepidaEffort spent, const LepidaSwarm *swarm, LepidaTicks until,
                                LepidaError *error);

// The same for all that a scene does, up to the first callback, which may put an end to it.
bool lepida_effort_suffices(LepidaEffort spent, const LepidaScene *scene, LepidaTicks until,
                            LepidaError *error);

// Counts the scene's way to its next stop.
void lepida_effort_spend(LepidaEffort *spent, const LepidaScene *scene, LepidaTicks stop);
