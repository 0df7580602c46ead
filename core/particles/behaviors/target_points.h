// The positions of a swarm that others avoid or follow. They are recorded before any swarm takes a
// step, so the result does not depend on which goes first. Many points form a k-d tree.
#pragma once

#include "particles/state/swarm.h"

typedef struct LepidaTargetPoints {
  LepidaResource resource;
  bool is_recorded, has_tree; // for the coming step
  size_t count;
  vec3s *points;    // in world space
  LepidaBox *boxes; // of the tree's nodes. The root is 1, and node n has 2n and 2n + 1 below it.
} LepidaTargetPoints;

// Empties the swarm's points, if it has any.
void lepida_target_points_clear(LepidaSwarm *swarm);

// Records where the live particles will be at the swarm's next step, unless that has been done.
// Builds the tree if it is worth it for this many searches.
bool lepida_target_points_record(LepidaSwarm *swarm, size_t searches, LepidaWorkers *workers,
                                 LepidaError *error);

// Searches the tree for the nearest point whose squared distance is less than `limit`, or NULL.
const vec3s *lepida_target_points_search(const LepidaTargetPoints *target, const float from[3],
                                         float limit);
