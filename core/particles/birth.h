// Fills in the rows of new particles.
#pragma once

#include "particles/swarm.h"

// Particles that are born under the same options, during one step or after it.
typedef struct LepidaBrood {
  size_t count;
  double first_time, interval, last_time; // in scene seconds; none is born after `last_time`
  const LepidaRecord *traits;             // a swarm's `start`, or complete options of `emit`
  LepidaRecord *shape;
  mat4s placements[2]; // of the emitter, at the beginning and the end of the swarm's current step
} LepidaBrood;

// Appends as many as the capacity has room for, as they stand at the swarm's step time.
// After a failure there are none.
bool lepida_brood_bear(LepidaSwarm *swarm, const LepidaBrood *brood, LepidaWorkers *workers,
                       LepidaError *error);

// Samples one of the traits for a particle. Returns false if the record does not give it.
bool lepida_trait_sample(const LepidaSwarm *swarm, const LepidaRecord *traits, int trait,
                         double cycle, uint64_t id, vec4s *value);

// Stores the lifetime, size, colour and rotation, as far as the record gives them.
void lepida_traits_store(LepidaSwarm *swarm, const LepidaRecord *traits, double cycle, size_t row);
