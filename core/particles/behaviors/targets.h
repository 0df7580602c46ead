// behavior.avoid and behavior.follow. A target is a node's origin, or the nearest particle of
// another swarm. Neither behaviour has any state of its own.
#pragma once

#include "particles/behaviors/flight.h"
#include "particles/behaviors/target_points.h"

enum {
  LEPIDA_TARGET_NODE,
  LEPIDA_TARGET_RADIUS,
  LEPIDA_TARGET_SPEED,
  LEPIDA_TARGET_STRENGTH,
  LEPIDA_FOLLOW_DISTANCE,
};

// Returns the swarm that any behaviour avoids or follows, or NULL.
LepidaRecord *lepida_targeted_swarm(const LepidaRecord *behavior);

// Fails if the swarm is the target of one of its own behaviours.
bool lepida_targets_check(const LepidaRecord *swarm, LepidaError *error);

// Lists the swarms that a swarm avoids or follows and that are in its scene. Returns their count.
int lepida_swarm_targets(const LepidaSwarm *swarm, LepidaSwarm *targets[LEPIDA_MAX_BEHAVIORS]);

// Records the targets of the group of swarms at `head`, before any of them takes step `number`. A
// target that is at another step, because one of the two is catching up, is not seen.
bool lepida_targets_record(LepidaSwarm *head, int64_t number, LepidaWorkers *workers,
                           LepidaError *error);

// One avoid or follow behaviour, evaluated for one step.
typedef struct LepidaTarget {
  const LepidaRecord *record;
  int index;                       // among the swarm's behaviours of its kind
  const LepidaTargetPoints *swarm; // NULL if the target is `point`
  vec3s point;
  mat4s to_world, from_world;
} LepidaTarget;

// Returns false if there is nothing to avoid or follow at the swarm's step.
bool lepida_target_prepare(LepidaTarget *target, const LepidaRecord *behavior, int index,
                           const LepidaSwarm *swarm);

// Steers the `next` velocities. Avoidance also startles, and loosens `pull`, which may be NULL.
void lepida_target_steer(const LepidaTarget *target, LepidaSwarm *swarm, const LepidaRows *rows,
                         LepidaFormationPull *pull, LepidaVec3Block *next);
