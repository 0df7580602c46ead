#pragma once

#include "particles/swarm.h"

// Passes all of a swarm's state over a tape, but for its journal, which only a script changes.
bool lepida_swarm_tape(LepidaSwarm *swarm, LepidaTape *tape, LepidaError *error);
