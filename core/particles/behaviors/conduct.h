// All of a swarm's behaviours during one step. Whatever their order in the list, the forces come
// first, then the flock and the formations, then flight, then collision, and last the perches.
#pragma once

#include "particles/behaviors/flight.h"
#include "particles/behaviors/flock.h"
#include "particles/behaviors/gather.h"
#include "particles/behaviors/roost.h"

typedef struct LepidaConduct {
  int count;
  const LepidaRecord *flight; // these two may be NULL
  LepidaFlock *flock;
  int formation_count, roost_count;
  LepidaFormation formations[LEPIDA_MAX_BEHAVIORS];
  LepidaRoost *roosts[LEPIDA_MAX_BEHAVIORS];
} LepidaConduct;

// Opens or drops their columns, and does all that needs the whole swarm, before any row has moved.
bool lepida_conduct_prepare(LepidaConduct *conduct, LepidaSwarm *swarm, LepidaWorkers *workers,
                            LepidaError *error);

// Goes on from the velocities that the forces give to the ones that are to be stored.
void lepida_conduct_steer(const LepidaConduct *conduct, LepidaSwarm *swarm, const LepidaRows *rows,
                          const LepidaObstacles *obstacles, bool are_newborn, LepidaLanes *next);

// Fills in the behaviours' columns for a new row that has its velocity.
void lepida_conduct_hatch(LepidaSwarm *swarm, size_t row);
