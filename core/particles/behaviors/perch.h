// The state machine of behavior.perch: approach a slot, land, rest on the surface, and take off.
#pragma once

#include "particles/behaviors/flight.h"
#include "particles/behaviors/perch_slots.h"

// Overrides the velocities and postures of the rows that are landing or resting.
// `perches` has LEPIDA_MAX_BEHAVIORS entries: the swarm's prepared perches, then NULLs.
void lepida_perches_steer(LepidaPerch *const *perches, LepidaSwarm *swarm, const LepidaRows *rows,
                          const LepidaColliderSet *colliders, const LepidaFormationPull *pull,
                          LepidaVec3Block *next);

// Returns the index of the perch, out of `count`, that a row is landing or resting on; or -1. The
// perch columns must exist.
int lepida_perch_under(const LepidaColumns *columns, size_t row, int count);

// Corrects the velocities of those rows, after a script has moved a perch. For each of `count`
// perches, a correction maps a point's predicted position at the next step to its new one.
void lepida_perches_follow(LepidaSwarm *swarm, const mat4s *corrections, int count,
                           LepidaBlock block, LepidaSimd simd);

extern const LepidaBehaviorOutput lepida_perch_outputs[];
