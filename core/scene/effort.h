// The limit on the work in one seek, which turns a wait of days into an error that comes at once.
#pragma once

#include "scene/scene.h"

// Starts zeroed.
typedef struct LepidaEffort {
  double steps, particle_steps;
} LepidaEffort;

// Both fail if what has been spent, and what is in sight up to a time, pass the limit. Nothing is
// known of what callbacks or colliders will put an end to.
bool lepida_effort_suffices(LepidaEffort spent, const LepidaScene *scene, LepidaTicks until,
                            LepidaError *error);
bool lepida_effort_suffices_for(LepidaEffort spent, const LepidaSwarm *swarm, LepidaTicks until,
                                LepidaError *error);

// Counts the scene's way to its next stop.
void lepida_effort_spend(LepidaEffort *spent, const LepidaScene *scene, LepidaTicks stop);
