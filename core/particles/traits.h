// What a particle has of its own: the options of `start`, `emit` and `set`.
#pragma once

#include "particles/swarm.h"

// Opens the columns that the record's values need, and those of the trait `varied`, unless it is
// -1.
bool lepida_traits_prepare(LepidaSwarm *swarm, const LepidaRecord *traits, int varied,
                           LepidaError *error);

// Samples one of the traits for a particle. Returns false if the record does not give it.
bool lepida_trait_sample(const LepidaSwarm *swarm, const LepidaRecord *traits, int trait,
                         double cycle, uint64_t id, vec4s *value);

// Stores one of those that `start` has, but for the speed. A rotation is that at birth.
void lepida_trait_store(LepidaColumns *columns, int trait, size_t row, vec4s value);
