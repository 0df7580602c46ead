// What a script does to single particles. Commands given at time 0 are part of how the swarm
// starts, so they are kept in a journal and replayed each time that it starts again.
#pragma once

#include "particles/swarm.h"

// The swarm must be at its scene's time. Each takes over its record of options, which is of
// `lepida_emit_schema` or `lepida_set_schema`, and a failure changes no particle.
// A callback's commands come again with the callback, so the journal leaves them out.
bool lepida_swarm_emit(LepidaSwarm *swarm, LepidaRecord *options, bool in_callback,
                       LepidaWorkers *workers, LepidaError *error);
bool lepida_swarm_set(LepidaSwarm *swarm, uint64_t id, LepidaRecord *options, bool in_callback,
                      LepidaWorkers *workers, LepidaError *error);
bool lepida_swarm_kill(LepidaSwarm *swarm, uint64_t id, bool in_callback, LepidaError *error);

bool lepida_commands_replay(LepidaSwarm *swarm, LepidaWorkers *workers, LepidaError *error);
void lepida_commands_clear(LepidaSwarm *swarm);
