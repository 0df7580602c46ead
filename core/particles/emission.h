// When an emitter gives birth: its rate, its bursts and its cycle.
#pragma once

#include "particles/swarm.h"

// Gives birth to all that fall due during the swarm's current step, in order of time. The emitter
// moves evenly from the swarm's last placement to this one.
bool lepida_emission_step(LepidaSwarm *swarm, mat4s placement, LepidaWorkers *workers,
                          LepidaError *error);

// Whether no birth is due after the swarm's current step.
bool lepida_emission_is_over(const LepidaSwarm *swarm);

LepidaTicks lepida_emission_prewarm(const LepidaSwarm *swarm);

// How far through its cycle the emitter is at a scene time, from 0 to 1.
double lepida_emission_cycle(const LepidaSwarm *swarm, double time);

// Changes with any edit to when, how many, or in which space particles are born.
LepidaKey lepida_emission_digest(const LepidaSwarm *swarm);
