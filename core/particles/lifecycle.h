// Starts a swarm and advances it through time. scene/emitter_graph.c drives these functions.
#pragma once

#include "particles/state/swarm.h"

// True after a reset, a change of the step config or the space, or an edit at time 0. In a live
// scene, only after a reset.
bool lepida_swarm_needs_restart(const LepidaSwarm *swarm);

// Returns the step at which the swarm's own emitter starts, under `graph.config`.
int64_t lepida_swarm_own_first_step(const LepidaSwarm *swarm);

// Empties the swarm, and sets its clock to just before `graph.first_step`.
void lepida_swarm_start(LepidaSwarm *swarm);

// Applies the edits made since the last advance. Call it before stepping towards `until`.
bool lepida_swarm_begin_advance(LepidaSwarm *swarm, LepidaTicks until, LepidaWorkers *workers,
                                LepidaError *error);

// Takes step `number`, which must be the next step unless the swarm is idle.
bool lepida_swarm_step_to(LepidaSwarm *swarm, int64_t number, LepidaWorkers *workers,
                          LepidaError *error);

// Moves the clock on to step `number` after a failure. Nothing moves or spawns on the way.
void lepida_swarm_skip_to(LepidaSwarm *swarm, int64_t number);

// True if an `emit` need not wait for a restart: the swarm is at time 0, it has logged commands,
// and no edit since it started can have changed the next id.
bool lepida_swarm_can_emit_immediately(const LepidaSwarm *swarm);

// True if the swarm has no particles or trails, and its emitter will spawn no more.
bool lepida_swarm_is_idle(const LepidaSwarm *swarm);
