// What `set` and `set_all` do to living particles.
#pragma once

#include "particles/swarm.h"

// A value of one option for each living particle, in order.
typedef struct LepidaNumbers {
  LepidaResource resource;
  int option; // of `lepida_set_schema`
  int width;
  size_t count; // of values
  double lanes[];
} LepidaNumbers;

LepidaNumbers *lepida_numbers_new(int option, int width, size_t count, LepidaError *error);

typedef struct LepidaChange {
  const LepidaRecord *options; // of `lepida_set_schema`
  const LepidaNumbers
      *numbers; // may be NULL; they stand in for the option, which must be given too
  mat4s from_world;
} LepidaChange;

// Changes the living among some rows, which are all rows if there are numbers. The swarm must be at
// its scene's time. A failure changes no particle.
bool lepida_change_apply(LepidaSwarm *swarm, const LepidaChange *change, size_t first, size_t count,
                         LepidaSimd simd, LepidaError *error);
