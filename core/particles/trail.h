// Where each particle has lately been.
#pragma once

#include "properties/record.h"

struct LepidaSwarm;

extern const LepidaSchema lepida_trail_schema;

// A swarm's own part of it. It holds no pointer, and is zeroed when the swarm starts.
typedef struct LepidaTrailState {
  int points;
} LepidaTrailState;

// Called at the end of each step, when the rows from `first_newborn` on are new.
bool lepida_trail_step(struct LepidaSwarm *swarm, size_t first_newborn, LepidaError *error);

// Starts the trails afresh of rows that a script has just emitted, or put somewhere else.
void lepida_trail_restart(struct LepidaSwarm *swarm, size_t first, size_t count);
