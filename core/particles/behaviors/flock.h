// Boids flocking. All neighbours are read before any row moves, so block order does not matter.
//
// A large flock uses multiple time steps, as molecular dynamics does (Streett et al., 1978): each
// step finds the forces in only some slabs of space, and other particles keep their last ones.
#pragma once

#include "particles/behaviors/spatial_hash.h"
#include "particles/state/swarm.h"
#include "particles/state/vec3_block.h"

enum {
  LEPIDA_FLOCK_SPACING,
  LEPIDA_FLOCK_RADIUS,
  LEPIDA_FLOCK_SEPARATION,
  LEPIDA_FLOCK_ALIGNMENT,
  LEPIDA_FLOCK_COHESION,
};

// The columns that hold a large flock's accelerations: of separation, then of attraction.
enum { LEPIDA_FLOCK_PASSES = 2, LEPIDA_FLOCK_COLUMNS = 3 * LEPIDA_FLOCK_PASSES };

_Static_assert(LEPIDA_FLOCK_FORCES + LEPIDA_FLOCK_COLUMNS == LEPIDA_CUSTOM, "see columns.h");

// The accelerations from one pass over the neighbours.
typedef struct LepidaFlockForces {
  bool is_used;
  uint32_t *row_entries;
  vec3s *forces; // by entry
} LepidaFlockForces;

// Everything after the record is scratch memory for one step of one swarm.
typedef struct LepidaFlock {
  LepidaRecord record;
  LepidaSpatialHash grid;
  LepidaFlockForces passes[LEPIDA_FLOCK_PASSES];
} LepidaFlock;

// Computes the accelerations for this step.
bool lepida_flock_prepare(LepidaFlock *flock, LepidaSwarm *swarm, LepidaWorkers *workers,
                          LepidaError *error);

// Applies them to `next`. The rows must have existed when the flock was prepared.
void lepida_flock_steer(const LepidaFlock *flock, LepidaSwarm *swarm, LepidaBlock block,
                        LepidaVec3Block *next);

void lepida_flock_finalize(LepidaRecord *record);
