// A swarm's state in a save. The parts of the swarm say what they hold: see state/swarm.c. This
// adds what follows from the scene, and checks all that later steps rely on.
#pragma once

#include "particles/state/swarm.h"

// The swarm's scene must be synced.
void lepida_swarm_write_state(LepidaSwarm *swarm, LepidaArchive *archive);

// Reads the state of `swarm`, whose options are restored, into `state`, which is zeroed.
// Afterwards, pass that to `lepida_swarm_take_state` or `lepida_swarm_detach`.
void lepida_swarm_read_state(const LepidaSwarm *swarm, LepidaSwarm *state, LepidaStepConfig config,
                             LepidaTicks time, LepidaArchive *archive);

// Moves such a state into the swarm, and leaves `state` empty. It cannot fail.
void lepida_swarm_take_state(LepidaSwarm *swarm, LepidaSwarm *state);
