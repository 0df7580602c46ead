// What one step does to the particles that there are: it moves them by their stored velocities,
// works out their next ones, and marks the dead.
#pragma once

#include "particles/motion_kernels.h"
#include "particles/swarm.h"

#include <stdatomic.h>

typedef struct LepidaStep {
  LepidaSwarm *swarm;
  LepidaWorkers *workers;
  const LepidaMotionKernels *kernels;
  double time, dt; // the step ends at `time`
  size_t first_newborn;
  atomic_size_t deaths;
  LepidaField field;
} LepidaStep;

// Prepares the step that ends at the swarm's step time.
bool lepida_step_begin(LepidaStep *step, LepidaSwarm *swarm, LepidaWorkers *workers,
                       LepidaError *error);

// For the rows that were there before the step.
void lepida_step_living(LepidaStep *step);

// For the rows from `first` on, which were born during it and stand where they are at its end.
void lepida_step_newborn(LepidaStep *step, size_t first);

// Looks ahead again for rows that a script has just emitted or changed.
bool lepida_step_reconsider(LepidaSwarm *swarm, size_t first, size_t count, LepidaWorkers *workers,
                            LepidaError *error);
