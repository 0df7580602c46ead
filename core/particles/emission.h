// When an emitter gives birth: its rate, its bursts and its cycle.
#pragma once

#include "particles/birth.h"

// Sets the emitter going from a scene time, at the beginning of its delay and its cycle.
void lepida_emission_play(LepidaSwarm *swarm, LepidaTicks time);

// Gives birth to all that have fallen due by a scene time, in order. `brood` says how.
bool lepida_emission_run(LepidaSwarm *swarm, LepidaTicks until, LepidaBrood brood,
                         LepidaWorkers *workers, LepidaError *error);

// Whether no more births are due.
bool lepida_emission_is_over(const LepidaSwarm *swarm);

LepidaTicks lepida_emission_prewarm(const LepidaSwarm *swarm);

// How far through its cycle the emitter is at a scene time, from 0 to 1.
double lepida_emission_cycle(const LepidaSwarm *swarm, double time);

// Changes with any edit to when, how many, or in which space particles are born.
LepidaKey lepida_emission_digest(const LepidaSwarm *swarm);
