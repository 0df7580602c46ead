// Takes fliers to their spots, lands them, carries them with the surface, and sends them off again.
#pragma once

#include "particles/behaviors/flight_kernels.h"
#include "particles/behaviors/roost.h"
#include "particles/variation.h"

// It has the last word on the velocities and bearings of those that are landing or resting.
// `roosts` has an entry for each place in the swarm's list: NULL, or a prepared roost.
void lepida_perches_follow(LepidaRoost *const *roosts, LepidaSwarm *swarm, const LepidaRows *rows,
                           const LepidaSummons *summons, LepidaLanes *next);
