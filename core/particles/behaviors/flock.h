// Flocking. Neighbours are read as they were at the last step, before any row has moved, so the
// order in which blocks are worked on does not matter.
#pragma once

#include "particles/behaviors/grid.h"
#include "particles/lanes.h"
#include "particles/swarm.h"

// All but the record is scratch, for one step of one swarm.
typedef struct LepidaFlock {
  LepidaRecord record;
  struct {
    bool is_used;
    LepidaGrid grid;
    vec3s *pushes; // by place
  } passes[2];     // over those that are too near, and over all neighbours
} LepidaFlock;

bool lepida_flock_survey(LepidaFlock *flock, const LepidaSwarm *swarm, LepidaWorkers *workers,
                         LepidaError *error);

// Adds a step's worth of the pushes to the velocities of rows that were there for the survey.
void lepida_flock_push(const LepidaFlock *flock, const LepidaSwarm *swarm, LepidaBlock block,
                       LepidaLanes *next);

void lepida_flock_finalize(LepidaRecord *record);
