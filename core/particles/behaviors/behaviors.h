// Runs all of a swarm's behaviours for one step. The order is fixed, whatever their order in the
// list: forces, then flock, following, formations, avoidance and flight, then collision, then
// perches.
#pragma once

#include "particles/behaviors/flock.h"
#include "particles/behaviors/formation.h"
#include "particles/behaviors/perch.h"
#include "particles/behaviors/targets.h"

typedef struct LepidaBehaviors {
  int count;
  const LepidaRecord *flight; // or NULL
  LepidaFlock *flock;         // or NULL
  int formation_count, perch_count, avoided_count, followed_count;
  LepidaTarget avoided[LEPIDA_MAX_BEHAVIORS], followed[LEPIDA_MAX_BEHAVIORS];
  LepidaFormation formations[LEPIDA_MAX_BEHAVIORS];
  LepidaPerch *perches[LEPIDA_MAX_BEHAVIORS];
} LepidaBehaviors;

// Updates the behaviours' columns, and does the whole-swarm work. Call it before any row moves.
bool lepida_behaviors_prepare(LepidaBehaviors *behaviors, LepidaSwarm *swarm,
                              LepidaWorkers *workers, LepidaError *error);

// These modify the `next` velocities of a block. The first fills in `pull` for the second.
void lepida_behaviors_before_collision(const LepidaBehaviors *behaviors, LepidaSwarm *swarm,
                                       const LepidaRows *rows, const LepidaColliderSet *colliders,
                                       bool are_newborn, LepidaFormationPull *pull,
                                       LepidaVec3Block *next);
void lepida_behaviors_after_collision(const LepidaBehaviors *behaviors, LepidaSwarm *swarm,
                                      const LepidaRows *rows, const LepidaColliderSet *colliders,
                                      const LepidaFormationPull *pull, LepidaVec3Block *next);

// Initialises the behaviours' columns for a new row, which must already have its velocity.
void lepida_behaviors_spawn(LepidaSwarm *swarm, size_t row);
